/* data/flows/ID.js: what `flow` and `flow --back` say of a member, a variable, or each parameter of
 * a function. All values of a kernel would take hours and gigabytes, so they are chosen. */
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "analyzers/solve/stored_program.h"
#include "query/flow.h"
#include "query/lore.h"
#include "query/text.h"
#include "webui/answers/inquiry.h"
#include "webui/page.h"

enum {
    FUNCTIONS_OF_SMALL_TREE = 500,
    MEMBER_LIMIT = 1, /* as the command's default */
    MOST_STEPS = 2000,
    TEXT_LIMIT = 100,
};

static bool is_own_function(const struct site_symbol *symbol)
{
    VEC_EACH (each, &symbol->definitions)
        if ((*each)->kind == KIND_FUNCTION && (*each)->is_resolved && (*each)->file->page)
            return true;
    return false;
}

static bool is_value(const struct site_symbol *symbol)
{
    return symbol->kind == KIND_MEMBER || symbol->kind == KIND_VARIABLE || is_own_function(symbol);
}

/* A member of what the kernel and user space send each other, as the kernel declares it. */
static bool is_of_interface(struct writer *writer, const struct site_symbol *symbol)
{
    if (symbol->kind != KIND_MEMBER || !symbol->definitions.count)
        return false;
    const struct site_file *file = symbol->definitions.items[0]->file;
    return strstr(file->path, "rdma/") &&
           globs_match(&writer->drivers->conventions->abi_paths, file->path);
}

/* `FUNCTION:PARAMETER`, as `flow` takes it, stands for the function. */
static const char *without_parameter(struct arena *arena, const char *glob)
{
    const char *colon = strrchr(glob, ':');
    return colon && colon > glob && colon[-1] != ':'
               ? arena_strndup(arena, glob, (size_t)(colon - glob))
               : glob;
}

bool choose_flows(struct writer *writer, struct catalog *catalog, struct error *err)
{
    size_t *functions = ARENA_ARRAY(&writer->scratch, size_t, catalog->trees.count);
    VEC_EACH (each, &catalog->symbols)
        functions[(*each)->tree->index] += (*each)->kind == KIND_FUNCTION && is_own_function(*each);
    VEC_EACH (each, &catalog->symbols)
        (*each)->is_followed = functions[(*each)->tree->index] <= FUNCTIONS_OF_SMALL_TREE
                                   ? is_value(*each)
                                   : is_of_interface(writer, *each);
    VEC_EACH (given, &writer->request->flows) {
        const char *glob = without_parameter(&writer->scratch, *given);
        bool has_match = false;
        VEC_EACH (each, &catalog->symbols)
            if (!fnmatch(glob, (*each)->label, 0) && is_value(*each))
                has_match = (*each)->is_followed = true;
        if (!has_match)
            return error_set(err, "--flow: no member, variable or function matches '%s'", glob);
    }
    return true;
}

bool has_flow(const struct site_symbol *symbol)
{
    return symbol->is_followed && (symbol->kind == KIND_FUNCTION || symbol->uses.count);
}

const char *flow_data_name(struct arena *arena, const struct site_symbol *symbol)
{
    return arena_printf(arena, "flows/%" PRIx64, (uint64_t)symbol->id);
}

/* [kind, place, function, detail, source line] */
static void write_value_step(struct inquiry *inquiry, const struct value_step *step)
{
    struct writer *writer = inquiry->writer;
    const char *line = step->place.file ? query_line(writer->query, &step->place) : "";
    struct json_writer json = begin_row(inquiry, step->depth);
    jw_array(&json, NULL);
    jw_int(&json, NULL, step->kind);
    write_place_in_row(inquiry, &json, NULL, &step->place);
    write_symbol_in_row(inquiry, &json, NULL, step->function);
    jw_string(&json, NULL, step->detail);
    jw_string(&json, NULL, excerpt(&writer->scratch, line, strchr(line, '\0'), TEXT_LIMIT));
    jw_end(&json);
}

