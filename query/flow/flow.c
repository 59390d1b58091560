/* Starts the tracker, and keeps of its trails what was asked for. */
#include <errno.h>
#include <string.h>

#include "query/flow/tracker.h"

const char *const value_step_names[VALUE_STEP_KIND_COUNT] = {"copy", "argument", "return", "test",
                                                             "use",  "origin",   "lost"};

typedef VEC(struct trail *) trail_vec;

static bool parse_number(const char *text, int64_t *number)
{
    char *end;

    errno = 0;
    *number = (int64_t)strtoull(text, &end, 0);
    return *text && !*end && !errno;
}

static bool find_parameter(const struct ir_body *body, const struct flow_question *question,
                           struct spot *spot, struct error *err)
{
    struct strbuf names = {0};
    int64_t number;

    if (question->is_backwards && !strcmp(question->parameter, "return")) {
        *spot = (struct spot){SPOT_RESULT, .size = -1};
        return true;
    }
    for (uint32_t i = 0; i < body->param_count; i++) {
        const char *name = body->locals[i].name ? body->locals[i].name : "?";

        if (parse_number(question->parameter, &number) ? number == i
                                                       : !strcmp(name, question->parameter)) {
            *spot = spot_of_parameter(i, false);
            strbuf_free(&names);
            return true;
        }
        strbuf_printf(&names, "%s%s", i ? ", " : "", name);
    }
    error_set(err, "'%s' has no parameter '%s'; it has %s", body->name, question->parameter,
              names.length ? strbuf_text(&names) : "none");
    strbuf_free(&names);
    return false;
}

static bool start(struct tracker *tracker, struct trail *root, struct error *err)
{
    const struct flow_question *question = tracker->question;
    struct frame outside = {0};
    struct task from = {&outside, .trail = root};

    if (question->driver)
        outside.chain = chain_for_driver(&tracker->chains, question->drivers, question->driver);
    if (!question->parameter) {
        from.spot = (struct spot){SPOT_SHARED, .is_on_stack_too = true, .size = -1,
                                  .symbol = question->symbol->id};
        start_shared(tracker, from, 0);
        return true;
    }
    const placed_body_vec bodies =
        bodies_of(&tracker->bodies, implementation_of(tracker->query, question->symbol));

    VEC_EACH (body, &bodies) {
        if (!find_parameter((*body)->ir, question, &from.spot, err))
            return false;
        start_root(tracker, *body, from, 0);
    }
    return bodies.count ||
           error_set(err, "the body of '%s' is not indexed", question->symbol->name);
}

/* Parents before their children. */
static trail_vec all_trails(struct trail *root, struct arena *arena)
{
    trail_vec all = {0};

    VEC_PUSH_IN(arena, &all, root);
    for (size_t i = 0; i < all.count; i++)
        VEC_EACH (child, &all.items[i]->children)
            VEC_PUSH_IN(arena, &all, *child);
    return all;
}

/* A macro has no value in the index: it is known from a constant that was written with it. */
static bool find_value(struct query *query, const trail_vec *all, const char *text, int64_t *value)
{
    if (parse_number(text, value))
        return true;
    VEC_EACH (trail, all) {
        const struct ir_expr *constant = (*trail)->step.constant;

        if (constant && constant->constant.name && !strcmp(constant->constant.name, text)) {
            *value = (int64_t)constant->constant.value;
            return true;
        }
    }
    const symbol_vec named = symbols_named(query, text);

    VEC_EACH (symbol, &named) {
        const struct definition *definition = main_definition(query, *symbol);

        if ((*symbol)->kind == KIND_ENUMERATOR && definition && definition->has_value) {
            *value = definition->value;
            return true;
        }
    }
    return false;
}

static bool choose(struct query *query, const trail_vec *all, const char *wanted, struct error *err)
{
    int64_t value = 0;
    bool has_value = wanted && find_value(query, all, wanted, &value);

    if (wanted && !has_value && !symbols_named(query, wanted + (*wanted == '-')).count)
        return error_set(err, "'%s' is neither a number nor a constant of the index", wanted);
    VEC_EACH (each, all) {
        struct trail *trail = *each;
        bool can_give = trail->step.kind >= VALUE_ORIGIN &&
                        (!trail->step.constant ||
                         (has_value && (int64_t)trail->step.constant->constant.value == value));

        if (!trail->parent || trail->is_passage || !trail->step.place.file->selected ||
            (wanted && !can_give))
            continue;
        for (; trail && !trail->is_kept; trail = trail->parent)
            trail->is_kept = true;
    }
    return true;
}

/* The last first, for a stack. */
static int compare_trails(const void *left, const void *right)
{
    const struct value_step *a = &(*(struct trail *const *)right)->step;
    const struct value_step *b = &(*(struct trail *const *)left)->step;
    int order = compare_places(&a->place, &b->place);

    if (!order)
        order = COMPARE(a->kind, b->kind);
    return order ? order : strcmp(a->detail ? a->detail : "", b->detail ? b->detail : "");
}

static void list(struct trail *root, value_step_vec *steps, struct arena *arena)
{
    trail_vec stack = {0};

    VEC_PUSH_IN(arena, &stack, root);
    while (stack.count) {
        struct trail *trail = stack.items[--stack.count];

        if (!trail->is_kept)
            continue;
        trail->step.depth = trail->parent ? trail->parent->step.depth + 1 : 0;
        VEC_PUSH_IN(arena, steps, trail->step);
        VEC_SORT(&trail->children, compare_trails);
        VEC_EACH (child, &trail->children)
            VEC_PUSH_IN(arena, &stack, *child);
    }
}

bool query_flow(const struct flow_question *question, value_step_vec *steps, struct error *err)
{
    struct query *query = question->drivers->query;
    const struct symbol *symbol = question->symbol;
    struct tracker tracker = {question, query, bodies_open(query), chains_open(query)};
    struct trail root = {{question->is_backwards ? VALUE_USE : VALUE_ORIGIN,
                          place_of_symbol(query, symbol), question->parameter ? symbol : NULL,
                          question->parameter ? arena_printf(&query->arena, "%s:%s", symbol->name,
                                                             question->parameter)
                                              : symbol->label}};

    (question->is_backwards ? follow_backwards : follow_forwards)(&tracker);
    bool ok = start(&tracker, &root, err);

    if (ok) {
        run_tasks(&tracker);
        const trail_vec all = all_trails(&root, &query->arena);

        ok = choose(query, &all, question->value, err);
        list(&root, steps, &query->arena);
    }
    struct map *maps[] = {&tracker.frames,  &tracker.seen,    &tracker.trails,
                          &tracker.callers, &tracker.callees, &tracker.on_stack};

    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    chains_close(&tracker.chains);
    return bodies_close(&tracker.bodies, err) && ok;
}
