/* The static site (docs/site.md). */
#ifndef WEBUI_SITE_H
#define WEBUI_SITE_H

#include "lint/report/report.h"

struct site_request {
    const char *folder;
    const char *db_path;
    const struct lint_report *report; /* NULL if lint was not run */
    unsigned threads;
};

struct site_totals {
    size_t files, bytes; /* of the whole site */
    size_t written, removed;
};

/* Makes the folder if needed. Refuses one that has files in it and holds no earlier site. */
bool site_claim_folder(const char *folder, struct error *err);

/* Brings a claimed folder up to date with the index: writes the files that differ, and removes
 * those of its own that are no longer needed. */
bool site_write(const struct site_request *request, struct site_totals *totals, struct error *err);

#endif
