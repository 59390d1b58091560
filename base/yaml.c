/* Builds the tree from libyaml's events rather than with its loader, which has no limits. An alias
 * shares its anchor's children, and counts as many nodes as the anchor holds. */
#include "base/yaml.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <yaml.h>

#include "base/file.h"
#include "base/map.h"
#include "base/source.h"

struct anchor {
    const struct yaml_node *node;
    size_t weight;
    unsigned height;
};

struct builder {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *file;
    struct arena *arena;
    struct strmap anchors;
    size_t weight;    /* nodes so far, with aliases expanded */
    unsigned deepest; /* of the nodes since it was last set */
    struct error *err;
};

static uint32_t event_line(const struct builder *builder)
{
    return (uint32_t)builder->event.start_mark.line + 1;
}

static bool fail(const struct builder *builder, const char *cause)
{
    return error_set(builder->err, "%s:%u: %s", builder->file, event_line(builder), cause);
}

static bool advance(struct builder *builder)
{
    const yaml_parser_t *parser = &builder->parser;

    yaml_event_delete(&builder->event);
    if (yaml_parser_parse(&builder->parser, &builder->event))
        return true;
    size_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR) {
        line = 1;
        for (size_t i = 0; i < parser->problem_offset; i++)
            line += parser->input.string.start[i] == '\n';
    }
    if (parser->error == YAML_SCANNER_ERROR && parser->buffer.pointer[0] == '\t')
        return error_set(builder->err, "%s:%zu: YAML allows no tab here; indent with spaces",
                         builder->file, line);
    return error_set(builder->err, "%s:%zu: %s%s%s", builder->file, line,
                     parser->problem ? parser->problem : "not valid YAML",
                     parser->context ? " " : "", parser->context ? parser->context : "");
}

static bool count_nodes(struct builder *builder, size_t weight, unsigned depth)
{
    builder->weight += weight;
    if (depth > builder->deepest)
        builder->deepest = depth;
    if (depth > YAML_DEPTH_LIMIT)
        return fail(builder, "nested more than 64 deep");
    return builder->weight <= YAML_NODE_LIMIT ||
           fail(builder, "more than a million items, with aliases expanded");
}

static bool read_alias(struct builder *builder, struct yaml_node *node, unsigned depth)
{
    const struct anchor *anchor =
        strmap_get(&builder->anchors, (const char *)builder->event.data.alias.anchor);

    if (!anchor)
        return fail(builder, "this alias has no complete anchor before it");
    *node = *anchor->node;
    node->key = NULL;
    return count_nodes(builder, anchor->weight, depth + anchor->height);
}

static bool read_scalar(struct builder *builder, struct yaml_node *node)
{
    const char *text = (const char *)builder->event.data.scalar.value;
    size_t length = builder->event.data.scalar.length;

    if (memchr(text, 0, length))
        return fail(builder, "the text holds a NUL byte");
    if (length == 0 && builder->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
        return true;
    node->kind = YAML_TEXT;
    node->text = arena_strndup(builder->arena, text, length);
    return true;
}

static struct yaml_node *read_node(struct builder *builder, unsigned depth);

static struct yaml_node *read_pair(struct builder *builder, struct strmap *keys, unsigned depth)
{
    const struct yaml_node *key = read_node(builder, depth);

    if (!key)
        return NULL;
    if (key->kind != YAML_TEXT)
        yaml_error(key, builder->err, "a key must be plain text");
    else if (strcmp(key->text, "<<") == 0)
        yaml_error(key, builder->err, "merge keys (<<) are not supported");
    else if (!strmap_add(keys, key->text))
        yaml_error(key, builder->err, "the key '%s' is given twice", key->text);
    else if (advance(builder)) {
        struct yaml_node *value = read_node(builder, depth);
        if (value) {
            value->key = key->text;
            value->key_line = key->line;
        }
        return value;
    }
    return NULL;
}

static bool read_children(struct builder *builder, struct yaml_node *node, unsigned depth)
{
    VEC(const struct yaml_node *) items = {0};
    struct strmap keys = {0};
    bool ok;

    while ((ok = advance(builder)) && builder->event.type != YAML_SEQUENCE_END_EVENT &&
           builder->event.type != YAML_MAPPING_END_EVENT) {
        const struct yaml_node *item = node->kind == YAML_MAP ? read_pair(builder, &keys, depth + 1)
                                                              : read_node(builder, depth + 1);
        ok = item != NULL;
        if (!ok)
            break;
        VEC_PUSH_IN(builder->arena, &items, item);
    }
    strmap_free(&keys);
    node->count = items.count;
    VEC_PUSH_IN(builder->arena, &items, NULL); /* ends YAML_EACH */
    node->items = items.items;
    return ok;
}

static const char *event_anchor(const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return (const char *)event->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT:
        return (const char *)event->data.sequence_start.anchor;
    default:
        return (const char *)event->data.mapping_start.anchor;
    }
}

