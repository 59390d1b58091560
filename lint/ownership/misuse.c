/* Uses of what is not there: the result of a creation that failed, NULL given to a release, and an
 * object after its release. A fault ends its path, so that its consequences are not reported. */
#include "lint/ownership/misuse.h"

#include "base/hash.h"
#include "ir/walk.h"
#include "lint/ownership/classes.h"
#include "lint/ownership/consistency.h"
#include "lint/ownership/leaks.h"
#include "lint/ownership/members.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/operands.h"
#include "lint/ownership/spots.h"

static const char *subject(const struct track *track, const struct object *object)
{
    if (object->history.name)
        return arena_printf(track->arena, "'%s'", object->history.name);
    return arena_printf(track->arena, "the result of '%s'",
                        call_name(object->site->spot.insn->call));
}

static const char *failure_value(const struct object *object)
{
    return object->site->call->fails == FAILS_WITH_ERROR_POINTER ? "an error pointer" : "NULL";
}

/* A use in a callee is reported at the call, and shown where it is. */
static void add_use(struct track *track, struct verdict *verdict, const struct step **since,
                    struct spot spot, enum use use)
{
    struct code_place place = spot_place(spot), *at = &verdict->finding.place;
    bool is_elsewhere = place.line != at->line || place.file_id != at->file_id;
    const char *text =
        use == USE_DEREFERENCE || !spot.insn
            ? "it is dereferenced here"
            : arena_printf(track->arena, "it is given to '%s'", call_name(spot.insn->call));

    verdict_step(track, verdict, since, spot, is_elsewhere ? text : NULL);
}

static void report_mistest(struct track *track, const struct object *object)
{
    const char *maker = call_name(object->site->spot.insn->call);
    struct spot at = spot_beside(object->history.tested, object->history.created);
    const struct step *since = NULL;
    struct verdict verdict;

    /* The other pass sees it too, as the wrong test of a result. */
    if (!verdict_begin(track, &verdict, FAULT_UNCHECKED,
                       object->kind->is_general ? track->api->returns_null.kind : object->kind, at,
                       0))
        return;
    verdict.finding.message =
        arena_printf(track->arena, "this test lets a failure pass: when '%s' fails, %s is %s",
                     maker, subject(track, object), failure_value(object));
    verdict.finding.advice = object->site->call->fails == FAILS_WITH_NULL
                                 ? "Test it for NULL."
                                 : "Test it for an error pointer, not for NULL.";
    verdict_step_created(track, &verdict, &since, object);
    verdict_step(track, &verdict, &since, object->history.tested, NULL);
    verdict_add(track->task, &verdict);
}

uint64_t claim_of_use(struct spot spot)
{
    return hash_number(FAULT_USE_AFTER_RELEASE, code_key(spot.frame->body, spot.insn, spot.pos));
}

static void report_failed(struct track *track, const struct object *object, enum use use,
                          struct spot spot)
{
    bool is_tested = object->flags & FLAG_TESTED, is_release = use == USE_RELEASE && is_tested;
    const char *maker = call_name(object->site->spot.insn->call);
    struct spot at = spot_beside(spot, object->history.created);
    const struct step *since = NULL;
    struct verdict verdict;

    if (object->flags == FLAG_MISTESTED) {
        report_mistest(track, object);
        return;
    }
    if (!verdict_begin(track, &verdict,
                       is_release && track->api->rules[FAULT_NULL_RELEASE][object->kind->index]
                           ? FAULT_NULL_RELEASE
                           : FAULT_UNCHECKED,
                       object->kind, at, 0))
        return;
    if (is_release)
        verdict.finding.message =
            arena_printf(track->arena, "'%s' is called for %s although '%s' has failed",
                         call_name(spot.insn->call), object_title(track, object), maker);
    else
        verdict.finding.message =
            arena_printf(track->arena,
                         is_tested ? "%s is still used when it is %s because '%s' has failed"
                                   : "%s is used without a test, and is %s if '%s' fails",
                         subject(track, object), failure_value(object), maker);
    if (is_release) {
        VEC_PUSH_IN(track->arena, &verdict.yields_to, claim_of_use(at));
    } else {
        verdict.finding.fault = spot_beside(object->history.created, spot).pos.line;
        verdict.finding.fault = hash_number(object->site->key, verdict.finding.fault);
        task_state(track->task, fact_noticed(object));
    }
    verdict_step_created(track, &verdict, &since, object);
    add_use(track, &verdict, &since, spot, use);
    verdict_add(track->task, &verdict);
}

static void report_released(struct track *track, const struct object *object, enum use use,
                            struct spot spot)
{
    const char *title = object_title(track, object);
    const char *gone = object->kind->is_event ? "acknowledged" : "released";
    struct spot released = object->history.released, at = spot_beside(spot, released);
    bool is_copied = use == USE_RELEASE && is_release_by_copy(released, spot, &at);
    const struct step *since = NULL;
    struct verdict verdict;

