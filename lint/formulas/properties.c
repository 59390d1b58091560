#include "lint/formulas/properties.h"

#include <string.h>

#include "base/hash.h"
#include "lint/formulas/scope.h"

enum {
    OWNERS_FOLLOWED = 3
};

static int index_of(const string_vec *properties, const char *name)
{
    VEC_EACH (known, properties)
        if (strcmp(*known, name) == 0)
            return (int)(known - properties->items);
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
    string_vec *properties = &watch->properties;
    lint_row_vec rows = lint_table(watch->lint, "parts");

    VEC_EACH (row, &rows)
        if (!members_read(*row, watch->lint->arena, &watch->parts, err))
            return false;
    for (size_t i = first; i < watch->formulas.nodes.count; i++) {
        const struct formula *node = watch->formulas.nodes.items[i];

        if ((node->kind != FORMULA_MADE && node->kind != FORMULA_GIVEN) ||
            index_of(properties, node->name) >= 0)
            continue;
        if (!is_given_by_some_row(&watch->operations, node->name))
            return yaml_error(node->node, err, "no row of the table 'operations' gives '%s'",
                              node->name);
        VEC_PUSH_IN(watch->lint->arena, properties, node->name);
    }
    return true;
}

bool properties_are_given(const struct watch *watch, const struct ir_body *body)
{
    if (!watch->properties.count)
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

static uint64_t home_key(const struct watch *watch, symbol_id home, uint32_t index)
{
    return lint_key(watch->lint, "property", hash_number((uint64_t)home, index));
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

static void code_property(struct codec *codec, struct property *property)
{
    struct known known = {.range = &property->range};

    if (codec->out)
        known_encode(codec->out, &known);
    else
        known_decode(&codec->in, &known, codec->arena);
    if (known.range)
        property->range = *known.range;
    else
        number_any(&property->range, POINTER_WIDTH);
    CODE_NUMBER(codec, property->source);
    code_string(codec, &property->call);
    code_place(codec, &property->place);
}

static void add_to_home(struct watch_run *run, symbol_id home, struct property property)
{
    struct strbuf value = {0};

    code_property(&(struct codec){&value}, &property);
    task_state_value(run->task, home_key(run->watch, home, property.index), &value);
}

/* Of any of the objects that are kept there; NULL if none is known. */
static const struct property *property_at_home(struct watch_run *run, symbol_id home,
                                               uint32_t index)
{
    const blob_vec values = task_facts(run->task, home_key(run->watch, home, index));
    struct property *joined = NULL;

    VEC_EACH (value, &values) {
        struct codec codec = decoder_of(*value, run->task->arena);
        struct property property = {index};

        code_property(&codec, &property);
        if (!joined)
            joined = arena_copy(run->task->arena, &property, sizeof property);
        number_join(&joined->range, &property.range);
        if (joined->source != property.source)
            joined->source = 0;
        if (comes_first(property.place, joined->place)) {
            joined->place = property.place;
            joined->call = property.call;
        }
    }
    return joined;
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
    for (uint32_t i = 0; home && object.id && i < run->watch->properties.count; i++) {
        const struct property *property = marked_property(path, object, i);

        if (property && !property->is_from_caller)
            add_to_home(run, home, *property);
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

/* To learn where objects are kept, a caller need not see those that a member holds already. */
void properties_on_return(void *context, struct path *path, const struct ir_block *block,
                          struct value result)
{
    struct watch_run *run = context;

    (void)block;
    if (path_frame(path)->caller)
        return;
    if (run->is_learning)
        learn_from_memory(run, path);
    for (struct mark mark = {0}; path_next_mark(path, &mark);) {
        const struct value object = {mark.value};

        if (mark.slot < SLOT_PROPERTY || mark.slot >= SLOT_CHOICE)
            continue;
        const struct access_path at = access_of_output(path, object, result);

        if (!run->is_learning || !at.step_count || !at.steps[at.step_count - 1].field.name)
            domain_effect(&run->domain, path, object, result, GIVES,
                          run->watch->properties.items[mark.slot - SLOT_PROPERTY]);
    }
}

static bool begin_learning(void *context, struct checker *hooks)
{
    struct watch_run *run = context;

    run->is_learning = true;
    hooks->on_store = learn_from_store;
    return watch_begin(run, hooks);
}

static bool gives_properties(void *watch, const struct function *function)
{
    return lint_is_seed(((struct watch *)watch)->lint, function, "properties");
}

void properties_learn(struct watch *watch)
{
    if (watch->properties.count)
        lint_solve(watch->lint, "properties",
                   &(struct domain){.self = watch,
                                    sizeof(struct watch_run),
                                    gives_properties,
                                    begin_learning,
                                    .budget = STEPPING_BUDGET});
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
    copy = arena_copy(run->task->arena, property, sizeof *property);
    VEC_PUSH_IN(run->task->arena, &run->properties, copy);
    return copy;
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
            !number_is_constant(&term.range, &bits) && watch_root_is_called(run) &&
            value_place(scope->path, value_uncast(scope->path, term.value)).root == PLACE_PARAM;
        if (property.is_from_caller)
            domain_need(&run->domain, scope->path, term.value, NEEDS_VALUE,
                        syntax_call_name(scope->event->call));
        property.call = syntax_call_name(scope->event->call);
        property.place = watch_place(scope->path, scope->event->insn->pos);
        VEC_PUSH_IN(run->task->arena, &given, intern(run, &property));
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
        path_set_mark(scope->path, 0, SLOT_UNSEEN_CALL, 0);
        VEC_EACH (property, given)
            path_set_mark(scope->path, object.id, SLOT_PROPERTY + (*property)->index,
                          (uintptr_t)*property);
        if (scope->run->is_learning)
            learn_home(scope->run, scope->path, home_of_value(scope->path, object), object);
    }
    if (scope->run->is_learning)
        learn_from_memory(scope->run, scope->path);
}

static const struct property *find(struct watch_run *run, struct path *path, struct value object,
                                   uint32_t index, int depth)
{
    const struct property *property;
    struct origin origin;

    object = value_uncast(path, object);
    if (!object.id || depth > OWNERS_FOLLOWED)
        return NULL;
    property = marked_property(path, object, index);
    origin = value_origin(path, object);
    if (!property && origin.kind == ORIGIN_LOAD &&
        syntax_is_any_member(origin.field, &run->watch->parts))
        property = find(run, path, origin.left, index, depth + 1);
    return property ? property : property_at_home(run, home_of_value(path, object), index);
}

const struct property *properties_find(struct watch_run *run, struct path *path,
                                       struct value object, symbol_id home, const char *name)
{
    int index = index_of(&run->watch->properties, name);
    const struct property *property =
        index < 0 ? NULL : find(run, path, object, (uint32_t)index, 0);

    return property || !home || index < 0 ? property : property_at_home(run, home, (uint32_t)index);
}

bool properties_are_on_path(const struct watch_run *run, const struct path *path,
                            struct value object, const char *name)
{
    int index = index_of(&run->watch->properties, name);

    return index >= 0 && object.id &&
           marked_property(path, value_uncast(path, object), (uint32_t)index);
}
