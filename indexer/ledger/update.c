/* A small update. The edited files' readers are parsed again; then the edited files alone are
 * published, provided that nothing else can have changed:
 *
 * - each of those units has no errors, reads the same files as before, and finds the same in those
 *   that other units read too (one that they alone read, and that means something else now, counts
 *   as edited);
 * - an edited file defines for the linker what it did, but for names that no other file has;
 * - it begins or ceases to use nothing of the focus. */
#include <stdio.h>
#include <string.h>

#include "db/tree_writer.h"
#include "indexer/ledger/ledger.h"
#include "indexer/ledger/store.h"

enum {
    MOST_UNITS = 500 /* beside their parsing, the usual way costs little */
};

struct small_update {
    struct run *run;
    struct db *db;
    int64_t tree_id;
    struct ledger ledger;
    struct ledger_entries entries;
    struct publication before, after;
    tree_file_vec edited; /* of `after` */
    id_vec changed_names;
    bool has_edited_header;
};

static void find_edits(struct small_update *update)
{
    struct run *run = update->run;
    VEC_EACH (recalled, &update->ledger.files) {
        const struct cached_file *file = cache_recall_file(&run->cache, *recalled);
        if (file->content != recalled->content)
            VEC_PUSH_IN(run->arena, &update->edited,
                        publication_file(&update->after, file->location));
        *recalled = *file;
    }
}

/* Each step returns NULL, or why the update is not a small one. */
static const char *choose_units(struct small_update *update)
{
    struct run *run = update->run;
    size_t count = 0;
    VEC_EACH (number, &update->ledger.unparsed)
        if ((size_t)*number < run->units.count)
            run->units.items[*number].needs_parse = true;
    VEC_EACH (file, &update->edited) {
        const struct tree_file *known = ledger_file(&update->entries, (*file)->key);
        if (!known || !(*file)->content)
            return "a file is gone";
        VEC_EACH (reader, &known->readers) {
            struct run_unit *unit = &run->units.items[*reader];
            unit->needs_parse = true;
            update->has_edited_header |= strcmp(unit->command->path, known->location) != 0;
        }
    }
    VEC_EACH (unit, &run->units) {
        if (!unit->needs_parse)
            continue;
        if (++count > MOST_UNITS)
            return "too many files read what was edited";
        struct outcome *outcome = &unit->outcome;
        if (cache_read_outcome(&run->cache, unit->key, outcome) && outcome->error_count)
            return "a file had errors";
        publication_add_unit(&update->before, unit);
        unit->pch_key = outcome->pch;
        *outcome = (struct outcome){0};
    }
    run->report->units_parsed = count;
    return NULL;
}

#define VECS_EQUAL(a, b)         \
    ((a)->count == (b)->count && \
     (!(a)->count || !memcmp((a)->items, (b)->items, (a)->count * sizeof *(a)->items)))

static bool is_edited(const struct small_update *update, const struct tree_file *file)
{
    VEC_EACH (edited, &update->edited)
        if (*edited == file)
            return true;
    return false;
}

static const char *compare_outcomes(struct small_update *update)
{
    struct run *run = update->run;
    VEC_EACH (unit, &run->units) {
        if (!unit->is_parsed)
            continue;
        if (unit->outcome.parts.count && unit->outcome.error_count)
            return "a file has errors";
        if (!ledger_knows_probes(run, &update->ledger, &unit->outcome.probes))
            return "a header is looked for at a new place";
        publication_add_unit(&update->after, unit);
    }
    publication_sort(&update->before);
    publication_sort(&update->after);
    VEC_EACH (old, &update->before.files)
        if (!map_find(&update->after.files_by_key, (*old)->key))
            return "a header is no longer included";
    VEC_EACH (file, &update->after.files) {
        const struct tree_file *old = publication_file(&update->before, (*file)->location);
        if (!VECS_EQUAL(&old->readers, &(*file)->readers))
            return "other headers are included";
        if (is_edited(update, *file) || VECS_EQUAL(&old->parts, &(*file)->parts))
            continue;
        const struct tree_file *known = ledger_file(&update->entries, (*file)->key);
        if (!known || !VECS_EQUAL(&known->readers, &(*file)->readers))
            return arena_printf(run->arena, "%s has another meaning", (*file)->path);
        VEC_PUSH_IN(run->arena, &update->edited, *file);
    }
    return update->after.is_unsettled ? "a file changed meanwhile" : NULL;
}

