#include "lint/formulas/scope.h"

#include <string.h>

#include "lint/formulas/habits.h"
#include "lint/formulas/presets.h"

enum {
    TERM_WIDTH = 64,
    LIST_ITEMS_FOLLOWED = 8,
    ELEMENTS_SUMMED = 32,
};

static struct term unknown_term(void)
{
    struct term term = {0};

    number_any(&term.range, TERM_WIDTH);
    return term;
}

static struct term number_term(int64_t number)
{
    struct term term = {0};

    number_constant(&term.range, TERM_WIDTH, (uint64_t)number);
    return term;
}

static struct term answer_term(enum answer answer)
{
    struct term term = {0};

    number_between(&term.range, TERM_WIDTH, answer == ANSWER_YES, answer != ANSWER_NO);
    return term;
}

static struct term value_term(struct scope *scope, struct value value, const struct ir_type *type)
{
    struct path *path = scope->path;
    struct term term = unknown_term();
    struct origin origin;

    term.type = type;
    term.value = value;
    if (!value.id)
        return term;
    if (scope->notes_needs)
        domain_need(&scope->run->domain, path, value, NEEDS_VALUE,
                    syntax_call_name(scope->event->call));
    term.holder = (symbol_id)path_mark(path, value.id, SLOT_HOLDER);
    path_range(path, value, &term.range);
    number_resize(&term.range, TERM_WIDTH, value.is_signed);
    origin = value_origin(path, value_uncast(path, value));
    if (origin.kind == ORIGIN_LOAD && origin.field)
        term.source = origin.field->symbol;
    return term;
}

static bool term_constant(const struct term *term, int64_t *out)
{
    uint64_t bits;

    if (!number_is_constant(&term->range, &bits))
        return false;
    *out = (int64_t)bits;
    return true;
}

static enum answer term_holds(const struct term *term)
{
    int64_t number;

    if (term_constant(term, &number))
        return number ? ANSWER_YES : ANSWER_NO;
    return number_contains(&term->range, 0) ? ANSWER_MAYBE : ANSWER_YES;
}

struct scope scope_of_call(struct watch_run *run, struct path *path,
                           const struct operation_row *row, const struct call_event *event)
{
    return (struct scope){.run = run, .path = path, .row = row, .event = event};
}

static struct term argument(struct scope *scope, int64_t index)
{
    const struct call_event *event = scope->event;
    struct term term;

    if (!event || index < 0 || index >= event->call->arg_count)
        return unknown_term();
    if (scope->list_length && index == scope->row->list_arg)
        return value_term(scope, scope->list_item, event->call->args[index]->type);
    term = value_term(scope, event->args[index], event->call->args[index]->type);
    term.holder = presets_holder_at(path_frame(scope->path)->body, event->call->args[index]);
    return term;
}

/* For a member about which the path itself knows nothing. */
static void apply_preset(struct scope *scope, symbol_id holder, struct term *term)
{
    struct origin origin = value_origin(scope->path, term->value);
    struct preset preset;

    if (origin.kind != ORIGIN_LOAD || !origin.field || !term->location.field)
        return;
    preset = presets_of(scope->run->task,
                        origin.field->symbol == term->location.field->symbol ? holder : 0,
                        origin.field->symbol);
    if (preset.kind == PRESET_NUMBER && number_contains(&term->range, (uint64_t)preset.value))
        number_constant(&term->range, TERM_WIDTH, (uint64_t)preset.value);
    else if (preset.kind == PRESET_ADDRESS)
        term->holder = preset.value;
    else if (preset.kind == PRESET_PART)
        term->whole = preset.value;
}

static struct term call_result(struct scope *scope)
{
    const struct call_event *event = scope->event;

    if (!event)
        return unknown_term();
    return value_term(scope, event->result, event->insn->target ? event->insn->target->type : NULL);
}

