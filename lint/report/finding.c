#include "lint/report/finding.h"

static bool is_note(const struct lint_finding *finding)
{
    return finding->is_note || finding->doubt.is_grave;
}

enum confidence finding_confidence(const struct lint_finding *finding)
{
    if (!finding->doubt.reason)
        return CONFIDENCE_HIGH;
    return finding->doubt.is_grave ? CONFIDENCE_LOW : CONFIDENCE_MEDIUM;
}

enum severity finding_severity(const struct lint_finding *finding)
{
    return is_note(finding) ? SEVERITY_NOTE : finding->rule->severity;
}

bool finding_is_wanted(const struct lint_finding *finding)
{
    return finding->rule->is_on && (!is_note(finding) || finding->rule->shows_notes);
}

const char *finding_advice(const struct lint_finding *finding)
{
    return finding->advice ? finding->advice : finding->rule->advice;
}

static const char *copy_text(const char *text, struct arena *arena)
{
    return text ? arena_strdup(arena, text) : NULL;
}

struct lint_finding finding_copy(const struct lint_finding *finding, struct arena *arena)
{
    struct lint_finding copy = *finding;

    copy.place.function = copy_text(finding->place.function, arena);
    copy.message = copy_text(finding->message, arena);
    copy.advice = copy_text(finding->advice, arena);
    copy.doubt.reason = copy_text(finding->doubt.reason, arena);
    copy.steps = (witness_vec){0};
    VEC_EACH (original, &finding->steps) {
        struct witness_step step = {original->place, copy_text(original->text, arena)};

        step.place.function = copy_text(step.place.function, arena);
        VEC_PUSH_IN(arena, &copy.steps, step);
    }
    return copy;
}
