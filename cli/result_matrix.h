/* `matrix --returns`. */
#ifndef CLI_RESULT_MATRIX_H
#define CLI_RESULT_MATRIX_H

#include "cli/command.h"
#include "query/matrix.h"

/* What each function of its one row can return. False with the invocation's error set. */
bool print_result_matrix(struct invocation *call, struct drivers *drivers,
                         const struct matrix *matrix);

#endif
