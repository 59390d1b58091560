#include "lint/context/survey.h"

#include <string.h>

#include "base/hash.h"
#include "ir/walk.h"
#include "lint/context/balance.h"
#include "lint/context/call_set.h"
#include "lint/context/local_locks.h"

const char *const SURVEY_TABLES[] = {"handlers", "lock_destroyers", "lock_types", "assumptions",
                                     NULL};

enum {
    LIKELY_TARGETS = 2
};

static bool read_names(struct lint *lint, const char *table, string_vec *names, struct error *err)
{
    lint_row_vec rows = lint_table(lint, table);

    VEC_EACH (row, &rows)
        if (!yaml_strings(*row, lint->arena, names, err))
            return false;
    return true;
}

bool read_survey_tables(struct lint *lint, struct lock_survey *survey, struct error *err)
{
    return read_names(lint, "lock_destroyers", &survey->lock_destroyers, err) &&
           read_names(lint, "lock_types", &survey->lock_types, err) &&
           assumptions_read(lint, &survey->assumptions, err) &&
           handler_kinds_read(lint, &survey->handlers, err);
}

struct node *next_node(const struct lock_survey *survey, struct node *after)
{
    struct node *node = after ? after + 1 : survey->nodes;

    while (node < survey->nodes + survey->node_count && !node->body)
        node++;
    return node < survey->nodes + survey->node_count ? node : NULL;
}

struct site *site_of_call(const struct lock_survey *survey, const struct ir_insn *insn)
{
    return map_get(&survey->sites, (uintptr_t)insn);
}

struct site *site_passing(const struct lock_survey *survey, const struct edge *edge)
{
    const struct node *caller = node_of(survey, edge->caller);

    if (!edge->passes_context || (edge->is_per_object && edge->kind == EDGE_POINTER) ||
        edge->site >= caller->site_count || !node_of(survey, edge->callee)->body)
        return NULL;
    return &caller->sites[edge->site];
}

static bool is_open_member(const struct lock_survey *survey, const struct ir_call *call)
{
    const struct ir_expr *pointer = ir_strip_casts(call->callee);
    const struct api_callback *callback =
        pointer->kind == IR_MEMBER && pointer->field->owner
            ? model_callback(survey->lint.model, survey->lint.world, pointer->field->owner,
                             pointer->field->name)
            : NULL;

    return callback && callback->is_open;
}

struct site *site_followed(const struct lock_survey *survey, const struct edge *edge)
{
    struct site *site = site_passing(survey, edge);

    if (!site || edge->kind == EDGE_DIRECT)
        return site;
    bool is_at_home = node_of(survey, edge->callee)->folder == site->node->folder;

    if (edge->kind != EDGE_POINTER)
        return is_at_home || !site->targets_at_home ? site : NULL;
    if (site->targets_at_home ? !is_at_home || site->targets_at_home > LIKELY_TARGETS
                              : site->edge_count > LIKELY_TARGETS)
        return NULL;
    return is_open_member(survey, site->insn->call) ? NULL : site;
}

const struct function *site_callee(const struct site *site)
{
    for (uint32_t i = 0; i < site->edge_count; i++)
        if (site->edges[i].kind == EDGE_DIRECT)
            return site->edges[i].callee;
    return NULL;
}

const struct registration *node_registration(const struct node *node, const char *member)
{
    VEC_EACH (registration, &node->registrations)
        if (strcmp(registration->member, member) == 0)
            return registration;
    return NULL;
}

lock_class class_named(const struct lock_survey *survey, const char *name, const struct node *user)
{
    VEC_EACH (kind, &survey->handlers)
        if (kind->lock && strcmp(kind->lock, name) == 0)
            return hash_string(user->folder, name);
    return hash_string(0, name);
}

struct lock_use lock_use_of(const struct lock_survey *survey, const struct lock *lock,
                            const struct node *user, struct arena *arena)
{
    struct lock_use use = {.text = arena_strdup(arena, lock->text ? lock->text : "a lock"),
                           .kind = lock->kind,
                           .is_shared = lock->is_shared,
                           .is_try = lock->is_try,
                           .site = lock->call_index};

    use.name = use.text + (use.text[0] == '&');
    if (lock->place.root == PLACE_NAMED) {
        use.class = hash_string(0, use.name);
    } else if (lock->place.root == PLACE_GLOBAL && !lock->place.load_count &&
               (!lock->owner || lock->is_global)) {
        /* Two globals of one type, such as two xarrays, are two classes. */
        use.class =
            hash_number(hash_string(0, lock->member ? lock->member : ""), (uint64_t)lock->place.id);
    } else if (lock->owner) {
        use.name = arena_printf(arena, "%s.%s", lock->owner, lock->member);
        use.class = class_named(survey, use.name, user);
        use.is_wrapped = name_matches(lock->owner, &survey->lock_types);
    }
    return use;
}

struct lock_use handler_lock(const struct lock_survey *survey, const struct handler_kind *kind,
                             const struct node *user)
{
    const char *dot = strrchr(kind->lock, '.');

    return (struct lock_use){.class = class_named(survey, kind->lock, user),
                             .name = kind->lock,
                             .text = dot ? dot + 1 : kind->lock,
                             .kind = LOCK_MUTEX};
}

const struct lock_use *find_class(const lock_use_vec *locks, lock_class class)
{
    VEC_EACH (lock, locks)
        if (lock->class == class && !lock->is_release)
            return lock;
    return NULL;
}

