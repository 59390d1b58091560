/* Writing the tables of db/schema_flow.sql. Those that take a program are safe on any thread. */
#ifndef ANALYZERS_STORE_H
#define ANALYZERS_STORE_H

#include "analyzers/program_state.h"

/* The rows of `site`, for a body that is new. */
void store_sites(struct program *program, const struct ir_body *body, struct arena *scratch);
void store_call_facts(struct program *program, const struct function *function,
                      const struct call_facts *facts, struct arena *scratch);

/* These write only what differs from the memos' record. The memos come last. */
void store_accesses(struct program *program, const struct function *function, struct blob accesses);
void store_links(struct program *program);
void store_drivers(struct program *program);
void store_inherited(struct program *program, struct function *function, struct blob inherited);
void store_memos(struct program *program);

#endif
