#include "lint/report/sarif.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/json_writer.h"
#include "lint/report/baseline.h"

static const char SCHEMA[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
static const char BASE_ID[] = "SRCROOT";

struct sarif {
    struct json_writer json;
    struct lint_report *report;
    const char *base;
    struct strmap rule_indexes; /* by id */
    struct strmap tree_roots;   /* by base id, of the trees that paths were relative to */
    struct map fingerprints;    /* how often each was seen */
};

static const char *encode_path(struct arena *arena, const char *prefix, const char *path)
{
    struct strbuf uri = {0};

    strbuf_puts(&uri, prefix);
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++) {
        if ((*byte < 0x80 && isalnum(*byte)) || strchr("/-._~", *byte))
            strbuf_putc(&uri, (char)*byte);
        else
            strbuf_printf(&uri, "%%%02X", *byte);
    }
    return strbuf_finish(&uri, arena);
}

static void write_text(struct sarif *sarif, const char *key, const char *text)
{
    jw_object(&sarif->json, key);
    jw_string(&sarif->json, "text", text);
    jw_end(&sarif->json);
}

/* In a message, braces would be placeholders and brackets links. */
static void write_message(struct sarif *sarif, const char *text)
{
    struct strbuf escaped = {0};

    for (const char *byte = text; *byte; byte++) {
        if (*byte == '{' || *byte == '}')
            strbuf_putc(&escaped, *byte);
        else if (*byte == ']' && byte[1] == '(')
            strbuf_putc(&escaped, '\\');
        strbuf_putc(&escaped, *byte);
    }
    write_text(sarif, "message", strbuf_text(&escaped));
    strbuf_free(&escaped);
}

static void write_artifact(struct sarif *sarif, const struct lint_file *file)
{
    struct arena *arena = &sarif->report->arena;
    const char *path = path_below(sarif->base, file->location), *base_id = BASE_ID;

    if (!path && file->is_source) {
        path = file->path;
        base_id = arena_printf(arena, "TREE_%s", file->tree);
        strmap_put(&sarif->tree_roots, base_id, (void *)file->root);
    }
    jw_object(&sarif->json, "artifactLocation");
    if (path) {
        jw_string(&sarif->json, "uri", encode_path(arena, "", path));
        jw_string(&sarif->json, "uriBaseId", base_id);
    } else {
        jw_string(&sarif->json, "uri", encode_path(arena, "file://", file->location));
    }
    jw_end(&sarif->json);
}

static int64_t column_in_characters(const char *line, uint32_t byte_column)
{
    int64_t column = 1;

    for (uint32_t i = 0; i + 1 < byte_column && line[i]; i++)
        column += ((unsigned char)line[i] & 0xc0) != 0x80;
    return column;
}

/* A place has no extent, so its region is the rest of its line. */
static void write_region(struct sarif *sarif, const struct code_place *place)
{
    struct json_writer *json = &sarif->json;
    const char *line = report_line(sarif->report, place);
    int64_t start = column_in_characters(line, place->column);
    uint32_t length = (uint32_t)strlen(line);

    while (length && isspace((unsigned char)line[length - 1]))
        length--;
    int64_t end = column_in_characters(line, length + 1);

    jw_object(json, "region");
    jw_int(json, "startLine", place->line ? place->line : 1);
    jw_int(json, "startColumn", start);
    jw_int(json, "endLine", place->line ? place->line : 1);
    jw_int(json, "endColumn", end > start ? end : start);
    jw_end(json);
}

static void write_location(struct sarif *sarif, const char *key, const struct code_place *place,
                           const char *message)
{
    struct json_writer *json = &sarif->json;

    jw_object(json, key);
    jw_object(json, "physicalLocation");
    write_artifact(sarif, report_file(sarif->report, place->file_id));
    write_region(sarif, place);
    jw_end(json);
    if (place->function) {
        jw_array(json, "logicalLocations");
        jw_object(json, NULL);
        jw_string(json, "name", place->function);
        jw_string(json, "kind", "function");
        jw_end(json);
        jw_end(json);
    }
    if (message)
        write_message(sarif, message);
    jw_end(json);
}

static void write_flow_step(struct sarif *sarif, const struct code_place *place, const char *text)
{
    jw_object(&sarif->json, NULL);
    write_location(sarif, "location", place, text);
    jw_end(&sarif->json);
}

static bool has_step_at_its_place(const struct lint_finding *finding)
{
    VEC_EACH (step, &finding->steps)
        if (step->place.file_id == finding->place.file_id &&
            step->place.line == finding->place.line)
            return true;
    return false;
}

static void write_code_flow(struct sarif *sarif, const struct lint_finding *finding)
{
    struct json_writer *json = &sarif->json;

    jw_array(json, "codeFlows");
    jw_object(json, NULL);
    jw_array(json, "threadFlows");
    jw_object(json, NULL);
    jw_array(json, "locations");
    VEC_EACH (step, &finding->steps)
        write_flow_step(sarif, &step->place, step->text);
    if (!has_step_at_its_place(finding))
        write_flow_step(sarif, &finding->place, finding->message);
    for (int level = 0; level < 5; level++)
        jw_end(json);
}

