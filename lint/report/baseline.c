#include "lint/report/baseline.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/json_writer.h"
#include "base/lexer.h"
#include "base/output_file.h"
#include "base/source.h"
#include "db/occurrences.h"

enum {
    BASELINE_FORMAT = 1
};

static const char FORMAT_KEY[] = "rdmaxref_baseline";

struct entry {
    const char *rule, *path, *function, *code;
    bool is_matched;
    bool is_elsewhere; /* its file exists, but is not in the index */
    size_t next_alike; /* the next entry with the same key, counted from 1; or 0 */
};

typedef VEC(struct entry) entry_vec;

/* From the strictest to the most lenient. */
enum match {
    MATCH_EXACT,
    MATCH_MOVED_FILE,
    MATCH_RENAMED_FUNCTION,
    MATCH_COUNT
};

static struct entry entry_of(struct lint_report *report, const struct lint_finding *finding)
{
    const char *code = report_line(report, &finding->place);

    while (isspace((unsigned char)*code))
        code++;
    return (struct entry){.rule = finding->rule->id,
                          .path = report_file(report, finding->place.file_id)->path,
                          .function = finding->place.function,
                          .code = code};
}

static uint64_t entry_key(const struct entry *entry, enum match match)
{
    struct lexer lexer = lexer_of(entry->code, strlen(entry->code));
    uint64_t key = hash_string(0, entry->rule);

    if (match != MATCH_MOVED_FILE)
        key = hash_string(key, entry->path);
    if (match != MATCH_RENAMED_FUNCTION)
        key = hash_string(key, entry->function ? entry->function : "");
    for (struct token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;)
        key = hash_bytes(key, token.text, token.length);
    return key;
}

uint64_t finding_fingerprint(struct lint_report *report, const struct lint_finding *finding)
{
    struct entry entry = entry_of(report, finding);

    return entry_key(&entry, MATCH_EXACT);
}

bool baseline_write(struct lint_report *report, const char *path, struct error *err)
{
    struct strbuf text = {0};
    struct json_writer json = {.buffer = &text, .indent = 2};
    bool ok;

    jw_object(&json, NULL);
    jw_int(&json, FORMAT_KEY, BASELINE_FORMAT);
    jw_array(&json, "findings");
    VEC_EACH (finding, &report->findings) {
        struct entry entry = entry_of(report, finding);

        jw_object(&json, NULL);
        jw_string(&json, "rule", entry.rule);
        jw_string(&json, "path", entry.path);
        jw_string(&json, "function", entry.function);
        jw_string(&json, "code", entry.code);
        jw_end(&json);
    }
    jw_end(&json);
    jw_end(&json);
    strbuf_putc(&text, '\n');
    ok = output_file_write(path, &text, err);
    strbuf_free(&text);
    return ok;
}

static json_t *load_json(const char *path, struct error *err)
{
    struct strbuf text = {0};
    json_error_t failure;
    json_t *root = NULL;

    if (source_read(path, &text, NULL, err)) {
        root = json_loadb(strbuf_text(&text), text.length, JSON_REJECT_DUPLICATES, &failure);
        if (!root)
            error_set(err, "%s:%d: the baseline is not valid JSON: %s", path, failure.line,
                      failure.text);
    }
    strbuf_free(&text);
    return root;
}

static bool read_entries(const char *path, const json_t *root, entry_vec *entries,
                         struct error *err)
{
    const json_t *format = json_object_get(root, FORMAT_KEY);
    const json_t *list = json_object_get(root, "findings"), *item;
    size_t index;

    if (!json_is_number(format))
        return error_set(err,
                         "%s: not a baseline: it has no number \"%s\"; --write-baseline makes one",
                         path, FORMAT_KEY);
    if (json_number_value(format) != BASELINE_FORMAT)
        return error_set(err,
                         "%s: the baseline has format %g, and this rdmaxref reads format %d; "
                         "upgrade rdmaxref, or write the baseline again",
                         path, json_number_value(format), BASELINE_FORMAT);
    if (!json_is_array(list))
        return error_set(err, "%s: the baseline has no array \"findings\"", path);
    json_array_foreach (list, index, item) {
        struct entry entry = {.rule = json_string_value(json_object_get(item, "rule")),
                              .path = json_string_value(json_object_get(item, "path")),
                              .function = json_string_value(json_object_get(item, "function")),
                              .code = json_string_value(json_object_get(item, "code"))};

        if (!entry.rule || !entry.path || !entry.code)
            return error_set(err,
                             "%s: finding %zu needs the strings \"rule\", \"path\" and \"code\"",
                             path, index + 1);
        VEC_PUSH(entries, entry);
    }
    return true;
}

