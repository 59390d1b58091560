#include "query/review/topic.h"

enum {
    SCREEN_LINES = 100
};

/* The riskiest first. */
static const struct topic *const TOPICS[] = {
    &new_findings_topic, &new_orders_topic, &contexts_topic,      &abi_topic,         &ops_topic,
    &signatures_topic,   &edits_topic,      &values_topic,        &fates_topic,       &types_topic,
    &causes_topic,       &calls_topic,      &gone_findings_topic, &gone_orders_topic,
};

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = *(struct entry *const *)left, *b = *(struct entry *const *)right;

    return a->score != b->score ? COMPARE(b->score, a->score) : COMPARE(a->number, b->number);
}

static struct review_section write_section(struct writer *writer, const struct topic *topic)
{
    struct review_section section = {topic->title};
    VEC(struct entry *) entries = {0};
    struct map groups = {0};

    VEC_EACH (change, &writer->diff->changes) {
        if (!topic->takes(change))
            continue;
        struct map_entry *group =
            map_entry(&groups, topic->group ? topic->group(writer, change) : (uintptr_t)change);
        struct entry *entry = group->value;

        if (!entry) {
            entry = group->value = ARENA_NEW(writer->arena, struct entry);
            *entry = (struct entry){writer, .first = change, .number = entries.count};
            VEC_PUSH_IN(writer->arena, &entries, entry);
        }
        VEC_PUSH_IN(writer->arena, &entry->changes, change);
    }
    map_free(&groups);
    VEC_EACH (entry, &entries)
        (*entry)->score = topic->score(*entry);
    VEC_SORT(&entries, compare_entries);
    VEC_EACH (entry, &entries)
        VEC_PUSH_IN(writer->arena, &section.items, topic->describe(*entry));
    return section;
}

/* Every section shows an item. Then they take turns while there is room. */
static void share_screen(struct review *review, const unsigned *shares)
{
    size_t lines = 2;

    VEC_EACH (section, &review->sections) {
        section->shown = 1;
        lines += 4 + section->items.items[0].notes.count; /* with a blank, the title and "N more" */
    }
    for (bool has_grown = true, is_first = true; has_grown;) {
        size_t before = lines;

        VEC_EACH (section, &review->sections)
            for (unsigned i = is_first; i < shares[section - review->sections.items] &&
                                        section->shown < section->items.count;
                 i++) {
                size_t height = 1 + section->items.items[section->shown].notes.count;

                if (lines + height > SCREEN_LINES)
                    break;
                lines += height;
                section->shown++;
            }
        has_grown = is_first || lines > before;
        is_first = false;
    }
}

static const char *summarise(const struct writer *writer)
{
    static const char *const WORDS[] = {"edited",
                                        "added",
                                        "removed",
                                        "changed without an edit",
                                        "with calls in another context",
                                        "with new findings"};
    struct map functions[COUNT_OF(WORDS)] = {0};
    struct strbuf text = {0};

    VEC_EACH (change, &writer->diff->changes) {
        bool is_function = change->kind == CHANGE_FUNCTION;
        const bool counts[COUNT_OF(WORDS)] = {
            is_function && change->is_edited,      is_function && change->way == ADDED,
            is_function && change->way == REMOVED, causes_topic.takes(change),
            contexts_topic.takes(change),          new_findings_topic.takes(change)};

        for (size_t i = 0; i < COUNT_OF(WORDS); i++)
            if (counts[i] && change->function)
                map_add(&functions[i], function_key(change));
    }
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (functions[i].count)
            strbuf_printf(&text, "%s%zu %s", text.length ? ", " : "Functions: ", functions[i].count,
                          WORDS[i]);
        map_free(&functions[i]);
    }
    return text.length ? strbuf_finish(&text, writer->arena) : NULL;
}

struct review review_of(struct diff *diff, bool is_whole)
{
    struct writer writer = {diff, &diff->arena, is_whole};
    unsigned shares[COUNT_OF(TOPICS)] = {0};
    struct review review = {0};

    VEC_EACH (change, &diff->changes) {
        if (!change->function)
            continue;
        struct map_entry *within = map_entry(&writer.by_function, function_key(change));

        if (!within->value)
            within->value = ARENA_NEW(writer.arena, change_list);
        VEC_PUSH_IN(writer.arena, (change_list *)within->value, change);
    }
    review.summary = summarise(&writer);
    for (size_t i = 0; i < COUNT_OF(TOPICS); i++) {
        struct review_section section = write_section(&writer, TOPICS[i]);

        section.shown = section.items.count;
        shares[review.sections.count] = TOPICS[i]->share;
        if (section.items.count)
            VEC_PUSH_IN(writer.arena, &review.sections, section);
    }
    if (!is_whole)
        share_screen(&review, shares);
    map_free(&writer.by_function);
    map_free(&writer.call_sets);
    return review;
}
