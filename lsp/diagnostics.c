#include "lsp/diagnostics.h"

#include <string.h>

#include "db/rule_files.h"
#include "lint/lint.h"
#include "lint/report/baseline.h"
#include "lsp/worker.h"
#include "workspace/workspace.h"

const char DIAGNOSTIC_SOURCE[] = "rdmaxref";

static const int SEVERITIES[SEVERITY_COUNT] = {
    [SEVERITY_ERROR] = 1, [SEVERITY_WARNING] = 2, [SEVERITY_NOTE] = 3};

struct check {
    struct view *view;
    struct channel *channel;
    struct check_options options;
    number_vec batch; /* documents that the index has as they are, under one project file */
    const char *project_path;
};

static struct source *source_of(struct view *view, size_t number)
{
    return view_source(view, view->documents->all.items[number]->uri);
}

static struct place place_of(struct view *view, const struct code_place *place)
{
    return (struct place){query_file(view->query, place->file_id), place->line, place->column};
}

static const char *message_of(struct arena *arena, const struct lint_finding *finding)
{
    struct strbuf message = {0};
    const char *advice = finding_advice(finding);

    strbuf_puts(&message, finding->message);
    if (finding->doubt.reason)
        strbuf_printf(&message, "\nconfidence: %s, as %s",
                      confidence_names[finding_confidence(finding)], finding->doubt.reason);
    if (advice)
        strbuf_printf(&message, "\nhelp: %s", advice);
    return strbuf_finish(&message, arena);
}

/* A parser's error may lie beyond the last line. */
static struct range range_of(struct view *view, const struct place *place)
{
    struct range range;
    struct position line = {place->line - !!place->line};

    return view_range(view, place, &range) ? range : (struct range){line, line};
}

static void write_finding(struct view *view, struct json_writer *json,
                          const struct lint_finding *finding)
{
    struct place place = place_of(view, &finding->place);

    jw_object(json, NULL);
    write_range(json, "range", range_of(view, &place));
    jw_int(json, "severity", SEVERITIES[finding_severity(finding)]);
    jw_string(json, "code", finding->rule->id);
    jw_string(json, "source", DIAGNOSTIC_SOURCE);
    jw_string(json, "message", message_of(&view->query->arena, finding));
    jw_array(json, "relatedInformation");
    VEC_EACH (step, &finding->steps) {
        place = place_of(view, &step->place);
        if (!place.file->id)
            continue;
        jw_object(json, NULL);
        view_write_location(view, json, "location", place.file, range_of(view, &place));
        jw_string(json, "message", step->text);
        jw_end(json);
    }
    jw_end(json);
    jw_end(json);
}

static void send_findings(struct check *check, size_t number, enum standing standing,
                          const lint_finding_vec *findings)
{
    const struct source *source = source_of(check->view, number);
    struct strbuf list = {0}, content = {0};
    struct json_writer json = {.buffer = &list};

    jw_array(&json, NULL);
    VEC_EACH (finding, findings)
        if (finding->place.file_id == source->file->id)
            write_finding(check->view, &json, finding);
    jw_end(&json);
    put_varint(&content, number);
    put_varint(&content, source->revision);
    put_varint(&content, standing);
    put_string(&content, list.data);
    strbuf_free(&list);
    note_send(check->channel, NOTE_FINDINGS, &content);
    channel_flush(check->channel);
}

static bool is_in_batch(void *context, int64_t file_id)
{
    struct check *check = context;

    VEC_EACH (number, &check->batch)
        if (source_of(check->view, *number)->file->id == file_id)
            return true;
    return false;
}

/* `request` lacks the model, the rules and the project. Findings live as long as `*model`. */
static bool lint_project(const char *project_path, struct lint_request request,
                         struct lint_report *report, struct model **model, struct error *err)
{
    struct project_file *project = ARENA_NEW(&report->arena, struct project_file);

    if (project_path && !project_file_load(project_path, &report->arena, project, err))
        return false;
    /* Sparse would read the saved text. */
    project->runs_sparse = false;
    request.project = project;
    request.rules = ARENA_NEW(&report->arena, struct lint_rules);
    request.model = *model = model_for_index(report->db, &project->rule_files, MODEL_FOR_LINT, err);
    return *model && lint_rules_load(*model, &report->arena, request.rules, err) &&
           lint_choose_rules(&request, err) && lint_check(&request, report, err) &&
           (!project->baseline || baseline_apply(report, project->baseline, err));
}

static bool check_batch(struct check *check, struct error *err)
{
    struct lint_request request = {.keeps_memos = check->options.keeps_memos,
                                   .threads = check->options.threads,
                                   .is_selected = is_in_batch,
                                   .context = check};
    struct lint_report report = {.db = check->view->query->db};
    struct model *model = NULL;

    if (!check->batch.count)
        return true;
    bool ok = lint_project(check->project_path, request, &report, &model, err);
    if (ok && request.keeps_memos)
        note_send(check->channel, NOTE_MEMOS_KEPT, NULL);
    for (size_t i = 0; ok && i < check->batch.count; i++)
        send_findings(check, check->batch.items[i], STANDING_CURRENT, &report.findings);
    VEC_EACH (remark, &report.remarks)
        note_send_text(check->channel, NOTE_LOG, *remark);
    check->batch.count = 0;
    report_free(&report);
    model_free(model);
    return ok;
}

void keep_memos_for(struct db *db, const char *path, unsigned threads)
{
    struct lint_report report = {.db = db};
    struct model *model = NULL;
    struct error ignored;

    lint_project(project_file_find(path, &report.arena),
                 (struct lint_request){.keeps_memos = true, .threads = threads}, &report, &model,
                 &ignored);
    report_free(&report);
    model_free(model);
}

static enum standing standing_of(struct view *view, const struct source *source)
{
    if (!source->file)
        return STANDING_ABSENT;
    const struct strbuf *text = &source->document->text;
    const struct file_text *stored =
        file_text_load(view->query->db, source->file->id, &view->query->arena);
    return texts_agree(stored->text, stored->length, strbuf_text(text), text->length)
               ? STANDING_CURRENT
               : STANDING_STALE;
}

bool check_documents(struct view *view, const number_vec *numbers, struct check_options options,
                     struct channel *channel, struct error *err)
{
    struct arena *arena = &view->query->arena;
    struct check check = {view, channel, options};

    VEC_EACH (number, numbers) {
        const struct source *source = source_of(view, *number);
        enum standing standing = standing_of(view, source);
        if (standing != STANDING_CURRENT) {
            send_findings(&check, *number, standing, &(lint_finding_vec){0});
            continue;
        }
        const char *project = project_file_find(source->document->path, arena);
        bool is_other = project && check.project_path ? strcmp(project, check.project_path) != 0
                                                      : project != check.project_path;
        if (is_other && !check_batch(&check, err))
            return false;
        check.project_path = project;
        VEC_PUSH_IN(arena, &check.batch, *number);
    }
    return check_batch(&check, err);
}

char *unchecked_diagnostics(struct arena *arena, const char *reason)
{
    struct strbuf list = {0};
    struct json_writer json = {.buffer = &list};

    jw_array(&json, NULL);
    jw_object(&json, NULL);
    write_range(&json, "range", (struct range){0});
    jw_int(&json, "severity", SEVERITIES[SEVERITY_WARNING]);
    jw_string(&json, "source", DIAGNOSTIC_SOURCE);
    jw_string(&json, "message", arena_printf(arena, "this file is not checked: %s", reason));
    jw_end(&json);
    jw_end(&json);
    return strbuf_finish(&list, arena);
}
