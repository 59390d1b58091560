#include "lsp/call_page.h"

#include <string.h>

#include "query/arguments.h"
#include "query/locals.h"

/* More are counted. */
enum {
    NAMES_SHOWN = 4,
    MEMBERS_SHOWN = 8,
    DOUBTFUL_LOCKS_SHOWN = 3,
    STEPS_SHOWN = 6,
};

static const char ASSUMED[] = " (if there are no callers outside the index)";

struct call {
    struct page *page;
    struct query *query;
    const struct file_names *names;
    const struct call_site *site;
    flow_fact_vec facts;
    argument_vec arguments;
};

const char *lock_as_written(const struct flow_fact *fact)
{
    return starts_with(fact->key, "global ") ? fact->key + strlen("global ") : fact->key;
}

/* Rows about what a parameter points to have keys like `attr->qp_state` and `*size`. */
static bool is_about_member(const struct flow_fact *fact)
{
    return strpbrk(fact->key, "-.[*");
}

static const struct flow_fact *find_fact(const flow_fact_vec *facts, enum fact_type type, int param)
{
    VEC_EACH (fact, facts)
        if (fact->type == type && fact->param == param && !is_about_member(fact))
            return fact;
    return NULL;
}

static bool is_valid_pointer(const struct flow_fact *fact)
{
    return strcmp(fact->value, "4096-ptr_max") == 0;
}

static const char *value_text(const struct page *page, const struct flow_fact *fact)
{
    static const char *const POINTERS[][2] = {
        {"4096-ptr_max", "a valid pointer"},
        {"0,4096-ptr_max", "NULL or a valid pointer"},
        {"(-4095)-(-1),4096-ptr_max", "an error or a valid pointer"}};

    for (size_t i = 0; i < COUNT_OF(POINTERS) && !fact->symbolic; i++)
        if (strcmp(fact->value, POINTERS[i][0]) == 0)
            return POINTERS[i][1];
    if (!fact->symbolic)
        return page_code(page, fact->value);
    if (is_valid_pointer(fact))
        return page_code(page, fact->symbolic);
    return arena_printf(&page->query->arena, "%s (%s)", page_code(page, fact->symbolic),
                        page_code(page, fact->value));
}

static void add_rest(struct page *page, size_t count, size_t shown)
{
    if (count > shown)
        page_add(page, " and %zu more", count - shown);
}

/* Who gives the calling function its parameter, and what. */
static void add_givers(const struct call *call, int param)
{
    struct page *page = call->page;
    const struct symbol *function = call->site->caller;
    call_site_vec sites = query_callers(call->query, &(symbol_vec){&function, 1});
    size_t count = 0;

    VEC_EACH (site, &sites) {
        if (site->flow.edge > EDGE_POINTER || ++count > NAMES_SHOWN)
            continue;
        flow_fact_vec facts = flow_facts(call->query->db, &site->flow, false, &call->query->arena);
        const struct flow_fact *value = find_fact(&facts, FACT_PARAM_VALUE, param);
        page_add(page, "%s %s passes %s at %s", count == 1 ? ":" : ",",
                 page_function(page, site->caller->name),
                 value ? value_text(page, value) : "an unknown value",
                 page_place(page, &site->place));
    }
    add_rest(page, count, NAMES_SHOWN);
}

/* The lines that can have given a local its value, by the tokens around its uses. */
static void add_assignments(const struct call *call, const struct local *local)
{
    size_t count = 0;
    uint32_t last = local->definition.place.line;

    page_add(call->page, ", declared on line %u", last);
    VEC_EACH (use, &local->uses) {
        if ((use->role != ROLE_WRITE && use->role != ROLE_ADDRESS) || use->place.line == last ||
            use->place.line >= call->site->place.line)
            continue;
        last = use->place.line;
        if (++count <= NAMES_SHOWN)
            page_add(call->page, count == 1 ? " and perhaps set on line %u" : ", %u", last);
    }
    add_rest(call->page, count, NAMES_SHOWN);
}

static const struct symbol *local_in(const struct call *call, const struct argument *argument)
{
    const struct token *last = &argument->last;
    bool is_name = argument->first.text == last->text ||
                   (token_is(&argument->first, "&") && argument->first.text + 1 == last->text);

    return is_name ? local_at(call->query, call->names, last->line, last->column) : NULL;
}

static void add_written_reason(const struct call *call, const struct argument *argument,
                               const struct flow_fact *value)
{
    struct page *page = call->page;

    if (!argument->text && call->site->flow.from_macro) {
        page_add(page, ", from the expansion of %s", page_code(page, call->site->flow.written_as));
    } else if (!argument->text) {
        page_add(page, ", by the code of %s", page_function(page, call->site->caller->name));
    } else if (argument->is_from_macro) {
        page_add(page, ", which %s writes as %s", page_code(page, call->site->flow.written_as),
                 page_code(page, argument->text));
    } else if (value &&
               strcmp(value->symbolic ? value->symbolic : value->value, argument->text) == 0) {
        page_add(page, ", as written");
    } else {
        const struct symbol *local = local_in(call, argument);
        page_add(page, local ? ", from %s" : ", written as %s", page_code(page, argument->text));
        if (local)
            add_assignments(call, local->local);
    }
}

