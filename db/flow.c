/* Calls, their targets, members' contents and locks, read from the tables of schema_flow.sql. */
#include "db/flow.h"

#include <string.h>

#include "base/map.h"
#include "db/body_facts.h"

const char *const edge_kind_names[EDGE_KIND_COUNT] = {"direct", "pointer", "callback", "deferred"};

/* The first columns of every statement that read_place() reads. */
#define SITE_PLACE "s.tree, s.path, s.caller, s.file_id, s.caller_id, s.line, s.col"
#define SITE_COLUMNS \
    SITE_PLACE ", s.callee, s.macro, s.callee_id, s.member_id, s.plumbing, s.body_id, s.number"
#define SITE_ORDER " ORDER BY 1, 2, 6, 7, 8, 3, 13, 14"
#define SITES_WHERE "SELECT " SITE_COLUMNS ", NULL FROM placed_site AS s WHERE "

enum {
    AFTER_PLACE = 7,
    COLUMN_CALLEE = AFTER_PLACE,
    COLUMN_MACRO,
    COLUMN_CALLEE_ID,
    COLUMN_MEMBER_ID,
    COLUMN_PLUMBING,
    COLUMN_BODY,
    COLUMN_NUMBER,
    COLUMN_EDGE,
};

static const char CALLS_TO[] =
    SITES_WHERE "s.callee_id = ?1"
                " UNION ALL SELECT " SITE_COLUMNS ", t.edge"
                "  FROM target AS t JOIN placed_site AS s USING (body_id, number)"
                " WHERE t.function_id = ?1" SITE_ORDER;
static const char CALLS_THROUGH[] = SITES_WHERE "s.member_id = ?" SITE_ORDER;
static const char CALLS_BY_MACRO[] = SITES_WHERE "s.macro = ?" SITE_ORDER;
static const char CALLS_IN[] = SITES_WHERE "s.caller_id = ?" SITE_ORDER;
static const char CALLS_IN_FILE[] = SITES_WHERE "s.file_id = ?" SITE_ORDER;
static const char CALLS_BY_TAKERS[] =
    SITES_WHERE "s.body_id IN (SELECT body_id FROM acquisition WHERE class = ?)" SITE_ORDER;

static const char TARGETS[] = "SELECT t.function_id, f.name, t.edge"
                              "  FROM target AS t JOIN labelled_symbol AS f ON f.id = t.function_id"
                              " WHERE t.body_id = ? AND t.number = ?";

static const char ESCAPES[] =
    "SELECT t.name, f.path, s.name, b.file_id, b.symbol_id, e.line, min(e.col),"
    "       max(iif(m.kind = 'member', m.owner_name || '.' || m.name, m.name))"
    "  FROM escaped AS e"
    "  JOIN body AS b ON b.id = e.body_id JOIN labelled_symbol AS s ON s.id = b.symbol_id"
    "  JOIN file AS f ON f.id = b.file_id JOIN tree AS t ON t.id = f.tree_id"
    "  LEFT JOIN symbol AS m ON m.id = e.through_id"
    " WHERE e.function_id = ? GROUP BY 1, 2, 6, 3 ORDER BY 1, 2, 6, 3";

#define HOLDINGS_WHERE(condition)                                                            \
    "SELECT DISTINCT t.name, f.path, s.name, b.file_id, b.symbol_id, h.line, h.col,"         \
    "       ot.name, ofile.path, os.name, ob.file_id, ob.symbol_id, h.origin_line, 0,"       \
    "       h.member_id, h.function_id, m.owner_name, m.name, held.name"                     \
    "  FROM holding AS h"                                                                    \
    "  JOIN body AS b ON b.id = h.body_id JOIN labelled_symbol AS s ON s.id = b.symbol_id"   \
    "  JOIN file AS f ON f.id = b.file_id JOIN tree AS t ON t.id = f.tree_id"                \
    "  JOIN body AS ob ON ob.id = h.origin_body_id JOIN labelled_symbol AS os ON os.id = "   \
    "ob.symbol_id"                                                                           \
    "  JOIN file AS ofile ON ofile.id = ob.file_id JOIN tree AS ot ON ot.id = ofile.tree_id" \
    "  JOIN symbol AS m ON m.id = h.member_id JOIN labelled_symbol AS held ON held.id = "    \
    "h.function_id"                                                                          \
    " WHERE " condition " ORDER BY 1, 2, 6, 7, 19, 17, 18, 9, 13"

static const char MEMBER_CONTENTS[] = HOLDINGS_WHERE("h.member_id = ?");
static const char HOLDERS[] = HOLDINGS_WHERE("h.function_id = ?");

#define ACQUISITIONS                                                   \
    "SELECT DISTINCT " SITE_PLACE ", a.key, a.class, a.kind, a.is_try" \
    "  FROM acquisition AS a JOIN placed_site AS s USING (body_id, number)"

static const char ALL_ACQUISITIONS[] = ACQUISITIONS " ORDER BY 1, 2, 6, 7, 8";
static const char CLASS_ACQUISITIONS[] = ACQUISITIONS " WHERE a.class = ? ORDER BY 1, 2, 6, 7, 8";

