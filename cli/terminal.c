#include "cli/terminal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/strbuf.h"

static const char *const escapes[STYLE_COUNT] = {
    [STYLE_PLAIN] = "\033[0m",    [STYLE_BOLD] = "\033[1m",       [STYLE_DIM] = "\033[2m",
    [STYLE_PATH] = "\033[35m",    [STYLE_NUMBER] = "\033[32m",    [STYLE_NAME] = "\033[1;34m",
    [STYLE_ERROR] = "\033[1;31m", [STYLE_WARNING] = "\033[1;35m", [STYLE_NOTE] = "\033[1;36m",
};

static bool colour;

static bool terminal_wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");

    return !(refusal && *refusal) && !(terminal && !strcmp(terminal, "dumb")) &&
           isatty(STDOUT_FILENO);
}

bool choose_colour(const char *when, struct error *err)
{
    if (!when || !strcmp(when, "auto"))
        colour = terminal_wants_colour();
    else if (!strcmp(when, "always") || !strcmp(when, "never"))
        colour = !strcmp(when, "always");
    else
        return error_set(err, "option --color needs auto, always or never, not '%s'", when);
    return true;
}

bool has_colour(void)
{
    return colour;
}

const char *style(enum style which)
{
    return colour ? escapes[which] : "";
}

void print_styled(enum style which, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    fputs(style(which), stdout);
    vfprintf(stdout, format, args);
    fputs(style(STYLE_PLAIN), stdout);
    va_end(args);
}

const char *shown_text(struct arena *arena, const char *text)
{
    struct strbuf shown = {0};

    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        bool is_c1 = *next == 0xc2 && next[1] >= 0x80 && next[1] < 0xa0; /* in UTF-8 */

        next += is_c1;
        if (is_c1 || (*next < ' ' && *next != '\t') || *next == 0x7f)
            strbuf_printf(&shown, "\\x%02x", *next);
        else
            strbuf_putc(&shown, (char)*next);
    }
    return strbuf_finish(&shown, arena);
}

void notify(const char *format, ...)
{
    va_list args;

    fflush(stdout);
    va_start(args, format);
    fputs("rdmaxref: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
}
