#include "indexer/pch/plan.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "indexer/flags.h"
#include "indexer/mentions.h"
#include "indexer/pch/scan.h"

/* Headers that suit one subsystem are a burden to another, so chains serve about this many units.
 */
enum {
    AREA_MIN_UNITS = 150,
    AREA_MAX_UNITS = 600,
};

struct member {
    const struct unit_command *command;
    struct pch **chosen;
    string_vec headers;
    uint64_t group;
    const char *folder; /* interned, with a last slash */
};

struct planner {
    const struct project *project;
    pch_vec planned;
    struct arena *arena;
};

struct span {
    struct member *first;
    size_t count;
};

/* What a level takes: headers that at least this many units, in this many folders, include. */
struct demand {
    size_t units, folders;
    bool takes_quoted;
};

struct tally {
    size_t units, folders;
    const char *last_folder;
};

static bool is_includer_flag(const struct planner *planner, const char *flag)
{
    return flag_sets_any_of(flag, &planner->project->includer_macros);
}

static bool is_adjustable(const char *flag)
{
    return flag_macro_length(flag) || flag_include_folder(flag);
}

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    if (a->group != b->group)
        return COMPARE(a->group, b->group);
    return a->folder != b->folder ? strcmp(a->folder, b->folder) : COMPARE(a->chosen, b->chosen);
}

static bool holds(const struct pch *pch, const char *header)
{
    for (; pch; pch = pch->parent)
        if (has_flag(&pch->headers, header))
            return true;
    return false;
}

/* Returns `parent` if there is nothing to add to it. */
static struct pch *add_level(struct planner *planner, struct span span, struct pch *parent,
                             const string_vec *flags, struct demand demand)
{
    struct arena scratch = {0};
    struct map tallies = {0};
    string_vec order = {0};
    for (const struct member *member = span.first; member < span.first + span.count; member++) {
        VEC_EACH (header, &member->headers) {
            struct map_entry *entry = map_entry(&tallies, (uintptr_t)*header);
            if (!entry->value) {
                entry->value = ARENA_NEW(&scratch, struct tally);
                VEC_PUSH_IN(&scratch, &order, *header);
            }
            struct tally *tally = entry->value;
            tally->units++;
            tally->folders += tally->last_folder != member->folder;
            tally->last_folder = member->folder;
        }
    }

    struct pch pch = {.parent = parent, .flags = *flags};
    uint64_t hash = parent ? parent->key : 0;
    VEC_EACH (header, &order) {
        const struct tally *tally = map_get(&tallies, (uintptr_t)*header);
        if (tally->units >= demand.units && tally->units >= PCH_MIN_USERS &&
            tally->folders >= demand.folders && (demand.takes_quoted || **header == '<') &&
            !holds(parent, *header)) {
            VEC_PUSH_IN(planner->arena, &pch.headers, arena_strdup(planner->arena, *header));
            hash = hash_string(hash, *header);
        }
    }
    map_free(&tallies);
    arena_free(&scratch);
    if (!pch.headers.count)
        return parent;
    VEC_EACH (flag, flags)
        hash = hash_string(hash, *flag);
    pch.key = hash_to_id(hash);
    VEC_PUSH_IN(planner->arena, &planner->planned, arena_copy(planner->arena, &pch, sizeof pch));
    return VEC_LAST(&planner->planned);
}

/* `model`'s flags that over `share` of the span have. Macros that are each unit's own get a value
 * that marks them. */
static string_vec shared_flags(struct planner *planner, struct span span,
                               const struct member *model, size_t share)
{
    string_vec shared = {0};
    VEC_EACH (flag, &model->command->flags) {
        if (is_includer_flag(planner, *flag)) {
            VEC_PUSH_IN(planner->arena, &shared,
                        arena_printf(planner->arena, "-D%.*s=\"<includer>\"",
                                     (int)flag_macro_length(*flag), *flag + 2));
            continue;
        }
        size_t count = 0;
        for (size_t i = 0; i < span.count && count <= share; i++)
            count += !is_adjustable(*flag) || has_flag(&span.first[i].command->flags, *flag);
        if (count > share)
            VEC_PUSH_IN(planner->arena, &shared, *flag);
    }
    return shared;
}

/* The unit must have these flags, in this order; what else it has is checked when it is parsed. */
static bool fits(const struct planner *planner, const struct member *member,
                 const string_vec *flags)
{
    const string_vec *own = &member->command->flags;
    size_t next = 0;
    VEC_EACH (flag, flags) {
        if (is_includer_flag(planner, *flag))
            continue;
        while (next < own->count && strcmp(own->items[next], *flag) != 0)
            next++;
        if (next++ >= own->count)
            return false;
    }
    return true;
}

