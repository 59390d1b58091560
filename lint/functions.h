/* The program as lint sees it: the functions to check in each world. */
#ifndef LINT_FUNCTIONS_H
#define LINT_FUNCTIONS_H

#include "lint/checker.h"
#include "lint/lint.h"

struct lint_functions {
    struct program *program;
    VEC(struct lint_function) of_world[WORLD_COUNT];
    const struct lint_function **by_index; /* of program_functions(); NULL if it is not checked */
};

bool lint_functions_load(const struct lint_request *request, struct lint_report *report,
                         struct lint_functions *out, struct error *err);
void lint_functions_free(struct lint_functions *functions);

#endif
