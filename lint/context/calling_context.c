/* The checker `calling-context`: some calls must not be made under some locks, in some contexts,
 * or by the functions in some members.
 *
 * A root is a function where such a restriction begins, and from which the graph leads to a
 * forbidden call. It is walked, and the first forbidden call below each of its own is reported. */
#include "base/hash.h"
#include "ir/walk.h"
#include "lint/context/checkers.h"
#include "lint/context/context_settings.h"
#include "lint/context/reach.h"
#include "lint/context/steps.h"

enum {
    KNOWS_ITS_CONTEXT = 1, /* a mark's slot */
    MANY_FORBIDDEN_CALLS = 3,
};

struct context_rule {
    const struct lint_rule *rule;
    struct context_settings settings;
    struct lint *lint;
    const struct lock_survey *survey;
    struct map matches;  /* struct call_match by site, where the set says something */
    bool *reaches;       /* by function: it can get to a forbidden call */
    bool *is_restricted; /* by function: it can run under the restriction */
};

typedef VEC(struct context_rule) context_rule_vec;

/* Why a whole function is restricted; all NULL if it is not. */
struct restriction {
    const struct entry *entry;
    const struct registration *registration;
    const struct method_row *method;
};

struct search {
    const struct context_rule *self;
    struct restriction restriction;
    bool *is_reported; /* by the root's sites */
};

static void release(void *instance)
{
    VEC_EACH (self, (context_rule_vec *)instance) {
        call_set_free(&self->settings.calls);
        map_free(&self->matches);
    }
}

static void *configure(struct lint *lint, struct error *err)
{
    context_rule_vec *rules = ARENA_NEW(lint->arena, context_rule_vec);

    VEC_EACH (rule, &lint->rules) {
        struct context_rule self = {.rule = *rule, .lint = lint};

        if (!context_settings_read(lint, *rule, &self.settings, err)) {
            release(rules);
            return NULL;
        }
        VEC_PUSH_IN(lint->arena, rules, self);
    }
    return rules;
}

static bool waits_for_a_lock(const struct context_rule *self, const struct site *site)
{
    if (site->api)
        VEC_EACH (op, &site->api->locks)
            if (op->action == API_ACQUIRE && !op->is_try &&
                has_kind(self->settings.waits_for, op->kind))
                return true;
    return false;
}

static void match_sites(struct context_rule *self)
{
    NODE_EACH (node, self->survey) {
        SITE_EACH (site, node) {
            const struct function *callee = site_callee(site);
            bool can_look_inside =
                callee && !(site->api && site->api->replaces_body) &&
                (!ends_with(callee->path, ".h") || function_folder(callee) == node->folder);
            struct call_match match =
                call_set_match(&self->settings.calls, site->insn->call, can_look_inside);

            if (match.row)
                map_put(&self->matches, (uintptr_t)site,
                        arena_copy(self->lint->arena, &match, sizeof match));
        }
    }
}

static enum site_role role_of(void *context, const struct site *site)
{
    const struct context_rule *self = context;
    const struct call_match *match = map_get(&self->matches, (uintptr_t)site);

    if (match)
        return call_may_be_in_set(*match, site->insn->call) ? SITE_HITS : SITE_STOPS;
    if (site->assumption)
        return SITE_STOPS;
    return waits_for_a_lock(self, site) ? SITE_HITS : SITE_PASSES;
}

static bool may_offend(const struct context_rule *self, const struct site *site)
{
    enum site_role role = role_of((void *)self, site);

    return role == SITE_HITS ||
           (role == SITE_PASSES && site_reaches(self->survey, site, self->reaches));
}

static bool forbids(const struct context_rule *self, const struct lock_use *lock)
{
    return !lock->is_release && (has_kind(self->settings.under, lock->kind) ||
                                 name_matches(lock->name, &self->settings.locks));
}

static bool is_under_lock(const struct context_rule *self, const struct site *site)
{
    VEC_EACH (lock, &site->held)
        if (forbids(self, lock))
            return true;
    return false;
}

static struct restriction restriction_of(const struct context_rule *self, const struct node *node)
{
    VEC_EACH (entry, &node->function->entries)
        if (self->settings.contexts >> entry->context & 1)
            return (struct restriction){.entry = entry};
    VEC_EACH (registration, &node->registrations)
        VEC_EACH (method, &self->settings.methods)
            if (name_matches(registration->member, &method->members))
                return (struct restriction){.registration = registration, .method = method};
    VEC_EACH (method, &self->settings.methods)
        if (name_matches(node->function->name, &method->functions))
            return (struct restriction){.method = method};
    return (struct restriction){0};
}

