#include "lint/summary.h"

#include <inttypes.h>
#include <string.h>

#include "analyzers/graph/layouts.h"
#include "analyzers/solve/section.h"
#include "analyzers/solve/summaries.h"
#include "base/hash.h"
#include "ir/walk.h"

struct wording {
    struct program *program;
    const struct ir_body *body;
    const struct summary *summary;
    struct arena *arena;
};

static void add_text(const struct wording *wording, string_vec *texts, const char *text)
{
    if (text && !strings_include(texts, text))
        VEC_PUSH_IN(wording->arena, texts, arena_strdup(wording->arena, text));
}

static const char *range_text(const struct wording *wording, const struct number *range,
                              const struct ir_type *type)
{
    struct strbuf text = {0};

    if (!range || number_is_any(range))
        return "any";
    number_print(&text, range, number_style_of(type));
    return strbuf_finish(&text, wording->arena);
}

static const char *param_name(const struct wording *wording, uint32_t param)
{
    const char *name = wording->body->locals[param].name;

    return name ? name : arena_printf(wording->arena, "arg%u", param);
}

static const char *value_text(const struct wording *wording, const struct summary_value *value,
                              const struct ir_type *type)
{
    if (value->param == NO_PARAM || (uint32_t)value->param >= wording->body->param_count)
        return range_text(wording, value->known.range, type);
    const char *name = param_name(wording, (uint32_t)value->param);

    return value->offset ? arena_printf(wording->arena, "%s%+" PRId64 " bytes", name, value->offset)
                         : name;
}

/* Down through the records that hold the bit; NULL unless it ends at the start of a scalar. */
static const struct ir_type *name_member(const struct wording *wording, const struct ir_type *type,
                                         int64_t bit, struct strbuf *way)
{
    const struct function *user = program_function_of(wording->body);
    const struct ir_layout *layout =
        ir_is_record(type) ? layout_find(wording->program, user, layout_key(user, type)) : NULL;
    const struct ir_field *holder = NULL;

    if (!layout)
        return bit == 0 && type->kind != IR_TYPE_ARRAY && !ir_is_record(type) ? type : NULL;
    for (uint32_t i = 0; i < layout->field_count; i++)
        if (layout->fields[i].name && (int64_t)layout->fields[i].bit_offset <= bit &&
            (!holder || layout->fields[i].bit_offset > holder->bit_offset))
            holder = &layout->fields[i];
    if (!holder)
        return NULL;
    strbuf_printf(way, "%s%s", way->length ? "." : "->", holder->name);
    return name_member(wording, holder->type, bit - (int64_t)holder->bit_offset, way);
}

static const char *store_text(const struct wording *wording, const struct summary_store *store)
{
    static const struct ir_type UNSIGNED = {IR_TYPE_INT};
    const struct ir_type *pointer = wording->body->locals[store->param].type;
    const char *name = param_name(wording, store->param);
    struct strbuf way = {0};
    const struct ir_type *type =
        pointer->kind == IR_TYPE_POINTER
            ? name_member(wording, pointer->target, store->bit_offset, &way)
            : NULL;
    const char *members = strbuf_finish(&way, wording->arena);
    const char *value = value_text(wording, &store->value, type ? type : &UNSIGNED);

    if (!type)
        return arena_printf(wording->arena, "sets %u bits at byte %d of *%s to %s", store->bit_size,
                            store->bit_offset / 8, name, value);
    return arena_printf(wording->arena, "sets %s%s%s to %s", *members ? "" : "*", name, members,
                        value);
}

static void add_sound_part(const struct wording *wording, const struct outcome *outcome,
                           struct worded_outcome *out)
{
    struct arena *arena = wording->arena;

    for (uint32_t i = 0; i < wording->summary->param_count; i++) {
        if (outcome->params && outcome->params[i] && !number_is_any(outcome->params[i]))
            add_text(wording, &out->needs,
                     arena_printf(
                         arena, "%s is %s", param_name(wording, i),
                         range_text(wording, outcome->params[i], wording->body->locals[i].type)));
        if (outcome->written_params & param_bit(i) &&
            wording->summary->params[i].taint & TAINT_USER)
            add_text(wording, &out->effects,
                     arena_printf(arena, "may write user data through %s", param_name(wording, i)));
    }
    for (uint32_t i = 0; i < outcome->store_count; i++)
        add_text(wording, &out->effects, store_text(wording, &outcome->stores[i]));
    for (uint32_t i = 0; i < outcome->lock_count; i++) {
        const struct summary_lock *lock = &outcome->locks[i];
        add_text(wording, &out->effects,
                 lock->is_release && !lock->is_certain
                     ? "may release a lock that it did not take"
                     : arena_printf(arena, "%s %s",
                                    lock->is_release   ? "releases"
                                    : lock->is_certain ? "returns holding"
                                                       : "may return holding",
                                    lock->lock.text));
    }
    if (outcome->task_state == API_TASK_NOT_RUNNING)
        add_text(wording, &out->effects, "may leave the task not running");
}

