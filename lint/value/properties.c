#include "lint/value/properties.h"

#include <string.h>

#include "base/hash.h"
#include "lint/value/scope.h"

enum {
    OWNERS_FOLLOWED = 3
};

static int index_of(const struct properties *properties, const char *name)
{
    VEC_EACH (known, &properties->names)
        if (strcmp(*known, name) == 0)
            return (int)(known - properties->names.items);
    return -1;
}

static bool is_given_by_some_row(const struct operations *operations, const char *name)
{
    STRMAP_EACH (entry, &operations->by_name)
        VEC_EACH (row, &((const struct operation *)entry->value)->rows)
            VEC_EACH (given, &(*row)->gives)
                if (strcmp(given->name, name) == 0)
                    return true;
    return false;
}

bool properties_configure(struct watch *watch, size_t first, struct error *err)
{
    struct properties *properties = &watch->properties;
    lint_row_vec rows = lint_table(watch->lint, "parts");

    VEC_EACH (row, &rows)
        if (!syntax_read_members(*row, watch->lint->arena, &properties->parts, err))
            return false;
    for (size_t i = first; i < watch->formulas.nodes.count; i++) {
        const struct formula *node = watch->formulas.nodes.items[i];

        if (node->kind != FORMULA_MADE || index_of(properties, node->name) >= 0)
            continue;
        if (!is_given_by_some_row(&watch->operations, node->name))
            return yaml_error(node->node, err, "no row of the table 'operations' gives '%s'",
                              node->name);
        VEC_PUSH_IN(watch->lint->arena, &properties->names, node->name);
    }
    return true;
}

bool properties_are_given(const struct watch *watch, const struct ir_body *body)
{
    if (!watch->properties.names.count)
        return false;
    EACH_INSN (insn, body) {
        operation_row_vec rows = {0};

        if (insn->kind == IR_CALL)
            rows = operations_of_call(&watch->operations, insn->call, NULL);
        VEC_EACH (row, &rows)
            VEC_EACH (given, &(*row)->gives)
                if (index_of(&watch->properties, given->name) >= 0)
                    return true;
    }
    return false;
}

static uint64_t home_key(symbol_id home, uint32_t index)
{
    return hash_number((uint64_t)home, index);
}

/* For the elements of an array, the home is the array's. */
static symbol_id home_of_value(struct path *path, struct value value)
{
    for (int i = 0; i < OWNERS_FOLLOWED; i++) {
        struct origin origin = value_origin(path, value_uncast(path, value));

        if (origin.kind == ORIGIN_GLOBAL && i > 0)
            return origin.global->symbol;
        if (origin.kind != ORIGIN_LOAD)
            break;
        if (origin.field)
            return origin.field->symbol;
        value = value_root(path, origin.left);
    }
    return 0;
}

static symbol_id home_of_lvalue(const struct ir_expr *lvalue)
{
    while (lvalue->kind == IR_INDEX || lvalue->kind == IR_DEREF || lvalue->kind == IR_CAST ||
           lvalue->kind == IR_POINTER_ADD || lvalue->kind == IR_ADDRESS)
        lvalue = lvalue->left;
    if (lvalue->kind == IR_MEMBER)
        return lvalue->field->symbol;
    return lvalue->kind == IR_GLOBAL ? lvalue->global->symbol : 0;
}

static bool comes_first(struct code_place a, struct code_place b)
{
    return a.file_id != b.file_id ? a.file_id < b.file_id : a.line < b.line;
}

static void add_to_home(struct watch *watch, symbol_id home, const struct property *property)
{
    struct map_entry *entry;
    struct property *known;

    pthread_mutex_lock(&watch->mutex);
    entry = map_entry(&watch->properties.homes, home_key(home, property->index));
    if (!entry->value)
        entry->value = arena_copy(&watch->properties.arena, property, sizeof *property);
    known = entry->value;
    number_join(&known->range, &property->range);
    if (known->source != property->source)
        known->source = 0;
    if (comes_first(property->place, known->place)) {
        known->place = property->place;
        known->call = property->call;
    }
    pthread_mutex_unlock(&watch->mutex);
}

static const struct property *marked_property(const struct path *path, struct value object,
                                              uint32_t index)
{
    return (const struct property *)(uintptr_t)path_mark(path, object.id, SLOT_PROPERTY + index);
}

static void learn_home(struct watch_run *run, struct path *path, symbol_id home,
                       struct value object)
{
    object = value_uncast(path, object);
    for (uint32_t i = 0; home && object.id && i < run->watch->properties.names.count; i++) {
        const struct property *property = marked_property(path, object, i);

        if (property && !property->is_from_caller)
            add_to_home(run->watch, home, property);
    }
}

static void learn_from_memory(struct watch_run *run, struct path *path)
{
    struct stored stored;

    for (uint32_t cursor = 0; path_next_stored(path, &cursor, &stored);)
        if (stored.field)
            learn_home(run, path, stored.field->symbol, stored.value);
}

static void learn_from_store(void *run, struct path *path, const struct access_event *event)
{
    learn_home(run, path, home_of_lvalue(event->lvalue), event->value);
}

