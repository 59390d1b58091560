/* Types and expressions as C-like text. */
#include "ir/print.h"

#include <inttypes.h>
#include <string.h>

#include "ir/opcodes.h"
#include "ir/walk.h"

/* How many definitions of hidden locals one text may unfold; they can be cyclic. */
enum {
    UNFOLD_LIMIT = 16
};

struct printer {
    struct strbuf *out;
    const struct ir_body *body;
    enum ir_style style;
    unsigned unfolded;
};

static void print_base_type(struct strbuf *out, const struct ir_type *type)
{
    static const char *const words[IR_TYPE_KIND_COUNT] = {
        [IR_TYPE_VOID] = "void",     [IR_TYPE_BOOL] = "bool",   [IR_TYPE_INT] = "enum",
        [IR_TYPE_STRUCT] = "struct", [IR_TYPE_UNION] = "union", [IR_TYPE_OTHER] = "other",
    };
    int64_t bits = type->size > 0 && type->size <= 16 ? type->size * 8 : 0;
    if (type->kind == IR_TYPE_FLOAT)
        strbuf_printf(out, "f%" PRId64, bits);
    else if (type->kind == IR_TYPE_INT && !type->name)
        strbuf_printf(out, "%c%" PRId64, type->is_signed ? 's' : 'u', bits);
    else if (type->name)
        strbuf_printf(out, "%s %s", words[type->kind], type->name);
    else
        strbuf_puts(out, words[type->kind]);
}

void ir_print_type(struct strbuf *out, const struct ir_type *type)
{
    if (!type->target || type->typedefs) {
        strbuf_puts(out, type->is_const ? "const " : "");
        strbuf_puts(out, type->is_volatile ? "volatile " : "");
        if (type->typedefs)
            strbuf_add(out, type->typedefs, strcspn(type->typedefs, " "));
        else
            print_base_type(out, type);
        return;
    }
    ir_print_type(out, type->target);
    if (type->kind == IR_TYPE_POINTER)
        strbuf_puts(out, ends_with(strbuf_text(out), "*") ? "*" : " *");
    else if (type->kind == IR_TYPE_FUNCTION)
        strbuf_puts(out, "()");
    else if (type->size >= 0 && type->target->size > 0)
        strbuf_printf(out, "[%" PRId64 "]", type->size / type->target->size);
    else
        strbuf_puts(out, "[]");
}

void ir_print_string(struct strbuf *out, const char *bytes, size_t length)
{
    static const char escaped[] = "\"\\\n\t\r";
    static const char letters[] = "\"\\ntr";
    strbuf_putc(out, '"');
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        const char *special = byte ? strchr(escaped, byte) : NULL;
        if (special)
            strbuf_printf(out, "\\%c", letters[special - escaped]);
        else if (byte < ' ' || byte > '~')
            strbuf_printf(out, "\\%03o", byte);
        else
            strbuf_putc(out, (char)byte);
    }
    strbuf_putc(out, '"');
}

static void print_expr(struct printer *printer, const struct ir_expr *expr, unsigned precedence);

/* The definition to show in place of a local that the user did not name. */
static const struct ir_insn *hidden_definition(const struct printer *printer,
                                               const struct ir_expr *expr)
{
    if (printer->style != IR_AS_SOURCE || expr->kind != IR_LOCAL ||
        printer->unfolded >= UNFOLD_LIMIT)
        return NULL;
    const struct ir_local *local = &printer->body->locals[expr->local];
    return !local->name || local->from_macro ? local->definition : NULL;
}

static bool is_decay(const struct ir_expr *expr)
{
    return expr->kind == IR_ADDRESS && expr->left->type->kind == IR_TYPE_ARRAY;
}

/* Skips the nodes that the source does not show. */
static const struct ir_expr *visible(struct printer *printer, const struct ir_expr *expr)
{
    while (printer->style == IR_AS_SOURCE) {
        const struct ir_insn *definition = hidden_definition(printer, expr);
        if (definition && definition->kind == IR_ASSIGN) {
            printer->unfolded++;
            expr = definition->value;
        } else if ((expr->kind == IR_CAST && !expr->is_explicit) || is_decay(expr)) {
            expr = expr->left;
        } else {
            break;
        }
    }
    return expr;
}

