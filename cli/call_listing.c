#include "cli/call_listing.h"

#include <string.h>

#include "cli/terminal.h"

enum {
    TYPE_WIDTH = sizeof "TASK_NOT_RUNNING" - 1,
    PARAMETER_WIDTH = sizeof "Parameter" - 1,
    WIDEST_KEY = 40,
};

enum exit_status find_callable(struct invocation *call, const char *text, struct lookup *lookup)
{
    return find_symbol_of(call, text, 1U << KIND_FUNCTION | 1U << KIND_MACRO | 1U << KIND_MEMBER,
                          "a function, macro or member", lookup);
}

enum exit_status find_function(struct invocation *call, const char *text, struct lookup *lookup)
{
    enum exit_status status = find_symbol_of(call, text, 1U << KIND_FUNCTION, "a function", lookup);

    sort_by_definition(call->query, &lookup->symbols);
    return status;
}

void report_unseen_calls(struct invocation *call, const struct lookup *lookup)
{
    struct lookup tokens = {.symbols = lookup->doubtful, .token_areas = lookup->token_areas};
    size_t count = query_references(call->query, &tokens, 1U << ROLE_CALL).count;

    if (count)
        notify("%zu possible call%s in code that the compiler did not see left out; "
               "'rdmaxref refs %s --role call' lists all",
               count, plural(count), tokens.symbols.items[0]->name);
}

void print_call(struct invocation *call, const struct call_site *site, const char *reached)
{
    const struct flow_call *flow = &site->flow;
    bool names_it = flow->edge == EDGE_DIRECT;

    begin_line(call, &site->place);
    printf("%s() -> ", site->caller->label);
    print_styled(STYLE_NAME, "%s",
                 names_it && reached && flow->callee_id == site->reached->id ? reached
                                                                             : flow->callee);
    fputs("()", stdout);
    if (!names_it && reached) {
        printf(" => %s()", reached);
        if (flow->edge != EDGE_POINTER)
            print_styled(STYLE_DIM, " [%s]", edge_kind_names[flow->edge]);
    }
    if (flow->from_macro && strcmp(flow->written_as, flow->callee) != 0)
        print_styled(STYLE_DIM, " as %s", flow->written_as);
}

struct json_writer begin_call(struct invocation *call, const struct call_site *site)
{
    struct json_writer json = begin_result(call, &site->place);

    jw_string(&json, "caller", site->caller->label);
    jw_string(&json, "callee", site->flow.callee);
    jw_string(&json, "written_as", site->flow.written_as);
    jw_bool(&json, "indirect", site->flow.edge != EDGE_DIRECT);
    jw_string(&json, "edge", edge_kind_names[site->flow.edge]);
    return json;
}

void print_steps(struct invocation *call, const flow_place_vec *steps, int indent)
{
    VEC_EACH (step, steps) {
        struct place place = place_in_flow(call->query, step);
        const char *lead = step == steps->items ? "via" : " ->";
        if (call->quickfix) {
            begin_line(call, &place);
            printf("    %s %s()\n", lead, step->function);
        } else {
            print_styled(STYLE_DIM, "%*s%s %s() %s:%u", indent, "", lead, step->function,
                         shown_path(call, place.file), place.line);
            putchar('\n');
        }
    }
}

void write_steps(struct invocation *call, struct json_writer *json, const char *key,
                 const flow_place_vec *steps)
{
    jw_array(json, key);
    VEC_EACH (step, steps) {
        struct place place = place_in_flow(call->query, step);
        place.column += !place.column;
        jw_object(json, NULL);
        jw_string(json, "function", step->function);
        write_place(call, json, &place);
        jw_end(json);
    }
    jw_end(json);
}

static void write_facts(struct invocation *call, const struct call_site *site,
                        const flow_fact_vec *facts)
{
    struct json_writer json = begin_call(call, site);

    jw_array(&json, "facts");
    VEC_EACH (fact, facts) {
        jw_object(&json, NULL);
        jw_string(&json, "type", fact_type_names[fact->type]);
        if (fact->param < 0)
            jw_null(&json, "param");
        else
            jw_int(&json, "param", fact->param);
        jw_string(&json, "key", fact->key);
        jw_string(&json, "value", fact->value);
        jw_string(&json, "symbolic", fact->symbolic);
        jw_bool(&json, "assumes_indexed_callers", fact->assumes_indexed_callers);
        write_steps(call, &json, "via", &fact->via);
        jw_end(&json);
    }
    jw_end(&json);
    jw_end(&json);
}