struct term scope_member(struct scope *scope, const struct term *owner, const char *name)
{
    struct ir_type pointer = {.kind = IR_TYPE_POINTER, .size = POINTER_WIDTH / 8};
    struct value address = owner->value;
    struct term term = unknown_term();
    struct location location;

    if (!owner->type)
        return term;
    if (owner->type->kind == IR_TYPE_POINTER) {
        pointer = *owner->type;
    } else if (owner->location.type) {
        pointer.target = owner->type->kind == IR_TYPE_ARRAY ? owner->type->target : owner->type;
        address = path_location_address(scope->path, &owner->location);
    }
    if (!pointer.target || !address.id || path_is_zero(scope->path, address) == ANSWER_YES ||
        !path_locate(scope->path, address, &pointer, name, &location))
        return term;
    if (ir_is_integer(location.type) || location.type->kind == IR_TYPE_POINTER)
        term = value_term(scope, path_load(scope->path, &location), location.type);
    term.type = location.type;
    term.location = location;
    term.size = watch_size_of(scope->run, scope->path, location.type);
    if (!location.field)
        term.holder = owner->holder;
    else if (term.value.id)
        apply_preset(scope, owner->holder, &term);
    else
        term.holder = location.field->symbol;
    return term;
}

bool scope_next_item(struct scope *scope)
{
    struct term item, next;
    enum origin_kind kind;

    if (!scope->row->link || scope->list_length == LIST_ITEMS_FOLLOWED)
        return false;
    item = argument(scope, scope->row->list_arg);
    next = scope_member(scope, &item, scope->row->link);
    kind = value_origin(scope->path, next.value).kind;
    /* A link that was merely found in memory leads to nothing that this path knows. */
    if (!next.value.id || path_is_zero(scope->path, next.value) == ANSWER_YES ||
        kind == ORIGIN_LOAD || kind == ORIGIN_UNKNOWN || kind == ORIGIN_JOIN ||
        path_is_uninitialised(scope->path, next.value) != ANSWER_NO)
        return false;
    scope->list_item = next.value;
    scope->list_length++;
    return true;
}

static struct term named(struct scope *scope, const char *name)
{
    const struct formula *operand = scope->row ? operation_operand(scope->row, name) : NULL;
    struct term record = unknown_term();

    if (operand)
        return scope_evaluate(scope, operand);
    record.type = scope->record.type;
    record.location = scope->record;
    return scope_member(scope, &record, name);
}

static enum answer negated(enum answer answer)
{
    return answer == ANSWER_MAYBE ? answer : answer == ANSWER_YES ? ANSWER_NO : ANSWER_YES;
}

static enum answer compare_ranges(const struct term *left, enum ir_expr_kind op,
                                  const struct term *right)
{
    struct number holds = left->range, fails = left->range;

    if (!number_restrict(&holds, op, &right->range, true))
        return ANSWER_NO;
    return number_restrict(&fails, comparison_negated(op), &right->range, true) ? ANSWER_MAYBE
                                                                                : ANSWER_YES;
}

/* The program may have tested this very expression, and then the path knows more than ranges do. */
static struct value as_computed(struct scope *scope, const struct term *left, enum ir_expr_kind op,
                                const struct term *right)
{
    struct value other = right->value;
    int64_t number;

    if (!left->value.id || !left->type)
        return (struct value){0};
    if (!other.id && term_constant(right, &number)) {
        other = path_constant(scope->path, left->type, number);
        if (path_bounds(scope->path, other).low != number)
            return (struct value){0};
    } else if (!other.id || !right->type || right->type->size > left->type->size) {
        return (struct value){0};
    }
    return path_apply(scope->path, op, left->value, other);
}

static struct term binary(struct scope *scope, const struct formula *formula)
{
    struct term left = scope_evaluate(scope, formula->parts[0]);
    struct term right = scope_evaluate(scope, formula->parts[1]);
    struct term result = {.range = left.range};

