/* Names, strings and the constants that only the compiler can give. */
#include <string.h>

#include "base/strbuf.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

/* A definition rules that out, but not for a header that other programs include too. */
static bool may_be_undefined(struct lowering *lowering, CXCursor declaration)
{
    struct unit *unit = lowering->unit;
    const struct linkage *linkage = linkage_of(&lowering->linkages, declaration);
    if (!linkage->is_weak || linkage->target)
        return linkage->is_weakref;
    CXCursor first = clang_getCanonicalCursor(declaration);
    CXCursor definition = clang_getCursorDefinition(declaration);
    return clang_Cursor_isNull(definition) ||
           unit_place(unit, clang_getCursorLocation(first)).file !=
               unit_place(unit, clang_getCursorLocation(definition)).file;
}

/* Rules know a function, and keys a variable, by the name of what is really used. A label that
 * only adds to a name, as `send_v2` does to `send`, leaves it what it is. */
static const char *true_name_of(struct lowering *lowering, CXCursor declaration, const char *name)
{
    const struct linkage *linkage = linkage_of(&lowering->linkages, declaration);
    const char *other = linkage->target ? linkage->target : linkage->label;
    if (!other || is_inline_only(&lowering->linkages, other) ||
        (linkage->is_weak && linkage->target && declaration.kind != CXCursor_VarDecl))
        return name;
    const CXCursor *known = declaration_linked_as(&lowering->linkages, other);
    if (known && is_defined_by(*known))
        return unit_symbol_of(lowering->unit, *known)->name;
    return linkage->target || !strstr(other, name) ? other : name;
}

const struct ir_global *global_of(struct lowering *lowering, CXCursor declaration)
{
    const struct unit_symbol *symbol = symbol_meant_by(lowering->unit, declaration);
    if (!symbol)
        return NULL;
    struct ir_global *global = map_get(&lowering->globals, (uintptr_t)symbol);
    if (global)
        return global;
    global = ARENA_NEW(&lowering->arena, struct ir_global);
    *global = (struct ir_global){symbol->id,
                                 symbol->scope ? symbol->full_name
                                               : true_name_of(lowering, declaration, symbol->name),
                                 may_be_undefined(lowering, declaration)};
    map_put(&lowering->globals, (uintptr_t)symbol, global);
    return global;
}

static const struct ir_expr *lower_enumerator(struct builder *b, const struct ast *node,
                                              CXCursor declaration)
{
    const struct ir_type *type = type_of(b, node);
    uint64_t value = type->is_signed ? (uint64_t)clang_getEnumConstantDeclValue(declaration)
                                     : clang_getEnumConstantDeclUnsignedValue(declaration);
    struct ir_expr *constant = make_constant(b, type, position_of(b, node), value);
    constant->constant.origin = IR_CONST_ENUMERATOR;
    constant->constant.name = take_string(b->arena, clang_getCursorSpelling(declaration));
    return constant;
}

/* The value of a `static const` number, where it is read. */
static const struct ir_expr *constant_variable(struct builder *b, const struct ast *node,
                                               CXCursor declaration, const struct ir_expr *object)
{
    const struct ast *user = node->parent;
    while (user->kind == CXCursor_ParenExpr)
        user = user->parent;
    uint64_t value;
    if (!object->type->is_const || object->type->is_volatile || !ir_is_integer(object->type) ||
        !is_implicit_cast(user) ||
        (clang_getCursorLinkage(declaration) == CXLinkage_External && !is_cxx(b)) ||
        !evaluate(node, &value))
        return object;
    struct ir_expr *constant = make_constant(b, object->type, object->pos, value);
    constant->constant.name = object->global->name;
    return constant;
}

const struct ir_type *static_type_of(struct builder *b, const struct ast *node,
                                     CXCursor declaration)
{
    const struct ir_type *type = type_of(b, node);
    bool is_own_text =
        b->is_shared && type->kind == IR_TYPE_ARRAY && type->target->size == 1 &&
        clang_getCursorLinkage(declaration) == CXLinkage_NoLinkage &&
        clang_Cursor_getVarDeclInitializer(declaration).kind == CXCursor_StringLiteral;
    return is_own_text ? &text_type : type;
}

