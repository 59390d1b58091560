/* Uses of names in code. A use stands where its name is written. One from a macro's body stands at
 * the macro, as `implied`, if a reader would look for it there: a call, a function's address, a
 * pasted name, or a member or variable that is written or stands behind an alias. */
#include "indexer/extract/roles.h"
#include "indexer/extract/rows.h"

static struct macro_use *macro_use_at(struct place place)
{
    return place.file && place.file->reading
               ? map_get(&place.file->reading->uses_by_offset, place.offset)
               : NULL;
}

static bool is_pasted(CXSourceLocation location)
{
    CXFile file;
    clang_getSpellingLocation(location, &file, NULL, NULL, NULL);
    return !file;
}

/* An object-like macro that gives only numbers has the roles of a constant. */
static void note_expansion(struct macro_use *use, const struct ast *node, bool is_number)
{
    if (!use || use->is_function_like)
        return;
    use->gives_more |= !is_number;
    if (!is_number || (use->gives_number && use->role_as_constant != ROLE_READ))
        return;
    use->gives_number = true;
    use->role_as_constant = role_of_constant(node);
}

void extract_local(struct extraction *extraction, struct place place, CXCursor declaration)
{
    struct unit *unit = extraction->unit;
    CXString name = clang_getCursorSpelling(declaration);
    const char *text = clang_getCString(name);
    if (text && *text && is_written_at(unit, place, text))
        add_local_use(extraction, place,
                      unit_place(unit, clang_getCursorLocation(declaration)).line);
    clang_disposeString(name);
}

static enum ref_role role_of(const struct ast *node, const struct unit_symbol *symbol)
{
    switch (symbol->kind) {
    case KIND_FUNCTION:
        return node->kind == CXCursor_CallExpr ||
                       (symbol->scope && starts_with(symbol->name, "operator"))
                   ? ROLE_CALL
                   : role_of_function(node);
    case KIND_ENUMERATOR:
        return role_of_constant(node);
    case KIND_VARIABLE:
        return role_of_object(node);
    case KIND_MEMBER:
        if (node->kind == CXCursor_MemberRefExpr)
            return role_of_object(node);
        if (node->parent->kind == CXCursor_Constructor ||
            node->parent->kind == CXCursor_FunctionTemplate)
            return ROLE_WRITE;
        /* A designator, or a member in offsetof(). */
        return node->parent->parent && node->parent->parent->kind == CXCursor_InitListExpr &&
                       node->parent->last->kind != CXCursor_MemberRef &&
                       node->parent->first->kind != CXCursor_TypeRef
                   ? ROLE_WRITE
                   : ROLE_ADDRESS;
    default:
        return ROLE_TYPE;
    }
}

static bool is_worth_implying(const struct ast *node, const struct unit_symbol *symbol,
                              CXSourceLocation location, const struct macro_use *use,
                              bool is_evaluated)
{
    if (symbol->kind == KIND_FUNCTION)
        return is_evaluated && !starts_with(symbol->name, "__builtin_") &&
               !starts_with(symbol->name, "__compiletime_");
    if (symbol->kind == KIND_VARIABLE && (symbol->owner || starts_with(symbol->name, "__UNIQUE")))
        return false;
    if (symbol->kind == KIND_VARIABLE || symbol->kind == KIND_MEMBER)
        if ((use && !use->is_function_like) || (is_evaluated && node->kind != CXCursor_MemberRef &&
                                                role_of_object(node) == ROLE_WRITE))
            return true;
    return is_pasted(location);
}

