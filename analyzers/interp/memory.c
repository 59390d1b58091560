/* Memory is a list of cells, each some bits at a constant offset from a base pointer.
 *
 * A write replaces what it covers in its own base. In other bases it removes what may be the same
 * bytes: that is ruled out between two objects that we have seen made, for an object whose address
 * nobody else has, and between members with different names. */
#include "analyzers/interp/memory.h"

#include "analyzers/interp/sorted.h"

enum {
    WORD_BITS = 64,
};

uint16_t member_bit(const char *name)
{
    uint32_t hash = 0;
    for (; name && *name; name++)
        hash = hash * 31 + (unsigned char)*name;
    return (uint16_t)(1 + hash % (FIELD_SET_WORDS * WORD_BITS - 1));
}

static bool has_member(const struct field_set *members, uint16_t bit)
{
    return members->words[bit / WORD_BITS] >> bit % WORD_BITS & 1;
}

struct extent extent_at(const struct interp *run, value_id pointer, int64_t bytes)
{
    int64_t offset;
    value_id base = split_pointer(run, pointer, &offset);
    bool is_endless = bytes < 0 || bytes > ENDLESS_BITS / BYTE_BITS;
    return (struct extent){.base = base,
                           .offset = offset * BYTE_BITS,
                           .size = is_endless ? ENDLESS_BITS : bytes * BYTE_BITS};
}

static int64_t end_of(const struct extent *extent)
{
    return extent->offset + extent->size;
}

size_t find_cell(const struct path *path, value_id base, int64_t offset)
{
    size_t at;
    VEC_BISECT(&path->cells, at, cell,
               cell->at.base < base || (cell->at.base == base && end_of(&cell->at) <= offset));
    return at;
}

static const struct node *root_of(const struct interp *run, value_id base)
{
    return node_of(run, node_of(run, base)->root);
}

static bool overlaps(const struct extent *a, const struct extent *b)
{
    return a->base == b->base && a->offset < end_of(b) && b->offset < end_of(a);
}

/* A parameter was there before any local or allocation of this run. */
static bool is_younger(const struct node *object, const struct node *pointer)
{
    return object->is_object && object->key.kind != ORIGIN_GLOBAL &&
           pointer->key.kind == ORIGIN_PARAM;
}

/* For extents with different bases. */
static bool may_alias(const struct interp *run, const struct extent *a, const struct extent *b)
{
    if (a->member && b->member && a->member != b->member)
        return false;
    const struct node *x = root_of(run, a->base);
    const struct node *y = root_of(run, b->base);
    if (x == y)
        return true;
    return !run->request.is_trusting && !(x->is_object && y->is_object) && is_shared(x) &&
           is_shared(y) && !is_younger(x, y) && !is_younger(y, x);
}

static bool can_be_cut(const struct cell *cell)
{
    return cell->kind != CELL_VALUE && cell->kind != CELL_STRING;
}

/* Removes the bits from their base's cells; returns where a cell for them would stand. */
static size_t cut_out(struct path *path, const struct extent *at, bool keeps_marked)
{
    size_t index = find_cell(path, at->base, at->offset);
    while (index < path->cells.count && overlaps(&path->cells.items[index].at, at)) {
        struct cell cell = path->cells.items[index];
        if (keeps_marked && has_marks(path, cell.value)) {
            index++;
            continue;
        }
        VEC_REMOVE(&path->cells, index, 1);
        if (can_be_cut(&cell) && cell.at.offset < at->offset) {
            VEC_INSERT(&path->cells, index, cell);
            path->cells.items[index++].at.size = at->offset - cell.at.offset;
        }
        if (can_be_cut(&cell) && end_of(&cell.at) > end_of(at)) {
            cell.at.size = end_of(&cell.at) - end_of(at);
            cell.at.offset = end_of(at);
            VEC_INSERT(&path->cells, index, cell);
        }
    }
    return index;
}

static int32_t clamp_byte(int64_t bit)
{
    int64_t byte = bit >> 3;
    return byte < INT32_MIN ? INT32_MIN : byte > INT32_MAX ? INT32_MAX : (int32_t)byte;
}

