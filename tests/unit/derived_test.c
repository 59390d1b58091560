/* Gives a database the derived tables of some other version, and has the program ask it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <stdlib.h>

#include "db/update.h"

/* NOLINTNEXTLINE(cert-env33-c): the commands are constants */
#define assert_runs(command) assert_int_equal(system(command), 0)

static void index_with_another_layout(void)
{
    assert_runs("rm -rf index tree && cp -r \"$SAMPLES/kernel\" tree &&"
                "rdmaxref index --quiet --db index/xref.db tree &&"
                "rdmaxref caller-info ib_post_send --db index/xref.db >expected &&"
                "rm -r tree index/xref.db.work");
    struct db_update update;
    struct error err;
    assert_true(db_update_begin(&update, "index/xref.db", &err));
    db_script(update.db, "UPDATE derived SET layout = layout + 1;"
                         "DROP VIEW calls; CREATE TABLE calls (other);"
                         "CREATE TABLE obsolete (id INTEGER PRIMARY KEY)");
    assert_true(db_update_commit(&update, &err));
}

static void it_is_made_again_from_the_ir_when_it_is_needed(void **state)
{
    (void)state;
    index_with_another_layout();
    assert_runs("rdmaxref refs ib_post_send --db index/xref.db >out 2>said && ! grep upgrad said");
    assert_runs("rdmaxref caller-info ib_post_send --db index/xref.db >out 2>said &&"
                "cmp out expected && grep -q upgrading said");
    assert_runs("rdmaxref sql 'SELECT callee FROM calls' --db index/xref.db >out 2>said &&"
                "! grep upgrad said");
    assert_runs("! rdmaxref sql 'SELECT count(*) FROM obsolete' --db index/xref.db 2>said");
}

static void a_database_that_cannot_be_written_answers_from_a_copy(void **state)
{
    (void)state;
    index_with_another_layout();
    assert_runs("chmod -R a-w index; cp index/xref.db before;"
                "[ \"$(id -u)\" != 0 ] || reader='setpriv --bounding-set -dac_override';"
                "$reader rdmaxref caller-info ib_post_send --db index/xref.db >out 2>said;"
                "chmod -R u+w index");
    assert_runs("cmp out expected && grep -q 'temporary copy' said && cmp index/xref.db before");
}

static void a_quick_reader_leaves_it_unread(void **state)
{
    (void)state;
    index_with_another_layout();
    struct error err;
    struct db *db = db_open_without_derived("index/xref.db", &err);
    assert_true(db_scalar(db, "SELECT count(*) FROM ref", "") > 0);
    assert_true(db_scalar(db, "SELECT count(*) FROM symbol INDEXED BY symbol_by_name", "") > 0);
    db_run(db, "SELECT count(*) FROM obsolete", "");
    assert_false(db_ok(db, &err));
    assert_string_equal(err.message, "index/xref.db: no such table: obsolete");
    db_close(db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_made_again_from_the_ir_when_it_is_needed),
        cmocka_unit_test(a_database_that_cannot_be_written_answers_from_a_copy),
        cmocka_unit_test(a_quick_reader_leaves_it_unread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
