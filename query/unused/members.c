/* Members that are only written, and ops that nothing calls or nothing fills. */
#include <string.h>

#include "db/accesses.h"
#include "db/uses.h"
#include "ir/walk.h"
#include "query/refs.h"
#include "query/unused/census.h"

static const char CANDIDATES[] =
    "SELECT d.symbol_id, d.type"
    "  FROM file AS f CROSS JOIN declaration AS d ON d.file_number = f.number"
    " WHERE f.id = ?1 AND d.kind_id = ?2 AND d.resolved";
static const char IS_CALLED[] = "SELECT 1 FROM site WHERE member_id = ?";

struct op_scan {
    symbol_id member;
    const struct ir_body *body;
    bool is_taken, is_filled;
};

static bool is_member(const struct op_scan *scan, const struct ir_expr *expr)
{
    expr = ir_resolve(scan->body, expr);
    return expr->kind == IR_MEMBER && expr->field->symbol == scan->member;
}

/* Any use but a test. */
static void scan_value(struct op_scan *scan, const struct ir_expr *expr)
{
    if (!expr || expr->kind == IR_NOT || expr->kind == IR_EQ || expr->kind == IR_NE)
        return;
    if (expr->kind == IR_MEMBER && expr->field->symbol == scan->member)
        scan->is_taken = true;
    if (expr->kind == IR_ADDRESS && is_member(scan, expr->left))
        scan->is_filled = true;
    scan_value(scan, expr->left);
    scan_value(scan, expr->right);
}

static bool is_null(const struct ir_expr *expr)
{
    expr = ir_strip_casts(expr);
    return expr->kind == IR_CONST && !expr->constant.value;
}

/* A copy from one table to another, as the core makes of a driver's, neither calls nor fills. */
static void scan_op(struct op_scan *scan)
{
    EACH_INSN (insn, scan->body) {
        bool is_store = insn->target && insn->target->kind == IR_MEMBER &&
                        insn->target->field->symbol == scan->member;

        if (is_store && insn->kind == IR_ASSIGN && is_member(scan, insn->value))
            continue;
        scan->is_filled |= is_store && !(insn->kind == IR_ASSIGN && is_null(insn->value));
        scan_value(scan, insn->value);
        for (uint32_t i = 0; insn->kind == IR_CALL && i <= insn->call->arg_count; i++)
            scan_value(scan, i ? insn->call->args[i - 1] : insn->call->callee);
    }
    for (uint32_t i = 0; i < scan->body->reachable_count; i++)
        if (scan->body->blocks[i].exit == IR_RETURN)
            scan_value(scan, scan->body->blocks[i].value);
}

static void judge_op(struct census *census, const struct symbol *member)
{
    struct db *db = census->query->db;
    struct op_scan scan = {
        member->id, .is_taken = db_scalar(db, IS_CALLED, "l", member->id),
        .is_filled = db_scalar(db, "SELECT 1 FROM holding WHERE member_id = ?", "l", member->id)};

    if (scan.is_taken && scan.is_filled)
        return;
    const placed_body_vec bodies = bodies_touching(&census->bodies, member);
    const struct symbol *record = query_symbol(census->query, member->owner_id);

    VEC_EACH (body, &bodies) {
        scan.body = (*body)->ir;
        scan_op(&scan);
    }
    if ((scan.is_taken && scan.is_filled) || may_have_unseen_use(census, member) || !record ||
        record->kind == KIND_UNION)
        return;
    const char *uncalled = scan.is_filled ? "nothing calls it" : "nothing calls or fills it";

    add_unused(census, member, UNUSED_OP, scan.is_taken ? "nothing fills it" : uncalled);
}

static bool is_only_written(struct census *census, const struct symbol *member)
{
    const flow_access_vec accesses =
        flow_accesses(census->query->db, member->id, &census->query->arena);

    /* What a macro's body reads is no reference. */
    VEC_EACH (access, &accesses)
        if (access->role != ACCESS_WRITE)
            return false;
    return true;
}

/* Other members may read its bytes; a foreign record in it is there to be copied out. */
static bool is_plain_value(struct census *census, const struct symbol *member)
{
    const struct ir_layout *layout =
        ir_read_layout(census->bodies.reader, member->owner_id, 0, &census->query->arena);
    const struct ir_field *field = layout ? ir_field_named(layout, member->name) : NULL;

    if (field && ir_is_record(field->type) &&
        is_foreign_record(&census->records, query_symbol(census->query, field->type->symbol)))
        return false;
    return field && !field->in_union && !has_foreign_type(census->conventions, field) &&
           !globs_match(&census->conventions->spare_members, member->name);
}

static bool has_only_writes(struct db *db, symbol_id member)
{
    use_row_vec uses = db_uses_of(db, member);
    bool only_writes = uses.count;

    VEC_EACH (use, &uses)
        only_writes &= use->role == ROLE_WRITE && !use->is_also_read;
    VEC_FREE(&uses);
    return only_writes;
}

static void judge_member(struct census *census, const struct symbol *member)
{
    if (!is_foreign_record(&census->records, query_symbol(census->query, member->owner_id)) &&
        is_only_written(census, member) && !may_have_unseen_use(census, member) &&
        is_plain_value(census, member))
        add_unused(census, member, UNUSED_MEMBER, "it is only written");
}

void find_unused_members(struct census *census)
{
    struct query *query = census->query;

    VEC_EACH (file, &census->own_files)
        for (struct db_rows *row = db_query(query->db, CANDIDATES, "li", (*file)->id, KIND_MEMBER);
             db_next(row);) {
            bool is_op = !db_is_null(row, 1) && strstr(db_text(row, 1), "(*)(");

            if (!(census->kinds >> (is_op ? UNUSED_OP : UNUSED_MEMBER) & 1) ||
                (!is_op && !has_only_writes(query->db, db_int(row, 0))))
                continue;
            const struct symbol *member = query_symbol(query, db_int(row, 0));

            if (member)
                (is_op ? judge_op : judge_member)(census, member);
        }
}