bool is_stray(const struct lock_survey *survey, const struct node *holder,
              const struct lock_use *lock)
{
    const struct site *site = &holder->sites[lock->site];

    for (uint32_t i = 0; i < site->edge_count; i++)
        if (node_of(survey, site->edges[i].callee)->strays.count)
            return true;
    return false;
}

bool is_forgotten(const struct node *holder, const struct lock_use *lock)
{
    VEC_EACH (site, &holder->strays)
        if (*site == lock->site)
            return true;
    return false;
}

bool read_lock_kinds(const struct yaml_node *node, unsigned *kinds, struct error *err)
{
    int kind = 0;

    if (node && node->kind == YAML_TEXT) {
        if (!yaml_choice(node, lock_kind_names, &kind, err))
            return false;
        *kinds |= 1U << kind;
        return true;
    }
    if (node && !yaml_expect(node, YAML_LIST, err))
        return false;
    YAML_EACH (item, node) {
        if (!yaml_choice(item, lock_kind_names, &kind, err))
            return false;
        *kinds |= 1U << kind;
    }
    return true;
}

static void relate_to_handlers(const struct lock_survey *survey, struct site *site)
{
    const char *name = callee_name(site->insn->call);

    VEC_EACH (kind, &survey->handlers) {
        for (enum handler_relation relation = 0; relation < HANDLER_RELATION_COUNT; relation++) {
            VEC_EACH (candidate, &kind->calls[relation]) {
                if (strcmp(*candidate, name) == 0 && site->insn->call->arg_count) {
                    site->handler = kind;
                    site->relation = relation;
                }
            }
        }
    }
}

static void list_sites(void *context, struct lint_visit *visit)
{
    struct lock_survey *survey = context;
    struct node *node = node_of(survey, visit->function->function);
    const struct ir_body *body = visit->function->body;
    const struct edge *edge = node->function->calls.items;
    const struct edge *end = edge ? edge + node->function->calls.count : NULL;
    const struct api_function *own =
        model_function(survey->lint.model, survey->lint.world, body->name);
    uint32_t count = 0;

    /* What a lock primitive does is in the model, and not in its body. */
    if (own && own->locks.count)
        return;
    node->body = body;
    for (uint32_t i = 0; i < body->block_count; i++)
        for (uint32_t j = 0; j < body->blocks[i].insn_count; j++)
            count += body->blocks[i].insns[j].kind == IR_CALL;
    node->sites = ARENA_ARRAY(&survey->thread_arenas[visit->thread], struct site, count);
    for (uint32_t i = 0; i < body->reachable_count; i++) {
        for (uint32_t j = 0; j < body->blocks[i].insn_count; j++) {
            const struct ir_insn *insn = &body->blocks[i].insns[j];
            struct site *site = &node->sites[node->site_count];

            if (insn->kind != IR_CALL)
                continue;
            *site =
                (struct site){.insn = insn,
                              .api = model_call(survey->lint.model, survey->lint.world, insn->call),
                              .node = node,
                              .block = i,
                              .edges = edge};
            for (; edge != end && edge->site == node->site_count; edge++) {
                site->edge_count++;
                site->targets_at_home += node_of(survey, edge->callee)->folder == node->folder;
            }
            site->assumption = assumption_for_call(&survey->assumptions, callee_name(insn->call));
            relate_to_handlers(survey, site);
            node->site_count++;
        }
    }
}

static void add_registrations(struct lock_survey *survey)
{
    VEC_EACH (holding, program_holdings(survey->lint.program)) {
        const struct function *function = program_find(survey->lint.program, holding->function);

        if (!function || !holding->owner_name)
            continue;
        const char *member =
            arena_printf(&survey->arena, "%s.%s", holding->owner_name, holding->member_name);

        for (; function; function = function->variant)
            if (!node_registration(node_of(survey, function), member))
                VEC_PUSH_IN(&survey->arena, &node_of(survey, function)->registrations,
                            (struct registration){member, holding});
    }
}

static void *make_survey(struct lint *lint)
{
    const function_vec *functions = program_functions(lint->program);
    struct lock_survey *survey = xcalloc(1, sizeof *survey);
    struct error already_reported;

    survey->lint = *lint;
    survey->lint.arena = &survey->arena;
    read_survey_tables(&survey->lint, survey, &already_reported);
    survey->thread_arenas = ARENA_ARRAY(&survey->arena, struct arena, lint->threads);
    survey->node_count = functions->count;
    survey->nodes = ARENA_ARRAY(&survey->arena, struct node, functions->count);
    VEC_EACH (function, functions)
        *node_of(survey, function) =
            (struct node){.function = function, .folder = function_folder(function)};
    lint_each_function(lint, list_sites, survey);
    NODE_EACH (node, survey)
        SITE_EACH (site, node)
            map_put(&survey->sites, (uintptr_t)site->insn, site);
    add_registrations(survey);
    find_local_locks(survey);
    judge_balance(survey);
    return survey;
}

static void free_survey(void *shared)
{
    struct lock_survey *survey = shared;

    for (unsigned i = 0; i < survey->lint.threads; i++)
        arena_free(&survey->thread_arenas[i]);
    map_free(&survey->sites);
    arena_free(&survey->arena);
    free(survey);
}

const struct lock_survey *lock_survey_of(struct lint *lint)
{
    static const struct lint_shared SURVEY = {make_survey, free_survey};

    return lint_shared(lint, &SURVEY);
}