static const char LOCK_ORDERS[] = "SELECT t.name, o.held, o.taken, o.witness"
                                  "  FROM lock_order AS o JOIN tree AS t ON t.id = o.tree_id"
                                  " WHERE ?1 IS NULL OR o.held = ?1 OR o.taken = ?1"
                                  " ORDER BY 1, 2, 3";
static const char LOCK_ORDER[] = "SELECT t.name, o.held, o.taken, o.witness"
                                 "  FROM lock_order AS o JOIN tree AS t ON t.id = o.tree_id"
                                 " WHERE o.tree_id = ? AND o.held = ? AND o.taken = ?";

static struct flow_place read_place(struct db_rows *row, int first, struct arena *arena)
{
    return (struct flow_place){.tree = db_copy(row, first, arena),
                               .path = db_copy(row, first + 1, arena),
                               .function = db_copy(row, first + 2, arena),
                               .file_id = db_int(row, first + 3),
                               .function_id = db_int(row, first + 4),
                               .line = (uint32_t)db_int(row, first + 5),
                               .column = (uint32_t)db_int(row, first + 6)};
}

static enum edge_kind edge_named(const char *name)
{
    for (enum edge_kind kind = EDGE_DIRECT; kind < EDGE_KIND_COUNT; kind++)
        if (name && strcmp(name, edge_kind_names[kind]) == 0)
            return kind;
    return EDGE_POINTER;
}

static bool is_same_call(const struct flow_call *call, struct db_rows *row)
{
    const struct flow_place *place = &call->place;

    return place->file_id == db_int(row, 3) && place->function_id == db_int(row, 4) &&
           place->line == db_int(row, 5) && place->column == db_int(row, 6) &&
           strcmp(call->callee, db_text(row, COLUMN_CALLEE)) == 0;
}

static struct flow_call read_call(struct db_rows *row, struct arena *arena)
{
    struct flow_call call = {.place = read_place(row, 0, arena),
                             .callee = db_copy(row, COLUMN_CALLEE, arena),
                             .callee_id = db_int(row, COLUMN_CALLEE_ID),
                             .member_id = db_int(row, COLUMN_MEMBER_ID),
                             .from_macro = !db_is_null(row, COLUMN_MACRO),
                             .is_plumbing = db_int(row, COLUMN_PLUMBING)};
    const char *edge = db_text(row, COLUMN_EDGE);

    call.written_as = call.from_macro ? db_copy(row, COLUMN_MACRO, arena) : call.callee;
    call.edge = !edge && call.callee_id ? EDGE_DIRECT : edge_named(edge);
    return call;
}

static flow_call_vec read_calls(struct db_rows *row, struct arena *arena)
{
    flow_call_vec calls = {0};
    struct map bodies = {0};

    while (db_next(row)) {
        struct site_key key = {db_int(row, COLUMN_BODY), (uint32_t)db_int(row, COLUMN_NUMBER)};
        struct map_entry *body = map_entry(&bodies, (uint64_t)key.body_id);

        if (!body->value)
            body->value = body_facts_new(key.body_id, arena);
        key.cache = body->value;
        if (!calls.count || !is_same_call(&VEC_LAST(&calls), row))
            VEC_PUSH_IN(arena, &calls, read_call(row, arena));
        VEC_PUSH_IN(arena, &VEC_LAST(&calls).sites, key);
    }
    map_free(&bodies);
    return calls;
}

flow_call_vec flow_calls_to(struct db *db, symbol_id function, struct arena *arena)
{
    return read_calls(db_query(db, CALLS_TO, "l", function), arena);
}

flow_call_vec flow_calls_through(struct db *db, symbol_id member, struct arena *arena)
{
    return read_calls(db_query(db, CALLS_THROUGH, "l", member), arena);
}

flow_call_vec flow_calls_by_macro(struct db *db, const char *macro, struct arena *arena)
{
    return read_calls(db_query(db, CALLS_BY_MACRO, "s", macro), arena);
}

flow_call_vec flow_calls_in(struct db *db, symbol_id function, struct arena *arena)
{
    return read_calls(db_query(db, CALLS_IN, "l", function), arena);
}

flow_call_vec flow_calls_in_file(struct db *db, int64_t file_id, struct arena *arena)
{
    return read_calls(db_query(db, CALLS_IN_FILE, "l", file_id), arena);
}

flow_escape_vec flow_escapes(struct db *db, symbol_id function, struct arena *arena)
{
    flow_escape_vec escapes = {0};

    for (struct db_rows *row = db_query(db, ESCAPES, "l", function); db_next(row);)
        VEC_PUSH_IN(
            arena, &escapes,
            (struct flow_escape){read_place(row, 0, arena), db_copy(row, AFTER_PLACE, arena)});
    return escapes;
}

static int compare_targets(const void *left, const void *right)
{
    const struct flow_target *a = left, *b = right;
    int order = strcmp(a->function, b->function);

    return order ? order : COMPARE(a->function_id, b->function_id);
}

