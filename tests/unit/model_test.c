#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "model/model.h"

static struct model *load(const char *text, struct error *err)
{
    struct rule_file file = {.path = "team.yaml", .text = text, .length = strlen(text)};
    const rule_file_vec files = {&file, 1, 1};

    return model_load(&files, MODEL_FOR_ANALYSIS, err);
}

static struct model *load_valid(const char *text)
{
    struct error err;
    struct model *model = load(text, &err);

    if (!model)
        fail_msg("%s", err.message);
    return model;
}

static void each_world_has_its_own_functions(void **state)
{
    (void)state;
    struct model *model = load_valid("");
    const struct api_function *lock = model_function(model, WORLD_KERNEL, "spin_lock_irq");

    assert_int_equal(lock->locks.count, 2);
    assert_string_equal(lock->locks.items[0].name, "irq");
    assert_int_equal(lock->locks.items[1].kind, LOCK_SPINLOCK);
    assert_null(model_function(model, WORLD_USER, "spin_lock_irq"));
    assert_non_null(model_function(model, WORLD_USER, "memcpy"));
    assert_true(model_function(model, WORLD_KERNEL, "__compiletime_assert_12")->is_plumbing);
    model_free(model);
}

static void later_entries_add_and_override(void **state)
{
    (void)state;
    struct model *model = load_valid("functions:\n"
                                     "  - {names: mutex_lock, locks: {acquire: rwsem, arg: 1}}\n");
    const struct api_function *lock = model_function(model, WORLD_KERNEL, "mutex_lock");

    assert_int_equal(lock->locks.count, 1);
    assert_int_equal(lock->locks.items[0].arg, 1);
    assert_int_equal(lock->effect, API_EFFECT_NONE);
    model_free(model);
}

static const struct api_function *in_macro(const struct model *model, const char *macro,
                                           const char *name)
{
    const struct ir_global global = {1, name};
    const struct ir_expr callee = {.kind = IR_FUNCTION, .global = &global};
    const struct ir_call call = {.callee = &callee, .written_as = macro, .from_macro = true};

    return model_call(model, WORLD_USER, &call);
}

static void a_macro_covers_only_its_own_calls(void **state)
{
    (void)state;
    struct model *model = load_valid("functions:\n"
                                     "  - {names: my_lock, locks: {acquire: mutex, arg: 0}}\n"
                                     "  - {names: GRAB, calls: take, effect: none}\n");

    assert_non_null(in_macro(model, "my_lock", "__my_lock"));
    assert_null(in_macro(model, "my_lock", "count_attempt"));
    assert_non_null(in_macro(model, "GRAB", "take"));
    assert_null(in_macro(model, "GRAB", "GRAB_helper"));
    model_free(model);
}

static void only_the_analysis_sections_change_the_hash(void **state)
{
    (void)state;
    struct model *plain = load_valid("");
    struct model *lint = load_valid("applies_to: user\ntables: {sleeping: []}\n");
    struct model *api = load_valid("user_data: [request.length]\n");

    assert_true(model_hash(plain) == model_hash(lint));
    assert_true(model_hash(plain) != model_hash(api));
    model_free(plain);
    model_free(lint);
    model_free(api);
}

static void errors_give_file_line_and_cause(void **state)
{
    static const char *const CASES[][2] = {
        {"function: []", "team.yaml:1: unknown key 'function'"},
        {"applies_to: linux", "team.yaml:1: 'applies_to' must be kernel, user or both"},
        {"functions:\n- effect: none", "team.yaml:2: 'names' is missing"},
        {"functions:\n- names: []", "team.yaml:2: 'names' is empty"},
        {"functions:\n- names: f\n  locks: {arg: 0}", "team.yaml:3: give exactly one of acquire"},
        {"functions:\n- names: f\n  locks: {acquire: mutex}", "team.yaml:3: say which lock"},
        {"functions:\n- names: f\n  locks: {acquire: futex, arg: 0}", "team.yaml:3: 'acquire'"},
        {"functions:\n- names: f\n  allocates: {size: 16}", "team.yaml:3: '16' is no argument"},
        {"functions:\n- names: f\n  returns: {range: [2, 1]}", "team.yaml:3: the lowest value"},
        {"functions:\n- names: f\n  writes: {kind: copy, to: 0}", "team.yaml:3: 'from' is missing"},
        {"functions:\n- names: f\n  units: {first: byte}", "team.yaml:3: 'first' is no argument"},
        {"callbacks:\n- members: done", "team.yaml:2: 'done' is no member"},
        {"units: {inch: [a.b]}", "team.yaml:1: unknown key 'inch'"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct error err;

        assert_null(load(CASES[i][0], &err));
        if (strncmp(err.message, CASES[i][1], strlen(CASES[i][1])) != 0)
            fail_msg("'%s' gave: %s", CASES[i][0], err.message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_world_has_its_own_functions),
        cmocka_unit_test(later_entries_add_and_override),
        cmocka_unit_test(a_macro_covers_only_its_own_calls),
        cmocka_unit_test(only_the_analysis_sections_change_the_hash),
        cmocka_unit_test(errors_give_file_line_and_cause),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