static void add_reason(const struct call *call, int param, const struct flow_fact *value)
{
    struct page *page = call->page;
    const struct flow_fact *source = find_fact(&call->facts, FACT_DATA_SOURCE, param);
    const struct argument *argument = (size_t)param < call->arguments.count
                                          ? &call->arguments.items[param]
                                          : &(struct argument){0};

    if (source && starts_with(source->value, "r ")) {
        page_add(page, ", from the result of %s", page_function(page, source->value + 2));
    } else if (source && source->value[0] == '$') {
        int own = (int)strtol(source->value + 1, NULL, 10);
        bool is_modified = strstr(source->value, "[m]");
        page_add(page, ", from parameter %d of %s%s", own + 1,
                 page_function(page, call->site->caller->name), is_modified ? ", modified" : "");
        if (value && !is_modified && (value->symbolic || !strstr(value->value, "ptr_max")))
            add_givers(call, own);
    } else {
        add_written_reason(call, argument, value);
    }
}

/* Through a pointer, a parameter has no name but `$0`. */
static const char *member_key(const struct call *call, const struct flow_fact *fact)
{
    const char *sign = strchr(fact->key, '$');
    const char *text = (size_t)fact->param < call->arguments.count
                           ? call->arguments.items[fact->param].text
                           : NULL;

    if (!sign || !text)
        return fact->key;
    const char *rest = sign + 1 + strspn(sign + 1, "0123456789");
    return arena_printf(&call->query->arena, strpbrk(text, "&*( ") ? "%.*s(%s)%s" : "%.*s%s%s",
                        (int)(sign - fact->key), fact->key, text, rest);
}

static void add_members(const struct call *call, int param)
{
    struct page *page = call->page;
    size_t count = 0;

    /* What has a name says most; a zero may only be left from clearing the struct. */
    for (int pass = 0; pass < 3; pass++)
        VEC_EACH (fact, &call->facts) {
            if (fact->param != param || !is_about_member(fact) ||
                (fact->type != FACT_PARAM_VALUE && fact->type != FACT_USER_DATA) ||
                pass != (strcmp(fact->value, "0") == 0 ? 2 : !fact->symbolic) ||
                ++count > MEMBERS_SHOWN)
                continue;
            page_item(page, 1);
            page_add(page,
                     fact->type == FACT_USER_DATA ? "%s: user space chooses from %s%s"
                                                  : "%s is %s%s",
                     page_code(page, member_key(call, fact)), value_text(page, fact),
                     fact->assumes_indexed_callers ? ASSUMED : "");
        }
    if (count > MEMBERS_SHOWN) {
        page_item(page, 1);
        page_add(page, "%zu more: see %s", count - MEMBERS_SHOWN,
                 page_code(page, "rdmaxref caller-info"));
    }
}

static void add_argument(const struct call *call, int param)
{
    struct page *page = call->page;
    const struct flow_fact *value = find_fact(&call->facts, FACT_PARAM_VALUE, param);
    const struct flow_fact *size = find_fact(&call->facts, FACT_BUF_SIZE, param);
    const struct flow_fact *chosen = find_fact(&call->facts, FACT_USER_DATA, param);
    const char *key = "";

    VEC_EACH (fact, &call->facts)
        if (fact->param == param && !*key)
            key = fact->key + strspn(fact->key, "*(");
    page_item(page, 0);
    if (*key && *key != '$')
        page_add(page, "%s",
                 page_code(page, arena_strndup(&call->query->arena, key, strcspn(key, "-.[)"))));
    else
        page_add(page, "argument %d", param + 1);
    page_add(page, " is %s", value ? value_text(page, value) : size ? "a pointer" : "unknown");
    if (size && !(value && value->symbolic))
        page_add(page, " with room for %s bytes", page_code(page, size->value));
    add_reason(call, param, value);
    if (chosen)
        page_add(page, "; user space chooses from %s", page_code(page, chosen->value));
    if (value && value->assumes_indexed_callers)
        page_add(page, "%s", ASSUMED);
    add_members(call, param);
}

static void add_arguments(const struct call *call)
{
    int count = (int)call->arguments.count;

    VEC_EACH (fact, &call->facts)
        count = fact->param < count ? count : fact->param + 1;
    if (count)
        page_heading(call->page, "Arguments");
    for (int param = 0; param < count; param++)
        add_argument(call, param);
}

/* A chain may begin in a static table. */
static const char *step_name(const struct page *page, const struct flow_place *step)
{
    const struct symbol *symbol = query_symbol(page->query, step->function_id);

    return symbol && symbol->kind != KIND_FUNCTION ? page_code(page, step->function)
                                                   : page_function(page, step->function);
}

