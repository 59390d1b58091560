/* guarded-member: races on a member or a list, by the locks that are held at its other uses. */
#include "base/hash.h"
#include "lint/checks/member_uses.h"

enum {
    LEAST_GUARDED = 6,
    LEAST_GUARDED_WRITES = 3,
    GUARDED_PER_UNGUARDED = 6,
    LEAST_TESTS = 2, /* under the lock, to show that it is the habit */

    WRITES = 1 << USE_STORES | 1 << USE_CLEARS,
    TESTS = 1 << USE_TESTS | 1 << USE_TESTS_EARLY,
};

struct guard_rule;

struct guards {
    struct watch watch;
    struct use_settings settings;
    string_vec entry_tables; /* structs of callbacks */
    VEC(struct guard_rule) rules;
    struct member_uses uses;
};

/* One use, before one rule. */
struct suspect {
    struct guards *self;
    const struct lint_rule *rule;
    const struct member_use *use;
    const use_list *others; /* all uses of its thing */
};

typedef void judge(const struct suspect *suspect);

struct guard_rule {
    const struct lint_rule *rule;
    judge *judge;
};

struct tally {
    size_t held, all;
    const struct member_use *example;
};

/* Of the uses of those kinds. One without the lock counts only if others can have its object. */
static struct tally count(const struct suspect *suspect, unsigned kinds, const char *lock)
{
    struct tally tally = {0};

    VEC_EACH (other, suspect->others) {
        const struct access_lock *held = use_lock(&(*other)->locks, lock);

        if (!(kinds >> (*other)->kind & 1))
            continue;
        if (held && held->is_certain && !tally.held++)
            tally.example = *other;
        tally.all += held ? held->is_certain : use_is_shared(&suspect->self->uses, *other);
    }
    return tally;
}

/* The lock that most uses of those kinds hold; or NULL. */
static const char *usual_lock(const struct suspect *suspect, unsigned kinds)
{
    struct map counts = {0};
    const char *best = NULL;
    int64_t most = 0;

    VEC_EACH (other, suspect->others)
        VEC_EACH (lock, &(*other)->locks)
            if (kinds >> (*other)->kind & 1 && lock->is_certain &&
                access_lock_excludes(lock->class) &&
                ++map_entry(&counts, (uintptr_t)lock->class)->number > most) {
                best = lock->class;
                most++;
            }
    map_free(&counts);
    return best;
}

static const char MEMBER_CLASS[] = "(struct ";

static bool is_objects_lock(const char *class)
{
    return starts_with(class, MEMBER_CLASS);
}

/* True for a lock of the struct that has the member, or of the object around that. */
static bool is_own_lock(const struct member_use *use, const char *class)
{
    const char *start = is_objects_lock(class) ? class + strlen(MEMBER_CLASS) : NULL;
    struct arena arena = {0};
    uint64_t record = start ? hash_string(0, arena_strndup(&arena, start, strcspn(start, ")"))) : 0;

    arena_free(&arena);
    return record && use_lies_in(use, record);
}

static bool function_has(const struct suspect *suspect, unsigned kinds, const char *lock)
{
    VEC_EACH (other, suspect->others)
        if ((*other)->function == suspect->use->function && kinds >> (*other)->kind & 1 &&
            (!lock || use_lock(&(*other)->locks, lock)))
            return true;
    return false;
}

static const char *name_of(const struct suspect *suspect, const struct member_use *use)
{
    const struct lint *lint = suspect->self->watch.lint;

    return use->name ? use->name : flow_member_name(lint->db, use->thing, lint->arena);
}

static void report(const struct suspect *suspect, const char *message,
                   const struct member_use *other, const char *step, uint64_t fault)
{
    struct lint *lint = suspect->self->watch.lint;
    struct lint_finding finding = {suspect->rule,
                                   code_place_in(suspect->use->function, suspect->use->pos),
                                   message, .fault = fault};

    if (other)
        witness_add(&finding.steps, lint->arena, code_place_in(other->function, other->pos), "%s",
                    step);
    lint_report(lint, &finding);
}

