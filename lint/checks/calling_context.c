/* The checker `calling-context`: some calls must not be made under some locks, in some contexts,
 * or by the functions in some members.
 *
 * A root is a function where such a restriction begins, and from which the graph leads to a
 * forbidden call. The first one that is confirmed below each of its own calls is reported. */
#include "analyzers/solve/propagate.h"
#include "base/hash.h"
#include "lint/checks/lock_rule.h"

enum {
    MANY_FORBIDDEN_CALLS = 3,
};

struct check {
    const struct context_rule *rule;
    rule_set bit;
    struct lint *lint;
    struct reading *reading;
    const struct balance *balance;
    struct reach_question reach;
    const bool *reaches;           /* by function: it can get to a forbidden call */
    struct propagation restricted; /* to the functions that can run under the restriction */
};

/* Why a whole function is restricted; all NULL if it is not. */
struct restriction {
    const struct entry *entry;
    const struct registration *registration;
    const struct method_row *method;
};

struct search {
    const struct check *check;
    struct restriction restriction;
    bool *is_reported; /* by the root's sites */
};

static void *configure(struct lint *lint, struct error *err)
{
    VEC_EACH (each, &lint->rules) {
        struct context_rule rule = {0};

        if (each - lint->rules.items == MAX_CONTEXT_RULES) {
            yaml_error((*each)->node, err, "at most %d rules can use '%s'", MAX_CONTEXT_RULES,
                       CONTEXT_CHECKER);
            return NULL;
        }
        if (!context_rule_read(lint->all_rules, lint->world, *each, lint->arena, &rule, err))
            return NULL;
        call_set_free(&rule.calls);
    }
    return lint;
}

static enum call_role role_of(const void *context, const struct call_record *call)
{
    rule_set bit = ((const struct check *)context)->bit;

    if (call->may_break & bit)
        return CALL_HITS;
    return call->is_decided & bit || call->assumption ? CALL_STOPS : CALL_PASSES;
}

static bool forbids(const struct context_rule *rule, const struct lock_use *lock)
{
    return !lock->is_release &&
           (has_kind(rule->under, lock->kind) || name_matches(lock->name, &rule->locks));
}

static bool is_under_lock(const struct context_rule *rule, const struct call_record *call)
{
    VEC_EACH (lock, &call->held)
        if (forbids(rule, lock))
            return true;
    return false;
}

static struct restriction restriction_of(const struct context_rule *rule,
                                         const struct function_record *record)
{
    VEC_EACH (entry, &record->function->entries)
        if (rule->contexts >> entry->context & 1)
            return (struct restriction){.entry = entry};
    VEC_EACH (registration, &record->registrations)
        VEC_EACH (method, &rule->methods)
            if (name_matches(registration->member, &method->members))
                return (struct restriction){.registration = registration, .method = method};
    VEC_EACH (method, &rule->methods)
        if (name_matches(record->function->name, &method->functions))
            return (struct restriction){.method = method};
    return (struct restriction){0};
}

static bool restricts(struct restriction restriction)
{
    return restriction.entry || restriction.method;
}

static bool passes_restriction(struct propagation *downwards, const struct arrival *from,
                               const struct edge *edge)
{
    const struct check *check = downwards->context;
    const struct call_record *call = call_followed(check->reading, edge, false);

    (void)from;
    return call && role_of(check, call) == CALL_PASSES;
}

static void spread_restrictions(struct check *check)
{
    check->restricted = (struct propagation){check->reading->program, TO_CALLEES, check,
                                             passes_restriction, .arena = check->lint->arena};
    RECORD_EACH (record, check->reading) {
        if (restricts(restriction_of(check->rule, record)))
            propagation_seed(&check->restricted, (struct arrival){record->function});
        VEC_EACH (edge, &record->function->calls)
            if (passes_restriction(&check->restricted, NULL, edge) &&
                is_under_lock(check->rule, &record->calls.items[edge->site]))
                propagation_seed(&check->restricted, (struct arrival){edge->callee, edge});
    }
    propagate(&check->restricted);
}

static size_t count_offending_lines(const struct check *check, const struct function_record *record)
{
    size_t count = 0;
    uint32_t last_line = 0;

    VEC_EACH (call, &record->calls) {
        if (call->pos.line != last_line && call_reaches(&check->reach, call, check->reaches)) {
            last_line = call->pos.line;
            count++;
        }
    }
    return count;
}

