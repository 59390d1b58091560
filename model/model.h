/* What the rule files say about APIs: the embedded rules/api/ and rules/lint/, then the user's.
 *
 * A rule file is a mapping of sections. `applies_to` (kernel, user or both, the default) says
 * which trees it is about. This module reads what the analysis needs; lint reads the rest
 * from model_documents(). docs/writing-rules.md is the manual of both.
 *
 * A model does not change once it is loaded, so threads can share it. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "base/yaml.h"
#include "ir/ir.h"
#include "model/api.h"

/* Which side of the system call a tree lies on. */
enum world {
    WORLD_KERNEL,
    WORLD_USER,
    WORLD_COUNT
};

struct model_document {
    const struct yaml_node *root; /* a mapping; root->file names it */
    bool applies_to[WORLD_COUNT];
    bool is_built_in;
};

typedef VEC(struct model_document) model_document_vec;

/* A rule file of the user's. */
struct rule_file {
    const char *path;
    const char *real_path; /* NULL if it has none, as for a pipe */
    const char *text;
    size_t length;
};

typedef VEC(struct rule_file) rule_file_vec;

/* Appends a file, or every .yaml and .yml file below a folder in the order of their paths. */
bool rule_files_read(const char *path, struct arena *arena, rule_file_vec *files,
                     struct error *err);

enum model_scope {
    MODEL_FOR_ANALYSIS, /* leaves the built-in lint rules unread */
    MODEL_FOR_LINT,
};

/* `user_files` may be NULL. Commands use model_for_index() in db/rule_files.h instead. */
struct model *model_load(const rule_file_vec *user_files, enum model_scope scope,
                         struct error *err);
void model_free(struct model *model);

/* Built-in files in the order of their paths, then the user's. */
const model_document_vec *model_documents(const struct model *model);

/* Changes when anything that the analysis reads does; lint's sections do not count. */
uint64_t model_hash(const struct model *model);

/* Changes when anything in the user's files does. */
uint64_t model_user_hash(const struct model *model);

/* By its `number`; NULL for 0. */
const struct api_function *model_entry(const struct model *model, uint32_t number);
/* NULL if the model says nothing. Entries for one name add up; a later one overrides. */
const struct api_function *model_function(const struct model *model, enum world world,
                                          const char *name);
/* The entry of the macro whose expansion holds the call, if it lists the call; else that of the
 * function called; else the macro's. For a call through a member, that of `struct_name.member`. */
const struct api_function *model_call(const struct model *model, enum world world,
                                      const struct ir_call *call);

/* What is known of the functions stored in a member; NULL if nothing. */
const struct api_callback *model_callback(const struct model *model, enum world world,
                                          const char *owner, const char *member);
/* Functions and macros whose use suggests that a tree belongs to the world. */
const string_vec *model_signs(const struct model *model, enum world world);
/* The callbacks that take their context from a queue. */
const api_callback_vec *model_queued_callbacks(const struct model *model, enum world world);
/* The unit of a member (`owner` is its struct), or of a variable or constant (`owner` is NULL). */
enum api_unit model_unit(const struct model *model, enum world world, const char *owner,
                         const char *name);
/* True for a member that holds what user space wrote. */
bool model_is_user_data(const struct model *model, enum world world, const char *owner,
                        const char *member);

#endif
