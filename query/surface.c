#include "query/surface.h"

#include <string.h>

#include "base/hash.h"
#include "db/rule_files.h"
#include "ir/print.h"
#include "ir/walk.h"
#include "query/bodies.h"
#include "query/refs.h"
#include "query/search.h"

struct survey {
    struct query *query;
    const struct conventions *conventions;
    const struct input_source *source;
    const struct model *model;
    bool follows_consumers;
    struct chains chains;
    struct chain chain;
    struct bodies bodies;
    symbol_vec entries;
    struct map through;   /* by entry point */
    struct map own_gates; /* by function: a gate_vec */
    struct map row_gates; /* by entry point: the same */
    struct map blind;
    struct surface *surface;
};

static void add_gate(struct survey *survey, struct map *map, const struct symbol *function,
                     struct gate gate)
{
    struct map_entry *entry = map_entry(map, (uint64_t)function->id);

    if (!entry->value)
        entry->value = ARENA_NEW(&survey->query->arena, gate_vec);
    VEC_EACH (other, (gate_vec *)entry->value)
        if (!compare_places(&other->place, &gate.place))
            return;
    VEC_PUSH_IN(&survey->query->arena, (gate_vec *)entry->value, gate);
}

static void add_entry(struct survey *survey, const struct symbol *function,
                      const struct query_file *named_in, const char *through)
{
    bool is_common = !survey->source->is_drivers_own &&
                     globs_match(&survey->conventions->common_paths, named_in->path);

    if (function && !named_in->tree->excluded &&
        !map_find(&survey->through, (uint64_t)function->id) &&
        (is_common || chain_owns(&survey->chains, survey->chain, named_in))) {
        map_put(&survey->through, (uint64_t)function->id, (void *)through);
        VEC_PUSH_IN(&survey->query->arena, &survey->entries, function);
    }
}

static void add_stored_entries(struct survey *survey, const char *pattern)
{
    const char *dot = strrchr(pattern, '.');
    const symbol_vec members = symbols_named(survey->query, dot ? dot + 1 : pattern);

    VEC_EACH (member, &members) {
        if ((*member)->kind != KIND_MEMBER ||
            !globs_match(&(string_vec){&pattern, 1, 1}, (*member)->label))
            continue;
        const implementation_vec stores = implementations_of(survey->query, *member);

        VEC_EACH (store, &stores)
            add_entry(survey, store->function,
                      (store->named_by ? store->origin : store->store).file, (*member)->label);
    }
}

static void add_registered_entries(struct survey *survey)
{
    const symbol_vec registrars = symbols_matching(survey->query, &survey->source->registrars);

    VEC_EACH (registrar, &registrars) {
        const call_site_vec sites = calls_to(survey->query, *registrar);

        VEC_EACH (site, &sites) {
            const flow_target_vec targets =
                flow_targets(survey->query->db, &site->flow, &survey->query->arena);

            VEC_EACH (target, &targets)
                add_entry(survey, query_symbol(survey->query, target->function_id),
                          site->place.file, (*registrar)->name);
        }
    }
}

/* A function that only answers whether a test passed is a test itself. */
static void find_tests(struct survey *survey)
{
    struct query *query = survey->query;
    symbol_vec tests = symbols_matching(query, &survey->conventions->privilege_tests);
    size_t named = tests.count;

    for (size_t i = 0; i < tests.count; i++) {
        const call_edge_vec edges = call_edges(query, tests.items[i], UPWARDS);

        VEC_EACH (edge, &edges) {
            const placed_body_vec bodies = bodies_of(&survey->bodies, edge->function);

            VEC_EACH (body, &bodies) {
                EACH_INSN (insn, (*body)->ir) {
                    struct strbuf text = {0};

                    if (insn->kind != IR_CALL || insn->pos.line != edge->site.line ||
                        !ir_callee(insn->call) ||
                        ir_callee(insn->call)->symbol != tests.items[i]->id)
                        continue;
                    ir_print_call(&text, (*body)->ir, insn->call, IR_AS_SOURCE);
                    add_gate(survey, &survey->own_gates, edge->function,
                             (struct gate){edge->site, edge->function,
                                           strbuf_finish(&text, &query->arena)});
                }
                if (i < named && (*body)->ir->type->kind == IR_TYPE_BOOL &&
                    !symbols_include(&tests, edge->function))
                    VEC_PUSH_IN(&query->arena, &tests, edge->function);
            }
        }
    }
}

static const char *row_of(struct survey *survey, const struct ir_body *table,
                          const struct ir_insn *insn)
{
    return insn->kind == IR_ASSIGN && insn->target->kind == IR_MEMBER
               ? ir_expr_text(&survey->query->arena, table, insn->target->left)
               : "";
}

static void flag_row(struct survey *survey, const struct placed_body *table,
                     const struct ir_insn *flagged, const struct symbol *flag)
{
    const char *row = row_of(survey, table->ir, flagged);
    const struct gate gate = {
        {table->file, flagged->pos.line, flagged->pos.column}, table->symbol, flag->name};

    EACH_INSN (insn, table->ir) {
        const struct ir_expr *value = insn->value ? ir_strip_casts(insn->value) : NULL;
        const struct symbol *function = value && value->kind == IR_FUNCTION
                                            ? query_symbol(survey->query, value->global->symbol)
                                            : NULL;

        if (function && *row && !strcmp(row, row_of(survey, table->ir, insn)))
            add_gate(survey, &survey->row_gates, function, gate);
    }
}

