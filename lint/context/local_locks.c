/* Each function that takes, releases or asserts a lock, itself or through what it calls, is run
 * once. Callees act by their summaries, but those are sound, and so full of locks that a callee
 * only may have left changed. A summary's locks count only if the callee's own run here has shown
 * it to change locks; therefore callees are run in an earlier wave than their callers. */
#include "lint/context/local_locks.h"

#include <string.h>

#include "lint/context/pairing.h"

enum {
    INLINE_DEPTH = 4,
    TRACKED_LOCKS = 64, /* one bit of a mark for each */
    HAS_RELEASED = 1,   /* slots of marks */
    HELD_BEFORE_CALL = MARK_SOFT,
    MOST_EXITS = 64,
    WAVES = 8,
};

struct waves {
    struct lock_survey *survey;
    bool *has_run, *will_have_run; /* by function: before this wave, and after it */
    unsigned number;
};

struct watcher {
    struct lock_survey *survey;
    struct node *node;
    struct lint_visit *visit;
    struct arena *lasting;
    VEC(struct lock_use) tracked;
    bool is_unbalanced;
};

static bool returns_with_locks(const struct lint_visit *visit, const struct function *callee)
{
    const struct interp_env *env = visit->request.env;
    const struct summary *summary = env->summary(env->context, visit->request.body, callee->symbol);

    for (uint32_t i = 0; summary && i < summary->outcome_count; i++)
        if (summary->outcomes[i].lock_count)
            return true;
    return false;
}

/* False if that depends on a callee that has not been run yet. */
static bool distrust_summaries(const struct waves *waves, const struct lint_visit *visit,
                               struct node *node)
{
    SITE_EACH (site, node) {
        site->effect = LOCKS_UNCHANGED;
        for (uint32_t i = 0; i < site->edge_count && !(site->api && site->api->locks.count); i++) {
            const struct edge *edge = &site->edges[i];
            const struct node *callee = node_of(waves->survey, edge->callee);

            if (edge->kind > EDGE_POINTER || !returns_with_locks(visit, edge->callee))
                continue;
            if (edge->kind == EDGE_POINTER) {
                site->effect = LOCKS_DOUBTED;
            } else if (callee->body) {
                bool has_run = waves->has_run[edge->callee->index];

                if (!has_run && callee != node && waves->number < WAVES)
                    return false;
                /* In a recursion the summary acts, but justifies no finding. */
                if (has_run)
                    site->effect = callee->exits.count ? LOCKS_CHANGED : LOCKS_DOUBTED;
            }
        }
    }
    return true;
}

/* An inline's lock may have a class only for its caller, who passed it. */
static bool handles_locks(const struct lock_survey *survey, const struct lint_visit *visit,
                          const struct node *node, unsigned depth)
{
    SITE_EACH (site, node) {
        const struct function *callee = site_callee(site);

        if (site->handler)
            return true;
        if (site->api)
            VEC_EACH (op, &site->api->locks)
                if (!depth || op->kind != LOCK_PREEMPT)
                    return true;
        if (callee &&
            ((!depth && site->effect != LOCKS_DOUBTED && returns_with_locks(visit, callee)) ||
             (callee->is_inline && depth < INLINE_DEPTH &&
              handles_locks(survey, visit, node_of(survey, callee), depth + 1))))
            return true;
    }
    return false;
}

const struct ir_insn *outermost_call(const struct path *path, const struct ir_insn *insn)
{
    for (const struct frame *frame = path_frame(path); frame->caller; frame = frame->caller)
        insn = frame->call;
    return insn;
}

static bool is_same_use(const struct lock_use *a, const struct lock_use *b)
{
    return a->site == b->site && a->kind == b->kind && a->is_release == b->is_release &&
           a->class == b->class && (a->class || strcmp(a->text, b->text) == 0);
}

static struct lock_use *add_use(struct watcher *self, lock_use_vec *uses, struct lock_use use)
{
    VEC_EACH (known, uses)
        if (is_same_use(known, &use))
            return known;
    use.name = arena_strdup(self->lasting, use.name);
    use.text = arena_strdup(self->lasting, use.text);
    VEC_PUSH_IN(self->lasting, uses, use);
    return &VEC_LAST(uses);
}

static struct lock_use use_of(const struct watcher *self, const struct held_lock *held)
{
    struct lock_use use = lock_use_of(self->survey, held->lock, self->node, self->visit->arena);

    use.is_release = held->is_release;
    return use;
}

