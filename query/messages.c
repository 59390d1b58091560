/* A string ranks by the bytes of the message that it spells out, weighted by how much it looks like
 * a format. The name of its function or module in the rest of the line counts too. */
#include "query/messages.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "query/text.h"

enum {
    /* Below this many letters a match is chance, unless it is a good part of the message. */
    CONVINCING_LETTERS = 12,
    LEAST_LETTERS = 4,
    /* Fewer letters convince among enough punctuation. */
    SHAPED_LETTERS = 8,
    SHAPED_BYTES = 16,
    LINE_SHARE = 8, /* an eighth */
    OTHER_SHARE = 2,

    /* For each byte. */
    WEIGHT_OF_VALUE = 1,
    WEIGHT_OF_BEGINNING = 2, /* more follows it, as after perror() */
    WEIGHT_OF_FORMAT = 4,
    WEIGHT_OF_NAME = 6,

    GRAM_BYTES = 3,
    GRAM_BITS = 16,
    ANY_GRAM = 1 << GRAM_BITS,
};

static const char UNIT_OF_FILE[] = "SELECT flags, target FROM unit WHERE file_id = ?";
static const char MODULE_FLAG[] = "KBUILD_MODNAME=";

struct message_index {
    struct query *query;
    format_vec formats;
    uint32_t *grams; /* for each format: the hash of some bytes that it always prints */
};

struct candidate {
    const struct format *format;
    const char *pattern; /* that matched; NULL for a part of it */
    unsigned rank;
    const struct symbol *function;
};

typedef VEC(struct candidate) candidate_vec;

static uint32_t gram_at(const char *text)
{
    uint32_t bytes = 0;

    memcpy(&bytes, text, GRAM_BYTES);
    return bytes * 2654435761U >> (32 - GRAM_BITS);
}

/* From the middle of its longest piece of text. */
static uint32_t gram_of_format(const char *format)
{
    const char *longest = format;
    size_t most = 0;

    while (*format) {
        size_t length = strcspn(format, "%");

        if (length > most) {
            most = length;
            longest = format;
        }
        format += length;
        if (*format)
            skip_conversion(&format);
    }
    return most < GRAM_BYTES ? ANY_GRAM : gram_at(longest + (most - GRAM_BYTES) / 2);
}

struct message_index *message_index_load(struct query *query)
{
    struct message_index *index = ARENA_NEW(&query->arena, struct message_index);

    *index = (struct message_index){query, query_formats(query)};
    index->grams = ARENA_ARRAY(&query->arena, uint32_t, index->formats.count);
    for (size_t i = 0; i < index->formats.count; i++)
        index->grams[i] = gram_of_format(index->formats.items[i].text);
    return index;
}

static unsigned count_letters(const char *format)
{
    unsigned letters = 0;

    while (*format) {
        if (*format == '%')
            skip_conversion(&format);
        else
            letters += isalpha((unsigned char)*format++) != 0;
    }
    return letters;
}

/* A string without a newline may be no message at all, so it needs more letters to count. */
static struct candidate match_format(struct query *query, const struct format *format,
                                     const char *message, unsigned message_letters)
{
    const unsigned letters = count_letters(format->text);
    const unsigned share = format->use == FORMAT_LINE ? LINE_SHARE : OTHER_SHARE;
    struct candidate candidate = {format, format->text};

    if (letters < LEAST_LETTERS ||
        (letters < CONVINCING_LETTERS && share * letters < message_letters &&
         (format->use != FORMAT_LINE || !strchr(format->text, '%'))))
        return candidate;
    candidate.rank = format_score(format->text, message) *
                     (format->use == FORMAT_VALUE ? WEIGHT_OF_VALUE : WEIGHT_OF_FORMAT);
    if (!candidate.rank && format->use != FORMAT_LINE) {
        candidate.pattern = arena_printf(&query->arena, "%s%%\1", format->text);
        candidate.rank = format_score(candidate.pattern, message) *
                         (format->use == FORMAT_VALUE ? WEIGHT_OF_VALUE : WEIGHT_OF_BEGINNING);
    }
    return candidate;
}

const char *module_of_file(struct query *query, const struct query_file *file)
{
    const char *module = NULL;

    for (struct db_rows *row = db_query(query->db, UNIT_OF_FILE, "l", file->id); db_next(row);) {
        const char *flag = strstr(db_text(row, 0), MODULE_FLAG);
        const char *name = flag ? flag + strlen(MODULE_FLAG) : NULL;

        name = name ? name + strspn(name, "\\\"") : NULL;
        module = name ? arena_strndup(&query->arena, name, strcspn(name, "\\\""))
                      : db_copy(row, 1, &query->arena);
    }
    return module;
}

/* The bytes of the message's words that are `name` and are not in the format. A word may go on with
 * a device's number: "mlx5_0", "nvme0". */
