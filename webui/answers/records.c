/* data/records/N.js: what `layout` and `guards` say of the structs and unions whose label hashes to
 * N. Each layout is a row of depth 0, with its members below it. */
#include <string.h>

#include "query/layout.h"
#include "query/publication.h"
#include "webui/answers/inquiry.h"

enum member_flag {
    IS_BIT_FIELD = 1,
    IS_IN_UNION = 2,
};

bool is_laid_out(const struct site_symbol *symbol)
{
    if (symbol->kind == KIND_STRUCT || symbol->kind == KIND_UNION)
        VEC_EACH (definition, &symbol->definitions)
            if ((*definition)->has_value)
                return true;
    return false;
}

/* [lock, accesses under it, all accesses, [place, function, role, is early] for each other one] */
static void write_guard(struct inquiry *inquiry, struct json_writer *json,
                        const struct symbol *member)
{
    struct query *query = inquiry->writer->query;
    struct member_facts facts = query_member_facts(query, member);
    if (!facts.guard)
        return;
    mark_early_accesses(query, member, &facts);
    jw_array(json, NULL);
    jw_string(json, NULL, facts.guard);
    jw_int(json, NULL, (int64_t)facts.guarded_count);
    jw_int(json, NULL, (int64_t)facts.access_count);
    VEC_EACH (access, &facts.accesses) {
        if (access->is_guarded)
            continue;
        jw_array(json, NULL);
        write_place_in_row(inquiry, json, NULL, &access->place);
        write_symbol_in_row(inquiry, json, NULL, access->function);
        jw_int(json, NULL, access->role);
        jw_int(json, NULL, access->is_early);
        jw_end(json);
    }
    jw_end(json);
}

/* [name, key, type, bit offset, bits, hole before it, padding at its end, flags, guard]. The key is
 * "" if it is the record's label, a dot and the name. */
static void write_member(struct inquiry *inquiry, const struct site_symbol *record,
                         const struct laid_member *member)
{
    struct writer *writer = inquiry->writer;
    const struct site_symbol *own =
        member->symbol ? catalog_symbol(writer->catalog, member->symbol->id) : NULL;
    const char *usual_key = arena_printf(&writer->scratch, "%s.%s", record->label, member->name);
    struct json_writer json = begin_row(inquiry, 1 + member->depth);
    jw_array(&json, NULL);
    jw_string(&json, NULL, member->name);
    jw_string(&json, NULL, !own ? NULL : strcmp(own->key, usual_key) ? own->key : "");
    jw_string(&json, NULL, member->type);
    jw_int(&json, NULL, (int64_t)member->bit_offset);
    jw_int(&json, NULL, (int64_t)member->bit_size);
    jw_int(&json, NULL, (int64_t)member->hole_bits);
    jw_int(&json, NULL, (int64_t)member->tail_bits);
    jw_int(&json, NULL,
           (member->is_bit_field ? IS_BIT_FIELD : 0) | (member->in_union ? IS_IN_UNION : 0));
    if (own)
        write_guard(inquiry, &json, member->symbol);
    jw_end(&json);
}

static void ask_layouts(struct inquiry *inquiry, const void *context)
{
    const struct site_symbol *record = context;
    struct query *query = inquiry->writer->query;
    const struct symbol *symbol = query_symbol(query, record->id);
    const record_layout_vec layouts = query_own_layouts(query, &(symbol_vec){&symbol, !!symbol});
    VEC_EACH (layout, &layouts) {
        struct json_writer json = begin_row(inquiry, 0);
        jw_object(&json, NULL);
        write_place_in_row(inquiry, &json, "place", &layout->place);
        jw_int(&json, "size", (int64_t)layout->size);
        jw_int(&json, "tail", (int64_t)layout->tail_bits);
        if (layout->is_cut_short)
            jw_bool(&json, "isCutShort", true);
        jw_end(&json);
        VEC_EACH (member, &layout->members)
            write_member(inquiry, record, member);
    }
}

void write_record_shard(struct writer *writer, uint32_t number, const site_symbol_vec *records)
{
    struct sheet sheet = {0};
    VEC_EACH (record, records) {
        struct inquiry inquiry =
            inquiry_begin(writer, "record", (uint64_t)(*record)->id, SEES_CALLERS);
        sheet_add(&sheet, (*record)->key, inquiry_answer(&inquiry, "", NULL, ask_layouts, *record));
        inquiry_end(&inquiry);
        arena_reset(&writer->query->arena);
    }
    sheet_write(&sheet, writer, arena_printf(&writer->scratch, "records/%u", number));
}
