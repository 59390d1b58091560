/* Picks, from all that reaches a function, the rows that its calls show, and stores them. */
#include "analyzers/domains/inheritance.h"
#include "analyzers/store.h"

/* The nearest locks that are held on some paths only; the rest are counted. */
enum {
    MAX_HALF_LOCKED = 16
};

static void keep_chain(const struct arrival *reach)
{
    for (; reach && !reach->is_marked; reach = reach->from)
        ((struct arrival *)reach)->is_marked = true;
}

/* True the first time that an identity is offered for a function. */
static bool is_first_of(struct map *seen, const struct function *function, uint64_t identity)
{
    struct map_entry *entry = map_entry(seen, identity);
    bool is_first = entry->value != function;

    entry->value = (void *)function;
    return is_first;
}

static void choose_rows(struct heir *heir, const struct function *function, struct map *seen,
                        struct map *shown)
{
    uint32_t halves = 0;
    bool has_atomic = false;

    VEC_EACH (lock, &heir->certain)
        if (!lock->is_class_only)
            is_first_of(seen, function, lock->source->identity);
    VEC_EACH (item, &heir->reaches) {
        const struct arrival *reach = *item;
        const struct source *source = seed_of(reach)->source;

        if (!reach->is_first)
            continue;
        bool is_shown = is_first_of(seen, function, source->identity) &&
                        (!source->lock || ++halves <= MAX_HALF_LOCKED);

        if (is_shown)
            map_add(shown, (uintptr_t)reach);
        /* Whatever is released, a site must still learn whether it can be atomic. */
        if (is_shown || certain_lock_of(heir, source) ||
            (source->is_atomic && (!has_atomic || heir->ends_something)))
            keep_chain(reach);
        has_atomic |= source->is_atomic;
    }
    heir->left_out = halves > MAX_HALF_LOCKED ? halves - MAX_HALF_LOCKED : 0;
}

/* A function has one arrival of a source for each receiver. */
static uint32_t id_of(const struct source *source, const struct arrival *reach)
{
    return source->id + (reach && !reach->is_first && reach->receiver
                             ? (uint32_t)reach->receiver->id
                             : reach && !reach->is_first);
}

static struct circumstance circumstance_of(const struct source *source, const struct arrival *reach)
{
    struct circumstance row = {source->kind, source->key, source->class, source->is_atomic,
                               .id = id_of(source, reach)};
    const struct seed *seed = reach ? seed_of(reach) : NULL;

    if (reach && reach->edge) {
        row.via = (struct body_line){reach->edge->caller->body_id, reach->edge->line};
        row.continues = reach->from != NULL;
        row.via_id = reach->from ? id_of(source, reach->from) : row.id;
        if (!reach->from && seed->start_line)
            row.start = (struct body_line){row.via.body_id, seed->start_line};
    } else if (reach) {
        row.via = (struct body_line){seed->entry->registrar->body_id, seed->entry->line};
        if (seed->entry->queue_maker && source->is_atomic)
            row.start =
                (struct body_line){seed->entry->queue_maker->body_id, seed->entry->queue_line};
    }
    return row;
}

struct row_origin {
    const struct source *source;
    const struct place *place;
};

struct rows {
    struct inherited inherited;
    VEC(struct row_origin) origins; /* one for each circumstance */
};

static void add_row(struct rows *rows, struct circumstance row, struct row_origin origin)
{
    VEC_PUSH(&rows->inherited.circumstances, row);
    VEC_PUSH(&rows->origins, origin);
}

static void add_certain_rows(struct rows *rows, const struct heir *heir)
{
    VEC_EACH (lock, &heir->certain) {
        const struct arrival *reach = NULL;

        VEC_EACH (item, &heir->reaches)
            if (seed_of(*item)->source == lock->source && (*item)->is_first)
                reach = *item;
        struct circumstance row = circumstance_of(lock->source, reach);

        row.kind = HELD_ALWAYS;
        row.is_assumed = lock->is_assumed;
        if (lock->is_class_only) {
            row.key = "";
            row.is_atomic = false; /* the row that names the lock says so */
        }
        add_row(rows, row, (struct row_origin){lock->source, &lock->place});
    }
}

static void add_possible_rows(struct rows *rows, const struct heir *heir,
                              const struct map *shown_set, bool shown)
{
    VEC_EACH (item, &heir->reaches) {
        const struct arrival *reach = *item;

        if (!reach->is_marked || (map_find(shown_set, (uintptr_t)reach) != NULL) != shown)
            continue;
        const struct source *source = seed_of(reach)->source;
        const struct certain_lock *certain = certain_lock_of(heir, source);
        struct circumstance row = circumstance_of(source, reach);

        row.is_hidden = !shown;
        if (!certain || certain->is_class_only || !reach->is_first)
            add_row(rows, row, (struct row_origin){source});
    }
}

static void add_ends(struct rows *rows, const struct heir *heir)
{
    VEC_EACH (site, &heir->locks.sites)
        for (uint32_t i = 0; i < rows->origins.count && site_ends_something(site); i++) {
            const struct row_origin *origin = &rows->origins.items[i];
            enum release_effect effect = release_effect(heir, site, origin->source, origin->place);

            if (effect != STILL_HELD)
                VEC_PUSH(&rows->inherited.ends,
                         (struct circumstance_end){site->site, i, effect == PERHAPS_RELEASED});
        }
}

void store_inheritance(struct inheritance *inheritance)
{
    struct map seen = {0}, shown = {0};
    struct rows rows = {0};
    struct strbuf bytes = {0};

    VEC_EACH (function, &inheritance->program->functions)
        choose_rows(&inheritance->heirs[function->index], function, &seen, &shown);
    VEC_EACH (function, &inheritance->program->functions) {
        const struct heir *heir = &inheritance->heirs[function->index];

        rows.inherited.circumstances.count = rows.inherited.ends.count = rows.origins.count = 0;
        rows.inherited.left_out = heir->left_out;
        strbuf_truncate(&bytes, 0);
        if (heir->reaches.count ||
            (heir->certain.count && !function->has_sites && !function->is_system)) {
            add_certain_rows(&rows, heir);
            add_possible_rows(&rows, heir, &shown, true);
            add_possible_rows(&rows, heir, &shown, false);
            add_ends(&rows, heir);
            inherited_encode(&bytes, &rows.inherited);
        }
        store_inherited(inheritance->program, function, (struct blob){bytes.data, bytes.length});
    }
    VEC_FREE(&rows.inherited.circumstances);
    VEC_FREE(&rows.inherited.ends);
    VEC_FREE(&rows.origins);
    strbuf_free(&bytes);
    map_free(&seen);
    map_free(&shown);
}
