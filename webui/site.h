/* The static site (docs/site.md). */
#ifndef WEBUI_SITE_H
#define WEBUI_SITE_H

#include "lint/lint.h"

struct site_request {
    const char *folder;
    const char *db_path;
    const char *work_folder; /* where answers are kept for the next run */
    const char *program_version;
    /* Both NULL if lint was not run. */
    const struct lint_request *lint;
    struct lint_report *report;
    string_vec flows;       /* globs of further symbols whose flow is wanted */
    string_vec comparisons; /* "OLD,NEW"; none for the trees that are versions of one another */
    bool is_behind_sources;
    unsigned threads;
};

struct site_totals {
    size_t files, bytes; /* of the whole site */
    size_t written, removed;
};

/* Makes the folder if needed. Refuses one that has files in it and holds no earlier site;
 * what a repository or a host needs, such as .git and CNAME, does not count. */
bool site_claim_folder(const char *folder, struct error *err);

/* Brings a claimed folder up to date with the index: writes the files that differ, and removes
 * those of its own that are no longer needed. */
bool site_write(const struct site_request *request, struct site_totals *totals, struct error *err);

#endif
