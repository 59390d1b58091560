#include "query/trace/tracer.h"

#include "base/hash.h"
#include "query/lore.h"

uint64_t hash_state(const struct state *state)
{
    const uintptr_t parts[] = {(uintptr_t)state->function, (uintptr_t)state->driver,
                               (uintptr_t)state->handler};
    uint64_t hash = hash_bytes(0, parts, sizeof parts);

    if (state->object)
        hash = hash_string(hash, state->object);
    return state->dead_end ? hash_string(hash, state->dead_end) : hash;
}

bool is_wanted_driver(const struct tracer *tracer, const struct driver *driver)
{
    VEC_EACH (wanted, &tracer->wanted)
        if (*wanted == driver)
            return true;
    return !tracer->wanted.count;
}

placed_body_vec load_bodies(struct tracer *tracer, const struct symbol *symbol)
{
    placed_body_vec bodies = {0};

    arena_reset(&tracer->scratch);
    VEC_EACH (stored, stored_bodies(query_program(tracer->query), symbol->id))
        VEC_PUSH_IN(&tracer->scratch, &bodies,
                    (struct placed_body){stored->body, query_file(tracer->query, stored->file_id)});
    return bodies;
}

symbol_vec symbols_of_convention(struct tracer *tracer, const char *text, enum symbol_kind kind)
{
    struct lookup lookup;
    struct error no_such_path;

    if (!lookup_symbol(tracer->query, text, &lookup, &no_such_path))
        return (symbol_vec){0};
    return lookup_of_kind(tracer->query, &lookup, kind);
}
