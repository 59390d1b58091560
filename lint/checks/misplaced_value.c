/* misplaced-value: a value of the API is stored in a member that the program uses for another.
 *
 * A member is one place for all objects of its struct, so the value is followed through messages
 * to a peer that is built from the same source. The survey states where each member is copied to.
 */
#include <string.h>

#include "base/hash.h"
#include "ir/print.h"
#include "lint/formulas/watch.h"
#include "model/operand.h"

enum {
    COPIES_FOLLOWED = 4
};

/* Where a member is copied to: one of these, or the key of another member. */
enum {
    RIGHT_PLACE = 1,
    WRONG_PLACE = 2,
};

struct argument {
    const char *function;
    int index;
};

struct places {
    string_vec members;
    VEC(struct argument) arguments;
};

struct misplacement {
    const struct lint_rule *rule;
    string_vec value, rival, names;
    struct places right, wrong;
    const char *needed;
};

struct misplacements {
    struct watch watch;
    VEC(struct misplacement) all;
};

static bool read_places(const struct yaml_node *node, struct arena *arena, struct places *places,
                        struct error *err)
{
    static const char *const KEYS[] = {"members", "arguments", NULL};
    const struct yaml_node *arguments = yaml_get(node, "arguments");

    if (!yaml_check_keys(node, KEYS, err) ||
        !members_read(yaml_get(node, "members"), arena, &places->members, err) ||
        (arguments && !yaml_expect(arguments, YAML_MAP, err)))
        return false;
    YAML_EACH (argument, arguments) {
        int index = 0;

        if (!operand_read_argument(argument, &index, err))
            return false;
        VEC_PUSH_IN(arena, &places->arguments, (struct argument){argument->key, index});
    }
    return true;
}

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {"value", "rival", "right", "wrong", "names", "needed", NULL};
    struct misplacements *self = context;
    struct arena *arena = self->watch.lint->arena;
    const struct yaml_node *node = rule->settings;

    VEC_PUSH_IN(arena, &self->all, (struct misplacement){rule});
    struct misplacement *kind = &VEC_LAST(&self->all);

    return yaml_check_keys(node, KEYS, err) && yaml_require(node, "value", err) &&
           yaml_require(node, "right", err) && yaml_require(node, "wrong", err) &&
           yaml_require(node, "needed", err) &&
           members_read(yaml_get(node, "value"), arena, &kind->value, err) &&
           members_read(yaml_get(node, "rival"), arena, &kind->rival, err) &&
           yaml_strings(yaml_get(node, "names"), arena, &kind->names, err) &&
           yaml_string(yaml_get(node, "needed"), &kind->needed, err) &&
           read_places(yaml_get(node, "right"), arena, &kind->right, err) &&
           read_places(yaml_get(node, "wrong"), arena, &kind->wrong, err);
}

/* The member that an expression is, an element of, or another byte order of; or NULL. */
static const struct ir_field *member_in(const struct ir_body *body, const struct ir_expr *expr)
{
    const struct ir_insn *call = syntax_defining_call(body, expr);

    if (call && call->call->arg_count == 1 && ir_is_integer(call->call->args[0]->type) &&
        !syntax_defining_call(body, call->call->args[0]) &&
        ir_same_representation(call->target->type, call->call->args[0]->type))
        expr = call->call->args[0];
    for (expr = ir_resolve(body, expr); expr->kind == IR_INDEX;)
        expr = expr->left;
    return expr->kind == IR_MEMBER ? expr->field : NULL;
}

/* The arms of a union are one member. */
static int64_t member_key(const struct ir_field *field)
{
    return (int64_t)(field->in_union && field->owner ? hash_string(field->bit_offset, field->owner)
                                                     : hash_number(0, (uint64_t)field->symbol));
}

static uint64_t fact_about(const struct misplacement *kind, const char *what, int64_t member)
{
    return fact_key(what, hash_string(0, kind->rule->id), (uint64_t)member);
}

static int64_t place_of(const struct misplacement *kind, const struct ir_field *field)
{
    if (syntax_is_any_member(field, &kind->right.members))
        return RIGHT_PLACE;
    return syntax_is_any_member(field, &kind->wrong.members) ? WRONG_PLACE : member_key(field);
}

