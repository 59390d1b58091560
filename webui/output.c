#include "webui/output.h"

#include <ctype.h>
#include <dirent.h>
#include <inttypes.h>
#include <pthread.h>
#include <stddef.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "webui/kept_file.h"

static const char LEDGER[] = "site-files";
static const char MARKER[] = ".rdmaxref-site";
static const char MARKER_TEXT[] = "rdmaxref html writes this site, and removes what it does not "
                                  "need from assets/, data/, matrix/ and source/.\n";
static const char *const OWN_FOLDERS[] = {"assets", "data", "matrix", "source"};
/* What a new repository for a static host has. */
static const char *const HARMLESS[] = {
    ".",       "..",        ".git",  ".gitignore", ".gitattributes",
    ".github", ".nojekyll", "CNAME", ".DS_Store"};

enum {
    LONGEST_NAME = 200 /* file systems allow 255 bytes */
};

/* What a file was made from, and how it was left. */
struct ledger_entry {
    uint64_t inputs;
    uint64_t status; /* a hash of its inode, size and time */
    uint64_t hash, size, stamp;
};

struct output {
    const char *folder, *work_folder;
    struct strbuf old_ledger, ledger;
    struct map old_entries; /* in `old_ledger`, by a hash of the path */
    pthread_mutex_t lock;
    struct strmap paths; /* each with the hash of its inputs, if that was given */
    struct site_totals totals;
    uint64_t version;     /* a sum over the files, since threads put them in any order */
    VEC(uint64_t) stamps; /* of the pages */
    bool has_failed;
    struct error failure;
};

static bool is_dot_entry(const struct dirent *entry)
{
    return !strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..");
}

static bool is_harmless(const struct dirent *entry)
{
    for (size_t i = 0; i < COUNT_OF(HARMLESS); i++)
        if (!strcmp(entry->d_name, HARMLESS[i]))
            return true;
    return false;
}

bool site_claim_folder(const char *folder, struct error *err)
{
    if (!make_folders(folder, err))
        return false;
    DIR *listing = opendir(folder);
    if (!listing)
        return error_errno(err, "cannot read %s", folder);
    bool is_empty = true, is_ours = false;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        is_empty &= is_harmless(entry);
        is_ours |= !strcmp(entry->d_name, MARKER);
    }
    closedir(listing);
    if (is_ours)
        return true;
    if (!is_empty)
        return error_set(
            err, "%s is not empty and holds no site of rdmaxref; name a new or empty folder",
            folder);

    struct arena arena = {0};
    bool ok = file_write(path_join(&arena, folder, MARKER), MARKER_TEXT, strlen(MARKER_TEXT), err);
    arena_free(&arena);
    return ok;
}

struct output *output_open(const char *folder, const char *work_folder)
{
    struct output *output = xcalloc(1, sizeof *output);
    output->folder = folder;
    output->work_folder = work_folder;
    pthread_mutex_init(&output->lock, NULL);
    struct reader in = kept_file_load(work_folder, LEDGER, 0, &output->old_ledger);
    for (; in.end - in.next >= (ptrdiff_t)(sizeof(uint64_t) + sizeof(struct ledger_entry));
         in.next += sizeof(struct ledger_entry)) {
        const uint64_t path = get_u64(&in);
        map_put(&output->old_entries, path, (void *)in.next);
    }
    return output;
}

