/* An index that is open for questions, with the text that an editor has not saved laid over it.
 *
 *     struct workspace *workspace = workspace_open(db_path, true, err);
 *
 *     workspace_set_text(workspace, "src/main.c", text, length, err);
 *     workspace_refresh(workspace, jobs, err);
 *     ... ask workspace->query, or lint workspace->db ...
 *     workspace_drop_text(workspace, "src/main.c");
 *     workspace_refresh(workspace, jobs, err);
 *
 * With unsaved text, the answers are those that an update would give if that text were saved. They
 * come from a draft of the database (db/draft.h), so nothing of the text is written anywhere.
 * What reads files for itself, such as Sparse and git, still sees the saved ones.
 *
 * A workspace belongs to one thread at a time. The writer's lock belongs to the process, so only
 * one thread of it may refresh or update (workspace/update.h) an index at a time. */
#ifndef WORKSPACE_WORKSPACE_H
#define WORKSPACE_WORKSPACE_H

#include "query/query.h"

struct workspace {
    /* Both stay the same, whatever `index` publishes, until workspace_refresh() replaces them. */
    struct db *db;
    struct query *query;
    bool needs_analysis;
    bool is_draft;
    unsigned refreshes; /* how often they were replaced */
    uint64_t stamp;     /* of the stored index when it was taken up: db_stamp() */
    /* Told of a refresh's progress, as in workspace/update.h. Either may be NULL. */
    void (*unit_done)(void *context, size_t done, size_t total);
    void (*indexing_done)(void *context, struct db *db);
    void *context;
    struct strmap unsaved; /* private: a `struct strbuf`, or NULL, by real path */
};

/* Where an index lies in the folder that it was made in. */
extern const char WORKSPACE_DATABASE[];

/* The index in `folder`, or in the nearest folder above it that has one; else NULL. */
const char *workspace_find(const char *folder, struct arena *arena);

/* An index from another version is upgraded first: see workspace/upgrade.h. Without
 * `needs_analysis`, only the tables and views of db/schema.sql can be read. */
struct workspace *workspace_open(const char *db_path, bool needs_analysis, struct error *err);
/* Takes NULL too. */
void workspace_close(struct workspace *workspace);

/* Both take effect with the next refresh. The text is copied. The file must exist; any path to it
 * will do. */
bool workspace_set_text(struct workspace *workspace, const char *path, const char *text,
                        size_t length, struct error *err);
void workspace_drop_text(struct workspace *workspace, const char *path);

/* Takes up the index as it is stored now, and the unsaved text. With such text it waits for a
 * running `index`, and parses on `jobs` cores what differs from the stored index. If it fails, the
 * workspace answers as before. */
bool workspace_refresh(struct workspace *workspace, unsigned jobs, struct error *err);

/* For a program that stays: ask nothing between these two, and updates can tidy up meanwhile. The
 * second takes up an index that has changed, and then replaces `db` and `query`; if that fails, it
 * may be called again. Neither does anything to a draft. */
void workspace_pause(struct workspace *workspace);
bool workspace_resume(struct workspace *workspace, struct error *err);

/* Whether two texts differ in nothing but what an editor changes as it reads a file: the encoding,
 * the ends of lines, and a last newline. */
bool texts_agree(const char *a, size_t a_length, const char *b, size_t b_length);
/* Whether the file holds a text that agrees with this one. */
bool text_is_saved(const char *path, const char *text, size_t length);

#endif
