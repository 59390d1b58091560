#include "lint/report/gitlab.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/json_writer.h"
#include "lint/report/baseline.h"

static const char *const SEVERITIES[SEVERITY_COUNT] = {"info", "major", "critical"};

void gitlab_write(FILE *out, struct lint_report *report, const char *base)
{
    struct json_writer json = {.stream = out, .indent = 2};
    struct map seen = {0};

    jw_array(&json, NULL);
    VEC_EACH (finding, &report->findings) {
        const struct lint_file *file = report_file(report, finding->place.file_id);
        const char *path = path_below(base, file->location);
        uint64_t fingerprint = finding_fingerprint(report, finding);

        jw_object(&json, NULL);
        jw_string(&json, "description", finding->message);
        jw_string(&json, "check_name", finding->rule->id);
        /* GitLab shows one finding for each fingerprint. */
        jw_string(&json, "fingerprint",
                  arena_printf(&report->arena, "%016" PRIx64 "-%" PRId64, fingerprint,
                               ++map_entry(&seen, fingerprint)->number));
        jw_string(&json, "severity", SEVERITIES[finding_severity(finding)]);
        jw_object(&json, "location");
        jw_string(&json, "path", path ? path : file->path);
        jw_object(&json, "lines");
        jw_int(&json, "begin", finding->place.line ? finding->place.line : 1);
        jw_end(&json);
        jw_end(&json);
        jw_end(&json);
    }
    jw_end(&json);
    map_free(&seen);
}
