/* The lowering is exact: lower/subjects.inc gives the same results compiled into this test as it
 * does lowered, stored, loaded and run by the small machine below. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/hash.h"
#include "indexer/lower/lower.h"
#include "ir/codec.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "ir/walk.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wbool-operation"
#pragma GCC diagnostic ignored "-Wconstant-logical-operand"
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Woverride-init"
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "tests/unit/lower/subjects.inc"
#pragma GCC diagnostic pop

static struct arena lasting, stack;
static struct strmap bodies, objects;
static VEC(struct strbuf) stored;

struct frame {
    const struct ir_body *body;
    char **locals;
};

static u64 value_of(const struct frame *frame, const struct ir_expr *expr);
static u64 run(const struct ir_body *body, const u64 *args);

static u64 cut(u64 value, unsigned bits, bool is_signed)
{
    u64 top = 1ULL << (bits - 1);
    value &= top * 2 - 1;
    return is_signed ? (value ^ top) - top : value;
}

static u64 fitted(u64 value, const struct ir_type *type)
{
    return type->kind == IR_TYPE_BOOL ? value != 0
                                      : cut(value, (unsigned)type->size * 8, type->is_signed);
}

static char *as_pointer(u64 value)
{
    char *pointer;
    memcpy((void *)&pointer, &value, sizeof pointer);
    return pointer;
}

static char *object_named(const char *name, int64_t size)
{
    char *object = strmap_get(&objects, name);
    if (!object) {
        strmap_put(&objects, name, object = arena_alloc(&lasting, (size_t)size + sizeof(u64)));
        if (strmap_get(&bodies, name))
            run(strmap_get(&bodies, name), NULL);
    }
    return object;
}

static char *address_of(const struct frame *frame, const struct ir_expr *expr)
{
    switch (expr->kind) {
    case IR_STRING:
        return (char *)expr->string.bytes;
    case IR_LOCAL:
        return frame->locals[expr->local];
    case IR_GLOBAL:
        return object_named(expr->global->name, expr->type->size);
    case IR_DEREF:
        return as_pointer(value_of(frame, expr->left));
    case IR_MEMBER:
        return address_of(frame, expr->left) + expr->field->bit_offset / 8;
    default:
        return address_of(frame, expr->left) + value_of(frame, expr->right) * expr->type->size;
    }
}

static bool is_bit_field(const struct ir_expr *expr)
{
    return expr->kind == IR_MEMBER && expr->field->bit_width;
}

/* Records and arrays are handled by their address. */
static u64 load(const struct frame *frame, const struct ir_expr *expr)
{
    const char *address = address_of(frame, expr);
    if (ir_is_record(expr->type) || expr->type->kind == IR_TYPE_ARRAY)
        return (uintptr_t)address;
    u64 value = 0;
    memcpy(&value, address, is_bit_field(expr) ? sizeof value : (size_t)expr->type->size);
    return is_bit_field(expr) ? cut(value >> expr->field->bit_offset % 8, expr->field->bit_width,
                                    expr->type->is_signed)
                              : fitted(value, expr->type);
}

static void store(char *address, const struct ir_type *type, u64 value)
{
    memmove(address, ir_is_record(type) ? as_pointer(value) : (char *)&value, (size_t)type->size);
}

static void assign(const struct frame *frame, const struct ir_insn *insn)
{
    const struct ir_expr *target = insn->target;
    u64 value = value_of(frame, insn->value), word;
    char *address = address_of(frame, target);
    if (insn->value->kind == IR_STRING) {
        memcpy(address, insn->value->string.bytes, insn->value->string.length);
    } else if (is_bit_field(target)) {
        unsigned shift = target->field->bit_offset % 8;
        u64 mask = cut(~0ULL, target->field->bit_width, false) << shift;
        memcpy(&word, address, sizeof word);
        word = (word & ~mask) | (value << shift & mask);
        memcpy(address, &word, sizeof word);
    } else {
        store(address, target->type, value);
    }
}

