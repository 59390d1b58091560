/* Unsaved text over a small index with a precompiled header. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <ftw.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "db/file_text.h"
#include "db/flow.h"
#include "db/rule_files.h"
#include "lint/lint.h"
#include "query/refs.h"
#include "workspace/update.h"
#include "workspace/workspace.h"

static const char DATABASE[] = "index/xref.db";
static const char HEADER[] =
    "#pragma once\n#include <pthread.h>\n#define LEVEL 1\nvoid mark(int);\n";
static const char LOCK_LEFT_HELD[] = "#include \"shared.h\"\r\n"
                                     "static pthread_mutex_t lock;\r\n"
                                     "void never_saved(int fails) {\r\n"
                                     "    mark(7);\r\n"
                                     "    pthread_mutex_lock(&lock);\r\n"
                                     "    if (fails) return;\r\n"
                                     "    pthread_mutex_unlock(&lock);\r\n"
                                     "}\r\n";

enum {
    SOURCES = 4,
    JOBS = 2
};

static struct arena arena;
static struct error err;
static struct workspace *workspace;

#define CHECK(call) ((call) ? (void)0 : (print_error("%s\n", err.message), fail()))

static void save(const char *path, const char *text)
{
    CHECK(make_folders(path_folder(&arena, path), &err) &&
          file_write(path, text, strlen(text), &err));
}

static void type(const char *path, const char *text)
{
    CHECK(workspace_set_text(workspace, path, text, strlen(text), &err));
    CHECK(workspace_refresh(workspace, JOBS, &err));
}

static void drop(const char *path)
{
    workspace_drop_text(workspace, path);
    CHECK(workspace_refresh(workspace, JOBS, &err));
}

static void update(const char *database, const char *folder)
{
    struct tree_request tree = {.name = "tree", .path = path_real(&arena, folder)};
    CHECK(workspace_update(&(struct update_request){database, {&tree, 1}, .jobs = JOBS}, &err));
}

static const char *source_path(const char *folder, unsigned number)
{
    return arena_printf(&arena, "%s/f%u.c", folder, number);
}

static const char *source_text(unsigned number, unsigned callee, unsigned value)
{
    return arena_printf(&arena,
                        "#include \"shared.h\"\nvoid f%u(int);\n"
                        "void f%u(int n) { mark(n + LEVEL); if (n > 9) f%u(%u); }\n",
                        callee, number, callee, value);
}

static void write_tree(const char *folder)
{
    save(path_join(&arena, folder, "shared.h"), HEADER);
    save(path_join(&arena, folder, "far/away.h"), "enum { FAR_AWAY };\n");
    for (unsigned i = 0; i < SOURCES; i++)
        save(source_path(folder, i), source_text(i, 0, i));
}

static int set_up(void **state)
{
    (void)state;
    write_tree("tree");
    update(DATABASE, "tree");
    glob_t precompiled;
    assert_int_equal(glob("index/*.work/trees/tree/pch/*.pch", 0, NULL, &precompiled), 0);
    globfree(&precompiled);
    CHECK(workspace = workspace_open(DATABASE, true, &err));
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    workspace_close(workspace);
    arena_free(&arena);
    return !(remove_tree("tree", &err) && remove_tree("index", &err));
}

static struct lookup look_up(const char *name)
{
    struct lookup lookup;
    CHECK(lookup_symbol(workspace->query, name, &lookup, &err));
    return lookup;
}

/* 0 if there is none. */
static unsigned defining_line(const char *name)
{
    struct lookup lookup = look_up(name);
    definition_vec found = query_definitions(workspace->query, &lookup.symbols);
    return found.count && found.items[0].resolved ? found.items[0].place.line : 0;
}

static size_t use_count(const char *name)
{
    struct lookup lookup = look_up(name);
    return query_references(workspace->query, &lookup, ALL_ROLES).count;
}

static bool any_file(void *context, int64_t file_id)
{
    (void)context, (void)file_id;
    return true;
}

/* "LINE RULE " for each. */
static const char *findings(void)
{
    struct model *model = model_for_index(workspace->db, NULL, MODEL_FOR_LINT, &err);
    struct lint_rules rules;
    struct lint_request request = {.model = model, .rules = &rules, .is_selected = any_file};
    struct lint_report report = {.db = workspace->db};
    CHECK(model && lint_rules_load(model, &arena, &rules, &err) &&
          lint_choose_rules(&request, &err) && lint_check(&request, &report, &err));
    struct strbuf text = {0};
    VEC_EACH (finding, &report.findings)
        strbuf_printf(&text, "%u %s ", finding->place.line, finding->rule->id);
    report_free(&report);
    model_free(model);
    return strbuf_finish(&text, &arena);
}

static const char *answers(struct db *db)
{
    static const char *const QUESTIONS[] = {
        "SELECT json_array(path, line, symbol, kind, resolved, value) FROM definitions ORDER BY 1",
        "SELECT json_array(path, line, \"column\", symbol, role, function) FROM refs ORDER BY 1",
        "SELECT json_array(path, line, caller, callee) FROM calls ORDER BY 1",
        "SELECT json_array(unit, path, line, message) FROM parse_errors ORDER BY 1",
        "SELECT json_array(path, line, callee, type, value) FROM facts ORDER BY 1",
    };
    struct strbuf text = {0};
    flow_add_facts_table(db);
    for (size_t i = 0; i < COUNT_OF(QUESTIONS); i++)
        for (struct db_rows *row = db_query(db, QUESTIONS[i], ""); db_next(row);)
            strbuf_printf(&text, "%s\n", db_text(row, 0));
    CHECK(db_ok(db, &err));
    return strbuf_finish(&text, &arena);
}

