#include "query/log_syntax.h"

#include <ctype.h>
#include <string.h>

#include "base/strbuf.h"
#include "query/text.h"

static const char DIGITS[] = "0123456789";
static const char HEX_DIGITS[] = "0123456789abcdefABCDEF";

/* What compilers append to the name of a function that they have split or specialised. */
static bool is_clone_suffix(const char *text)
{
    static const char *const suffixes[] = {".isra", ".cold",     ".part",       ".constprop",
                                           ".llvm", ".lto_priv", ".localalias", ".cfi_jt"};

    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (starts_with(text, suffixes[i]) && !is_name_byte(text[strlen(suffixes[i])]))
            return true;
    return false;
}

static size_t name_length(const char *text)
{
    size_t length = 0;

    while (is_name_byte(text[length]))
        length++;
    return length;
}

/* Where the line goes on after the time, and after the journal's "... kernel: ". */
static const char *skip_prefixes(const char *line)
{
    const char *journal = strstr(line, "kernel: "), *end;

    line = skip_blanks(journal ? journal + strlen("kernel: ") : line);
    while ((*line == '[' || (*line == '<' && isdigit((unsigned char)line[1]))) &&
           (end = strchr(line, *line == '[' ? ']' : '>')))
        line = skip_blanks(end + 1);
    return line;
}

static void add_frame(struct arena *arena, const char *first, const char *name, const char *rest,
                      struct logged_line *parsed)
{
    struct logged_frame frame = {arena_strndup(arena, name, name_length(name))};
    const char *module = strstr(rest, " [");

    frame.is_stale = name - first >= 2 && name[-2] == '?';
    frame.is_aside = name > first && !frame.is_stale && !starts_with(first, "RIP:") &&
                     !starts_with(first, "pc :");
    if (module && name_length(module + 2) && !starts_with(module, " [inline]") &&
        !memchr(rest, '+', (size_t)(module - rest)))
        frame.module = arena_strndup(arena, module + 2, name_length(module + 2));
    if (*frame.name && !isdigit((unsigned char)*frame.name))
        VEC_PUSH_IN(arena, &parsed->frames, frame);
}

static void find_frames(struct arena *arena, const char *line, struct logged_line *parsed)
{
    for (const char *plus = line; (plus = strstr(plus, "+0x")); plus++) {
        const char *name = plus, *rest = plus + 3 + strspn(plus + 3, HEX_DIGITS);

        while (name > line && (is_name_byte(name[-1]) || name[-1] == '.'))
            name--;
        if (starts_with(rest, "/0x"))
            add_frame(arena, line, name, rest, parsed);
    }
}

static void find_places(struct arena *arena, const char *line, struct logged_line *parsed)
{
    for (const char *colon = line; (colon = strchr(colon, ':')); colon++) {
        const size_t digits = strspn(colon + 1, DIGITS);
        const char *path = colon;

        if (colon - line < 3 || colon[-2] != '.' || !strchr("ch", colon[-1]) || !digits ||
            digits > 9)
            continue;
        while (path > line && (is_name_byte(path[-1]) || strchr("./-+", path[-1])))
            path--;
        VEC_PUSH_IN(arena, &parsed->places,
                    (struct logged_place){arena_strndup(arena, path, (size_t)(colon - path)),
                                          (uint32_t)strtoul(colon + 1, NULL, 10)});
    }
}

static void add_lock(struct arena *arena, const char *start, const char *end,
                     struct logged_line *parsed)
{
    const char *lock = lock_as_logged(arena, arena_strndup(arena, start, (size_t)(end - start)));

    if (*lock)
        VEC_PUSH_IN(arena, &parsed->locks, lock);
}

/* `(NAME){+.+.}`, `lock(NAME);` and `NAME --> NAME`. */
static void find_locks(struct arena *arena, const char *line, struct logged_line *parsed)
{
    for (const char *end = line; (end = strchr(end, ')')); end++) {
        const char *start = end;

        for (int depth = 1; depth && start > line;) {
            start--;
            depth += (*start == ')') - (*start == '(');
        }
        bool has_usage = end[1] == '{' && strspn(end + 2, "+-.?") >= 3;
        bool is_scenario = end[1] == ';' && start - line >= 4 && starts_with(start - 4, "lock(");

        if (*start == '(' && (has_usage || is_scenario))
            add_lock(arena, start + 1, end, parsed);
    }
    for (const char *next = strstr(line, " --> ") ? line : NULL, *end; next;
         next = *end ? end + strlen(" --> ") : NULL) {
        end = strstr(next, " --> ");
        end = end ? end : strchr(next, '\0');
        add_lock(arena, next, end, parsed);
    }
}

struct logged_line parse_logged_line(struct arena *arena, const char *line)
{
    struct logged_line parsed = {0};

    line = skip_prefixes(line);
    find_frames(arena, line, &parsed);
    find_places(arena, line, &parsed);
    find_locks(arena, line, &parsed);
    /* A decoded stack has no offset for what was inlined. */
    const char *rest = line + name_length(line);

    if (!parsed.frames.count && parsed.places.count && *rest == ' ' &&
        starts_with(rest + 1 + (rest[1] == '('), parsed.places.items->path))
        add_frame(arena, line, line, rest, &parsed);
    return parsed;
}

const char *lock_as_logged(struct arena *arena, const char *text)
{
    const char *usage = strstr(text, "){");
    size_t length = strlen(text);

    if (*text == '(' && usage)
        length = (size_t)(usage - ++text);
    /* lockdep numbers namesakes with #, and subclasses with a slash. */
    for (size_t end = length; end > 0; end--) {
        if (end < length && (text[end - 1] == '#' || text[end - 1] == '/'))
            length = end - 1;
        else if (!isdigit((unsigned char)text[end - 1]))
            break;
    }
    return arena_strndup(arena, text, length);
}

const char *name_as_logged(struct arena *arena, const char *text)
{
    const struct logged_line parsed = parse_logged_line(arena, text);
    const char *name = skip_blanks(text + (*text == '?')), *rest = name + name_length(name);

    if (parsed.frames.count && strstr(text, "+0x"))
        return parsed.frames.items->name;
    if (rest > name && (is_clone_suffix(rest) || starts_with(rest, "+0x") ||
                        starts_with(rest, " [") || (!*rest && *text == '?')))
        return arena_strndup(arena, name, (size_t)(rest - name));
    const char *lock = lock_as_logged(arena, text), *last = strchr(lock, '\0');

    if (*lock != '&' && !strstr(lock, "->") && (!strcmp(lock, text) || strchr(text, ':')))
        return NULL;
    while (last > lock && is_name_byte(last[-1]))
        last--;
    return *last ? last : NULL;
}