/* Without the precompiled header, the compiler would not have known this name. */
static void check_declared(struct extraction *extraction, const struct unit_symbol *symbol,
                           CXCursor declaration)
{
    struct unit *unit = extraction->unit;
    if (!unit->borrowed || extraction->file->is_system || starts_with(symbol->name, "__builtin_") ||
        !map_add(&extraction->checked, symbol->id))
        return;
    bool borrowed = is_borrowed(unit, symbol->home);
    if (symbol->is_unbound && (symbol->kind == KIND_FUNCTION || symbol->kind == KIND_VARIABLE)) {
        CXCursor first = clang_getCanonicalCursor(declaration);
        borrowed = is_borrowed(unit, unit_place(unit, clang_getCursorLocation(first)).file) &&
                   is_borrowed(unit, unit_place(unit, clang_getCursorLocation(declaration)).file);
    }
    if (borrowed)
        extraction->borrowed_name = symbol->name;
}

static void extract_name(struct extraction *extraction, const struct ast *node, symbol_id function,
                         bool is_evaluated)
{
    struct unit *unit = extraction->unit;
    CXCursor declaration = clang_getCursorReferenced(node->cursor);
    CXSourceLocation location = clang_getCursorLocation(node->cursor);
    struct place place = unit_place(unit, location);
    if (declaration.kind == CXCursor_OverloadedDeclRef &&
        clang_getNumOverloadedDecls(declaration) == 1)
        declaration = clang_getOverloadedDecl(declaration, 0);
    const struct unit_symbol *symbol =
        unit->is_cxx ? written_symbol_of(unit, declaration) : symbol_meant_by(unit, declaration);
    struct macro_use *use = is_in_expansion(location) ? macro_use_at(place) : NULL;

    if (node->kind != CXCursor_TypeRef)
        note_expansion(use, node, symbol && symbol->kind == KIND_ENUMERATOR);
    if (!symbol) {
        if (!use && !clang_Cursor_isNull(declaration))
            extract_local(extraction, place, declaration);
        return;
    }
    if (!symbol->name[0] || symbol->is_unnamed)
        return;
    check_declared(extraction, symbol, declaration);
    link_mention(extraction, symbol, declaration);

    bool is_implied = node->kind == CXCursor_CallExpr || !is_written_at(unit, place, symbol->name);
    if (is_implied && symbol->scope && symbol->home && symbol->home->is_system)
        return;
    if (!is_implied || is_worth_implying(node, symbol, location, use, is_evaluated))
        add_ref(extraction, place, symbol,
                (struct part_ref){.function = function,
                                  .role = role_of(node, symbol),
                                  .is_implied = is_implied,
                                  .is_also_read = (symbol->kind == KIND_MEMBER ||
                                                   symbol->kind == KIND_VARIABLE) &&
                                                  is_written_and_read(node)});
    else if (symbol->home && symbol->home->is_main)
        extraction->file->reading->is_private = true;
}

static bool is_written_constructor(CXCursor function)
{
    return function.kind == CXCursor_Constructor &&
           !clang_equalLocations(clang_getCursorLocation(function),
                                 clang_getCursorLocation(clang_getCursorSemanticParent(function)));
}

void extract_reference(struct extraction *extraction, const struct ast *node, symbol_id function,
                       bool is_evaluated)
{
    switch (node->kind) {
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_MemberRef:
    case CXCursor_TypeRef:
    case CXCursor_LabelRef:
    case CXCursor_TemplateRef:
    case CXCursor_VariableRef:
        extract_name(extraction, node, function, is_evaluated);
        break;
    case CXCursor_CallExpr: /* a constructor is called without its name */
        if (extraction->unit->is_cxx &&
            is_written_constructor(clang_getCursorReferenced(node->cursor)))
            extract_name(extraction, node, function, is_evaluated);
        break;
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_StringLiteral:
    case CXCursor_InitListExpr:
    case CXCursor_CompoundStmt: {
        CXSourceLocation location = clang_getCursorLocation(node->cursor);
        if (is_in_expansion(location))
            note_expansion(macro_use_at(unit_place(extraction->unit, location)), node,
                           node->kind == CXCursor_IntegerLiteral ||
                               node->kind == CXCursor_CharacterLiteral);
        break;
    }
    default:
        break;
    }
}
