/* A handler that takes its own object's lock, or destroys that object, waits for itself.
 *
 * Code seldom uses the handler's parameter for that, but a copy that it keeps in its own struct.
 * So an object counts as the handler's own if it is found by following members from the parameter,
 * or in a global, unless the path has shown it to be another. */
#include "lint/checks/lock_rule.h"

struct reentry {
    const struct lock_rule *rule;
    const struct handler_kind *kind;
    bool for_destroying;
    const bool *reaches;
};

static enum call_role role_of(const void *context, const struct call_record *call)
{
    const struct reentry *self = context;

    if (call->handler != self->kind)
        return CALL_PASSES;
    return call->relation != HANDLER_NEEDS &&
                   (call->relation == HANDLER_DESTROYS) == self->for_destroying
               ? CALL_HITS
               : CALL_STOPS;
}

static bool is_own_object(const struct link *link)
{
    static const struct place FIRST_PARAM = {PLACE_PARAM};
    const struct call_state *state = link->state;
    const struct place compared = place_in_root(link, &FIRST_PARAM);

    if (state->has_null_object || !state->arg_count ||
        (state->has_other_object && place_equal(&compared, &FIRST_PARAM)))
        return false;
    const struct place object = place_in_root(link, &state->places[0]);

    return (object.root == PLACE_PARAM && object.id == 0) ||
           (object.root == PLACE_GLOBAL && object.load_count == 1);
}

static void report(const struct question *question, const struct link *link)
{
    const struct reentry *self = question->context;
    struct draft draft = {worker_scratch(question->worker),
                          {self->rule->rule, .doubt = link->doubt}};
    const char *lock =
        self->kind->lock ? handler_lock(self->kind, question->root->function).text : NULL;
    const char *effect =
        self->for_destroying
            ? "destroys the handler's own id, and waits for the handler to return"
            : arena_printf(draft.arena, "takes '%s', which the handler runs under", lock);
    const call_chain chain = chain_of(link, draft.arena);
    size_t blamed = 0;

    /* A function that others call too is right as it is. */
    while (blamed + 1 < chain.count &&
           is_only_below(question->reading, chain.items[blamed + 1]->caller, NULL))
        blamed++;
    step_registered(&draft, question->root, registration_in(question->root, self->kind->member),
                    lock ? arena_printf(draft.arena, "and runs under its object's '%s'", lock)
                         : "and its object is busy while it runs");
    step_calls(&draft, &chain);
    if (chain.count > 1)
        step_at(&draft, call_place(VEC_LAST(&chain)), "'%s' %s", VEC_LAST(&chain)->name, effect);
    draft.finding.place = call_place(chain.items[blamed]);
    draft.finding.message = arena_printf(draft.arena, "'%s' %s", chain.items[blamed]->name, effect);
    if (!self->for_destroying)
        draft.finding.advice = "Inside a handler, use the form that expects the lock to be held, "
                               "or make the call from a work item.";
    /* A handler that returns non-zero says that it is done with the id. */
    if (link->follows_a_put && !link->first->state->may_return_nonzero)
        doubt_add(&draft.finding.doubt,
                  (struct doubt){"it needs a reference on the way to be the last", true});
    lint_report(self->rule->lint, &draft.finding);
}

static enum link_verdict inspect(struct question *question, const struct link *link)
{
    enum call_role role = role_of(question->context, link->call);

    if (role != CALL_HITS || !is_own_object(link))
        return role == CALL_PASSES ? LINK_GOES_ON : LINK_ENDS;
    report(question, link);
    return LINK_CONFIRMS;
}

static bool wants(struct question *question, const struct link *link,
                  const struct function_record *callee)
{
    (void)link;
    return ((struct reentry *)question->context)->reaches[callee->function->index];
}

static void check_handler(void *context, const struct function_record *root, struct worker *worker)
{
    const struct reentry *self = context;

    if (self->reaches[root->function->index] && registration_in(root, self->kind->member))
        lint_confirm(self->rule->lint,
                     &(struct question){self->rule->reading, root, worker, context, inspect, wants,
                                        .assuming = ASSUME_ALL_BUT_PUTS,
                                        .follows_doubts = self->rule->rule->shows_notes,
                                        .bears_conditions = true, .follows_objects = true});
}

void check_handlers(const struct lock_rule *rule, bool for_destroying)
{
    VEC_EACH (kind, &rule->reading->tables.handlers) {
        struct reentry self = {rule, kind, for_destroying};

        self.reaches = functions_reaching(
            &(struct reach_question){rule->reading, role_of, &self, rule->rule->shows_notes},
            rule->lint->arena);
        reading_each(rule->reading, check_handler, &self);
    }
}
