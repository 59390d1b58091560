/* The layouts of records, found by symbol or by name and decoded when they are first needed. */
#ifndef ANALYZERS_GRAPH_LAYOUTS_H
#define ANALYZERS_GRAPH_LAYOUTS_H

#include "analyzers/program_state.h"

void layouts_load(struct program *program);

/* What a record is looked up by. */
uint64_t layout_key(const struct function *user, const struct ir_type *record);
/* Changes when any layout with that key does. */
uint64_t layouts_hash(const struct program *program, uint64_t key);
/* NULL if there is none, or if `user` could mean several that differ. */
const struct ir_layout *layout_find(struct program *program, const struct function *user,
                                    uint64_t key);

#endif
