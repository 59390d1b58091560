/* byte-order: a big-endian value is converted before it meets a host value.
 *
 * A token is a member, such as immediate data, that a program may also treat as opaque at both
 * ends. Its uses are collected first, and judged by what the rest of the file or folder does. */
#include <string.h>

#include "ir/print.h"
#include "lint/checks/orders.h"
#include "lint/formulas/watch.h"
#include "model/operand.h"

enum token_use {
    TOKEN_SENT_RAW = 1,
    TOKEN_READ = 2,
    TOKEN_CONVERTED = 4,
};

struct byte_order {
    struct watch watch;
    const struct lint_rule *rule;
    struct order_facts facts;
    string_vec tokens, token_calls, mild_members;
    string_vec selectors,
        sending_values; /* a token is sent only if such a member has such a value */

    /* In the copy that a task works with. */
    struct task *task;
    struct orders orders;
    bool judges_tokens; /* all their uses are known */
};

static bool read_arguments(const struct yaml_node *map, struct name_table *out, struct error *err)
{
    if (map && !yaml_expect(map, YAML_MAP, err))
        return false;
    YAML_EACH (node, map) {
        int index = 0;

        if (!operand_read_argument(node, &index, err))
            return false;
        void **arguments = name_table_slot(out, node->key);

        *arguments = (void *)((uintptr_t)*arguments | (uintptr_t)1 << index);
    }
    return true;
}

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {
        "big_types", "big_members", "host_members", "big_arguments", "host_arguments",
        "swaps",     "tokens",      "token_calls",  "mild_members",  "sent_if",
        NULL};
    static const char *const SENT_IF_KEYS[] = {"member", "is", NULL};
    struct byte_order *self = context;
    struct order_facts *facts = &self->facts;
    struct arena *arena = self->watch.lint->arena;
    const struct yaml_node *node = rule->settings;
    const struct yaml_node *sent_if = yaml_get(node, "sent_if");
    string_vec swaps = {0};

    /* The settings of all rules add up, and the first one reports. */
    self->rule = self->rule && (self->rule->is_built_in || !rule->is_built_in) ? self->rule : rule;
    if (!yaml_check_keys(node, KEYS, err) ||
        !yaml_strings(yaml_get(node, "big_types"), arena, &facts->big_types, err) ||
        !members_read(yaml_get(node, "big_members"), arena, &facts->big_members, err) ||
        !members_read(yaml_get(node, "host_members"), arena, &facts->host_members, err) ||
        !read_arguments(yaml_get(node, "big_arguments"), &facts->big_arguments, err) ||
        !read_arguments(yaml_get(node, "host_arguments"), &facts->host_arguments, err) ||
        !yaml_strings(yaml_get(node, "swaps"), arena, &swaps, err) ||
        !members_read(yaml_get(node, "tokens"), arena, &self->tokens, err) ||
        !yaml_strings(yaml_get(node, "token_calls"), arena, &self->token_calls, err) ||
        (sent_if && !yaml_check_keys(sent_if, SENT_IF_KEYS, err)) ||
        !members_read(yaml_get(sent_if, "member"), arena, &self->selectors, err) ||
        !yaml_strings(yaml_get(sent_if, "is"), arena, &self->sending_values, err) ||
        !members_read(yaml_get(node, "mild_members"), arena, &self->mild_members, err))
        return false;
    VEC_EACH (name, &swaps)
        *name_table_slot(&facts->swaps, *name) = self;
    return true;
}

static unsigned order(const struct byte_order *self, const struct ir_expr *expr)
{
    return order_of(&self->orders, self->task->body, expr);
}

static bool is_among(const struct byte_order *self, const struct ir_expr *expr,
                     const string_vec *members)
{
    expr = ir_resolve(self->task->body, expr);
    return expr->kind == IR_MEMBER && syntax_is_any_member(expr->field, members);
}

static bool is_token(const struct byte_order *self, const struct ir_expr *expr)
{
    const struct ir_insn *call = syntax_defining_call(self->task->body, expr);

    return is_among(self, expr, &self->tokens) ||
           (call && strings_include(&self->token_calls, syntax_call_name(call->call)));
}

/* A device's own structures are often dumped as they are; what the API hands out is for reading. */
static bool is_from_api(const struct byte_order *self, const struct ir_expr *expr)
{
    return is_among(self, expr, &self->facts.big_members) ||
           syntax_defining_call(self->task->body, expr);
}

/* A port or a key that a call has just returned is never kept as an opaque token. */
static bool is_short_result(const struct byte_order *self, const struct ir_expr *expr)
{
    const struct ir_insn *call = syntax_defining_call(self->task->body, expr);

    return call && call->target->type->size == 2 && !order_is_swap(&self->orders, call->call) &&
           order(self, expr) == ORDER_BIG;
}