    if (!verdict_begin(track, &verdict, FAULT_USE_AFTER_RELEASE, object->kind, at, 0))
        return;
    verdict.finding.message =
        arena_printf(track->arena,
                     object->flags & FLAG_PART ? "data of %s is used after that was %s"
                     : is_copied ? "%s is %s twice, by its owner and by the copy that is made here"
                     : use == USE_RELEASE ? "%s is %s a second time"
                                          : "%s is used after it was %s",
                     title, gone);
    if (is_copied)
        verdict.finding.advice = "Delete the class's copy constructor and copy assignment, and "
                                 "move it or pass a reference.";
    verdict.claim = claim_of_use(spot_beside(spot, released));
    verdict.finding.fault =
        hash_bytes((uint64_t)spot_beside(released, spot).frame->body->symbol,
                   &(struct ir_pos[]){spot_beside(released, spot).pos}, sizeof(struct ir_pos));
    verdict_step(track, &verdict, &since, released,
                 arena_printf(track->arena, "%s is %s here", title, gone));
    add_use(track, &verdict, &since, spot, use);
    verdict_add(track->task, &verdict);
}

void report_misuse(struct track *track, const struct object *object, enum use use, struct spot spot)
{
    if (object->state == OBJECT_FAILED)
        report_failed(track, object, use, spot);
    else
        report_released(track, object, use, spot);
}

bool check_use(struct track *track, struct path *path, struct value pointer, enum use use,
               struct spot spot)
{
    struct object object;

    if (!object_under(track, path, pointer, &object))
        return use != USE_DEREFERENCE || check_emptied(track, path, pointer, spot);
    if (object.state != OBJECT_FAILED && object.state != OBJECT_RELEASED)
        return true;
    if (object.state == OBJECT_FAILED) {
        bool is_status = object.site->call->object.arg != API_RESULT;

        if (use == USE_OPTIONAL && (object.flags & FLAG_TESTED || object.value.id != pointer.id))
            return true;
        /* Going on after a bad status is another rule's concern. */
        if (is_status && use != USE_RELEASE) {
            path_end(path);
            return false;
        }
    }
    /* A loop that empties a list seems to find the same head in each round. */
    if (object.flags & FLAG_EARLIER_ROUND &&
        value_origin(path, object.value).kind != ORIGIN_PARAM) {
        object_forget(path, object.value);
        return true;
    }
    /* Clean-up code that is far from a failed allocation mostly knows of it by other means. */
    if (object.state == OBJECT_FAILED && object.kind->is_general && object.flags & FLAG_TESTED &&
        object.history.created.frame->depth)
        track->doubt =
            (struct doubt){"the failure may be recorded where it was not followed", true};
    bool is_in_clean_up = object.state == OBJECT_FAILED && object.flags & FLAG_TESTED &&
                          spot.frame->depth > object.history.created.frame->depth;

    if ((use == USE_RELEASE || is_in_clean_up) &&
        has_unknown_guard(
            track, spot,
            object.state == OBJECT_FAILED ? object.history.created : object.history.released,
            object.state == OBJECT_FAILED || object.history.released.insn == spot.insn))
        track->doubt = (struct doubt){use == USE_RELEASE
                                          ? "the release is under a test that could not be decided"
                                          : "the use is under a test that could not be decided",
                                      true};
    if (path_is_exact(path) && trace_is_consistent(track, spot.trace))
        report_misuse(track, &object, use, spot);
    track->doubt = (struct doubt){0};
    path_end(path);
    return false;
}

/* Each function on the way that makes the pointer NULL by itself has the fault in its own run. */
static void claim_by_calls(struct track *track, struct verdict *verdict, struct spot spot)
{
    uint64_t key = hash_number(FAULT_NULL_RELEASE, code_key(spot.frame->body, spot.insn, spot.pos));

    for (const struct frame *frame = spot.frame; frame->caller; frame = frame->caller) {
        VEC_PUSH_IN(track->arena, &verdict->yields_to, key);
        key = hash_number(key, code_key(frame->caller->body, frame->call, frame->call->pos));
    }
    verdict->claim = key;
}

static void report_missing(struct track *track, const struct object *object, struct spot spot,
                           bool is_null)
{
    const struct step *since = NULL;
    struct verdict verdict;

    if (!verdict_begin(track, &verdict, FAULT_NULL_RELEASE, object->kind,
                       spot_beside(spot, (struct spot){0}), 0))
        return;
    verdict.finding.message = arena_printf(track->arena, "'%s' is called for %s, which is %s here",
                                           call_name(spot.insn->call), object_title(track, object),
                                           is_null ? "NULL" : "not set");
    verdict.finding.fault = code_key(spot.frame->body, spot.insn, spot.pos);
    claim_by_calls(track, &verdict, spot);
    witness_add_trace(&verdict.finding.steps, track->arena, NULL, spot.trace);
    since = spot.trace;
    add_use(track, &verdict, &since, spot, USE_RELEASE);
    verdict_add(track->task, &verdict);
}

