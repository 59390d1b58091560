/* The answers of query/ that the site shows: a verb's traces and errors, a value's flow, and a
 * record's layout and guards. They cost more than all the rest, so they are kept beside the index,
 * and asked again only when something that they looked at has changed. */
#ifndef WEBUI_ANSWERS_ANSWERS_H
#define WEBUI_ANSWERS_ANSWERS_H

#include "webui/writer.h"

/* Answers that were given under other rules are passed over. */
NEVER_NULL struct answer_store *answer_store_open(struct writer *writer);
/* False if a question failed. The answers are kept if `are_sound` and the folder can be written. */
bool answer_store_close(struct answer_store *store, bool are_sound, struct error *err);

/* A public function of a library. */
struct verb {
    const char *name;
    const char *data; /* the name of its traces, once written; NULL if it leads nowhere */
};

typedef VEC(struct verb) verb_vec;

verb_vec choose_verbs(struct writer *writer, struct arena *arena);
void write_verb(struct writer *writer, struct verb *verb);
void write_verb_list(struct writer *writer, const verb_vec *verbs);

/* Sets `is_followed`. It fails for a glob of the request that matches nothing. */
bool choose_flows(struct writer *writer, struct catalog *catalog, struct error *err);
/* After catalog_link(). */
bool has_flow(const struct site_symbol *symbol);
const char *flow_data_name(struct arena *arena, const struct site_symbol *symbol);
void write_flow(struct writer *writer, const struct site_symbol *symbol);
void write_flow_list(struct writer *writer);

bool is_laid_out(const struct site_symbol *symbol);
void write_record_shard(struct writer *writer, uint32_t number, const site_symbol_vec *records);

#endif
