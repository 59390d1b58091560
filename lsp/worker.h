/* The server's child processes, and the notes that pass between them.
 *
 * All that touches the index runs in one: it can be killed when its work is outdated, a crash costs
 * only that work, and its memory goes back to the system. */
#ifndef LSP_WORKER_H
#define LSP_WORKER_H

#include <poll.h>
#include <sys/types.h>

#include "base/bytes.h"
#include "base/error.h"
#include "lsp/channel.h"

/* What each holds, in the terms of base/bytes.h. */
enum note_kind {
    /* To a reader. */
    NOTE_DOCUMENTS, /* see documents_encode() */
    NOTE_QUESTION,  /* the method and its parameters, as strings */
    NOTE_CHECK,     /* the numbers of documents */
    NOTE_STOP_CHECK,

    /* From a reader. */
    NOTE_UPGRADING,
    NOTE_READY,    /* the index's stamp */
    NOTE_ANSWER,   /* JSON, as it is */
    NOTE_FINDINGS, /* a document's number and revision, its `enum standing`, and JSON as a string */
    NOTE_MEMOS_KEPT,
    NOTE_CHECKED, /* the reason why some documents got no findings, or NULL */

    /* From a surveyor. */
    NOTE_FOLDERS, /* strings */
    NOTE_STALE,

    /* From any. */
    NOTE_PROGRESS, /* units done, and their total */
    NOTE_LOG,      /* a string */
    NOTE_DONE,
    NOTE_FAILED, /* a string; from a reader, also whether the database is damaged */
};

struct note {
    enum note_kind kind;
    struct reader content; /* valid until the channel's next read */
};

/* `content` may be NULL, and is freed. */
void note_send(struct channel *channel, enum note_kind kind, struct strbuf *content);
void note_send_text(struct channel *channel, enum note_kind kind, const char *text);
/* For `unit_done` of workspace/update.h; the context is a channel. */
void note_progress(void *channel, size_t done, size_t total);
/* False if no whole note has been read. */
bool note_take(struct channel *channel, struct note *note);

/* Zeroed, it is not running. */
struct worker {
    pid_t pid;
    struct channel channel;
};

/* The child runs `work` on a copy of our memory, and dies with us. */
bool worker_start(struct worker *worker, void (*work)(void *context, struct channel *parent),
                  void *context, struct error *err);
/* Kills it if it runs, and does not wait. */
void worker_stop(struct worker *worker);
/* Collects the stopped ones that have ended; with `waits`, all. */
void workers_reap(bool waits);

/* What to wait for; nothing if it is not running. */
struct pollfd worker_poll(const struct worker *worker);

#endif