static void write_result(struct sarif *sarif, const struct lint_finding *finding)
{
    struct json_writer *json = &sarif->json;
    struct arena *arena = &sarif->report->arena;
    uint64_t fingerprint = finding_fingerprint(sarif->report, finding);
    int64_t occurrence = ++map_entry(&sarif->fingerprints, fingerprint)->number;
    const char *identity = arena_printf(arena, "%016" PRIx64 ":%" PRId64, fingerprint, occurrence);
    const char *advice = finding_advice(finding);

    jw_object(json, NULL);
    jw_string(json, "ruleId", finding->rule->id);
    jw_int(json, "ruleIndex", strmap_entry(&sarif->rule_indexes, finding->rule->id)->number);
    jw_string(json, "level", severity_names[finding_severity(finding)]);
    write_message(sarif, advice ? arena_printf(arena, "%s\n%s", finding->message, advice)
                                : finding->message);
    jw_array(json, "locations");
    write_location(sarif, NULL, &finding->place, NULL);
    jw_end(json);
    jw_object(json, "properties");
    jw_string(json, "confidence", confidence_names[finding_confidence(finding)]);
    if (finding->doubt.reason)
        jw_string(json, "confidenceReason", finding->doubt.reason);
    jw_end(json);
    jw_object(json, "partialFingerprints");
    jw_string(json, "rdmaxref/v1", identity);
    jw_string(json, "primaryLocationLineHash", identity); /* the only one that GitHub reads */
    jw_end(json);
    if (finding->steps.count)
        write_code_flow(sarif, finding);
    jw_end(json);
}

static void write_rule(struct sarif *sarif, const struct lint_rule *rule)
{
    struct json_writer *json = &sarif->json;
    int64_t index = (int64_t)sarif->rule_indexes.count;

    if (strmap_find(&sarif->rule_indexes, rule->id))
        return;
    strmap_entry(&sarif->rule_indexes, rule->id)->number = index;
    jw_object(json, NULL);
    jw_string(json, "id", rule->id);
    write_text(sarif, "shortDescription", rule->summary);
    write_text(sarif, "fullDescription", rule->contract ? rule->contract : rule->summary);
    write_text(sarif, "help", rule->advice ? rule->advice : rule->summary);
    jw_object(json, "defaultConfiguration");
    jw_string(json, "level", severity_names[rule->severity]);
    jw_end(json);
    jw_end(json);
}

static void write_tool(struct sarif *sarif, const struct lint_rules *rules, const char *version)
{
    struct json_writer *json = &sarif->json;

    jw_object(json, "tool");
    jw_object(json, "driver");
    jw_string(json, "name", "rdmaxref");
    jw_string(json, "version", version);
    jw_array(json, "rules");
    /* Where both worlds have a rule of one id, the one that found something describes it. */
    VEC_EACH (finding, &sarif->report->findings)
        write_rule(sarif, finding->rule);
    VEC_EACH (rule, &rules->all)
        if ((*rule)->is_on)
            write_rule(sarif, *rule);
    jw_end(json);
    jw_end(json);
    jw_end(json);
}

static void write_invocation(struct sarif *sarif)
{
    struct json_writer *json = &sarif->json;

    jw_array(json, "invocations");
    jw_object(json, NULL);
    jw_bool(json, "executionSuccessful", true);
    jw_array(json, "toolExecutionNotifications");
    VEC_EACH (remark, &sarif->report->remarks) {
        jw_object(json, NULL);
        jw_string(json, "level", "warning");
        write_message(sarif, *remark);
        jw_end(json);
    }
    jw_end(json);
    jw_end(json);
    jw_end(json);
}

static void write_base(struct sarif *sarif, const char *id, const char *folder)
{
    struct arena *arena = &sarif->report->arena;
    const char *uri = encode_path(arena, "file://", folder);

    jw_object(&sarif->json, id);
    jw_string(&sarif->json, "uri", ends_with(uri, "/") ? uri : arena_printf(arena, "%s/", uri));
    jw_end(&sarif->json);
}

static void write_bases(struct sarif *sarif)
{
    string_vec ids = {0};

    STRMAP_EACH (entry, &sarif->tree_roots)
        VEC_PUSH(&ids, entry->key);
    VEC_SORT(&ids, compare_strings);
    jw_object(&sarif->json, "originalUriBaseIds");
    write_base(sarif, BASE_ID, sarif->base);
    VEC_EACH (id, &ids)
        write_base(sarif, *id, strmap_get(&sarif->tree_roots, *id));
    jw_end(&sarif->json);
    VEC_FREE(&ids);
}

void sarif_write(FILE *out, struct lint_report *report, const struct lint_rules *rules,
                 const char *base, const char *version)
{
    struct sarif sarif = {.json = {.stream = out, .indent = 2}, .report = report, .base = base};
    struct json_writer *json = &sarif.json;

    jw_object(json, NULL);
    jw_string(json, "$schema", SCHEMA);
    jw_string(json, "version", "2.1.0");
    jw_array(json, "runs");
    jw_object(json, NULL);
    write_tool(&sarif, rules, version);
    write_invocation(&sarif);
    jw_string(json, "columnKind", "unicodeCodePoints");
    jw_array(json, "results");
    VEC_EACH (finding, &report->findings)
        write_result(&sarif, finding);
    jw_end(json);
    write_bases(&sarif);
    jw_end(json);
    jw_end(json);
    jw_end(json);
    strmap_free(&sarif.rule_indexes);
    strmap_free(&sarif.tree_roots);
    map_free(&sarif.fingerprints);
}
