#include "indexer/lower/lower.h"

#include <string.h>

#include "base/hash.h"
#include "indexer/cxx/functions.h"
#include "indexer/cxx/virtuals.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/declaration.h"
#include "indexer/lower/finish.h"
#include "indexer/lower/initializer.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/lengths.h"
#include "indexer/lower/outline.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/statement.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/unparsed.h"
#include "indexer/lower/values.h"

struct lowering *lowering_new(struct unit *unit, const string_vec *includer_macros)
{
    struct lowering *lowering = xcalloc(1, sizeof *lowering);
    lowering->unit = lowering->types.unit = lowering->linkages.unit = unit;
    lowering->has_includer_macros = includer_macros && includer_macros->count;
    return lowering;
}

struct linkages *lowering_linkages(struct lowering *lowering)
{
    return &lowering->linkages;
}

void lowering_add_skipped(struct lowering *lowering, written_use_vec uses)
{
    lowering->skipped = uses;
}

void lowering_add_cleanups(struct lowering *lowering, const struct strmap *precompiled)
{
    lowering->precompiled_cleanups = precompiled;
}

void lowering_note_demands(struct lowering *lowering, struct demands *demands)
{
    lowering->demands = demands;
}

void lowering_expect_errors(struct lowering *lowering)
{
    lowering->has_errors = true;
}

void demand(struct lowering *lowering, struct demand wanted)
{
    struct demands *demands = lowering->demands;
    uintptr_t first = (uintptr_t)clang_getCanonicalCursor(wanted.declaration).data[0];
    if (!demands ||
        !map_add(&demands->seen, hash_number(hash_number(first, wanted.kind), wanted.special)))
        return;
    wanted.system_depth = demands->system_depth;
    VEC_PUSH(&demands->all, wanted);
}

void lowering_free(struct lowering *lowering)
{
    types_free(&lowering->types);
    linkages_free(&lowering->linkages);
    map_free(&lowering->globals);
    map_free(&lowering->callees);
    map_free(&lowering->captures);
    map_free(&lowering->line_starts);
    strmap_free(&lowering->cleanups);
    arena_free(&lowering->arena);
    free(lowering);
}

void begin_body(struct builder *b, struct lowering *lowering, CXCursor declaration,
                struct arena *arena, ir_body_vec *out)
{
    struct place place = unit_place(lowering->unit, clang_getCursorLocation(declaration));
    struct ir_body *body = ARENA_NEW(arena, struct ir_body);
    body->pos = body->end = (struct ir_pos){place.line, place.column};
    VEC_PUSH_IN(arena, out, body);
    *b = (struct builder){
        .lowering = lowering,
        .types = &lowering->types,
        .arena = arena,
        .body = body,
        .out = out,
        .file = place.file,
        .header_name =
            place.file && !place.file->is_main ? strrchr(place.file->location, '/') : NULL,
        .is_shared = lowering->has_includer_macros && place.file && !place.file->is_main,
    };
    b->current = add_block(b);
}

void end_body(struct builder *b)
{
    struct map *maps[] = {&b->positions, &b->invocations, &b->folded_at, &b->variables,
                          &b->changed,   &b->labels,      &b->statics};
    finish_gotos(b);
    finish_body(b);
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    outline_free(b->outline);
}

static void lower_function(struct builder *b)
{
    struct ir_body *body = b->body;
    CXCursor function = b->root->cursor;
    body->type = type_from(b->types, clang_getCursorResultType(function));
    body->is_inline = clang_Cursor_isFunctionInlined(function);
    body->is_variadic = clang_Cursor_isVariadic(function);
    survey_function(b);
    if (is_cxx(b)) {
        lower_cxx_function(b);
        return;
    }
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        CXCursor parameter = clang_Cursor_getArgument(function, (unsigned)i);
        declare_local(b, parameter,
                      decayed(b->types, type_from(b->types, clang_getCursorType(parameter))));
        body->param_count++;
    }
    lower_uses(b, &b->lowering->skipped);
    b->lowering->skipped.count = 0;
    AST_EACH_CHILD (child, b->root)
        if (child->kind == CXCursor_ParmDecl)
            lower_lengths(b, child, NULL);
    if (b->root->last && b->root->last->kind == CXCursor_CompoundStmt)
        lower_statement(b, b->root->last);
    else
        emit_opaque(b, b->root, "a function without a body");

    bool returns_zero = !strcmp(body->name, "main") && ir_is_integer(body->type);
    end_block(b, IR_RETURN, IR_FROM_FLOW, body->end,
              returns_zero ? make_constant(b, body->type, body->end, 0) : NULL);
}

