/* A format is matched by keeping the set of positions in the message that its beginning can reach,
 * which costs at most their two lengths multiplied. */
#include "query/format_match.h"

#include <ctype.h>
#include <string.h>

const char *skip_conversion(const char **format)
{
    const char *next = *format + 1;

    next += strspn(next, "-+ #0123456789.*'hlLzjtq");
    char letter = *next;
    next += letter != '\0';
    /* The kernel's %pI4, %pe and the like. */
    while (letter == 'p' && isalnum((unsigned char)*next))
        next++;
    *format = next;
    if (letter && strchr("diuo", letter))
        return "0123456789+- ";
    return letter == 'x' || letter == 'X' ? "0123456789abcdefABCDEFxX " : NULL;
}

static bool advance_by_byte(bool *reached, const char *message, size_t length, char byte)
{
    bool any = false;

    for (size_t at = length; at > 0; at--)
        any |= reached[at] = reached[at - 1] && message[at - 1] == byte;
    reached[0] = false;
    return any;
}

static void advance_by_conversion(bool *reached, const char *message, size_t length,
                                  const char *bytes)
{
    bool before = reached[0];

    reached[0] &= !bytes;
    for (size_t at = 1; at <= length; at++) {
        bool starts_here = reached[at];
        reached[at] = bytes ? before && strchr(bytes, message[at - 1]) : before || starts_here;
        before = starts_here || reached[at];
    }
}

/* With `is_anchored`, the format must print all of the message. */
static bool can_print(const char *format, const char *message, bool is_anchored, unsigned *score)
{
    size_t length = strnlen(message, MESSAGE_LIMIT);
    bool reached[MESSAGE_LIMIT + 1];

    memset(reached, !is_anchored, length + 1);
    reached[0] = true;
    while (*format) {
        if (*format == '%' && format[1] != '%') {
            advance_by_conversion(reached, message, length, skip_conversion(&format));
            continue;
        }
        format += *format == '%';
        if (!advance_by_byte(reached, message, length, *format++))
            return false;
        ++*score;
    }
    return reached[length];
}

unsigned format_score(const char *format, const char *message)
{
    unsigned score = 0;

    return can_print(format, message, false, &score) ? score : 0;
}

static bool prints_all(const char *format, const char *message)
{
    return can_print(format, message, true, &(unsigned){0});
}

/* The first match counts. In it a number is as long as it can be, and a text as short. */
printed_number_vec format_numbers(const char *format, const char *message, struct arena *arena)
{
    printed_number_vec numbers = {0};
    unsigned argument = 0;

    while (*message && !prints_all(format, message))
        message++;
    while (*format && *message) {
        if (*format != '%' || format[1] == '%') {
            format += 1 + (*format == '%');
            message++;
            continue;
        }
        const char *start = format, *bytes = skip_conversion(&format);
        size_t length = bytes ? strspn(message, bytes) : 0;
        const char letter = format[-1];

        while (!prints_all(format, message + length) && (bytes ? length > 0 : message[length]))
            length = bytes ? length - 1 : length + 1;
        for (; start < format; start++)
            argument += *start == '*';
        if (bytes && length) {
            int base = tolower(letter) == 'x' ? 16 : letter == 'o' ? 8 : 10;
            uint64_t value = strtoull(arena_strndup(arena, message, length), NULL, base);

            VEC_PUSH_IN(arena, &numbers, (struct printed_number){argument, (int64_t)value});
        }
        argument += letter != '\1';
        message += length;
    }
    return numbers;
}