const struct ir_expr *make_global(struct builder *b, CXCursor declaration, struct ir_pos pos)
{
    const struct ir_type *type = type_from(b->types, clang_getCursorType(declaration));
    bool is_function = is_function_kind(declaration.kind);
    if (is_function && is_cxx(b))
        demand(b->lowering, (struct demand){DEMAND_FUNCTION, declaration});
    struct ir_expr *expr =
        make_expr(b, is_function ? IR_FUNCTION : IR_GLOBAL,
                  is_function ? pointer_to(b->types, type) : type, pos, NULL, NULL);
    expr->global = global_of(b->lowering, declaration);
    return expr;
}

void bind_name(struct builder *b, CXCursor declaration, const struct ir_expr *meaning)
{
    map_put(&b->variables, (uintptr_t)declaration.data[0], (void *)meaning);
}

const struct ir_expr *variable_for(struct builder *b, CXCursor declaration, struct ir_pos pos)
{
    const struct ir_expr *variable = map_get(&b->variables, (uintptr_t)declaration.data[0]);
    if (!variable || (variable->kind != IR_LOCAL && !(is_cxx(b) && ir_is_lvalue(variable))))
        return variable;
    struct ir_expr *use = copy_expr(b, variable);
    use->pos = pos;
    return use;
}

const struct ir_expr *lower_name(struct builder *b, const struct ast *node)
{
    CXCursor declaration = clang_getCursorReferenced(node->cursor);
    if (declaration.kind == CXCursor_EnumConstantDecl)
        return lower_enumerator(b, node, declaration);

    if (map_find(&b->variables, (uintptr_t)declaration.data[0]))
        return variable_for(b, declaration, position_of(b, node));

    const struct ir_global *global = global_of(b->lowering, declaration);
    if (!global) { /* a static local's initializer may name a `const` local */
        const struct ir_expr *constant = lower_constant(b, node);
        return constant ? constant : emit_opaque(b, node, "a name that is not declared");
    }
    if (is_function_kind(declaration.kind))
        return make_global(b, declaration, position_of(b, node));
    struct ir_expr *object = make_expr(b, IR_GLOBAL, static_type_of(b, node, declaration),
                                       position_of(b, node), NULL, NULL);
    object->global = global;
    return constant_variable(b, node, declaration, object);
}

/* Undoes clang's escapes in place: a letter, or three octal digits. */
static uint32_t unescape(char *text)
{
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    char *out = text;
    for (const char *in = text + 1; in[0] && in[1]; in++) {
        if (*in != '\\') {
            *out++ = *in;
        } else if (strspn(++in, "01234567") >= 3) {
            *out++ = (char)((in[0] - '0') << 6 | (in[1] - '0') << 3 | (in[2] - '0'));
            in += 2;
        } else {
            const char *letter = strchr(letters, *in);
            *out++ = letter ? controls[letter - letters] : *in;
        }
    }
    *out = '\0';
    return (uint32_t)(out - text);
}

/* pr_fmt leaves no trace where it adds nothing, so any string that passes through a macro may be
 * another one for another includer. */
static bool may_come_from_includer(struct builder *b, const struct ast *node)
{
    if (!b->is_shared)
        return false;
    struct ir_pos pos = expansion_of(b, node);
    return is_name_at(b, pos) && !is_spelled_at(b, pos, "__func__");
}

/* The compilers differ in __PRETTY_FUNCTION__. What `#` makes of Latin-1 shows the blanks and the
 * UTF-8 of indexer/dialect.h. */
