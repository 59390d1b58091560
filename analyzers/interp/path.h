/* Paths: their life, their locals and facts, and how they come together. */
#ifndef ANALYZERS_INTERP_PATH_H
#define ANALYZERS_INTERP_PATH_H

#include "analyzers/interp/value.h"

/* path.c */

struct path *path_new(struct interp *run);
struct path *path_copy(const struct path *path);
void path_release(struct path *path);
/* Releases the path instead if it has ended. */
void list_add(struct path_list *list, struct path *path);
/* NULL when it is empty. */
struct path *list_take(struct path_list *list);
void list_release(struct path_list *list);

/* 0 if nothing is known of it. */
value_id reg_value(const struct path *path, uint32_t slot);
/* Value 0 removes it. */
void set_reg(struct path *path, uint32_t slot, value_id value);
void drop_regs_from(struct path *path, uint32_t slot);
/* Drops the current frame's locals that are dead before `step`, or that `live` leaves out. */
void drop_dead_regs(struct path *path, uint32_t step, uint64_t live);
/* Forgets the current frame's locals, all memory and all facts. */
void forget_everything(struct path *path);
/* Keeps the state's size bounded, by forgetting the oldest. Only between instructions; `step` is
 * the next one's number. */
void trim_path(struct path *path, uint32_t step);

const struct number *fact_about(const struct path *path, value_id id);
void set_fact(struct path *path, value_id id, const struct number *range);

/* Adds to the trace, if one is kept; else NULL. */
struct step *add_step(struct path *path, enum step_kind kind, struct ir_pos pos);

/* marks.c */

bool has_marks(const struct path *path, value_id id);
/* A hash of the marks that keep paths apart, and of where the values that have them are kept. */
uint64_t hash_marks(const struct path *path);
/* Gives `joined`, which is `a` on one path and `b` on the other, the marks of both. They are put
 * aside until join_marks(). */
void join_marks_of(const struct path *first, value_id a, const struct path *second, value_id b,
                   value_id joined);
/* True if those of `into` changed. */
bool join_marks(struct path *into, const struct path *other);

/* join.c */

/* Makes `into` cover `other` too, and releases that. */
void path_merge(struct path *into, struct path *other);
/* The same for the state of a loop's head, in a way that ends. True if the head grew. */
bool path_widen(struct path *head, struct path *other, unsigned round);

/* arrive.c */

uint64_t path_key(const struct path *path);
/* Adds the path to those waiting at a point, or joins it with one of them. */
void arrive(struct path_list *waiting, struct path *path);
/* Joins paths only if there are too many. */
void bound_paths(struct interp *run, struct path_list *paths);

/* A quick hash, for comparing the paths of one run. */
static inline uint64_t mix(uint64_t a, uint64_t b)
{
    uint64_t hash = (a * 0x9e3779b97f4a7c15U + b) * 0xff51afd7ed558ccdU;
    return hash ^ hash >> 32;
}

#endif
