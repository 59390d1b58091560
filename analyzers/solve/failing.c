/* A path's mark is the set of the blocks that it has been in, which joins as a union. The
 * interpreter keeps a failure apart from a success, so each return knows its own blocks. */
#include "analyzers/solve/failing.h"

#include "analyzers/interp/checker.h"
#include "base/hash.h"

enum {
    WORD_BITS = 64
};

struct walk {
    const struct ir_body *body;
    struct arena *arena;
    size_t words;
    struct map sets;
    uint64_t *scratch;
    uint64_t passed, succeeding; /* sets */
};

static const uint64_t *words_of(uint64_t set)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a mark may be a pointer */
    return (const uint64_t *)(uintptr_t)set;
}

static bool holds(uint64_t set, uint32_t block)
{
    return set && words_of(set)[block / WORD_BITS] >> block % WORD_BITS & 1;
}

static uint64_t unite(struct walk *walk, uint64_t a, uint64_t b, uint32_t block)
{
    const size_t size = walk->words * sizeof *walk->scratch;

    for (size_t i = 0; i < walk->words; i++)
        walk->scratch[i] = (a ? words_of(a)[i] : 0) | (b ? words_of(b)[i] : 0);
    walk->scratch[block / WORD_BITS] |= UINT64_C(1) << block % WORD_BITS;
    struct map_entry *entry = map_entry(&walk->sets, hash_bytes(0, walk->scratch, size));

    if (!entry->value)
        entry->value = arena_copy(walk->arena, walk->scratch, size);
    return (uintptr_t)entry->value;
}

static uint64_t merge(void *context, uint32_t slot, uint64_t a, uint64_t b)
{
    (void)slot;
    return unite(context, a, b, 0);
}

static void on_edge(void *context, struct path *path, const struct ir_block *block, uint32_t edge,
                    struct value tested, bool is_back)
{
    (void)tested;
    (void)is_back;
    if (!path_frame(path)->depth)
        path_set_mark(path, 0, MARK_SOFT,
                      unite(context, path_mark(path, 0, MARK_SOFT), 0, block->next[edge]));
}

/* User space also fails with a positive error number, which is a macro's. */
static bool is_failure(struct walk *walk, const struct path *path, struct value result)
{
    int64_t number;

    /* A pointer that was widened from an int, as by ERR_PTR(), is no address. */
    if (walk->body->type->kind == IR_TYPE_POINTER)
        return path_is_zero(path, result) == ANSWER_YES ||
               path_is_error(path, result) == ANSWER_YES ||
               value_uncast(path, result).id != result.id;
    if (!path_is_constant(path, result, &number))
        return path_is_zero(path, result) == ANSWER_NO;
    const char *name = value_origin(path, result).name;

    return number < 0 || (number && name && *name == 'E');
}

static void on_return(void *context, struct path *path, const struct ir_block *block,
                      struct value result)
{
    struct walk *walk = context;
    const uint64_t blocks = path_mark(path, 0, MARK_SOFT);

    (void)block;
    if (path_frame(path)->depth)
        return;
    walk->passed = unite(walk, walk->passed, blocks, 0);
    if (!is_failure(walk, path, result))
        walk->succeeding = unite(walk, walk->succeeding, blocks, 0);
}

const bool *failing_blocks(struct stored_program *program, enum world world,
                           const struct ir_body *body, struct arena *arena)
{
    struct walk walk = {body, arena, body->block_count / WORD_BITS + 1};
    const struct checker hooks = {&walk, .on_edge = on_edge, .on_return = on_return,
                                  .merge = merge};
    bool *fails = ARENA_ARRAY(arena, bool, body->block_count + 1);
    struct interp_result run;

    if (body->reachable_count < 2 || !(body->type->kind == IR_TYPE_POINTER ||
                                       (body->type->kind == IR_TYPE_INT && body->type->is_signed)))
        return fails;
    walk.scratch = ARENA_ARRAY(arena, uint64_t, walk.words);
    interp_run(stored_interp(program),
               &(struct interp_request){.body = body,
                                        .env = stored_env(program, world),
                                        .checkers = &hooks,
                                        .checker_count = 1,
                                        .ignores_locks = true,
                                        .max_paths = 8},
               arena, &run);
    for (uint32_t i = 0; walk.succeeding && i < body->reachable_count; i++)
        fails[i] = holds(walk.passed, i) && !holds(walk.succeeding, i);
    map_free(&walk.sets);
    return fails;
}
