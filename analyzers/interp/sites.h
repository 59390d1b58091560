/* What holds at the calls of the run's own body, joined over the paths that reach them. */
#ifndef ANALYZERS_INTERP_SITES_H
#define ANALYZERS_INTERP_SITES_H

#include "analyzers/interp/eval.h"

/* Where an argument comes from, for DATA_SOURCE. */
struct source {
    int32_t param; /* or NO_PARAM */
    bool is_modified;
    const char *callee; /* or NULL */
};

struct argument_notes {
    struct known known;
    struct place place;
    struct source source;
    /* By the members that the first path knew: the names to prefer among those of a union. */
    const struct cell *cells;
    uint32_t cell_count;
};

struct site_notes {
    const struct ir_insn *insn;
    const struct api_function *api;
    bool is_reached, has_returned;
    struct argument_notes *args;
    const struct held_lock *locks, *acquired;
    uint32_t lock_count, acquired_count;
    bool may_be_not_running, is_running, is_outside_interrupts;
    uint32_t not_running_call;
};

struct stretch_notes {
    bool is_reached;
    const struct held_lock *locks;
    uint32_t lock_count;
};

/* sites.c */

void note_call(struct path *path, const struct call_event *event);
/* After the same call. */
void note_return(struct path *path);
/* `stretch` is numbered as in the run's result. */
void note_stretch(const struct path *path, uint32_t stretch);
void finish_sites(struct interp *run, struct arena *arena, struct interp_result *result);

/* rows.c */

void write_rows(struct interp *run, const struct site_notes *notes, struct arena *arena,
                struct call_site *site);

/* layouts.c */

const struct ir_layout *layout_of(const struct interp *run, const struct ir_type *record);
/* The size of what a pointer of this type points to; -1 if it is not known. */
int64_t pointee_size(const struct interp *run, const struct ir_type *pointer);

#endif
