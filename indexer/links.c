#include "indexer/links.h"

#include "base/bytes.h"
#include "indexer/naming.h"

static bool has_symbol(enum link_kind kind)
{
    return kind != LINK_USE && kind != LINK_OBJECT && kind != LINK_WEAK;
}

static void put_link(struct strbuf *out, struct link link)
{
    put_varint(out, link.kind);
    put_u64(out, link.name);
    if (has_symbol(link.kind))
        put_u64(out, link.symbol);
    if (link.kind == LINK_ALIAS)
        put_string(out, link.symbol_name);
}

static symbol_id key_of_bare_tag(const struct part_symbol *tag)
{
    struct strbuf name = {0};
    if (tag->owner_name)
        strbuf_printf(&name, "%s::", tag->owner_name);
    strbuf_puts(&name, tag->name);
    symbol_id key = symbol_key(GLOBAL_SCOPE, tag->kind, strbuf_text(&name));
    strbuf_free(&name);
    return key;
}

void links_encode(const struct part *part, const link_vec *others, struct strbuf *out)
{
    VEC_EACH (symbol, &part->symbols)
        if (symbol->is_unbound)
            put_link(out, (struct link){LINK_USE, symbol->id});

    VEC_EACH (def, &part->defs) {
        const struct part_symbol *symbol = part_symbol(part, def->symbol);
        if (def->kind == KIND_PROTOTYPE || symbol->is_static)
            continue;
        if (symbol->is_unbound)
            put_link(out, (struct link){LINK_OBJECT, symbol->id});
        if (is_tag_kind(def->kind))
            put_link(out, (struct link){LINK_TAG, key_of_bare_tag(symbol), symbol->id});
        if (def->written_name)
            put_link(out, (struct link){LINK_ALIAS,
                                        symbol_key(GLOBAL_SCOPE, def->kind, def->written_name),
                                        symbol->id, symbol->name});
    }
    VEC_EACH (link, others)
        put_link(out, *link);
}

void links_decode(const void *bytes, size_t length, link_vec *links, struct arena *arena)
{
    for (struct reader in = reader_of(bytes, length); in.next < in.end && !in.damaged;) {
        struct link link = {.kind = get_varint(&in) % LINK_KIND_COUNT};
        link.name = link.symbol = (symbol_id)get_u64(&in);
        if (has_symbol(link.kind))
            link.symbol = (symbol_id)get_u64(&in);
        if (link.kind == LINK_ALIAS) {
            const char *name = get_string(&in);
            link.symbol_name = arena_strdup(arena, name ? name : "");
        }
        VEC_PUSH(links, link);
    }
}