struct matcher {
    struct lint_report *report;
    entry_vec entries;
    enum match match;
    struct map first_with_key; /* an unmatched entry, counted from 1 */
};

static bool take_entry(void *context, const struct lint_finding *finding)
{
    struct matcher *matcher = context;
    struct entry wanted = entry_of(matcher->report, finding), *entry;
    struct map_entry *first =
        map_find(&matcher->first_with_key, entry_key(&wanted, matcher->match));

    if (!first || !first->number)
        return false;
    entry = &matcher->entries.items[first->number - 1];
    entry->is_matched = true;
    first->number = (int64_t)entry->next_alike;
    return true;
}

/* While an entry's function is where it was, the entry is about no other place: its fault was
 * mended, and must not cover a new one. Nor is it if its file was not looked at. */
static bool may_match(const struct matcher *matcher, const struct entry *entry)
{
    return !entry->is_matched && !entry->is_elsewhere &&
           (matcher->match == MATCH_EXACT ||
            !db_path_defines(matcher->report->db, entry->path, entry->function));
}

static void drop_matches(struct matcher *matcher)
{
    for (size_t i = 0; i < matcher->entries.count; i++) {
        struct entry *entry = &matcher->entries.items[i];
        struct map_entry *first;

        if (!may_match(matcher, entry))
            continue;
        first = map_entry(&matcher->first_with_key, entry_key(entry, matcher->match));
        entry->next_alike = (size_t)first->number;
        first->number = (int64_t)i + 1;
    }
    matcher->report->in_baseline += report_drop(matcher->report, take_entry, matcher);
    map_free(&matcher->first_with_key);
}

static void add_ancestors(string_vec *folders, struct strmap *seen, const char *path,
                          struct arena *arena)
{
    while (path && strmap_add(seen, path = path_folder(arena, path)))
        VEC_PUSH_IN(arena, folders, path);
}

static char *find_below(const string_vec *roots, const char *path, struct arena *arena)
{
    VEC_EACH (root, roots) {
        char *location = path_join(arena, *root, path);

        if (is_file(location))
            return location;
    }
    return NULL;
}

/* The baseline may be written for another root than today's, and for more files. */
static void locate_entries(struct matcher *matcher, const char *baseline)
{
    struct lint_report *report = matcher->report;
    struct arena *arena = &report->arena;
    struct strmap seen = {0}, locations = {0};
    string_vec roots = {0};

    VEC_EACH (finding, &report->findings)
        add_ancestors(&roots, &seen,
                      path_join(arena, report_file(report, finding->place.file_id)->root, "."),
                      arena);
    add_ancestors(&roots, &seen, path_real(arena, baseline), arena);
    VEC_EACH (finding, &report->findings)
        add_ancestors(&roots, &seen, report_file(report, finding->place.file_id)->location, arena);
    VEC_EACH (entry, &matcher->entries) {
        if (db_path_defines(report->db, entry->path, NULL))
            continue;
        if (!strmap_find(&locations, entry->path))
            strmap_put(&locations, entry->path, find_below(&roots, entry->path, arena));
        const char *location = strmap_get(&locations, entry->path);
        int64_t file_id = location ? report_file_at(report, location) : 0;

        entry->is_elsewhere = location && !file_id;
        if (file_id)
            entry->path = report_file(report, file_id)->path;
    }
    strmap_free(&seen);
    strmap_free(&locations);
}

bool baseline_apply(struct lint_report *report, const char *path, struct error *err)
{
    struct matcher matcher = {.report = report};
    json_t *root = load_json(path, err);
    bool ok = root && read_entries(path, root, &matcher.entries, err);

    if (ok && report->findings.count)
        locate_entries(&matcher, path);
    for (; ok && matcher.match < MATCH_COUNT && report->findings.count; matcher.match++)
        drop_matches(&matcher);
    VEC_FREE(&matcher.entries);
    json_decref(root);
    return ok;
}
