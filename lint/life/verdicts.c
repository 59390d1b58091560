#include "lint/life/verdicts.h"

void verdicts_init(struct verdicts *verdicts)
{
    *verdicts = (struct verdicts){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void verdicts_state(struct verdicts *verdicts, uint64_t fact)
{
    pthread_mutex_lock(&verdicts->lock);
    map_add(&verdicts->facts, fact);
    pthread_mutex_unlock(&verdicts->lock);
}

static key_vec copy_keys(const key_vec *keys, struct arena *arena)
{
    key_vec copy = {0};

    VEC_EACH (key, keys)
        VEC_PUSH_IN(arena, &copy, *key);
    return copy;
}

void verdicts_add(struct verdicts *verdicts, const struct verdict *verdict)
{
    struct arena *arena = &verdicts->arena;

    pthread_mutex_lock(&verdicts->lock);
    VEC_PUSH(&verdicts->waiting,
             (struct verdict){finding_copy(&verdict->finding, arena),
                              copy_keys(&verdict->needs, arena), copy_keys(&verdict->unless, arena),
                              verdict->claim, copy_keys(&verdict->yields_to, arena)});
    pthread_mutex_unlock(&verdicts->lock);
}

static bool has_any(const struct map *set, const key_vec *keys)
{
    VEC_EACH (key, keys)
        if (map_find(set, *key))
            return true;
    return false;
}

static bool stands(const struct verdicts *verdicts, const struct verdict *verdict)
{
    return (!verdict->needs.count || has_any(&verdicts->facts, &verdict->needs)) &&
           !has_any(&verdicts->facts, &verdict->unless);
}

void verdicts_deliver(struct verdicts *verdicts, struct lint *lint)
{
    struct map claims = {0};

    VEC_EACH (verdict, &verdicts->waiting)
        if (verdict->claim && stands(verdicts, verdict))
            map_add(&claims, verdict->claim);
    VEC_EACH (verdict, &verdicts->waiting)
        if (stands(verdicts, verdict) && !has_any(&claims, &verdict->yields_to))
            lint_report(lint, &verdict->finding);
    map_free(&claims);
}

void verdicts_free(struct verdicts *verdicts)
{
    VEC_FREE(&verdicts->waiting);
    map_free(&verdicts->facts);
    arena_free(&verdicts->arena);
}
