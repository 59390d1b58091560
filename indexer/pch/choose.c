/* Which precompiled header each waiting unit starts with, and which are kept between runs. */
#include <dirent.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "indexer/run.h"

/* `key` or the last of its parents that is built and up to date; else 0. */
static int64_t last_current(struct run *run, int64_t key)
{
    const struct map_entry *known = map_find(&run->current_pchs, key);
    if (known || !key)
        return known ? known->number : 0;
    struct outcome outcome;
    bool is_current = cache_find(&run->cache, key, &outcome);
    int64_t parent = last_current(run, outcome.pch); /* in any case, so that the cache keeps it */
    return map_entry(&run->current_pchs, key)->number = is_current ? key : parent;
}

pch_vec choose_pchs(struct run *run)
{
    /* After an edit, the plan might differ a little; the old one is cheaper than a new one. */
    size_t without = 0;
    VEC_EACH (unit, &run->units) {
        if (unit->needs_parse)
            unit->pch_key = last_current(run, unit->pch_key);
        without += unit->needs_parse && !unit->pch_key;
    }
    if (!without || run->options->unsaved || run->units.count < PCH_MIN_USERS ||
        (run->is_small_update && without < PCH_MIN_USERS))
        return (pch_vec){0};

    struct pch **chosen = ARENA_ARRAY(run->arena, struct pch *, run->units.count);
    pch_vec planned = plan_pchs(&run->project, chosen, run->arena);
    VEC_EACH (unit, &run->units) {
        if (!unit->needs_parse || unit->pch_key)
            continue;
        unit->planned = chosen[unit - run->units.items];
        for (struct pch *pch = unit->planned; pch; pch = pch->parent)
            pch->users++;
    }
    VEC_EACH (each, &planned) {
        struct pch *pch = *each;
        if (last_current(run, pch->key) == pch->key)
            pch->state = PCH_READY;
        else if (pch->users < PCH_MIN_USERS)
            pch->state = PCH_UNUSED;
    }
    return planned;
}

void sweep_pchs(struct run *run)
{
    map_free(&run->current_pchs);
    VEC_EACH (unit, &run->units)
        last_current(run, unit->outcome.pch);

    DIR *folder = opendir(run->pch_folder);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        char *suffix;
        uint64_t key = strtoull(entry->d_name, &suffix, 16);
        /* A dash marks what the compiler was writing when it was killed. */
        if (key && (!map_find(&run->cache.live, key) || strchr(suffix, '-')))
            unlink(path_join(run->arena, run->pch_folder, entry->d_name));
    }
    closedir(folder);
}
