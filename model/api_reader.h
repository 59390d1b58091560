/* For model.c: reading one entry of a rule file into what earlier entries said of the same name. */
#ifndef MODEL_API_READER_H
#define MODEL_API_READER_H

#include "base/yaml.h"
#include "model/api.h"
#include "model/names.h"

NEVER_NULL struct api_function *api_function_new(struct arena *arena, const char *name);

bool api_read_function(const struct yaml_node *entry, struct api_function *function,
                       struct arena *arena, struct error *err);
bool api_read_callback(const struct yaml_node *entry, struct api_callback *callback,
                       struct arena *arena, struct error *err);

/* An entry of `functions` holds all that is known of them, of which the analysis reads a part. */
bool api_check_entry(const struct yaml_node *entry, struct error *err);
bool api_is_lint_key(const char *key);
bool api_is_for_lint_only(const struct yaml_node *entry);

#endif
