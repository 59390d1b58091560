/* The program as the interpreter sees it, read from the index piece by piece. A question about a
 * few functions cannot afford program_load(). It takes the summaries as `index` stored them, and
 * leaves calls through pointers unknown. */
#ifndef ANALYZERS_SOLVE_STORED_PROGRAM_H
#define ANALYZERS_SOLVE_STORED_PROGRAM_H

#include "db/bodies.h"
#include "model/model.h"

struct stored_program;

struct stored_body {
    const struct ir_body *body;
    int64_t id, file_id;
};

typedef VEC(struct stored_body) stored_body_vec;

/* `db`, `ir` and `model` must outlive it. */
NEVER_NULL struct stored_program *stored_program_open(struct db *db, struct ir_reader *ir,
                                                      const struct model *model);
void stored_program_close(struct stored_program *program);
/* From now on, each symbol that is asked for is added to the set; NULL ends that. */
void stored_program_watch(struct stored_program *program, struct map *symbols);

NEVER_NULL struct interp *stored_interp(struct stored_program *program);
NEVER_NULL const struct interp_env *stored_env(struct stored_program *program, enum world world);

/* One for each meaning that the symbol was compiled with. A damaged one is left out. */
const stored_body_vec *stored_bodies(struct stored_program *program, symbol_id symbol);
/* The body, if it is applied at each call; else NULL. */
const struct ir_body *stored_inline(struct stored_program *program, symbol_id function);

#endif