static void find_flags(struct survey *survey)
{
    const symbol_vec flags = symbols_matching(survey->query, &survey->conventions->privilege_flags);

    VEC_EACH (flag, &flags) {
        const reference_vec uses = references_of(survey->query, *flag);

        VEC_EACH (use, &uses) {
            const placed_body_vec tables = tables_around(&survey->bodies, &use->place);

            VEC_EACH (table, &tables)
                EACH_INSN (insn, (*table)->ir)
                    if (insn->pos.line == use->place.line && insn->value &&
                        ir_strip_casts(insn->value)->kind == IR_CONST)
                        flag_row(survey, *table, insn, *flag);
        }
    }
}

/* A member whose functions each belong to objects of their own leads to all users of the device. */
static bool follows(void *context, const struct call_edge *edge)
{
    struct survey *survey = context;
    const struct symbol *member = query_symbol(survey->query, edge->member_id);

    if (!edge->function)
        map_add(&survey->blind, hash_bytes(edge->site.line, &edge->site.file->id, sizeof(int64_t)));
    if (!edge->function || !member || !member->owner || survey->follows_consumers)
        return true;
    const struct api_callback *callback =
        model_callback(survey->model, WORLD_KERNEL, member->owner, member->name);

    if (!callback || !callback->per_object)
        return true;
    const struct query_file *file = place_of_symbol(survey->query, edge->function).file;

    if (file && (chain_owns(&survey->chains, survey->chain, file) ||
                 globs_match(&survey->conventions->common_paths, file->path)))
        return true;
    if (!strings_include(&survey->surface->handed_to, member->label))
        VEC_PUSH_IN(&survey->query->arena, &survey->surface->handed_to, member->label);
    return false;
}

static void add_gates(struct survey *survey, const struct map *map, const struct symbol *function,
                      uint32_t last_line, gate_vec *gates)
{
    const gate_vec *found = map_get(map, (uint64_t)function->id);

    if (found)
        VEC_EACH (gate, found)
            if (gate->place.line <= last_line)
                VEC_PUSH_IN(&survey->query->arena, gates, *gate);
}

static void add_function(struct survey *survey, const struct reached *reached)
{
    struct query *query = survey->query;
    const struct symbol *function = reached->node.edge.function;
    const struct definition *definition = main_definition(query, function);

    if (!definition || definition->kind != KIND_FUNCTION || !definition->place.file->selected)
        return;
    struct exposed_function exposed = {function, .caller = reached->node.parent,
                                       .place = definition->place, .depth = reached->node.depth};

    for (uint32_t line = UINT32_MAX; reached; reached = reached->from) {
        exposed.entry = reached->node.edge.function;
        add_gates(survey, &survey->own_gates, exposed.entry, line, &exposed.gates);
        line = reached->node.edge.site.line;
    }
    add_gates(survey, &survey->row_gates, exposed.entry, UINT32_MAX, &exposed.gates);
    if (!exposed.caller)
        exposed.through = map_get(&survey->through, (uint64_t)function->id);
    VEC_PUSH_IN(&query->arena, &survey->surface->functions, exposed);
}

static int compare_functions(const void *left, const void *right)
{
    const struct exposed_function *a = left, *b = right;
    int order = compare_places(&a->place, &b->place);

    return order ? order : strcmp(a->function->name, b->function->name);
}

static void walk(struct survey *survey)
{
    const struct call_walk walk = {DOWNWARDS,          UINT32_MAX,        .start = &survey->chain,
                                   .follows = follows, .context = survey, .is_everywhere = true};
    struct surface *surface = survey->surface;

    VEC_EACH (member, &survey->source->members)
        add_stored_entries(survey, *member);
    add_registered_entries(survey);
    sort_by_definition(survey->query, &survey->entries);
    find_tests(survey);
    find_flags(survey);
    const reached_vec reached = query_reached(&survey->chains, &survey->entries, &walk);

    VEC_EACH (each, &reached)
        add_function(survey, *each);
    surface->entry_count = survey->entries.count;
    surface->blind_calls = survey->blind.count;
    VEC_SORT(&surface->functions, compare_functions);
    VEC_SORT(&surface->handed_to, compare_strings);
}

bool query_surface(struct drivers *drivers, const struct driver *driver,
                   const struct input_source *source, bool follows_consumers,
                   struct surface *surface, struct error *err)
{
    struct query *query = drivers->query;
    struct model *model = model_for_index(query->db, NULL, MODEL_FOR_ANALYSIS, err);

    if (!model)
        return false;
    struct survey survey = {query,
                            drivers->conventions,
                            source,
                            model,
                            follows_consumers,
                            chains_open(query),
                            .bodies = bodies_open(query),
                            .surface = surface};

    survey.chain = chain_for_driver(&survey.chains, drivers, driver);
    if (survey.chain.receiver && driver->name)
        walk(&survey);
    map_free(&survey.through);
    map_free(&survey.own_gates);
    map_free(&survey.row_gates);
    map_free(&survey.blind);
    chains_close(&survey.chains);
    model_free(model);
    return bodies_close(&survey.bodies, err);
}
