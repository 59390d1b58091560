/* The life-cycle checker: its steps, and its hooks into the interpreter. track.h is the map. */
#include "lint/life/track.h"

#include "ir/walk.h"

enum {
    ROOT_DISTANCE = 3, /* a function farther from the API only repeats what its callees show */
    PATH_LIMIT = 16,
    STEP_LIMIT = 40000,
    STEPS_PER_BLOCK = 100,
};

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
           insn->kind == IR_ASSIGN && defining_expr(frame->body, insn->value)->kind == IR_SUB;
}

static void on_store(void *context, struct path *path, const struct access_event *event)
{
    struct track *track = context;

    holders_on_store(track, path, event);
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
    release_on_edge(context, path, block, edge, is_back);
    if (track->has_events)
        events_on_edge(context, path, block, edge, tested);
    offers_on_edge(context, path, block, tested);
}

static void on_return(void *context, struct path *path, const struct ir_block *block,
                      struct value result)
{
    const struct frame *frame = path_frame(path);

    if (!frame->caller) {
        ((struct track *)context)->has_dropped_exits |= !path_is_exact(path);
        misuse_on_return(context, path, result);
    }
    if (!frame->caller || frame->is_stepped)
        leaks_on_return(context, path, block, result);
    if (frame->is_stepped)
        path_set_counting(path, false);
}

static void release(void *self)
{
    struct life *life = self;

    life_api_free(&life->api);
    survey_free(&life->survey);
    verdicts_free(&life->verdicts);
    free(life);
}

static void *configure(struct lint *lint, struct error *err)
{
    struct life *life = xcalloc(1, sizeof *life);

    life->lint = lint;
    verdicts_init(&life->verdicts);
    if (life_api_load(&life->api, lint, err))
        return life;
    release(life);
    return NULL;
}

static void prepare(void *self)
{
    struct life *life = self;

    survey_take(&life->survey, &life->api, life->lint);
}

static void find_doubts(struct track *track)
{
    const struct ir_body *body = track->root->body;

    EACH_INSN (insn, body) {
        const struct life_call *call =
            insn->kind == IR_CALL &&
                    !life_call_of(track->api, insn->call, direct_callee(insn->call))
                ? survey_doubtful_call(&track->life->survey, track->api, track->env, body, insn)
                : NULL;

        if (call)
            map_put(&track->doubts, (uintptr_t)insn, (void *)call);
    }
}

static bool is_part_of_api(const struct life_api *api, const struct ir_body *body)
{
    const struct life_call *call =
        strmap_get(&api->calls, body->written_name ? body->written_name : body->name);

    return call && call->action == ACTION_CREATE && call->kind->is_event;
}

static bool join(void *self, struct lint_visit *visit, struct checker *hooks)
{
    struct life *life = self;
    struct track track = {life, &life->api, visit->request.env,
                          &life->survey.outlines[visit->function->index], visit->arena};

    /* The API's own source hands its events on in ways of its own. */
    if (is_part_of_api(&life->api, track.root->body))
        return false;
    if (life->api.infers_results)
        find_doubts(&track);
    if (track.root->distance > ROOT_DISTANCE && !track.doubts.count) {
        VEC_EACH (callee, &track.root->callees)
            if ((*callee)->distance <= ROOT_DISTANCE)
                verdicts_state(&life->verdicts, fact_uncovered((*callee)->body));
        return false;
    }
    visit->request.max_paths = PATH_LIMIT;
    visit->request.max_steps =
        STEP_LIMIT + STEPS_PER_BLOCK * (uint64_t)track.root->body->block_count;
    *hooks = (struct checker){.context = arena_copy(visit->arena, &track, sizeof track),
                              .before_call = before_call,
                              .after_call = after_call,
                              .on_dereference = on_dereference,
                              .on_read = on_read,
                              .on_store = on_store,
                              .on_edge = on_edge,
                              .on_return = on_return,
                              .merge = merge_marks};
    return true;
}

static void leave(void *context, struct lint_visit *visit, const struct interp_result *result)
{
    struct track *track = context;

    (void)result;
    if (track->has_dropped_paths || track->has_dropped_exits)
        lint_gave_up(track->life->lint, visit->function->function);
    if (track->has_dropped_paths) {
        VEC_EACH (body, &track->entered)
            state_fact(track, fact_uncovered(*body));
        VEC_EACH (callee, &track->root->callees)
            state_fact(track, fact_uncovered((*callee)->body));
    }
    leaks_judge(track);
    teardown_conclude(track);
    map_free(&track->site_at);
    map_free(&track->seen);
    map_free(&track->doubts);
}

static void finish(void *self)
{
    struct life *life = self;

    teardown_finish(life);
    verdicts_deliver(&life->verdicts, life->lint);
}

static const struct lint_checker life_cycle_checker = {
    .name = "life-cycle",
    .tables = (const char *const[]){"resources", "resource_calls", NULL},
    .pass = "life-cycle",
    .configure = configure,
    .prepare = prepare,
    .join = join,
    .leave = leave,
    .finish = finish,
    .release = release,
};

const struct lint_checker *const life_checkers[] = {&life_cycle_checker, NULL};
