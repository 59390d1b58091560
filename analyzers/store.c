#include "analyzers/store.h"

#include <string.h>

#include "analyzers/solve/site_locks.h"
#include "base/hash.h"

static const char DELETE_TARGETS[] = "DELETE FROM target WHERE body_id = ?";
static const char DELETE_HOLDINGS[] = "DELETE FROM holding WHERE body_id = ?";
static const char DELETE_ESCAPES[] = "DELETE FROM escaped WHERE body_id = ?";
static const char DELETE_FACTS[] = "DELETE FROM site_facts WHERE body_id = ?";
static const char DELETE_ARGS[] = "DELETE FROM flow_args WHERE body_id = ?";
static const char DELETE_ACQUISITIONS[] = "DELETE FROM acquisition WHERE body_id = ?";
static const char DELETE_IMPRECISE[] = "DELETE FROM imprecise WHERE body_id = ?";
static const char DELETE_INHERITED[] = "DELETE FROM inherited WHERE body_id = ?";

static const char *const FORGET_FINDINGS[] = {DELETE_FACTS, DELETE_ARGS, DELETE_ACQUISITIONS,
                                              DELETE_IMPRECISE};
static const char *const FORGET_THE_REST[] = {
    DELETE_TARGETS,
    DELETE_HOLDINGS,
    DELETE_ESCAPES,
    DELETE_INHERITED,
    "DELETE FROM site WHERE body_id = ?",
    "DELETE FROM flow_outline WHERE body_id = ?",
    "DELETE FROM flow_memo WHERE body_id = ?",
    "DELETE FROM flow_summary WHERE body_id = ?",
};

static const char ADD_SITE[] = "INSERT INTO site VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
static const char ADD_TARGET[] = "INSERT OR IGNORE INTO target VALUES (?, ?, ?, ?)";
static const char ADD_HOLDING[] = "INSERT OR IGNORE INTO holding VALUES (?, ?, ?, ?, ?, ?, ?)";
static const char ADD_ESCAPE[] = "INSERT OR IGNORE INTO escaped VALUES (?, ?, ?, ?, ?)";
static const char ADD_FACTS[] = "INSERT INTO site_facts VALUES (?, ?)";
static const char ADD_ARGS[] = "INSERT INTO flow_args VALUES (?, ?)";
static const char ADD_ACQUISITION[] = "INSERT OR IGNORE INTO acquisition VALUES (?, ?, ?, ?, ?, ?)";
static const char ADD_IMPRECISE[] = "INSERT INTO imprecise VALUES (?, ?)";
static const char ADD_INHERITED[] = "INSERT INTO inherited VALUES (?, ?)";
static const char PUT_MEMO[] = "INSERT OR REPLACE INTO flow_memo VALUES (?, ?)";

static void forget_call_facts(struct db *db, int64_t body_id)
{
    for (size_t i = 0; i < COUNT_OF(FORGET_FINDINGS); i++)
        db_run(db, FORGET_FINDINGS[i], "l", body_id);
}

void store_forget_body(struct db *db, int64_t body_id)
{
    forget_call_facts(db, body_id);
    for (size_t i = 0; i < COUNT_OF(FORGET_THE_REST); i++)
        db_run(db, FORGET_THE_REST[i], "l", body_id);
}

static const char *pointer_text(const struct ir_call *call, const struct ir_field *member,
                                struct arena *arena)
{
    if (member && member->owner && member->name)
        return arena_printf(arena, "%s.%s", member->owner, member->name);
    return call->written_as ? call->written_as : "?";
}

static void store_site(struct program *program, const struct ir_body *body,
                       const struct ir_insn *insn, uint32_t number, struct arena *scratch)
{
    const struct function *function = program_function_of(body);
    const struct ir_call *call = insn->call;
    const struct ir_global *callee = call_function(call);
    const struct ir_field *member = callee ? NULL : call_member(body, call);
    bool is_plumbing = call_is_plumbing(call, model_call(program->model, function->world, call));

    if (is_plumbing && callee && starts_with(callee->name, "__"))
        return;
    const char *text = callee ? NULL : pointer_text(call, member, scratch);

    if (callee && starts_with(callee->name, "__builtin_")) /* it may have no row in `symbol` */
        text = callee->name;
    db_run(program->db, ADD_SITE, "liiinnssi", function->body_id, number, insn->pos.line,
           insn->pos.column, callee ? callee->symbol : 0, member ? member->symbol : 0, text,
           call->from_macro ? call->written_as : NULL, is_plumbing);
}

