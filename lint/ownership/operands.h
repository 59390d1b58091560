/* From the operands that rule files name to the values, places and text of one call. */
#ifndef LINT_OWNERSHIP_OPERANDS_H
#define LINT_OWNERSHIP_OPERANDS_H

#include "lint/ownership/track.h"

bool operand_location(struct path *path, const struct call_event *event,
                      const struct life_operand *operand, struct location *out);
/* None if the call lacks it. */
struct value operand_value(struct path *path, const struct call_event *event,
                           const struct life_operand *operand);
/* NULL if the call lacks it. */
const struct ir_type *operand_type(struct path *path, const struct call_event *event,
                                   const struct life_operand *operand);
/* As the user wrote it; NULL if it has no name. */
const char *operand_text(const struct track *track, const struct path *path,
                         const struct call_event *event, const struct life_operand *operand);
/* The name of the function, or of its macro, as the user wrote it. */
const char *call_name(const struct ir_call *call);
void clear_members(struct path *path, struct value object, const struct ir_type *type,
                   const string_vec *members);

#endif