static u64 operate(const struct ir_expr *expr, u64 left, u64 right)
{
    bool is_signed = expr->left->type->is_signed;
    int order = is_signed ? COMPARE((int64_t)left, (int64_t)right) : COMPARE(left, right);
    if (expr->kind == IR_DIV)
        return is_signed ? (u64)((int64_t)left / (int64_t)right) : left / right;
    if (expr->kind == IR_MOD)
        return is_signed ? (u64)((int64_t)left % (int64_t)right) : left % right;
    if (expr->kind == IR_POINTER_DIFF)
        return (u64)((int64_t)(left - right) / expr->scale);
    const u64 results[IR_EXPR_KIND_COUNT] = {
        [IR_CAST] = left,
        [IR_NEGATE] = -left,
        [IR_COMPLEMENT] = ~left,
        [IR_NOT] = !left,
        [IR_ADD] = left + right,
        [IR_SUB] = left - right,
        [IR_MUL] = left * right,
        [IR_SHL] = left << (right & 63),
        [IR_SHR] = is_signed ? (u64)((int64_t)left >> (right & 63)) : left >> (right & 63),
        [IR_AND] = left & right,
        [IR_OR] = left | right,
        [IR_XOR] = left ^ right,
        [IR_EQ] = order == 0,
        [IR_NE] = order != 0,
        [IR_LT] = order < 0,
        [IR_LE] = order <= 0,
        [IR_GT] = order > 0,
        [IR_GE] = order >= 0,
        [IR_POINTER_ADD] = left + right * (u64)expr->scale,
    };
    return results[expr->kind];
}

static u64 value_of(const struct frame *frame, const struct ir_expr *expr)
{
    assert_int_not_equal(expr->kind, IR_UNKNOWN);
    if (expr->kind == IR_CONST)
        return expr->constant.value;
    if (expr->kind == IR_FUNCTION)
        return (uintptr_t)strmap_get(&bodies, expr->global->name);
    if (expr->kind == IR_ADDRESS)
        return (uintptr_t)address_of(frame, expr->left);
    if (ir_is_lvalue(expr))
        return load(frame, expr);
    u64 left = value_of(frame, expr->left);
    return fitted(operate(expr, left, expr->right ? value_of(frame, expr->right) : 0), expr->type);
}

static void execute(const struct frame *frame, const struct ir_insn *insn)
{
    if (insn->kind == IR_ASSIGN) {
        assign(frame, insn);
    } else if (insn->kind == IR_ZERO) {
        memset(address_of(frame, insn->target), 0, (size_t)insn->target->type->size);
    } else if (insn->kind == IR_CALL) {
        u64 *args = ARENA_ARRAY(&stack, u64, insn->call->arg_count);
        for (uint32_t i = 0; i < insn->call->arg_count; i++)
            args[i] = value_of(frame, insn->call->args[i]);
        u64 result = run((void *)as_pointer(value_of(frame, insn->call->callee)), args);
        if (insn->target)
            store(address_of(frame, insn->target), insn->target->type, result);
    } else {
        assert_true(insn->kind == IR_DECLARE || insn->kind == IR_EVAL);
    }
}

static uint32_t way_out(const struct ir_block *block, u64 value)
{
    if (block->exit != IR_SWITCH)
        return block->exit == IR_BRANCH && !value;
    uint32_t way = 0;
    while (way + 1 < block->next_count &&
           value - block->cases[way].low > block->cases[way].high - block->cases[way].low)
        way++;
    return way;
}

static u64 run(const struct ir_body *body, const u64 *args)
{
    struct frame frame = {body, ARENA_ARRAY(&stack, char *, body->local_count)};
    for (uint32_t i = 0; i < body->local_count; i++) {
        size_t size = (size_t)body->locals[i].type->size + sizeof(u64);
        frame.locals[i] = memset(arena_alloc(&stack, size), 0x5a, size);
        if (args && i < body->param_count)
            store(frame.locals[i], body->locals[i].type, args[i]);
    }
    for (const struct ir_block *block = body->blocks;;) {
        for (uint32_t i = 0; i < block->insn_count; i++)
            execute(&frame, &block->insns[i]);
        u64 value = block->value ? value_of(&frame, block->value) : 0;
        if (block->exit == IR_RETURN)
            return value;
        block = &body->blocks[block->next[way_out(block, value)]];
    }
}

static enum CXChildVisitResult lower_and_store(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    ir_body_vec lowered = {0};
    if (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl)
        lower_definition(data, ast_snapshot(cursor, &stack), &stack, &lowered);
    VEC_EACH (body, &lowered) {
        VEC_PUSH(&stored, (struct strbuf){0});
        ir_encode_body(*body, &VEC_LAST(&stored));
    }
    return CXChildVisit_Continue;
}

