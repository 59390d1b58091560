#include "base/source.h"

#include <stdint.h>
#include <string.h>

#include "base/file.h"

size_t utf8_sequence_length(const char *text, size_t available)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (!available || bytes[0] < 0x80)
        return available ? 1 : 0;

    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > available)
        return 0;
    uint32_t code = bytes[0] & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code >= smallest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

static void put_utf8(struct strbuf *out, uint32_t code)
{
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    strbuf_putc(out, (char)(lead[following] | code >> (6 * following)));
    while (following--)
        strbuf_putc(out, (char)(0x80 | (code >> (6 * following) & 0x3f)));
}

static void replace(struct strbuf *text, struct strbuf *with)
{
    strbuf_reserve(with, 0);
    strbuf_free(text);
    *text = *with;
}

static bool convert_utf16(struct strbuf *text)
{
    bool big_endian = starts_with(strbuf_text(text), "\xfe\xff");
    if (!big_endian && !starts_with(strbuf_text(text), "\xff\xfe"))
        return false;

    const uint8_t *bytes = (const uint8_t *)text->data;
    struct strbuf out = {0};
    uint32_t high = 0;
    for (size_t at = 2; at + 1 < text->length; at += 2) {
        uint32_t code = bytes[at + big_endian] | (uint32_t)bytes[at + !big_endian] << 8;
        if (code >= 0xdc00 && code < 0xe000)
            code = high ? 0x10000 + ((high - 0xd800) << 10) + (code - 0xdc00) : 0xfffd;
        high = code >= 0xd800 && code < 0xdc00 ? code : 0;
        if (!high)
            put_utf8(&out, code);
    }
    replace(text, &out);
    return true;
}

/* Where the run of bytes that need no change ends. */
static size_t clean_until(const struct strbuf *text, size_t at)
{
    while (at < text->length && text->data[at] != '\r') {
        size_t length = (uint8_t)text->data[at] < 0x80
                            ? 1
                            : utf8_sequence_length(text->data + at, text->length - at);
        if (!length)
            break;
        at += length;
    }
    return at;
}

bool source_normalise_noting(struct strbuf *text, offset_vec *strays)
{
    bool was_utf16 = convert_utf16(text);
    size_t at = starts_with(strbuf_text(text), "\xef\xbb\xbf") ? 3 : 0;
    if (at == 0 && clean_until(text, 0) == text->length)
        return was_utf16;

    struct strbuf out = {0};
    while (at < text->length) {
        size_t end = clean_until(text, at);
        strbuf_add(&out, text->data + at, end - at);
        if (end < text->length && text->data[end] != '\r') {
            VEC_PUSH(strays, (uint32_t)out.length);
            put_utf8(&out, (uint8_t)text->data[end]);
        } else if (end < text->length && text->data[end + 1] != '\n') {
            strbuf_putc(&out, '\n');
        }
        at = end + 1;
    }
    replace(text, &out);
    return true;
}

bool source_normalise(struct strbuf *text)
{
    offset_vec strays = {0};
    bool was_changed = source_normalise_noting(text, &strays);
    VEC_FREE(&strays);
    return was_changed;
}

bool source_read(const char *path, struct strbuf *out, bool *changed, struct error *err)
{
    if (!file_read(path, SOURCE_SIZE_LIMIT, out, err))
        return false;
    bool was_changed = source_normalise(out);
    if (changed)
        *changed = was_changed;
    return true;
}
