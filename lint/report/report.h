/* The outcome of one run of lint: its findings, with the files that they lie in.
 * A report belongs to one thread at a time, and reads from its database until it is freed. */
#ifndef LINT_REPORT_REPORT_H
#define LINT_REPORT_REPORT_H

#include "base/map.h"
#include "db/file_text.h"
#include "lint/report/finding.h"

struct lint_file {
    int64_t id, tree_id;
    const char *tree, *root;
    const char *path;     /* below `root`; absolute for a system header */
    const char *location; /* absolute */
    bool is_source;       /* neither generated nor a system header */
    bool is_system;
    struct file_text *text;
};

struct lint_report {
    struct db *db;
    lint_finding_vec findings;
    string_vec remarks; /* for stderr: what could not be checked, and why */
    size_t functions_checked;
    size_t api_functions, api_functions_checked; /* those that call an RDMA library */
    size_t files_with_variants;                  /* whose unchecked calls are only notes */
    struct map checked;                          /* a hash of each function's file and symbol */
    struct map unparsed;                         /* the symbols of functions with errors */
    struct map kernel_trees;
    size_t suppressed, in_baseline; /* findings that were taken out */
    struct map files;
    struct arena arena;
};

/* An id that is not in the index gives an empty file named "?". */
NEVER_NULL struct lint_file *report_file(struct lint_report *report, int64_t file_id);
NEVER_NULL const struct file_text *report_text(struct lint_report *report, int64_t file_id);
/* The source line of a place, without its newline. */
NEVER_NULL const char *report_line(struct lint_report *report, const struct code_place *place);

/* The id of the file at an absolute, real path; 0 if the index does not hold it. */
int64_t report_file_at(struct lint_report *report, const char *location);

/* The place at a line of any indexed file, with the function around it. */
struct code_place report_place(struct lint_report *report, int64_t file_id, uint32_t line,
                               uint32_t column);

/* Copies the finding, unless its rule is off, it is a note that nobody asked for, or it lies in a
 * system header. */
void report_add(struct lint_report *report, const struct lint_finding *finding);
void report_remark(struct lint_report *report, const char *format, ...) PRINTF_LIKE(2, 3);

/* Sorts the findings by tree, path, line and column, and leaves one for each fault. */
void report_settle(struct lint_report *report);

/* Takes out the findings for which `drop` is true, and says how many they were. */
size_t report_drop(struct lint_report *report,
                   bool (*drop)(void *context, const struct lint_finding *finding), void *context);

void report_free(struct lint_report *report);

#endif
