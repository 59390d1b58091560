/* A handler that takes its own object's lock, or destroys that object, waits for itself.
 *
 * Code seldom uses the handler's parameter for that, but a copy that it keeps in its own struct.
 * So an object counts as the handler's own if it is found by following members from the parameter,
 * or in a global, unless the path has shown it to be another. */
#include "lint/context/checkers.h"
#include "lint/context/reach.h"
#include "lint/context/steps.h"

enum {
    PENDING_FINDING = 1, /* a mark's slot */
    NEAR_A_PUT = 2,      /* calls */
};

struct reentry {
    const struct lock_rule *rule;
    const struct handler_kind *kind;
    bool for_destroying;
    bool *reaches;
};

static enum site_role role_of(void *context, const struct site *site)
{
    const struct reentry *self = context;

    if (!site->handler)
        return SITE_PASSES;
    if (site->handler != self->kind || site->relation == HANDLER_NEEDS)
        return site->handler == self->kind ? SITE_STOPS : SITE_PASSES;
    return (site->relation == HANDLER_DESTROYS) == self->for_destroying ? SITE_HITS : SITE_STOPS;
}

static bool is_own_object(const struct walk *walk, const struct walk_call *call)
{
    struct path *path = call->path;
    struct value object = call->event->args[0];
    struct place place = value_place(path, object);
    bool is_in_root_run = path_frame(path)->depth + 1 == walk_chain(walk, call).count;

    if (path_is_zero(path, object) == ANSWER_YES ||
        (is_in_root_run &&
         path_is_zero(path, path_apply(path, IR_EQ, object, path_param(path, 0))) == ANSWER_YES))
        return false;
    return walk_stems_from_first_param(walk, path, object) ||
           (place.root == PLACE_GLOBAL && place.load_count == 1);
}

static struct lint_finding describe(const struct walk *walk, const struct walk_call *call)
{
    const struct reentry *self = walk->context;
    struct draft draft = {walk->survey, walk->visit->arena, {.rule = self->rule->rule}};
    const char *lock =
        self->kind->lock ? handler_lock(walk->survey, self->kind, walk->root).text : NULL;
    chain_vec chain = walk_chain(walk, call);
    size_t blamed = 0;

    /* A function that others call too is right as it is. */
    while (blamed + 1 < chain.count &&
           runs_only_in_handlers(walk->survey, chain.items[blamed + 1]->node))
        blamed++;
    step_registered(&draft, walk->root, node_registration(walk->root, self->kind->member),
                    lock ? arena_printf(draft.arena, "and runs under its object's '%s'", lock)
                         : "and its object is busy while it runs");
    step_calls(&draft, &chain);
    const char *effect =
        self->for_destroying
            ? "destroys the handler's own id, and waits for the handler to return"
            : arena_printf(draft.arena, "takes '%s', which the handler runs under", lock);

    if (chain.count > 1)
        lint_add_step(&draft.finding, draft.arena, site_place(walk->survey, VEC_LAST(&chain)),
                      "'%s' %s", site_name(VEC_LAST(&chain)), effect);
    draft.finding.place = site_place(walk->survey, chain.items[blamed]);
    draft.finding.message =
        arena_printf(draft.arena, "'%s' %s", site_name(chain.items[blamed]), effect);
    if (!self->for_destroying)
        draft.finding.advice = "Inside a handler, use the form that expects the lock to be held, "
                               "or make the call from a work item.";
    return draft.finding;
}

static bool follows_a_last_put(const struct walk *walk, const struct walk_call *call)
{
    chain_vec chain = walk_chain(walk, call);

    VEC_EACH (link, &chain)
        for (const struct site *site = (*link)->node->sites; site <= *link; site++)
            if (site->assumption && site->assumption->frees && *link - site <= NEAR_A_PUT)
                return true;
    return false;
}

/* A put that destroys the id is believed to be the last only if the handler goes on to return
 * non-zero, which says that it is done with the id. */
static void report_pending(struct walk *walk, struct path *path, struct value result)
{
    const struct reentry *self = walk->context;
    uint64_t pending = path_mark(path, 0, PENDING_FINDING);

    if (pending && path_is_zero(path, result) == ANSWER_NO)
        lint_report(self->rule->lint, (const struct lint_finding *)(uintptr_t)pending);
}

static bool inspect(struct walk *walk, const struct walk_call *call)
{
    const struct reentry *self = walk->context;
    enum site_role role = role_of(walk->context, call->site);

    if (role != SITE_HITS || !is_own_object(walk, call))
        return role != SITE_PASSES;
    struct lint_finding finding = describe(walk, call);

    if (follows_a_last_put(walk, call))
        path_set_mark(call->path, 0, PENDING_FINDING,
                      (uintptr_t)arena_copy(walk->visit->arena, &finding, sizeof finding));
    else
        lint_report(self->rule->lint, &finding);
    return true;
}

static bool wants(struct walk *walk, const struct walk_call *call, const struct node *callee)
{
    (void)call;
    return ((struct reentry *)walk->context)->reaches[callee->function->index];
}

static void check_handler(void *context, struct lint_visit *visit)
{
    struct reentry *self = context;
    const struct node *node = node_of(self->rule->survey, visit->function->function);
    struct walk walk = {self->rule->survey,       visit, self, NULL, inspect, wants, report_pending,
                        .follows_last_puts = true};

    if (self->reaches[node->function->index] && node->body->param_count &&
        node_registration(node, self->kind->member))
        walk_run(&walk);
}

void check_handlers(const struct lock_rule *rule, bool for_destroying)
{
    VEC_EACH (kind, &rule->survey->handlers) {
        struct reentry self = {rule, kind, for_destroying};

        self.reaches = reach_upwards(rule->survey, rule->lint->arena, role_of, &self);
        lint_each_function(rule->lint, check_handler, &self);
    }
}
