#include "cli/terminal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

static const char *const escapes[STYLE_COUNT] = {
    [STYLE_PLAIN] = "\033[0m",    [STYLE_BOLD] = "\033[1m",       [STYLE_DIM] = "\033[2m",
    [STYLE_PATH] = "\033[35m",    [STYLE_NUMBER] = "\033[32m",    [STYLE_NAME] = "\033[1;34m",
    [STYLE_ERROR] = "\033[1;31m", [STYLE_WARNING] = "\033[1;35m", [STYLE_NOTE] = "\033[1;36m",
};

/* A style is written as this byte, which is not in UTF-8, and a digit. */
#define STYLE_MARK "\xff"

static const char *const marks[STYLE_COUNT] = {STYLE_MARK "0", STYLE_MARK "1", STYLE_MARK "2",
                                               STYLE_MARK "3", STYLE_MARK "4", STYLE_MARK "5",
                                               STYLE_MARK "6", STYLE_MARK "7", STYLE_MARK "8"};

static bool colour;

/* Holds back a byte whose meaning depends on the next one. */
struct guard {
    unsigned char held;
    struct strbuf shown;
};

static void guard_byte(struct guard *guard, unsigned char byte)
{
    unsigned char held = guard->held;

    guard->held = 0;
    if (held == 0xff && byte >= '0' && byte < '0' + STYLE_COUNT) {
        strbuf_puts(&guard->shown, escapes[byte - '0']);
        return;
    }
    if (held == 0xc2 && byte >= 0x80 && byte < 0xa0) { /* the controls above ASCII */
        strbuf_puts(&guard->shown, "\ufffd");
        return;
    }
    if (held)
        strbuf_putc(&guard->shown, (char)held);
    if (byte == 0xc2 || (byte == 0xff && colour))
        guard->held = byte;
    else if (byte == 0x7f)
        strbuf_puts(&guard->shown, "\u2421");
    else if (byte < ' ' && byte != '\t' && byte != '\n')
        strbuf_printf(&guard->shown, "\xe2\x90%c", 0x80 + byte); /* U+2400 and on */
    else
        strbuf_putc(&guard->shown, (char)byte);
}

static ssize_t write_guarded(void *cookie, const char *bytes, size_t length)
{
    struct guard *guard = cookie;

    strbuf_truncate(&guard->shown, 0);
    for (size_t i = 0; i < length; i++)
        guard_byte(guard, (unsigned char)bytes[i]);
    return write_all(STDOUT_FILENO, guard->shown.data, guard->shown.length) ? (ssize_t)length : 0;
}

void guard_output(void)
{
    static struct guard guard;
    FILE *guarded = fopencookie(&guard, "w", (cookie_io_functions_t){.write = write_guarded});

    colour = colour && guarded;
    if (!guarded)
        return;
    if (isatty(STDOUT_FILENO))
        setlinebuf(guarded);
    stdout = guarded;
}

void print_guarded(FILE *stream, const char *text)
{
    struct guard guard = {0};

    for (; *text; text++)
        guard_byte(&guard, (unsigned char)*text);
    fputs(strbuf_text(&guard.shown), stream);
    strbuf_free(&guard.shown);
}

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
    return colour ? marks[which] : "";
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

void notify(const char *format, ...)
{
    struct strbuf line = {0};
    va_list args;

    fflush(stdout);
    va_start(args, format);
    strbuf_puts(&line, "rdmaxref: ");
    strbuf_vprintf(&line, format, args);
    va_end(args);
    strbuf_putc(&line, '\n');
    print_guarded(stderr, line.data);
    strbuf_free(&line);
}