static bool may_differ_in_gcc(struct builder *b, const struct ast *node, const char *text)
{
    if (ends_with(text, ")\"") && !strcmp(first_token_of(b, node), "__PRETTY_FUNCTION__"))
        return true;
    struct source_texts *texts = b->lowering->unit->texts;
    if (!strstr(text, "\\3") || !texts || !b->file ||
        !source_text_of(texts, b->file->location)->has_strays)
        return false;
    CXFile written_in;
    clang_getSpellingLocation(clang_getCursorLocation(node->cursor), &written_in, NULL, NULL, NULL);
    return !written_in;
}

const struct ir_expr *lower_string(struct builder *b, const struct ast *node)
{
    if (may_come_from_includer(b, node))
        return make_expr(b, IR_STRING, &text_type, expansion_of(b, node), NULL, NULL);
    const struct ir_type *type = type_of(b, node);
    if (type->kind != IR_TYPE_ARRAY)
        type = &text_type;
    struct ir_expr *string = make_expr(b, IR_STRING, type, position_of(b, node), NULL, NULL);
    char *text = strchr(take_string(b->arena, clang_getCursorSpelling(node->cursor)), '"');
    /* __FILE__ is the path by which the includer reached the header. */
    if (text && b->header_name && strstr(text, b->header_name) &&
        is_name_at(b, expansion_of(b, node)))
        return make_expr(b, IR_STRING, &text_type, expansion_of(b, node), NULL, NULL);
    if (text && may_differ_in_gcc(b, node, text))
        return make_expr(b, IR_STRING, &text_type, string->pos, NULL, NULL);
    if (text && type->target->size == 1) {
        string->string.length = unescape(text);
        string->string.bytes = text;
    }
    return string;
}

/* "ib_qp.device", or NULL if the node names no member. */
static const char *offsetof_name(struct builder *b, const struct ast *node)
{
    struct strbuf name = {0};
    AST_EACH_CHILD (child, node) {
        uint64_t index;
        if (name.length && is_expression(child) && evaluate(child, &index))
            strbuf_printf(&name, "[%llu]", (unsigned long long)index);
        const struct ir_field *field =
            child->kind == CXCursor_MemberRef
                ? field_from(b->types, clang_getCursorReferenced(child->cursor))
                : NULL;
        if (field)
            strbuf_printf(&name, "%s.%s", name.length ? "" : field->owner, field->name);
    }
    return name.length ? strbuf_finish(&name, b->arena) : NULL;
}

/* `__LINE__` in a macro's body is a number that is spelled in no file, and is a line of the use. */
static bool is_line_number(struct builder *b, const struct ast *node, const struct ir_expr *number)
{
    uint64_t value = number->constant.value;
    if (node->kind != CXCursor_IntegerLiteral || value < number->pos.line ||
        number->type->size != 4 || !number->type->is_signed)
        return false;
    CXFile file;
    clang_getSpellingLocation(clang_getCursorLocation(node->cursor), &file, NULL, NULL, NULL);
    return !file && (value <= end_of(b, node).line || value <= last_line_of_use(b, number->pos));
}

const struct ir_expr *lower_constant(struct builder *b, const struct ast *node)
{
    uint64_t value;
    if (!evaluate(node, &value))
        return NULL;
    const struct ast *operand =
        node->kind == CXCursor_UnaryExpr && node->last ? unwrapped(node->last) : NULL;
    if (operand && operand->kind == CXCursor_StringLiteral &&
        may_differ_in_gcc(b, operand,
                          take_string(b->arena, clang_getCursorSpelling(operand->cursor))))
        return NULL;
    struct ir_expr *constant = make_constant(b, type_of(b, node), position_of(b, node), value);
    if (node->kind == CXCursor_UnaryExpr)
        constant->constant.origin = IR_CONST_SIZEOF;
    if (node->kind == CXCursor_UnexposedExpr && (constant->constant.name = offsetof_name(b, node)))
        constant->constant.origin = IR_CONST_OFFSETOF;
    if (is_line_number(b, node, constant)) {
        constant->constant.origin = IR_CONST_MACRO;
        constant->constant.name = "__LINE__";
    }
    return constant;
}
