/* Declarations in place of those that a missing header would have brought, so that it costs only
 * the statements which look into its types. They are read from the compiler's errors. */
#ifndef INDEXER_STAND_INS_H
#define INDEXER_STAND_INS_H

#include "base/map.h"
#include "base/strbuf.h"
#include "base/yaml.h"
#include "indexer/clang/unit.h"

struct stand_ins {
    struct strmap kinds; /* by name */
    bool is_cxx, lacks_header, lacks_standard_header;
    bool lacks_more_than_macros; /* some name does not look like one that a build defines */
};

/* Those that are written out in rules/stand-ins.yaml. */
const struct yaml_node *stand_in_rules(struct arena *arena);
/* Adds what the unit's errors ask for. False if there is nothing new. */
bool stand_ins_learn(struct stand_ins *stand_ins, struct unit *unit);
/* Writes them as a header into `folder`, and returns its path; NULL if that fails. */
const char *stand_ins_write(const struct stand_ins *stand_ins, const char *folder,
                            struct arena *arena);
/* True for an error about a member of a type that is missing. The compiler keeps the code around
 * it, and the access is lowered as unknown. */
bool error_costs_one_expression(const char *message);

#endif
