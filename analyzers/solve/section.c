#include "analyzers/solve/section.h"

#include <string.h>

unsigned classify_range(const struct number *range)
{
    struct number errors, errno_values, others;

    if (!range)
        return ANY_RESULT;
    number_between(&errors, range->width, -MAX_ERRNO, -1);
    number_between(&errno_values, range->width, 2, MAX_ERRNO);
    /* In user space a failure is an errno value, whereas 1 may say "locked". */
    if (range->width >= 16 &&
        (number_is_subset(range, &errno_values) || number_is_subset(range, &errors)))
        return RESULT_ERROR;
    number_between(&others, range->width, range->width < 16 ? 0 : -MAX_ERRNO, 0);
    return (number_contains(range, 0) ? RESULT_ZERO : 0) |
           (range->width >= 16 && number_overlaps(range, &errors) ? RESULT_ERROR : 0) |
           (number_is_subset(range, &others) ? 0 : RESULT_OTHER);
}

unsigned classify_result(const struct path *path, struct value result)
{
    struct number range;

    if (result.id)
        path_range(path, result, &range);
    return classify_range(result.id ? &range : NULL);
}

static int compare_texts(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

static int compare_clauses(const void *left, const void *right)
{
    const struct clause *a = left, *b = right;
    int order = a->verb != b->verb ? COMPARE(a->verb, b->verb) : access_compare(&a->at, &b->at);

    order = order ? order : compare_texts(a->subject, b->subject);
    order = order ? order : compare_texts(a->call, b->call);
    order = order ? order : COMPARE(a->is_inherited, b->is_inherited);
    return order ? order : COMPARE(a->origin, b->origin);
}

static void insert(struct section *section, const struct clause *clause, struct arena *arena)
{
    size_t at = 0;

    while (at < section->clauses.count && compare_clauses(&section->clauses.items[at], clause) < 0)
        at++;
    if (at < section->clauses.count && !compare_clauses(&section->clauses.items[at], clause))
        return;
    VEC_PUSH_IN(arena, &section->clauses, *clause);
    memmove(&section->clauses.items[at + 1], &section->clauses.items[at],
            (section->clauses.count - 1 - at) * sizeof *clause);
    section->clauses.items[at] = *clause;
}

void section_add(struct section *section, struct clause clause, struct arena *arena)
{
    clause.on = section->results;
    clause.not_on = 0;
    insert(section, &clause, arena);
}

void section_add_possible(struct section *section, struct clause clause, struct arena *arena)
{
    clause.on = clause.not_on = ANY_RESULT;
    insert(section, &clause, arena);
}

void section_join(struct section *into, const struct section *other, struct arena *arena)
{
    VEC_EACH (clause, &other->clauses) {
        struct clause absent = *clause;

        absent.on = 0;
        absent.not_on = into->results;
        insert(into, &absent, arena);
    }
    VEC_EACH (clause, &into->clauses) {
        const struct clause *twin = VEC_SEARCH(&other->clauses, clause, compare_clauses);

        clause->on |= twin ? twin->on : 0;
        clause->not_on |= twin ? twin->not_on : other->results;
    }
    into->results |= other->results;
    into->cost = other->cost > into->cost ? other->cost : into->cost;
}

static void code_access(struct codec *codec, struct access_path *access)
{
    CODE_NUMBER(codec, access->root);
    CODE_NUMBER(codec, access->id);
    code_string(codec, &access->name);
    CODE_NUMBER(codec, access->offset);
    CODE_NUMBER(codec, access->step_count);
    for (uint32_t i = 0; i < access->step_count && i < ACCESS_MAX_STEPS; i++) {
        struct access_step *step = &access->steps[i];

        CODE_NUMBER(codec, step->offset);
        CODE_NUMBER(codec, step->field.symbol);
        code_string(codec, &step->field.name);
        code_string(codec, &step->field.owner);
        CODE_NUMBER(codec, step->field.bit_offset);
        CODE_NUMBER(codec, step->field.in_union);
        code_string(codec, &step->pointee);
    }
}

void code_section(struct codec *codec, struct section *section)
{
    CODE_NUMBER(codec, section->results);
    CODE_NUMBER(codec, section->cost);
    CODE_EACH (codec, clause, &section->clauses) {
        CODE_NUMBER(codec, clause->verb);
        code_access(codec, &clause->at);
        code_string(codec, &clause->subject);
        code_string(codec, &clause->call);
        CODE_NUMBER(codec, clause->origin);
        CODE_NUMBER(codec, clause->is_inherited);
        CODE_NUMBER(codec, clause->on);
        CODE_NUMBER(codec, clause->not_on);
    }
}

bool section_has(const struct section *section, enum verb verb)
{
    for (size_t i = 0; section && i < section->clauses.count; i++)
        if (section->clauses.items[i].verb == verb)
            return true;
    return false;
}

const char *clause_text(const struct clause *clause, bool is_certain, struct arena *arena)
{
    const char *at = clause->at.root ? access_text(&clause->at, arena) : NULL;
    const char *where = at ? arena_printf(arena, " in %s", at) : "";
    const char *by = clause->call ? arena_printf(arena, " (%s)", clause->call) : "";

    switch (clause->verb) {
    case NEEDS_VALUE:
        return arena_printf(arena, "%s suits %s", at, clause->subject);
    case NEEDS_WRITTEN:
        return arena_printf(arena, "what %s points to is set, for %s", at, clause->subject);
    case NEEDS_TESTED:
        return arena_printf(arena, "%s has been tested, for its %s", at, clause->subject);
    case NEEDS_STATE:
        return arena_printf(arena, "%s is not in the state %s%s", at, clause->subject, by);
    case MOVES:
        if (!clause->subject)
            return NULL;
        return arena_printf(arena, "%s %s %s", is_certain ? "leaves" : "may leave", at,
                            clause->subject);
    case CREATES:
        return arena_printf(arena, "%s a new %s%s%s", is_certain ? "leaves" : "may leave",
                            clause->subject, where, by);
    case USES:
        return arena_printf(arena, "the new %s uses %s", clause->subject, at);
    case RELEASES:
        return arena_printf(arena, "%s %s %s%s%s", is_certain ? "releases" : "may release",
                            at ? "the" : "some", clause->subject, where, by);
    case HANDS_ON:
        return arena_printf(arena, "may hand on or answer for some %s%s", clause->subject, by);
    case GIVES:
        return arena_printf(arena, "sets the %s of the object%s", clause->subject, where);
    case FILLS:
        return arena_printf(arena, "may leave an untested %s%s", clause->subject, where);
    case TAINTS:
        return arena_printf(arena, "may leave what %s chose%s", clause->subject, where);
    case TESTS_LENGTH:
        return arena_printf(arena, "may test how much %s sent", clause->subject);
    case PASSES_ON:
        return arena_printf(arena, "may return the result of %s", clause->subject);
    case FAILS_WITH:
        return arena_printf(arena, "may fail with %s", clause->subject);
    case LEAVES_LEAK:
        return arena_printf(arena, "may leave a %s for its caller to clean up", clause->subject);
    case LEAVES_UNDONE:
        return arena_printf(arena, "may fail and leave '%s' to its caller", clause->subject);
    case LEAVES_DANGLING:
        return arena_printf(arena, "may fail and leave '%s' freed", clause->subject);
    case CALLS:
        return arena_printf(arena, "may call %s", clause->subject);
    default:
        return NULL;
    }
}
