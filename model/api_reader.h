/* For model.c: reading one entry of a rule file into what earlier entries said of the same name. */
#ifndef MODEL_API_READER_H
#define MODEL_API_READER_H

#include "base/yaml.h"
#include "model/api.h"

NEVER_NULL struct api_function *api_function_new(struct arena *arena, const char *name);

bool api_read_function(const struct yaml_node *entry, struct api_function *function,
                       struct arena *arena, struct error *err);
bool api_read_callback(const struct yaml_node *entry, struct api_callback *callback,
                       struct arena *arena, struct error *err);

/* Checks that `name`, which stands in `node`, has the form `struct_name.member`. */
bool api_check_member(const struct yaml_node *node, const char *name, struct error *err);

#endif