static bool restricts(const struct restriction *restriction)
{
    return restriction->entry || restriction->method;
}

static void spread_restrictions(struct context_rule *self)
{
    VEC(const struct site *) pending = {0};

    self->is_restricted = ARENA_ARRAY(self->lint->arena, bool, self->survey->node_count);
    NODE_EACH (node, self->survey) {
        struct restriction restriction = restriction_of(self, node);

        self->is_restricted[node->function->index] = restricts(&restriction);
        SITE_EACH (site, node)
            if (restricts(&restriction) || is_under_lock(self, site))
                VEC_PUSH(&pending, site);
    }
    while (pending.count) {
        const struct site *site = pending.items[--pending.count];

        for (uint32_t i = 0; i < site->edge_count && role_of(self, site) == SITE_PASSES; i++) {
            const struct function *callee = site->edges[i].callee;

            if (!site_followed(self->survey, &site->edges[i]) || self->is_restricted[callee->index])
                continue;
            self->is_restricted[callee->index] = true;
            SITE_EACH (below, node_of(self->survey, callee))
                VEC_PUSH(&pending, below);
        }
    }
    VEC_FREE(&pending);
}

static size_t count_offending_lines(const struct context_rule *self, const struct node *node)
{
    size_t count = 0;
    uint32_t last_line = 0;

    SITE_EACH (site, node) {
        if (site->insn->pos.line != last_line && may_offend(self, site)) {
            last_line = site->insn->pos.line;
            count++;
        }
    }
    return count;
}

/* Whether the fault is the callee's: it is mostly called under the restriction, and is not made
 * of forbidden calls. Otherwise its caller should not have called it. */
static bool is_meant_for_it(const struct context_rule *self, const struct node *node)
{
    size_t callers = 0, restricted = 0;

    VEC_EACH (edge, &node->function->callers) {
        const struct site *site = site_followed(self->survey, *edge);

        callers += site != NULL;
        restricted +=
            site && (self->is_restricted[(*edge)->caller->index] || is_under_lock(self, site));
    }
    return restricted * 2 >= callers &&
           (restricted > 1 || count_offending_lines(self, node) < MANY_FORBIDDEN_CALLS);
}

