/* Whole bodies and layouts as text: one instruction a line, behind its source line. */
#include <inttypes.h>

#include "ir/print.h"

static void dump_expr(struct strbuf *out, const struct ir_body *body, const char *before,
                      const struct ir_expr *expr)
{
    strbuf_puts(out, before);
    ir_print_expr(out, body, expr, IR_EXACT);
}

static void dump_call(struct strbuf *out, const struct ir_body *body, const struct ir_insn *insn)
{
    const struct ir_call *call = insn->call;
    if (insn->target) {
        dump_expr(out, body, "", insn->target);
        strbuf_puts(out, " = ");
    }
    strbuf_puts(out, call->is_cleanup ? "cleanup " : call->cast_to_void ? "(void)" : "");
    ir_print_call(out, body, call, IR_EXACT);
    if (!call->from_macro)
        return;
    strbuf_printf(out, "  // %s", call->written_as);
    for (uint32_t i = 0; i < call->written_arg_count; i++)
        strbuf_printf(out, "%s%s", i ? ", " : "(", call->written_args[i]);
    strbuf_puts(out, call->written_arg_count ? ")" : "");
}

static void dump_insn(struct strbuf *out, const struct ir_body *body, const struct ir_insn *insn)
{
    static const char *const words[IR_INSN_KIND_COUNT] = {
        [IR_ASSIGN] = "",    [IR_ZERO] = "zero ",       [IR_DECLARE] = "declare ",
        [IR_EVAL] = "eval ", [IR_CLOBBER] = "clobber ",
    };
    strbuf_printf(out, "%6u  ", insn->pos.line);
    if (insn->kind == IR_CALL)
        dump_call(out, body, insn);
    else if (insn->kind == IR_OPAQUE)
        strbuf_printf(out, "opaque: %s", insn->reason);
    else if (insn->target || insn->value)
        dump_expr(out, body, words[insn->kind], insn->target ? insn->target : insn->value);
    else
        strbuf_puts(out, "clobber memory");
    if (insn->kind == IR_ASSIGN)
        dump_expr(out, body, " = ", insn->value);
    strbuf_putc(out, '\n');
}

static void dump_case_value(struct strbuf *out, const char *before, const struct ir_block *block,
                            uint64_t value)
{
    strbuf_printf(out, block->value->type->is_signed ? "%s%" PRId64 : "%s%" PRIu64, before, value);
}

static void dump_cases(struct strbuf *out, const struct ir_block *block)
{
    for (uint32_t i = 0; i + 1 < block->next_count; i++) {
        dump_case_value(out, "\n          ", block, block->cases[i].low);
        if (block->cases[i].high != block->cases[i].low)
            dump_case_value(out, " ... ", block, block->cases[i].high);
        strbuf_printf(out, ": b%u", block->next[i]);
    }
    strbuf_printf(out, "\n          default: b%u", block->next[block->next_count - 1]);
}

static void dump_exit(struct strbuf *out, const struct ir_body *body, const struct ir_block *block)
{
    static const char *const words[IR_EXIT_KIND_COUNT] = {
        [IR_JUMP] = "goto",       [IR_BRANCH] = "if",      [IR_SWITCH] = "switch",
        [IR_ANY] = "goto any of", [IR_RETURN] = "return",  [IR_UNREACHABLE] = "unreachable",
        [IR_THROW] = "throw",     [IR_MAY_THROW] = "goto",
    };
    strbuf_printf(out, "%6u  %s", block->exit_pos.line, words[block->exit]);
    if (block->value)
        dump_expr(out, body, " ", block->value);
    if (block->exit == IR_SWITCH && block->value)
        dump_cases(out, block);
    else if (block->exit == IR_BRANCH)
        strbuf_printf(out, " then b%u else b%u", block->next[0], block->next[1]);
    else if (block->exit == IR_MAY_THROW)
        strbuf_printf(out, " b%u, %s b%u", block->next[0],
                      block->origin == IR_FROM_CATCH ? "if not caught" : "if it throws",
                      block->next[1]);
    else
        for (uint32_t i = 0; i < block->next_count; i++)
            strbuf_printf(out, " b%u", block->next[i]);
    strbuf_putc(out, '\n');
}

static void dump_locals(struct strbuf *out, const struct ir_body *body)
{
    for (uint32_t i = 0; i < body->local_count; i++) {
        const struct ir_local *local = &body->locals[i];
        struct ir_expr use = {.kind = IR_LOCAL, .type = local->type, .local = i};
        dump_expr(out, body, i < body->param_count ? "  param " : "  local ", &use);
        strbuf_puts(out, ": ");
        ir_print_type(out, local->type);
        strbuf_puts(out, local->address_taken ? ", address taken\n" : "\n");
    }
}

void ir_dump_body(struct strbuf *out, const struct ir_body *body)
{
    strbuf_printf(out, "%s%s%s %s: ", body->is_static ? "static " : "",
                  body->is_inline ? "inline " : "",
                  body->is_initializer ? "initializer" : "function", body->name);
    ir_print_type(out, body->type);
    if (body->written_name)
        strbuf_printf(out, ", written as %s", body->written_name);
    strbuf_puts(out, body->is_variadic ? ", variadic" : "");
    strbuf_puts(out, body->is_weak ? ", weak" : "");
    strbuf_puts(out, body->is_exposed ? ", exposed" : "");
    strbuf_puts(out, body->has_errors ? ", has errors\n" : "\n");
    dump_locals(out, body);
    for (uint32_t i = 0; i < body->block_count; i++) {
        const struct ir_block *block = &body->blocks[i];
        strbuf_printf(out, "b%u:%s%s%s%s\n", i, block->label ? " " : "",
                      block->label ? block->label : "", block->is_loop_head ? " (loop)" : "",
                      i >= body->reachable_count ? " (dead)" : "");
        for (uint32_t j = 0; j < block->insn_count; j++)
            dump_insn(out, body, &block->insns[j]);
        if (!body->is_initializer)
            dump_exit(out, body, block);
    }
}

void ir_dump_layout(struct strbuf *out, const struct ir_layout *layout)
{
    strbuf_printf(out, "%s %s: %" PRIu64 " bytes\n", layout->is_union ? "union" : "struct",
                  layout->name, layout->size);
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const struct ir_field *field = &layout->fields[i];
        strbuf_printf(out, "%6" PRIu64 "  %s: ", field->bit_offset / 8, field->name);
        ir_print_type(out, field->type);
        if (field->bit_width)
            strbuf_printf(out, ", %u bits from bit %" PRIu64, field->bit_width,
                          field->bit_offset % 8);
        strbuf_puts(out, field->in_union ? ", in a union\n" : "\n");
    }
}