flow_target_vec flow_targets(struct db *db, const struct flow_call *call, struct arena *arena)
{
    flow_target_vec targets = {0};
    struct map seen = {0};

    VEC_EACH (site, &call->sites)
        for (struct db_rows *row = db_query(db, TARGETS, "li", site->body_id, site->number);
             db_next(row);)
            if (map_add(&seen, (uint64_t)db_int(row, 0)))
                VEC_PUSH_IN(arena, &targets,
                            (struct flow_target){db_int(row, 0), db_copy(row, 1, arena),
                                                 edge_named(db_text(row, 2))});
    map_free(&seen);
    VEC_SORT(&targets, compare_targets);
    return targets;
}

static flow_holding_vec read_holdings(struct db_rows *row, struct arena *arena)
{
    const int rest = 2 * AFTER_PLACE;
    flow_holding_vec holdings = {0};

    while (db_next(row))
        VEC_PUSH_IN(arena, &holdings,
                    (struct flow_holding){.store = read_place(row, 0, arena),
                                          .origin = read_place(row, AFTER_PLACE, arena),
                                          .member_id = db_int(row, rest),
                                          .function_id = db_int(row, rest + 1),
                                          .owner = db_copy(row, rest + 2, arena),
                                          .member = db_copy(row, rest + 3, arena),
                                          .function = db_copy(row, rest + 4, arena)});
    return holdings;
}

flow_holding_vec flow_member_contents(struct db *db, symbol_id member, struct arena *arena)
{
    return read_holdings(db_query(db, MEMBER_CONTENTS, "l", member), arena);
}

flow_holding_vec flow_holders(struct db *db, symbol_id function, struct arena *arena)
{
    return read_holdings(db_query(db, HOLDERS, "l", function), arena);
}

flow_acquisition_vec flow_acquisitions(struct db *db, const char *class, struct arena *arena)
{
    struct db_rows *row =
        class ? db_query(db, CLASS_ACQUISITIONS, "s", class) : db_query(db, ALL_ACQUISITIONS, "");
    flow_acquisition_vec acquisitions = {0};

    while (db_next(row))
        VEC_PUSH_IN(arena, &acquisitions,
                    (struct flow_acquisition){.place = read_place(row, 0, arena),
                                              .key = db_copy(row, AFTER_PLACE, arena),
                                              .class = db_copy(row, AFTER_PLACE + 1, arena),
                                              .kind = db_copy(row, AFTER_PLACE + 2, arena),
                                              .is_try = db_int(row, AFTER_PLACE + 3)});
    return acquisitions;
}

/* `taken_line` stays 0 if the call is not under the lock. */
static struct flow_locked_call call_under(struct db *db, const struct flow_call *call,
                                          const char *class)
{
    struct flow_locked_call locked = {.call = *call, .always = true};

    VEC_EACH (key, &call->sites) {
        const struct site_facts site = body_facts_at(db, key->cache, key->number);
        bool always = !site.is_reached;

        VEC_EACH (lock, &site.own)
            if (strcmp(lock->class, class) == 0) {
                locked.taken_line = lock->start.line;
                always |= lock->kind == HELD_ALWAYS;
            }
        locked.always &= always;
    }
    return locked;
}

flow_locked_call_vec flow_calls_under(struct db *db, const char *class, struct arena *arena)
{
    const flow_call_vec calls = read_calls(db_query(db, CALLS_BY_TAKERS, "s", class), arena);
    flow_locked_call_vec under = {0};

    VEC_EACH (call, &calls) {
        const struct flow_locked_call locked = call_under(db, call, class);

        if (locked.taken_line)
            VEC_PUSH_IN(arena, &under, locked);
    }
    return under;
}

static flow_lock_order_vec read_lock_orders(struct db *db, struct db_rows *row, struct arena *arena)
{
    flow_lock_order_vec orders = {0};

    while (db_next(row)) {
        struct flow_lock_order order = {db_copy(row, 0, arena), db_copy(row, 1, arena),
                                        db_copy(row, 2, arena)};
        size_t length;
        const void *witness = db_blob(row, 3, &length);

        for (struct reader in = reader_of(witness, length); in.next < in.end && !in.damaged;)
            flow_add_place(db, body_line_decode(&in), &order.witness, arena);
        VEC_PUSH_IN(arena, &orders, order);
    }
    return orders;
}

flow_lock_order_vec flow_lock_orders(struct db *db, const char *class, struct arena *arena)
{
    return read_lock_orders(db, db_query(db, LOCK_ORDERS, "s", class), arena);
}

struct flow_lock_order flow_lock_order_of(struct db *db, int64_t tree_id, const char *held,
                                          const char *taken, struct arena *arena)
{
    const flow_lock_order_vec orders =
        read_lock_orders(db, db_query(db, LOCK_ORDER, "lss", tree_id, held, taken), arena);

    return orders.count ? orders.items[0] : (struct flow_lock_order){0};
}