static void note_param_write(struct path *path, const struct extent *at, bool is_typed)
{
    const struct node *root = root_of(path->run, at->base);
    struct param_effect *effect = &path->run->param_effects[root->key.index];
    bool is_exact = root->root == at->base;
    int32_t first = is_exact ? clamp_byte(at->offset) : INT32_MIN;
    int32_t last = is_exact ? clamp_byte(end_of(at) - 1) : INT32_MAX;
    effect->first_byte = first < effect->first_byte ? first : effect->first_byte;
    effect->last_byte = last > effect->last_byte ? last : effect->last_byte;
    effect->is_untyped |= !is_typed;
    effect->copied_from = 0;
    path->written_params |= param_bit(root->key.index);
}

/* For the summary: what callers can see of a write. */
static void note_write(struct path *path, const struct extent *at, bool is_typed)
{
    struct interp *run = path->run;
    const struct node *root = root_of(run, at->base);
    path->memory_stamp = next_stamp(path);
    if (root->is_object && root->key.kind != ORIGIN_GLOBAL)
        return;
    if (at->member)
        run->written.words[at->member / WORD_BITS] |= UINT64_C(1) << at->member % WORD_BITS;
    if (root->key.kind == ORIGIN_PARAM)
        note_param_write(path, at, is_typed);
    else if (!is_typed)
        run->forgets_shared = true;
}

/* In place of dropping a cell: its value is unknown, but who chose it may still have. */
static bool keep_taint(struct path *path, struct cell *cell)
{
    struct interp *run = path->run;
    if (cell->kind != CELL_VALUE || run->request.is_trusting)
        return false;
    uint8_t taint = node_of(run, cell->value)->taint & ~root_of(run, cell->at.base)->pointee_taint;
    if (!taint || width_of(run, cell->value) != cell->at.size)
        return false;
    cell->value = value_from_known(run, (unsigned)cell->at.size, &(struct known){.taint = taint});
    cell->was_written = false;
    return true;
}

static void forget_aliases(struct path *path, const struct extent *at)
{
    VEC_KEEP_IF(&path->cells, cell,
                cell->at.base == at->base || !may_alias(path->run, &cell->at, at) ||
                    keep_taint(path, cell));
}

static size_t clear(struct path *path, const struct extent *at)
{
    note_write(path, at, at->member);
    forget_aliases(path, at);
    return cut_out(path, at, false);
}

/* The effect's `copied_from`, once it includes this store. */
static uint8_t source_of_copy(const struct interp *run, const struct param_effect *effect,
                              const struct extent *at, value_id value)
{
    const struct node *load = node_of(run, value);
    if (load->key.kind != ORIGIN_LOAD || !is_kind(run, load->key.left, ORIGIN_PARAM))
        return 0;
    uint32_t source = node_of(run, load->key.left)->key.index + 1;
    bool continues = effect->copied_from == source && effect->copied_bits == at->size &&
                     clamp_byte(at->offset) - 1 <= effect->last_byte &&
                     clamp_byte(end_of(at)) >= effect->first_byte;
    return source <= UINT8_MAX && (continues || effect->first_byte > effect->last_byte)
               ? (uint8_t)source
               : 0;
}

void memory_store(struct path *path, const struct extent *at, value_id value)
{
    struct interp *run = path->run;
    struct param_effect *effect = is_kind(run, at->base, ORIGIN_PARAM)
                                      ? &run->param_effects[node_of(run, at->base)->key.index]
                                      : NULL;
    uint8_t source = effect ? source_of_copy(run, effect, at, value) : 0;
    value_escape(run, value);
    size_t index = clear(path, at);
    if (effect) {
        effect->copied_from = at->size == width_of(run, value) ? source : 0;
        effect->copied_bits = effect->copied_from ? (uint8_t)at->size : 0;
    }
    VEC_INSERT(&path->cells, index, (struct cell){*at, value, CELL_VALUE, 0, true});
}

void memory_remember(struct path *path, const struct cell *cell)
{
    size_t index = cut_out(path, &cell->at, false);
    if (cell->at.size > 0)
        VEC_INSERT(&path->cells, index, *cell);
}

static void put_fill(struct path *path, struct cell cell)
{
    size_t index = clear(path, &cell.at);
    cell.at.member = 0;
    cell.at.field = NULL;
    cell.was_written = cell.kind != CELL_UNWRITTEN;
    if (cell.at.size > 0)
        VEC_INSERT(&path->cells, index, cell);
}

void memory_fill(struct path *path, const struct extent *at, enum cell_kind kind, value_id literal)
{
    put_fill(path, (struct cell){.at = *at, .value = literal, .kind = (uint8_t)kind});
}