static void print_constant(struct printer *printer, const struct ir_expr *expr, unsigned precedence)
{
    struct strbuf *out = printer->out;
    const char *name = expr->constant.name;
    uint64_t value = expr->constant.value;
    if (name && printer->style == IR_AS_SOURCE) {
        const char *dot = strchr(name, '.');
        if (expr->constant.origin == IR_CONST_OFFSETOF && dot)
            strbuf_printf(out, "offsetof(%.*s, %s)", (int)(dot - name), name, dot + 1);
        else
            strbuf_printf(out, precedence > IR_BINDS_OR && strchr(name, '|') ? "(%s)" : "%s", name);
        return;
    }
    if (expr->type->kind == IR_TYPE_POINTER && value == 0)
        strbuf_puts(out, "NULL");
    else if (expr->type->is_signed || expr->type->kind == IR_TYPE_POINTER)
        strbuf_printf(out, "%" PRId64, (int64_t)value);
    else
        strbuf_printf(out, value > UINT16_MAX ? "%#" PRIx64 : "%" PRIu64, value);
    if (name && strcmp(name, "NULL") != 0)
        strbuf_printf(out, "{%s}", name);
    else if (expr->constant.origin == IR_CONST_SIZEOF && printer->style == IR_EXACT)
        strbuf_puts(out, "{sizeof}");
}

static void print_call(struct printer *printer, const struct ir_call *call)
{
    bool as_written = printer->style == IR_AS_SOURCE && call->callee->kind == IR_FUNCTION &&
                      !call->is_cleanup && call->written_arg_count > 0;
    if (as_written)
        strbuf_puts(printer->out, call->written_as);
    else
        print_expr(printer, call->callee, IR_BINDS_POSTFIX);
    strbuf_putc(printer->out, '(');
    for (uint32_t i = 0; i < (as_written ? call->written_arg_count : call->arg_count); i++) {
        strbuf_puts(printer->out, i ? ", " : "");
        if (as_written)
            strbuf_puts(printer->out, call->written_args[i]);
        else
            print_expr(printer, call->args[i], 0);
    }
    strbuf_putc(printer->out, ')');
}

static void print_local(struct printer *printer, const struct ir_expr *expr)
{
    const struct ir_insn *definition = hidden_definition(printer, expr);
    const struct ir_local *local = &printer->body->locals[expr->local];
    if (definition) {
        printer->unfolded++;
        print_call(printer, definition->call);
    } else if (printer->style == IR_AS_SOURCE) {
        strbuf_puts(printer->out, local->name ? local->name : "(...)");
    } else if (local->name && !local->from_macro) {
        strbuf_puts(printer->out, local->name);
    } else {
        strbuf_printf(printer->out, "%s%%%u", local->name ? local->name : "", expr->local);
    }
}

static void print_element(struct printer *printer, const struct ir_expr *expr)
{
    print_expr(printer, expr->left, IR_BINDS_POSTFIX);
    strbuf_putc(printer->out, '[');
    print_expr(printer, expr->right, 0);
    strbuf_putc(printer->out, ']');
}

/* *(p + i) reads better as p[i]. */
static bool is_subscript(const struct ir_expr *expr)
{
    return expr->kind == IR_DEREF && expr->left->kind == IR_POINTER_ADD && expr->left->scale >= 0;
}

/* The local of `*reference`, which the source writes without the star; else NULL. */
static const struct ir_local *reference_in(const struct printer *printer,
                                           const struct ir_expr *expr)
{
    const struct ir_expr *pointer = expr->kind == IR_DEREF ? expr->left : expr;
    while (pointer->kind == IR_CAST && !pointer->is_explicit)
        pointer = pointer->left;
    const struct ir_local *local =
        pointer->kind == IR_LOCAL ? &printer->body->locals[pointer->local] : NULL;
    return printer->style == IR_AS_SOURCE && expr->kind == IR_DEREF && local &&
                   local->is_reference && local->name
               ? local
               : NULL;
}

