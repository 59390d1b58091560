/* Goes down from a function into the callees whose results it hands on, with the values that are
 * still wanted there and with what the call says of the arguments. */
#include "query/returns.h"

#include <string.h>

#include "base/hash.h"
#include "ir/walk.h"
#include "query/lore.h"
#include "query/returns/callees.h"
#include "query/returns/choices.h"

enum {
    MOST_ASKED = 5000,
    MOST_DEPTH = 96,
    MOST_CAUSES = 2, /* one below the other */
};

const char *const result_kind_names[RESULT_KIND_COUNT] = {"constant", "cause", "computed",
                                                          "unknown", "call"};

/* What a function is asked. */
struct asking {
    struct number result, in_errno;
    const struct known *args;
    uint32_t arg_count;
    const struct driver *driver;
    unsigned depth;
    unsigned causes;                /* on the way here */
    const struct result_row *leads; /* the result that they lead to */
    bool skips_parameters;          /* the caller lists what it passed */
    bool is_crossed;                /* the rows of a system call stand above */
};

struct search {
    struct query *query;
    const struct returns_request *request;
    struct callee_finder finder;
    struct stored_program *program;
    struct map runs;    /* a `struct result_sources`, by body and arguments */
    struct map asked;   /* whether it has rows, by function and asking */
    struct map written; /* by body */
    struct map listed;  /* places and values */
    size_t results;     /* rows that are no calls */
    size_t repeats;     /* rows that were left out since they stand above */
    result_row_vec rows;
};

static void list_function(struct search *search, const struct symbol *function,
                          const struct asking *asking);

static void add_row(struct search *search, struct result_row row, const struct asking *asking)
{
    row.depth = asking->depth;
    search->results += row.kind != RESULT_CALL;
    if (asking->leads && row.kind == RESULT_CONSTANT) {
        row.kind = RESULT_CAUSE;
        row.has_value = asking->leads->has_value;
        row.value = asking->leads->value;
        row.symbolic = asking->leads->symbolic;
    }
    VEC_PUSH_IN(&search->query->arena, &search->rows, row);
}

/* False if it stands above. */
static bool is_new(struct search *search, const struct result_row *row, const struct asking *asking)
{
    const int64_t parts[] = {row->place.file->id,
                             row->place.line,
                             row->place.column,
                             row->test.line,
                             row->test.column,
                             row->value,
                             asking->leads ? asking->leads->value : INT64_MAX};
    bool is_first = map_add(&search->listed, hash_bytes(0, parts, sizeof parts));

    search->repeats += !is_first;
    return is_first;
}

/* A row for the call, unless nothing wanted lies below it. */
static void list_call(struct search *search, struct result_row row, const struct callee *callee,
                      struct asking below)
{
    const size_t count = search->rows.count, results = search->results, repeats = search->repeats;

    row.kind = RESULT_CALL;
    row.callee = callee->function;
    row.through = callee->through;
    add_row(search, row, &below);
    below.depth++;
    below.driver = callee->driver;
    list_function(search, callee->function, &below);
    if (search->results == results) {
        search->rows.items[count].is_repeated = true;
        search->rows.count = count + (search->repeats > repeats);
    }
}

static void list_unknown(struct search *search, struct result_row row, const struct asking *asking,
                         const char *reason)
{
    row.kind = RESULT_UNKNOWN;
    row.text = arena_printf(&search->query->arena, "%s: %s", row.text, reason);
    if (!asking->causes && asking->result.count && is_new(search, &row, asking))
        add_row(search, row, asking);
}

