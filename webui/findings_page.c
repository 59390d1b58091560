/* All findings on one page; assets/findings.js adds the filters. */
#include "webui/page.h"

static void put_listed_finding(struct page *page, const struct site_file *file,
                               const struct lint_finding *finding)
{
    put_html(page, "<li data-rule=\"");
    put_text(page, finding->rule->id);
    put_html(page, "\" data-path=\"");
    put_text(page, file->tree->name);
    put_html(page, "/");
    put_text(page, file->path);
    put_html(page, "\">");
    put_place(page, file->id, finding->place.line);
    if (finding->place.function) {
        put_html(page, " in <code>");
        put_text(page, finding->place.function);
        put_html(page, "</code>");
    }
    put_finding(page, finding, false);
    put_html(page, "</li>\n");
}

void write_findings_page(struct writer *writer)
{
    const struct lint_report *report = writer->report;
    struct page page = page_begin(writer, "findings.html", "Findings", "findings.html", "findings");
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
            put_listed_finding(&page, file, *finding);
    put_html(&page, "</ul>\n");
    page_end(&page);
}
