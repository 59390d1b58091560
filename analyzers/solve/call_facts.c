#include "analyzers/solve/call_facts.h"

#include <string.h>

#include "analyzers/solve/site_locks.h"
#include "db/stored_facts.h"

struct collector {
    const struct program *program;
    const struct function *function;
    const struct interp_result *result;
    struct arena scratch;
    struct strbuf facts, args, known;

    const struct assumption *assumption;
    VEC(struct site_facts) plain_facts;
    const struct args_index *plain_args;
};

static void read_plain(struct collector *collector)
{
    const struct call_facts *plain = &collector->assumption->plain;
    struct strbuf bytes = {0};

    if (plain->facts.length)
        bytes_expand(plain->facts.bytes, plain->facts.length, &bytes);
    struct reader in = blob_reader(blob_finish(&bytes, &collector->scratch));
    while (in.next < in.end && !in.damaged) {
        struct site_facts site;

        site_facts_decode(&in, &site, &collector->scratch);
        VEC_PUSH_IN(&collector->scratch, &collector->plain_facts, site);
    }
    collector->plain_args = site_args_decode(plain->args, &collector->scratch);
}

static enum fact_type fact_type_named(const char *name)
{
    enum fact_type type = FACT_PARAM_VALUE;

    while (type < FACT_PEER_DATA && strcmp(name, fact_type_names[type]) != 0)
        type++;
    return type;
}

static symbol_id enumeration_of(const struct call_site *site, const struct value_fact *fact)
{
    const struct ir_expr *arg = site->insn->call->args[fact->param];

    if (fact->symbolic || arg->type->kind != IR_TYPE_INT)
        return 0;
    return arg->type->symbol || arg->kind != IR_CAST || arg->left->type->kind != IR_TYPE_INT
               ? arg->type->symbol
               : arg->left->type->symbol;
}

static struct site_facts facts_of(struct collector *collector, uint32_t number)
{
    const struct interp_result *result = collector->result;
    const struct call_site *site = &result->sites[number];
    struct site_facts facts = {number, site->is_reached};
    struct arena *arena = &collector->scratch;

    for (uint32_t i = 0; i < site->fact_count; i++) {
        const struct value_fact *fact = &site->facts[i];

        VEC_PUSH_IN(arena, &facts.values,
                    (struct flow_fact){fact_type_named(fact->type), (int)fact->param, fact->key,
                                       fact->value, fact->symbolic,
                                       .enumeration = enumeration_of(site, fact)});
    }
    for (uint32_t i = 0; i < site->held_count; i++) {
        const struct site_lock *held = &site->held[i];
        const struct named_lock named = lock_name(collector->program, &held->lock, arena);

        VEC_PUSH_IN(arena, &facts.own,
                    (struct circumstance){
                        held->is_certain ? HELD_ALWAYS : HELD_SOMETIMES, named.key, named.class,
                        .is_atomic = makes_atomic(collector->function, &held->lock),
                        .start.line = held->lock.pos.line});
    }
    if (site->may_be_not_running)
        VEC_PUSH_IN(arena, &facts.own,
                    (struct circumstance){IN_SLEEPING_STATE, "", "",
                                          .start.line = sleep_line(result, site)});
    return facts;
}

static struct site_args args_of(struct collector *collector, uint32_t number)
{
    const struct call_site *site = &collector->result->sites[number];
    struct site_args args = {number};

    for (uint32_t i = 0; i < site->insn->call->arg_count; i++) {
        struct strbuf *known = &collector->known;

        strbuf_truncate(known, 0);
        known_encode(known, &site->args[i]);
        VEC_PUSH_IN(&collector->scratch, &args.args,
                    (struct site_arg){{arena_copy(&collector->scratch, known->data, known->length),
                                       known->length}});
    }
    return args;
}

