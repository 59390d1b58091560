/* data/search/: all names are too many to load, so they are listed under each of their words, in
 * sorted pages. A query loads the page where it would stand, and one for each of its later words,
 * which also finds a name behind a typo. The most used names are loaded whatever is typed.
 *
 * A page ends where a hash of the entry says, so a new name changes few pages. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/hash.h"
#include "webui/search/search.h"

enum {
    LEAST_IN_PAGE = 800,
    USUAL_REST_OF_PAGE = 600,
    MOST_WORDS = 6, /* of one name */
    MOST_WORDS_IF_UNUSED = 2,
    LEAST_LETTERS = 3, /* from a later word to the name's end */
    POPULAR_COUNT = 5000,
};

struct name {
    const char *label;
    const char *own; /* its last part, behind any record or scope */
    enum symbol_kind kind;
    size_t use_count;
};

struct entry {
    uint64_t start; /* the first bytes of `text` in lower case, which decide most comparisons */
    const char *text;
    const struct name *name;
};

typedef VEC(struct name) name_vec;
typedef VEC(struct entry) entry_vec;

static const char *own_part_of(const struct site_symbol *symbol)
{
    const char *dot = strrchr(symbol->label, '.');
    if (is_scoped(symbol) && ends_with(symbol->label, symbol->name))
        return symbol->label + strlen(symbol->label) - strlen(symbol->name);
    return dot ? dot + 1 : symbol->label;
}

static name_vec distinct_names(const struct catalog *catalog)
{
    name_vec names = {0};
    size_t most_uses = 0;
    VEC_EACH (each, &catalog->symbols) {
        const struct site_symbol *symbol = *each;
        if (symbol->label[0] == '(')
            continue;
        if (!names.count || strcmp(VEC_LAST(&names).label, symbol->label) != 0) {
            VEC_PUSH(&names, (struct name){symbol->label, own_part_of(symbol), KIND_TOKEN});
            most_uses = 0;
        }
        struct name *name = &VEC_LAST(&names);
        name->use_count += symbol->uses.count;
        if (symbol->kind != KIND_TOKEN && symbol->uses.count >= most_uses) {
            name->kind = symbol->kind;
            most_uses = symbol->uses.count;
        }
    }
    return names;
}

static void add_entry(entry_vec *entries, const struct name *name, const char *text)
{
    struct entry entry = {.text = text, .name = name};
    for (size_t i = 0; i < sizeof entry.start; i++, text += *text != '\0')
        entry.start = entry.start << 8 | (unsigned)tolower((unsigned char)*text);
    VEC_PUSH(entries, entry);
}

static void add_entries(entry_vec *entries, const struct name *name)
{
    for (const char *scope = name->label; scope && scope < name->own;) {
        add_entry(entries, name, scope + strspn(scope, "_"));
        scope = strstr(scope, "::");
        scope = scope ? scope + strlen("::") : NULL;
    }
    unsigned words =
        name->use_count || name->kind == KIND_FUNCTION ? MOST_WORDS : MOST_WORDS_IF_UNUSED;
    const char *word = name->own;
    for (unsigned count = 0; count < words; count++, word += strcspn(word, "_")) {
        word += strspn(word, "_");
        if (!*word)
            break;
        if (count == 0 || (isalpha((unsigned char)*word) && strlen(word) >= LEAST_LETTERS))
            add_entry(entries, name, word);
    }
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    int order = a->start != b->start ? COMPARE(a->start, b->start) : strcasecmp(a->text, b->text);
    if (!order)
        order = COMPARE(b->name->use_count, a->name->use_count);
    return order ? order : COMPARE(a->name, b->name);
}

static int compare_popularity(const void *left, const void *right)
{
    const struct name *a = left, *b = right;
    return a->use_count != b->use_count ? COMPARE(b->use_count, a->use_count)
                                        : strcmp(a->label, b->label);
}

/* The label, a letter for its kind, and a letter for the logarithm of its uses. */
static void write_name(struct json_writer *json, struct strbuf *text, const struct name *name)
{
    char weight = 'a';
    for (size_t count = name->use_count; count; count /= 2)
        weight++;
    strbuf_truncate(text, 0);
    strbuf_puts(text, name->label);
    strbuf_putc(text, (char)('a' + name->kind));
    strbuf_putc(text, weight);
    jw_text(json, NULL, text->data, text->length);
}

static size_t end_of_page(const entry_vec *entries, size_t first)
{
    size_t end = first + LEAST_IN_PAGE;
    while (end < entries->count &&
           hash_string(entries->items[end].start, entries->items[end].name->label) %
               USUAL_REST_OF_PAGE)
        end++;
    return end < entries->count ? end : entries->count;
}

/* Adds [first text, name] to `index` for each page. */
static void write_pages(struct writer *writer, const entry_vec *entries, struct json_writer *index)
{
    struct strbuf buffer = {0}, text = {0};
    for (size_t first = 0, end; first < entries->count; first = end) {
        const struct entry *start = &entries->items[first];
        const char *name = arena_printf(
            &writer->scratch, "search/%llx",
            (unsigned long long)hash_string(hash_string(0, start->text), start->name->label) >> 16);
        end = end_of_page(entries, first);
        struct json_writer json = data_begin(&buffer, name);
        jw_array(&json, NULL);
        for (size_t i = first; i < end; i++)
            write_name(&json, &text, entries->items[i].name);
        jw_end(&json);
        data_end(writer->output, &buffer, name);

        jw_array(index, NULL);
        jw_string(index, NULL, start->text);
        jw_string(index, NULL, name);
        jw_end(index);
    }
    strbuf_free(&buffer);
    strbuf_free(&text);
}

void write_name_index(struct writer *writer)
{
    name_vec names = distinct_names(writer->catalog);
    entry_vec entries = {0};
    VEC_EACH (name, &names)
        add_entries(&entries, name);
    VEC_SORT(&entries, compare_entries);

    struct json_writer json = data_begin(&writer->buffer, "search");
    jw_object(&json, NULL);
    jw_array(&json, "pages");
    write_pages(writer, &entries, &json);
    jw_end(&json);

    struct strbuf text = {0};
    VEC_SORT(&names, compare_popularity);
    jw_array(&json, "popular");
    for (size_t i = 0; i < names.count && i < POPULAR_COUNT; i++)
        write_name(&json, &text, &names.items[i]);
    jw_end(&json);
    jw_end(&json);
    data_end(writer->output, &writer->buffer, "search");
    strbuf_free(&text);
    VEC_FREE(&entries);
    VEC_FREE(&names);
}