/* Reads the node that starts with the current event, and stops on its last event. */
static struct yaml_node *read_node(struct builder *builder, unsigned depth)
{
    struct yaml_node *node = ARENA_NEW(builder->arena, struct yaml_node);
    yaml_event_type_t type = builder->event.type;

    if (type == YAML_ALIAS_EVENT)
        return read_alias(builder, node, depth) ? node : NULL;
    const char *name = event_anchor(&builder->event);
    size_t weight_before = builder->weight;
    unsigned deepest_before = builder->deepest;

    if (name)
        name = arena_strdup(builder->arena, name);
    node->file = builder->file;
    node->line = event_line(builder);
    if (type != YAML_SCALAR_EVENT)
        node->kind = type == YAML_MAPPING_START_EVENT ? YAML_MAP : YAML_LIST;
    builder->deepest = 0;
    if (!count_nodes(builder, 1, depth) ||
        !(type == YAML_SCALAR_EVENT ? read_scalar(builder, node)
                                    : read_children(builder, node, depth)))
        return NULL;
    if (name) {
        struct anchor anchor = {node, builder->weight - weight_before, builder->deepest - depth};
        strmap_put(&builder->anchors, name, arena_copy(builder->arena, &anchor, sizeof anchor));
    }
    if (deepest_before > builder->deepest)
        builder->deepest = deepest_before;
    return node;
}

static bool advance_twice(struct builder *builder)
{
    return advance(builder) ? advance(builder) : false;
}

static const struct yaml_node *read_document(struct builder *builder)
{
    if (!advance_twice(builder))
        return NULL;
    if (builder->event.type == YAML_STREAM_END_EVENT) {
        struct yaml_node nothing = {.file = builder->file, .line = 1};
        return arena_copy(builder->arena, &nothing, sizeof nothing);
    }
    const struct yaml_node *root = advance(builder) ? read_node(builder, 0) : NULL;
    if (!root || !advance_twice(builder))
        return NULL;
    if (builder->event.type == YAML_STREAM_END_EVENT)
        return root;
    fail(builder, "a second document starts here; a file holds one");
    return NULL;
}

const struct yaml_node *yaml_parse(const char *file, const char *text, size_t length,
                                   struct arena *arena, struct error *err)
{
    struct builder builder = {.file = arena_strdup(arena, file), .arena = arena, .err = err};
    struct strbuf source = {0};

    strbuf_add(&source, text, length);
    source_normalise(&source);
    if (!yaml_parser_initialize(&builder.parser)) {
        strbuf_free(&source);
        error_set(err, "%s: out of memory", file);
        return NULL;
    }
    yaml_parser_set_input_string(&builder.parser, (const unsigned char *)strbuf_text(&source),
                                 source.length);
    const struct yaml_node *root = read_document(&builder);
    yaml_event_delete(&builder.event);
    yaml_parser_delete(&builder.parser);
    strmap_free(&builder.anchors);
    strbuf_free(&source);
    return root;
}

const struct yaml_node *yaml_load(const char *path, struct arena *arena, struct error *err)
{
    struct strbuf text = {0};
    const struct yaml_node *root = NULL;

    if (file_read(path, YAML_SIZE_LIMIT, &text, err))
        root = yaml_parse(path, strbuf_text(&text), text.length, arena, err);
    strbuf_free(&text);
    return root;
}

bool yaml_error(const struct yaml_node *node, struct error *err, const char *format, ...)
{
    char cause[sizeof err->message];
    va_list args;

    va_start(args, format);
    (void)vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    return error_set(err, "%s:%u: %s", node->file, node->line, cause);
}

const struct yaml_node *const *yaml_first(const struct yaml_node *parent)
{
    return parent ? parent->items : NULL;
}

const struct yaml_node *yaml_get(const struct yaml_node *map, const char *key)
{
    if (!map || map->kind != YAML_MAP)
        return NULL;
    YAML_EACH (value, map)
        if (strcmp(value->key, key) == 0)
            return value;
    return NULL;
}

