/* byte-order: a big-endian value is converted before it meets a host value.
 *
 * A token is a member, such as immediate data, that a program may also treat as opaque at both
 * ends. Its uses are collected first, and judged by what the rest of the file or folder does. */
#include <string.h>

#include "ir/print.h"
#include "lint/value/checkers.h"
#include "lint/value/orders.h"
#include "lint/value/watch.h"

enum token_use {
    TOKEN_SENT_RAW = 1,
    TOKEN_READ = 2,
    TOKEN_CONVERTED = 4,
};

struct token_finding {
    struct lint_finding finding;
    const struct lint_function *function;
    bool needs_conversion_elsewhere; /* alone, it shows nothing */
};

struct byte_order {
    struct watch watch;
    const struct lint_rule *rule;
    struct order_facts facts;
    string_vec tokens, token_calls, mild_members;
    struct orders orders;
    struct map token_uses; /* file or folder -> token_use bits */
    VEC(struct token_finding) token_findings;
    const struct lint_function *function; /* the one being looked at */
};

static bool read_arguments(const struct yaml_node *map, struct strmap *out, struct error *err)
{
    if (map && !yaml_expect(map, YAML_MAP, err))
        return false;
    YAML_EACH (node, map) {
        int index = 0;

        if (!yaml_int(node, 0, API_MAX_ARGS - 1, &index, err))
            return false;
        strmap_entry(out, node->key)->number |= INT64_C(1) << index;
    }
    return true;
}

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {
        "big_types", "big_members", "host_members", "big_arguments", "host_arguments",
        "swaps",     "tokens",      "token_calls",  "mild_members",  NULL};
    struct byte_order *self = context;
    struct order_facts *facts = &self->facts;
    struct arena *arena = self->watch.lint->arena;
    const struct yaml_node *node = rule->settings;
    string_vec swaps = {0};

    /* The settings of all rules add up, and the first one reports. */
    self->rule = self->rule && (self->rule->is_built_in || !rule->is_built_in) ? self->rule : rule;
    if (!yaml_check_keys(node, KEYS, err) ||
        !yaml_strings(yaml_get(node, "big_types"), arena, &facts->big_types, err) ||
        !syntax_read_members(yaml_get(node, "big_members"), arena, &facts->big_members, err) ||
        !syntax_read_members(yaml_get(node, "host_members"), arena, &facts->host_members, err) ||
        !read_arguments(yaml_get(node, "big_arguments"), &facts->big_arguments, err) ||
        !read_arguments(yaml_get(node, "host_arguments"), &facts->host_arguments, err) ||
        !yaml_strings(yaml_get(node, "swaps"), arena, &swaps, err) ||
        !syntax_read_members(yaml_get(node, "tokens"), arena, &self->tokens, err) ||
        !yaml_strings(yaml_get(node, "token_calls"), arena, &self->token_calls, err) ||
        !syntax_read_members(yaml_get(node, "mild_members"), arena, &self->mild_members, err))
        return false;
    VEC_EACH (name, &swaps)
        strmap_put(&facts->swaps, *name, self);
    return true;
}

static void *configure(struct lint *lint, struct error *err)
{
    return watch_configure(lint, sizeof(struct byte_order), read_rule, err);
}

static unsigned order(const struct byte_order *self, const struct ir_expr *expr)
{
    return order_of(&self->orders, self->function->body, expr);
}

static bool is_among(const struct byte_order *self, const struct ir_expr *expr,
                     const string_vec *members)
{
    expr = syntax_resolve(self->function->body, expr);
    return expr->kind == IR_MEMBER && syntax_is_any_member(expr->field, members);
}

static bool is_token(const struct byte_order *self, const struct ir_expr *expr)
{
    const struct ir_insn *call = syntax_defining_call(self->function->body, expr);

    return is_among(self, expr, &self->tokens) ||
           (call && syntax_is_listed(&self->token_calls, syntax_call_name(call->call)));
}

/* A device's own structures are often dumped as they are; what the API hands out is for reading. */
static bool is_from_api(const struct byte_order *self, const struct ir_expr *expr)
{
    return is_among(self, expr, &self->facts.big_members) ||
           syntax_defining_call(self->function->body, expr);
}

/* A port or a key that a call has just returned is never kept as an opaque token. */
static bool is_short_result(const struct byte_order *self, const struct ir_expr *expr)
{
    const struct ir_insn *call = syntax_defining_call(self->function->body, expr);

    return call && call->target->type->size == 2 && !order_is_swap(&self->orders, call->call) &&
           order(self, expr) == ORDER_BIG;
}

static void note_token_use(struct byte_order *self, enum token_use use)
{
    map_entry(&self->token_uses, (uint64_t)self->function->file_id)->number |= use;
    map_entry(&self->token_uses, function_folder(self->function->function))->number |= use;
}

static const char *text_of(const struct byte_order *self, const struct ir_expr *expr)
{
    return ir_expr_text(self->watch.lint->arena, self->function->body, ir_strip_casts(expr));
}

