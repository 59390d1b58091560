/* Flags that nothing tests, in an enum whose other flags the code does test. */
#include "ir/walk.h"
#include "query/refs.h"
#include "query/unused/census.h"
#include "query/values.h"

static const char ENUMERATORS[] =
    "SELECT d.symbol_id, d.value, s.owner_id"
    "  FROM file AS f CROSS JOIN declaration AS d ON d.file_number = f.number"
    " CROSS JOIN symbol AS s ON s.id = d.symbol_id"
    " WHERE f.id = ? AND d.kind_id = ? AND d.resolved AND d.value IS NOT NULL"
    " ORDER BY d.line, d.col";
static const char ENUMERATOR_AROUND[] =
    "SELECT d.symbol_id FROM file AS f CROSS JOIN declaration AS d ON d.file_number = f.number"
    " WHERE f.id = ?1 AND d.kind_id = ?3 AND d.line <= ?2 AND d.line + d.lines_after >= ?2";

enum {
    MAX_DEFINITIONS = 8, /* in a row, of one enumerator by another */
    LEAST_FLAGS = 3,
    STATEMENT_LINES = 4, /* from a member down to a flag that is stored in it */
};

/* In the order of what they allow. */
enum flag_use {
    FLAG_UNUSED,
    FLAG_STORED, /* only in members that no user, device or peer sees */
    FLAG_MAY_MATTER,
    FLAG_TESTED,
};

struct mask_scan {
    symbol_id member;
    bool escapes;
};

/* `is_masked` says that only some known bits of the expression matter. */
static void scan_reads(struct mask_scan *scan, const struct ir_expr *expr, bool is_masked)
{
    if (!expr)
        return;
    if (expr->kind == IR_MEMBER && expr->field->symbol == scan->member)
        scan->escapes |= !is_masked;
    if (expr->kind != IR_CAST)
        is_masked = expr->kind == IR_AND && (ir_strip_casts(expr->left)->kind == IR_CONST ||
                                             ir_strip_casts(expr->right)->kind == IR_CONST);
    scan_reads(scan, expr->left, is_masked);
    scan_reads(scan, expr->right, is_masked);
}

/* A flag in it cannot matter without being named: it is neither copied nor tested as a whole. */
static bool only_meets_constants(struct census *census, const struct symbol *member)
{
    const placed_body_vec bodies = bodies_touching(&census->bodies, member);
    struct mask_scan scan = {member->id};

    VEC_EACH (body, &bodies) {
        EACH_INSN (insn, (*body)->ir) {
            if (!insn->target || insn->target->kind != IR_MEMBER ||
                insn->target->field->symbol != member->id)
                scan_reads(&scan, insn->value, false);
            for (uint32_t i = 0; insn->kind == IR_CALL && i < insn->call->arg_count; i++)
                scan_reads(&scan, insn->call->args[i], false);
        }
        for (uint32_t i = 0; i < (*body)->ir->reachable_count; i++)
            scan_reads(&scan, (*body)->ir->blocks[i].value, false);
    }
    return !scan.escapes &&
           !is_foreign_record(&census->records, query_symbol(census->query, member->owner_id));
}

static enum flag_use use_of_store(struct census *census, const struct reference *use,
                                  const struct symbol *function)
{
    struct query *query = census->query;
    const placed_body_vec bodies = bodies_of(&census->bodies, function);
    const struct ir_insn *store = NULL;

    VEC_EACH (body, &bodies)
        for (uint32_t i = 0; i < (*body)->ir->block_count; i++) {
            const struct ir_block *block = &(*body)->ir->blocks[i];

            for (const struct ir_insn *insn = block->insns; insn < block->insns + block->insn_count;
                 insn++)
                if (insn->target && insn->pos.line <= use->place.line &&
                    insn->pos.line + STATEMENT_LINES >= use->place.line &&
                    (!store || insn->pos.line > store->pos.line))
                    store = insn;
        }
    if (!store || store->kind != IR_ASSIGN || store->target->kind != IR_MEMBER)
        return FLAG_MAY_MATTER;
    const struct symbol *member = query_symbol(query, store->target->field->symbol);

    return member && only_meets_constants(census, member) ? FLAG_STORED : FLAG_MAY_MATTER;
}

static enum flag_use use_of(struct census *census, const struct symbol *flag, int depth);

static enum flag_use use_at(struct census *census, const struct reference *use, int depth)
{
    struct query *query = census->query;
    const struct symbol *around = function_around(query, use);