static uint64_t bit_of(struct watcher *self, const struct lock_use *use)
{
    VEC_EACH (known, &self->tracked)
        if (is_same_use(known, use))
            return UINT64_C(1) << (known - self->tracked.items);
    if (self->tracked.count == TRACKED_LOCKS)
        return 0;
    VEC_PUSH_IN(self->visit->arena, &self->tracked, *use);
    return UINT64_C(1) << (self->tracked.count - 1);
}

static void note_demands(struct watcher *self, struct path *path, const struct call_event *event,
                         struct site *site)
{
    struct held_lock lock;

    if (event->api)
        VEC_EACH (op, &event->api->locks)
            if (op->action == API_ASSERT && path_lock_of(path, event, op, &lock))
                add_use(self, &site->asserted, use_of(self, &lock));
    if (event->insn != site->insn || !site->handler || !site->handler->lock)
        return;
    struct lock_use use = handler_lock(self->survey, site->handler, self->node);

    use.site = (uint32_t)(site - self->node->sites);
    add_use(self, site->relation == HANDLER_NEEDS ? &site->asserted : &site->taken, use);
}

static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct watcher *self = context;
    struct site *site = site_of_call(self->survey, outermost_call(path, event->insn));
    uint64_t held_bits = 0;
    uint32_t count;

    if (!site)
        return CALL_DEFAULT;
    note_demands(self, path, event, site);
    if (path_frame(path)->depth)
        return event->callee ? CALL_DEFAULT : CALL_OPAQUE;
    site->paths++;
    for (const struct held_lock *held = path_locks(path, &count); count--; held++) {
        struct lock_use use = use_of(self, held);

        add_use(self, &site->held, use)->paths += held->is_certain;
        held_bits |= held->is_release ? 0 : bit_of(self, &use);
    }
    path_set_mark(path, 0, HELD_BEFORE_CALL, held_bits);
    return site->effect == LOCKS_DOUBTED ? CALL_OPAQUE : CALL_DEFAULT;
}

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    struct watcher *self = context;
    bool is_outermost = path_frame(path)->depth == 0;
    uint64_t released = path_mark(path, 0, HELD_BEFORE_CALL);
    uint32_t count;

    if (!is_outermost && !(event->api && event->api->locks.count))
        return;
    struct site *site = site_of_call(self->survey, outermost_call(path, event->insn));

    for (const struct held_lock *held = path_locks(path, &count); site && count--; held++) {
        struct lock_use use = use_of(self, held);

        if (held->is_release)
            continue;
        released &= ~bit_of(self, &use);
        if (self->node->sites + use.site == site) {
            add_use(self, &site->taken, use);
            path_note(path, site->insn->pos, site);
        }
    }
    if (!is_outermost)
        return;
    path_set_mark(path, 0, HELD_BEFORE_CALL, 0);
    if (released)
        path_set_mark(path, 0, HAS_RELEASED, 1);
    VEC_EACH (use, &self->tracked)
        if (released >> (use - self->tracked.items) & 1 && use->site < self->node->site_count)
            add_use(self, &self->node->sites[use->site].taken, *use)->is_released = true;
}

static unsigned classify_result(const struct path *path, struct value result)
{
    enum answer is_zero = path_is_zero(path, result), is_error = path_is_error(path, result);

    /* In user space a failure is an errno value, whereas 1 may say "locked". */
    if (path_in_range(path, result, 2, MAX_ERRNO) == ANSWER_YES)
        return RESULT_ERROR;
    if (is_zero == ANSWER_YES || is_error == ANSWER_YES)
        return is_zero == ANSWER_YES ? RESULT_ZERO : RESULT_ERROR;
    return (is_zero == ANSWER_MAYBE ? RESULT_ZERO : 0) |
           (is_error == ANSWER_MAYBE ? RESULT_ERROR : 0) | RESULT_OTHER;
}

/* A lock that is taken by one name and released by another leaves an entry for each. */
static bool is_cancelled(const lock_use_vec *locks, const struct lock_use *lock)
{
    VEC_EACH (other, locks)
        if (other->is_release != lock->is_release && other->kind == lock->kind &&
            (other->class == lock->class || !other->class || !lock->class))
            return true;
    return false;
}

