/* size-pattern: sizes that are wrong by their text alone. */
#include <string.h>

#include "ir/print.h"
#include "lint/formulas/watch.h"

struct scan {
    const struct watch *watch;
    struct task *task;
    const struct ir_insn *insn;
};

static const struct ir_expr *operand(const struct scan *scan, const struct ir_insn *insn,
                                     const char *operation, const char *name)
{
    const struct operations *operations = &scan->watch->operations;

    return operations_written(operations, strmap_get(&operations->by_name, operation), insn->call,
                              name);
}

static void report(const struct scan *scan, struct ir_pos pos, const char *message,
                   const char *advice)
{
    verdict_add(scan->task, &(struct verdict){{scan->watch->rule, lint_place(scan->task->body, pos),
                                               message, advice}});
}

/* An array of one is an old way to write one of any length. */
static const struct ir_expr *array_at(const struct ir_body *body, const struct ir_expr *pointer)
{
    const struct ir_expr *lvalue = pointer ? syntax_addressed(body, pointer) : NULL;

    return lvalue && lvalue->kind != IR_STRING && lvalue->type->kind == IR_TYPE_ARRAY &&
                   lvalue->type->target->size > 0 && lvalue->type->size > lvalue->type->target->size
               ? lvalue
               : NULL;
}

static void check_buffer(const struct scan *scan, const char *operation, const char *name)
{
    const struct ir_body *body = scan->task->body;
    const struct ir_expr *array = array_at(body, operand(scan, scan->insn, operation, name));
    const struct ir_expr *size = array ? operand(scan, scan->insn, operation, "size") : NULL;
    const struct ir_expr *from = size ? operand(scan, scan->insn, operation, "from") : NULL;
    struct arena *arena = scan->task->arena;

    size = size ? ir_resolve(body, size) : NULL;
    if (!size || size->kind != IR_CONST)
        return;
    if ((int64_t)size->constant.value > array->type->size && strcmp(operation, "copy") != 0)
        report(scan, scan->insn->pos,
               arena_printf(arena, "'%s' may write %lld bytes to '%s', which has %lld",
                            scan->insn->call->written_as, (long long)size->constant.value,
                            ir_expr_text(arena, body, array), (long long)array->type->size),
               "Give the size of the buffer itself.");
    from = from ? syntax_addressed(body, from) : NULL;
    if (size->constant.origin == IR_CONST_SIZEOF &&
        (int64_t)size->constant.value == array->type->target->size &&
        array->type->target->size == 1 && (!from || from->type->size > 1))
        report(scan, scan->insn->pos,
               arena_printf(arena, "the size for '%s' is that of one element of '%s', not of all",
                            scan->insn->call->written_as, ir_expr_text(arena, body, array)),
               "Take sizeof of the array.");
}

/* With its NUL. A signed number is taken to fill an int, and all else to be empty. */
static int64_t longest_output(const char *format)
{
    int64_t length = 1;

    for (; *format; format++) {
        if (*format != '%') {
            length++;
            continue;
        }
        format += 1 + strspn(format + 1, "#-+ .0123456789hlz");
        if (!*format)
            break;
        if (*format == 'd' || *format == 'i')
            length += sizeof "-2147483648" - 1;
    }
    return length;
}

static void note_comparison(void *context, const struct ir_expr *expr)
{
    const struct ir_expr **variable = context;

    for (int side = 0; *variable && expr->kind >= IR_LT && expr->kind <= IR_GE && side < 2;
         side++) {
        const struct ir_expr *one = ir_strip_casts(side ? expr->right : expr->left);
        const struct ir_expr *other = ir_strip_casts(side ? expr->left : expr->right);

        if (one->kind == IR_LOCAL && one->local == (*variable)->local &&
            (other->kind != IR_CONST || other->constant.value))
            *variable = NULL;
    }
}

/* `insn` keeps in a variable the length that a formatting call would have needed. */
static void check_wanted_length(const struct scan *scan)
{
    const struct ir_body *body = scan->task->body;
    const struct ir_insn *printer = syntax_defining_call(body, scan->insn->value);
    const struct ir_expr *variable = scan->insn->target;
    const struct ir_expr *format = printer ? operand(scan, printer, "format", "format") : NULL;
    const struct ir_expr *array =
        format ? array_at(body, operand(scan, printer, "format", "to")) : NULL;

    format = array ? syntax_addressed(body, format) : NULL;
    if (!format || format->kind != IR_STRING || !format->string.bytes ||
        longest_output(format->string.bytes) <= array->type->size)
        return;
    for (uint32_t i = 0; i < body->reachable_count; i++)
        ir_walk_block(&body->blocks[i], note_comparison, &variable);
    EACH_INSN (use, body)
        if (variable && use->kind == IR_CALL &&
            syntax_is_same(body, operand(scan, use, "copy", "size"), variable))
            report(
                scan, use->pos,
                arena_printf(scan->task->arena,
                             "'%s' is what '%s' would have needed, which can be more than '%s' has",
                             body->locals[variable->local].name, syntax_call_name(printer->call),
                             ir_expr_text(scan->task->arena, body, array)),
                "Use scnprintf(), which returns what it wrote.");
}

