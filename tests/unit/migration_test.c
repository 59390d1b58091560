#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>

#include "db/format.h"
#include "db/update.h"

static const char VERSION[] = "PRAGMA user_version";

/* Two made-up steps beyond today's format. */
struct fixture {
    struct db_update update;
    char paths[2][40];
    struct asset scripts[3];
    struct error err;
};

static void set_up(struct fixture *fixture, const char *first, const char *second)
{
    *fixture = (struct fixture){0};
    for (int i = 0; i < 2; i++) {
        snprintf(fixture->paths[i], sizeof fixture->paths[i], "db/migrations/%d.sql",
                 DB_FORMAT_VERSION + 1 + i);
        fixture->scripts[i] = (struct asset){.path = fixture->paths[i], .text = i ? second : first};
    }
    assert_true(db_update_begin(&fixture->update, ":memory:", &fixture->err));
    db_script(fixture->update.db,
              "INSERT INTO tree VALUES (1, 'kept', '/', 'folder', '{}', 7); COMMIT; BEGIN");
}

static void steps_run_in_order_and_keep_the_rows(void **state)
{
    (void)state;
    struct fixture fixture;
    set_up(&fixture, "ALTER TABLE tree ADD COLUMN twice",
           "UPDATE tree SET twice = 2 * units_reparsed");
    struct db *db = fixture.update.db;
    assert_true(db_format_migrate(db, DB_FORMAT_VERSION + 2, fixture.scripts, &fixture.err));
    assert_int_equal(db_scalar(db, "SELECT twice FROM tree WHERE name = 'kept'", ""), 14);
    assert_int_equal(db_scalar(db, VERSION, ""), DB_FORMAT_VERSION + 2);

    assert_int_equal(db_format_version(db, DB_FORMAT_VERSION, &fixture.err), 0);
    assert_non_null(strstr(fixture.err.message, "newer"));
    db_update_abandon(&fixture.update);
}

static void a_failing_step_fails_the_update(void **state)
{
    (void)state;
    struct fixture fixture;
    set_up(&fixture, "DELETE FROM tree", "UPDATE missing SET x = 1");
    assert_false(
        db_format_migrate(fixture.update.db, DB_FORMAT_VERSION + 2, fixture.scripts, &fixture.err));
    assert_non_null(strstr(fixture.err.message, "missing"));
    assert_false(db_update_commit(&fixture.update, &fixture.err));
}

static void a_gap_is_named(void **state)
{
    (void)state;
    struct fixture fixture;
    set_up(&fixture, "", "");
    assert_false(
        db_format_migrate(fixture.update.db, DB_FORMAT_VERSION + 3, fixture.scripts, &fixture.err));
    assert_non_null(strstr(fixture.err.message, "no migration"));
    db_update_abandon(&fixture.update);
}

static void each_format_has_its_step(void **state)
{
    (void)state;
    int steps = 0;
    for (const struct asset *asset = assets; asset->path; asset++)
        steps += strncmp(asset->path, "db/migrations/", strlen("db/migrations/")) == 0;
    assert_int_equal(steps, DB_FORMAT_VERSION - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_run_in_order_and_keep_the_rows),
        cmocka_unit_test(a_failing_step_fails_the_update),
        cmocka_unit_test(a_gap_is_named),
        cmocka_unit_test(each_format_has_its_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