static void survey_call(const struct misplacement *kind, const struct places *places, int64_t place,
                        struct task *task, const struct ir_call *call)
{
    VEC_EACH (argument, &places->arguments) {
        if ((uint32_t)argument->index >= call->arg_count ||
            strcmp(argument->function, syntax_call_name(call)) != 0)
            continue;
        const struct ir_field *from = member_in(task->body, call->args[argument->index]);

        if (from)
            task_state_number(task, fact_about(kind, "copied to", member_key(from)), place);
    }
}

/* False unless the instruction copies an integer from one member to another. */
static bool is_copy(const struct ir_body *body, const struct ir_insn *insn,
                    const struct ir_field **from, const struct ir_field **to)
{
    if (insn->kind != IR_ASSIGN || insn->target->kind == IR_LOCAL ||
        insn->target->type->kind != IR_TYPE_INT)
        return false;
    *from = member_in(body, insn->value);
    *to = member_in(body, insn->target);
    return *from && *to;
}

static void survey_insn(struct lint *lint, const struct misplacement *kind, struct task *task,
                        const struct ir_insn *insn)
{
    const struct ir_field *from, *to;

    if (insn->kind == IR_CALL) {
        survey_call(kind, &kind->right, RIGHT_PLACE, task, insn->call);
        survey_call(kind, &kind->wrong, WRONG_PLACE, task, insn->call);
    } else if (!is_copy(task->body, insn, &from, &to)) {
        return;
    } else if (syntax_is_any_member(from, &kind->value)) {
        lint_sow(lint, task, "stores");
    } else if (syntax_is_any_member(from, &kind->rival)) {
        task_state(task, fact_about(kind, "holds rival", member_key(to)));
    } else {
        task_state_number(task, fact_about(kind, "copied to", member_key(from)),
                          place_of(kind, to));
    }
}

static void survey(void *context, struct task *task)
{
    struct misplacements *self = context;

    VEC_EACH (kind, &self->all)
        EACH_INSN (insn, task->body)
            survey_insn(self->watch.lint, kind, task, insn);
}

/* The set of RIGHT_PLACE and WRONG_PLACE that a member's value gets to. */
static unsigned places_reached(const struct misplacement *kind, struct task *task, int64_t member,
                               unsigned copies)
{
    if (member == RIGHT_PLACE || member == WRONG_PLACE)
        return (unsigned)member;
    const blob_vec targets = task_facts(task, fact_about(kind, "copied to", member));
    unsigned places = 0;

    VEC_EACH (target, &targets)
        if (copies && fact_number(*target) != member)
            places |= places_reached(kind, task, fact_number(*target), copies - 1);
    return places;
}

static void judge_store(const struct misplacement *kind, struct task *task,
                        const struct ir_insn *insn)
{
    const struct ir_field *from, *to;

    /* A store straight into the API's own member is for a constraint on the call. */
    if (!is_copy(task->body, insn, &from, &to) || !syntax_is_any_member(from, &kind->value) ||
        place_of(kind, to) != member_key(to) || syntax_is_any_member(to, &kind->rival))
        return;
    unsigned places = places_reached(kind, task, member_key(to), COPIES_FOLLOWED);
    bool is_named = name_matches(to->name, &kind->names);

    if (places ? places != WRONG_PLACE : !is_named)
        return;
    /* A member that is given both may be meant for both. */
    if (!is_named && task_facts(task, fact_about(kind, "holds rival", member_key(to))).count)
        return;
    struct lint_finding finding = {
        kind->rule, lint_place(task->body, insn->pos),
        arena_printf(task->arena, "'%s' is given '%s', but is %s %s",
                     ir_expr_text(task->arena, task->body, insn->target), from->name,
                     places ? "used as" : "named for", kind->needed),
        .doubt = {places ? NULL : "no use of the member is indexed, so this goes by its name"}};

    verdict_add(task, &(struct verdict){finding});
}

static void judge(void *context, struct task *task)
{
    VEC_EACH (kind, &((struct misplacements *)context)->all)
        EACH_INSN (insn, task->body)
            judge_store(kind, task, insn);
}

static void check(void *self)
{
    lint_pass(((struct watch *)self)->lint, "stores", false, judge, self);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct misplacements), .read = read_rule};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker misplaced_value_checker = {WATCH_CHECKER("misplaced-value"),
                                                     .survey = survey, .check = check};