static bool divides_by(const struct ir_expr *size, uint64_t divisor, uint64_t shift)
{
    const struct ir_expr *right = size->right ? ir_strip_casts(size->right) : NULL;

    return right && right->kind == IR_CONST &&
           ((size->kind == IR_DIV && right->constant.value == divisor) ||
            (size->kind == IR_SHR && right->constant.value == shift));
}

/* `insn` keeps an allocation in a pointer to longs. */
static void check_bitmap(const struct scan *scan)
{
    const struct ir_body *body = scan->task->body;
    const struct ir_type *word = scan->insn->target->type->target;
    const struct ir_insn *call = syntax_defining_call(body, scan->insn->value);
    const struct ir_expr *size = call ? operand(scan, call, "allocate", "size") : NULL;

    if (size && word->kind == IR_TYPE_INT && word->size == 8 && !word->is_signed &&
        !word->typedefs &&
        (divides_by(ir_resolve(body, size), 8, 3) || divides_by(ir_resolve(body, size), 64, 6)))
        report(scan, scan->insn->pos,
               arena_printf(scan->task->arena, "the bitmap '%s' is not sized in whole longs",
                            ir_expr_text(scan->task->arena, body, scan->insn->target)),
               "Allocate it with bitmap_zalloc().");
}

/* `i & count` as an index, where `count` is known elsewhere to be a number of elements. */
static uint64_t fact_is_count(const struct ir_field *field)
{
    return fact_key("member counts", (uint64_t)field->symbol, 0);
}

static void note_count(void *context, const struct ir_expr *expr)
{
    const struct scan *scan = context;
    const struct ir_expr *right = expr->right ? ir_strip_casts(expr->right) : NULL;

    if (right && right->kind == IR_MEMBER && (expr->kind == IR_MOD || expr->kind == IR_LT))
        task_state(scan->task, fact_is_count(right->field));
}

static void check_mask(const struct scan *scan, const struct ir_expr *index)
{
    index = ir_strip_casts(index);
    const struct ir_expr *mask = index->kind == IR_AND ? ir_strip_casts(index->right) : NULL;
    struct arena *arena = scan->task->arena;

    if (!mask || mask->kind != IR_MEMBER || ir_strip_casts(index->left)->kind == IR_CONST)
        return;
    struct verdict verdict = {
        {scan->watch->rule, lint_place(scan->task->body, index->pos),
         arena_printf(arena, "'%s' is a count, so this mask gives either 0 or one too many",
                      ir_expr_text(arena, scan->task->body, mask)),
         "Mask with one less than the count."}};

    VEC_PUSH_IN(arena, &verdict.needs, fact_is_count(mask->field));
    verdict_add(scan->task, &verdict);
}

static void check_index(void *scan, const struct ir_expr *expr)
{
    if (expr->kind == IR_INDEX || expr->kind == IR_POINTER_ADD)
        check_mask(scan, expr->right);
}

static void check_call(const struct scan *scan)
{
    const struct ir_call *call = scan->insn->call;

    check_buffer(scan, "copy", "to");
    check_buffer(scan, "format", "to");
    check_buffer(scan, "copy-string", "to");
    /* An accessor, which gives the address of an element. */
    if (scan->insn->target && scan->insn->target->type->kind == IR_TYPE_POINTER)
        for (uint32_t i = 1; i < call->arg_count; i++)
            check_mask(scan, call->args[i]);
}

static void survey(void *self, struct task *task)
{
    const struct ir_body *body = task->body;
    struct scan scan = {self, task};

    for (uint32_t i = 0; i < body->reachable_count; i++)
        if (body->blocks[i].origin == IR_FROM_LOOP && body->blocks[i].value)
            ir_walk_expr(body->blocks[i].value, note_count, &scan);
    EACH_INSN (insn, body) {
        scan.insn = insn;
        ir_walk_insn(insn, check_index, &scan);
        if (insn->kind == IR_CALL)
            check_call(&scan);
        else if (insn->kind == IR_ASSIGN && insn->target->type->kind == IR_TYPE_POINTER)
            check_bitmap(&scan);
        else if (insn->kind == IR_ASSIGN && syntax_variable(body, insn->target))
            check_wanted_length(&scan);
    }
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct watch), .read = watch_read_only_rule};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker size_pattern_checker = {WATCH_CHECKER("size-pattern"), .survey = survey};
