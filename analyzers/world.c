#include "analyzers/world.h"

#include "db/program_rows.h"

static int count_signs(struct db *db, const struct model *model, int64_t tree_id, enum world world)
{
    int count = 0;

    VEC_EACH (name, model_signs(model, world))
        count += db_name_is_used(db, tree_id, *name);
    return count;
}

bool uses_kernel_api(struct db *db, const struct model *model, int64_t tree_id)
{
    return count_signs(db, model, tree_id, WORLD_KERNEL) >
           count_signs(db, model, tree_id, WORLD_USER);
}