static void print_member(struct printer *printer, const struct ir_expr *expr)
{
    const struct ir_expr *record = visible(printer, expr->left);
    const struct ir_local *reference = reference_in(printer, record);
    bool is_arrow = record->kind == IR_DEREF && !is_subscript(record) && !reference;
    const struct ir_expr *left = is_arrow ? record->left : record;
    /* A smart pointer or an iterator is followed as it is. */
    if (printer->style == IR_AS_SOURCE && is_arrow && left->kind == IR_MEMBER &&
        left->field->name && !strcmp(left->field->name, "get()"))
        left = left->left;
    if (!reference || strcmp(reference->name, "this") != 0) {
        print_expr(printer, left, IR_BINDS_POSTFIX);
        strbuf_puts(printer->out, is_arrow ? "->" : ".");
    }
    strbuf_puts(printer->out, expr->field->name);
}

static void print_operator(struct printer *printer, const struct ir_expr *expr)
{
    const struct ir_opcode *opcode = &ir_opcodes[expr->kind];
    if (expr->kind == IR_CAST) {
        strbuf_putc(printer->out, '(');
        ir_print_type(printer->out, expr->type);
        strbuf_putc(printer->out, ')');
    } else if (!expr->right) {
        strbuf_puts(printer->out, opcode->text);
    }
    print_expr(printer, expr->left, opcode->precedence);
    if (!expr->right)
        return;
    bool subtracts = expr->kind == IR_POINTER_ADD && expr->scale < 0;
    strbuf_printf(printer->out, " %s ", subtracts ? "-" : opcode->text);
    print_expr(printer, expr->right, opcode->precedence + 1);
}

static void print_expr(struct printer *printer, const struct ir_expr *expr, unsigned precedence)
{
    expr = visible(printer, expr);
    if (is_subscript(expr)) {
        print_element(printer, expr->left);
        return;
    }
    if (reference_in(printer, expr) && strcmp(reference_in(printer, expr)->name, "this") != 0) {
        strbuf_puts(printer->out, reference_in(printer, expr)->name);
        return;
    }
    bool in_parentheses = ir_opcodes[expr->kind].precedence < precedence;
    strbuf_puts(printer->out, in_parentheses ? "(" : "");
    switch (expr->kind) {
    case IR_UNKNOWN:
        strbuf_putc(printer->out, '?');
        break;
    case IR_CONST:
        print_constant(printer, expr, precedence);
        break;
    case IR_FUNCTION:
    case IR_GLOBAL:
        strbuf_puts(printer->out, expr->global->name);
        break;
    case IR_STRING:
        if (expr->string.bytes)
            ir_print_string(printer->out, expr->string.bytes, expr->string.length);
        else
            strbuf_puts(printer->out, "\"...\"?");
        break;
    case IR_LOCAL:
        print_local(printer, expr);
        break;
    case IR_MEMBER:
        print_member(printer, expr);
        break;
    case IR_INDEX:
        print_element(printer, expr);
        break;
    default:
        print_operator(printer, expr);
        break;
    }
    strbuf_puts(printer->out, in_parentheses ? ")" : "");
}

void ir_print_expr(struct strbuf *out, const struct ir_body *body, const struct ir_expr *expr,
                   enum ir_style style)
{
    print_expr(&(struct printer){.out = out, .body = body, .style = style}, expr, 0);
}

void ir_print_call(struct strbuf *out, const struct ir_body *body, const struct ir_call *call,
                   enum ir_style style)
{
    print_call(&(struct printer){.out = out, .body = body, .style = style}, call);
}

char *ir_expr_text(struct arena *arena, const struct ir_body *body, const struct ir_expr *expr)
{
    struct strbuf text = {0};
    ir_print_expr(&text, body, expr, IR_AS_SOURCE);
    return strbuf_finish(&text, arena);
}