static uint64_t fault_in_function(const struct member_use *use, const char *lock)
{
    return hash_string((uint64_t)use->function->symbol, lock);
}

#define WORDS(...) arena_printf(suspect->self->watch.lint->arena, __VA_ARGS__)

/* Any other lock may shut the same threads out. */
static void judge_write(const struct suspect *suspect)
{
    const struct member_use *use = suspect->use;
    const char *lock =
        WRITES >> use->kind & 1 && !use->locks.count ? usual_lock(suspect, WRITES) : NULL;

    if (!lock || !is_own_lock(use, lock) || !use_is_shared(&suspect->self->uses, use))
        return;
    const struct tally all = count(suspect, WRITES | TESTS, lock),
                       writes = count(suspect, WRITES, lock);

    if (all.held >= LEAST_GUARDED && writes.held >= LEAST_GUARDED_WRITES &&
        all.held + all.held / GUARDED_PER_UNGUARDED >= all.all)
        report(suspect,
               WORDS("'%s' is written without '%s', which is held at nearly all its accesses",
                     name_of(suspect, use), lock),
               writes.example,
               WORDS("it is held here, as at %zu of %zu accesses", all.held, all.all),
               fault_in_function(use, lock));
}

static bool may_hold_one_of(const struct member_use *use, const access_lock_vec *locks)
{
    VEC_EACH (lock, locks)
        if (access_lock_excludes(lock->class) &&
            (use_lock(&use->locks, lock->class) || use_lock(&use->callers_locks, lock->class)))
            return true;
    return false;
}

static bool shares_a_lock(const struct member_use *a, const struct member_use *b)
{
    return may_hold_one_of(a, &b->locks) || may_hold_one_of(b, &a->locks);
}

static const char *first_lock(const struct member_use *use)
{
    VEC_EACH (lock, &use->locks)
        if (access_lock_excludes(lock->class) && lock->is_certain && *lock->class)
            return lock->class;
    return NULL;
}

/* Two functions each test the member and then change it, and each counts on its own lock for that.
 */
static void judge_two_locks(const struct suspect *suspect)
{
    const struct member_use *use = suspect->use;
    const char *mine = WRITES >> use->kind & 1 ? first_lock(use) : NULL;

    if (!mine || !is_objects_lock(mine) || !use_is_direct(use) || !use->takes_lock ||
        use->is_pointer || !function_has(suspect, TESTS, mine))
        return;
    VEC_EACH (lock, &use->locks)
        if (is_own_lock(use, lock->class))
            return;
    VEC_EACH (other, suspect->others)
        VEC_EACH (lock, &(*other)->locks)
            if (WRITES >> (*other)->kind & 1 && is_own_lock(*other, lock->class) &&
                use_is_direct(*other) && (*other)->takes_lock && !shares_a_lock(use, *other) &&
                function_has(&(struct suspect){.use = *other, suspect->others}, TESTS,
                             lock->class) &&
                use_is_shared(&suspect->self->uses, use) &&
                use_is_shared(&suspect->self->uses, *other)) {
                report(suspect,
                       WORDS("'%s' is tested and changed under '%s' here, and under '%s' elsewhere",
                             name_of(suspect, use), mine, lock->class),
                       *other, "it is changed here, with no lock in common", (uint64_t)use->thing);
                return;
            }
}

/* A flag that nothing tests is a part of a message or a command. */
static bool is_tested(const struct suspect *suspect, const struct member_use *use)
{
    const use_list *all = map_get(&suspect->self->uses.by_thing, (uint64_t)use->thing);

    VEC_EACH (other, all)
        if (TESTS >> (*other)->kind & 1)
            return true;
    return false;
}