static unsigned bytes_naming(const char *message, const char *format, const char *name,
                             size_t length)
{
    unsigned bytes = 0;

    if (length < GRAM_BYTES || memmem(format, strlen(format), name, length))
        return 0;
    for (const char *at = message; (at = memmem(at, strlen(at), name, length)); at += length) {
        const char *end = at + length + strspn(at + length, "_0123456789");

        if ((at == message || !is_name_byte(at[-1])) && !is_name_byte(*end))
            bytes += (unsigned)length;
    }
    return bytes;
}

static unsigned bytes_naming_origin(struct query *query, const struct candidate *candidate,
                                    const char *message)
{
    const struct query_file *file = candidate->format->place.file;
    const char *format = candidate->format->text, *module = module_of_file(query, file);
    const char *function = candidate->function ? candidate->function->name : "";
    const char *line = arena_printf(&query->arena, ":%u:", candidate->format->place.line);
    unsigned bytes = bytes_naming(message, format, function, strlen(function));

    bytes += strstr(message, line) ? (unsigned)strlen(line) : 0;
    module = module ? module : path_base(path_folder(&query->arena, file->path));
    bytes += bytes_naming(message, format, module, strlen(module));
    for (const char *part = strpbrk(module, "_-") ? module : ""; *part;
         part += strspn(part, "_-")) {
        bytes += bytes_naming(message, format, part, strcspn(part, "_-"));
        part += strcspn(part, "_-");
    }
    return bytes;
}

/* In a log, a table's text or a mere word is some other format's argument. */
static bool can_be_line(const struct format *format)
{
    return format->use == FORMAT_LINE ||
           (format->use == FORMAT_ARGUMENT && strpbrk(format->text, " %"));
}

static candidate_vec find_candidates(const struct message_index *index, const char *message,
                                     bool is_whole, unsigned *best)
{
    bool *has_gram = xcalloc(ANY_GRAM + 1, sizeof *has_gram);
    const size_t length = strlen(message);
    const unsigned letters = count_letters(message);
    candidate_vec candidates = {0};

    has_gram[ANY_GRAM] = true;
    for (size_t i = 0; i + GRAM_BYTES <= length; i++)
        has_gram[gram_at(message + i)] = true;
    for (size_t i = 0; i < index->formats.count; i++) {
        const struct format *format = &index->formats.items[i];
        struct candidate candidate = {format};

        if (has_gram[index->grams[i]] && (!is_whole || can_be_line(format)))
            candidate = match_format(index->query, format, message, letters);
        /* A piece of a format ranks above a whole match that spells out less of it. */
        if (!candidate.rank && !is_whole && length && strstr(format->text, message))
            candidate = (struct candidate){format, NULL, WEIGHT_OF_FORMAT * (unsigned)length - 1};
        if (candidate.rank)
            VEC_PUSH_IN(&index->query->arena, &candidates, candidate);
        *best = candidate.rank > *best ? candidate.rank : *best;
    }
    free(has_gram);
    return candidates;
}

static struct message_source source_of(struct query *query, const struct candidate *candidate,
                                       const char *message)
{
    char *shown = arena_strdup(&query->arena, candidate->format->text);
    struct message_source source = {candidate->format->place, candidate->function, shown,
                                    !candidate->pattern};

    for (char *macro = shown; (macro = strchr(macro, '\1'));)
        *macro = 's';
    if (candidate->pattern && !candidate->format->is_continued)
        source.numbers = format_numbers(candidate->pattern, message, &query->arena);
    return source;
}

message_source_vec query_message(struct message_index *index, const char *message, bool is_whole)
{
    struct query *query = index->query;
    struct strbuf text = {0};
    message_source_vec found = {0};
    unsigned best_format = 0, best = 0;

    for (size_t i = 0; message[i] && text.length < MESSAGE_LIMIT; i++)
        add_logged_byte(&text, message[i]);
    trim_blank(&text);
    message = strbuf_finish(&text, &query->arena);
    const candidate_vec candidates = find_candidates(index, message, is_whole, &best_format);

    VEC_EACH (candidate, &candidates) {
        if (3 * candidate->rank < 2 * best_format) {
            candidate->rank = 0;
            continue;
        }
        candidate->function = function_at(query, &candidate->format->place);
        unsigned named = candidate->pattern ? bytes_naming_origin(query, candidate, message) : 0;
        unsigned letters = count_letters(candidate->format->text);
        bool has_shape =
            letters >= SHAPED_LETTERS && candidate->rank >= SHAPED_BYTES * WEIGHT_OF_FORMAT;

        /* A log has the lines of all programs, and a few common words prove nothing there. */
        if (!named && !has_shape && letters < CONVINCING_LETTERS &&
            (is_whole ? OTHER_SHARE : LINE_SHARE) * letters < count_letters(message) &&
            candidate->pattern)
            candidate->rank = 0;
        candidate->rank += WEIGHT_OF_NAME * named;
        best = candidate->rank > best ? candidate->rank : best;
    }
    VEC_EACH (candidate, &candidates)
        if (best && candidate->rank == best)
            VEC_PUSH_IN(&query->arena, &found, source_of(query, candidate, message));
    return found;
}