static void follow_call(struct search *search, struct written_body *written,
                        const struct result_source *source, struct asking below)
{
    const struct ir_global *named = ir_callee(source->insn->call);
    const struct symbol *function = named ? query_symbol(search->query, named->symbol) : NULL;
    struct result_row row = row_of_source(written, source);
    callee_vec callees = {0};

    if (function && (function = implementation_of(search->query, function)) &&
        stored_bodies(search->program, function->id)->count)
        VEC_PUSH_IN(&search->query->arena, &callees, (struct callee){function, below.driver});
    else if (!named)
        callees = callees_behind(&search->finder, written->function, &row.place, below.driver);
    below.skips_parameters = source->lists_arguments;
    below.args = source->args;
    below.arg_count = source->args ? source->insn->call->arg_count : 0;
    add_surroundings(written, &row);
    if (!callees.count)
        list_unknown(search, row, &below,
                     named ? "its body is not indexed" : "its targets are not known");
    else if (below.depth >= MOST_DEPTH || search->asked.count >= MOST_ASKED)
        list_unknown(search, row, &below, "the search was cut short here");
    else
        VEC_EACH (callee, &callees)
            list_call(search, row, callee, below);
}

static struct number negative_of(const struct number *range)
{
    struct number negative;

    number_constant(&negative, POINTER_WIDTH, 0);
    if (!range->count)
        return *range;
    number_apply(&negative, IR_SUB, range, true);
    return negative;
}

/* What is wanted of the source's own value. */
static struct number wanted_of(const struct result_source *source, const struct asking *asking)
{
    struct number returned = source->returned, in_errno = source->as_errno;

    number_meet(&returned, &asking->result);
    number_meet(&in_errno, &asking->in_errno);
    number_join(&returned, &in_errno);
    return returned;
}

/* The results beside which errno means something. */
static bool may_fail_with_errno(const struct written_body *written, const struct number *results)
{
    return number_contains(results, written->body->type->kind == IR_TYPE_POINTER ? 0 : UINT64_MAX);
}

/* An inline function or one of the model is part of the condition, and no story of its own. */
static bool has_own_reasons(struct search *search, const struct written_body *written,
                            const struct ir_call *call)
{
    const struct api_function *api = model_call(
        query_model(search->query), world_of_tree(search->query, written->function->tree), call);

    return !(api && api->replaces_body) &&
           !(ir_callee(call) && stored_inline(search->program, ir_callee(call)->symbol));
}

/* With `hands_on_errno`, the row is a NULL or -1, and the errno of its cause is the news. */
static void list_causes(struct search *search, struct written_body *written,
                        const struct decision *decision, const struct result_row *row,
                        bool hands_on_errno, const struct asking *asking)
{
    if (search->request->stays_in_tree || (!hands_on_errno && asking->causes >= MOST_CAUSES))
        return;
    VEC_EACH (cause, &decision->causes) {
        struct asking below = *asking;

        below.depth++;
        if (hands_on_errno) {
            number_none(&below.result, POINTER_WIDTH);
        } else {
            below.causes++;
            below.leads = asking->leads ? asking->leads : row;
            below.result = cause->range;
            number_between(&below.in_errno, POINTER_WIDTH, 1, MAX_ERRNO);
        }
        if (hands_on_errno || has_own_reasons(search, written, cause->call->insn->call))
            follow_call(search, written, cause->call, below);
    }
}

static void list_choice(struct search *search, struct written_body *written,
                        const struct result_source *source, const struct decision *decision,
                        const struct asking *asking)
{
    struct result_row row = row_of_source(written, source), plain = row;
    const bool is_errno = source->kind == SOURCE_ERRNO;
    const bool is_success = !is_errno && !source->value && !asking->causes &&
                            written->body->type->kind != IR_TYPE_POINTER;
    const bool hands_on_errno =
        !asking->causes &&
        (is_errno || (asking->in_errno.count && may_fail_with_errno(written, &source->returned)));
    struct asking below = *asking;

    if (is_errno) {
        below.in_errno = wanted_of(source, asking);
        below.in_errno = source->is_negated ? negative_of(&below.in_errno) : below.in_errno;
        row.kind = RESULT_UNKNOWN;
        row.text = arena_printf(&search->query->arena, "%s, as a failed call left it", row.text);
    }
    const bool is_wanted =
        wanted_of(source, asking).count && !(is_errno && (asking->is_crossed || asking->causes));

    if (!is_wanted && !hands_on_errno)
        return;
    /* Every test that was passed leads to a success, and naming the last one would mislead. */
    if (!decision || (!add_decision(written, source, decision, &row) && is_success)) {
        row = is_errno ? row : plain;
        add_surroundings(written, &row);
    }
    const size_t count = search->rows.count;
    const bool is_added = !is_wanted || is_new(search, &row, asking);

    if (!is_wanted)
        row.kind = RESULT_CALL;
    if (is_added)
        add_row(search, row, asking);
    if (decision && !is_success && is_added)
        list_causes(search, written, decision, &row, hands_on_errno, &below);
    if (!is_wanted && search->rows.count == count + 1)
        search->rows.count = count;
}