void memory_overwrite(struct path *path, const struct extent *at, uint8_t taint)
{
    if (!taint) {
        clear(path, at);
        return;
    }
    put_fill(path, (struct cell){.at = *at, .kind = CELL_TAINTED, .taint = taint});
    /* The cell goes when the object is given to unknown code; the taint should not. */
    struct node *root = node_of(path->run, node_of(path->run, at->base)->root);
    if (!at->offset)
        root->pointee_taint |= taint;
    if (root->key.kind == ORIGIN_PARAM)
        path->run->param_effects[root->key.index].taint |= taint;
}

void memory_copy(struct path *path, const struct extent *to, const struct extent *from)
{
    struct interp *run = path->run;
    struct extent source = {.base = from->base, .offset = from->offset, .size = to->size};
    run->copied_cells.count = 0;
    for (size_t i = find_cell(path, source.base, source.offset);
         i < path->cells.count && overlaps(&path->cells.items[i].at, &source); i++) {
        struct cell cell = path->cells.items[i];
        int64_t first = cell.at.offset > source.offset ? cell.at.offset : source.offset;
        int64_t end = end_of(&cell.at) < end_of(&source) ? end_of(&cell.at) : end_of(&source);
        if (end - first != cell.at.size && !can_be_cut(&cell))
            continue;
        cell.at.base = to->base;
        cell.at.offset = first - source.offset + to->offset;
        cell.at.size = end - first;
        cell.was_written = cell.kind != CELL_UNWRITTEN;
        VEC_PUSH(&run->copied_cells, cell);
    }
    memory_overwrite(path, to,
                     root_of(run, from->base)->pointee_taint |
                         node_of(run, from->base)->pointee_taint);
    VEC_EACH (cell, &run->copied_cells)
        memory_remember(path, cell);
}

static value_id make_load(struct path *path, const struct extent *at, const struct ir_type *type)
{
    struct interp *run = path->run;
    unsigned width = scalar_width(type);
    bool is_bool = type->kind == IR_TYPE_BOOL;
    bool is_narrow = is_bool || (at->size < width && type->kind == IR_TYPE_INT);
    struct node_key key = {.kind = ORIGIN_LOAD,
                           .width = (uint8_t)width,
                           .is_signed = is_narrow && !is_bool && type->is_signed,
                           .index = is_bool ? 1 : (uint32_t)at->size,
                           .left = at->base,
                           .offset = at->offset,
                           .stamp = type->is_volatile ? next_stamp(path) : path->memory_stamp};
    bool is_new;
    value_id id = value_intern(run, &key, &is_new);
    struct node *node = node_of(run, id);
    node->taint |= root_of(run, at->base)->pointee_taint | node_of(run, at->base)->pointee_taint;
    if (!is_new)
        return id;
    node->field = at->field;
    node->insn = run->insn;
    node->frame = &run->active->frame;
    if (is_narrow) {
        struct number range = run->any[key.index];
        number_resize(&range, width, key.is_signed);
        node->range = keep_range(run, &range);
    }
    const struct model *model = run->env->model;
    const char *owner = at->field ? at->field->owner : NULL;
    const char *name = at->field ? at->field->name : node_of(run, at->base)->name;
    if (!model || !name || (!owner && !is_kind(run, at->base, ORIGIN_GLOBAL)))
        return id;
    if (type->kind == IR_TYPE_INT)
        node->unit = (uint8_t)model_unit(model, run->env->world, owner, name);
    uint8_t *taint = type->kind == IR_TYPE_POINTER ? &node->pointee_taint : &node->taint;
    unsigned choosers = model_choosers(model, run->env->world, owner, name);

    *taint |=
        (choosers & CHOSEN_BY_USER ? TAINT_USER : 0) | (choosers & CHOSEN_BY_PEER ? TAINT_PEER : 0);
    return id;
}

/* A bit-field's cell holds it in the width of its type, extended by that type's sign. */
static bool holds_scalar(const struct path *path, const struct cell *cell, const struct extent *at,
                         unsigned width)
{
    return cell->at.offset == at->offset && cell->at.size == at->size &&
           width_of(path->run, cell->value) == width &&
           (at->size == width || cell->at.member == at->member);
}

