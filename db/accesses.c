#include "db/accesses.h"

#include <string.h>

#include "db/body_facts.h"
#include "db/flow_writer.h"

const char *const access_role_names[ACCESS_ROLE_COUNT] = {"read", "write", "address"};

static void put_locks(struct strbuf *out, const access_lock_vec *locks)
{
    put_varint(out, locks->count);
    VEC_EACH (lock, locks) {
        put_string(out, lock->key);
        put_string(out, lock->class);
        put_varint(out, lock->is_certain);
    }
}

static int compare_accesses(const void *left, const void *right)
{
    const struct stored_access *a = left, *b = right;
    const int orders[] = {COMPARE(a->member, b->member),         COMPARE(a->pos.line, b->pos.line),
                          COMPARE(a->pos.column, b->pos.column), COMPARE(a->role, b->role),
                          COMPARE(a->callee, b->callee),         COMPARE(a->state, b->state)};

    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

/* Members and lines are differences from the access before. */
void accesses_encode(struct strbuf *out, struct body_accesses *body)
{
    struct stored_access last = {0};

    put_varint(out, body->states.count);
    VEC_EACH (state, &body->states) {
        put_locks(out, &state->held);
        put_locks(out, &state->released);
    }
    VEC_SORT(&body->accesses, compare_accesses);
    VEC_EACH (access, &body->accesses) {
        if (!compare_accesses(access, &last))
            continue;
        put_signed(out, access->member - last.member);
        put_signed(out, (int64_t)access->pos.line - last.pos.line);
        put_varint(out, access->pos.column);
        put_varint(out, ((uint64_t)access->state * ACCESS_ROLE_COUNT + access->role) * 2 +
                            !!access->callee);
        if (access->callee)
            put_varint(out, (uint64_t)access->callee);
        last = *access;
    }
}

static access_lock_vec get_locks(struct reader *in, struct arena *arena)
{
    access_lock_vec locks = {0};

    for (size_t count = get_count(in); count > 0; count--) {
        const char *key = get_string(in), *class = get_string(in);

        VEC_PUSH_IN(arena, &locks, (struct access_lock){key ? key : "", class ? class : ""});
        VEC_LAST(&locks).is_certain = get_varint(in);
    }
    return locks;
}

/* The result points into the bytes. */
static struct body_accesses decode(const void *bytes, size_t length, struct arena *arena)
{
    struct reader in = reader_of(bytes, length);
    struct body_accesses body = {0};
    struct stored_access access = {0};

    for (size_t count = length ? get_count(&in) : 0; count > 0; count--) {
        struct lock_state state = {get_locks(&in, arena)};

        state.released = get_locks(&in, arena);
        VEC_PUSH_IN(arena, &body.states, state);
    }
    while (in.next < in.end && !in.damaged) {
        access.member = (symbol_id)((uint64_t)access.member + (uint64_t)get_signed(&in));
        access.pos.line += (uint32_t)get_signed(&in);
        access.pos.column = (uint32_t)get_varint(&in);
        uint64_t packed = get_varint(&in);

        access.callee = packed % 2 ? (symbol_id)get_varint(&in) : 0;
        access.role = (enum access_role)(packed / 2 % ACCESS_ROLE_COUNT);
        access.state = (uint32_t)(packed / 2 / ACCESS_ROLE_COUNT);
        if (access.state < body.states.count)
            VEC_PUSH_IN(arena, &body.accesses, access);
    }
    return body;
}

static struct body_accesses load(struct db *db, int64_t body_id, struct arena *arena)
{
    struct body_accesses body = {0};

    for (struct db_rows *row = flow_blob_row(db, BODY_ACCESSES, body_id); db_next(row);) {
        size_t length;
        const void *bytes = db_blob(row, 0, &length);

        body = decode(arena_copy(arena, bytes, length), length, arena);
    }
    return body;
}

static void run_for_members(struct db *db, const char *sql, int64_t body_id,
                            struct body_accesses body)
{
    VEC_EACH (access, &body.accesses)
        if (access == body.accesses.items || access[-1].member != access->member)
            db_run(db, sql, "ll", access->member, body_id);
}

void accesses_put(struct db *db, int64_t body_id, const void *bytes, size_t length)
{
    struct arena scratch = {0};

    run_for_members(db, "DELETE FROM accessor WHERE member_id = ? AND body_id = ?", body_id,
                    load(db, body_id, &scratch));
    run_for_members(db, "INSERT INTO accessor VALUES (?, ?)", body_id,
                    decode(bytes, length, &scratch));
    flow_put_blob(db, BODY_ACCESSES, body_id, bytes, length);
    arena_free(&scratch);
}

/* A release of a lock whose class is unknown may be that of any. */
static void add_inherited(access_lock_vec *locks, const struct circumstance *inherited,
                          const access_lock_vec *released, struct arena *arena)
{
    struct access_lock lock = {inherited->key, inherited->class, true};

    VEC_EACH (release, released) {
        bool is_same = *release->class && strcmp(release->class, lock.class) == 0;

        if (is_same && release->is_certain)
            return;
        lock.is_certain &= !is_same && *release->class && *lock.class;
    }
    VEC_PUSH_IN(arena, locks, lock);
}

static void add_accesses(struct db *db, int64_t body_id, symbol_id member, flow_access_vec *out,
                         struct arena *arena)
{
    const struct body_accesses body = load(db, body_id, arena);
    const struct inherited inherited = body_inherited(db, body_id, arena);
    flow_place_vec function = {0};

    flow_add_place(db, (struct body_line){body_id}, &function, arena);
    VEC_EACH (stored, &body.accesses) {
        if (stored->member != member || !function.count)
            continue;
        const struct lock_state *state = &body.states.items[stored->state];
        struct flow_access access = {function.items[0], stored->role, stored->callee};

        access.place.line = stored->pos.line;
        access.place.column = stored->pos.column;
        VEC_EACH (lock, &state->held)
            VEC_PUSH_IN(arena, &access.locks, *lock);
        VEC_EACH (lock, &inherited.circumstances)
            if (lock->kind == HELD_ALWAYS)
                add_inherited(&access.locks, lock, &state->released, arena);
        VEC_PUSH_IN(arena, out, access);
    }
}

flow_access_vec flow_accesses(struct db *db, symbol_id member, struct arena *arena)
{
    static const char ACCESSORS[] = "SELECT body_id FROM accessor WHERE member_id = ?";
    flow_access_vec accesses = {0};

    for (struct db_rows *row = db_query(db, ACCESSORS, "l", member); db_next(row);)
        add_accesses(db, db_int(row, 0), member, &accesses, arena);
    return accesses;
}