    if (is_comparison(formula->op)) {
        enum answer answer = compare_ranges(&left, formula->op, &right);
        struct value computed = as_computed(scope, &left, formula->op, &right);

        if (answer == ANSWER_MAYBE && computed.id)
            answer = negated(path_is_zero(scope->path, computed));
        result = answer_term(answer);
        result.value = computed;
        return result;
    }
    number_apply(&result.range, formula->op, &right.range, true);
    if (formula->op == IR_AND) {
        struct term computed =
            value_term(scope, as_computed(scope, &left, IR_AND, &right), left.type);

        if (number_meet(&computed.range, &result.range))
            return computed;
    }
    return result;
}

static struct term logical(struct scope *scope, const struct formula *formula)
{
    enum answer decisive = formula->kind == FORMULA_AND ? ANSWER_NO : ANSWER_YES;
    enum answer left = scope_holds(scope, formula->parts[0]), right;

    if (left == decisive)
        return answer_term(left);
    right = scope_holds(scope, formula->parts[1]);
    return answer_term(right == decisive || left != ANSWER_MAYBE ? right : ANSWER_MAYBE);
}

/* An upper bound counts if the program set it, and not a type. What a caller outside the index
 * passes in may be anything. */
static struct term most(struct scope *scope, const struct term *term)
{
    wide_int high = number_bounds(&term->range, true).high;
    struct origin origin = value_origin(scope->path, value_uncast(scope->path, term->value));
    int64_t number;

    if (term_constant(term, &number))
        return number_term(number);
    if (high < INT32_MAX && high != UINT8_MAX && high != UINT16_MAX && high != INT8_MAX &&
        high != INT16_MAX && number_bounds(&term->range, true).low > INT64_MIN)
        return number_term((int64_t)high);
    /* A parameter that is as narrow as the place it goes to says no more than that place does. */
    if (origin.kind == ORIGIN_PARAM && high > UINT8_MAX && !watch_root_is_called(scope->run) &&
        !scope->run->task->body->is_static)
        return number_term((int64_t)high);
    return unknown_term();
}

static bool are_same(struct scope *scope, const struct term *a, const struct term *b)
{
    return compare_ranges(a, IR_EQ, b) == ANSWER_YES || (a->source && a->source == b->source) ||
           (a->value.id &&
            value_uncast(scope->path, a->value).id == value_uncast(scope->path, b->value).id);
}

static struct term sum(struct scope *scope, const struct formula *formula)
{
    struct term element = scope_evaluate(scope, formula->parts[0]), total = number_term(0);
    struct term first = scope_member(scope, &element, "");
    int64_t count;

    if (!scope_constant(scope, formula->parts[1], &count) || count < 0 || count > ELEMENTS_SUMMED)
        return unknown_term();
    if (count == 1)
        return scope_member(scope, &element, formula->name);
    if (count && first.size <= 0)
        return unknown_term();
    for (int64_t i = 0; i < count; i++) {
        struct term part = scope_member(scope, &element, formula->name);

        number_apply(&total.range, IR_ADD, &part.range, true);
        element.value = path_offset(scope->path, element.value, first.size);
    }
    return total;
}

static struct term made(struct scope *scope, const struct term *object, const char *name)
{
    const struct property *property =
        properties_find(scope->run, scope->path, object->value, object->whole, name);

    if (!property)
        return unknown_term();
    scope->property = property;
    return (struct term){.range = property->range, .source = property->source};
}

/* Of the record that the program took the value to point to, before any cast. */
static const struct ir_layout *layout_at(struct scope *scope, const struct term *pointer)
{
    const struct call_event *event = scope->event;
    const struct ir_type *record = (const struct ir_type *)(uintptr_t)path_mark(
        scope->path, value_uncast(scope->path, pointer->value).id, SLOT_RECORD);

    for (uint32_t i = 0; event && pointer->value.id && i < event->call->arg_count; i++) {
        const struct ir_type *type = ir_strip_casts(event->call->args[i])->type;

        if (event->args[i].id == pointer->value.id && syntax_is_record_pointer(type))
            record = type->target;
    }
    return watch_layout(scope->run, scope->path, record);
}

