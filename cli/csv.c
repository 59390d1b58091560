#include "cli/csv.h"

#include <stdio.h>
#include <string.h>

void print_csv_field(const char *text, bool is_first)
{
    if (!is_first)
        putchar(',');
    if (!strpbrk(text, ",\"\r\n")) {
        fputs(text, stdout);
        return;
    }
    putchar('"');
    for (; *text; text++) {
        if (*text == '"')
            putchar('"');
        putchar(*text);
    }
    putchar('"');
}