/* Whether the fault is the callee's: it is mostly called under the restriction, and is not made
 * of forbidden calls. Otherwise its caller should not have called it. */
static bool is_meant_for_it(const struct check *check, const struct function_record *record)
{
    size_t callers = 0, restricted = 0;

    VEC_EACH (edge, &record->function->callers) {
        const struct call_record *call = call_followed(check->reading, *edge, false);

        callers += call != NULL;
        restricted += call && (arrival_at(&check->restricted, (*edge)->caller) ||
                               is_under_lock(check->rule, call));
    }
    return restricted * 2 >= callers &&
           (restricted > 1 || count_offending_lines(check, record) < MANY_FORBIDDEN_CALLS);
}

static const struct call_record *call_at_fault(const struct check *check, const call_chain *chain)
{
    const struct call_record *last = VEC_LAST(chain);
    size_t next = 1;

    /* Flags that a function chose itself are all that makes it offend. */
    if (last->caller->function->component == chain->items[0]->caller->function->component &&
        last->by_own_flag & check->bit && count_offending_lines(check, last->caller) == 1)
        return last;
    while (next < chain->count && is_meant_for_it(check, chain->items[next]->caller))
        next++;
    return chain->items[next - 1];
}

static const char *describe_lock(const struct lock_use *lock, struct arena *arena)
{
    switch (lock->kind) {
    case LOCK_RCU:
        return "in an RCU read-side section";
    case LOCK_IRQ:
        return "with interrupts disabled";
    case LOCK_BOTTOM_HALF:
        return "with bottom halves disabled";
    case LOCK_PREEMPT:
        return "with preemption disabled";
    default:
        return arena_printf(arena, "under the %s '%s'", lock_kind_names[lock->kind], lock->text);
    }
}

/* Adds the first step, and gives the words for where the call is made. */
static const char *describe_restriction(struct draft *draft, const struct function_record *root,
                                        const struct restriction *restriction)
{
    const char *name = root->function->written_name;

    if (restriction->entry) {
        step_entered(draft, root, restriction->entry);
        return arena_printf(draft->arena, "in %s", context_phrase(restriction->entry->context));
    }
    const char *flag = restriction->method->flag;
    const char *when = flag ? arena_printf(draft->arena, " without %s", flag) : "";

    if (!restriction->registration) {
        step_at(draft, code_place_in(root->function, root->pos),
                "callers of '%s' count on it not to do this%s", name, when);
        return arena_printf(draft->arena, "from '%s'%s", name, when);
    }
    step_registered(draft, root, restriction->registration,
                    arena_printf(draft->arena, "where this is forbidden%s", when));
    return arena_printf(draft->arena, "from '%s'%s", restriction->registration->member, when);
}

static void report(const struct question *question, const struct link *link,
                   const struct lock_use *lock)
{
    const struct search *search = question->context;
    const struct context_rule *rule = search->check->rule;
    struct draft draft = {worker_scratch(question->worker), {rule->rule, .doubt = link->doubt}};
    const char *where = lock ? describe_lock(lock, draft.arena)
                             : describe_restriction(&draft, question->root, &search->restriction);
    const call_chain chain = chain_of(link, draft.arena);
    const struct call_record *blamed = call_at_fault(search->check, &chain);

    if (lock)
        step_taken(&draft, question->root, lock);
    step_calls(&draft, &chain);
    if (chain.count > 1)
        step_at(&draft, call_place(VEC_LAST(&chain)), "'%s' %s", VEC_LAST(&chain)->name,
                rule->effect);
    draft.finding.place = call_place(blamed);
    draft.finding.message =
        arena_printf(draft.arena, "'%s' %s, but is called %s", blamed->name, rule->effect, where);
    /* Of the calls that one function makes for one reason, the first stands for all. */
    draft.finding.fault =
        hash_number(hash_number(blamed->caller->function->index, question->root->function->index),
                    lock ? lock->site + 1 : 0);
    lint_report(search->check->lint, &draft.finding);
}

/* The lock to name: a real one before the interrupts that it masks. */
static const struct lock_use *forbidding_lock(const struct check *check, const struct link *link)
{
    const struct lock_use *found = NULL;

    VEC_EACH (hold, &link->holds)
        if (forbids(check->rule, hold) && (!found || hold->kind < found->kind) &&
            is_rightly_held(check->balance, link, hold))
            found = hold;
    return found;
}

