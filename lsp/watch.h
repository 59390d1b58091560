/* Notices when sources change on disk, as by a checkout. It needs nothing from the editor. */
#ifndef LSP_WATCH_H
#define LSP_WATCH_H

#include "base/error.h"
#include "base/map.h"

struct watch {
    int fd; /* to wait for; -1 until the first folder is added */
    const char *ignored_folder;
    struct map folders; /* their paths, by watch descriptor */
};

/* A folder that is gone is no failure. */
bool watch_folder(struct watch *watch, const char *folder, struct error *err);
/* Whether anything has happened that bears on the index. New folders are watched too. */
bool watch_has_news(struct watch *watch);
void watch_close(struct watch *watch);

#endif
