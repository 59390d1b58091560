/* Where findings go. They are held until all runs are over, since a later run may excuse one, or
 * find the same fault nearer to where it lies. */
#include "base/hash.h"
#include "lint/value/watch.h"

struct held_finding {
    struct lint_finding finding;
    uint64_t fault; /* the rule and the innermost place */
    uint64_t excuse;
    bool blames_caller;
};

struct blame blame_here(const struct path *path, struct ir_pos pos)
{
    return (struct blame){path_frame(path), pos, path_frame(path), pos, path_trace(path)};
}

struct blame blame_chooser(const struct path *path, struct ir_pos pos, const struct ir_expr *expr)
{
    struct blame blame = blame_here(path, pos);

    while (expr && blame.frame->caller) {
        const struct ir_insn *call = blame.frame->call;
        int parameter = syntax_parameter(blame.frame->body, expr);

        if (parameter < 0 || (uint32_t)parameter >= call->call->arg_count)
            break;
        expr = call->call->args[parameter];
        blame.pos = call->pos;
        blame.frame = blame.frame->caller;
    }
    return blame;
}

static bool is_argument(struct path *path, const struct frame *frame, struct value value)
{
    const struct call_event *event =
        (const struct call_event *)(uintptr_t)path_mark(path, 0, SLOT_ARGUMENTS + frame->depth);
    int64_t given, wanted;

    for (uint32_t i = 0; event && event->insn == frame->call && i < event->call->arg_count; i++)
        if (value_uncast(path, event->args[i]).id == value_uncast(path, value).id ||
            (path_is_constant(path, event->args[i], &given) &&
             path_is_constant(path, value, &wanted) && given == wanted && given > 1))
            return true;
    return false;
}

struct blame blame_giver(struct path *path, struct ir_pos pos, struct value value)
{
    struct blame blame = blame_here(path, pos);

    for (; value.id && blame.frame->caller && is_argument(path, blame.frame, value);
         blame.frame = blame.frame->caller)
        blame.pos = blame.frame->call->pos;
    return blame;
}

struct code_place watch_place(const struct path *path, struct ir_pos pos)
{
    return code_place_on_path(path_frame(path), pos);
}

static uint64_t hash_place(uint64_t seed, struct code_place place)
{
    return hash_number(hash_number(seed, (uint64_t)place.file_id), place.line);
}

void watch_report(struct watch_run *run, const struct blame *blame, struct lint_finding *finding)
{
    struct watch *watch = run->watch;
    struct code_place inner = lint_place(blame->inner_frame->body, blame->inner_pos);
    uint64_t seed = hash_string(finding->is_note, finding->rule->id), key;
    struct held_finding held = {.fault = hash_place(seed, inner), .excuse = blame->excuse};

    if (!finding->rule->is_on || (finding->is_note && !finding->rule->shows_notes))
        return;
    finding->place = code_place_on_path(blame->frame, blame->pos);
    key = hash_place(seed, finding->place);
    held.blames_caller = held.fault != key;
    key = hash_number(hash_number(key, blame->excuse), run->visit->function->index);
    pthread_mutex_lock(&watch->mutex);
    if (map_add(&watch->reported, key)) {
        witness_add_trace(&finding->steps, run->visit->arena, NULL, blame->trace);
        if (blame->frame != blame->inner_frame)
            witness_add(&finding->steps, run->visit->arena,
                        code_place_on_path(blame->inner_frame, blame->inner_pos),
                        "it takes effect here");
        held.finding = finding_copy(finding, &watch->findings_arena);
        VEC_PUSH(&watch->findings, held);
    }
    pthread_mutex_unlock(&watch->mutex);
}

void watch_excuse(struct watch_run *run, uint64_t excuse)
{
    pthread_mutex_lock(&run->watch->mutex);
    map_add(&run->watch->excuses, excuse);
    pthread_mutex_unlock(&run->watch->mutex);
}

void watch_finish(void *self)
{
    struct watch *watch = self;
    struct map has_own_finding = {0};

    VEC_EACH (held, &watch->findings)
        if (!held->blames_caller && !map_find(&watch->excuses, held->excuse))
            map_add(&has_own_finding, held->fault);
    VEC_EACH (held, &watch->findings)
        if (!map_find(&watch->excuses, held->excuse) &&
            (!held->blames_caller || !map_find(&has_own_finding, held->fault)))
            lint_report(watch->lint, &held->finding);
    map_free(&has_own_finding);
}
