#include "query/trace/purpose.h"

#include <ctype.h>
#include <string.h>

static bool has_word(const string_vec *words, const char *word)
{
    VEC_EACH (other, words)
        if (!strcmp(*other, word))
            return true;
    return false;
}

/* In lower case, and without a version's digits. */
static string_vec words_of(struct tracer *tracer, const char *name)
{
    char *rest = arena_strdup(tracer->arena, name);
    string_vec words = {0};

    for (char *next = rest; *next; next++)
        *next = (char)(isalpha((unsigned char)*next) ? tolower((unsigned char)*next) : '_');
    while (rest) {
        const char *word = strsep(&rest, "_");
        if (*word && !has_word(&tracer->conventions->ignored_words, word) &&
            !has_word(&words, word))
            VEC_PUSH_IN(tracer->arena, &words, word);
    }
    return words;
}

static string_vec firmware_words_of(struct tracer *tracer, const char *name)
{
    string_vec words = words_of(tracer, name);

    VEC_EACH (word, &words) {
        const char *same = convention_for(tracer->conventions->firmware_words, *word);
        *word = same ? same : *word;
    }
    return words;
}

bool does_operation(struct tracer *tracer, const char *command, const char *operation)
{
    const string_vec has = firmware_words_of(tracer, command);
    const string_vec needs = firmware_words_of(tracer, operation);

    VEC_EACH (word, &needs)
        if (!has_word(&has, *word))
            return false;
    return needs.count;
}

struct likeness {
    bool can_serve;
    size_t shared;
    bool same_action; /* the first words agree */
};

static struct likeness compare_with_job(const struct leg *leg, const struct move *move,
                                        const string_vec *job)
{
    const char *name = move->member ? move->member->name : move->through;
    string_vec words = words_of(leg->tracer, name ? name : "");
    struct likeness likeness = {move->exit != EXIT_SYSTEM_CALL};

    VEC_EACH (word, &words)
        likeness.shared += has_word(job, *word);
    likeness.same_action = words.count && job->count && !strcmp(words.items[0], job->items[0]);
    if (move->exit == EXIT_OPERATION && likeness.shared < words.count &&
        globs_match(&leg->tracer->conventions->incidental, name))
        likeness.can_serve = false;
    return likeness;
}

/* A command's fallback may have another name (PD_DESTROY, DEALLOC_PD), and so may its variant for
 * another kind of address (RESOLVE_ADDR, RESOLVE_IP). */
static bool goes_with(const struct leg_exit *exit, const struct likeness *likeness,
                      const struct leg_exit *best)
{
    return exit->move.exit == EXIT_COMMAND && best->move.exit == EXIT_COMMAND &&
           (exit->from == best->from || (likeness->same_action && exit->depth < best->depth));
}

/* A caller names a method to begin the buffer that its callee fills and sends. */
static void drop_repeated_commands(struct leg *leg)
{
    VEC_EACH (exit, &leg->exits)
        VEC_EACH (later, &leg->exits)
            if (exit->is_chosen && later->is_chosen && exit->move.exit == EXIT_COMMAND &&
                later->move.exit == EXIT_COMMAND &&
                !strcmp(exit->move.through, later->move.through) && leads_on_to(exit, later))
                exit->is_chosen = false;
}

static bool choose_by_name(struct leg *leg, const char *job)
{
    const string_vec words = words_of(leg->tracer, job);
    struct likeness *likeness =
        ARENA_ARRAY(leg->tracer->arena, struct likeness, leg->exits.count + 1);
    const struct leg_exit *exits = leg->exits.items, *nearest = NULL;
    size_t most = 0;

    for (size_t i = 0; i < leg->exits.count; i++) {
        likeness[i] = compare_with_job(leg, &exits[i].move, &words);
        if (likeness[i].can_serve && (!nearest || likeness[i].shared > most)) {
            nearest = &exits[i];
            most = likeness[i].shared;
        }
    }
    for (size_t i = 0; nearest && i < leg->exits.count; i++) {
        if (!likeness[i].can_serve || likeness[i].shared < most ||
            (!most && exits[i].depth > nearest->depth))
            continue;
        for (size_t other = 0; other < leg->exits.count; other++)
            leg->exits.items[other].is_chosen |=
                other == i || goes_with(&exits[other], &likeness[other], &exits[i]);
    }
    return most;
}

bool choose_exits(struct leg *leg, const char *job, bool takes_all)
{
    takes_all |= leg->channel && leg->channel->operations.count;
    VEC_EACH (exit, &leg->exits)
        exit->is_chosen =
            exit->move.exit == EXIT_DRIVER || (takes_all && exit->move.exit != EXIT_SYSTEM_CALL);
    bool is_named = takes_all || choose_by_name(leg, job);
    drop_repeated_commands(leg);
    return is_named;
}
