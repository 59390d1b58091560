/* A request reaches its queue through objects that are made and linked in many functions, so the
 * tie goes by who owns the code. The queues of a handler are those whose context is chosen
 *
 *   1. in the file that registers it; else
 *   2. for code in a public header or with users in other folders, in any file of those; else
 *   3. in the files of its folder whose names are most like its own.
 *
 * Where the code shows on which side, send or receive, a handler is posted and a queue is used,
 * the two must agree. */
#include "analyzers/graph/queues.h"

#include <string.h>

#include "analyzers/graph/call_graph.h"
#include "base/file.h"

struct clue_at {
    struct function *function;
    const struct queue_clue *clue;
    enum api_context context; /* of a choice */
};

typedef VEC(struct clue_at) clue_vec;

struct tying {
    struct program *program;
    const struct api_callback *callback;
    enum world world;
    clue_vec choices, dispatchers;
    struct arena arena;
};

static void collect_clues(struct tying *tying)
{
    VEC_EACH (function, &tying->program->functions)
        VEC_EACH (clue, &function->state->outline.clues) {
            if (!function->is_used || function->world != tying->world)
                continue;
            if (clue->kind == CLUE_DISPATCHER && strcmp(clue->name, tying->callback->member) == 0)
                VEC_PUSH_IN(&tying->arena, &tying->dispatchers, (struct clue_at){function, clue});
            VEC_EACH (choice, &tying->callback->choices)
                if (clue->kind == CLUE_CHOICE && strcmp(clue->name, choice->enumerator) == 0)
                    VEC_PUSH_IN(&tying->arena, &tying->choices,
                                (struct clue_at){function, clue, choice->context});
        }
}

/* 0 for another folder; more, the longer the start that the files' names share. */
static size_t likeness(const struct function *a, const struct function *b)
{
    size_t folder = (size_t)(path_base(a->path) - a->path), shared = 0;

    if (a->file_id == b->file_id)
        return SIZE_MAX;
    while (a->path[shared] && a->path[shared] == b->path[shared])
        shared++;
    if (a->tree_id != b->tree_id || shared < folder || strchr(b->path + folder, '/'))
        return 0;
    /* Only whole words count: rtrs-srv.c is no more like rtrs-stats.c than like rtrs-clt.c. */
    while (shared > folder && !strchr("-_.", a->path[shared - 1]))
        shared--;
    return shared - folder + 1;
}

static clue_vec likest(struct tying *tying, const clue_vec *clues, const struct function *user)
{
    clue_vec best = {0};
    size_t most = 1;

    VEC_EACH (clue, clues) {
        size_t alike = likeness(user, clue->function);

        if (alike > most) {
            most = alike;
            best.count = 0;
        }
        if (alike == most)
            VEC_PUSH_IN(&tying->arena, &best, *clue);
    }
    return best;
}

/* The choices made in other folders, by files that call into the user's. */
static clue_vec choices_of_clients(struct tying *tying, const struct function *user)
{
    struct map clients = {0};
    clue_vec found = {0};

    VEC_EACH (function, &tying->program->functions)
        VEC_EACH (edge, &function->calls)
            if (edge->callee->file_id == user->file_id && edge->kind == EDGE_DIRECT &&
                function->tree_id == user->tree_id && !function->state->file->is_public &&
                !likeness(user, function) && map_add(&clients, (uint64_t)function->file_id)) {
                const clue_vec theirs = likest(tying, &tying->choices, function);

                VEC_EACH (choice, &theirs)
                    VEC_PUSH_IN(&tying->arena, &found, *choice);
            }
    map_free(&clients);
    return found;
}

/* Remembers in `by_file` what it found for each file. */
static const clue_vec *choices_for(struct tying *tying, const struct function *user,
                                   struct map *by_file)
{
    struct map_entry *entry = map_entry(by_file, (uint64_t)user->file_id);

    if (!entry->value) {
        clue_vec found = likest(tying, &tying->choices, user);

        if (!found.count || found.items[0].function->file_id != user->file_id) {
            clue_vec clients = choices_of_clients(tying, user);

            found = clients.count ? clients : found;
        }
        entry->value = arena_copy(&tying->arena, &found, sizeof found);
    }
    return entry->value;
}

static uint32_t sides_posted(const struct tying *tying, const struct function *function)
{
    uint32_t sides = 0;

    VEC_EACH (clue, &function->state->outline.clues)
        if (clue->kind == CLUE_POSTING && strcmp(clue->name, tying->callback->member) == 0)
            sides |= clue->sides;
    return sides;
}

/* False if the code that makes the queue never runs it. */
static bool tie_to_dispatchers(struct tying *tying, const struct clue_at *choice, symbol_id handler)
{
    const clue_vec dispatchers = likest(tying, &tying->dispatchers, choice->function);

    VEC_EACH (call, &dispatchers)
        add_edges(
            tying->program,
            (struct edge){.caller = call->function,
                          .site = call->clue->site,
                          .line = call->clue->line,
                          .kind = EDGE_CALLBACK,
                          .passes_context = true,
                          .confidence = CONFIDENCE_MEDIUM,
                          .receive_entry = tying->callback->receives ? tying->callback : NULL},
            handler);
    return dispatchers.count > 0;
}

static void tie_handler(struct tying *tying, const struct holding *holding, const clue_vec *choices)
{
    struct program *program = tying->program;
    uint32_t sides = sides_posted(tying, holding->store);
    const struct entry unknown = {
        .receives = tying->callback->receives,
        .through =
            arena_printf(&program->arena, "%s.%s", holding->owner_name, holding->member_name),
        .registrar = holding->origin,
        .line = holding->origin_line};
    bool is_tied = false;

    VEC_EACH (choice, choices) {
        struct entry entry = unknown;

        if (sides && choice->clue->sides && !(sides & choice->clue->sides))
            continue;
        is_tied = true;
        if (choice->context == CONTEXT_CALLER &&
            tie_to_dispatchers(tying, choice, holding->function))
            continue;
        entry.context = choice->context;
        entry.queue_maker = choice->function;
        entry.queue_line = choice->clue->line;
        entry.queue_choice = choice->clue->name;
        add_entry(program, holding->function, entry);
    }
    if (!is_tied)
        add_entry(program, holding->function, unknown);
}

void queues_tie_callbacks(struct program *program)
{
    for (enum world world = WORLD_KERNEL; world < WORLD_COUNT; world++)
        VEC_EACH (callback, model_queued_callbacks(program->model, world)) {
            struct tying tying = {program, *callback, world};
            struct map by_file = {0};

            collect_clues(&tying);
            VEC_EACH (holding, &program->holdings)
                if (holding->store->world == world &&
                    strcmp(holding->member_name, (*callback)->member) == 0 &&
                    strcmp(holding->owner_name, (*callback)->owner) == 0)
                    tie_handler(&tying, holding, choices_for(&tying, holding->origin, &by_file));
            map_free(&by_file);
            arena_free(&tying.arena);
        }
}