/* Moves the members that fit to the front, keeping the order, and returns them. */
static struct span take_fitting(struct planner *planner, struct span span, const string_vec *flags)
{
    VEC(struct member) others = {0};
    size_t count = 0;
    for (size_t i = 0; i < span.count; i++) {
        if (fits(planner, &span.first[i], flags))
            span.first[count++] = span.first[i];
        else
            VEC_PUSH(&others, span.first[i]);
    }
    for (size_t i = 0; i < others.count; i++)
        span.first[count + i] = others.items[i];
    VEC_FREE(&others);
    return (struct span){span.first, count};
}

static void plan_folder(struct planner *planner, struct span span, struct pch *parent)
{
    string_vec flags = shared_flags(planner, span, span.first, span.count - 1);
    struct span fitting = take_fitting(planner, span, &flags);
    struct pch *pch = add_level(planner, fitting, parent, &flags,
                                (struct demand){.units = span.count / 4, .takes_quoted = true});
    for (size_t i = 0; i < span.count; i++)
        *span.first[i].chosen = i < fitting.count ? pch : parent;
}

static void plan_chain(struct planner *planner, struct span span, const string_vec *flags)
{
    struct pch *pch =
        add_level(planner, span, NULL, flags, (struct demand){span.count / 4, 2, false});
    pch = add_level(planner, span, pch, flags, (struct demand){span.count / 50, 3, false});
    for (size_t start = 0, end = 0; start < span.count; start = end) {
        while (end < span.count && span.first[end].folder == span.first[start].folder)
            end++;
        plan_folder(planner, (struct span){span.first + start, end - start}, pch);
    }
}

/* Members whose flags differ only in macros and folders: the majority's first, then the rest's. */
static void plan_group(struct planner *planner, struct span span)
{
    while (span.count >= PCH_MIN_USERS) {
        const struct member *model = &span.first[span.count / 2];
        string_vec flags = shared_flags(planner, span, model, span.count / 2);
        struct span fitting = take_fitting(planner, span, &flags);
        plan_chain(planner, fitting, &flags);
        span = (struct span){span.first + fitting.count, span.count - fitting.count};
    }
}

static size_t shared_depth(const char *a, const char *b)
{
    size_t depth = 0;
    for (; *a && *a == *b; a++, b++)
        depth += *a == '/';
    return *a == *b ? SIZE_MAX : depth;
}

/* How many members to take before the border between folders that lies highest in the tree. */
static size_t first_area(struct span span)
{
    size_t best = span.count, best_depth = SIZE_MAX;
    for (size_t i = AREA_MIN_UNITS; span.count > AREA_MAX_UNITS && i < span.count; i++) {
        if (i > AREA_MAX_UNITS && best < span.count)
            break;
        size_t depth = shared_depth(span.first[i - 1].folder, span.first[i].folder);
        if (depth < SIZE_MAX && depth <= best_depth) {
            best = i;
            best_depth = depth;
        }
    }
    return best;
}

/* A macro that the shared headers test, like DEBUG, needs a chain of its own. */
static uint64_t group_of(const struct planner *planner, const struct scanner *scanner,
                         const string_vec *flags)
{
    uint64_t group = 0;
    VEC_EACH (flag, flags) {
        size_t length = flag_macro_length(*flag);
        bool is_tested = length && map_find(&scanner->tested, name_hash(*flag + 2, length));
        if (!is_adjustable(*flag) || (is_tested && !is_includer_flag(planner, *flag)))
            group = hash_string(group, *flag);
    }
    return group;
}

pch_vec plan_pchs(const struct project *project, struct pch **chosen, struct arena *arena)
{
    struct planner planner = {.project = project, .arena = arena};
    struct scanner scanner = {0};
    VEC(struct member) members = {0};
    VEC_EACH (command, &project->units) {
        struct member member = {.command = command, .chosen = chosen++};
        const char *folder =
            arena_strndup(&scanner.arena, command->path, path_base(command->path) - command->path);
        member.folder = strmap_entry(&scanner.spellings, folder)->key;
        *member.chosen = NULL;
        if (scan_unit(&scanner, command, &member.headers))
            VEC_PUSH(&members, member);
    }
    VEC_EACH (member, &members)
        member->group = group_of(&planner, &scanner, &member->command->flags);
    VEC_SORT(&members, compare_members);

    for (size_t start = 0, end = 0; start < members.count; start = end) {
        while (end < members.count && members.items[end].group == members.items[start].group)
            end++;
        struct span group = {members.items + start, end - start};
        for (size_t count; group.count; group.first += count, group.count -= count) {
            count = first_area(group);
            plan_group(&planner, (struct span){group.first, count});
        }
    }
    VEC_FREE(&members);
    scanner_free(&scanner);
    return planner.planned;
}