/* Unknown for an array of bytes, which may hold anything. */
static struct term first_size(struct scope *scope, const struct ir_layout *layout)
{
    const struct ir_type *first =
        layout && layout->field_count && !layout->is_union ? layout->fields[0].type : NULL;

    if (first && layout->field_count == 1 && ir_is_record(first))
        return first_size(scope, watch_layout(scope->run, scope->path, first));
    if (!first || (first->kind == IR_TYPE_ARRAY && first->target->size == 1))
        return unknown_term();
    return number_term(first->size);
}

/* The most bytes that the buffer can have from the address on. */
static struct term room(struct scope *scope, const struct term *address)
{
    struct known known;

    if (!address->value.id)
        return unknown_term();
    path_describe(scope->path, value_uncast(scope->path, address->value), &known);
    wide_int most = known.buffer_size ? number_bounds(known.buffer_size, false).high : 0;

    return most > 0 && most < INT32_MAX ? number_term((int64_t)most) : unknown_term();
}

static bool is_read_from(struct scope *scope, const struct term *term, const char *member)
{
    struct origin origin = value_origin(scope->path, value_uncast(scope->path, term->value));

    return origin.kind == ORIGIN_LOAD && origin.field && !strcmp(origin.field->name, member) &&
           syntax_is_any_member(origin.field, &scope->run->watch->parts);
}

/* Unlike made(), it holds at this moment: no call since can have changed it unseen. */
static struct term given(struct scope *scope, const struct term *object, const char *name)
{
    /* The rounds of a loop may be about different objects that look alike. */
    for (const struct step *step = path_trace(scope->path); step; step = step->previous)
        if (step->kind == STEP_BRANCH && step->block->exit == IR_BRANCH &&
            step->block->origin == IR_FROM_LOOP)
            return unknown_term();
    return !path_mark(scope->path, 0, SLOT_UNSEEN_CALL) &&
                   properties_are_on_path(scope->run, scope->path, object->value, name)
               ? made(scope, object, name)
               : unknown_term();
}

static struct term of_one_term(struct scope *scope, const struct formula *formula)
{
    struct term term = scope_evaluate(scope, formula->parts[0]), other;
    int64_t number;

    switch (formula->kind) {
    case FORMULA_MEMBER:
        return scope_member(scope, &term, formula->name);
    case FORMULA_NOT:
        return answer_term(negated(term_holds(&term)));
    case FORMULA_KNOWN:
        return number_term(term_constant(&term, &number));
    case FORMULA_MOST:
        return most(scope, &term);
    case FORMULA_MADE:
        return made(scope, &term, formula->name);
    case FORMULA_SIZE:
        return layout_at(scope, &term) ? number_term((int64_t)layout_at(scope, &term)->size)
                                       : unknown_term();
    case FORMULA_FIRST_SIZE:
        return first_size(scope, layout_at(scope, &term));
    case FORMULA_ROOM:
        return room(scope, &term);
    case FORMULA_READ_FROM:
        return number_term(is_read_from(scope, &term, formula->name));
    case FORMULA_GIVEN:
        return given(scope, &term, formula->name);
    case FORMULA_CHOSE:
        return number_term(path_chose(scope->path, formula->parts[0]->name));
    case FORMULA_SKIPS:
        return number_term(term_constant(&term, &number) && folder_skips(scope->run->task, number));
    case FORMULA_TESTED:
        return number_term(term.value.id && path_mark(scope->path, term.value.id, SLOT_TESTED));
    default:
        other = scope_evaluate(scope, formula->parts[1]);
        return number_term(are_same(scope, &term, &other));
    }
}

