/* An element ends with its list, unless something has been created from it. The first is NULL if
 * the list is empty. */
#include "lint/ownership/elements.h"

#include "lint/ownership/misuse.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/operands.h"
#include "lint/ownership/spots.h"

static bool list_of(const struct track *track, const struct path *path, struct value element,
                    struct object *list)
{
    struct origin origin = value_origin(path, element);

    return origin.kind == ORIGIN_LOAD && object_under(track, path, origin.left, list) &&
           list->kind->owns_elements;
}

static bool may_be_empty(const struct path *path, const struct object *list, struct value element)
{
    struct origin origin = value_origin(path, element);

    return list->state == OBJECT_LIVE && origin.left.id == list->value.id && !origin.offset &&
           !(list->flags & FLAG_ESCAPED) && path_is_zero(path, element) != ANSWER_NO &&
           path_is_zero(path, list->history.length) != ANSWER_NO;
}

static void report_empty(struct track *track, const struct object *list, struct spot spot)
{
    const struct step *since = NULL;
    struct verdict verdict;

    if (!verdict_begin(track, &verdict, FAULT_UNCHECKED, list->kind,
                       spot_beside(spot, list->history.created), 1))
        return;
    verdict.finding.message =
        arena_printf(track->arena, "%s may be empty, and then '%s' is given NULL",
                     object_title(track, list), call_name(spot.insn->call));
    verdict.finding.fault = lasting_key(list->history.created);
    verdict.finding.advice = "Test the first entry, or the number of entries.";
    verdict_step_created(track, &verdict, &since, list);
    verdict_step(track, &verdict, &since, spot, NULL);
    verdict_add(track->task, &verdict);
}

bool elements_check_source(struct track *track, struct path *path, struct value element,
                           struct spot spot)
{
    struct object list;

    if (!list_of(track, path, element, &list))
        return true;
    if (may_be_empty(path, &list, element))
        report_empty(track, &list, spot);
    if (!check_use(track, path, list.value, USE_ARGUMENT, spot))
        return false;
    path_add_flag(path, PATH_OPENED_ELEMENT);
    return true;
}

static bool is_gone(const struct track *track, const struct path *path, struct value element,
                    struct object *list)
{
    return list_of(track, path, element, list) && list->state == OBJECT_RELEASED && list->site &&
           !path_has_flag(path, PATH_OPENED_ELEMENT) && !path_has_flag(path, PATH_OBSCURED) &&
           path_is_zero(path, element) != ANSWER_YES;
}

void elements_check_borrowed(struct track *track, struct path *path, const struct call_event *event)
{
    struct object list;

    if (!event->call->arg_count || !list_of(track, path, event->args[0], &list))
        return;
    const struct spot spot = spot_of(path, event->insn, event->insn->pos);

    if (may_be_empty(path, &list, event->args[0]))
        report_empty(track, &list, spot);
    else if (is_gone(track, path, event->args[0], &list))
        check_use(track, path, list.value, USE_ARGUMENT, spot);
}

void elements_on_return(struct track *track, struct path *path, const struct ir_block *block,
                        struct value result)
{
    struct spot spot = spot_of(path, NULL, block->exit_pos);
    const struct step *since = NULL;
    struct verdict verdict;
    struct object list;

    if (!is_gone(track, path, result, &list) ||
        !verdict_begin(track, &verdict, FAULT_USE_AFTER_RELEASE, list.kind, spot, 1))
        return;
    verdict.finding.message =
        arena_printf(track->arena, "an entry of %s is returned after the list is freed",
                     object_title(track, &list));
    verdict.finding.advice = "Open the device first, or keep the list.";
    verdict_step_created(track, &verdict, &since, &list);
    verdict_step(track, &verdict, &since, list.history.released, "the list is freed here");
    verdict_add(track->task, &verdict);
}