/* A clause that says where and how surely makes a vaguer one of its kind idle. */
static bool is_outdone(const struct worded_summary *summary, const struct clause *clause,
                       unsigned results)
{
    VEC_EACH (other, &summary->clauses)
        if (!clause->at.root && (*other)->at.root && (*other)->verb == clause->verb &&
            clause->subject && (*other)->on & results &&
            strcmp((*other)->subject, clause->subject) == 0)
            return true;
    return false;
}

static uint64_t hash_outcome(const struct worded_outcome *outcome)
{
    uint64_t hash = hash_string(outcome->needs.count, outcome->result ? outcome->result : "");

    VEC_EACH (text, &outcome->needs)
        hash = hash_string(hash, *text);
    VEC_EACH (text, &outcome->effects)
        hash = hash_string(hash, *text);
    return hash;
}

static void add_outcome(const struct wording *wording, struct worded_summary *summary,
                        const struct outcome *outcome)
{
    const struct ir_type *type = wording->body->type;
    struct worded_outcome out = {
        type->kind == IR_TYPE_VOID ? NULL : value_text(wording, &outcome->result, type)};
    unsigned results = classify_range(outcome->result.known.range);

    add_sound_part(wording, outcome, &out);
    VEC_EACH (clause, &summary->clauses)
        if ((*clause)->on & results && !is_outdone(summary, *clause, results))
            add_text(wording, (*clause)->verb < FIRST_EFFECT ? &out.needs : &out.effects,
                     clause_text(*clause, clause_is_certain(*clause, results), wording->arena));
    VEC_EACH (text, &summary->needs)
        add_text(wording, &out.needs, *text);
    VEC_EACH (text, &summary->effects)
        add_text(wording, &out.effects, *text);
    VEC_EACH (earlier, &summary->outcomes)
        if (hash_outcome(earlier) == hash_outcome(&out))
            return;
    VEC_PUSH_IN(wording->arena, &summary->outcomes, out);
}

static bool tells_results_apart(const struct worded_summary *summary)
{
    VEC_EACH (clause, &summary->clauses)
        if (clause_is_certain(*clause, RESULT_ZERO) != clause_is_certain(*clause, ANY_RESULT) ||
            clause_is_certain(*clause, RESULT_OTHER) != clause_is_certain(*clause, ANY_RESULT))
            return true;
    return false;
}

/* The sound summary may have one outcome for results that a domain tells apart. */
static void split_outcome(const struct wording *wording, struct worded_summary *summary,
                          struct outcome outcome)
{
    const struct ir_type *type = wording->body->type;
    const struct number *whole = outcome.result.known.range;
    unsigned width = whole ? whole->width : (unsigned)type->size * 8;
    struct number parts[3];

    if (!tells_results_apart(summary) || (type->kind != IR_TYPE_POINTER && !ir_is_integer(type)) ||
        !width || width > POINTER_WIDTH) {
        add_outcome(wording, summary, &outcome);
        return;
    }
    number_constant(&parts[0], width, 0);
    number_between(&parts[1], width, 1,
                   type->kind == IR_TYPE_POINTER ? (wide_int)UINT64_MAX - MAX_ERRNO
                                                 : (wide_int)width_mask(width));
    number_between(&parts[2], width, -MAX_ERRNO, -1);
    for (size_t i = 0; i < (type->kind == IR_TYPE_POINTER ? 3 : 2); i++) {
        outcome.result.known.range = &parts[i];
        if (!whole || number_meet(&parts[i], whole))
            add_outcome(wording, summary, &outcome);
    }
}

void summary_put_in_words(struct worded_summary *out, struct program *program, struct arena *arena)
{
    const struct function *function = program_find(program, out->function);
    const struct summary *summary =
        function && !function->has_errors ? summary_of(program, function) : NULL;

    if (!summary)
        return;
    const struct wording wording = {program, program_decode(program, function, arena), summary,
                                    arena};

    out->is_known = summary->param_count == wording.body->param_count;
    for (uint32_t i = 0; out->is_known && i < summary->outcome_count; i++)
        split_outcome(&wording, out, summary->outcomes[i]);
}