static enum link_verdict inspect(struct question *question, const struct link *link)
{
    const struct search *search = question->context;
    const struct check *check = search->check;
    bool *is_reported = &search->is_reported[site_of(link->first->call)];
    const struct lock_use *lock =
        restricts(search->restriction) ? NULL : forbidding_lock(check, link);

    if (*is_reported || !(lock || restricts(search->restriction)) ||
        link->knows_context & check->bit)
        return LINK_ENDS;
    if (!(link->state->breaks & check->bit))
        return link->call->is_decided & check->bit ? LINK_ENDS : LINK_GOES_ON;
    *is_reported = true;
    report(question, link, lock);
    return LINK_CONFIRMS;
}

static bool wants(struct question *question, const struct link *link,
                  const struct function_record *callee)
{
    const struct search *search = question->context;

    return search->check->reaches[callee->function->index] &&
           !search->is_reported[site_of(link->first->call)];
}

static void check_root(void *context, const struct function_record *root, struct worker *worker)
{
    const struct check *check = context;
    bool is_root = false;

    if (!check->reaches[root->function->index])
        return;
    struct search search = {check, restriction_of(check->rule, root),
                            ARENA_ARRAY(worker_scratch(worker), bool, root->calls.count)};

    VEC_EACH (call, &root->calls)
        is_root |= (restricts(search.restriction) || is_under_lock(check->rule, call)) &&
                   call_reaches(&check->reach, call, check->reaches);
    if (is_root)
        lint_confirm(check->lint,
                     &(struct question){check->reading, root, worker, &search, inspect, wants,
                                        .method = search.restriction.method,
                                        .follows_doubts = check->reach.follows_doubts});
}

struct description {
    const struct check *check;
    struct worded_summary *summary;
    bool is_done;
};

static enum link_verdict describe_link(struct question *question, const struct link *link)
{
    struct description *description = question->context;
    const struct check *check = description->check;
    struct arena *arena = check->lint->arena;

    if (description->is_done || !(link->state->breaks & check->bit))
        return description->is_done || link->call->is_decided & check->bit ? LINK_ENDS
                                                                           : LINK_GOES_ON;
    const call_chain chain = chain_of(link, arena);
    struct strbuf text = {0};

    VEC_EACH (call, &chain)
        strbuf_printf(&text, "%s%s", call == chain.items ? "" : " > ", (*call)->name);
    VEC_PUSH_IN(arena, &description->summary->effects,
                arena_printf(arena, "%s (%s)", check->rule->effect, strbuf_finish(&text, arena)));
    description->is_done = true;
    return LINK_CONFIRMS;
}

static bool may_lead_to_effect(struct question *question, const struct link *link,
                               const struct function_record *callee)
{
    const struct description *description = question->context;

    (void)link;
    return !description->is_done && description->check->reaches[callee->function->index];
}

static void describe(const struct check *check, struct worded_summary *summary)
{
    const struct function *function = program_find(check->lint->program, summary->function);

    if (function && check->reaches[function->index])
        lint_confirm(check->lint,
                     &(struct question){check->reading, record_of(check->reading, function),
                                        program_worker(check->lint->program),
                                        &(struct description){check, summary}, describe_link,
                                        may_lead_to_effect});
}

static void check_rules(void *instance)
{
    struct lint *lint = instance;
    struct reading *reading = lint_reading(lint);

    VEC_EACH (rule, &reading->context_rules) {
        struct check check = {rule,
                              UINT64_C(1) << (rule - reading->context_rules.items),
                              lint,
                              reading,
                              balance_of(lint),
                              {reading, role_of, &check, rule->rule->shows_notes}};

        check.reaches = functions_reaching(&check.reach, lint->arena);
        spread_restrictions(&check);
        reading_each(reading, check_root, &check);
        VEC_EACH (summary, &lint->summaries)
            describe(&check, summary);
        propagation_free(&check.restricted);
    }
}

const struct lint_checker calling_context_checker = {.name = CONTEXT_CHECKER,
                                                     .tables = CONTEXT_TABLES,
                                                     .configure = configure,
                                                     .check = check_rules};
