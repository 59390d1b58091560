/* One top-level declaration: its names, then its IR. */
#include "base/lexer.h"
#include "indexer/extract/rows.h"

static bool declares(const struct ast *node)
{
    return node->kind <= CXCursor_LastDecl || node->kind == CXCursor_TypeAliasTemplateDecl ||
           node->kind == CXCursor_LabelStmt;
}

/* A tag is visited again under each declarator that shares its definition. */
static bool was_walked(struct extraction *extraction, const struct ast *node)
{
    bool is_tag = is_record_kind(node->kind) || node->kind == CXCursor_EnumDecl;
    return is_tag && node->first &&
           !map_add(&extraction->tags_walked, (uintptr_t)node->cursor.data[0]);
}

static void extract_tree(struct extraction *extraction, const struct ast *root);

/* In C++, a class holds definitions. */
static bool stands_alone(const struct extraction *extraction, const struct ast *node)
{
    return extraction->unit->is_cxx &&
           (is_function_kind(node->kind) || is_record_kind(node->kind) ||
            (node->kind == CXCursor_VarDecl && is_record_kind(node->parent->kind)));
}

/* Returns the written name of a function that a macro made. */
static const char *walk(struct extraction *extraction, const struct ast *root, symbol_id function)
{
    const char *written_name = extract_definition(extraction, root);
    const struct ast *after_sizeof = NULL;
    bool is_evaluated = true;

    for (const struct ast *node = root->first; node;) {
        is_evaluated |= node == after_sizeof;
        if (stands_alone(extraction, node))
            extract_tree(extraction, node);
        if (stands_alone(extraction, node) || was_walked(extraction, node)) {
            node = ast_skip(node, root);
            continue;
        }
        if (is_evaluated && hides_operand(node)) {
            is_evaluated = false;
            after_sizeof = ast_skip(node, root);
        }
        if (declares(node))
            extract_definition(extraction, node);
        else
            extract_reference(extraction, node, function, is_evaluated);
        node = ast_walk(node, root);
    }
    return written_name;
}

/* Code that uses a broken declaration is dropped without an error of its own. Its names show it. */
static bool lost_a_name(struct extraction *extraction, struct extent extent)
{
    const struct file_reading *file = extraction->file->reading;
    size_t size;
    const char *text = unit_file_text(extraction->unit, extraction->file, &size);
    if (extent.start.offset > extent.end.offset || extent.end.offset > size)
        return false;

    size_t macro_end = 0;
    struct lexer lexer =
        lexer_of(text + extent.start.offset, extent.end.offset - extent.start.offset);
    for (struct token token, last = {0}; (token = lexer_next_code(&lexer)).kind; last = token) {
        size_t offset = token.text - text;
        /* A member that is lost alone has been lowered as unknown. */
        if (token.kind != TOKEN_NAME || token.in_directive || offset < macro_end ||
            token_is(&last, "->") || token_is(&last, ".") || starts_with(token.text, "__") ||
            part_is_inactive(file->part, extent.start.line + token.line - 1))
            continue;
        const struct macro_use *use = map_get(&file->uses_by_offset, offset);
        if (use)
            macro_end = extent_of(extraction->unit, use->cursor).end.offset;
        else if (!map_find(&extraction->names_seen, offset))
            return true;
    }
    return false;
}

static bool has_errors(struct extraction *extraction, const struct ast *root)
{
    if (extraction->unit->is_cxx) /* see indexer/cxx/recovery.h */
        return !libclang_reads_cxx();
    if (!extraction->has_errors)
        return false;
    struct extent extent = extent_of(extraction->unit, root->cursor);
    if (extent.start.file != extraction->file || extent.end.file != extraction->file)
        return true;
    VEC_EACH (offset, &extraction->file->reading->error_offsets)
        if (*offset >= extent.start.offset && *offset <= extent.end.offset)
            return true;
    for (const struct ast *node = root; node; node = ast_walk(node, root))
        if (node->kind <= CXCursor_LastDecl && clang_isInvalidDeclaration(node->cursor))
            return true;
    return lost_a_name(extraction, extent);
}

static void lower(struct extraction *extraction, const struct ast *root, const char *written_name)
{
    ir_body_vec bodies = {0};
    lower_definition(extraction->lowering, root, &extraction->scratch, &bodies);
    bool is_broken = has_errors(extraction, root);

    VEC_EACH (each, &bodies) {
        struct ir_body *body = *each;
        body->has_errors |= is_broken;
        if (each == bodies.items)
            body->written_name = written_name;
        if (each == bodies.items && root->kind == CXCursor_VarDecl && !body->is_initializer)
            add_symbol_of_body(extraction, body);
        extract_loaded_names(extraction, body);
        add_body(extraction, body);
    }
}

/* They are there even if no unit makes such an object. */
static void lower_class(struct extraction *extraction, CXCursor record)
{
    ir_body_vec bodies = {0};
    lower_for_class(extraction->lowering, &(struct demand){DEMAND_TABLES, record},
                    &extraction->scratch, &bodies);
    VEC_EACH (table, &bodies)
        add_symbol_of_body(extraction, *table);
    if (has_implicit_destructor(extraction->lowering, record)) {
        struct unit *unit = extraction->unit;
        struct unit_symbol destructor =
            special_symbol(unit, unit_symbol_of(unit, record), SPECIAL_DESTRUCTOR);
        add_symbol(extraction, extraction->file->reading, &destructor);
        lower_for_class(extraction->lowering,
                        &(struct demand){DEMAND_SPECIAL, record, SPECIAL_DESTRUCTOR},
                        &extraction->scratch, &bodies);
    }
    VEC_EACH (body, &bodies)
        add_body(extraction, *body);
}

static void extract_tree(struct extraction *extraction, const struct ast *root)
{
    struct unit *unit = extraction->unit;
    CXCursor cursor = root->cursor;
    if (was_walked(extraction, root))
        return;
    bool is_defined = needs_lowering(extraction->lowering, cursor);
    symbol_id function = is_function_kind(root->kind) && clang_isCursorDefinition(cursor)
                             ? unit_symbol_of(unit, cursor)->id
                             : 0;
    if (function && !unit->is_cxx && extraction->file->reading->error_offsets.count)
        extract_nested_functions(extraction, root);
    const char *written_name = walk(extraction, root, function);
    if (is_defined)
        lower(extraction, root, written_name);
    else if (unit->is_cxx && is_record_kind(root->kind) && clang_isCursorDefinition(cursor) &&
             !is_dependent(cursor) && !clang_Cursor_isAnonymousRecordDecl(cursor) &&
             libclang_reads_cxx())
        lower_class(extraction, cursor);
    unit->nested.count = 0;
}

void extract_declaration(struct extraction *extraction, CXCursor cursor)
{
    arena_reset(&extraction->scratch);
    extract_tree(extraction, ast_snapshot(cursor, &extraction->scratch));
}