static int compare_links(const void *left, const void *right)
{
    const struct link *a = left, *b = right;
    if (a->name != b->name)
        return COMPARE(a->name, b->name);
    return a->kind != b->kind ? COMPARE(a->kind, b->kind) : COMPARE(a->symbol, b->symbol);
}

static link_vec offers_of(const link_vec *links, struct arena *arena)
{
    link_vec offers = {0};
    VEC_EACH (link, links)
        if (link->kind != LINK_USE)
            VEC_PUSH_IN(arena, &offers, *link);
    VEC_SORT(&offers, compare_links);
    VEC_UNIQUE(&offers, compare_links);
    return offers;
}

static bool has_offer(const link_vec *offers, const struct link *link)
{
    return offers->items && VEC_SEARCH(offers, link, compare_links);
}

static size_t count_offers(const link_vec *offers, symbol_id name)
{
    size_t count = 0;
    VEC_EACH (offer, offers)
        count += offer->name == name;
    return count;
}

/* Adds or removes a plain definition. False unless the name is this file's alone. */
static bool change_name(struct small_update *update, const struct tree_file *file,
                        const link_vec *offers, struct link link, bool adds)
{
    struct ledger_entries *entries = &update->entries;
    struct arena *arena = update->run->arena;
    struct name *name = ledger_name(entries, link.name);
    bool is_plain = (link.kind == LINK_OBJECT || link.kind == LINK_TAG) &&
                    count_offers(offers, link.name) == 1 && file->origin != ORIGIN_SYSTEM;
    bool is_alone = adds ? !name
                         : name && name->definitions.count == 1 && !name->aliases.count &&
                               !name->is_wanted && name->definitions.items->file->key == file->key;
    if (!is_plain || !is_alone ||
        db_other_file_names(update->db, update->tree_id, link.name, file->key))
        return false;
    if (adds)
        VEC_PUSH_IN(arena, &name_for(&entries->names, link.name, arena)->definitions,
                    (struct definition){ledger_file(entries, file->key), link});
    else
        map_put(&entries->names, link.name, NULL);
    VEC_PUSH_IN(arena, &update->changed_names, link.name);
    return true;
}

static bool change_names(struct small_update *update, struct tree_file *file)
{
    struct run *run = update->run;
    struct tree_file *old = publication_file(&update->before, file->location);
    id_vec old_parts = {0};
    MAP_EACH (part, &update->before.files_by_part)
        if (part->value == old)
            VEC_PUSH_IN(run->arena, &old_parts, (int64_t)part->key);
    load_links(run, old, &old_parts, run->arena);
    load_links(run, file, &file->parts, run->arena);

    const link_vec was = offers_of(&old->links, run->arena),
                   now = offers_of(&file->links, run->arena);
    VEC_EACH (link, &was)
        if (!has_offer(&now, link) && !change_name(update, file, &was, *link, false))
            return false;
    VEC_EACH (link, &now)
        if (!has_offer(&was, link) && !change_name(update, file, &now, *link, true))
            return false;
    return true;
}

