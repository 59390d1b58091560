/* `matrix --returns`. */
#ifndef CLI_RESULT_MATRIX_H
#define CLI_RESULT_MATRIX_H

#include "cli/command.h"
#include "query/matrix.h"

/* What each function in its cells can return. */
void print_result_matrix(struct invocation *call, const struct matrix *matrix);

#endif
