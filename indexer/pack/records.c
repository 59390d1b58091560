#include "indexer/pack/records.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/hash.h"

static const char MARK[] = "rdmaxref pack\n";

enum {
    MARK_BYTES = sizeof MARK - 1,
    HEAD_BYTES = 16, /* `length << 8 | kind`, and the checksum */
};

/* Each checksum continues the last, so a record that is lost or moved shows too. */
static uint64_t extend_checksum(struct record_file *file, enum record_kind kind,
                                const struct strbuf *bytes)
{
    return file->checksum =
               hash_bytes(hash_number(file->checksum, kind), strbuf_text(bytes), bytes->length);
}

bool records_create(struct record_file *file, const char *path, struct error *err)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_set(err, "cannot write %s: not a plain file", path);
    struct strbuf aside = {0};
    strbuf_printf(&aside, "%s.%d.tmp", path, (int)getpid());
    *file = (struct record_file){path, fopen(aside.data, "we"), aside.data};
    if (!file->stream) {
        error_errno(err, "cannot write %s", path);
        strbuf_free(&aside);
        return false;
    }
    fputs(MARK, file->stream);
    return true;
}

void records_put(struct record_file *file, enum record_kind kind, struct strbuf *bytes)
{
    struct strbuf head = {0};
    put_u64(&head, (uint64_t)bytes->length << 8 | kind);
    put_u64(&head, extend_checksum(file, kind, bytes));
    if (!file->problem &&
        (fwrite(head.data, 1, head.length, file->stream) != head.length ||
         fwrite(strbuf_text(bytes), 1, bytes->length, file->stream) != bytes->length))
        file->problem = strerror(errno);
    strbuf_free(&head);
    strbuf_truncate(bytes, 0);
}

bool records_finish(struct record_file *file, bool keeps, struct error *err)
{
    struct strbuf nothing = {0};
    records_put(file, RECORD_END, &nothing);
    strbuf_free(&nothing);
    if (fclose(file->stream) != 0 && !file->problem)
        file->problem = strerror(errno);
    if (keeps && !file->problem && rename(file->aside, file->path) != 0)
        file->problem = strerror(errno);
    unlink(file->aside);
    free(file->aside);
    return !keeps || !file->problem ||
           error_set(err, "cannot write %s: %s", file->path, file->problem);
}

static bool take_bytes(struct record_file *file, void *bytes, size_t length)
{
    if (length > file->left || fread(bytes, 1, length, file->stream) != length) {
        file->problem = ferror(file->stream) ? strerror(errno) : "it is cut short";
        return false;
    }
    file->left -= length;
    return true;
}

bool records_open(struct record_file *file, const char *path)
{
    *file = (struct record_file){path};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        file->problem = "it is not a plain file";
    else if (!exists || !(file->stream = fopen(path, "re")))
        file->problem = strerror(errno);
    if (!file->stream)
        return false;

    char mark[MARK_BYTES];
    file->left = status.st_size;
    if (take_bytes(file, mark, MARK_BYTES) && memcmp(mark, MARK, MARK_BYTES) != 0)
        file->problem = "it is not a pack";
    return !file->problem;
}

bool records_next(struct record_file *file, enum record_kind *kind, struct strbuf *bytes)
{
    char head[HEAD_BYTES];
    if (file->problem || !take_bytes(file, head, HEAD_BYTES))
        return false;
    struct reader in = reader_of(head, HEAD_BYTES);
    uint64_t word = get_u64(&in), length = word >> 8;
    *kind = word & UINT8_MAX;
    if (length > file->left) {
        file->problem = "it is cut short or damaged";
        return false;
    }
    strbuf_truncate(bytes, 0);
    strbuf_reserve(bytes, length);
    if (!take_bytes(file, bytes->data, length))
        return false;
    bytes->length = length;
    if (get_u64(&in) != extend_checksum(file, *kind, bytes) || (*kind == RECORD_END && file->left))
        file->problem = "it is damaged";
    return !file->problem && *kind != RECORD_END;
}

void records_close(struct record_file *file)
{
    if (file->stream)
        fclose(file->stream);
    file->stream = NULL;
}