static const char *bind_edited(struct small_update *update)
{
    struct ledger_entries *entries = &update->entries;
    VEC_EACH (file, &update->edited)
        if ((*file)->origin == ORIGIN_SYSTEM || !change_names(update, *file))
            return "a name that other files know is defined otherwise";
    /* The rows do not tell what the other edited files name now. */
    if (update->changed_names.count && update->edited.count > 1)
        return "names are defined otherwise in one of several edited files";

    VEC_EACH (each, &update->edited) {
        struct tree_file *file = *each, *known = map_get(&entries->files, file->key);
        bool used_focus = known->uses_focus;
        /* The definitions point to the ledger's file, so that is the one to bind. */
        known->links = file->links;
        known->uses_focus = false;
        file->links = (link_vec){0};
        VEC_EACH (link, &known->links) {
            ledger_name(entries, link->name);
            if (link->kind == LINK_RENAME)
                ledger_name(entries, link->symbol);
        }
        bind_file(&entries->names, known, update->run->arena);
        if (known->uses_focus != used_focus && !known->is_in_focus)
            return "the focus has other users";
        file->bindings = known->bindings;
        file->bindings_hash = known->bindings_hash;
        file->state = known->state;
        file->is_unanalysed = known->is_unanalysed;
    }
    return NULL;
}

static void publish_edited(struct small_update *update, const struct map *states)
{
    struct run *run = update->run;
    struct ledger *ledger = &update->ledger;
    struct file_writer writer = {update->db, update->tree_id};
    publication_write(&update->after, &writer, &update->edited, states);
    write_parsed_units(run, update->db, update->tree_id);
    write_tree(run, update->db, update->tree_id);
    run->report->files = ledger->files.count;
    run->report->units_with_errors = ledger->report.units_with_errors;
    run->report->units_unanalysed = ledger->report.units_unanalysed;
    run->report->first_error = ledger->report.first_error;
    if (update->after.is_unsettled)
        return;

    if (run->report->units_parsed || update->edited.count)
        ledger->rows = db_tree_stamp(update->db, update->tree_id);
    parse_cache_begin(run->cache.db);
    VEC_EACH (id, &update->changed_names)
        ledger_put_name(run, *id, map_get(&update->entries.names, *id));
    ledger_put_back(run, ledger);
    parse_cache_commit(run->cache.db);
}

static const char *prepare(struct small_update *update)
{
    struct run *run = update->run;
    struct ledger *ledger = &update->ledger;
    find_edits(update);
    if (run->options->packs.count)
        return "packs are merged";
    if (ledger->setting != ledger_setting(run))
        return "the files or their flags have changed";
    if (ledger->rows != db_tree_stamp(update->db, update->tree_id))
        return "the ledger is not of this database";
    if (!ledger_probes_hold(ledger))
        return "a header has come or gone";
    return choose_units(update);
}

bool update_by_ledger(struct run *run, struct db *db, bool *is_done, struct error *err)
{
    struct small_update update = {run,
                                  db,
                                  db_tree_id_for(db, run->request->name),
                                  .entries = {run},
                                  .before = {run},
                                  .after = {run}};
    *is_done = false;
    if (!ledger_take(run, &update.ledger))
        return true;

    bool ok = true;
    const char *objection = prepare(&update);
    if (!objection) {
        /* What a header's part rests on is not known: see cache_load_claims(). */
        if (update.has_edited_header)
            parse_cache_remove_claims(run->cache.db);
        run->is_small_update = true;
        ok = parse_units(run, err);
        run->is_small_update = false;
    }
    if (ok && !objection && !(objection = compare_outcomes(&update)) &&
        !(objection = bind_edited(&update))) {
        struct map states = {0};
        VEC_EACH (file, &update.edited)
            map_entry(&states, (*file)->key); /* no state, so each is written */
        publish_edited(&update, &states);
        map_free(&states);
        *is_done = true;
    }
    if (objection && getenv("RDMAXREF_DEBUG"))
        fprintf(stderr, "%s: not a small update: %s\n", run->request->name, objection);
    publication_free(&update.before);
    publication_free(&update.after);
    ledger_entries_free(&update.entries);
    return ok && db_ok(run->cache.db, err) && db_ok(db, err);
}
