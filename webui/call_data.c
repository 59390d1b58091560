/* data/calls/FILE-N.js: the calls in one stretch of a file, with their facts and targets. Source
 * pages and symbol pages both read it, so each fact is stored once. */
#include <string.h>

#include "base/hash.h"
#include "webui/writer.h"

/* Facts and steps mostly repeat from call to call, so each is written once and named by number. */
struct stretch {
    struct writer *writer;
    struct open_file *open;
    struct json_writer json;
    VEC(const struct flow_fact *) facts;
    VEC(const struct flow_place *) steps;
    struct map fact_numbers, step_numbers; /* by hash; from 1 */
    size_t next_mention;
};

static uint64_t hash_step(uint64_t seed, const struct flow_place *step)
{
    const int64_t parts[] = {step->file_id, step->function_id, step->line};
    return hash_bytes(seed, parts, sizeof parts);
}

static int64_t step_number(struct stretch *stretch, const struct flow_place *step)
{
    struct map_entry *entry = map_entry(&stretch->step_numbers, hash_step(0, step));
    if (!entry->number) {
        VEC_PUSH_IN(&stretch->writer->scratch, &stretch->steps, step);
        entry->number = (int64_t)stretch->steps.count;
    }
    return entry->number - 1;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

/* A lock has no value, so its class stands there. */
static const char *value_of(const struct flow_fact *fact)
{
    return or_empty(fact->lock_class ? fact->lock_class : fact->value);
}

static int64_t fact_number(struct stretch *stretch, const struct flow_fact *fact)
{
    const int numbers[] = {(int)fact->type, fact->param, fact->assumes_indexed_callers};
    uint64_t hash = hash_string(hash_bytes(0, numbers, sizeof numbers), or_empty(fact->key));
    hash = hash_string(hash_string(hash, value_of(fact)), or_empty(fact->symbolic));
    VEC_EACH (step, &fact->via)
        hash = hash_step(hash, step);
    struct map_entry *entry = map_entry(&stretch->fact_numbers, hash);
    if (!entry->number) {
        VEC_PUSH_IN(&stretch->writer->scratch, &stretch->facts, fact);
        entry->number = (int64_t)stretch->facts.count;
    }
    return entry->number - 1;
}

/* [type, parameter, key, value, symbolic, assumes indexed callers, steps...]; what is empty at the
 * end is left out. */
static void write_fact(struct stretch *stretch, const struct flow_fact *fact)
{
    struct json_writer *json = &stretch->json;
    bool has_flag = fact->via.count || fact->assumes_indexed_callers;
    jw_array(json, NULL);
    jw_int(json, NULL, fact->type);
    jw_int(json, NULL, fact->param);
    jw_string(json, NULL, or_empty(fact->key));
    jw_string(json, NULL, value_of(fact));
    if (has_flag || fact->symbolic)
        jw_string(json, NULL, or_empty(fact->symbolic));
    if (has_flag)
        jw_int(json, NULL, fact->assumes_indexed_callers);
    VEC_EACH (step, &fact->via)
        jw_int(json, NULL, step_number(stretch, step));
    jw_end(json);
}

static void add_edge(struct stretch *stretch, const struct flow_call *call,
                     struct site_symbol *callee, enum edge_kind kind, bool is_named)
{
    struct site_symbol *caller = catalog_symbol(stretch->writer->catalog, call->place.function_id);
    struct site_file *file = stretch->open->file;
    if (caller && callee)
        VEC_PUSH(&file->edges, (struct site_edge){caller, callee, file, call->place.line,
                                                  call->place.column, kind, is_named});
}

static struct site_symbol *macro_of(struct stretch *stretch, const struct flow_call *call)
{
    const struct open_file *open = stretch->open;
    uint64_t place = place_key(call->place.line, call->place.column);
    for (size_t i = stretch->next_mention; call->from_macro && i < open->mentions.count; i++) {
        const struct mention *mention = &open->mentions.items[i];
        uint64_t here = place_key(mention->line, mention->column);
        if (here < place)
            stretch->next_mention = i;
        else if (here > place)
            break;
        else if (mention->symbol->kind == KIND_MACRO &&
                 !strcmp(mention->symbol->name, call->written_as))
            return mention->symbol;
    }
    return NULL;
}

/* [line, column, callee or member or expression, kind of callee, facts, targets] */
static void write_call(struct stretch *stretch, const struct flow_call *call)
{
    struct writer *writer = stretch->writer;
    struct json_writer *json = &stretch->json;
    struct site_symbol *callee =
        catalog_symbol(writer->catalog, call->callee_id ? call->callee_id : call->member_id);
    bool is_first_here =
        map_add(&stretch->open->calls, place_key(call->place.line, call->place.column));
    add_edge(stretch, call, callee, call->callee_id ? EDGE_DIRECT : EDGE_POINTER, true);
    if (is_first_here)
        add_edge(stretch, call, macro_of(stretch, call), EDGE_DIRECT, false);

    jw_array(json, NULL);
    jw_int(json, NULL, call->place.line);
    jw_int(json, NULL, call->place.column);
    jw_string(json, NULL, callee ? callee->key : call->callee);
    jw_int(json, NULL, (callee != NULL) | (call->callee_id == 0) << 1);
    jw_array(json, NULL);
    flow_fact_vec facts = flow_facts_in_brief(writer->db, call, &writer->scratch);
    VEC_EACH (fact, &facts)
        jw_int(json, NULL, fact_number(stretch, fact));
    jw_end(json);

    flow_target_vec targets = flow_targets(writer->db, call, &writer->scratch);
    VEC_EACH (target, &targets) {
        struct site_symbol *function = catalog_symbol(writer->catalog, target->function_id);
        add_edge(stretch, call, function, target->edge, !callee || call->callee_id);
        jw_array(json, NULL);
        jw_string(json, NULL, function ? function->key : target->function);
        jw_int(json, NULL, target->edge);
        jw_end(json);
    }
    jw_end(json);
}

/* Returns the first call behind the stretch. */
static const struct flow_call *write_stretch(struct stretch *stretch, const struct flow_call *call,
                                             const struct flow_call *end)
{
    struct writer *writer = stretch->writer;
    struct json_writer *json = &stretch->json;
    uint32_t number = call->place.line / LINES_IN_CALL_DATA;
    const char *name =
        arena_printf(&writer->scratch, "calls/%s-%u", stretch->open->file->key, number);
    *json = data_begin(&writer->buffer, name);
    jw_object(json, NULL);
    jw_array(json, "calls");
    for (; call < end && call->place.line / LINES_IN_CALL_DATA == number; call++)
        if (!call->is_plumbing)
            write_call(stretch, call);
    jw_end(json);
    jw_array(json, "facts");
    VEC_EACH (fact, &stretch->facts)
        write_fact(stretch, *fact);
    jw_end(json);
    jw_array(json, "steps");
    VEC_EACH (step, &stretch->steps)
        write_step(json, writer->catalog, (*step)->file_id, (*step)->line, (*step)->function_id);
    jw_end(json);
    jw_end(json);
    data_end(writer->output, &writer->buffer, name);
    stretch->facts.count = stretch->steps.count = 0;
    map_free(&stretch->fact_numbers);
    map_free(&stretch->step_numbers);
    return call;
}

void write_call_data(struct writer *writer, struct open_file *open)
{
    flow_call_vec calls = flow_calls_in_file(writer->db, open->file->id, &writer->scratch);
    if (!calls.count)
        return;
    struct stretch stretch = {writer, open};
    const struct flow_call *end = calls.items + calls.count;
    for (const struct flow_call *call = calls.items; call < end;)
        call = call->is_plumbing ? call + 1 : write_stretch(&stretch, call, end);
}