static void list_source(struct search *search, struct written_body *written,
                        const struct result_source *source, const struct asking *asking)
{
    struct asking below = *asking;
    uint64_t only;

    below.result = wanted_of(source, asking);
    if (source->kind == SOURCE_CONSTANT || source->kind == SOURCE_ERRNO) {
        VEC_EACH (decision, &source->decisions)
            list_choice(search, written, source, decision, asking);
        if (!source->decisions.count)
            list_choice(search, written, source, NULL, asking);
    } else if (source->kind == SOURCE_CALL) {
        if (source->is_negated)
            below.result = negative_of(&below.result);
        if (written->body->type->kind == IR_TYPE_POINTER
                ? !number_contains(&source->returned, 0)
                : number_is_constant(&source->returned, &only) && !only)
            number_none(&below.in_errno, POINTER_WIDTH);
        if (below.result.count || below.in_errno.count)
            follow_call(search, written, source, below);
    } else if (below.result.count && !asking->causes &&
               !(source->kind == SOURCE_PARAMETER && asking->skips_parameters)) {
        struct result_row row = row_of_source(written, source);
        const struct ir_type *type =
            source->expr ? source->expr->type : written->body->locals[source->param].type;

        /* An address that was loaded or computed is an object's, not an error. */
        if (type->kind == IR_TYPE_POINTER && !number_contains(&below.result, FIRST_VALID_ADDRESS))
            return;
        add_surroundings(written, &row);
        if (is_new(search, &row, asking))
            add_row(search, row, asking);
    }
}

static uint64_t hash_arguments(const struct asking *asking, uint64_t hash)
{
    struct strbuf bytes = {0};

    for (uint32_t i = 0; i < asking->arg_count; i++)
        known_encode(&bytes, &asking->args[i]);
    hash = hash_bytes(hash, bytes.data, bytes.length);
    strbuf_free(&bytes);
    return hash;
}

static uint64_t hash_asking(const struct symbol *function, const struct asking *asking)
{
    const int64_t parts[] = {function->id, (intptr_t)asking->driver, asking->causes,
                             asking->leads ? asking->leads->value : 0, asking->is_crossed};
    struct strbuf bytes = {0};

    number_encode(&bytes, &asking->result);
    number_encode(&bytes, &asking->in_errno);
    uint64_t hash = hash_bytes(hash_bytes(0, parts, sizeof parts), bytes.data, bytes.length);

    strbuf_free(&bytes);
    return hash_arguments(asking, hash);
}

