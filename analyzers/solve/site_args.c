#include "analyzers/solve/site_args.h"

void site_args_encode(struct strbuf *out, const struct site_args *site)
{
    put_varint(out, site->site);
    put_varint(out, site->args.count);
    VEC_EACH (arg, &site->args) {
        put_varint(out, arg->is_assumed);
        put_blob(out, arg->known.bytes, arg->known.length);
    }
}

const struct args_index *site_args_decode(struct blob bytes, struct arena *arena)
{
    struct args_index *index = ARENA_NEW(arena, struct args_index);

    for (struct reader in = blob_reader(bytes); in.next < in.end && !in.damaged;) {
        struct site_args site = {.site = (uint32_t)get_varint(&in)};

        GET_ARRAY(&in, arena, &site.args);
        VEC_EACH (arg, &site.args) {
            arg->is_assumed = get_varint(&in);
            arg->known.bytes = get_blob(&in, &arg->known.length);
        }
        VEC_PUSH_IN(arena, &index->sites, site);
    }
    return index;
}

const struct site_args *site_args_find(const struct args_index *index, uint32_t site)
{
    return FIND_SITE(&index->sites, site);
}