static void judge_bit_field(const struct suspect *suspect)
{
    const struct member_use *use = suspect->use;
    const use_list *neighbours = use->kind == USE_STORES && use->byte
                                     ? map_get(&suspect->self->uses.by_byte, use->byte)
                                     : NULL;
    const char *lock = neighbours ? first_lock(use) : NULL;

    if (!lock || !is_objects_lock(lock) || use_may_be_of_local(&suspect->self->uses, use) ||
        !use_is_shared(&suspect->self->uses, use))
        return;
    VEC_EACH (other, neighbours)
        if ((*other)->thing != use->thing && (use_is_direct(use) || use_is_direct(*other)) &&
            (*other)->function != use->function && !shares_a_lock(use, *other) &&
            is_tested(suspect, use) && is_tested(suspect, *other) &&
            use_interrupts(&suspect->self->uses, *other)) {
            report(suspect,
                   WORDS("'%s' is written under '%s', and '%s' in the same byte without it",
                         name_of(suspect, use), lock, name_of(suspect, *other)),
                   *other, "this store writes the whole byte back", use->byte);
            return;
        }
}

/* By a lock that is not known, by one without an owner such as RCU, or by one that an addition has.
 */
static bool is_guarded_otherwise(const struct suspect *suspect)
{
    VEC_EACH (lock, &suspect->use->locks)
        if (!access_lock_excludes(lock->class))
            return true;
    VEC_EACH (other, suspect->others)
        if ((*other)->function != suspect->use->function &&
            may_hold_one_of(*other, &suspect->use->locks))
            return true;
    return false;
}

/* Whoever empties a list without its lock is tearing it down. */
static void judge_walk(const struct suspect *suspect)
{
    const struct member_use *use = suspect->use;
    const char *lock = use->kind == USE_WALKS && !is_guarded_otherwise(suspect)
                           ? usual_lock(suspect, 1 << USE_ENLISTS | 1 << USE_WALKS)
                           : NULL;

    if (!lock || use_lock(&use->locks, lock) || (use->whole && !is_own_lock(use, lock)) ||
        use_may_empty_list(&suspect->self->uses, use) || !use_is_shared(&suspect->self->uses, use))
        return;
    const struct tally adds = count(suspect, 1 << USE_ENLISTS, lock),
                       walks = count(suspect, 1 << USE_WALKS, lock);

    if (adds.held == adds.all && (adds.held || walks.held >= LEAST_GUARDED_WRITES) &&
        (2 * walks.held > walks.all || (use->starts_loop && walks.all - walks.held == 1)))
        report(suspect,
               WORDS("the list '%s' is walked without '%s', which guards it elsewhere",
                     name_of(suspect, use), lock),
               adds.held ? adds.example : walks.example, "it is held here",
               hash_number((uint64_t)use->function->symbol, (uint64_t)use->thing));
}

/* No two objects have one lock. */
static void judge_static_list(const struct suspect *suspect)
{
    const struct member_use *use = suspect->use;

    if (use->kind != USE_ENLISTS || !use->name || !first_lock(use))
        return;
    VEC_EACH (other, suspect->others)
        if ((*other)->function != use->function)
            return;
    VEC_EACH (lock, &use->locks)
        if (access_lock_excludes(lock->class) && !is_objects_lock(lock->class))
            return;
    if (function_has(suspect, 1 << USE_WALKS, NULL))
        report(suspect,
               WORDS("all callers share the static list '%s', and '%s' is one object's lock",
                     use->name, first_lock(use)),
               NULL, NULL, (uint64_t)use->thing);
}

static void judge_early_test(const struct suspect *suspect)
{
    const struct member_use *use = suspect->use;
    const char *lock =
        use->kind == USE_TESTS_EARLY && !use->is_pointer ? usual_lock(suspect, WRITES) : NULL;

    if (!lock || !use_lock(&use->later_locks, lock) || first_lock(use) ||
        function_has(suspect, TESTS | WRITES, lock))
        return;
    const struct tally writes = count(suspect, WRITES, lock), tests = count(suspect, TESTS, lock);

    if (writes.held >= LEAST_GUARDED_WRITES && 2 * writes.held > writes.all &&
        tests.held >= LEAST_TESTS && use_is_shared(&suspect->self->uses, use))
        report(suspect,
               WORDS("'%s' is tested just before '%s' is taken, and not again under it",
                     name_of(suspect, use), lock),
               writes.example, "it is changed here, under that lock", fault_in_function(use, lock));
}