/* True if the argument is one of the function's parameters, as it came, and that one is certain. */
static bool is_certain_param(const struct collector *collector, const struct site_facts *facts,
                             const struct site_args *args, int arg)
{
    const struct site_args *params = collector->assumption->params;

    VEC_EACH (fact, &facts->values) {
        if (fact->param != arg || fact->type != FACT_DATA_SOURCE || fact->value[0] != '$')
            continue;
        char *end;
        size_t index = strtoul(fact->value + 1, &end, 10);

        return !*end && index < params->args.count && !params->args.items[index].is_assumed &&
               blob_equal(params->args.items[index].known, args->args.items[arg].known);
    }
    return false;
}

static bool has_fact(const struct site_facts *facts, const struct flow_fact *wanted)
{
    VEC_EACH (fact, &facts->values)
        if (fact->type == wanted->type && fact->param == wanted->param &&
            strcmp(fact->key, wanted->key) == 0 && strcmp(fact->value, wanted->value) == 0)
            return !wanted->symbolic ||
                   (fact->symbolic && strcmp(fact->symbolic, wanted->symbolic) == 0);
    return false;
}

/* Returns whether the site is reached. */
static bool mark_assumed(struct collector *collector, struct site_facts *facts,
                         struct site_args *args)
{
    const struct site_facts nothing = {facts->site, true};
    const struct site_facts *stored = FIND_SITE(&collector->plain_facts, facts->site);
    const struct site_facts *plain = stored ? stored : &nothing;
    const struct site_args *plain_args = site_args_find(collector->plain_args, facts->site);

    if (!facts->is_reached || !plain->is_reached) {
        *facts = *plain;
        if (plain_args)
            *args = *plain_args;
        return plain_args != NULL;
    }
    facts->own = plain->own;
    VEC_EACH (fact, &facts->values)
        fact->assumes_indexed_callers =
            !has_fact(plain, fact) && !is_certain_param(collector, facts, args, fact->param);
    for (size_t i = 0; plain_args && i < plain_args->args.count && i < args->args.count; i++)
        args->args.items[i].is_assumed =
            !blob_equal(args->args.items[i].known, plain_args->args.items[i].known) &&
            !is_certain_param(collector, facts, args, (int)i);
    return plain_args != NULL;
}

static void collect_site(struct collector *collector, uint32_t number, bool has_edges)
{
    struct site_facts facts = facts_of(collector, number);
    struct site_args args = {number};
    bool is_reached = facts.is_reached;

    if (is_reached && (has_edges || collector->assumption))
        args = args_of(collector, number);
    if (collector->assumption)
        is_reached = mark_assumed(collector, &facts, &args);
    if (facts.values.count || facts.own.count || !facts.is_reached)
        site_facts_encode(&collector->facts, &facts);
    if (is_reached && has_edges)
        site_args_encode(&collector->args, &args);
}

struct call_facts call_facts_make(const struct program *program, const struct function *function,
                                  const struct interp_result *result,
                                  const struct assumption *assumption, struct arena *arena)
{
    struct collector collector = {program, function, result, .assumption = assumption};
    bool *is_listed = ARENA_ARRAY(&collector.scratch, bool, result->site_count);
    bool *has_edges = ARENA_ARRAY(&collector.scratch, bool, result->site_count);
    struct strbuf compressed = {0};

    VEC_EACH (call, &function->state->outline.calls)
        if (call->site < result->site_count)
            is_listed[call->site] = true;
    VEC_EACH (edge, &function->calls)
        if (edge->site < result->site_count)
            has_edges[edge->site] |= edge->passes_arguments || edge->passes_context;
    if (assumption)
        read_plain(&collector);
    for (uint32_t site = 0; site < result->site_count; site++)
        if (is_listed[site])
            collect_site(&collector, site, has_edges[site]);
    if (collector.facts.length)
        bytes_compress(collector.facts.data, collector.facts.length, &compressed);

    const struct call_facts facts = {
        .facts = blob_finish(&compressed, arena),
        .args = blob_finish(&collector.args, arena),
        .locks = assumption ? assumption->plain.locks
                            : site_locks_encode(result, is_listed, has_edges, arena),
        .over_budget = result->over_budget};
    strbuf_free(&collector.facts);
    strbuf_free(&collector.known);
    arena_free(&collector.scratch);
    return facts;
}
