/* Findings: each at its line in the source, and all on one page, to which assets/findings.js adds
 * the filters. */
#include <inttypes.h>

#include "lint/report/baseline.h"
#include "webui/page.h"

void place_findings(struct catalog *catalog, struct lint_report *report)
{
    struct map seen = {0};
    VEC_EACH (finding, &report->findings) {
        struct site_file *file = catalog_file(catalog, finding->place.file_id);
        if (!file)
            continue;
        uint64_t fingerprint = finding_fingerprint(report, finding) >> 16;
        int64_t twins = map_entry(&seen, fingerprint)->number++;
        const char *anchor = arena_printf(&catalog->arena, "f%012" PRIx64, fingerprint);
        if (twins)
            anchor = arena_printf(&catalog->arena, "%s-%" PRId64, anchor, twins + 1);
        VEC_PUSH_IN(&catalog->arena, &file->findings, (struct site_finding){finding, anchor});
    }
    map_free(&seen);
}

static void put_tag(struct page *page, const char *text, const char *after)
{
    put_html(page, " <span class=\"tag\">");
    put_text(page, text);
    put_html(page, after);
    put_html(page, "</span>");
}

static void put_steps(struct page *page, const witness_vec *steps)
{
    if (!steps->count)
        return;
    put_html(page, "<ol>");
    VEC_EACH (step, steps) {
        put_html(page, "<li>");
        put_place(page, step->place.file_id, step->place.line);
        put_html(page, " ");
        put_text(page, step->text);
        put_html(page, "</li>");
    }
    put_html(page, "</ol>");
}

/* It has no <p>, which would leave a blank line in copied code. */
void put_finding(struct page *page, const struct site_finding *finding, bool is_open)
{
    const struct lint_finding *is = finding->is;
    const char *severity = severity_names[finding_severity(is)];
    strbuf_printf(page->html, "<details class=\"finding %s\"%s><summary><strong>%s:</strong> ",
                  severity, is_open ? " open" : "", severity);
    put_text(page, is->message);
    put_tag(page, is->rule->id, "");
    put_tag(page, confidence_names[finding_confidence(is)], " confidence");
    put_html(page, "</summary>");
    put_steps(page, &is->steps);
    if (is->doubt.reason) {
        put_html(page, "<div>It may be wrong: ");
        put_text(page, is->doubt.reason);
        put_html(page, "</div>");
    }
    put_html(page, "<div>");
    put_text(page, finding_advice(is) ? finding_advice(is) : is->rule->summary);
    strbuf_printf(
        page->html,
        "</div><div><a href=\"%sfindings.html#%s\">Link to this finding</a></div></details>",
        page->root, finding->anchor);
}

static void put_listed_finding(struct page *page, const struct site_file *file,
                               const struct site_finding *finding)
{
    const struct lint_finding *is = finding->is;
    strbuf_printf(page->html,
                  "<li id=\"%s\" data-file=\"%s\" data-severity=\"%s\" data-confidence=\"%s\" "
                  "data-rule=\"",
                  finding->anchor, file->key, severity_names[finding_severity(is)],
                  confidence_names[finding_confidence(is)]);
    put_text(page, is->rule->id);
    put_html(page, "\">");
    put_place(page, file->id, is->place.line);
    if (is->place.function) {
        put_html(page, " in <code>");
        put_text(page, is->place.function);
        put_html(page, "</code>");
    }
    put_finding(page, finding, false);
    put_html(page, "</li>\n");
}

void write_findings_page(struct writer *writer)
{
    const struct lint_report *report = writer->request->report;
    struct page page =
        page_begin(writer, "findings.html", "Findings", "findings.html", "filters findings");
    put_html(&page, "<h1>Findings</h1>\n<p class=\"about\">");
    if (report) {
        put_count(&page, report->findings.count);
        put_html(&page, " in ");
        put_count(&page, report->functions_checked);
        put_html(&page, " functions that were checked.");
        VEC_EACH (remark, &report->remarks) {
            put_html(&page, "<br>");
            put_text(&page, *remark);
        }
    } else {
        put_html(&page, "This site was written without lint.");
    }
    put_html(&page, "</p>\n<ul class=\"findings\">\n");
    VEC_EACH (file, &writer->catalog->files)
        VEC_EACH (finding, &file->findings)
            put_listed_finding(&page, file, finding);
    put_html(&page, "</ul>\n");
    page_end(&page);
}