static void list_body(struct search *search, const struct symbol *function,
                      const struct stored_body *stored, const struct asking *asking)
{
    struct query *query = search->query;
    const uint64_t key = hash_arguments(asking, (uint64_t)stored->id);
    struct written_body *written = map_get(&search->written, (uint64_t)stored->id);
    struct result_sources *found = map_get(&search->runs, key);

    if (!written) {
        written = ARENA_NEW(&query->arena, struct written_body);
        *written = (struct written_body){query, function, query_file(query, stored->file_id),
                                         stored->body};
        map_put(&search->written, (uint64_t)stored->id, written);
    }
    if (!found) {
        const struct result_request request = {
            search->program, world_of_tree(query, function->tree), stored->body,
            asking->arg_count >= stored->body->param_count ? asking->args : NULL,
            &query_lore(query)->errno_makers};

        found = ARENA_NEW(&query->arena, struct result_sources);
        *found = find_result_sources(&request, &query->arena);
        map_put(&search->runs, key, found);
    }
    VEC_EACH (source, &found->sources)
        list_source(search, written, *source, asking);
    if (stored->body->has_errors || found->over_budget)
        list_unknown(search,
                     (struct result_row){.function = function,
                                         .place = {written->file, stored->body->pos.line, 1},
                                         .text = function->name},
                     asking,
                     stored->body->has_errors
                         ? "it has parse errors, so results may be missing"
                         : "it has too many paths, so some results may not occur");
}

/* A handler's negative result becomes errno, and the library's result. */
static void list_handlers(struct search *search, const struct symbol *sender,
                          const callee_vec *handlers, const struct asking *asking)
{
    struct asking below = {asking->result, .depth = asking->depth};
    struct number errors;

    number_join(&below.result, &asking->in_errno);
    below.result = negative_of(&below.result);
    number_error_pointer(&errors);
    number_none(&below.in_errno, POINTER_WIDTH);
    if (!asking->causes && number_meet(&below.result, &errors))
        VEC_EACH (handler, handlers)
            list_call(
                search,
                (struct result_row){.function = sender, .place = handler->site, .is_command = true},
                handler, below);
}

static void list_function(struct search *search, const struct symbol *function,
                          const struct asking *asking)
{
    const uint64_t key = hash_asking(function, asking);
    const size_t before = search->results + search->repeats;
    struct asking inside = *asking;

    if (!map_add(&search->asked, key)) {
        search->repeats += (size_t)map_find(&search->asked, key)->number;
        return;
    }
    const callee_vec handlers = command_handlers(&search->finder, function, asking->driver);

    inside.is_crossed |= handlers.count > 0;
    VEC_EACH (stored, stored_bodies(search->program, function->id))
        list_body(search, function, stored, &inside);
    list_handlers(search, function, &handlers, asking);
    map_find(&search->asked, key)->number = search->results + search->repeats > before;
}

static struct asking first_asking(struct query *query, const struct symbol *function,
                                  const struct returns_request *request, const struct driver *owner)
{
    struct asking asking = {.driver = request->driver ? request->driver : owner};

    number_any(&asking.result, POINTER_WIDTH);
    number_between(&asking.in_errno, POINTER_WIDTH, 1, MAX_ERRNO);
    if (request->error) {
        number_constant(&asking.in_errno, POINTER_WIDTH, (uint64_t)request->error);
        asking.result = negative_of(&asking.in_errno);
    }
    if (world_of_tree(query, function->tree) == WORLD_KERNEL)
        number_none(&asking.in_errno, POINTER_WIDTH);
    number_join(&asking.result, &asking.in_errno);
    return asking;
}

result_row_vec query_returns(struct drivers *drivers, const struct symbol *function,
                             const struct returns_request *request)
{
    struct query *query = drivers->query;
    struct search search = {query, request, {drivers}};
    const struct query_file *file = place_of_symbol(query, function).file;
    const struct asking asking =
        first_asking(query, function, request, file ? driver_of_file(drivers, file) : NULL);

    if (!request->stays_in_tree && drivers->kernels.count &&
        !is_kernel_tree(drivers, function->tree))
        search.finder.hops = query_trace(drivers, &(struct lookup){.symbols = {&function, 1, 1}},
                                         &(struct trace_request){DOWNWARDS, asking.driver});
    search.program = query_program(query);
    list_function(&search, function, &asking);
    map_free(&search.runs);
    map_free(&search.asked);
    map_free(&search.written);
    map_free(&search.listed);
    return search.rows;
}
