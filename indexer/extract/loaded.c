/* A verb that is loaded by its name is used there, and may be declared nowhere. */
#include "db/keys.h"
#include "indexer/extract/rows.h"
#include "ir/loads.h"
#include "model/api_use.h"

static bool is_verb(const void *names, const char *name)
{
    return api_names_hold_call(names, name);
}

void extract_loaded_names(struct extraction *extraction, const struct ir_body *body)
{
    static struct arena lasting;
    static struct api_names names;

    if (!names.calls.count)
        names = api_names_load(&lasting);
    const ir_load_vec loads = ir_find_loads(body, is_verb, &names, &extraction->scratch);

    VEC_EACH (load, &loads)
        add_ref(extraction, (struct place){extraction->file, load->pos.line, load->pos.column},
                &(struct unit_symbol){symbol_key(GLOBAL_SCOPE, KIND_FUNCTION, load->name),
                                      KIND_FUNCTION,
                                      arena_strdup(&extraction->unit->arena, load->name)},
                (struct part_ref){.role = ROLE_ADDRESS,
                                  .function = body->is_initializer ? 0 : body->symbol,
                                  .is_implied = true});
}