void store_sites(struct program *program, const struct ir_body *body, struct arena *scratch)
{
    if (program_function_of(body)->is_system)
        return;
    const insn_vec calls = body_calls(body, scratch);

    pthread_mutex_lock(&program->lock);
    for (uint32_t site = 0; site < calls.count; site++)
        store_site(program, body, calls.items[site], site, scratch);
    pthread_mutex_unlock(&program->lock);
}

void store_call_facts(struct program *program, const struct function *function,
                      const struct call_facts *facts, struct arena *scratch)
{
    const struct body_locks locks = site_locks_decode(facts->locks, scratch);
    struct db *db = program->db;

    pthread_mutex_lock(&program->lock);
    if (function->state->has_outline)
        forget_call_facts(db, function->body_id);
    if (facts->facts.length)
        program_write(program, ADD_FACTS, function->body_id, facts->facts);
    if (facts->args.length)
        program_write(program, ADD_ARGS, function->body_id, facts->args);
    if (function->has_errors || facts->over_budget)
        db_run(db, ADD_IMPRECISE, "ls", function->body_id,
               function->has_errors ? "it has errors, so the compiler dropped code"
                                    : "it has more paths than the analysis follows");
    VEC_EACH (site, &locks.sites)
        VEC_EACH (use, &site->acquired) {
            const struct named_lock *named = use->lock;

            if (named->lock.kind <= LOCK_RCU)
                db_run(db, ADD_ACQUISITION, "lisssi", function->body_id, site->site, named->key,
                       named->class, lock_kind_names[named->lock.kind], named->lock.is_try);
        }
    pthread_mutex_unlock(&program->lock);
}

static uint64_t hash_links(const struct function *function, const holding_vec *holdings)
{
    uint64_t hash = 0;

    VEC_EACH (target, &function->state->targets)
        hash += hash_number((uint64_t)target->function,
                            (uint64_t)target->site * EDGE_KIND_COUNT + target->kind);
    VEC_EACH (escape, &function->state->escapes)
        hash += hash_number((uint64_t)escape->function + escape->line, (uint64_t)escape->through);
    VEC_EACH (holding, holdings) {
        const int64_t row[] = {holding->member,     holding->function,        holding->pos.line,
                               holding->pos.column, holding->origin->body_id, holding->origin_line};

        hash += hash_bytes(0, row, sizeof row);
    }
    return hash;
}

static void store_links_of(struct db *db, const struct function *function,
                           const holding_vec *holdings)
{
    struct function_state *state = function->state;
    uint64_t hash = hash_links(function, holdings);

    if (hash == state->memo.links_hash)
        return;
    state->memo.links_hash = hash;
    state->memo_changed = true;
    db_run(db, DELETE_TARGETS, "l", function->body_id);
    db_run(db, DELETE_HOLDINGS, "l", function->body_id);
    db_run(db, DELETE_ESCAPES, "l", function->body_id);
    VEC_EACH (escape, &state->escapes)
        db_run(db, ADD_ESCAPE, "liill", function->body_id, escape->line, escape->column,
               escape->function, escape->through);
    VEC_EACH (target, &state->targets)
        db_run(db, ADD_TARGET, "lils", function->body_id, target->site, target->function,
               edge_kind_names[target->kind]);
    VEC_EACH (holding, holdings)
        db_run(db, ADD_HOLDING, "liillli", function->body_id, holding->pos.line,
               holding->pos.column, holding->member, holding->function, holding->origin->body_id,
               holding->origin_line);
}

void store_links(struct program *program)
{
    const holding_vec *holdings = &program->holdings;
    size_t next = 0;

    VEC_EACH (function, &program->functions) {
        size_t first = next;

        while (next < holdings->count && holdings->items[next].store == function)
            next++;
        store_links_of(program->db, function,
                       &(holding_vec){next > first ? &holdings->items[first] : NULL, next - first});
    }
}

void store_inherited(struct program *program, struct function *function, struct blob inherited)
{
    struct function_state *state = function->state;
    uint64_t hash = inherited.length ? blob_hash(inherited) : 0;

    if (hash == state->memo.inherited_hash)
        return;
    if (state->memo.inherited_hash)
        db_run(program->db, DELETE_INHERITED, "l", function->body_id);
    if (hash)
        program_write(program, ADD_INHERITED, function->body_id, inherited);
    state->memo.inherited_hash = hash;
    state->memo_changed = true;
}

void store_memos(struct program *program)
{
    struct strbuf bytes = {0};

    VEC_EACH (function, &program->functions)
        if (function->state->memo_changed) {
            strbuf_truncate(&bytes, 0);
            memo_encode(&bytes, &function->state->memo);
            program_write(program, PUT_MEMO, function->body_id,
                          (struct blob){bytes.data, bytes.length});
        }
    strbuf_free(&bytes);
}
