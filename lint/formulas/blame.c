/* Where findings go. */
#include "base/hash.h"
#include "lint/formulas/watch.h"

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

void blame_common_caller(struct blame *blame, const struct frame *other)
{
    while (other != blame->frame && blame->frame->caller) {
        if (other->depth > blame->frame->depth) {
            other = other->caller;
        } else {
            blame->pos = blame->frame->call->pos;
            blame->frame = blame->frame->caller;
        }
    }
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
    struct arena *arena = run->task->arena;
    struct code_place inner = lint_place(blame->inner_frame->body, blame->inner_pos);
    uint64_t seed = hash_string(finding->is_note, finding->rule->id),
             fault = hash_place(seed, inner);
    struct verdict verdict = {0};

    if (!finding_is_wanted(finding))
        return;
    finding->place = code_place_on_path(blame->frame, blame->pos);
    uint64_t key = hash_place(seed, finding->place);

    if (!map_add(&run->task->seen, hash_number(key + finding->doubt.is_grave, blame->refutation)))
        return;
    witness_add_trace(&finding->steps, arena, NULL, blame->trace);
    if (blame->frame != blame->inner_frame)
        witness_add(&finding->steps, arena,
                    code_place_on_path(blame->inner_frame, blame->inner_pos),
                    "it takes effect here");
    verdict.finding = *finding;
    if (blame->refutation)
        VEC_PUSH_IN(arena, &verdict.unless,
                    lint_key(run->watch->lint, "refutation", blame->refutation));
    if (key == fault)
        verdict.claim = fault;
    else
        VEC_PUSH_IN(arena, &verdict.yields_to, fault);
    verdict_add(run->task, &verdict);
}

void watch_refute(struct watch_run *run, uint64_t refutation)
{
    task_state(run->task, lint_key(run->watch->lint, "refutation", refutation));
}
