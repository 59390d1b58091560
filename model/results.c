#include "model/results.h"

#include "model/operand.h"

const char *const failure_names[FAILURE_COUNT + 1] = {
    "never",   "null-pointer", "error-pointer", "errno-value", "minus-one", "negative",
    "nonzero", "zero",         "eai-code",      "unseen",      NULL};

static bool read_convention(const struct yaml_node *entry, struct arena *arena,
                            struct convention *out, struct error *err)
{
    static const char *const SUCCESSES[] = {"zero", "count", NULL};
    static const char *const ERRNO_USES[] = {"set", "usually", "unset", NULL};
    int failure = FAILS_UNSEEN, success = 0, errno_use = ERRNO_SET;

    out->fills = API_NO_ARG;
    if ((!yaml_get(entry, "tested_by") && !yaml_require(entry, "fails", err)) ||
        !yaml_choice(yaml_get(entry, "fails"), failure_names, &failure, err) ||
        !yaml_choice(yaml_get(entry, "succeeds"), SUCCESSES, &success, err) ||
        !yaml_choice(yaml_get(entry, "errno"), ERRNO_USES, &errno_use, err) ||
        !yaml_string(yaml_get(entry, "group"), &out->group, err) ||
        !operand_read_argument(yaml_get(entry, "fills"), &out->fills, err) ||
        !yaml_strings(yaml_get(entry, "tested_by"), arena, &out->testers, err) ||
        (failure == FAILS_UNSEEN && !yaml_require(entry, "tested_by", err)))
        return false;
    out->failure = (enum failure)failure;
    out->succeeds_with_count = success || failure == FAILS_WITH_ZERO;
    out->errno_use = (enum errno_use)errno_use;
    return true;
}

bool results_read(const struct lint_rules *rules, enum world world, struct arena *arena,
                  struct results *out, struct error *err)
{
    static const char *const KEYS[] = {"fails", "succeeds", "errno", "group", "fills", "tested_by"};

    VEC_EACH (entry, &rules->entries[world]) {
        bool is_about_result = false;

        for (size_t i = 0; i < COUNT_OF(KEYS); i++)
            is_about_result |= yaml_get(entry->node, KEYS[i]) != NULL;
        if (!is_about_result)
            continue;
        struct convention *convention = ARENA_NEW(arena, struct convention);

        if (!read_convention(entry->node, arena, convention, err))
            return false;
        VEC_PUSH_IN(arena, &out->all, convention);
        VEC_EACH (name, &entry->names)
            *name_table_slot(&out->by_name, *name) = convention;
    }
    return true;
}
