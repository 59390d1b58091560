/* A file beside the index, in which one run of `html` leaves work for the next. It only saves time:
 * what cannot be written is lost, and what is damaged or from another build is passed over. */
#ifndef WEBUI_KEPT_FILE_H
#define WEBUI_KEPT_FILE_H

#include "base/bytes.h"

/* The content, in `storage`; empty unless it was saved under the same `setting`. */
struct reader kept_file_load(const char *folder, const char *name, uint64_t setting,
                             struct strbuf *storage);
/* It appends to `content`. */
void kept_file_save(const char *folder, const char *name, uint64_t setting, struct strbuf *content);

#endif
