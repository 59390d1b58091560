/* The life-cycle checker: its steps, and its hooks into the interpreter. */
#include "lint/ownership/calls.h"
#include "lint/ownership/consistency.h"
#include "lint/ownership/create.h"
#include "lint/ownership/cursors.h"
#include "lint/ownership/elements.h"
#include "lint/ownership/events.h"
#include "lint/ownership/holders.h"
#include "lint/ownership/judge.h"
#include "lint/ownership/leaks.h"
#include "lint/ownership/misuse.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/offers.h"
#include "lint/ownership/release.h"
#include "lint/ownership/results.h"
#include "lint/ownership/skipped.h"
#include "lint/ownership/spots.h"
#include "lint/ownership/summary.h"
#include "lint/ownership/teardown.h"
#include "lint/ownership/traits.h"

#include "ir/walk.h"
#include "lint/ownership/classes.h"

enum {
    PATH_LIMIT = 16,
    STEP_LIMIT = 40000,
    STEPS_PER_BLOCK = 100,
};

static const char *const PASSES[] = {"objects", "general"};

static void on_dereference(void *context, struct path *path, struct value pointer,
                           const struct ir_expr *lvalue)
{
    check_use(context, path, pointer, USE_DEREFERENCE, spot_of(path, NULL, lvalue->pos));
}

static void on_read(void *context, struct path *path, const struct access_event *event)
{
    misuse_on_read(context, path, event);
}

/* `--shared->users`, in a callee. */
static bool counts_down(const struct frame *frame, const struct access_event *event)
{
    const struct ir_insn *insn = event->insn;

    return frame->is_stepped && event->lvalue->kind == IR_MEMBER && insn &&
           insn->kind == IR_ASSIGN && ir_defining(frame->body, insn->value)->kind == IR_SUB;
}

static void on_store(void *context, struct path *path, const struct access_event *event)
{
    struct track *track = context;

    holders_on_store(track, path, event);
    classes_on_store(path, event);
    if (!ir_is_integer(event->lvalue->type))
        return;
    consistency_on_store(track, event->lvalue);
    if (track->has_events)
        events_on_store(track, path, event);
    if (counts_down(path_frame(path), event))
        path_set_counting(path, true);
}

static void on_edge(void *context, struct path *path, const struct ir_block *block, uint32_t edge,
                    struct value tested, bool is_back)
{
    struct track *track = context;

    if (block->exit == IR_JUMP && !is_back)
        return;
    track->edges++;
    if (!path_is_exact(path)) {
        track->has_dropped_paths = true;
        path_end(path);
        return;
    }
    if (is_back)
        forget_finished(track, path, &path_frame(path)->body->blocks[block->next[edge]], block);
    consistency_on_edge(track, path, block, tested);
    if (track->api->is_general)
        holders_on_edge(track, path);
    release_on_edge(context, path, block, edge, is_back);
    if (track->has_events)
        events_on_edge(context, path, block, edge, tested);
    offers_on_edge(context, path, block, edge, tested);
}

static void on_return(void *context, struct path *path, const struct ir_block *block,
                      struct value result)
{
    const struct frame *frame = path_frame(path);

    if (!frame->caller) {
        ((struct track *)context)->has_dropped_exits |= !path_is_exact(path);
        summary_on_return(context, path, result);
        elements_on_return(context, path, block, result);
        misuse_on_return(context, path, result);
    }
    if (!frame->caller || frame->is_stepped)
        leaks_on_return(context, path, block, result);
    if (frame->is_stepped)
        path_set_counting(path, false);
}

static void on_throw(void *context, struct path *path, const struct ir_block *block,
                     struct value result)
{
    classes_on_throw(path);
    leaks_on_return(context, path, block, result);
}

static void release(void *self)
{
    struct life *lives = self;

    for (size_t i = 0; i < COUNT_OF(PASSES); i++)
        life_api_free(&lives[i].api);
    free(lives);
}

static void *configure(struct lint *lint, struct error *err)
{
    struct life *lives = xcalloc(COUNT_OF(PASSES), sizeof *lives);

    for (size_t i = 0; i < COUNT_OF(PASSES); i++) {
        lives[i] = (struct life){lint, {.is_general = i}, PASSES[i]};
        if (!life_api_load(&lives[i].api, lint, err)) {
            release(lives);
            return NULL;
        }
    }
    return lives;
}

static void survey(void *lives, struct task *task)
{
    for (size_t i = 0; i < COUNT_OF(PASSES); i++)
        life_survey((struct life *)lives + i, task);
}

static bool is_part_of_api(const struct life_api *api, const struct ir_body *body)
{
    const struct life_call *call =
        name_table_find(&api->calls, body->written_name ? body->written_name : body->name);

    return call && call->action == ACTION_CREATE && call->kind->is_event;
}

static bool has_work(struct track *track)
{
    VEC_EACH (edge, &track->task->function->calls)
        if ((edge->kind == EDGE_DIRECT || edge->is_followed) &&
            summary_has_details(task_section(track->task, edge->callee->symbol)))
            return true;
    return track->untested.count || traits_of(track, track->task->body)->uses_api;
}

static void end(void *context)
{
    struct track *track = context;

    if (track->has_dropped_paths || track->has_dropped_exits) {
        task_give_up(track->task);
        cursors_check(track);
    }
    leaks_judge(track);
    skipped_judge(track);
    teardown_conclude(track);
    summary_finish(track);
    map_free(&track->site_at);
    map_free(&track->untested);
    map_free(&track->traits);
}

static bool begin(void *context, struct checker *hooks)
{
    struct track *track = context;
    struct task *task = track->task = track->domain.task;

    track->api = &((const struct life *)track->domain.domain->self)->api;
    track->arena = task->arena;
    /* The API's own source hands its events on in ways of its own. */
    if (is_part_of_api(track->api, task->body))
        return false;
    if (track->api->infers_results)
        results_infer(track);
    if (!has_work(track)) {
        end(track);
        return false;
    }
    VEC_EACH (edge, &task->function->callers) {
        track->is_called |= (*edge)->kind == EDGE_DIRECT;
        track->is_handed_out |= (*edge)->kind > EDGE_POINTER || (*edge)->from_param;
    }
    track->domain.request.max_paths = PATH_LIMIT;
    track->domain.request.max_steps =
        STEP_LIMIT + STEPS_PER_BLOCK * (uint64_t)task->body->block_count;
    *hooks = (struct checker){.before_call = before_call,
                              .after_call = after_call,
                              .on_dereference = on_dereference,
                              .on_read = on_read,
                              .on_store = on_store,
                              .on_edge = on_edge,
                              .on_return = on_return,
                              .on_throw = on_throw,
                              .merge = merge_marks};
    return true;
}

static bool is_seed(void *life, const struct function *function)
{
    return lint_is_seed(((struct life *)life)->lint, function, ((struct life *)life)->pass);
}

static void check(void *self)
{
    for (struct life *life = self; life < (struct life *)self + COUNT_OF(PASSES); life++)
        lint_solve(life->lint, life->pass,
                   &(struct domain){
                       .self = life, sizeof(struct track), is_seed, begin, end, SIZE_MAX / 2});
    teardown_finish(self);
}

const struct lint_checker life_cycle_checker = {
    .name = "life-cycle",
    .tables = (const char *const[]){"resources", NULL},
    .configure = configure,
    .survey = survey,
    .check = check,
    .release = release,
};
