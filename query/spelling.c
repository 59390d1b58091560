#include "query/spelling.h"

#include <ctype.h>
#include <string.h>

#include "query/symbols.h"

static const char NAMES_OF_LENGTH[] =
    "SELECT DISTINCT name FROM symbol WHERE length(name) BETWEEN ? AND ?";
static const char NAMES_WITH_PREFIX[] = "SELECT DISTINCT name FROM symbol WHERE name > ?1 AND name "
                                        "< ?1 || x'ff' ORDER BY name LIMIT ?2";
/* A log or a manual leaves the prefix out: RETRY_EXC_ERR. */
static const char NAMES_WITH_ENDING[] =
    "SELECT DISTINCT name FROM symbol WHERE substr(name, -length(?1) - 1) = '_' || ?1"
    "   AND kind <> 'token' ORDER BY length(name), name LIMIT ?2";
static const char NAMES_WITH_PART[] =
    "SELECT DISTINCT name FROM symbol WHERE instr(lower(name), lower(?1)) AND name <> ?1"
    " ORDER BY length(name), name LIMIT ?2";

enum {
    MOST_SUGGESTIONS = 6,
    SHORTEST_PART = 5,
};

struct suggestion {
    const char *text;
    unsigned distance;
};

typedef VEC(struct suggestion) suggestion_vec;

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Each edit lowers `limit`, which is small, so trying them all is cheaper than a table. */
unsigned edit_distance(const char *a, const char *b, unsigned limit)
{
    for (; *a && same_letter(*a, *b); a++)
        b++;
    if (!*a || !*b) {
        size_t rest = strlen(a) + strlen(b);
        return rest < limit ? (unsigned)rest : limit;
    }
    if (limit <= 1)
        return limit;
    unsigned further = edit_distance(a + 1, b + 1, limit - 1);
    further = edit_distance(a + 1, b, further);
    further = edit_distance(a, b + 1, further);
    if (same_letter(a[0], b[1]) && same_letter(a[1], b[0]))
        further = edit_distance(a + 2, b + 2, further);
    return further + 1;
}

/* Short names are all close to each other. */
static unsigned tolerance(const char *name)
{
    return strlen(name) < 6 ? 1 : 2;
}

static void suggest_if_close(struct query *query, suggestion_vec *found, const char *typed,
                             const char *candidate, const char *text)
{
    unsigned distance = edit_distance(typed, candidate, tolerance(typed) + 1);

    if (distance <= tolerance(typed))
        VEC_PUSH_IN(&query->arena, found,
                    (struct suggestion){arena_strdup(&query->arena, text), distance});
}

static void suggest_rows(struct query *query, const char *sql, const char *name,
                         suggestion_vec *found)
{
    for (struct db_rows *row = db_query(query->db, sql, "si", name, MOST_SUGGESTIONS);
         db_next(row);)
        VEC_PUSH_IN(&query->arena, found, (struct suggestion){db_copy(row, 0, &query->arena), 0});
}

static void suggest_names(struct query *query, const char *name, suggestion_vec *found)
{
    int length = (int)strlen(name), slack = (int)tolerance(name);

    if (length >= SHORTEST_PART)
        suggest_rows(query, NAMES_WITH_ENDING, name, found);
    for (struct db_rows *row =
             db_query(query->db, NAMES_OF_LENGTH, "ii", length - slack, length + slack);
         db_next(row);)
        if (strcmp(db_text(row, 0), name) != 0)
            suggest_if_close(query, found, name, db_text(row, 0), db_text(row, 0));
    if (!found->count && *name)
        suggest_rows(query, NAMES_WITH_PREFIX, name, found);
    if (!found->count && length >= SHORTEST_PART)
        suggest_rows(query, NAMES_WITH_PART, name, found);
}

/* Either half may be the wrong one. */
static void suggest_members(struct query *query, const char *owner, const char *name,
                            suggestion_vec *found)
{
    symbol_vec records = symbols_named(query, owner);
    symbol_vec namesakes = symbols_named(query, name);

    VEC_EACH (record, &records) {
        symbol_vec members = symbols_owned_by(query, *record);
        VEC_EACH (member, &members)
            suggest_if_close(query, found, name, (*member)->name, (*member)->label);
    }
    VEC_EACH (member, &namesakes)
        if ((*member)->kind == KIND_MEMBER && (*member)->owner)
            suggest_if_close(query, found, owner,
                             starts_with((*member)->owner, owner) ? owner : (*member)->owner,
                             (*member)->label);
}

static int compare_suggestions(const void *left, const void *right)
{
    const struct suggestion *a = left, *b = right;

    return a->distance != b->distance ? COMPARE(a->distance, b->distance)
                                      : strcmp(a->text, b->text);
}

string_vec close_spellings(struct query *query, const char *text)
{
    const char *dot = strrchr(text, '.');
    suggestion_vec found = {0};
    string_vec names = {0};

    if (dot)
        suggest_members(query, arena_strndup(&query->arena, text, (size_t)(dot - text)), dot + 1,
                        &found);
    else
        suggest_names(query, text, &found);
    VEC_SORT(&found, compare_suggestions);
    VEC_EACH (suggestion, &found)
        if (names.count < MOST_SUGGESTIONS &&
            (!names.count || strcmp(VEC_LAST(&names), suggestion->text) != 0))
            VEC_PUSH_IN(&query->arena, &names, suggestion->text);
    return names;
}