static uint64_t fact_token_uses(const struct byte_order *self, bool is_of_folder)
{
    const struct function *function = self->task->function;

    return lint_key(self->watch.lint, "token uses",
                    is_of_folder ? function_folder(function) : (uint64_t)function->file_id);
}

static void note_token_use(struct byte_order *self, enum token_use use)
{
    task_state_number(self->task, fact_token_uses(self, false), use);
    task_state_number(self->task, fact_token_uses(self, true), use);
}

static int64_t token_uses(const struct byte_order *self, bool is_of_folder)
{
    const blob_vec values = task_facts(self->task, fact_token_uses(self, is_of_folder));
    int64_t uses = 0;

    VEC_EACH (value, &values)
        uses |= fact_number(*value);
    return uses;
}

static bool is_token_opaque(const struct byte_order *self, bool needs_conversion_elsewhere)
{
    int64_t both_ends = TOKEN_SENT_RAW | TOKEN_READ, uses = token_uses(self, false);

    if (!(uses & TOKEN_CONVERTED) && (uses & both_ends) != both_ends)
        uses = token_uses(self, true);
    return !(uses & TOKEN_CONVERTED) &&
           (needs_conversion_elsewhere || (uses & both_ends) == both_ends);
}

static const char *text_of(const struct byte_order *self, const struct ir_expr *expr)
{
    return ir_expr_text(self->task->arena, self->task->body, ir_strip_casts(expr));
}

static void report(struct byte_order *self, struct ir_pos pos, const char *message,
                   bool is_about_token, bool is_mild, bool needs_conversion_elsewhere)
{
    struct lint_finding finding = {self->rule, lint_place(self->task->body, pos), message,
                                   .is_note = is_mild};

    /* Without a conversion at one end, nothing shows that the other disagrees. */
    if (is_about_token && self->judges_tokens && !(token_uses(self, true) & TOKEN_CONVERTED))
        finding.is_note = true;
    if (is_about_token && !self->judges_tokens)
        lint_sow(self->watch.lint, self->task, "tokens");
    else if (!is_about_token || !is_token_opaque(self, needs_conversion_elsewhere))
        verdict_add(self->task, &(struct verdict){finding});
}

static const char *big_message(const struct byte_order *self, const struct ir_expr *big,
                               const char *use)
{
    return arena_printf(self->task->arena, "'%s' is big-endian, but is %s without conversion",
                        text_of(self, big), use);
}

static void report_big(struct byte_order *self, const struct ir_expr *big, struct ir_pos pos,
                       const char *use, bool needs_conversion_elsewhere)
{
    report(self, pos, big_message(self, big, use), is_token(self, big),
           is_among(self, big, &self->mild_members), needs_conversion_elsewhere);
}

/* Hashes and ones'-complement sums work in either order. */
static bool only_mixes(const struct byte_order *self, const struct ir_expr *expr,
                       const struct ir_expr *big, const struct ir_expr *other)
{
    const struct ir_body *body = self->task->body;

    big = ir_resolve(body, big);
    other = ir_resolve(body, other);
    if (expr->kind == IR_XOR || big->kind == IR_XOR)
        return true;
    if (expr->kind == IR_MUL)
        return other->kind == IR_CONST && other->constant.value & 1 &&
               other->constant.value > UINT16_MAX;
    if (is_token(self, big))
        return false;
    const struct ir_insn *call = syntax_defining_call(body, big);

    /* Whoever converts a number in order to add it wants that order. */
    if (expr->kind == IR_ADD && other->kind == IR_LOCAL && call &&
        order_is_swap(&self->orders, call->call) && call->call->arg_count &&
        ir_resolve(body, call->call->args[0])->kind == IR_ADD)
        return true;
    return expr->kind == IR_MOD || (expr->kind == IR_ADD &&
                                    (big->kind == IR_INDEX || big->kind == IR_DEREF ||
                                     other->kind == IR_MUL || order(self, other) == ORDER_BIG) &&
                                    other->kind != IR_CONST);
}