struct term scope_evaluate(struct scope *scope, const struct formula *formula)
{
    switch (formula->kind) {
    case FORMULA_NUMBER:
        return number_term(formula->number);
    case FORMULA_CONSTANT:
        return formula->is_known ? number_term(formula->number) : unknown_term();
    case FORMULA_NAME:
        return named(scope, formula->name);
    case FORMULA_ARGUMENT:
        return argument(scope, formula->number);
    case FORMULA_RESULT:
        return call_result(scope);
    case FORMULA_BINARY:
        return binary(scope, formula);
    case FORMULA_AND:
    case FORMULA_OR:
        return logical(scope, formula);
    case FORMULA_SUM:
        return sum(scope, formula);
    case FORMULA_LOOKED_AT:
        return number_term(path_looks_at(scope->path, formula->name));
    case FORMULA_SETS:
        return number_term(folder_sets(scope->run->task, formula->name));
    case FORMULA_CALLED:
        return number_term(watch_is_called_nearby(scope->run, formula->name));
    default:
        return of_one_term(scope, formula);
    }
}

enum answer scope_holds(struct scope *scope, const struct formula *condition)
{
    struct term term;

    if (!condition)
        return ANSWER_YES;
    term = scope_evaluate(scope, condition);
    return term_holds(&term);
}

bool scope_constant(struct scope *scope, const struct formula *formula, int64_t *out)
{
    struct term term = scope_evaluate(scope, formula);

    return term_constant(&term, out);
}

void scope_overwrite(struct scope *scope, const struct formula *formula)
{
    struct term term = scope_evaluate(scope, formula);
    int64_t offset = 0;

    if (term.location.type) {
        path_overwrite(scope->path, path_location_address(scope->path, &term.location), term.size,
                       0);
    } else if (term.value.id) {
        /* It may be an array, but a member must not take the rest of its record along. */
        struct term pointee = scope_member(scope, &term, "");

        value_base(scope->path, term.value, &offset);
        path_overwrite(scope->path, term.value, offset && pointee.type ? pointee.size : -1, 0);
    }
}

const char *scope_word(struct scope *scope, const wording *message)
{
    struct strbuf text = {0};

    VEC_EACH (part, message) {
        struct term term;

        strbuf_puts(&text, part->text);
        if (part->is_call && scope->event)
            strbuf_puts(&text, syntax_call_name(scope->event->call));
        if (!part->formula)
            continue;
        term = scope_evaluate(scope, part->formula);
        number_print(&text, &term.range, NUMBER_SIGNED);
    }
    return strbuf_finish(&text, scope->run->task->arena);
}

static const struct formula *first_operand(const struct formula *formula)
{
    const struct formula *found;

    if (!formula || formula->kind == FORMULA_NAME || formula->kind == FORMULA_ARGUMENT ||
        formula->kind == FORMULA_MEMBER)
        return formula;
    found = first_operand(formula->parts[0]);
    return found ? found : first_operand(formula->parts[1]);
}

struct blame scope_blame(struct scope *scope, const struct formula *subject)
{
    const struct ir_call *call = scope->event->call;
    struct ir_pos pos = scope->event->insn->pos;
    int index = operation_argument(scope->row, subject);
    struct blame blame =
        blame_chooser(scope->path, pos,
                      index >= 0 && (uint32_t)index < call->arg_count ? call->args[index] : NULL);
    struct term term;

    if (blame.frame != blame.inner_frame || !blame.frame->caller || !first_operand(subject))
        return blame;
    term = scope_evaluate(scope, first_operand(subject));
    return term.type && ir_is_integer(term.type) ? blame_giver(scope->path, pos, term.value)
                                                 : blame;
}

void scope_add_origin(const struct scope *scope, struct lint_finding *finding)
{
    const struct property *property = scope->property;

    if (property)
        witness_add(&finding->steps, scope->run->task->arena, property->place,
                    "'%s' sets its %s here", property->call,
                    scope->run->watch->properties.items[property->index]);
}
