/* Hands precompiled headers and units to the workers, and stores what they deliver. Headers go
 * first, since units wait for them. With each job go the parts that were claimed since the
 * worker's last, so that no header is extracted twice. */
#include "base/file.h"
#include "indexer/job.h"
#include "indexer/pch/build.h"
#include "indexer/pool.h"
#include "indexer/progress.h"
#include "indexer/run.h"

struct slot {
    struct run_unit *unit; /* or */
    struct pch *pch;
    size_t claims_sent;
};

struct schedule {
    struct run *run;
    pch_vec pchs;
    VEC(struct run_unit *) waiting;
    struct slot *slots;
    struct progress progress;
    struct error *err;

    /* In a worker. */
    struct parser parser;
    struct pch_shelf shelf;
};

/* The key of `pch` or, if that is unused, of its last usable parent. False while that is built. */
static bool settled_key(const struct pch *pch, int64_t *key)
{
    while (pch && pch->state == PCH_UNUSED)
        pch = pch->parent;
    *key = pch ? pch->key : 0;
    return !pch || pch->state == PCH_READY;
}

static bool take_pch(struct schedule *schedule, struct slot *slot, struct strbuf *job)
{
    VEC_EACH (each, &schedule->pchs) {
        int64_t key;
        if ((*each)->state != PCH_UNBUILT || !settled_key((*each)->parent, &key))
            continue;
        slot->pch = *each;
        slot->pch->state = PCH_BUILDING;
        put_varint(job, (each - schedule->pchs.items) * 2 + 1);
        put_u64(job, key);
        return true;
    }
    return false;
}

static bool take_unit(struct schedule *schedule, struct slot *slot, struct strbuf *job)
{
    for (size_t i = schedule->waiting.count; i-- > 0;) {
        struct run_unit *unit = schedule->waiting.items[i];
        if (unit->planned && !settled_key(unit->planned, &unit->pch_key))
            continue;
        slot->unit = unit;
        schedule->waiting.items[i] = schedule->waiting.items[--schedule->waiting.count];
        put_varint(job, (unit - schedule->run->units.items) * 2);
        put_u64(job, unit->pch_key);
        return true;
    }
    return false;
}

static bool next_job(void *context, unsigned index, bool is_fresh, struct strbuf *job)
{
    struct schedule *schedule = context;
    const struct cache *cache = &schedule->run->cache;
    struct slot *slot = &schedule->slots[index];
    *slot = (struct slot){.claims_sent = is_fresh ? 0 : slot->claims_sent};
    if (!take_pch(schedule, slot, job) && !take_unit(schedule, slot, job))
        return false;
    for (; slot->claims_sent < cache->claims.count; slot->claims_sent++) {
        put_u64(job, cache->claims.items[slot->claims_sent].meaning);
        put_u64(job, cache->claims.items[slot->claims_sent].part_id);
    }
    return true;
}

static void work(void *context, struct reader *job, struct strbuf *answer)
{
    struct schedule *schedule = context;
    struct run *run = schedule->run;
    struct parser *parser = &schedule->parser;
    if (!parser->index)
        parser_init(parser, &run->project, &run->naming);
    uint64_t number = get_varint(job);
    const struct pch_manifest *pch = manifest_load(&schedule->shelf, (int64_t)get_u64(job));
    while (job->next < job->end) {
        struct map_entry *known = map_entry(&parser->extractor.known, get_u64(job));
        known->number = (int64_t)get_u64(job);
    }

    struct arena arena = {0};
    struct delivery delivery = {0};
    if (number % 2 == 0)
        index_unit(parser, run->units.items[number / 2].command, pch, &delivery, &arena);
    else if (!build_pch(parser, schedule->pchs.items[number / 2], pch, run->pch_folder, &delivery,
                        &arena))
        delivery = (struct delivery){0};
    delivery_encode(&delivery, answer);
    arena_free(&arena);
}

static void finish_unit(struct schedule *schedule, struct run_unit *unit,
                        const struct outcome *outcome, const char *failure)
{
    if (failure && unit->pch_key) {
        /* The precompiled header may be to blame. */
        unit->pch_key = 0;
        unit->planned = NULL;
        VEC_PUSH(&schedule->waiting, unit);
        return;
    }
    unit->outcome = *outcome;
    unit->needs_parse = false;
    unit->is_parsed = true;
    if (failure)
        outcome_fail(&unit->outcome, unit->command->path, failure, schedule->run->arena);
    progress_step(&schedule->progress);
    const struct index_options *options = schedule->run->options;
    if (options->unit_done)
        options->unit_done(options->context, schedule->progress.done, schedule->progress.total);
}

static bool job_done(void *context, unsigned index, struct reader *answer, const char *failure)
{
    struct schedule *schedule = context;
    struct run *run = schedule->run;
    const struct slot *slot = &schedule->slots[index];
    struct delivery delivery = answer ? delivery_decode(answer, run->arena) : (struct delivery){0};
    bool has_parts = delivery.outcome.parts.count;
    if (has_parts)
        cache_store(&run->cache, slot->pch ? slot->pch->key : slot->unit->key, &delivery);
    if (slot->pch)
        slot->pch->state = has_parts ? PCH_READY : PCH_UNUSED;
    else
        finish_unit(schedule, slot->unit, &delivery.outcome, failure);
    return db_ok(run->cache.db, schedule->err);
}

static bool any_needs_parse(const struct run *run)
{
    VEC_EACH (unit, &run->units)
        if (unit->needs_parse)
            return true;
    return false;
}

bool parse_units(struct run *run, struct error *err)
{
    if (!any_needs_parse(run))
        return true;
    struct schedule schedule = {
        .run = run,
        .pchs = run->request->no_pch ? (pch_vec){0} : choose_pchs(run),
        .slots = ARENA_ARRAY(run->arena, struct slot, run->options->jobs),
        .err = err,
        .shelf = {.folder = run->pch_folder, .tree = &run->naming},
    };
    if (!libclang_load(err) || (schedule.pchs.count && !make_folders(run->pch_folder, err)))
        return false;
    if (!run->is_small_update)
        cache_load_claims(&run->cache);
    for (size_t i = run->units.count; i-- > 0;)
        if (run->units.items[i].needs_parse)
            VEC_PUSH(&schedule.waiting, &run->units.items[i]);

    schedule.progress =
        progress_begin(run->request->name, schedule.waiting.count, run->options->quiet);
    struct pool_client client = {&schedule, next_job, work, job_done};
    bool ok = pool_run(&client, run->options->jobs, err);
    progress_end(&schedule.progress);
    VEC_FREE(&schedule.waiting);
    return ok && db_ok(run->cache.db, err);
}
