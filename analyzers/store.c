#include "analyzers/store.h"

#include <string.h>

#include "analyzers/solve/site_locks.h"
#include "base/hash.h"
#include "db/accesses.h"
#include "db/receivers.h"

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

    /* These may have no row in `symbol`. */
    if (callee && (starts_with(callee->name, "__builtin_") || strstr(callee->name, "::")))
        text = callee->name;
    flow_add_site(program->db, function->body_id,
                  &(struct site_row){number, insn->pos, callee ? callee->symbol : 0,
                                     member ? member->symbol : 0, text,
                                     call->from_macro ? call->written_as : NULL, is_plumbing});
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
    const struct body_locks locks = site_locks_decode(program, facts->locks, scratch);
    struct db *db = program->db;

    pthread_mutex_lock(&program->lock);
    if (function->state->has_outline)
        flow_forget_results(db, function->body_id);
    if (facts->facts.length)
        program_write(program, BODY_FACTS, function->body_id, facts->facts);
    if (facts->args.length)
        program_write(program, BODY_ARGS, function->body_id, facts->args);
    if (function->has_errors || facts->over_budget)
        flow_add_imprecise(db, function->body_id,
                           function->has_errors ? "it has errors, so the compiler dropped code"
                                                : "it has more paths than the analysis follows");
    VEC_EACH (site, &locks.sites)
        VEC_EACH (use, &site->acquired) {
            const struct named_lock *named = use->lock;

            if (named->lock.kind <= LOCK_RCU)
                flow_add_acquisition(
                    db, function->body_id, site->site,
                    &(struct flow_acquisition){.key = named->key,
                                               .class = named->class,
                                               .kind = lock_kind_names[named->lock.kind],
                                               .is_try = named->lock.is_try});
        }
    pthread_mutex_unlock(&program->lock);
}

void store_accesses(struct program *program, const struct function *function, struct blob accesses)
{
    if (!accesses.length && !function->state->has_outline)
        return;
    pthread_mutex_lock(&program->lock);
    accesses_put(program->db, function->body_id, accesses.bytes, accesses.length);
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
    id_vec set = {0};

    if (hash == state->memo.links_hash)
        return;
    state->memo.links_hash = hash;
    state->memo_changed = true;
    flow_forget_links(db, function->body_id);
    VEC_EACH (escape, &state->escapes)
        flow_add_escape(db, function->body_id, (struct ir_pos){escape->line, escape->column},
                        escape->function, escape->through);
    VEC_EACH (target, &state->targets) {
        VEC_PUSH(&set, target->function);
        if (target != &VEC_LAST(&state->targets) && target[1].site == target->site &&
            target[1].kind == target->kind)
            continue;
        flow_add_targets(db, function->body_id, target->site, &set, target->kind);
        set.count = 0;
    }
    VEC_FREE(&set);
    VEC_EACH (holding, holdings)
        flow_add_holding(db, function->body_id,
                         &(struct holding_row){holding->pos, holding->member, holding->function,
                                               holding->origin->body_id, holding->origin_line});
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
    flow_drop_unused_targets(program->db);
}

/* Two trees may have components of one name. */
static int64_t driver_id(const struct component *driver, const struct program_file *file)
{
    return hash_to_id(hash_number(driver->id, (uint64_t)file->tree->id));
}

void store_drivers(struct program *program)
{
    struct stored_drivers drivers = {0};
    struct map ids = {0};

    MAP_EACH (entry, &program->files) {
        const struct program_file *file = entry->value;

        if (!file->component || !file->component->is_driver)
            continue;
        int64_t id = driver_id(file->component, file);

        map_entry(&ids, (uintptr_t)file->component)->number = id;
        VEC_PUSH(&drivers.files, (struct driver_part){id, file->id});
    }
    MAP_EACH (entry, &program->files) {
        const struct component *driver = ((const struct program_file *)entry->value)->component;
        const struct map_entry *own = map_find(&ids, (uintptr_t)driver);

        if (own)
            VEC_EACH (library, &driver->libraries)
                VEC_PUSH(
                    &drivers.libraries,
                    (struct driver_part){own->number, map_find(&ids, (uintptr_t)*library)->number});
    }
    receivers_put(program->db, &drivers);
    VEC_FREE(&drivers.files);
    VEC_FREE(&drivers.libraries);
    map_free(&ids);
}

void store_inherited(struct program *program, struct function *function, struct blob inherited)
{
    struct function_state *state = function->state;
    uint64_t hash = inherited.length ? blob_hash(inherited) : 0;

    if (hash == state->memo.inherited_hash)
        return;
    program_write(program, BODY_INHERITED, function->body_id, inherited);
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
            program_write(program, BODY_MEMO, function->body_id,
                          (struct blob){bytes.data, bytes.length});
        }
    strbuf_free(&bytes);
}
