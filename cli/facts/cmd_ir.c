#include <stdio.h>

#include "cli/listing.h"
#include "db/bodies.h"
#include "ir/print.h"
#include "ir/verify.h"

struct ir_listing {
    struct invocation *call;
    struct ir_reader *reader;
    struct arena arena; /* for one body */
    size_t count, faults, unknowns;
};

typedef void body_action(struct ir_listing *listing, const struct place *place,
                         const struct ir_body *body);

static void print_dump(struct ir_listing *listing, const struct place *place, const char *name,
                       struct strbuf *dump)
{
    if (listing->call->json) {
        struct json_writer json = begin_result(listing->call, place);
        jw_string(&json, "symbol", name);
        jw_string(&json, "ir", strbuf_text(dump));
        jw_end(&json);
    } else {
        fputs(listing->count ? "\n" : "", stdout);
        if (place->file)
            begin_line(listing->call, place);
        fputs(strbuf_text(dump), stdout);
    }
    strbuf_free(dump);
}

static void print_body(struct ir_listing *listing, const struct place *place,
                       const struct ir_body *body)
{
    struct strbuf dump = {0};
    ir_dump_body(&dump, body);
    print_dump(listing, place, body->name, &dump);
}

static void print_remark(struct ir_listing *listing, const struct place *place, const char *text)
{
    if (listing->call->json) {
        struct json_writer json = begin_result(listing->call, place);
        jw_string(&json, "message", text);
        jw_end(&json);
    } else {
        begin_line(listing->call, place);
        puts(text);
    }
}

static void verify_body(struct ir_listing *listing, const struct place *place,
                        const struct ir_body *body)
{
    struct error fault;
    if (!ir_verify(body, &fault)) {
        listing->faults++;
        print_remark(listing, place, fault.message);
    }
    listing->unknowns += body->unknown_count;
    if (body->unknown_count)
        print_remark(listing, place,
                     arena_printf(&listing->arena,
                                  "%s has %u construct%s that could not be lowered", body->name,
                                  body->unknown_count, plural(body->unknown_count)));
}

static void for_each_body(struct ir_listing *listing, body_row_vec bodies, body_action *act)
{
    VEC_EACH (row, &bodies) {
        struct place place = {query_file(listing->call->query, row->file_id)};
        if (!place.file->selected)
            continue;
        struct error damage;
        const struct ir_body *body =
            ir_read_body(listing->reader, row->id, &listing->arena, &damage);
        if (body) {
            place.line = body->pos.line;
            place.column = body->pos.column;
            act(listing, &place, body);
        } else {
            listing->faults++;
            print_remark(listing, &place, damage.message);
        }
        listing->count++;
        arena_reset(&listing->arena);
    }
}

/* An unnamed record has no place. */
static void print_layout(struct ir_listing *listing, const struct symbol *record, bool names_place)
{
    struct invocation *call = listing->call;
    const struct ir_layout *layout =
        ir_read_layout(listing->reader, record->id, 0, &listing->arena);
    const struct place place = place_of_symbol(call->query, record);

    if (!layout || (place.file ? !place.file->selected : record->tree->excluded))
        return;
    struct strbuf dump = {0};
    ir_dump_layout(&dump, layout);
    print_dump(listing, call->json || names_place ? &place : &(struct place){0}, layout->name,
               &dump);
    listing->count++;
}

static enum exit_status list_symbol(struct ir_listing *listing, const char *text, body_action *act)
{
    struct invocation *call = listing->call;
    struct lookup lookup;
    enum exit_status status = find_symbol(call, text, &lookup);
    if (status != STATUS_OK)
        return status;
    VEC_EACH (symbol, &lookup.symbols) {
        for_each_body(listing, db_bodies_of(call->db, (*symbol)->id, &call->arena), act);
        if (act == print_body)
            print_layout(listing, *symbol, spans_trees(&lookup));
    }
    return listing->count
               ? STATUS_OK
               : nothing_found(call, "'%s' has no body, initializer or layout in the index", text);
}

static enum exit_status run(struct invocation *call)
{
    bool verifies = option_given(call, "verify");
    if (!verifies && !call->arguments.count)
        return fail(call, "ir needs a symbol, or --verify");

    struct ir_listing listing = {call, ir_reader_open(call->db, NULL)};
    enum exit_status status = STATUS_OK;
    if (call->arguments.count)
        status =
            list_symbol(&listing, call->arguments.items[0], verifies ? verify_body : print_body);
    else
        for_each_body(&listing, db_all_bodies(call->db, &call->arena), verify_body);
    ir_reader_close(listing.reader);
    arena_free(&listing.arena);

    if (verifies && !call->json)
        printf("%zu checked, %zu wrong, %zu unknown construct%s\n", listing.count, listing.faults,
               listing.unknowns, plural(listing.unknowns));
    if (listing.faults)
        return fail(call, "%s holds IR that is wrong; remove it and run index again",
                    call->db_path);
    return status;
}

static const struct command_option options[] = {
    {"verify", 0, NULL, "check the IR instead, and list what could not be lowered"},
    {0},
};

const struct command ir_command = {
    .name = "ir",
    .synopsis = "[SYMBOL]",
    .summary = "show a function, initializer or layout as the analyses see it",
    .details = "With --verify and no symbol, every body in the index is checked.\n",
    .options = options,
    .max_arguments = 1,
    .reads_index = true,
    .ignores_analysis = true,
    .run = run,
};