struct value_question {
    int64_t symbol;
    const char *parameter; /* or NULL */
    bool is_backwards;
};

static void ask_flow(struct inquiry *inquiry, const void *context)
{
    const struct value_question *value = context;
    struct query *query = inquiry->writer->query;
    const struct flow_question question = {
        inquiry->writer->drivers, query_model(query),  query_symbol(query, value->symbol),
        value->parameter,         value->is_backwards, .member_limit = MEMBER_LIMIT};
    value_step_vec steps = {0};
    struct error err;
    if (question.symbol && !query_flow(&question, &steps, &err))
        inquiry_fail(inquiry, &err);
    for (size_t i = 0; i < steps.count && i < MOST_STEPS; i++)
        write_value_step(inquiry, &steps.items[i]);
    if (steps.count > MOST_STEPS)
        write_value_step(
            inquiry,
            &(struct value_step){
                VALUE_LOST, .depth = 1,
                .detail = arena_printf(&query->arena, "%zu more steps, which 'rdmaxref flow' shows",
                                       steps.count - MOST_STEPS)});
}

static void add_flow(struct inquiry *inquiry, struct sheet *sheet, struct value_question question)
{
    const char *title =
        arena_printf(&inquiry->writer->scratch, "%s:%s", question.is_backwards ? "back" : "forth",
                     question.parameter ? question.parameter : "");
    sheet_add(sheet, title, inquiry_answer(inquiry, title, NULL, ask_flow, &question));
}

/* Those that each of its bodies has by that name; "return" last, if it has a result. */
static string_vec parameters_of(struct writer *writer, const struct site_symbol *function)
{
    struct query *query = writer->query;
    const struct symbol *symbol = query_symbol(query, function->id);
    string_vec names = {0};
    if (!symbol)
        return names;
    const stored_body_vec *bodies =
        stored_bodies(query_program(query), implementation_of(query, symbol)->id);
    const struct ir_body *first = bodies->count ? bodies->items->body : NULL;
    for (uint32_t i = 0; first && i < first->param_count; i++) {
        const char *name = first->locals[i].name;
        VEC_EACH (other, bodies)
            if (name && (i >= other->body->param_count || !other->body->locals[i].name ||
                         strcmp(other->body->locals[i].name, name) != 0))
                name = NULL;
        if (name)
            VEC_PUSH_IN(&writer->scratch, &names, name);
    }
    if (first && first->type->kind != IR_TYPE_VOID)
        VEC_PUSH_IN(&writer->scratch, &names, "return");
    return names;
}

void write_flow(struct writer *writer, const struct site_symbol *symbol)
{
    struct inquiry inquiry = inquiry_begin(writer, "flow", (uint64_t)symbol->id, SEES_CALLERS);
    struct sheet sheet = {0};
    const string_vec parameters = symbol->kind == KIND_FUNCTION
                                      ? parameters_of(writer, symbol)
                                      : (string_vec){(const char *[]){NULL}, 1};
    VEC_EACH (parameter, &parameters) {
        if (!*parameter || strcmp(*parameter, "return") != 0)
            add_flow(&inquiry, &sheet, (struct value_question){symbol->id, *parameter, false});
        add_flow(&inquiry, &sheet, (struct value_question){symbol->id, *parameter, true});
    }
    sheet_write(&sheet, writer, flow_data_name(&writer->scratch, symbol));
    inquiry_end(&inquiry);
}

void write_flow_list(struct writer *writer)
{
    struct json_writer json = data_begin(&writer->buffer, "flows");
    jw_array(&json, NULL);
    VEC_EACH (symbol, &writer->catalog->symbols)
        if (has_flow(*symbol))
            jw_string(&json, NULL, (*symbol)->key);
    jw_end(&json);
    data_end(writer->output, &writer->buffer, "flows");
    write_script_page(writer, "flow.html", "Flow", "filters answers flow");
}
