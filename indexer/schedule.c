/* Hands units to the workers and stores what they deliver. */
#include "indexer/parse.h"
#include "indexer/pool.h"
#include "indexer/probes.h"
#include "indexer/progress.h"
#include "indexer/run.h"

struct slot {
    struct run_unit *unit;
    size_t claims_sent;
};

struct schedule {
    struct run *run;
    struct slot *slots;
    size_t next;
    struct progress progress;
    struct parser parser;
};

static bool next_job(void *context, unsigned index, bool is_fresh, struct strbuf *job)
{
    struct schedule *schedule = context;
    struct run *run = schedule->run;
    while (schedule->next < run->units.count && !run->units.items[schedule->next].needs_parse)
        schedule->next++;
    if (schedule->next == run->units.count)
        return false;
    struct slot *slot = &schedule->slots[index];
    slot->unit = &run->units.items[schedule->next];
    put_varint(job, schedule->next++);
    if (is_fresh)
        slot->claims_sent = 0;
    for (; slot->claims_sent < run->cache.claims.count; slot->claims_sent++) {
        put_u64(job, run->cache.claims.items[slot->claims_sent].meaning);
        put_u64(job, run->cache.claims.items[slot->claims_sent].part_id);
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
    const struct unit_command *command = run->units.items[get_varint(job)].command;
    while (job->next < job->end) {
        uint64_t meaning = get_u64(job);
        map_entry(&parser->extractor.known, meaning)->number = (int64_t)get_u64(job);
    }

    struct arena arena = {0};
    struct delivery delivery = {0};
    struct parsed parsed;
    if (parse(parser, &(struct parse_request){command->path, &command->flags}, &parsed,
              &delivery.outcome, &arena)) {
        struct extract_request request = {.reading = &parsed.reading,
                                          .flags = &command->flags,
                                          .has_errors = delivery.outcome.error_count};
        extract_parts(&parser->extractor, &request, &delivery, &arena);
        struct probes probes = {0};
        probe_inclusions(&probes, &parser->probed, &parsed.reading, &command->flags);
        probes_deliver(&probes, &delivery, &arena);
        parsed_free(&parsed);
    }
    delivery_encode(&delivery, answer);
    arena_free(&arena);
}

static bool job_done(void *context, unsigned index, struct reader *answer, const char *failure)
{
    struct schedule *schedule = context;
    struct run *run = schedule->run;
    struct run_unit *unit = schedule->slots[index].unit;
    struct delivery delivery = {0};
    if (answer)
        delivery = delivery_decode(answer, run->arena);
    else
        outcome_fail(&delivery.outcome, unit->command->path, failure, run->arena);
    unit->outcome = delivery.outcome;
    if (delivery.outcome.parts.count)
        cache_store(&run->cache, unit->key, &delivery);
    progress_step(&schedule->progress);
    struct error ignored;
    return db_ok(run->cache.db, &ignored);
}

bool parse_units(struct run *run, struct error *err)
{
    if (!libclang_load(err))
        return false;
    cache_load_claims(&run->cache);
    struct schedule schedule = {
        .run = run,
        .slots = ARENA_ARRAY(run->arena, struct slot, run->options->jobs),
        .progress =
            progress_begin(run->request->name, run->report->units_parsed, run->options->quiet)};
    struct pool_client client = {&schedule, next_job, work, job_done};
    bool ok = pool_run(&client, run->options->jobs, err);
    progress_end(&schedule.progress);
    return ok && db_ok(run->cache.db, err);
}