bool check_released(struct track *track, struct path *path, const struct object *object,
                    const struct life_call *call, struct spot spot)
{
    bool is_null = path_is_zero(path, object->value) == ANSWER_YES;
    struct object known;

    if (object_at(track, path, object->value, &known)) {
        if (known.state == OBJECT_FAILED && call->accepts_null &&
            (call->accepts_error || path_is_error(path, object->value) != ANSWER_YES))
            return false;
        return check_use(track, path, object->value, USE_RELEASE, spot);
    }
    if (is_null ? call->accepts_null : path_is_uninitialised(path, object->value) != ANSWER_YES)
        return true;
    if (!track->api->rules[FAULT_NULL_RELEASE][object->kind->index])
        return false;
    if (path_has_flag(path, PATH_OBSCURED))
        track->doubt = (struct doubt){"code that was not followed may have set it", true};
    if (path_is_exact(path) && trace_is_consistent(track, spot.trace))
        report_missing(track, object, spot, is_null);
    track->doubt = (struct doubt){0};
    path_end(path);
    return false;
}

enum test {
    TEST_NONE,
    TEST_NULL,
    TEST_OTHER, /* against another pointer */
};

/* How `expr` tests that very lvalue; `is_condition` if its truth is what counts. */
static enum test test_of(const struct ir_expr *expr, const struct ir_expr *lvalue,
                         bool is_condition)
{
    enum test test;

    if (expr == lvalue)
        return is_condition ? TEST_NULL : TEST_NONE;
    if (expr->kind == IR_CAST)
        return test_of(expr->left, lvalue, is_condition || expr->type->kind == IR_TYPE_BOOL);
    if (expr->kind == IR_NOT)
        return test_of(expr->left, lvalue, true);
    if (expr->kind == IR_AND || expr->kind == IR_OR) {
        test = test_of(expr->left, lvalue, false);
        return test ? test : test_of(expr->right, lvalue, false);
    }
    if (expr->kind < IR_EQ || expr->kind > IR_GE)
        return TEST_NONE;
    for (unsigned side = 0; side < 2; side++) {
        const struct ir_expr *other = ir_strip_casts(side ? expr->left : expr->right);

        test = test_of(side ? expr->right : expr->left, lvalue, true);
        if (test)
            return other->kind == IR_CONST && !other->constant.value ? test : TEST_OTHER;
    }
    return TEST_NONE;
}

static enum test test_in(const struct ir_body *body, const struct ir_insn *insn,
                         const struct ir_expr *lvalue)
{
    enum test test = TEST_NONE;

    if (insn && insn->kind != IR_CALL)
        return insn->value ? test_of(insn->value, lvalue, false) : TEST_NONE;
    for (uint32_t i = 0; insn && !test && i < insn->call->arg_count; i++)
        test = test_of(insn->call->args[i], lvalue, false);
    for (uint32_t b = 0; !insn && !test && b < body->reachable_count; b++)
        if (body->blocks[b].value)
            test = test_of(body->blocks[b].value, lvalue, body->blocks[b].exit == IR_BRANCH);
    return test;
}

/* As it is, or negated. */
static bool is_returned(const struct ir_body *body, const struct ir_expr *lvalue)
{
    for (uint32_t b = 0; b < body->reachable_count; b++) {
        const struct ir_expr *value = body->blocks[b].value;

        if (body->blocks[b].exit != IR_RETURN || !value)
            continue;
        value = ir_strip_casts(value);
        if ((value->kind == IR_NEGATE ? value->left : value) == lvalue)
            return true;
    }
    return false;
}

static void note_test(struct path *path, struct object *object, bool is_right, struct spot spot)
{
    if (!is_right && object->flags)
        return;
    object->flags = is_right ? FLAG_TESTED : FLAG_MISTESTED;
    object->history.tested = spot;
    object_put(path, object);
}

/* Whoever returns `errno` reports a failure, and its callers see one. */
static void assume_error_number(const struct track *track, struct path *path,
                                const struct access_event *event)
{
    struct origin origin = value_origin(path, event->pointer);
    const struct ir_insn *insn = event->insn;

    if (origin.kind == ORIGIN_CALL && origin.name &&
        life_role_of(track->api, origin.name) == ROLE_ERROR_NUMBER &&
        path_is_zero(path, event->value) == ANSWER_MAYBE &&
        (insn ? insn->kind == IR_ASSIGN : is_returned(path_frame(path)->body, event->lvalue)))
        path_assume_range(path, event->value, 1, MAX_ERRNO);
}