static void report(struct byte_order *self, struct ir_pos pos, const char *message,
                   bool is_about_token, bool is_mild, bool needs_conversion_elsewhere)
{
    struct lint *lint = self->watch.lint;
    struct lint_finding finding = {self->rule, lint_place(self->function->body, pos), message,
                                   .is_note = is_mild};

    if (is_about_token)
        VEC_PUSH_IN(lint->arena, &self->token_findings,
                    (struct token_finding){finding, self->function, needs_conversion_elsewhere});
    else
        lint_report(lint, &finding);
}

static void report_big(struct byte_order *self, const struct ir_expr *big, struct ir_pos pos,
                       const char *use, bool needs_conversion_elsewhere)
{
    report(self, pos,
           arena_printf(self->watch.lint->arena, "'%s' is big-endian, but is %s without conversion",
                        text_of(self, big), use),
           is_token(self, big), is_among(self, big, &self->mild_members),
           needs_conversion_elsewhere);
}

static void check_operands(struct byte_order *self, const struct ir_expr *expr,
                           const struct ir_expr *big, const struct ir_expr *other)
{
    unsigned other_order = order(self, other);
    bool is_bitwise = expr->kind >= IR_AND && expr->kind <= IR_XOR;

    if (order(self, big) != ORDER_BIG)
        return;
    if (expr->kind == IR_INDEX || expr->kind == IR_POINTER_ADD)
        report_big(self, big, expr->pos, "used as an index", false);
    else if (expr->kind <= IR_MOD ||
             ((expr->kind == IR_SHL || expr->kind == IR_SHR) && is_token(self, big)))
        report_big(self, big, expr->pos, "used in arithmetic", false);
    else if (expr->kind >= IR_LT && expr->kind <= IR_GE &&
             (other_order & (ORDER_HOST | ORDER_PLAIN)))
        report_big(self, big, expr->pos, "compared by size", false);
    else if ((is_bitwise || is_comparison(expr->kind)) &&
             (other_order == ORDER_HOST ||
              (other_order && !(other_order & (ORDER_BIG | ORDER_SWAPPED)) && is_token(self, big))))
        report_big(self, big, expr->pos,
                   is_bitwise ? "masked with a host value" : "compared with a host value",
                   other_order != ORDER_HOST);
}

static void check_expr(void *context, const struct ir_expr *expr)
{
    struct byte_order *self = context;

    if (expr->kind == IR_INDEX || expr->kind == IR_POINTER_ADD) {
        check_operands(self, expr, expr->right, expr->left);
    } else if (expr->kind >= IR_ADD && expr->kind <= IR_GE) {
        check_operands(self, expr, expr->left, expr->right);
        check_operands(self, expr, expr->right, expr->left);
    } else if (expr->kind == IR_MEMBER && is_token(self, expr)) {
        note_token_use(self, TOKEN_READ);
    }
}

static void check_transfer(struct byte_order *self, const struct ir_expr *value, unsigned wanted,
                           const char *place, const struct ir_insn *insn, bool into_token)
{
    struct arena *arena = self->watch.lint->arena;
    unsigned given = order(self, value);
    bool is_raw = given && !(given & (ORDER_BIG | ORDER_SWAPPED));

    if (into_token && given && !is_token(self, value))
        note_token_use(self, is_raw ? TOKEN_SENT_RAW : TOKEN_CONVERTED);
    if (wanted == ORDER_HOST && given == ORDER_BIG)
        report_big(self, value, insn->pos, arena_printf(arena, "given to '%s'", place), false);
    else if (wanted == ORDER_BIG && (given == ORDER_HOST || (into_token && is_raw)))
        report(self, insn->pos,
               arena_printf(arena, "'%s' takes a big-endian value, but '%s' is in host order",
                            place, text_of(self, value)),
               into_token, insn->target && is_among(self, insn->target, &self->mild_members),
               false);
}

static void check_store(struct byte_order *self, const struct ir_insn *insn)
{
    const struct ir_body *body = self->function->body;
    unsigned wanted = order_wanted(&self->orders, body, insn->target);
    bool into_token = insn->target->kind == IR_MEMBER && is_token(self, insn->target);

    if (wanted)
        check_transfer(self, insn->value, wanted, text_of(self, insn->target), insn, into_token);
    else if (insn->target->kind != IR_LOCAL &&
             (is_token(self, insn->value) || is_short_result(self, insn->value)) &&
             order(self, insn->value) == ORDER_BIG &&
             !order_is_converted_later(&self->orders, body, insn->target))
        report_big(self, insn->value, insn->pos, "handed on", true);
    if (!into_token)
        ir_walk_expr(insn->target, check_expr, self);
}

