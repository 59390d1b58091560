/* A baseline is accepted, or refused with a message that names it. */
#include <string.h>

#include "lint/report/baseline.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = input_as_file(data, size);
    struct lint_report report = {0};
    struct error err = {0};
    REQUIRE(baseline_apply(&report, path, &err) || strstr(err.message, path));
    report_free(&report);
    return 0;
}
