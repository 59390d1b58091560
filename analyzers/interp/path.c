/* A path is a few sorted arrays of bounded length, so copying and joining cost a bounded time
 * however long the function is. Released paths keep their arrays for the next. */
#include "analyzers/interp/path.h"

#include <string.h>

#include "analyzers/interp/sorted.h"

enum {
    MAX_REGS = 512,
    MAX_CELLS = 96,
    MAX_FACTS = 96,
    CHECKER_ALLOWANCE = 4, /* checkers follow several functions at once */
    LIVE_DEPTH = 6,
};

struct path *path_new(struct interp *run)
{
    struct path *path = run->spare_paths;
    if (path) {
        run->spare_paths = path->next;
    } else {
        path = xcalloc(1, sizeof *path);
        VEC_PUSH(&run->all_paths, path);
    }
    *path = (struct path){.run = run,
                          .regs = path->regs,
                          .facts = path->facts,
                          .cells = path->cells,
                          .marks = path->marks};
    path->regs.count = path->facts.count = path->cells.count = path->marks.count = 0;
    return path;
}

struct path *path_copy(const struct path *path)
{
    struct path *copy = path_new(path->run);
    struct path arrays = *copy;
    *copy = *path;
    copy->regs = arrays.regs;
    copy->facts = arrays.facts;
    copy->cells = arrays.cells;
    copy->marks = arrays.marks;
    VEC_ASSIGN(&copy->regs, &path->regs);
    VEC_ASSIGN(&copy->facts, &path->facts);
    VEC_ASSIGN(&copy->cells, &path->cells);
    VEC_ASSIGN(&copy->marks, &path->marks);
    return copy;
}

void path_release(struct path *path)
{
    path->next = path->run->spare_paths;
    path->run->spare_paths = path;
}

void list_add(struct path_list *list, struct path *path)
{
    if (path->is_ended) {
        path_release(path);
        return;
    }
    path->next = NULL;
    *(list->first ? &list->last->next : &list->first) = path;
    list->last = path;
    list->count++;
}

struct path *list_take(struct path_list *list)
{
    struct path *path = list->first;
    if (path) {
        list->first = path->next;
        list->count--;
    }
    return path;
}

void list_release(struct path_list *list)
{
    while (list->first)
        path_release(list_take(list));
}

static size_t find_reg(const struct path *path, uint32_t slot)
{
    size_t at;
    VEC_BISECT(&path->regs, at, reg, reg->slot < slot);
    return at;
}

value_id reg_value(const struct path *path, uint32_t slot)
{
    size_t at = find_reg(path, slot);
    return at < path->regs.count && path->regs.items[at].slot == slot ? path->regs.items[at].value
                                                                      : 0;
}

void set_reg(struct path *path, uint32_t slot, value_id value)
{
    size_t at = find_reg(path, slot);
    bool is_there = at < path->regs.count && path->regs.items[at].slot == slot;
    if (is_there && value)
        path->regs.items[at].value = value;
    else if (is_there)
        VEC_REMOVE(&path->regs, at, 1);
    else if (value)
        VEC_INSERT(&path->regs, at, (struct reg){slot, value});
}

void drop_regs_from(struct path *path, uint32_t slot)
{
    path->regs.count = find_reg(path, slot);
}

void drop_dead_regs(struct path *path, uint32_t step, uint64_t live)
{
    const struct activation *active = path->run->active;
    uint32_t first_slot = slot_of(active, 0);
    size_t kept = find_reg(path, first_slot);
    for (size_t i = kept; i < path->regs.count; i++) {
        const struct local_shape *local =
            &active->shape->locals[path->regs.items[i].slot - first_slot];
        if (local->last_step >= step && !(local->live_bit & ~live))
            path->regs.items[kept++] = path->regs.items[i];
    }
    path->regs.count = kept;
}

/* What they pointed to can then be reached through a value that we know nothing of. */
static void forget_regs(struct path *path, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++)
        value_escape(path->run, path->regs.items[i].value);
    if (count)
        VEC_REMOVE(&path->regs, first, count);
}

void forget_everything(struct path *path)
{
    size_t first = find_reg(path, slot_of(path->run->active, 0));
    forget_regs(path, first, path->regs.count - first);
    path->is_blurred = true;
    path->cells.count = path->facts.count = 0;
    path->memory_stamp = unique_stamp(path->run);
}