/* User space can call it at any time, and no caller of its own has made sure of anything. */
static bool is_entry(const struct guards *self, const struct function *function)
{
    VEC_EACH (edge, &function->callers)
        if ((*edge)->kind == EDGE_DIRECT)
            return false;
    VEC_EACH (holding, &function->holders)
        if (strings_include(&self->entry_tables, (*holding)->owner_name))
            return true;
    return false;
}

/* Another member may say that the pointer stays. */
static bool tests_its_struct(const struct suspect *suspect)
{
    const struct member_use *use = suspect->use;

    for (const struct member_use *other = use;
         other >= suspect->self->uses.all.items && other->function == use->function; other--)
        if (TESTS >> other->kind & 1 && other->owner == use->owner)
            return true;
    return false;
}

static void judge_cleared(const struct suspect *suspect)
{
    const struct member_use *use = suspect->use;

    if (use->kind != USE_FOLLOWS || use->locks.count || !is_entry(suspect->self, use->function) ||
        tests_its_struct(suspect))
        return;
    VEC_EACH (clear, suspect->others)
        VEC_EACH (lock, &(*clear)->locks)
            if ((*clear)->kind == USE_CLEARS && is_own_lock(use, lock->class) &&
                count(suspect, TESTS, lock->class).held >= LEAST_TESTS &&
                use_is_shared(&suspect->self->uses, use) &&
                use_is_shared(&suspect->self->uses, *clear)) {
                report(suspect,
                       WORDS("'%s' is followed without '%s', under which it is cleared",
                             name_of(suspect, use), lock->class),
                       *clear, "it becomes NULL here", fault_in_function(use, lock->class));
                return;
            }
}

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {"check",     "owners", "owner_members", "enlists",
                                       "withdraws", "links",  "entries",       NULL};
    static const char *const CHECKS[] = {
        "usual-lock",   "two-locks",   "bit-fields",       "list-walks",
        "static-lists", "early-tests", "cleared-pointers", NULL};
    static judge *const JUDGES[] = {judge_write,  judge_two_locks,   judge_bit_field,
                                    judge_walk,   judge_static_list, judge_early_test,
                                    judge_cleared};
    struct guards *self = context;
    struct use_settings *settings = &self->settings;
    struct arena *arena = self->watch.lint->arena;
    const struct yaml_node *node = rule->settings;
    int check = 0;

    if (!yaml_check_keys(node, KEYS, err) ||
        !yaml_choice(yaml_get(node, "check"), CHECKS, &check, err))
        return false;
    VEC_PUSH_IN(arena, &self->rules, (struct guard_rule){rule, JUDGES[check]});
    return watch_read_operation(&self->watch, node, "owners", &settings->owns, err) &&
           watch_read_operation(&self->watch, node, "enlists", &settings->enlists, err) &&
           watch_read_operation(&self->watch, node, "withdraws", &settings->withdraws, err) &&
           members_read(yaml_get(node, "owner_members"), arena, &settings->owner_members, err) &&
           yaml_strings(yaml_get(node, "entries"), arena, &self->entry_tables, err) &&
           members_read(yaml_get(node, "links"), arena, &settings->links, err);
}

static void survey(void *self, struct task *task)
{
    member_uses_survey(self, &((const struct guards *)self)->settings, task);
}

static void check(void *context)
{
    struct guards *self = context;

    member_uses_load(&self->uses, self->watch.lint);
    VEC_EACH (use, &self->uses.all)
        VEC_EACH (rule, &self->rules)
            if (rule->rule->is_on)
                rule->judge(&(struct suspect){self, rule->rule, use,
                                              map_get(&self->uses.by_thing, (uint64_t)use->thing)});
    member_uses_free(&self->uses);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct guards), .read = read_rule};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker guarded_member_checker = {WATCH_CHECKER("guarded-member"),
                                                    .survey = survey, .check = check};
