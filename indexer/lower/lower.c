#include "indexer/lower/lower.h"

struct lowering {
    struct unit *unit;
};

struct lowering *lowering_new(struct unit *unit, const string_vec *includer_macros)
{
    (void)includer_macros;
    struct lowering *lowering = xcalloc(1, sizeof *lowering);
    lowering->unit = unit;
    return lowering;
}

void lowering_free(struct lowering *lowering)
{
    free(lowering);
}

void lower_definition(struct lowering *lowering, const struct ast *definition, struct arena *arena,
                      ir_body_vec *out)
{
    (void)lowering, (void)definition, (void)arena, (void)out;
}

struct ir_layout *lower_layout(struct lowering *lowering, CXCursor record, struct arena *arena)
{
    const struct unit_symbol *symbol = unit_symbol_of(lowering->unit, record);
    struct ir_layout *layout = ARENA_NEW(arena, struct ir_layout);
    *layout = (struct ir_layout){.symbol = symbol->id, .name = symbol->name};
    return layout;
}