/* check(p == NULL) for an object that exists: whether that returns is not known. */
static bool is_said_to_be_null(struct track *track, struct path *path,
                               const struct access_event *event)
{
    const struct ir_insn *insn = event->insn;

    return insn && insn->kind == IR_CALL && !insn->target && insn->call->arg_count &&
           test_of(insn->call->args[0], event->lvalue, false) == TEST_NULL &&
           !task_callee(track->task, ir_callee(insn->call)) &&
           path_is_zero(path, path_eval(path, insn->call->args[0])) == ANSWER_YES;
}

void misuse_on_read(struct track *track, struct path *path, const struct access_event *event)
{
    const struct ir_body *body = path_frame(path)->body;
    const struct ir_insn *insn = event->insn;
    struct object object;
    enum test test;

    if (event->lvalue->kind == IR_DEREF && ir_is_integer(event->lvalue->type))
        assume_error_number(track, path, event);
    if (!object_at(track, path, event->value, &object))
        return;
    if (object.state == OBJECT_LIVE && is_said_to_be_null(track, path, event))
        object_settle(track, path, &object);
    if (object.state != OBJECT_FAILED || object.flags & FLAG_TESTED ||
        life_role_of(track->api, body->name) == ROLE_TESTS_ERROR)
        return;
    test = test_in(body, insn, event->lvalue);
    if (test == TEST_NONE)
        return;
    leaks_on_settled(track, path, &object);
    /* check(p != NULL): whether that returns is not known. */
    if (test == TEST_OTHER || (insn && insn->kind == IR_CALL))
        object_settle(track, path, &object);
    else
        note_test(path, &object, object.site->call->fails != FAILS_WITH_ERROR_POINTER,
                  spot_of(path, insn, event->pos));
}

void misuse_after_error_test(struct track *track, struct path *path, const struct call_event *event)
{
    struct object object;

    if (event->call->arg_count && object_at(track, path, event->args[0], &object) &&
        object.state == OBJECT_FAILED && !(object.flags & FLAG_TESTED)) {
        leaks_on_settled(track, path, &object);
        note_test(path, &object, path_is_zero(path, event->result) != ANSWER_YES,
                  spot_of(path, event->insn, event->insn->pos));
    }
}

/* `*out = create()` leaves the test to the caller, as returning it does. */
static bool is_out_parameter(const struct path *path, const struct object *object)
{
    for (const struct holder *holder = object->history.holders; holder; holder = holder->next)
        if (value_origin(path, holder->address).kind == ORIGIN_PARAM && object->history.name &&
            object->history.name[0] == '*')
            return true;
    return false;
}

/* A list that stays in a variable, unused, has been found empty by its length. */
static bool is_told_by_length(const struct object *object)
{
    return object->site->call->length.arg >= 0 && !object->history.holders;
}

static void report_stored(struct track *track, const struct object *object,
                          const struct frame *root)
{
    struct verdict verdict;
    struct spot at = object->history.created;

    /* Where it is stored: in the function that makes it, or one that a wrapper returned it to. */
    while (at.frame->depth > object->history.name_depth && at.frame != root)
        spot_seen_from(at, at.frame->caller, &at);
    if (!verdict_begin(track, &verdict, FAULT_UNCHECKED, object->kind, at, 0))
        return;
    verdict.finding.message = arena_printf(
        track->arena, "%s is kept without a test, and is %s if '%s' fails", subject(track, object),
        failure_value(object), call_name(object->site->spot.insn->call));
    VEC_PUSH_IN(track->arena, &verdict.unless, fact_noticed(object));
    VEC_PUSH_IN(track->arena, &verdict.unless, fact_left(object, at.frame->body, ENDING_UNKNOWN));
    verdict_add(track->task, &verdict);
}

void misuse_on_return(struct track *track, struct path *path, struct value result)
{
    const struct frame *frame = path_frame(path);
    enum ending ending = ending_of(track, path, result);
    struct object object;

    EACH_OBJECT (object, track, path) {
        bool is_inferred = object.kind == track->api->returns_error.kind;

        if (!object.site || object.state != OBJECT_FAILED || object.flags & FLAG_TESTED)
            continue;
        if (object.flags & FLAG_MISTESTED) {
            if (result.id != object.value.id)
                report_mistest(track, &object);
        } else if (!is_inferred && !object.kind->is_general && ending != ENDING_FAILURE &&
                   !is_out_parameter(path, &object) && result.id != object.value.id &&
                   object.history.name && !is_told_by_length(&object)) {
            report_stored(track, &object, frame);
        }
    }
}