/* That a named object's address is valid goes without saying. */
static const char *value_text(struct arena *arena, const struct flow_fact *fact)
{
    const char *text = fact->value;

    if (fact->symbolic && (!*text || !strcmp(text, "4096-ptr_max")))
        text = fact->symbolic;
    else if (fact->symbolic)
        text = arena_printf(arena, "%s (%s)", text, fact->symbolic);
    if (fact->assumes_indexed_callers)
        text = arena_printf(arena, "%s%s[*]", text, *text ? " " : "");
    return text;
}

static void print_row(const char *type, const char *parameter, const char *key, int key_width,
                      const char *value)
{
    if (*value)
        printf("    %-*s  %-*s  %-*s  %s", TYPE_WIDTH, type, PARAMETER_WIDTH, parameter, key_width,
               key, value);
    else if (*key)
        printf("    %-*s  %-*s  %s", TYPE_WIDTH, type, PARAMETER_WIDTH, parameter, key);
    else
        printf("    %s", type);
}

static void print_table(struct invocation *call, const flow_fact_vec *facts)
{
    struct arena *arena = &call->query->arena;
    int key_width = sizeof "Key" - 1;

    VEC_EACH (fact, facts) {
        int width = (int)strnlen(fact->key, WIDEST_KEY + 1);
        if (fact->param >= 0 && width > key_width && width <= WIDEST_KEY)
            key_width = width;
    }
    fputs(style(STYLE_DIM), stdout);
    print_row("Type", "Parameter", "Key", key_width, "Value");
    puts(style(STYLE_PLAIN));
    VEC_EACH (fact, facts) {
        print_row(fact_type_names[fact->type],
                  fact->param < 0 ? "" : arena_printf(arena, "%d", fact->param), fact->key,
                  key_width, value_text(arena, fact));
        putchar('\n');
        print_steps(call, &fact->via, 8);
    }
}

static void print_quickfix_facts(struct invocation *call, const struct call_site *site,
                                 const flow_fact_vec *facts)
{
    VEC_EACH (fact, facts) {
        const char *value = value_text(&call->query->arena, fact);
        begin_line(call, &site->place);
        printf("  %s", fact_type_names[fact->type]);
        if (fact->param >= 0)
            printf(" %d", fact->param);
        printf("%s%s%s%s\n", *fact->key ? " " : "", fact->key, *value ? " " : "", value);
        print_steps(call, &fact->via, 0);
    }
}

static flow_fact_vec chosen_facts(struct fact_listing *listing, const struct call_site *site)
{
    struct invocation *call = listing->call;
    flow_fact_vec facts =
        flow_facts(call->db, &site->flow, call->json || listing->with_via, &call->query->arena);
    size_t kept = 0;

    VEC_EACH (fact, &facts) {
        if (!(listing->types >> fact->type & 1))
            continue;
        listing->has_assumption |= fact->assumes_indexed_callers;
        facts.items[kept++] = *fact;
    }
    facts.count = kept;
    return facts;
}

void print_caller_info(struct fact_listing *listing, const call_site_vec *sites)
{
    struct invocation *call = listing->call;

    VEC_EACH (site, sites) {
        flow_fact_vec facts = chosen_facts(listing, site);
        listing->sites++;
        if (call->json) {
            write_facts(call, site, &facts);
            continue;
        }
        if (listing->sites > 1 && !call->quickfix)
            putchar('\n');
        print_call(call, site,
                   site->reached ? distinct_name(call, listing->lookup, site->reached) : NULL);
        putchar('\n');
        if (call->quickfix)
            print_quickfix_facts(call, site, &facts);
        else if (facts.count)
            print_table(call, &facts);
    }
}

void end_fact_listing(const struct fact_listing *listing)
{
    if (listing->has_assumption && !listing->call->json && !listing->call->quickfix)
        puts("\n[*] holds for the indexed callers; code outside the index may differ");
}
