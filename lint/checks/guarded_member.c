/* guarded-member: a member is written without the lock that is held at nearly all its accesses.
 *
 * The locks are those of the stored member facts (db/accesses.h). A function that sets objects up
 * or frees them has them to itself, and so has one that only such functions call. */
#include <string.h>

#include "base/hash.h"
#include "db/accesses.h"
#include "lint/formulas/watch.h"

enum {
    LEAST_GUARDED = 6,
    LEAST_GUARDED_WRITES = 3,
    GUARDED_PER_UNGUARDED = 6,
};

struct tally {
    const char *lock;
    size_t accesses, writes;
    struct code_place example;
};

struct member {
    size_t accesses;
    VEC(struct tally) tallies;
};

struct guards {
    struct watch watch;
    const struct operation *owns;
};

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    struct guards *self = context;

    self->watch.rule = rule;
    return yaml_check_keys(rule->settings, (const char *const[]){"owners", NULL}, err) &&
           yaml_require(rule->settings, "owners", err) &&
           (self->owns = operations_select(&self->watch.operations,
                                           yaml_get(rule->settings, "owners"), err));
}

static void survey(void *context, struct task *task)
{
    const struct guards *self = context;

    if (operations_has_call(&self->watch.operations, self->owns, task->body))
        lint_sow(self->watch.lint, task, "owner");
}

static bool is_owner(const struct lint *lint, const struct function *function)
{
    bool is_helper = function->callers.count > 0;

    VEC_EACH (edge, &function->callers)
        is_helper &= lint_is_seed(lint, (*edge)->caller, "owner");
    return is_helper || lint_is_seed(lint, function, "owner");
}

static struct code_place place_of(const struct function *function, const struct flow_access *access)
{
    return code_place_in(function, (struct ir_pos){access->place.line, access->place.column});
}

static void count(struct member *member, const struct function *function,
                  const struct flow_access *access, struct arena *arena)
{
    member->accesses++;
    VEC_EACH (lock, &access->locks) {
        struct tally *tally = NULL;
        bool is_repeated = false;

        for (const struct access_lock *other = access->locks.items; other < lock; other++)
            is_repeated |= other->is_certain && strcmp(other->class, lock->class) == 0;
        if (!lock->is_certain || is_repeated || !access_lock_excludes(lock->class))
            continue;
        VEC_EACH (known, &member->tallies)
            tally = strcmp(known->lock, lock->class) == 0 ? known : tally;
        if (!tally) {
            VEC_PUSH_IN(arena, &member->tallies, (struct tally){arena_strdup(arena, lock->class)});
            tally = &VEC_LAST(&member->tallies);
        }
        tally->accesses++;
        if (access->role == ACCESS_WRITE && !tally->writes++)
            tally->example = place_of(function, access);
    }
}

static const struct tally *guard_of(const struct member *member)
{
    const struct tally *best = NULL;

    VEC_EACH (tally, &member->tallies)
        if (tally->accesses >= LEAST_GUARDED && tally->writes >= LEAST_GUARDED_WRITES &&
            tally->accesses + tally->accesses / GUARDED_PER_UNGUARDED >= member->accesses &&
            (!best || tally->accesses > best->accesses))
            best = tally;
    return best;
}

/* Any other lock may shut the same threads out. */
static void judge(const struct guards *self, const struct member *member,
                  const struct function *function, const struct flow_access *access,
                  struct arena *arena)
{
    const struct tally *guard = guard_of(member);

    if (!guard || access->role != ACCESS_WRITE || access->locks.count)
        return;
    struct lint_finding finding = {
        self->watch.rule, place_of(function, access),
        arena_printf(arena,
                     "'%s' is written without '%s', which is held at nearly all its accesses",
                     flow_member_name(self->watch.lint->db, access->member, arena), guard->lock),
        .fault = hash_string((uint64_t)function->symbol, guard->lock)};

    witness_add(&finding.steps, arena, guard->example, "it is held here, as at %zu of %zu accesses",
                guard->accesses, member->accesses);
    lint_report(self->watch.lint, &finding);
}

/* The first round counts, and the second judges. */
static void check(void *context)
{
    const struct guards *self = context;
    struct lint *lint = self->watch.lint;
    struct map members = {0};

    for (int round = 0; round < 2; round++)
        VEC_EACH (function, program_functions(lint->program)) {
            struct arena scratch = {0};

            if (!solver_checks(lint->solver, function) || is_owner(lint, function))
                continue;
            const flow_access_vec accesses =
                flow_body_accesses(lint->db, function->body_id, &scratch);

            VEC_EACH (access, &accesses) {
                struct map_entry *entry = map_entry(&members, (uint64_t)access->member);

                if (!entry->value)
                    entry->value = ARENA_NEW(lint->arena, struct member);
                if (round)
                    judge(self, entry->value, function, access, &scratch);
                else
                    count(entry->value, function, access, lint->arena);
            }
            arena_free(&scratch);
        }
    map_free(&members);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct guards), .read = read_rule};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker guarded_member_checker = {WATCH_CHECKER("guarded-member"),
                                                    .survey = survey, .check = check};
