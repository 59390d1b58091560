#include "analyzers/stored_results.h"

#include "analyzers/interp/summary.h"
#include "db/flow_writer.h"

struct result {
    wide_int low;
    const char *text;
};

typedef VEC(struct result) result_vec;

static int compare_results(const void *left, const void *right)
{
    const struct result *a = left, *b = right;

    return a->low != b->low ? COMPARE(a->low, b->low) : compare_strings(&a->text, &b->text);
}

static void add_part(const struct known *known, struct interval part, enum number_style style,
                     result_vec *found, struct arena *arena)
{
    struct strbuf text = {0};
    struct number number;

    number_between(&number, known->range->width, part.low, part.high);
    for (uint32_t i = 0; i < known->choice_count; i++) {
        const struct choice *choice = &known->choices[i];

        if (choice->kind != CHOICE_NUMBER || !number_contains(&number, choice->bits))
            continue;
        wide_int value = bits_as_integer(choice->bits, number.width, style == NUMBER_SIGNED);

        VEC_PUSH_IN(arena, found,
                    (struct result){value, choice->name
                                               ? choice->name
                                               : arena_printf(arena, "%lld", (long long)value)});
        part.high--;
    }
    if (part.high < part.low)
        return;
    if (part.low == part.high && style == NUMBER_SIGNED)
        strbuf_printf(&text, "%lld", (long long)part.low);
    else
        number_print(&text, &number, style);
    VEC_PUSH_IN(arena, found, (struct result){part.low, strbuf_finish(&text, arena)});
}

void stored_results_add(struct db *db, int64_t body_id, bool is_signed, bool is_pointer,
                        struct stored_results *results, struct arena *arena)
{
    enum number_style style = is_signed ? NUMBER_SIGNED : NUMBER_UNSIGNED;
    const struct summary *summary = NULL;
    result_vec found = {0};

    for (struct db_rows *row = flow_blob_row(db, BODY_SUMMARY, body_id); db_next(row);) {
        size_t length;
        const void *bytes = db_blob(row, 0, &length);

        summary = summary_decode(bytes, length, arena);
    }
    results->has_unknown |= !summary;
    for (uint32_t i = 0; summary && i < summary->outcome_count; i++) {
        const struct known *known = &summary->outcomes[i].result.known;
        struct interval parts[NUMBER_MAX_SPANS + 1];
        unsigned count = known->range ? number_intervals(known->range, is_signed, parts) : 0;

        results->has_unknown |= !count && !summary->outcomes[i].throws;
        for (const struct interval *part = parts; part < parts + count; part++) {
            /* All that a test has left of an unknown value. */
            if (is_signed && (part->low < -MAX_ERRNO || part->high > MAX_ERRNO)) {
                results->has_unknown = true;
                continue;
            }
            results->has_negative |= part->low < 0;
            results->has_positive |= is_signed && part->high > 0;
            add_part(known, *part, is_pointer ? NUMBER_POINTER : style, &found, arena);
        }
    }
    VEC_SORT(&found, compare_results);
    VEC_EACH (result, &found)
        if (!strings_include(&results->values, result->text))
            VEC_PUSH_IN(arena, &results->values, result->text);
}
