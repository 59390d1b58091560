/* Functions and variables. One is edited if its tokens differ, whether or not it is compiled. If
 * they are the same, its stored hash says whether its code can differ, and its IR whether it does.
 */
#include <string.h>

#include "query/diff/causes.h"
#include "query/diff/comparison.h"

static const char BODIES[] =
    "SELECT id, hash FROM body WHERE symbol_id = ? AND file_id = ? ORDER BY hash";

struct hashed_body {
    int64_t id, hash;
};

typedef VEC(struct hashed_body) hashed_body_vec;

struct step {
    struct comparison *comparison;
    struct causes causes;
    struct arena scratch; /* for one pair */
};

static hashed_body_vec bodies_of(struct side *side, const struct declared *declared,
                                 struct arena *arena)
{
    hashed_body_vec bodies = {0};

    for (struct db_rows *row =
             db_query(side->query->db, BODIES, "ll", declared->id, declared->place.file->id);
         db_next(row);)
        VEC_PUSH_IN(arena, &bodies, (struct hashed_body){db_int(row, 0), db_int(row, 1)});
    return bodies;
}

static struct code_difference compare_bodies(struct step *step, int64_t old_id, int64_t new_id)
{
    struct side *old = &step->comparison->old, *new = &step->comparison->new;
    struct error damage;
    const struct ir_body *before = ir_read_body(old->reader, old_id, &step->scratch, &damage);
    const struct ir_body *after = ir_read_body(new->reader, new_id, &step->scratch, &damage);

    if (before && after)
        return diff_code(old, before, new, after, &step->scratch);
    db_note_damage((before ? new : old)->query->db);
    return (struct code_difference){0};
}

static bool holds_hash(const hashed_body_vec *bodies, int64_t hash)
{
    VEC_EACH (body, bodies)
        if (body->hash == hash)
            return true;
    return false;
}

/* A file that is compiled in several ways has several bodies: each new one needs its like. */
static struct code_difference compare_definitions(struct step *step, const struct declared *new)
{
    const hashed_body_vec olds = bodies_of(&step->comparison->old, new->twin, &step->scratch);
    const hashed_body_vec news = bodies_of(&step->comparison->new, new, &step->scratch);

    if (!olds.count != !news.count)
        return (struct code_difference){.has_other_shape = true, .shape_pos = {new->place.line}};
    VEC_EACH (body, &news) {
        struct code_difference nearest = {0};

        for (size_t i = holds_hash(&olds, body->hash) ? olds.count : 0; i < olds.count; i++) {
            const struct code_difference next = compare_bodies(step, olds.items[i].id, body->id);

            if (!i || nearest.has_other_shape || !is_different(&next))
                nearest = next;
            if (!is_different(&nearest))
                break;
        }
        if (is_different(&nearest))
            return nearest;
    }
    return (struct code_difference){0};
}

static bool is_edited(struct comparison *comparison, const struct declared *new)
{
    const struct declared *old = new->twin;
    const struct side_file *before = strmap_get(&comparison->old.files, old->place.file->path);
    const struct side_file *after = strmap_get(&comparison->new.files, new->place.file->path);

    return before->text_id != after->text_id &&
           hash_declared(&comparison->old, old) != hash_declared(&comparison->new, new);
}

static struct change change_of(const struct declared *declared, enum change_way way)
{
    bool is_function = declared->kind == KIND_FUNCTION;

    return (struct change){.kind = is_function ? CHANGE_FUNCTION : CHANGE_VARIABLE,
                           .way = way,
                           .place = declared->place,
                           .symbol = declared->name,
                           .function = is_function ? declared->name : NULL,
                           .detail = declared->is_compiled ? NULL : "not compiled"};
}

/* False if it stayed where it was, under its name. */
static bool describe_move(struct comparison *comparison, const struct declared *new,
                          struct change *change)
{
    const struct declared *old = new->twin;
    bool is_renamed = strcmp(old->name, new->name) != 0;

    if (!is_renamed && strcmp(old->place.file->path, new->place.file->path) == 0)
        return false;
    change->before = is_renamed ? old->name : old->place.file->path;
    change->after = is_renamed ? new->name : new->place.file->path;
    change->detail = is_renamed ? "renamed" : "moved";
    if (is_renamed)
        strmap_put(&comparison->renamed, old->name, (void *)new->name);
    return true;
}

static void compare_pair(struct step *step, const struct declared *new)
{
    struct comparison *comparison = step->comparison;
    const struct declared *old = new->twin;
    struct change change = change_of(new, CHANGED);

    change.is_edited = is_edited(comparison, new);
    if (!change.is_edited && old->is_compiled != new->is_compiled) {
        change = new->is_compiled ? change_of(new, ADDED) : change_of(old, REMOVED);
        change.cause = "configuration";
        add_change(comparison, change);
        return;
    }
    const struct code_difference difference = compare_definitions(step, new);
    bool has_moved = describe_move(comparison, new, &change);

    change.is_same_code = !is_different(&difference);
    if (!change.is_edited && !change.is_same_code)
        change.cause = diff_cause_of(&step->causes, new, &difference);
    if (change.is_edited && change.is_same_code && !change.detail)
        change.detail = "compiles to the same code";
    if (!change.is_edited && change.is_same_code && !has_moved)
        return;
    add_change(comparison, change);
    if (new->kind != KIND_FUNCTION || !old->is_compiled || !new->is_compiled)
        return;
    const struct function_pair pair = {old->id, new->id, change.is_edited, change.cause};

    map_put(&comparison->changed, (uint64_t)new->id,
            arena_copy(comparison->arena, &pair, sizeof pair));
    if (!change.is_edited)
        return;
    VEC_PUSH_IN(comparison->arena, &comparison->edited, new);
    map_add(&comparison->old.rewritten, (uint64_t)old->id);
    map_add(&comparison->new.rewritten, (uint64_t)new->id);
}

static bool has_code(const struct declared *declared)
{
    return declared->kind == KIND_FUNCTION || declared->kind == KIND_VARIABLE;
}

void diff_functions(struct comparison *comparison)
{
    struct step step = {comparison, {&comparison->old, &comparison->new}};

    VEC_EACH (old, &comparison->olds) {
        if (!has_code(*old) || (*old)->twin)
            continue;
        add_change(comparison, change_of(*old, REMOVED));
        map_add(&comparison->old.rewritten, (uint64_t)(*old)->id);
    }
    VEC_EACH (new, &comparison->news) {
        if (!has_code(*new))
            continue;
        if ((*new)->twin) {
            compare_pair(&step, *new);
            arena_reset(&step.scratch);
            continue;
        }
        add_change(comparison, change_of(*new, ADDED));
        map_add(&comparison->new.rewritten, (uint64_t)(*new)->id);
        if ((*new)->kind == KIND_FUNCTION && (*new)->is_compiled)
            VEC_PUSH_IN(comparison->arena, &comparison->edited, *new);
    }
    causes_free(&step.causes);
    arena_free(&step.scratch);
}
