/* A file that the user named for a command's result. */
#ifndef BASE_OUTPUT_FILE_H
#define BASE_OUTPUT_FILE_H

#include "base/error.h"
#include "base/strbuf.h"

bool is_standard_output(const char *path);
/* "-" is stdout. A link is followed, and a pipe or a device written to; a plain file is replaced
 * whole, and keeps its permissions. */
bool output_file_write(const char *path, const struct strbuf *text, struct error *err);

#endif