/* Flags that the function chose itself are all that makes it offend. */
static bool is_a_wrong_flag(const struct context_rule *self, const struct site *site)
{
    const struct call_match *match = map_get(&self->matches, (uintptr_t)site);

    if (!match || match->arg == API_NO_ARG)
        return false;
    const struct ir_expr *flags = ir_strip_casts(site->insn->call->args[match->arg]);

    return !(flags->kind == IR_LOCAL && flags->local < site->node->body->param_count) &&
           count_offending_lines(self, site->node) == 1;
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
static const char *describe_start(struct draft *draft, const struct walk *walk,
                                  const struct lock_use *lock)
{
    const struct restriction *restriction = &((struct search *)walk->context)->restriction;

    if (lock) {
        step_taken(draft, walk->root, lock);
        return describe_lock(lock, draft->arena);
    }
    if (restriction->entry) {
        step_entered(draft, walk->root, restriction->entry);
        return arena_printf(draft->arena, "in %s", context_phrase(restriction->entry->context));
    }
    const char *flag = restriction->method->flag;
    const char *when = flag ? arena_printf(draft->arena, " without %s", flag) : "";

    if (!restriction->registration) {
        lint_add_step(&draft->finding, draft->arena,
                      lint_place(&draft->survey->lint, walk->root->body, walk->root->body->pos),
                      "callers of '%s' count on it not to do this%s", node_name(walk->root), when);
        return arena_printf(draft->arena, "from '%s'%s", node_name(walk->root), when);
    }
    step_registered(draft, walk->root, restriction->registration,
                    arena_printf(draft->arena, "where this is forbidden%s", when));
    return arena_printf(draft->arena, "from '%s'%s", restriction->registration->member, when);
}

static void report(const struct walk *walk, const struct walk_call *call,
                   const struct lock_use *lock)
{
    const struct context_rule *self = ((struct search *)walk->context)->self;
    struct draft draft = {self->survey, walk->visit->arena, {.rule = self->rule}};
    const char *where = describe_start(&draft, walk, lock);
    chain_vec chain = walk_chain(walk, call);
    bool is_local_slip = VEC_LAST(&chain)->node->folder == walk->root->folder &&
                         is_a_wrong_flag(self, VEC_LAST(&chain));
    size_t blamed = is_local_slip ? chain.count - 1 : 0;

    while (blamed + 1 < chain.count && is_meant_for_it(self, chain.items[blamed + 1]->node))
        blamed++;
    step_calls(&draft, &chain);
    if (chain.count > 1)
        lint_add_step(&draft.finding, draft.arena, site_place(self->survey, VEC_LAST(&chain)),
                      "'%s' %s", site_name(VEC_LAST(&chain)), self->settings.effect);
    draft.finding.place = site_place(self->survey, chain.items[blamed]);
    draft.finding.message =
        arena_printf(draft.arena, "'%s' %s, but is called %s", site_name(chain.items[blamed]),
                     self->settings.effect, where);
    /* Of the calls that one function makes for one reason, the first stands for all. */
    draft.finding.fault = hash_number(
        hash_number(chain.items[blamed]->node->function->index, walk->root->function->index),
        lock ? lock->site + 1 : 0);
    lint_report(self->lint, &draft.finding);
}

/* The lock to name: a real one before the interrupts that it masks. */
static const struct lock_use *forbidding_lock(const struct context_rule *self,
                                              const struct walk_call *call)
{
    const struct lock_use *found = NULL;

    VEC_EACH (hold, &call->holds)
        if (forbids(self, hold->use) && (!found || hold->use->kind < found->kind))
            found = hold->use;
    return found;
}

static bool is_watched(const struct walk *walk, const struct walk_call *call)
{
    const struct search *search = walk->context;

    return !search->is_reported[call->root_site - walk->root->sites] &&
           (restricts(&search->restriction) || forbidding_lock(search->self, call)) &&
           !path_mark(call->path, 0, KNOWS_ITS_CONTEXT);
}

static bool inspect(struct walk *walk, const struct walk_call *call)
{
    struct search *search = walk->context;
    const struct context_rule *self = search->self;

    if (!is_watched(walk, call))
        return true;
    if (call->event->call->from_macro &&
        name_matches(site_name(call->site), &self->settings.context_tests))
        path_set_mark(call->path, 0, KNOWS_ITS_CONTEXT, 1);
    const struct call_match *match = map_get(&self->matches, (uintptr_t)call->site);

    if (match ? call_is_in_set(*match, call->path, call->event)
              : waits_for_a_lock(self, call->site)) {
        search->is_reported[call->root_site - walk->root->sites] = true;
        report(walk, call, restricts(&search->restriction) ? NULL : forbidding_lock(self, call));
        return true;
    }
    return match != NULL;
}

static bool wants(struct walk *walk, const struct walk_call *call, const struct node *callee)
{
    (void)call;
    return ((struct search *)walk->context)->self->reaches[callee->function->index];
}

static void clear_the_flag(struct walk *walk, struct path *path)
{
    const struct method_row *method = ((struct search *)walk->context)->restriction.method;
    const struct ir_body *body = walk->root->body;
    struct number range;

    if (!method || method->arg == API_NO_ARG || (uint32_t)method->arg >= body->param_count)
        return;
    if (method->null_arg != API_NO_ARG && (uint32_t)method->null_arg < body->param_count)
        path_assume_range(path, path_param(path, (uint32_t)method->null_arg), 0, 0);
    struct value flags = path_param(path, (uint32_t)method->arg);

    if (method->within)
        flags = path_member(path, flags, body->locals[method->arg].type, method->within);
    if (!flags.id) {
        path_end(path);
        return;
    }
    path_range(path, flags, &range);
    number_with_bits(&range, range.width, 0, (uint64_t)method->bits);
    path_assume(path, flags, &range);
}

static void check_root(void *context, struct lint_visit *visit)
{
    const struct context_rule *self = context;
    const struct node *node = node_of(self->survey, visit->function->function);
    struct search search = {self};
    struct walk walk = {self->survey, visit, &search, clear_the_flag, inspect, wants};
    bool is_root = false;

    if (!self->reaches[node->function->index])
        return;
    search.restriction = restriction_of(self, node);
    SITE_EACH (site, node)
        is_root |=
            (restricts(&search.restriction) || is_under_lock(self, site)) && may_offend(self, site);
    if (!is_root)
        return;
    search.is_reported = ARENA_ARRAY(visit->arena, bool, node->site_count);
    walk_run(&walk);
}

static void finish(void *instance)
{
    VEC_EACH (self, (context_rule_vec *)instance) {
        if (!self->rule->is_on)
            continue;
        self->survey = lock_survey_of(self->lint);
        match_sites(self);
        self->reaches = reach_upwards(self->survey, self->lint->arena, role_of, self);
        spread_restrictions(self);
        lint_each_function(self->lint, check_root, self);
    }
}

const struct lint_checker calling_context_checker = {.name = "calling-context",
                                                     .tables = CONTEXT_TABLES,
                                                     .configure = configure,
                                                     .finish = finish,
                                                     .release = release};
