#include "db/loaded_calls.h"

#include <string.h>

#include "base/hash.h"
#include "db/keys.h"
#include "ir/loads.h"
#include "ir/walk.h"
#include "model/api_use.h"

/* Those of the files that use the loader, or a function up to two calls above it. */
static const char BODIES_AROUND_LOADER[] =
    "WITH RECURSIVE loader(id, level) AS ("
    "  SELECT id, 0 FROM symbol WHERE name = ? AND kind = 'function'"
    "   UNION SELECT r.function_id, level + 1 FROM loader JOIN ref AS r ON r.symbol_id = loader.id"
    "   WHERE level < 2 AND r.function_id IS NOT NULL)"
    "SELECT b.id, f.tree_id FROM file AS f JOIN body AS b ON b.file_id = f.id"
    " WHERE f.number IN (SELECT file_number FROM loader JOIN mention ON symbol_id = loader.id)";
static const char IS_NAMED[] = "SELECT count(*) FROM symbol WHERE name = ?";

struct candidate {
    int64_t id, tree_id;
};

static bool is_verb(const void *names, const char *name)
{
    return api_names_hold_call(names, name);
}

static void add_load(struct loaded_calls *loaded, const struct ir_load *load, int64_t tree_id)
{
    bool is_new = map_add(&loaded->functions, load->slot);
    struct map_entry *entry = map_entry(&loaded->functions, load->slot);
    const struct ir_global *known = entry->value;

    if (is_new)
        entry->value =
            arena_copy(&loaded->arena,
                       &(struct ir_global){
                           id_in_tree(tree_id, symbol_key(GLOBAL_SCOPE, KIND_FUNCTION, load->name)),
                           arena_strdup(&loaded->arena, load->name)},
                       sizeof *known);
    else if (known && strcmp(known->name, load->name) != 0)
        entry->value = NULL;
    struct map_entry *hash = map_entry(&loaded->hashes, (uint64_t)tree_id);

    hash->number = (int64_t)((uint64_t)hash->number + hash_string(load->slot, load->name));
}

bool db_has_loader(struct db *db, const struct api_names *names)
{
    VEC_EACH (loader, &names->loaders)
        if (db_scalar(db, IS_NAMED, "s", *loader))
            return true;
    return false;
}

void loaded_calls_find(struct loaded_calls *loaded, struct db *db, struct ir_reader *reader)
{
    struct arena lasting = {0}, scratch = {0};
    const struct api_names names = api_names_load(&lasting);
    struct loaded_calls found = {0};
    struct map seen = {0};
    VEC(struct candidate) rows = {0};

    VEC_EACH (loader, &names.loaders)
        if (db_scalar(db, IS_NAMED, "s", *loader))
            for (struct db_rows *row = db_query(db, BODIES_AROUND_LOADER, "s", *loader);
                 db_next(row);)
                if (map_add(&seen, (uint64_t)db_int(row, 0)))
                    VEC_PUSH_IN(&lasting, &rows,
                                (struct candidate){db_int(row, 0), db_int(row, 1)});
    VEC_EACH (row, &rows) {
        struct error damaged; /* reported by whoever needs that body */

        arena_reset(&scratch);
        const struct ir_body *body = ir_read_body(reader, row->id, &scratch, &damaged);
        const ir_load_vec loads =
            body ? ir_find_loads(body, is_verb, &names, &scratch) : (ir_load_vec){0};

        VEC_EACH (load, &loads)
            add_load(&found, load, row->tree_id);
    }
    *loaded = found;
    map_free(&seen);
    arena_free(&scratch);
    arena_free(&lasting);
}

static const struct ir_global *function_in(const struct loaded_calls *loaded,
                                           const struct ir_body *body,
                                           const struct ir_expr *pointer)
{
    const struct ir_global *function =
        map_get(&loaded->functions, ir_slot_of(body, ir_strip_casts(pointer)));

    return function ? function
                    : map_get(&loaded->functions, ir_slot_of(body, ir_resolve(body, pointer)));
}

static const struct ir_expr *as_filled(const struct loaded_calls *loaded,
                                       const struct ir_body *body, const struct ir_expr *test,
                                       struct arena *arena)
{
    const struct ir_global *function = function_in(loaded, body, test);
    struct ir_expr *copy = arena_copy(arena, test, sizeof *test);

    if (function) {
        *copy = (struct ir_expr){IR_FUNCTION, test->pos, test->type,
                                 .global = arena_copy(arena, function, sizeof *function)};
    } else if (test->kind == IR_NOT || test->kind == IR_EQ || test->kind == IR_NE ||
               test->kind == IR_CAST) {
        copy->left = as_filled(loaded, body, test->left, arena);
        copy->right = test->right ? as_filled(loaded, body, test->right, arena) : NULL;
    }
    return copy;
}

void loaded_calls_bind(const struct loaded_calls *loaded, struct ir_body *body, struct arena *arena)
{
    if (!loaded->functions.count)
        return;
    bool has_call = false;

    EACH_INSN (insn, body) {
        const struct ir_global *function = insn->kind == IR_CALL && !ir_callee(insn->call)
                                               ? function_in(loaded, body, insn->call->callee)
                                               : NULL;

        if (!function)
            continue;
        struct ir_call *call = (struct ir_call *)insn->call;
        struct ir_global *copy = arena_copy(arena, function, sizeof *function);
        const struct ir_expr callee = {IR_FUNCTION, call->callee->pos, call->callee->type,
                                       .global = copy};

        copy->name = arena_strdup(arena, function->name);
        call->callee = arena_copy(arena, &callee, sizeof callee);
        call->param_count = call->arg_count;
        call->param_names = ARENA_ARRAY(arena, const char *, call->arg_count);
        call->written_arg_count = call->from_macro ? 0 : call->written_arg_count;
        call->written_as = copy->name;
        call->from_macro = false;
        call->may_throw = false;
        has_call = true;
    }
    for (uint32_t i = 0; has_call && loaded->are_filled && i < body->block_count; i++)
        if (body->blocks[i].exit == IR_BRANCH)
            body->blocks[i].value = as_filled(loaded, body, body->blocks[i].value, arena);
}

void loaded_calls_free(struct loaded_calls *loaded)
{
    map_free(&loaded->functions);
    map_free(&loaded->hashes);
    arena_free(&loaded->arena);
}