/* The conversion for the argument after the format, counting from 0; '\0' if there is none. */
static char conversion_for(const struct ir_call *call, uint32_t wanted)
{
    const struct ir_expr *format = ir_strip_casts(call->args[call->param_count - 1]);
    const char *at = format->kind == IR_ADDRESS && ir_root(format->left)->kind == IR_STRING
                         ? ir_root(format->left)->string.bytes
                         : NULL;

    while (at && (at = strchr(at, '%'))) {
        size_t flags = strspn(++at, "0123456789#+-. lhzjt");

        if (!at[flags] || at[flags] == '*')
            break;
        if (at[flags] != '%' && at[flags] != 'm' && wanted-- == 0)
            return at[flags];
        at += flags + 1;
    }
    return '\0';
}

static void check_call(struct byte_order *self, const struct ir_insn *insn)
{
    const struct ir_call *call = insn->call;
    const char *name = syntax_call_name(call);

    if (syntax_is_listed(&self->token_calls, name) && insn->target)
        note_token_use(self, TOKEN_READ);
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const struct ir_expr *arg = call->args[i];
        unsigned wanted = order_wanted_by_call(&self->orders, call, i);
        char conversion = call->param_count && i >= call->param_count
                              ? conversion_for(call, i - call->param_count)
                              : '\0';

        ir_walk_expr(arg, check_expr, self);
        if (arg->type->kind != IR_TYPE_INT)
            continue;
        if (order_is_swap(&self->orders, call) && is_token(self, arg))
            note_token_use(self, TOKEN_CONVERTED);
        else if (wanted)
            check_transfer(self, arg, wanted, name, insn,
                           syntax_is_listed(&self->token_calls, name));
        else if (conversion &&
                 order(self, is_from_api(self, arg) ? ir_strip_casts(arg) : arg) == ORDER_BIG &&
                 strchr(is_from_api(self, arg) ? "diuxX" : "diu", conversion))
            report_big(self, arg, arg->pos, "printed as a number", false);
        else if (i < call->param_count &&
                 !reach_callee_body(self->watch.lint, syntax_callee(call)) && is_token(self, arg) &&
                 order(self, arg) == ORDER_BIG)
            report_big(self, arg, arg->pos, "handed on", true);
    }
}

static void check_exit(struct byte_order *self, const struct ir_block *block)
{
    if (!block->value)
        return;
    ir_walk_expr(block->value, check_expr, self);
    if (block->exit == IR_RETURN && block->value->type->size > 2 &&
        is_short_result(self, block->value) && !self->function->function->callers.count)
        report_big(self, block->value, block->exit_pos, "returned as a number", false);
    if (block->exit == IR_SWITCH && order(self, block->value) == ORDER_BIG)
        for (uint32_t i = 0; i + 1 < block->next_count; i++)
            if (block->cases[i].low && block->cases[i].low <= UINT8_MAX) {
                report_big(self, block->value, block->value->pos, "compared with host values",
                           false);
                return;
            }
}

static void check_function(struct byte_order *self)
{
    const struct ir_body *body = self->function->body;

    EACH_INSN (insn, body) {
        if (insn->kind == IR_CALL) {
            check_call(self, insn);
        } else if (insn->kind == IR_ASSIGN) {
            ir_walk_expr(insn->value, check_expr, self);
            if (insn->target->type->kind == IR_TYPE_INT)
                check_store(self, insn);
        }
    }
    for (uint32_t i = 0; i < body->reachable_count; i++)
        check_exit(self, &body->blocks[i]);
}

static bool is_token_finding_real(const struct byte_order *self, const struct token_finding *held)
{
    const struct map_entry *file = map_find(&self->token_uses, (uint64_t)held->function->file_id);
    const struct map_entry *folder =
        map_find(&self->token_uses, function_folder(held->function->function));
    int64_t both_ends = TOKEN_SENT_RAW | TOKEN_READ, uses = file ? file->number : 0;

    if (!(uses & TOKEN_CONVERTED) && (uses & both_ends) != both_ends && folder)
        uses = folder->number;
    return (uses & TOKEN_CONVERTED) ||
           (!held->needs_conversion_elsewhere && (uses & both_ends) != both_ends);
}

static void prepare(void *context)
{
    struct byte_order *self = context;
    struct lint *lint = self->watch.lint;

    self->orders.facts = &self->facts;
    orders_infer(&self->orders, lint);
    for (size_t i = 0; i < lint->function_count; i++) {
        self->function = &lint->functions[i];
        check_function(self);
    }
    VEC_EACH (held, &self->token_findings)
        if (is_token_finding_real(self, held))
            lint_report(lint, &held->finding);
}

static void release(void *context)
{
    struct byte_order *self = context;

    strmap_free(&self->facts.swaps);
    strmap_free(&self->facts.big_arguments);
    strmap_free(&self->facts.host_arguments);
    map_free(&self->orders.variables);
    map_free(&self->token_uses);
    watch_release(self);
}

const struct lint_checker byte_order_checker = {
    .name = "byte-order",
    .tables = WATCH_TABLES,
    .configure = configure,
    .prepare = prepare,
    .release = release,
};