static void lower_static_object(struct builder *b, const struct ir_global *global)
{
    struct ir_body *body = b->body;
    body->is_initializer = true;
    body->type = static_type_of(b, b->root, b->root->cursor);
    struct ir_expr *object = make_expr(b, IR_GLOBAL, body->type, body->pos, NULL, NULL);
    object->global = global;
    const struct ast *initializer = initializer_of(b->root);
    if (initializer)
        lower_initializer(b, object, clang_getCursorType(b->root->cursor), initializer, body->pos);

    /* All stores went into the first block; the others are left from constant conditions. */
    b->current = b->blocks.items[0];
    b->current->next.count = 0;
    end_block(b, IR_RETURN, IR_FROM_FLOW, body->end, NULL);
}

/* NOLINTNEXTLINE(bugprone-easily-swappable-parameters): libclang chose them */
static enum CXChildVisitResult note_side(CXCursor attribute, CXCursor parent, CXClientData data)
{
    (void)parent;
    bool *is_for_host = data;
    if (attribute.kind == CXCursor_CUDADeviceAttr || attribute.kind == CXCursor_CUDAGlobalAttr)
        *is_for_host = false;
    *is_for_host |= attribute.kind == CXCursor_CUDAHostAttr;
    return clang_isAttribute(attribute.kind) && attribute.kind != CXCursor_CUDAHostAttr
               ? CXChildVisit_Continue
               : CXChildVisit_Break;
}

/* A GPU's code has none, and a method that is defaulted in its class is written on demand. */
static bool has_host_code(CXCursor declaration)
{
    bool is_for_host = true;
    if (clang_Cursor_hasAttrs(declaration))
        clang_visitChildren(declaration, note_side, &is_for_host);
    return is_for_host && !(is_function_kind(declaration.kind) &&
                            (clang_CXXMethod_isDeleted(declaration) ||
                             (special_kind_of(declaration) != SPECIAL_NONE &&
                              clang_CXXMethod_isDefaulted(clang_getCanonicalCursor(declaration)))));
}

bool needs_lowering(struct lowering *lowering, CXCursor declaration)
{
    if (lowering->unit->is_cxx && (is_dependent(declaration) || !has_host_code(declaration)))
        return false;
    if (declaration.kind != CXCursor_VarDecl)
        return is_function_kind(declaration.kind) && clang_isCursorDefinition(declaration);
    if (!clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration)))
        return true;
    CXCursor definition = clang_getCursorDefinition(declaration);
    if (clang_Cursor_getStorageClass(declaration) == CX_SC_Extern ||
        (!clang_Cursor_isNull(definition) && definition.data[0] != declaration.data[0]))
        return false;
    const struct linkage *linkage = linkage_of(&lowering->linkages, declaration);
    return !linkage->target && (linkage->is_weak || is_exposed(&lowering->linkages, declaration));
}

void lower_definition(struct lowering *lowering, const struct ast *definition, struct arena *arena,
                      ir_body_vec *out)
{
    const struct ir_global *global = global_of(lowering, definition->cursor);
    if (!global)
        return;
    struct builder b;
    begin_body(&b, lowering, definition->cursor, arena, out);
    b.root = definition;
    struct ir_body *body = b.body;
    body->symbol = global->symbol;
    body->name = unit_symbol_of(lowering->unit, definition->cursor)->full_name;
    body->is_weak = linkage_of(&lowering->linkages, definition->cursor)->is_weak;
    body->is_exposed = is_exposed(&lowering->linkages, definition->cursor);
    body->is_static = clang_getCursorLinkage(definition->cursor) != CXLinkage_External;
    body->end = end_of(&b, definition);
    if (is_function_kind(definition->kind))
        lower_function(&b);
    else if (is_made_at_run_time(lowering, definition))
        lower_start_up(&b);
    else
        lower_static_object(&b, global);
    end_body(&b);
}

void lower_for_class(struct lowering *lowering, const struct demand *demand, struct arena *arena,
                     ir_body_vec *out)
{
    const struct class_info *class =
        class_of(&lowering->types, clang_getCursorType(demand->declaration));
    if (class && demand->kind == DEMAND_TABLES)
        lower_tables(lowering, class, arena, out);
    else if (class)
        lower_implicit(lowering, class, demand->special, arena, out);
}

bool has_implicit_destructor(struct lowering *lowering, CXCursor record)
{
    const struct class_info *class = class_of(&lowering->types, clang_getCursorType(record));
    return class && class->needs[SPECIAL_DESTRUCTOR] && !class->provided[SPECIAL_DESTRUCTOR];
}

struct ir_layout *lower_layout(struct lowering *lowering, CXCursor record, struct arena *arena)
{
    return layout_from(&lowering->types, record, arena);
}
