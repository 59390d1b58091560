/* Colour on stdout, and messages on stderr. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <stdio.h>

#include "base/error.h"

enum style {
    STYLE_PLAIN, /* ends any other */
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_PATH,
    STYLE_NUMBER,
    STYLE_NAME,
    STYLE_ERROR,
    STYLE_WARNING,
    STYLE_NOTE,
    STYLE_COUNT
};

/* `when` is the value of --color; NULL or "auto" means on a terminal, unless NO_COLOR is set. */
bool choose_colour(const char *when, struct error *err);
bool has_colour(void);

/* From here on, stdout shows a control character as its picture, so that no source text or file
 * name can command the terminal. Colour needs this. */
void guard_output(void);
/* The same for one text. */
void print_guarded(FILE *stream, const char *text);

/* What guard_output() turns into the escape sequence, or "" without colour. */
const char *style(enum style which);
void print_styled(enum style which, const char *format, ...) PRINTF_LIKE(2, 3);

/* One line on stderr, behind the program's name and after what stdout was given so far. */
void notify(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
