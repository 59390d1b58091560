#include "lint/report/verdict.h"

enum {
    VERDICTS = BUDGET_SPENT + 1 /* the key of their fact */
};

void code_keys(struct codec *codec, key_vec *keys)
{
    CODE_EACH (codec, key, keys)
        CODE_NUMBER(codec, *key);
}

static void code_verdict(struct codec *codec, struct verdict *verdict, const char **rule)
{
    struct lint_finding *finding = &verdict->finding;

    code_string(codec, rule);
    code_place(codec, &finding->place);
    code_string(codec, &finding->message);
    code_string(codec, &finding->advice);
    code_witness(codec, &finding->steps);
    CODE_NUMBER(codec, finding->is_note);
    code_string(codec, &finding->doubt.reason);
    CODE_NUMBER(codec, finding->doubt.is_grave);
    CODE_NUMBER(codec, finding->fault);
    code_keys(codec, &verdict->needs);
    code_keys(codec, &verdict->unless);
    CODE_NUMBER(codec, verdict->doubted_by);
    code_string(codec, &verdict->doubt);
    CODE_NUMBER(codec, verdict->claim);
    code_keys(codec, &verdict->yields_to);
}

void verdict_add(struct task *task, struct verdict *verdict)
{
    const char *rule = verdict->finding.rule->id;
    struct strbuf bytes = {0};

    code_verdict(&(struct codec){&bytes}, verdict, &rule);
    task_state_value(task, VERDICTS, &bytes);
}

static bool has_any(const struct map *set, const key_vec *keys)
{
    VEC_EACH (key, keys)
        if (map_find(set, *key))
            return true;
    return false;
}

void verdicts_judge(const struct solver *solver, const struct lint_rules *rules,
                    lint_finding_vec *findings, struct arena *arena)
{
    const blob_vec stored = solver_facts(solver, VERDICTS);
    struct map claims[2] = {0}; /* those of all verdicts, and of the believed ones */
    VEC(struct verdict) standing = {0};

    VEC_EACH (bytes, &stored) {
        struct codec codec = decoder_of(*bytes, arena);
        struct verdict verdict = {0};
        const char *rule = NULL;

        code_verdict(&codec, &verdict, &rule);
        if ((verdict.needs.count && !has_any(&solver->facts, &verdict.needs)) ||
            has_any(&solver->facts, &verdict.unless))
            continue;
        verdict.finding.rule = lint_rule_find(rules, solver->world, rule);
        if (verdict.doubted_by && map_find(&solver->facts, verdict.doubted_by))
            doubt_add(&verdict.finding.doubt, (struct doubt){verdict.doubt, true});
        for (int i = 0; verdict.claim && i <= !verdict.finding.doubt.is_grave; i++)
            map_add(&claims[i], verdict.claim);
        VEC_PUSH(&standing, verdict);
    }
    VEC_EACH (verdict, &standing)
        if (!has_any(&claims[!verdict->finding.doubt.is_grave], &verdict->yields_to))
            VEC_PUSH(findings, verdict->finding);
    VEC_FREE(&standing);
    map_free(&claims[0]);
    map_free(&claims[1]);
}
