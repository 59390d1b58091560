/* Comma-separated values on stdout. */
#ifndef CLI_CSV_H
#define CLI_CSV_H

#include <stdbool.h>
#include <stddef.h>

/* Quotes the field if it needs that. The caller ends the line. */
void print_csv_field(const char *text, bool is_first);
void print_csv_text(const char *text, size_t length, bool is_first);

#endif