/* ", taken in f() at a.c:1, through g() and h()" */
static void add_chain(struct page *page, const char *verb, const struct flow_fact *fact)
{
    const flow_place_vec *via = &fact->via;
    size_t count = 0;

    if (!via->count)
        return;
    struct place start = place_in_flow(page->query, via->items);
    page_add(page, ", %s %s at %s", verb, step_name(page, via->items), page_place(page, &start));
    for (size_t i = 1; i < via->count; i++)
        if (via->items[i].function_id != via->items[i - 1].function_id && ++count <= STEPS_SHOWN)
            page_add(page, "%s %s", count == 1 ? ", through" : " >",
                     step_name(page, &via->items[i]));
    add_rest(page, count, STEPS_SHOWN);
}

static void add_locks(const struct call *call)
{
    struct page *page = call->page;
    size_t certain = 0, doubtful = 0;

    page_heading(page, "Locks held");
    VEC_EACH (fact, &call->facts) {
        bool is_certain = fact->type == FACT_LOCK2;
        certain += is_certain;
        if (!is_certain && (fact->type != FACT_HALF_LOCKED2 || ++doubtful > DOUBTFUL_LOCKS_SHOWN))
            continue;
        page_item(page, 0);
        page_add(page, "%s%s", page_code(page, lock_as_written(fact)),
                 is_certain ? "" : " on some paths");
        add_chain(page, "taken in", fact);
        if (is_certain && fact->assumes_indexed_callers)
            page_add(page, "%s", ASSUMED);
    }
    if (doubtful > DOUBTFUL_LOCKS_SHOWN) {
        page_item(page, 0);
        page_add(page, "more on some paths: see %s", page_code(page, "rdmaxref caller-info"));
    } else if (!certain && !doubtful) {
        page_item(page, 0);
        page_add(page, "none known");
    }
}

static void add_context(const struct call *call)
{
    static const char *const MEANINGS[FACT_TYPE_COUNT] = {
        [FACT_PREEMPT_ADD] = "can run in atomic context",
        [FACT_TASK_NOT_RUNNING] = "can run while the task is set to sleep",
        [FACT_RX_PATH] = "can run in the receive path"};
    struct page *page = call->page;
    bool is_first = true;

    VEC_EACH (fact, &call->facts) {
        if (!MEANINGS[fact->type])
            continue;
        if (is_first)
            page_heading(page, "Context");
        is_first = false;
        page_item(page, 0);
        page_add(page, "%s", MEANINGS[fact->type]);
        if (fact->symbolic)
            page_add(page, ": %s", page_code(page, fact->symbolic));
        add_chain(page, "set up in", fact);
    }
    if (is_first && strcmp(call->site->caller->tree->kind, "kernel") == 0) {
        page_heading(page, "Context");
        page_item(page, 0);
        page_add(page, "not known to be atomic");
    }
}

static void add_targets(const struct call *call)
{
    struct page *page = call->page;
    const struct flow_call *flow = &call->site->flow;
    flow_target_vec targets = flow_targets(call->query->db, flow, &call->query->arena);

    if (!targets.count && flow->callee_id)
        return;
    page_paragraph(page);
    if (!targets.count)
        page_add(page, "What this pointer holds is unknown.");
    for (size_t i = 0; i < targets.count && i < NAMES_SHOWN; i++)
        page_add(page, "%s %s%s", i ? "," : "It can run",
                 page_function(page, targets.items[i].function),
                 targets.items[i].edge == EDGE_DEFERRED ? " later" : "");
    add_rest(page, targets.count, NAMES_SHOWN);
}

/* A macro may make many calls. The one that it exists for tends to be the one of which most is
 * known, and to come last. */
static void choose_site(struct call *call, const call_site_vec *sites, const struct place *place,
                        size_t *count)
{
    size_t most = 0;

    VEC_EACH (site, sites) {
        if (compare_places(&site->place, place) != 0)
            continue;
        flow_fact_vec facts = flow_facts(call->query->db, &site->flow, false, &call->query->arena);
        size_t known = 0;
        VEC_EACH (fact, &facts)
            known += fact->param >= 0;
        if (strcmp(site->flow.callee, site->flow.written_as) == 0)
            known = SIZE_MAX;
        if (known >= most) {
            most = known;
            call->site = site;
        }
        ++*count;
    }
}

void describe_call(struct page *page, struct view *view, const struct place *place)
{
    struct call call = {page, view->query, view_names(view, place->file)};
    const struct definition *around = definition_around(call.names, place->line);
    size_t count = 0;

    if (around && around->kind == KIND_FUNCTION)
        choose_site(&call, view_calls_in(view, around->symbol), place, &count);
    if (!call.site)
        return;
    call.facts = flow_facts(call.query->db, &call.site->flow, true, &call.query->arena);
    call.arguments = arguments_of(call.query, call.names, call.site);
    if (strcmp(call.site->flow.callee, call.site->flow.written_as) != 0) {
        page_paragraph(page);
        page_add(page, "Here it calls %s", page_function(page, call.site->flow.callee));
        if (count > 1)
            page_add(page, ", one of its %zu calls", count);
    }
    add_targets(&call);
    add_arguments(&call);
    add_locks(&call);
    add_context(&call);
}