static bool must_be(const struct yaml_node *node, const char *wanted, struct error *err)
{
    static const char *const FOUND[] = {"nothing", "", "a list", "a mapping"};
    const char *quote = node->kind == YAML_TEXT ? "'" : "";
    const char *found = node->kind == YAML_TEXT ? node->text : FOUND[node->kind];

    if (node->key)
        return yaml_error(node, err, "'%s' must be %s, not %s%.80s%s", node->key, wanted, quote,
                          found, quote);
    return yaml_error(node, err, "expected %s, not %s%.80s%s", wanted, quote, found, quote);
}

bool yaml_expect(const struct yaml_node *node, enum yaml_kind kind, struct error *err)
{
    static const char *const WANTED[] = {"empty", "text", "a list", "a mapping"};

    if (!node || node->kind == kind || (node->kind == YAML_NOTHING && kind != YAML_TEXT))
        return true;
    return must_be(node, WANTED[kind], err);
}

static int find_word(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (strcmp(words[i], word) == 0)
            return i;
    return -1;
}

static void list_words(struct strbuf *out, const char *const *words)
{
    for (size_t i = 0; words[i]; i++)
        strbuf_printf(out, "%s%s", i == 0 ? "" : words[i + 1] ? ", " : " or ", words[i]);
}

bool yaml_check_keys(const struct yaml_node *map, const char *const *known, struct error *err)
{
    if (!yaml_expect(map, YAML_MAP, err))
        return false;
    YAML_EACH (value, map) {
        if (find_word(known, value->key) >= 0)
            continue;
        struct strbuf words = {0};
        list_words(&words, known);
        error_set(err, "%s:%u: unknown key '%.80s'; expected %s", map->file, value->key_line,
                  value->key, strbuf_text(&words));
        strbuf_free(&words);
        return false;
    }
    return true;
}

bool yaml_require(const struct yaml_node *map, const char *key, struct error *err)
{
    return yaml_get(map, key) || yaml_error(map, err, "'%s' is missing", key);
}

bool yaml_string(const struct yaml_node *node, const char **out, struct error *err)
{
    if (!yaml_expect(node, YAML_TEXT, err))
        return false;
    if (node)
        *out = node->text;
    return true;
}

bool yaml_strings(const struct yaml_node *node, struct arena *arena, string_vec *out,
                  struct error *err)
{
    if (node && node->kind == YAML_MAP)
        return must_be(node, "text or a list", err);
    if (node && node->kind == YAML_TEXT)
        VEC_PUSH_IN(arena, out, node->text);
    YAML_EACH (item, node) {
        if (!yaml_expect(item, YAML_TEXT, err))
            return false;
        VEC_PUSH_IN(arena, out, item->text);
    }
    return true;
}

bool yaml_bool(const struct yaml_node *node, bool *out, struct error *err)
{
    static const char *const WORDS[] = {"false", "true", NULL};
    int choice = *out;

    if (node && node->kind == YAML_TEXT && strcasecmp(node->text, WORDS[0]) == 0)
        choice = false;
    else if (node && node->kind == YAML_TEXT && strcasecmp(node->text, WORDS[1]) == 0)
        choice = true;
    else if (!yaml_choice(node, WORDS, &choice, err))
        return false;
    *out = choice;
    return true;
}

bool yaml_int64(const struct yaml_node *node, int64_t *out, struct error *err)
{
    if (!node)
        return true;
    if (node->kind != YAML_TEXT)
        return must_be(node, "a number", err);
    char *end;
    errno = 0;
    int64_t number = strtoll(node->text, &end, strpbrk(node->text, "xX") ? 16 : 10);
    if (errno || end == node->text || *end)
        return must_be(node, "a number", err);
    *out = number;
    return true;
}

bool yaml_int(const struct yaml_node *node, int least, int most, int *out, struct error *err)
{
    int64_t number = 0;
    char wanted[64];

    if (!node)
        return true;
    if (yaml_int64(node, &number, err) && number >= least && number <= most) {
        *out = (int)number;
        return true;
    }
    (void)snprintf(wanted, sizeof wanted, "a number from %d to %d", least, most);
    return must_be(node, wanted, err);
}

bool yaml_choice(const struct yaml_node *node, const char *const *choices, int *out,
                 struct error *err)
{
    if (!node)
        return true;
    int index = node->kind == YAML_TEXT ? find_word(choices, node->text) : -1;
    if (index >= 0) {
        *out = index;
        return true;
    }
    struct strbuf words = {0};
    list_words(&words, choices);
    must_be(node, strbuf_text(&words), err);
    strbuf_free(&words);
    return false;
}
