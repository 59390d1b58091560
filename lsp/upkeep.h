/* Keeps a reader ready for questions, and the index and the diagnostics abreast of the text.
 *
 *     a save, a change on disk ─► an updater ─┐
 *     an `index` from outside ────────────────┼─► a new reader ─► its check ─► diagnostics
 *     an edit, and a pause ───────────────────┘
 *
 * The old reader answers until the new one is ready. So diagnostics of a version also tell that
 * answers are about that version. Nothing here waits. */
#ifndef LSP_UPKEEP_H
#define LSP_UPKEEP_H

#include "lsp/session.h"
#include "lsp/watch.h"
#include "lsp/worker.h"

enum role {
    READER,
    SUCCESSOR, /* a reader that is opening */
    UPDATER,
    SURVEYOR,
    WORKER_COUNT
};

enum {
    UPKEEP_POLLS = WORKER_COUNT + 1
};

enum answer_state {
    ANSWER_NONE, /* nothing was asked */
    ANSWER_AWAITED,
    ANSWER_GIVEN,
    ANSWER_FAILED,
};

struct upkeep {
    struct session *session;
    /* Set the state back to ANSWER_NONE once the text is taken. */
    enum answer_state answer_state;
    struct strbuf answer; /* JSON, or why it failed */

    /* Private. */
    struct worker workers[WORKER_COUNT];
    struct watch watch;
    uint64_t revisions[SUCCESSOR + 1]; /* of the documents that each reader has */
    bool is_draft[SUCCESSOR + 1];
    bool successor_is_ready, successor_is_slow;
    bool is_checking;
    uint64_t stamp; /* of the stored index, as last seen */
    bool cannot_open, has_tried_repair, cache_is_warm, lint_is_warm, wants_survey, has_surveyed;
    int64_t update_at, refresh_at, look_at, acted_at; /* in milliseconds; 0 for never */
    int64_t editing_since, edited_at;
    struct arena arena;
};

void upkeep_start(struct upkeep *upkeep, struct session *session);
void upkeep_stop(struct upkeep *upkeep);

/* Fills UPKEEP_POLLS entries, and returns how many milliseconds to wait at most. */
int upkeep_prepare(const struct upkeep *upkeep, struct pollfd *polled);
/* Takes in what poll() has found there. */
void upkeep_hear(struct upkeep *upkeep, const struct pollfd *polled);
/* Starts whatever is due. */
void upkeep_act(struct upkeep *upkeep);

enum document_event {
    DOCUMENT_OPENED,
    DOCUMENT_CHANGED,
    DOCUMENT_SAVED,
    DOCUMENT_CLOSED,
};

void upkeep_note(struct upkeep *upkeep, struct document *document, enum document_event event);

/* False while a reader is about to be ready. With no index to read, the answer is null at once. */
bool upkeep_ask(struct upkeep *upkeep, const char *method, const json_t *params);
/* Whether all is done that the editor and the disk have called for so far. It cuts the pause
 * after an edit short. */
bool upkeep_is_settled(struct upkeep *upkeep);

#endif