    if (around && around->kind == KIND_FUNCTION) {
        if (use->role == ROLE_STORE)
            return use_of_store(census, use, around);
        return use->role == ROLE_COMPARE || use->role == ROLE_READ ? FLAG_TESTED : FLAG_MAY_MATTER;
    }
    const struct symbol *defined =
        query_symbol(query, db_scalar(query->db, ENUMERATOR_AROUND, "lii", use->place.file->id,
                                      use->place.line, KIND_ENUMERATOR));

    return defined && defined != use->symbol && depth < MAX_DEFINITIONS
               ? use_of(census, defined, depth + 1)
               : FLAG_MAY_MATTER;
}

static enum flag_use use_of(struct census *census, const struct symbol *flag, int depth)
{
    const reference_vec uses = references_of(census->query, flag);
    enum flag_use most = FLAG_UNUSED;

    VEC_EACH (use, &uses)
        if (use->role == ROLE_COMPARE)
            return FLAG_TESTED;
    for (size_t i = 0; most < FLAG_MAY_MATTER && i < uses.count; i++) {
        enum flag_use use = use_at(census, &uses.items[i], depth);

        most = use > most ? use : most;
    }
    return most < FLAG_MAY_MATTER && may_have_unseen_use(census, flag) ? FLAG_MAY_MATTER : most;
}

/* `IB_X = IB_UVERBS_X` is another name: its value comes from user space, or is tested as that. */
static bool stands_for_another(struct census *census, const struct symbol *flag)
{
    struct query *query = census->query;
    const struct definition *definition = main_definition(query, flag);

    for (uint32_t line = definition ? definition->first_line : 1;
         definition && line <= definition->last_line; line++) {
        const symbol_vec named = symbols_at(query, &(struct place){definition->place.file, line});

        VEC_EACH (other, &named) {
            const struct definition *origin = *other != flag && (*other)->kind == KIND_ENUMERATOR
                                                  ? main_definition(query, *other)
                                                  : NULL;

            if (origin && origin->value == definition->value &&
                (globs_match(&census->conventions->abi_paths, origin->place.file->path) ||
                 use_of(census, *other, 0) >= FLAG_MAY_MATTER))
                return true;
        }
    }
    return false;
}

struct enumerator {
    int64_t id, value, owner;
};

static bool is_one_bit(int64_t value)
{
    return __builtin_popcountll(bits_of(value)) == 1;
}

/* Nearly all are distinct bits; those of 0, 1, 2, 3, 4 are not. */
static bool are_flags(const struct enumerator *first, const struct enumerator *end)
{
    uint64_t bits = 0;
    int singles = 0;

    for (const struct enumerator *each = first; each < end; each++)
        if (is_one_bit(each->value)) {
            singles++;
            bits |= bits_of(each->value);
        }
    int distinct = __builtin_popcountll(bits);

    return distinct >= LEAST_FLAGS && distinct == singles && singles * 4 >= (end - first) * 3 &&
           (end - first > 4 || end[-1].value - first->value > end - first - 1);
}

static void judge_enum(struct census *census, const struct enumerator *first,
                       const struct enumerator *end)
{
    struct query *query = census->query;
    enum flag_use *uses = ARENA_ARRAY(&query->arena, enum flag_use, (size_t)(end - first));
    bool is_tested = false;

    for (const struct enumerator *each = first; each < end; each++) {
        const struct symbol *flag = is_one_bit(each->value) ? query_symbol(query, each->id) : NULL;

        uses[each - first] = flag ? use_of(census, flag, 0) : FLAG_MAY_MATTER;
        is_tested |= uses[each - first] == FLAG_TESTED;
    }
    for (const struct enumerator *each = first; is_tested && each < end; each++) {
        enum flag_use use = uses[each - first];

        if (use < FLAG_MAY_MATTER && !stands_for_another(census, query_symbol(query, each->id)))
            add_unused(census, query_symbol(query, each->id), UNUSED_FLAG,
                       use == FLAG_STORED ? "it is set, and nothing tests it"
                                          : "nothing sets or tests it");
    }
}

void find_unused_flags(struct census *census)
{
    struct query *query = census->query;
    VEC(struct enumerator) all = {0};

    VEC_EACH (file, &census->own_files)
        for (struct db_rows *row =
                 db_query(query->db, ENUMERATORS, "li", (*file)->id, KIND_ENUMERATOR);
             db_next(row);)
            VEC_PUSH(&all, (struct enumerator){db_int(row, 0), db_int(row, 1), db_int(row, 2)});
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && all.items[end].owner == all.items[first].owner)
            end++;
        if (are_flags(&all.items[first], &all.items[end]))
            judge_enum(census, &all.items[first], &all.items[end]);
    }
    VEC_FREE(&all);
}
