#include "indexer/extract/extract.h"

#include "base/hash.h"
#include "indexer/extract/rows.h"
#include "indexer/links.h"
#include "indexer/pch/manifest.h"

static void open_part(struct extractor *extractor, struct extraction *extraction,
                      struct unit_file *file)
{
    struct file_reading *reading = file->reading;
    const struct map_entry *known =
        file->is_main ? NULL : map_find(&extractor->known, reading->meaning);
    if (known) {
        reading->part_id = known->number;
        return;
    }
    reading->part = ARENA_NEW(&extraction->unit->arena, struct part);
    reading->part->inactive = reading->inactive;
    reading->part->has_errors = extraction->has_errors;
    reading->part->is_cxx = extraction->unit->is_cxx;
    extraction->file = file;
    prepare_macro_uses(extraction);
}

static void survey_linkage(struct linkages *linkages, const struct reading *reading)
{
    VEC_EACH (file, &reading->files) {
        linkages_add_file(linkages, *file, &(*file)->reading->inactive);
        VEC_EACH (declaration, &(*file)->reading->declarations)
            linkages_add_declaration(linkages, *file, *declaration);
    }
    linkages_finish(linkages);
}

static void fill_part(struct extraction *extraction, struct unit_file *file)
{
    extraction->file = file;
    VEC_EACH (declaration, &file->reading->declarations)
        extract_declaration(extraction, *declaration);
    extract_pragma_aliases(extraction);
    map_free(&extraction->names_seen);
}

static void close_part(struct unit_file *file, struct delivery *delivery, struct arena *arena)
{
    struct file_reading *reading = file->reading;
    part_tidy(reading->part);

    struct strbuf plain = {0}, packed = {0}, links = {0};
    part_encode(reading->part, &plain);
    bytes_compress(plain.data, plain.length, &packed);
    links_encode(reading->part, &reading->links, &links);
    uint64_t seed =
        hash_bytes(hash_string(reading->content, file->path), strbuf_text(&links), links.length);
    reading->part_id = hash_to_id(hash_bytes(seed, plain.data, plain.length));

    struct stored_part stored = {
        .id = reading->part_id,
        .location = file->location,
        .content = reading->content,
        .meaning = file->is_main || reading->is_private ? 0 : reading->meaning,
        .links_length = links.length,
        .length = packed.length,
    };
    stored.links = strbuf_finish(&links, arena);
    stored.bytes = strbuf_finish(&packed, arena);
    VEC_PUSH_IN(arena, &delivery->parts, stored);
    reading->part = NULL;
    strbuf_free(&plain);
}

const char *extract_parts(struct extractor *extractor, const struct extract_request *request,
                          struct delivery *delivery, struct arena *arena)
{
    const struct reading *reading = request->reading;
    const string_vec *includer_macros = &extractor->project->includer_macros;
    struct extraction extraction = {.unit = reading->unit,
                                    .reading = reading,
                                    .includer_macros = includer_macros,
                                    .lowering = lowering_new(reading->unit, includer_macros),
                                    .has_errors = request->has_errors};

    if (request->has_errors)
        lowering_expect_errors(extraction.lowering);
    if (request->pch)
        lowering_add_cleanups(extraction.lowering, &request->pch->cleanups);
    survey_linkage(lowering_linkages(extraction.lowering), reading);
    find_meanings(extractor, request);
    VEC_EACH (file, &reading->files)
        if (!(*file)->is_main || !request->skips_main)
            open_part(extractor, &extraction, *file);
    struct demands demands = {0};
    VEC_EACH (file, &reading->files) {
        lowering_note_demands(extraction.lowering, (*file)->is_main ? &demands : NULL);
        if ((*file)->reading->part && !extraction.borrowed_name)
            fill_part(&extraction, *file);
    }
    VEC_EACH (file, &reading->files) {
        struct file_reading *each = (*file)->reading;
        extraction.file = *file;
        if (each->part) {
            extract_preprocessing(&extraction);
            close_part(*file, delivery, arena);
        }
        if (each->part_id)
            VEC_PUSH_IN(arena, &delivery->outcome.parts, each->part_id);
        map_free(&each->symbols_linked);
        map_free(&each->symbols_added);
        map_free(&each->uses_by_offset);
    }

    const unit_file_vec homes =
        extraction.borrowed_name ? (unit_file_vec){0} : extract_instances(&extraction, &demands);
    VEC_EACH (file, &homes) {
        close_part(*file, delivery, arena);
        VEC_PUSH_IN(arena, &delivery->outcome.parts, (*file)->reading->part_id);
        map_free(&(*file)->reading->symbols_added);
    }

    VEC_FREE(&demands.all);
    map_free(&demands.seen);
    lowering_free(extraction.lowering);
    arena_free(&extraction.scratch);
    map_free(&extraction.names_seen);
    map_free(&extraction.tags_walked);
    map_free(&extraction.member_offsets);
    map_free(&extraction.checked);
    return extraction.borrowed_name;
}