static size_t find_fact(const struct path *path, value_id id)
{
    size_t at;
    VEC_BISECT(&path->facts, at, fact, fact->value < id);
    return at;
}

const struct number *fact_about(const struct path *path, value_id id)
{
    if (!node_of(path->run, id)->was_narrowed || !path->facts.count ||
        VEC_LAST(&path->facts).value < id)
        return NULL;
    const struct fact *fact = &path->facts.items[find_fact(path, id)];
    return fact->value == id ? fact->range : NULL;
}

void set_fact(struct path *path, value_id id, const struct number *range)
{
    size_t at = find_fact(path, id);
    node_of(path->run, id)->was_narrowed = true;
    if (at < path->facts.count && path->facts.items[at].value == id)
        path->facts.items[at].range = range;
    else
        VEC_INSERT(&path->facts, at, (struct fact){id, range});
}

static void visit(struct interp *run, value_id id, unsigned depth)
{
    struct node *node = node_of(run, id);
    if (node->visit == run->serial)
        return;
    node->visit = run->serial;
    if (node->depth && depth) {
        visit(run, node->key.left, depth - 1);
        visit(run, node->key.right, depth - 1);
    }
}

/* True if the program still has the value, or can compute it again. */
static bool is_within_reach(const struct interp *run, value_id id, unsigned depth)
{
    const struct node *node = node_of(run, id);
    if (!id || node->visit == run->serial || node->key.kind == ORIGIN_CONSTANT ||
        node->key.kind == ORIGIN_PARAM)
        return true;
    return node->depth && depth && is_within_reach(run, node->key.left, depth - 1) &&
           is_within_reach(run, node->key.right, depth - 1);
}

static void trim_facts(struct path *path, size_t wanted)
{
    struct interp *run = path->run;
    run->serial++;
    VEC_EACH (reg, &path->regs)
        visit(run, reg->value, LIVE_DEPTH);
    VEC_EACH (cell, &path->cells)
        visit(run, cell->value, LIVE_DEPTH);
    VEC_EACH (mark, &path->marks)
        visit(run, mark->value, LIVE_DEPTH);
    VEC_KEEP_IF(&path->facts, fact, is_within_reach(run, fact->value, LIVE_DEPTH / 2));
    size_t excess = path->facts.count > wanted ? path->facts.count - wanted : 0;
    VEC_KEEP_IF(&path->facts, fact,
                !excess || is_kind(run, fact->value, ORIGIN_PARAM) ||
                    has_marks(path, fact->value) || !excess--);
}

static void trim_cells(struct path *path, size_t wanted)
{
    size_t excess = path->cells.count - wanted;
    VEC_KEEP_IF(&path->cells, cell,
                !excess || cell->was_written || has_marks(path, cell->value) || !excess--);
    VEC_KEEP_IF(&path->cells, cell, !excess || has_marks(path, cell->value) || !excess--);
    path->memory_stamp = unique_stamp(path->run);
}

void trim_path(struct path *path, uint32_t step)
{
    size_t allowance = path->run->request.checker_count ? CHECKER_ALLOWANCE : 1;
    if (path->regs.count > MAX_REGS)
        drop_dead_regs(path, step, UINT64_MAX);
    if (path->regs.count > MAX_REGS) {
        size_t first = find_reg(path, slot_of(path->run->active, 0));
        forget_regs(path, first, (path->regs.count - first) / 4);
    }
    if (path->cells.count > MAX_CELLS * allowance)
        trim_cells(path, MAX_CELLS * allowance * 3 / 4);
    if (path->facts.count > MAX_FACTS * allowance)
        trim_facts(path, MAX_FACTS * allowance * 3 / 4);
}

struct step *add_step(struct path *path, enum step_kind kind, struct ir_pos pos)
{
    struct interp *run = path->run;
    if (!run->request.checker_count)
        return NULL;
    struct step *step = ARENA_NEW(&run->arena, struct step);
    *step = (struct step){.previous = path->trace,
                          .kind = kind,
                          .frame = &run->active->frame,
                          .pos = pos,
                          .insn = run->insn};
    path->trace = step;
    return step;
}