static int lower_subjects(void **state)
{
    (void)state;
    struct error err;
    if (!libclang_load(&err))
        fail_msg("%s", err.message);
    const char *root = getenv("ROOT"), *flags[] = {"-xc", "-w"};
    const char *path =
        arena_printf(&lasting, "%s/tests/unit/lower/subjects.inc", root ? root : ".");
    static CXIndex volatile index; /* lives as long as the process, as in a worker */
    index = clang_createIndex(0, 1);
    CXTranslationUnit tu = NULL;
    clang_parseTranslationUnit2(index, path, flags, COUNT_OF(flags), NULL, 0, 0, &tu);
    assert_non_null(tu);

    struct strmap real_paths = {0};
    struct project project = {.root = "/"};
    struct tree_naming tree = {.project = &project, .real_paths = &real_paths};
    struct unit unit;
    unit_init(&unit, tu, &tree);
    struct lowering *lowering = lowering_new(&unit, NULL);
    clang_visitChildren(clang_getTranslationUnitCursor(tu), lower_and_store, lowering);
    lowering_free(lowering);
    unit_free(&unit);
    strmap_free(&real_paths);
    clang_disposeTranslationUnit(tu);

    VEC_EACH (bytes, &stored) {
        struct ir_body *body = ir_decode_body(bytes->data, bytes->length, NULL, &lasting, &err);
        if (!body || !ir_verify(body, &err))
            fail_msg("%s", err.message);
        else
            strmap_put(&bodies, body->name, body);
    }
    return 0;
}

struct subject {
    const char *name;
    u64 (*compiled)(u64 a, u64 b);
};

/* Small numbers, small negative ones and any others, in equal parts. */
static u64 random_argument(uint64_t seed)
{
    u64 number = hash_number(seed, 1);
    return number % 3 == 0 ? number >> 60 : number % 3 == 1 ? -(number >> 60) : number;
}

static void runs_as_compiled(void **state)
{
    const struct subject *subject = *state;
    const struct ir_body *body = strmap_get(&bodies, subject->name);
    assert_int_equal(body->unknown_count, 0);
    char *lowered_trail = object_named("trail", sizeof trail);
    for (uint64_t seed = 0; seed < 2000; seed += 2) {
        const u64 args[] = {random_argument(seed), random_argument(seed + 1)};
        trail = 0;
        memset(lowered_trail, 0, sizeof trail);
        assert_int_equal(run(body, args), subject->compiled(args[0], args[1]));
        assert_memory_equal(lowered_trail, &trail, sizeof trail);
        arena_reset(&stack);
    }
}

static void loading_and_storing_gives_the_same_bytes(void **state)
{
    (void)state;
    VEC_EACH (bytes, &stored) {
        struct error err;
        struct strbuf again = {0};
        ir_encode_body(ir_decode_body(bytes->data, bytes->length, NULL, &stack, &err), &again);
        assert_int_equal(again.length, bytes->length);
        assert_memory_equal(again.data, bytes->data, bytes->length);
        strbuf_free(&again);
    }
}

static void damaged_bytes_are_refused_or_safe_to_print(void **state)
{
    (void)state;
    struct error err;
    VEC_EACH (bytes, &stored) {
        for (uint64_t seed = 0; seed < 300; seed++) {
            size_t at = hash_number(seed, 2) % bytes->length;
            assert_null(ir_decode_body(bytes->data, at, NULL, &stack, &err));
            char *damaged = arena_copy(&stack, bytes->data, bytes->length);
            damaged[at] = (char)hash_number(seed, 3);
            const struct ir_body *body = ir_decode_body(damaged, bytes->length, NULL, &stack, &err);
            struct strbuf dump = {0};
            if (body)
                ir_dump_body(&dump, body);
            strbuf_free(&dump);
            arena_reset(&stack);
        }
    }
}

static void the_verifier_finds_a_missing_conversion(void **state)
{
    (void)state;
    struct error err;
    struct ir_body body = *(struct ir_body *)strmap_get(&bodies, "conversions");
    body.type = &(struct ir_type){.kind = IR_TYPE_INT, .size = 1};
    assert_false(ir_verify(&body, &err));
    assert_non_null(strstr(err.message, "a return converts its value"));
}

#define RUNS_AS_COMPILED(name) \
    {#name, runs_as_compiled, NULL, NULL, &(struct subject){#name, name}},

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(loading_and_storing_gives_the_same_bytes),
                                       cmocka_unit_test(damaged_bytes_are_refused_or_safe_to_print),
                                       cmocka_unit_test(the_verifier_finds_a_missing_conversion),
                                       SUBJECTS(RUNS_AS_COMPILED)};
    return cmocka_run_group_tests(tests, lower_subjects, NULL);
}