static bool is_borne_out(const struct watcher *self, const struct lock_use *lock)
{
    const struct site *site = &self->node->sites[lock->site];
    const struct function *callee = site_callee(site);

    if ((site->api && site->api->locks.count) || !callee || !node_of(self->survey, callee)->body)
        return true;
    if (site->effect != LOCKS_CHANGED)
        return false;
    VEC_EACH (exit, &node_of(self->survey, callee)->exits)
        VEC_EACH (theirs, &exit->locks)
            if (theirs->kind == lock->kind && theirs->is_release == lock->is_release &&
                (!theirs->class || theirs->class == lock->class || site->handler))
                return true;
    return false;
}

static void trace_exit(struct watcher *self, const struct path *path, struct exit *exit)
{
    const struct site *taken_at = &self->node->sites[VEC_LAST(&exit->locks).site];
    const struct step *from = path_trace(path);
    struct lint_finding finding = {0};

    for (; from && !(from->kind == STEP_NOTE && from->note == taken_at); from = from->previous) {
        if (exit->jump.line || from->kind != STEP_BRANCH || from->frame->depth)
            continue;
        enum ir_exit_origin origin = from->block->origin;

        if (origin == IR_FROM_GOTO || origin == IR_FROM_BREAK || origin == IR_FROM_CONTINUE)
            exit->jump = from->pos;
    }
    lint_add_trace(&self->survey->lint, &finding, self->lasting, from, path_trace(path));
    exit->steps = finding.steps;
}

static bool is_same_exit(const struct exit *a, const struct exit *b)
{
    if (a->block != b->block || a->has_released != b->has_released || a->results != b->results ||
        a->locks.count != b->locks.count)
        return false;
    for (size_t i = 0; i < a->locks.count; i++)
        if (!is_same_use(&a->locks.items[i], &b->locks.items[i]))
            return false;
    return true;
}

static void on_return(void *context, struct path *path, const struct ir_block *block,
                      struct value result)
{
    struct watcher *self = context;
    struct exit exit = {.block = block, .has_released = path_mark(path, 0, HAS_RELEASED)};
    lock_use_vec changes = {0};
    uint32_t count;

    if (path_frame(path)->depth || self->node->exits.count == MOST_EXITS)
        return;
    exit.results = classify_result(path, result);
    for (const struct held_lock *held = path_locks(path, &count); count--; held++)
        if (held->lock->call_index < self->node->site_count) {
            VEC_PUSH_IN(self->visit->arena, &changes, use_of(self, held));
            VEC_LAST(&changes).paths = held->is_certain;
        }
    VEC_EACH (lock, &changes)
        if (lock->paths && !is_cancelled(&changes, lock) && is_borne_out(self, lock))
            add_use(self, &exit.locks, *lock);
    VEC_EACH (known, &self->node->exits)
        if (is_same_exit(known, &exit))
            return;
    if (exit.locks.count)
        trace_exit(self, path, &exit);
    self->is_unbalanced |= exit.locks.count != 0;
    VEC_PUSH_IN(self->lasting, &self->node->exits, exit);
}

static void watch_function(void *context, struct lint_visit *visit)
{
    struct waves *waves = context;
    struct lock_survey *survey = waves->survey;
    uint32_t index = visit->function->function->index;
    struct watcher self = {.survey = survey,
                           .node = node_of(survey, visit->function->function),
                           .visit = visit,
                           .lasting = &survey->thread_arenas[visit->thread]};
    struct checker hooks[] = {pairing_hooks(survey),
                              {.context = &self,
                               .before_call = before_call,
                               .after_call = after_call,
                               .on_return = on_return}};
    struct interp_result result;

    if (waves->has_run[index] || !distrust_summaries(waves, visit, self.node))
        return;
    waves->will_have_run[index] = true;
    if (!handles_locks(survey, visit, self.node, 0))
        return;
    find_lock_guards(self.node, self.lasting);
    visit->request.checkers = hooks;
    visit->request.checker_count = COUNT_OF(hooks);
    lint_interpret(&survey->lint, visit, &result);
    if (result.over_budget)
        lint_gave_up(&survey->lint, self.node->body);
    if (!self.is_unbalanced)
        self.node->exits.count = 0;
}

void find_local_locks(struct lock_survey *survey)
{
    struct waves waves = {survey, ARENA_ARRAY(&survey->arena, bool, survey->node_count),
                          ARENA_ARRAY(&survey->arena, bool, survey->node_count)};

    while (++waves.number <= WAVES) {
        lint_each_function(&survey->lint, watch_function, &waves);
        memcpy(waves.has_run, waves.will_have_run, survey->node_count);
    }
}
