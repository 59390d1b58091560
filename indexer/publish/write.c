/* Writes files' rows in order. While one thread writes a file, the others prepare the next ones. */
#include <pthread.h>
#include <stdio.h>

#include "base/hash.h"
#include "base/parallel.h"
#include "indexer/publish/files.h"
#include "indexer/texts.h"

struct pipeline {
    struct run *run;
    struct file_writer *writer;
    const tree_file_vec *files;
    pthread_mutex_t cache_lock, turn_lock;
    pthread_cond_t turn_changed;
    size_t turn; /* the file that is written next */
};

static bool load_parts(struct pipeline *pipeline, const id_vec *ids, struct part *part,
                       struct arena *arena)
{
    struct cache *cache = &pipeline->run->cache;
    struct strbuf bytes = {0};
    bool ok = true;
    VEC_EACH (id, ids) {
        pthread_mutex_lock(&pipeline->cache_lock);
        ok = ok && cache_read_part(cache, *id, &bytes) &&
             part_decode_into(part, arena_copy(arena, strbuf_text(&bytes), bytes.length),
                              bytes.length, id == ids->items, arena);
        cache->is_damaged |= !ok;
        pthread_mutex_unlock(&pipeline->cache_lock);
    }
    if (ok && ids->count > 1)
        part_tidy(part);
    strbuf_free(&bytes);
    return ok;
}

static void load_text(const struct run *run, struct tree_file *file, struct strbuf *text)
{
    struct error err;
    uint64_t content;
    if (!source_content_read(run->project.unsaved, file->location, text, &content, &err)) {
        fprintf(stderr, "rdmaxref: not indexed: %s\n", err.message);
        strbuf_truncate(text, 0);
    } else if (content != file->content) {
        fprintf(stderr, "rdmaxref: %s changed while it was indexed; run `index` again\n",
                file->location);
        file->parts.count = file->failed_parts.count = file->state = 0;
    }
}

static void write_file(void *context, size_t index, unsigned thread)
{
    (void)thread;
    struct pipeline *pipeline = context;
    struct tree_file *file = pipeline->files->items[index];
    struct arena arena = {0};
    struct strbuf text = {0};
    struct part part = {0}, failed = {0};
    load_text(pipeline->run, file, &text);
    bool ok = load_parts(pipeline, &file->parts, &part, &arena) &&
              load_parts(pipeline, &file->failed_parts, &failed, &arena);
    if (ok && file->failed_parts.count)
        salvage_part(&part, &failed, &arena);
    if (ok && file->origin != ORIGIN_SYSTEM)
        add_from_tokens(&part, file, &text, &arena);

    struct file_rows rows = {.path = file->path,
                             .location = file->origin == ORIGIN_GENERATED ? file->location : NULL,
                             .origin = file->origin,
                             .is_compiled = file->parts.count > 0,
                             .is_unanalysed = file->is_unanalysed,
                             .state = file->state,
                             .text = &text,
                             .part = &part};
    bind_rows(file, &part, &rows, &arena);
    const struct packed_file *packed = ok ? file_rows_pack(&rows, &arena) : NULL;

    pthread_mutex_lock(&pipeline->turn_lock);
    while (pipeline->turn != index)
        pthread_cond_wait(&pipeline->turn_changed, &pipeline->turn_lock);
    if (ok)
        file_writer_add(pipeline->writer, packed);
    pipeline->turn++;
    pthread_cond_broadcast(&pipeline->turn_changed);
    pthread_mutex_unlock(&pipeline->turn_lock);

    strbuf_free(&text);
    arena_free(&arena);
}

void write_files(struct run *run, struct file_writer *writer, const tree_file_vec *files)
{
    struct pipeline pipeline = {run,
                                writer,
                                files,
                                PTHREAD_MUTEX_INITIALIZER,
                                PTHREAD_MUTEX_INITIALIZER,
                                PTHREAD_COND_INITIALIZER};
    /* Writing is the slower half, so more threads would only wait. */
    parallel_for(files->count, run->options->jobs > 1 ? 3 : 1, write_file, &pipeline);
}
