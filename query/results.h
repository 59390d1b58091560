/* What a function can return. */
#ifndef QUERY_RESULTS_H
#define QUERY_RESULTS_H

#include "analyzers/stored_results.h"
#include "model/model.h"
#include "query/drivers.h"

/* Empty for a void function. It fails for a damaged body. */
bool query_results(struct drivers *drivers, const struct model *model,
                   const struct symbol *function, struct stored_results *results,
                   struct error *err);

#endif
