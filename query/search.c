/* Matching a pattern costs far more than finding a text, so names are first narrowed by a text
 * that every match holds: by a range of the index if matches begin with it. */
#include "query/search.h"

#include <ctype.h>
#include <fnmatch.h>
#include <regex.h>
#include <string.h>

enum {
    DEEPEST_REGEX = 100,
    LARGEST_REGEX = 5000,
};

static const char NAMES_FROM[] = "SELECT name, id FROM symbol WHERE name >= ?1 AND name < ?2"
                                 " UNION ALL "
                                 "SELECT written_name, symbol_id FROM declaration"
                                 " WHERE written_name >= ?1 AND written_name < ?2";

struct matcher {
    const struct name_pattern *pattern;
    const char *required;
    regex_t regex;
};

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

/* Past the bracket expression that begins at `text`, whose first member may be a `]`. */
static const char *skip_bracket(const char *text)
{
    text += 1 + (text[1] == '^' || text[1] == '!');
    for (text += *text == ']'; *text && *text != ']'; text++) {
        const char *end = *text == '[' && text[1] && strchr(":.=", text[1]) ? strchr(text, ']') : 0;
        if (end)
            text = end;
    }
    return text + (*text != '\0');
}

static const char *skip_operator(const char *text, int *depth)
{
    if (*text == '[')
        return skip_bracket(text);
    if (*text == '{')
        return text + strcspn(text, "}");
    *depth += (*text == '(') - (*text == ')' && *depth); /* a stray one is a plain character */
    return text + 1 + (*text == '\\' && text[1]);
}

char *required_text(struct arena *arena, const struct name_pattern *pattern, bool *at_start)
{
    bool is_regex = pattern->syntax == PATTERN_REGEX;
    const char *start = pattern->text + (is_regex && *pattern->text == '^');
    const char *best = start;
    size_t best_length = 0;
    int depth = 0;

    for (const char *next = start; *next;) {
        size_t length = 0;
        while (is_name_byte(next[length]))
            length++;
        char repeat = next[length + strspn(next + length, "+")];
        bool last_is_optional = is_regex && length && repeat && strchr("*?{", repeat);
        if (!depth && length - last_is_optional > best_length) {
            best = next;
            best_length = length - last_is_optional;
        }
        if (*next == '|' && !depth) {
            best_length = 0;
            break;
        }
        next = length ? next + length : skip_operator(next, &depth);
    }
    *at_start = best == start && (!is_regex || start > pattern->text);
    return arena_strndup(arena, best, best_length);
}

static bool matches(const struct matcher *matcher, const char *name)
{
    const struct name_pattern *pattern = matcher->pattern;

    if (!(pattern->ignores_case ? strcasestr : strstr)(name, matcher->required))
        return false;
    if (pattern->syntax == PATTERN_REGEX)
        return !regexec(&matcher->regex, name, 0, NULL, 0);
    if (pattern->syntax == PATTERN_GLOB)
        return !fnmatch(pattern->text, name, pattern->ignores_case ? FNM_CASEFOLD : 0);
    return !(pattern->ignores_case ? strncasecmp : strncmp)(name, pattern->text,
                                                            strlen(pattern->text));
}

/* The C library expands repeats, and recurses on the result: a short text could exhaust the stack
 * or the memory. This is an upper bound of the expansion. */
static bool is_too_complex(const char *text)
{
    size_t sizes[DEEPEST_REGEX + 1] = {0}, last = 0; /* by open group, and of the latest atom */
    int depth = 0;

    for (const char *next = text; *next;) {
        int outer = depth;
        char *end = NULL;
        size_t times = *next == '{' ? strtoul(next + 1, &end, 10) : *next == '+' ? 1 : 0;

        if (end && *end == ',' && isdigit((unsigned char)end[1]))
            times = strtoul(end + 1, NULL, 10);
        bool is_repeat = strchr("{+*?", *next);
        next = skip_operator(next, &depth);
        next += end && *next == '}';
        if (depth > DEEPEST_REGEX || times > LARGEST_REGEX)
            return true;
        if (depth > outer) {
            sizes[depth] = last = 0;
            continue;
        }
        size_t added = 1 + (depth < outer ? sizes[outer] : times * last);
        last = added + (is_repeat ? last : 0);
        sizes[depth] += added;
        if (sizes[depth] > LARGEST_REGEX)
            return true;
    }
    return false;
}

static bool compile(struct matcher *matcher, struct error *err)
{
    const struct name_pattern *pattern = matcher->pattern;
    char cause[200];

    if (is_too_complex(pattern->text))
        return error_set(err,
                         "the regular expression is too complex: it may nest %d deep, and have %d "
                         "parts with its repeats written out",
                         DEEPEST_REGEX, LARGEST_REGEX);
    int code = regcomp(&matcher->regex, pattern->text,
                       REG_EXTENDED | REG_NOSUB | (pattern->ignores_case ? REG_ICASE : 0));

    if (!code)
        return true;
    regerror(code, &matcher->regex, cause, sizeof cause);
    return error_set(err, "wrong regular expression '%s': %s", pattern->text, cause);
}

bool search_symbols(struct query *query, const struct name_pattern *pattern, symbol_vec *found,
                    struct error *err)
{
    bool at_start;
    struct matcher matcher = {pattern, required_text(&query->arena, pattern, &at_start)};
    const char *least = at_start && !pattern->ignores_case ? matcher.required : "";
    const char *beyond = arena_printf(&query->arena, "%s\xff", least);
    struct map seen = {0};

    if (pattern->syntax == PATTERN_REGEX && !compile(&matcher, err))
        return false;
    for (struct db_rows *row = db_query(query->db, NAMES_FROM, "ss", least, beyond);
         db_next(row);) {
        if (!matches(&matcher, db_text(row, 0)) || !map_add(&seen, (uint64_t)db_int(row, 1)))
            continue;
        const struct symbol *symbol = query_symbol(query, db_int(row, 1));
        if (symbol && symbol->kind != KIND_TOKEN)
            VEC_PUSH_IN(&query->arena, found, symbol);
        if (pattern->limit && found->count >= pattern->limit)
            db_stop(row);
    }
    if (pattern->syntax == PATTERN_REGEX)
        regfree(&matcher.regex);
    map_free(&seen);
    return true;
}

symbol_vec symbols_matching(struct query *query, const string_vec *globs)
{
    symbol_vec found = {0};
    struct error none;

    VEC_EACH (glob, globs)
        search_symbols(query, &(struct name_pattern){*glob, PATTERN_GLOB}, &found, &none);
    return found;
}
