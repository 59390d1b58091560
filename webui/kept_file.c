/* The content is followed by its hash, seeded with the setting and the program's own bytes. */
#include "webui/kept_file.h"

#include <pthread.h>

#include "base/file.h"
#include "base/hash.h"

static const size_t LARGEST_FILE = (size_t)4 << 30;

static uint64_t program_hash; /* 0 if the program cannot read itself */

static void hash_program(void)
{
    struct strbuf bytes = {0};
    struct error unreadable;
    if (file_read("/proc/self/exe", LARGEST_FILE, &bytes, &unreadable))
        program_hash = hash_bytes(0, bytes.data, bytes.length);
    strbuf_free(&bytes);
}

static uint64_t seal_of(uint64_t setting, const char *bytes, size_t length)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hash_program);
    return hash_bytes(hash_number(setting, program_hash), bytes, length);
}

struct reader kept_file_load(const char *folder, const char *name, uint64_t setting,
                             struct strbuf *storage)
{
    struct arena arena = {0};
    struct error missing;
    bool is_read = file_read(path_join(&arena, folder, name), LARGEST_FILE, storage, &missing);
    arena_free(&arena);
    if (!is_read || storage->length < sizeof(uint64_t))
        return reader_of("", 0);
    const size_t length = storage->length - sizeof(uint64_t);
    struct reader trailer = reader_of(storage->data + length, sizeof(uint64_t));
    bool is_sound = get_u64(&trailer) == seal_of(setting, storage->data, length) && program_hash;
    return reader_of(storage->data, is_sound ? length : 0);
}

void kept_file_save(const char *folder, const char *name, uint64_t setting, struct strbuf *content)
{
    struct arena arena = {0};
    struct error unwritable;
    put_u64(content, seal_of(setting, strbuf_text(content), content->length));
    if (make_folders(folder, &unwritable))
        file_write(path_join(&arena, folder, name), content->data, content->length, &unwritable);
    arena_free(&arena);
}
