#include "base/bytes.h"

#include <endian.h>
#include <pthread.h>
#include <string.h>
#include <zstd.h>

enum {
    LONGEST_VARINT = 10,
    LARGEST_EXPANSION = 1 << 30
};

void put_varint(struct strbuf *out, uint64_t value)
{
    if (out->capacity - out->length <= LONGEST_VARINT)
        strbuf_reserve(out, LONGEST_VARINT);
    for (; value >= 0x80; value >>= 7)
        out->data[out->length++] = (char)(value | 0x80);
    out->data[out->length++] = (char)value;
    out->data[out->length] = '\0';
}

void put_signed(struct strbuf *out, int64_t value)
{
    put_varint(out, value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1);
}

void put_u64(struct strbuf *out, uint64_t value)
{
    value = htole64(value);
    strbuf_add(out, &value, sizeof value);
}

void put_blob(struct strbuf *out, const void *bytes, size_t length)
{
    put_varint(out, length);
    strbuf_add(out, bytes, length);
}

void put_string(struct strbuf *out, const char *text)
{
    put_blob(out, text, text ? strlen(text) + 1 : 0);
}

struct reader reader_of(const void *bytes, size_t length)
{
    const uint8_t *start = bytes ? bytes : "";
    return (struct reader){start, start + length, false};
}

static uint64_t damage(struct reader *in)
{
    in->damaged = true;
    in->next = in->end;
    return 0;
}

uint64_t get_varint(struct reader *in)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && in->next < in->end; shift += 7) {
        uint8_t byte = *in->next++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return damage(in);
}

int64_t get_signed(struct reader *in)
{
    uint64_t value = get_varint(in);
    return (int64_t)(value & 1 ? ~(value >> 1) : value >> 1);
}

uint64_t get_u64(struct reader *in)
{
    uint64_t value;
    if ((size_t)(in->end - in->next) < sizeof value)
        return damage(in);
    memcpy(&value, in->next, sizeof value);
    in->next += sizeof value;
    return le64toh(value);
}

size_t get_count(struct reader *in)
{
    uint64_t count = get_varint(in);
    return count <= (uint64_t)(in->end - in->next) ? count : damage(in);
}

const void *get_blob(struct reader *in, size_t *length)
{
    *length = get_count(in);
    const void *bytes = in->next;
    in->next += *length;
    return bytes;
}

const char *get_string(struct reader *in)
{
    size_t length;
    const char *text = get_blob(in, &length);
    if (length && text[length - 1] != '\0')
        length = damage(in);
    return length ? text : NULL;
}

/* Making a context costs more than a small job does, so each thread keeps its own. */
static pthread_key_t compressors, expanders;

static void free_compressor(void *context)
{
    ZSTD_freeCCtx(context);
}

static void free_expander(void *context)
{
    ZSTD_freeDCtx(context);
}

static void make_keys(void)
{
    pthread_key_create(&compressors, free_compressor);
    pthread_key_create(&expanders, free_expander);
}

static void *own_context(const pthread_key_t *key)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_keys);
    if (!pthread_getspecific(*key))
        pthread_setspecific(*key,
                            key == &compressors ? (void *)ZSTD_createCCtx() : ZSTD_createDCtx());
    return pthread_getspecific(*key);
}

void bytes_compress(const void *bytes, size_t length, struct strbuf *out)
{
    size_t bound = ZSTD_compressBound(length);
    strbuf_truncate(out, 0);
    strbuf_reserve(out, bound);
    size_t size = ZSTD_compressCCtx(own_context(&compressors), out->data, bound, bytes, length, 1);
    out->length = ZSTD_isError(size) ? 0 : size;
}

bool bytes_expand(const void *bytes, size_t length, struct strbuf *out)
{
    unsigned long long size = ZSTD_getFrameContentSize(bytes, length);
    strbuf_truncate(out, 0);
    if (size > LARGEST_EXPANSION)
        return false;
    strbuf_reserve(out, size);
    bool ok = ZSTD_decompressDCtx(own_context(&expanders), out->data, size, bytes, length) == size;
    out->length = ok ? size : 0;
    out->data[out->length] = '\0';
    return ok;
}