value_id memory_load(struct path *path, const struct extent *at, const struct ir_type *type)
{
    unsigned width = scalar_width(type);
    if (type->is_volatile) {
        if (is_shared(root_of(path->run, at->base)))
            forget_shared(path, false);
        return make_load(path, at, type);
    }
    size_t index = find_cell(path, at->base, at->offset);
    const struct cell *cell = index < path->cells.count ? &path->cells.items[index] : NULL;
    if (cell && !overlaps(&cell->at, at))
        cell = NULL;
    bool is_inside = cell && cell->at.offset <= at->offset && end_of(at) <= end_of(&cell->at);
    if (cell && cell->kind == CELL_VALUE && holds_scalar(path, cell, at, width))
        return cell->value;
    if (is_inside && (cell->kind == CELL_ZEROS || (cell->kind == CELL_OLD_ZEROS && at->member &&
                                                   !has_member(&path->run->written, at->member))))
        return value_constant(path->run, width, 0);
    if (is_inside && cell->kind == CELL_UNWRITTEN)
        return value_uninitialised(path, width);

    value_id value = cell ? 0 : initial_value(path, at, type);
    if (value)
        return value;
    value = make_load(path, at, type);
    if (cell)
        node_of(path->run, value)->taint |= cell->taint | node_of(path->run, cell->value)->taint;
    if (!cell || (is_inside && (cell->kind == CELL_TAINTED || cell->kind == CELL_OLD_ZEROS)))
        memory_remember(path, &(struct cell){.at = *at, .value = value, .kind = CELL_VALUE});
    return value;
}

/* What a trusting run takes to be a flag or a state that another thread sets. */
static bool is_awaited(const struct path *path, const struct cell *cell)
{
    return cell->kind == CELL_ZEROS || cell->kind == CELL_OLD_ZEROS ||
           (cell->kind == CELL_VALUE && width_of(path->run, cell->value) < POINTER_WIDTH &&
            !has_marks(path, cell->value));
}

void forget_shared(struct path *path, bool has_waited)
{
    struct interp *run = path->run;
    run->forgets_shared = true;
    if (run->request.is_trusting && !has_waited)
        return;
    path->memory_stamp = next_stamp(path);
    VEC_KEEP_IF(&path->cells, cell,
                !is_shared(root_of(run, cell->at.base)) ||
                    (run->request.is_trusting && !is_awaited(path, cell)) ||
                    keep_taint(path, cell));
}

static bool is_spared(const struct path *path, const struct cell *cell,
                      const struct field_set *members)
{
    const struct interp *run = path->run;
    if (!is_shared(root_of(run, cell->at.base)))
        return true;
    if (run->request.is_trusting && (has_marks(path, cell->value) || !cell->at.member))
        return true;
    return cell->at.member && !has_member(members, cell->at.member);
}

void forget_members(struct path *path, const struct field_set *members)
{
    uint64_t any = 0;
    for (unsigned i = 0; i < FIELD_SET_WORDS; i++) {
        any |= members->words[i];
        path->run->written.words[i] |= members->words[i];
    }
    if (!any)
        return;
    path->memory_stamp = next_stamp(path);
    VEC_KEEP_IF(&path->cells, cell, is_spared(path, cell, members) || keep_taint(path, cell));
    VEC_EACH (cell, &path->cells)
        if (cell->kind == CELL_ZEROS && path->run->request.is_trusting &&
            is_shared(root_of(path->run, cell->at.base)))
            cell->kind = CELL_OLD_ZEROS;
}

void forget_part(struct path *path, const struct extent *at, bool is_typed)
{
    const struct interp *run = path->run;
    note_write(path, at, is_typed);
    const struct node *root = root_of(run, at->base);
    if (is_typed)
        VEC_KEEP_IF(&path->cells, cell,
                    cell->at.base == at->base || root_of(run, cell->at.base) != root);
    else
        forget_aliases(path, at);
    cut_out(path, at, run->request.is_trusting && at->size > POINTER_WIDTH);
}

void forget_object(struct path *path, value_id pointer)
{
    const struct node *root = root_of(path->run, pointer);
    path->memory_stamp = next_stamp(path);
    VEC_KEEP_IF(&path->cells, cell, root_of(path->run, cell->at.base) != root);
}

void forget_locals(struct path *path, const struct activation *activation)
{
    VEC_KEEP_IF(&path->cells, cell,
                root_of(path->run, cell->at.base)->key.kind != ORIGIN_LOCAL ||
                    root_of(path->run, cell->at.base)->frame != &activation->frame);
}

void forget_blanks(struct path *path, value_id base)
{
    VEC_KEEP_IF(&path->cells, cell,
                cell->at.base != base ||
                    (cell->kind != CELL_ZEROS && cell->kind != CELL_OLD_ZEROS &&
                     cell->kind != CELL_UNWRITTEN));
}