/* 0 if there is no such file. */
static uint64_t status_of(const struct output *output, const char *path)
{
    struct arena arena = {0};
    struct stat status;
    bool exists = stat(path_join(&arena, output->folder, path), &status) == 0;
    arena_free(&arena);
    if (!exists)
        return 0;
    const int64_t parts[] = {(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec};
    return hash_bytes(0, parts, sizeof parts);
}

static void enter_file(struct output *output, const char *path, struct ledger_entry entry)
{
    pthread_mutex_lock(&output->lock);
    entry.inputs = (uint64_t)strmap_entry(&output->paths, path)->number;
    if (entry.inputs) {
        put_u64(&output->ledger, hash_string(0, path));
        strbuf_add(&output->ledger, &entry, sizeof entry);
    }
    if (entry.stamp)
        VEC_PUSH(&output->stamps, entry.stamp);
    output->version += entry.hash;
    output->totals.files++;
    output->totals.bytes += entry.size;
    pthread_mutex_unlock(&output->lock);
}

bool output_keep(struct output *output, const char *path, uint64_t inputs)
{
    pthread_mutex_lock(&output->lock);
    strmap_entry(&output->paths, path)->number = (int64_t)inputs;
    pthread_mutex_unlock(&output->lock);

    const void *bytes = map_get(&output->old_entries, hash_string(0, path));
    struct ledger_entry old;
    if (!bytes)
        return false;
    memcpy(&old, bytes, sizeof old);
    if (old.inputs != inputs || old.status != status_of(output, path))
        return false;
    enter_file(output, path, old);
    return true;
}

static bool has_content(const char *location, const char *data, size_t length)
{
    struct stat status;
    if (stat(location, &status) != 0 || (size_t)status.st_size != length)
        return false;
    struct strbuf old = {0};
    struct error unreadable;
    bool is_same = file_read(location, length + 1, &old, &unreadable) && old.length == length &&
                   !memcmp(strbuf_text(&old), data, length);
    strbuf_free(&old);
    return is_same;
}

static void put_file(struct output *output, const char *path, const char *data, size_t length,
                     uint64_t stamp)
{
    struct arena arena = {0};
    struct error err;
    const char *location = path_join(&arena, output->folder, path);
    bool is_current = has_content(location, data, length);
    bool ok = is_current || (make_folders(path_folder(&arena, location), &err) &&
                             file_write(location, data, length, &err));
    arena_free(&arena);
    enter_file(output, path,
               (struct ledger_entry){0, status_of(output, path),
                                     hash_bytes(hash_string(0, path), data, length), length,
                                     stamp});

    pthread_mutex_lock(&output->lock);
    output->totals.written += !is_current;
    if (!ok && !output->has_failed) {
        output->has_failed = true;
        output->failure = err;
    }
    pthread_mutex_unlock(&output->lock);
}

void output_put(struct output *output, const char *path, const char *data, size_t length)
{
    put_file(output, path, data, length, 0);
}

void output_put_page(struct output *output, const char *path, struct strbuf *html, size_t stamp_at)
{
    const uint64_t stamp = (uint32_t)hash_bytes(0, html->data, html->length) | 1;
    char digits[sizeof BLANK_STAMP];
    snprintf(digits, sizeof digits, "%08" PRIx32, (uint32_t)stamp);
    memcpy(html->data + stamp_at, digits, strlen(BLANK_STAMP));
    put_file(output, path, html->data, html->length, stamp);
}

static int compare_stamps(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* The version comes last: until then, browsers ask for data under the old one. */
static void put_version(struct output *output)
{
    struct strbuf buffer = {0};
    VEC_SORT(&output->stamps, compare_stamps);
    data_begin(&buffer, "pages");
    strbuf_putc(&buffer, '"');
    VEC_EACH (stamp, &output->stamps)
        strbuf_printf(&buffer, "%08" PRIx64 " ", *stamp);
    strbuf_putc(&buffer, '"');
    data_end(output, &buffer, "pages");

    data_begin(&buffer, "version");
    strbuf_printf(&buffer, "\"%" PRIx64 "\"", output->version);
    data_end(output, &buffer, "version");
    strbuf_free(&buffer);
}

/* Follows no symbolic link. */
static void remove_stale(struct output *output, const char *path, struct arena *arena)
{
    const char *location = path_join(arena, output->folder, path);
    struct stat status;
    if (strmap_find(&output->paths, path) || lstat(location, &status) != 0)
        return;
    if (!S_ISDIR(status.st_mode)) {
        output->totals.removed += unlink(location) == 0;
        return;
    }
    DIR *listing = opendir(location);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (!is_dot_entry(entry))
            remove_stale(output, path_join(arena, path, entry->d_name), arena);
    closedir(listing);
    rmdir(location); /* which fails unless it is empty now */
}

bool output_close(struct output *output, bool is_complete, struct site_totals *totals,
                  struct error *err)
{
    if (is_complete && !output->has_failed)
        put_version(output);
    bool ok = !output->has_failed;
    struct arena arena = {0};
    for (size_t i = 0; ok && is_complete && i < COUNT_OF(OWN_FOLDERS); i++)
        remove_stale(output, OWN_FOLDERS[i], &arena);
    if (ok && is_complete)
        kept_file_save(output->work_folder, LEDGER, 0, &output->ledger);
    if (!ok)
        *err = output->failure;
    *totals = output->totals;
    arena_free(&arena);
    strmap_free(&output->paths);
    VEC_FREE(&output->stamps);
    strbuf_free(&output->old_ledger);
    strbuf_free(&output->ledger);
    map_free(&output->old_entries);
    pthread_mutex_destroy(&output->lock);
    free(output);
    return ok;
}

bool data_keep(struct output *output, const char *name, uint64_t inputs)
{
    struct strbuf path = {0};
    strbuf_printf(&path, "data/%s.js", name);
    bool is_kept = output_keep(output, path.data, inputs);
    strbuf_free(&path);
    return is_kept;
}

struct json_writer data_begin(struct strbuf *buffer, const char *name)
{
    strbuf_truncate(buffer, 0);
    strbuf_printf(buffer, "loaded(\"%s\",", name);
    return (struct json_writer){.buffer = buffer};
}

void data_end(struct output *output, struct strbuf *buffer, const char *name)
{
    struct strbuf path = {0};
    strbuf_printf(&path, "data/%s.js", name);
    strbuf_puts(buffer, ");\n");
    output_put(output, path.data, buffer->data, buffer->length);
    strbuf_free(&path);
}

static void put_safe_name(struct strbuf *out, const char *name, size_t length)
{
    /* A folder's page is index.html, and hosts hide what begins with a dot. */
    bool is_reserved = name[0] == '.' || (length == strlen("index") && starts_with(name, "index"));
    /* A folder called x.c.html must not take the place of the page of x.c. */
    size_t suffix = strlen(".html");
    bool is_page = length >= suffix && starts_with(name + length - suffix, ".html");
    size_t start = out->length;
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)name[i];
        bool would_clash = (i == 0 && is_reserved) || (is_page && i == length - suffix);
        if ((isalnum(byte) || strchr("._-", byte)) && byte < 0x80 && !would_clash)
            strbuf_putc(out, (char)byte);
        else
            strbuf_printf(out, "~%02X", byte);
    }
    if (out->length - start > LONGEST_NAME) {
        strbuf_truncate(out, start + LONGEST_NAME);
        strbuf_printf(out, "~%016" PRIx64, hash_bytes(0, name, length));
    }
}

void put_safe_path(struct strbuf *out, const char *path)
{
    while (*path) {
        size_t length = strcspn(path, "/");
        put_safe_name(out, path, length);
        path += length;
        if (*path)
            strbuf_putc(out, *path++);
    }
}

uint32_t browser_hash(const char *text)
{
    uint32_t hash = 2166136261U; /* FNV-1a, which is three lines of JavaScript */
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619U;
    return hash;
}

uint32_t shard_of(const char *text, uint32_t count)
{
    return browser_hash(text) % count;
}
