/* The hashes by which a later run knows what it need not do again. They are sums, so the order of
 * their parts does not matter. */
#include "base/hash.h"
#include "query/watch.h"
#include "webui/writer.h"

static void add_stored_hash(void *context, int64_t id, enum stored_aspect aspect, uint64_t hash)
{
    struct site_symbol *symbol = catalog_symbol(context, id);
    if (symbol)
        *(aspect == ASPECT_CONTENT ? &symbol->stored_hash : &symbol->stored_context_hash) += hash;
}

void hash_stored_rows(struct writer *writer)
{
    each_stored_hash(writer->query, add_stored_hash, (void *)writer->catalog);
}

static void hash_definition(const struct site_definition *definition, uint64_t file_hash)
{
    const uint64_t parts[] = {file_hash,
                              definition->line,
                              definition->first_line,
                              definition->last_line,
                              definition->kind,
                              definition->is_resolved,
                              definition->has_value,
                              (uint64_t)definition->value};
    const uint64_t hash = hash_bytes(0, parts, sizeof parts);
    definition->symbol->definition_hash +=
        definition->type ? hash_string(hash, definition->type) : hash;
}

/* A symbol's context leaves out lines: where they matter to an answer, that has looked at the
 * function which holds them. */
void hash_symbols(struct catalog *catalog)
{
    VEC_EACH (file, &catalog->files) {
        const uint64_t file_hash = hash_string(file->text_hash, file->key);
        VEC_EACH (each, &file->definitions)
            hash_definition(*each, file_hash);
        VEC_EACH (use, &file->uses) {
            const uint64_t user = hash_number(use->role, use->function ? use->function->key_hash
                                                                       : (uint64_t)file->id);
            use->symbol->context_hash += user;
            use->symbol->listing_hash += hash_number(user + use->line, file_hash);
        }
        VEC_EACH (edge, &file->edges) {
            const uint64_t caller = hash_number(edge->kind, ~edge->caller->key_hash);
            const uint64_t call =
                hash_number(caller + place_key(edge->line, edge->column), file_hash);
            edge->callee->context_hash += caller;
            edge->callee->listing_hash += call;
            if (edge->is_named)
                edge->caller->listing_hash += hash_number(call, edge->callee->key_hash);
        }
    }
}