static void check_operands(struct byte_order *self, const struct ir_expr *expr,
                           const struct ir_expr *big, const struct ir_expr *other)
{
    unsigned other_order = order(self, other);
    bool is_bitwise = expr->kind >= IR_AND && expr->kind <= IR_XOR;

    if (order(self, big) != ORDER_BIG || only_mixes(self, expr, big, other))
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

    if (ir_looks_up_key(expr))
        return;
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
    struct arena *arena = self->task->arena;
    unsigned given = order(self, value);
    bool is_raw = given && !(given & (ORDER_BIG | ORDER_SWAPPED));

    enum ir_expr_kind kind = ir_resolve(self->task->body, value)->kind;
    bool is_computed = kind >= IR_ADD && kind <= IR_GE && given == ORDER_SWAPPED;

    if (into_token && given && !is_token(self, value))
        note_token_use(self, is_raw || is_computed ? TOKEN_SENT_RAW : TOKEN_CONVERTED);
    if (wanted == ORDER_HOST && given == ORDER_BIG)
        report_big(self, value, insn->pos, arena_printf(arena, "given to '%s'", place), false);
    else if (wanted == ORDER_BIG && (given == ORDER_HOST || (into_token && is_raw)))
        report(self, insn->pos,
               arena_printf(arena, "'%s' takes a big-endian value, but '%s' is in host order",
                            place, text_of(self, value)),
               into_token, insn->target && is_among(self, insn->target, &self->mild_members),
               false);
}

/* The function chooses the kind of request, and never one that sends the token. */
static bool is_never_sent(const struct byte_order *self)
{
    const struct ir_body *body = self->task->body;
    bool chooses = false;

    EACH_INSN (insn, body) {
        if (insn->kind != IR_ASSIGN || insn->target->kind != IR_MEMBER ||
            !syntax_is_any_member(insn->target->field, &self->selectors))
            continue;
        const struct ir_expr *value = ir_resolve(body, insn->value);

        if (value->kind != IR_CONST || !value->constant.name ||
            strings_include(&self->sending_values, value->constant.name))
            return false;
        chooses = true;
    }
    return chooses;
}

static void check_store(struct byte_order *self, const struct ir_insn *insn)
{
    const struct ir_body *body = self->task->body;
    unsigned wanted = order_wanted(&self->orders, body, insn->target);
    bool into_token = insn->target->kind == IR_MEMBER && is_token(self, insn->target);

    if (into_token && is_never_sent(self))
        return;
    if (wanted)
        check_transfer(self, insn->value, wanted, text_of(self, insn->target), insn, into_token);
    else if (insn->target->kind != IR_LOCAL &&
             (is_token(self, insn->value) || is_short_result(self, insn->value)) &&
             order(self, insn->value) == ORDER_BIG &&
             !order_is_converted_later(&self->orders, body, insn->target))
        /* A port may well go into a packet's header. */
        report(self, insn->pos, big_message(self, insn->value, "handed on"),
               is_token(self, insn->value), !is_token(self, insn->value), true);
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

    if (strings_include(&self->token_calls, name) && insn->target)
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
                           strings_include(&self->token_calls, name));
        else if (conversion &&
                 order(self, is_from_api(self, arg) ? ir_strip_casts(arg) : arg) == ORDER_BIG &&
                 strchr(is_from_api(self, arg) ? "diuxX" : "diu", conversion))
            report(self, arg->pos, big_message(self, arg, "printed as a number"),
                   is_token(self, arg), true, false);
        else if (i < call->param_count && !task_body(self->task, ir_callee(call)) &&
                 is_token(self, arg) && order(self, arg) == ORDER_BIG)
            report_big(self, arg, arg->pos, "handed on", true);
    }
}

static void check_exit(struct byte_order *self, const struct ir_block *block)
{
    if (!block->value)
        return;
    ir_walk_expr(block->value, check_expr, self);
    if (block->exit == IR_RETURN && block->value->type->size > 2 &&
        is_short_result(self, block->value) && !self->task->function->callers.count)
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
    const struct ir_body *body = self->task->body;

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

static void work_on(struct byte_order self, struct task *task, bool checks)
{
    self.task = task;
    self.orders = (struct orders){&self.facts, task};
    orders_infer(&self.orders);
    if (checks)
        check_function(&self);
    map_free(&self.orders.variables);
}

static void infer(void *self, struct task *task)
{
    work_on(*(struct byte_order *)self, task, false);
}

static void judge(void *self, struct task *task)
{
    work_on(*(struct byte_order *)self, task, true);
}

static void check_all(void *context)
{
    struct byte_order *self = context;
    struct lint *lint = self->watch.lint;

    for (bool has_news = true; has_news;)
        has_news = lint_pass(lint, "orders", true, infer, self);
    lint_pass(lint, "uses", true, judge, self);
    self->judges_tokens = true;
    lint_pass(lint, "tokens", false, judge, self);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct byte_order), .read = read_rule};

    return watch_configure(lint, &WATCHER, err);
}

static void release(void *context)
{
    struct byte_order *self = context;

    name_table_free(&self->facts.swaps);
    name_table_free(&self->facts.big_arguments);
    name_table_free(&self->facts.host_arguments);
    watch_release(self);
}

const struct lint_checker byte_order_checker = {
    .name = "byte-order",
    .tables = WATCH_TABLES,
    .configure = configure,
    .check = check_all,
    .release = release,
};
