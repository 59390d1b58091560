#include "cli/csv.h"

#include <stdio.h>
#include <string.h>

void print_csv_field(const char *text, bool is_first)
{
    print_csv_text(text, strlen(text), is_first);
}

void print_csv_text(const char *text, size_t length, bool is_first)
{
    if (!is_first)
        putchar(',');
    if (strcspn(text, ",\"\r\n") == length) {
        fputs(text, stdout);
        return;
    }
    putchar('"');
    for (const char *end = text + length; text < end; text++) {
        if (*text == '"')
            putchar('"');
        putchar(*text);
    }
    putchar('"');
}