static void learn_from_return(void *run, struct path *path, const struct ir_block *block,
                              struct value result)
{
    (void)block, (void)result;
    if (!path_frame(path)->caller)
        learn_from_memory(run, path);
}

static void learn_in_function(void *context, struct lint_visit *visit)
{
    struct watch *watch = context;
    struct checker hooks = {.on_store = learn_from_store, .on_return = learn_from_return};
    struct interp_result result;

    if (reach_distance(&watch->properties.reach, visit->function->body->symbol) < 0)
        return;
    watch_start_run(watch, visit, &hooks, sizeof(struct watch_run));
    ((struct watch_run *)hooks.context)->is_learning = true;
    visit->request.checkers = &hooks;
    visit->request.checker_count = 1;
    lint_interpret(watch->lint, visit, &result);
}

static bool gives_properties(void *watch, const struct ir_body *body)
{
    return properties_are_given(watch, body);
}

void properties_learn(struct watch *watch)
{
    if (!watch->properties.names.count)
        return;
    reach_build(&watch->properties.reach, watch->lint, gives_properties, watch, CALLER_DEPTH);
    lint_each_function(watch->lint, learn_in_function, watch);
}

void properties_free(struct properties *properties)
{
    reach_free(&properties->reach);
    map_free(&properties->homes);
    arena_free(&properties->arena);
}

/* Equal properties are one pointer, so that the paths which carry them can merge. */
static const struct property *intern(struct watch_run *run, const struct property *property)
{
    const struct property *copy;

    VEC_EACH (known, &run->properties)
        if ((*known)->index == property->index && (*known)->source == property->source &&
            (*known)->place.file_id == property->place.file_id &&
            (*known)->place.line == property->place.line &&
            number_is_subset(&(*known)->range, &property->range) &&
            number_is_subset(&property->range, &(*known)->range))
            return *known;
    copy = arena_copy(run->visit->arena, property, sizeof *property);
    VEC_PUSH_IN(run->visit->arena, &run->properties, copy);
    return copy;
}

static bool callers_are_run(const struct watch_run *run)
{
    int distance =
        reach_distance(&run->watch->properties.reach, run->visit->function->body->symbol);

    return watch_root_is_called(run) && distance >= 0 && distance < CALLER_DEPTH &&
           syntax_size(run->visit->function->body) <= run->watch->properties.reach.size_limit;
}

property_vec properties_evaluate(struct scope *scope)
{
    struct watch_run *run = scope->run;
    property_vec given = {0};

    VEC_EACH (named, &scope->row->gives) {
        int index = index_of(&run->watch->properties, named->name);
        struct property property = {.index = (uint32_t)index};
        struct term term;
        uint64_t bits;

        if (index < 0)
            continue;
        term = scope_evaluate(scope, named->formula);
        property.range = term.range;
        property.source = term.source;
        property.is_from_caller =
            !number_is_constant(&term.range, &bits) && callers_are_run(run) &&
            value_place(scope->path, value_uncast(scope->path, term.value)).root == PLACE_PARAM;
        property.call = syntax_call_name(scope->event->call);
        property.place = watch_place(scope->path, scope->event->insn->pos);
        VEC_PUSH_IN(run->visit->arena, &given, intern(run, &property));
    }
    return given;
}

void properties_give(struct scope *scope, const property_vec *given)
{
    if (!given->count)
        return;
    VEC_EACH (receiver, &scope->row->receivers) {
        struct value object = value_uncast(scope->path, scope_evaluate(scope, *receiver).value);

        if (!object.id || path_is_zero(scope->path, object) == ANSWER_YES)
            continue;
        VEC_EACH (property, given)
            path_set_mark(scope->path, object.id, SLOT_PROPERTY + (*property)->index,
                          (uintptr_t)*property);
        if (scope->run->is_learning)
            learn_home(scope->run, scope->path, home_of_value(scope->path, object), object);
    }
    if (scope->run->is_learning)
        learn_from_memory(scope->run, scope->path);
}

static const struct property *find(const struct properties *properties, struct path *path,
                                   struct value object, uint32_t index, int depth)
{
    const struct property *property;
    struct origin origin;

    object = value_uncast(path, object);
    if (!object.id || depth > OWNERS_FOLLOWED)
        return NULL;
    property = marked_property(path, object, index);
    origin = value_origin(path, object);
    if (!property && origin.kind == ORIGIN_LOAD &&
        syntax_is_any_member(origin.field, &properties->parts))
        property = find(properties, path, origin.left, index, depth + 1);
    return property ? property
                    : map_get(&properties->homes, home_key(home_of_value(path, object), index));
}

const struct property *properties_find(const struct watch *watch, struct path *path,
                                       struct value object, symbol_id home, const char *name)
{
    int index = index_of(&watch->properties, name);
    const struct property *property =
        index < 0 ? NULL : find(&watch->properties, path, object, (uint32_t)index, 0);

    return property || !home ? property
                             : map_get(&watch->properties.homes, home_key(home, (uint32_t)index));
}
