/* data/locks.js lists the classes of locks, and data/locks/N.js has where those whose name hashes
 * to N are taken, and their order against others. */
#include <string.h>

#include "query/locks.h"
#include "webui/page.h"

typedef VEC(const struct flow_lock_order *) order_vec;

struct ordered_lock {
    const struct lock_class *class;
    order_vec outer, inner;
};

static const char *class_key(struct arena *arena, const char *tree, const char *name)
{
    return arena_printf(arena, "%s\n%s", tree, name);
}

static void write_places(struct json_writer *json, const char *key, const struct catalog *catalog,
                         const flow_place_vec *places)
{
    jw_array(json, key);
    VEC_EACH (place, places)
        write_step(json, catalog, place->file_id, place->line, place->function_id);
    jw_end(json);
}

static void write_lock(struct json_writer *json, const struct catalog *catalog,
                       const struct ordered_lock *lock)
{
    jw_object(json, NULL);
    jw_string(json, "name", lock->class->name);
    jw_string(json, "tree", lock->class->tree->name);
    jw_string(json, "kind", lock->class->kind);
    jw_array(json, "taken");
    VEC_EACH (taken, &lock->class->acquisitions)
        write_step(json, catalog, taken->place.file_id, taken->place.line,
                   taken->place.function_id);
    jw_end(json);
    jw_array(json, "outer");
    VEC_EACH (order, &lock->outer)
        jw_string(json, NULL, (*order)->held);
    jw_end(json);
    jw_object(json, "inner");
    VEC_EACH (order, &lock->inner)
        write_places(json, (*order)->taken, catalog, &(*order)->witness);
    jw_end(json);
    jw_end(json);
}

static struct ordered_lock *order_locks(struct writer *writer, const lock_class_vec *classes)
{
    struct arena *arena = &writer->scratch;
    struct ordered_lock *locks = ARENA_ARRAY(arena, struct ordered_lock, classes->count);
    struct strmap by_class = {0};
    for (size_t i = 0; i < classes->count; i++) {
        const struct lock_class *class = locks[i].class = &classes->items[i];
        strmap_put(&by_class, class_key(arena, class->tree->name, class->name), &locks[i]);
    }
    flow_lock_order_vec orders = flow_lock_orders(writer->db, NULL, arena);
    VEC_EACH (order, &orders) {
        struct ordered_lock *held =
            strmap_get(&by_class, class_key(arena, order->tree, order->held));
        struct ordered_lock *taken =
            strmap_get(&by_class, class_key(arena, order->tree, order->taken));
        if (held)
            VEC_PUSH_IN(arena, &held->inner, order);
        if (taken)
            VEC_PUSH_IN(arena, &taken->outer, order);
    }
    strmap_free(&by_class);
    return locks;
}

/* The plain name of its class, then those of the lock as it is written. */
static void write_spellings(struct json_writer *json, const struct lock_class *class,
                            struct arena *arena)
{
    string_vec names = {0};
    VEC_PUSH_IN(arena, &names, plain_lock_name(arena, class->name));
    VEC_EACH (taken, &class->acquisitions) {
        const char *name = plain_lock_name(arena, taken->key);
        if (!strings_include(&names, name))
            VEC_PUSH_IN(arena, &names, name);
    }
    jw_strings(json, NULL, &names);
}

void write_locks(struct writer *writer)
{
    lock_class_vec classes = query_lock_classes(writer->query, NULL);
    const struct ordered_lock *locks = order_locks(writer, &classes);
    const uint32_t shard_count = writer->catalog->shards.locks;
    for (uint32_t shard = 0; shard < shard_count; shard++) {
        const char *name = arena_printf(&writer->scratch, "locks/%u", shard);
        struct json_writer json = data_begin(&writer->buffer, name);
        jw_array(&json, NULL);
        for (size_t i = 0; i < classes.count; i++)
            if (shard_of(classes.items[i].name, shard_count) == shard)
                write_lock(&json, writer->catalog, &locks[i]);
        jw_end(&json);
        data_end(writer->output, &writer->buffer, name);
    }

    /* [name, tree, kind, times taken, locks held around it, locks taken inside it, spellings] */
    struct json_writer json = data_begin(&writer->buffer, "locks");
    jw_array(&json, NULL);
    for (const struct ordered_lock *lock = locks; lock < locks + classes.count; lock++) {
        jw_array(&json, NULL);
        jw_string(&json, NULL, lock->class->name);
        jw_string(&json, NULL, lock->class->tree->name);
        jw_string(&json, NULL, lock->class->kind);
        jw_int(&json, NULL, (int64_t)lock->class->acquisitions.count);
        jw_int(&json, NULL, (int64_t)lock->outer.count);
        jw_int(&json, NULL, (int64_t)lock->inner.count);
        write_spellings(&json, lock->class, &writer->scratch);
        jw_end(&json);
    }
    jw_end(&json);
    data_end(writer->output, &writer->buffer, "locks");
    write_script_page(writer, "locks.html", "Locks", "graph filters locks");
}