static uint64_t disk_hash;

/* The -shm file holds the readers' locks. It is not even opened, which would drop ours. */
static int hash_file(const char *path, const struct stat *status, int kind)
{
    struct strbuf bytes = {0};
    if (kind == FTW_F && !ends_with(path, "-shm") && status->st_size) {
        CHECK(file_read(path, SIZE_MAX / 2, &bytes, &err));
        disk_hash += hash_bytes(hash_string(0, path), bytes.data, bytes.length);
    }
    strbuf_free(&bytes);
    return 0;
}

static uint64_t hash_disk(void)
{
    disk_hash = 0;
    assert_int_equal(ftw(".", hash_file, 16), 0);
    return disk_hash;
}

static void questions_and_lint_see_the_text_until_it_is_dropped(void **state)
{
    (void)state;
    const char *stored = answers(workspace->db);
    type("tree/f1.c", LOCK_LEFT_HELD);
    assert_int_equal(defining_line("never_saved"), 3);
    assert_int_equal(defining_line("f1"), 0);
    assert_int_equal(use_count("pthread_mutex_lock"), 1);
    assert_string_equal(findings(), "6 lock-imbalance ");
    int64_t file = query_file_at(workspace->query, "tree", "f1.c")->id;
    assert_string_equal(file_line(workspace->db, file, 4, &arena), "    mark(7);");

    drop("tree/../tree/f1.c");
    assert_int_equal(defining_line("never_saved"), 0);
    assert_string_equal(findings(), "");
    assert_string_equal(answers(workspace->db), stored);
}

static void nothing_is_written(void **state)
{
    (void)state;
    uint64_t before = hash_disk();
    type("tree/f1.c", LOCK_LEFT_HELD);
    type("tree/shared.h", arena_printf(&arena, "%sint in_header;\n", HEADER));
    assert_int_equal(defining_line("in_header"), 5);
    assert_string_equal(findings(), "6 lock-imbalance ");
    assert_int_equal(hash_disk(), before);
    drop("tree/f1.c");
    drop("tree/shared.h");
    assert_int_equal(hash_disk(), before);
}

static void a_new_include_is_found_and_an_error_reported(void **state)
{
    (void)state;
    type("tree/f2.c", "#include \"away.h\"\nint where = FAR_AWAY;\n");
    assert_int_equal(defining_line("FAR_AWAY"), 1);
    assert_string_equal(findings(), "");
    type("tree/f2.c", "\nint broken = ;\n");
    assert_string_equal(findings(), "2 parse-error ");
    type("tree/f2.c", "");
    assert_int_equal(defining_line("f2"), 0);

    assert_false(workspace_set_text(workspace, "tree/absent.c", "", 0, &err));
    assert_non_null(strstr(err.message, "tree/absent.c"));
}

/* The open workspace keeps the updates in the database's log. */
static void an_update_goes_on_beside_it(void **state)
{
    (void)state;
    type("tree/f1.c", LOCK_LEFT_HELD);
    for (unsigned line = 1; line <= 3; line++) {
        save("tree/f2.c", arena_printf(&arena, "%.*sint saved_later;\n", line - 1, "\n\n"));
        update(DATABASE, "tree");
        assert_int_equal(defining_line("saved_later"), line - 1);
        CHECK(workspace_refresh(workspace, JOBS, &err));
        assert_int_equal(defining_line("saved_later"), line);
        assert_int_equal(defining_line("never_saved"), 3);
    }
    drop("tree/f1.c");
    assert_int_equal(defining_line("saved_later"), 3);
    assert_int_equal(defining_line("never_saved"), 0);
}

static void it_needs_no_cache(void **state)
{
    (void)state;
    CHECK(remove_tree("index/xref.db.work", &err));
    uint64_t before = hash_disk();
    type("tree/f1.c", LOCK_LEFT_HELD);
    assert_int_equal(defining_line("never_saved"), 3);
    assert_int_equal(use_count("mark"), SOURCES);
    assert_int_equal(hash_disk(), before);
}

static void random_edits_equal_a_fresh_index(void **state)
{
    (void)state;
    write_tree("copy");
    for (uint64_t step = 0; step < 12; step++) {
        uint64_t dice = hash_number(1, step);
        unsigned number = dice % SOURCES, value = (dice >> 8) % 50;
        const char *name = source_path(".", number);
        const char *text = source_text(number, (dice >> 16) % SOURCES, value);
        if ((dice >> 24) % 3 == 0) {
            name = "shared.h";
            text = arena_printf(&arena, "%s#undef LEVEL\n#define LEVEL %u\n", HEADER, value);
        }
        type(path_join(&arena, "tree", name), text);
        save(path_join(&arena, "copy", name), text);

        CHECK(remove_tree("fresh", &err));
        update("fresh/xref.db", "copy");
        struct db *fresh = db_open("fresh/xref.db", &err);
        CHECK(fresh);
        assert_string_equal(answers(workspace->db), answers(fresh));
        db_close(fresh);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(questions_and_lint_see_the_text_until_it_is_dropped),
        TEST(nothing_is_written),
        TEST(a_new_include_is_found_and_an_error_reported),
        TEST(an_update_goes_on_beside_it),
        TEST(it_needs_no_cache),
        TEST(random_edits_equal_a_fresh_index),
    };
    char folder[] = "workspace-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return chdir("..") != 0 || !remove_tree(folder, &err) || failures;
}
