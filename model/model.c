/* Loads rule files into a table of names for each world. */
#include "model/model.h"

#include <string.h>

#include "base/assets.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/strbuf.h"
#include "ir/walk.h"
#include "model/api_reader.h"

/* Members are found by member_key(). */
struct tables {
    struct name_table functions;
    api_callback_vec queued;
    string_vec signs;
    struct map member_functions, callbacks, units, user_data;
};

struct model {
    struct arena arena;
    model_document_vec documents;
    struct tables worlds[WORLD_COUNT];
    uint64_t hash, user_hash;
    VEC(const struct api_function *) entries;
};

static const char *const SECTIONS[] = {"applies_to", "functions", "callbacks", "units", "user_data",
                                       "signs",      "rules",     "tables",    NULL};
/* Those that the analysis reads, besides a part of `functions`. */
static const char *const API_SECTIONS[] = {"callbacks", "units", "user_data", "signs"};

static uint64_t member_key(const char *owner, const char *member)
{
    return hash_string(hash_string(0, owner ? owner : ""), member);
}

/* For `struct_name.member`, or a plain name. */
static uint64_t dotted_key(const char *name, struct arena *arena)
{
    const char *dot = strrchr(name, '.');

    return dot ? member_key(arena_strndup(arena, name, (size_t)(dot - name)), dot + 1)
               : member_key(NULL, name);
}

static bool read_names(const struct yaml_node *entry, const char *key, struct arena *arena,
                       string_vec *names, struct error *err)
{
    return yaml_expect(entry, YAML_MAP, err) && yaml_require(entry, key, err) &&
           yaml_strings(yaml_get(entry, key), arena, names, err) &&
           (names->count || yaml_error(entry, err, "'%s' is empty", key));
}

static struct api_function *function_named(struct tables *tables, const char *name,
                                           struct arena *arena)
{
    void **slot = name_table_slot(&tables->functions, name);

    if (*slot)
        return *slot;
    struct api_function *function = *slot = api_function_new(arena, name);
    const char *open = strchr(name, '(');

    if (open && ends_with(name, ")")) {
        struct api_function *general =
            function_named(tables, arena_strndup(arena, name, (size_t)(open - name)), arena);

        bool is_last = starts_with(open, "(..., ");
        const char *written = open + (is_last ? strlen("(..., ") : 1);

        VEC_PUSH_IN(arena, &general->special_cases,
                    (struct api_special_case){arena_strndup(arena, written, strlen(written) - 1),
                                              is_last, function});
    } else if (strchr(name, '.') && !ends_with(name, "*")) {
        map_put(&tables->member_functions, dotted_key(name, arena), function);
    }
    return function;
}

static bool add_functions(const struct yaml_node *section, struct tables *tables,
                          struct arena *arena, struct error *err)
{
    if (!yaml_expect(section, YAML_LIST, err))
        return false;
    YAML_EACH (entry, section) {
        string_vec names = {0};

        if (!read_names(entry, "names", arena, &names, err) || !api_check_entry(entry, err))
            return false;
        if (api_is_for_lint_only(entry))
            continue;
        VEC_EACH (name, &names)
            if (!api_read_function(entry, function_named(tables, *name, arena), arena, err))
                return false;
    }
    return true;
}

static struct api_callback *callback_named(struct tables *tables, const char *name,
                                           struct arena *arena)
{
    struct map_entry *entry = map_entry(&tables->callbacks, dotted_key(name, arena));

    if (!entry->value) {
        struct api_callback *callback = entry->value = ARENA_NEW(arena, struct api_callback);
        const char *dot = strrchr(name, '.');

        callback->owner = arena_strndup(arena, name, (size_t)(dot - name));
        callback->member = dot + 1;
    }
    return entry->value;
}

static bool add_callbacks(const struct yaml_node *section, struct tables *tables,
                          struct arena *arena, struct error *err)
{
    if (!yaml_expect(section, YAML_LIST, err))
        return false;
    YAML_EACH (entry, section) {
        string_vec names = {0};

        if (!read_names(entry, "members", arena, &names, err))
            return false;
        VEC_EACH (name, &names) {
            if (!member_check(yaml_get(entry, "members"), *name, err))
                return false;
            struct api_callback *callback = callback_named(tables, *name, arena);
            bool was_queued = callback->choices.count > 0;

            if (!api_read_callback(entry, callback, arena, err))
                return false;
            if (callback->choices.count && !was_queued)
                VEC_PUSH_IN(arena, &tables->queued, callback);
        }
    }
    return true;
}

static bool add_units(const struct yaml_node *section, struct tables *tables, struct arena *arena,
                      struct error *err)
{
    if (!yaml_check_keys(section, api_unit_names, err))
        return false;
    for (enum api_unit unit = UNIT_NONE; unit < UNIT_COUNT; unit++) {
        string_vec names = {0};

        if (!yaml_strings(yaml_get(section, api_unit_names[unit]), arena, &names, err))
            return false;
        VEC_EACH (name, &names)
            map_entry(&tables->units, dotted_key(*name, arena))->number = unit;
    }
    return true;
}

static bool add_user_data(const struct yaml_node *section, struct tables *tables,
                          struct arena *arena, struct error *err)
{
    string_vec names = {0};

    if (!yaml_strings(section, arena, &names, err))
        return false;
    VEC_EACH (name, &names) {
        if (!member_check(section, *name, err))
            return false;
        map_add(&tables->user_data, dotted_key(*name, arena));
    }
    return true;
}

static uint64_t hash_node(uint64_t hash, const struct yaml_node *node)
{
    hash = hash_string(hash_number(hash, node->count), node->key ? node->key : "");
    if (node->kind == YAML_TEXT)
        return hash_string(hash, node->text);
    YAML_EACH (item, node)
        hash = hash_node(hash, item);
    return hash;
}

static uint64_t hash_functions(uint64_t hash, const struct yaml_node *section)
{
    YAML_EACH (entry, section)
        YAML_EACH (value, entry)
            if (!api_is_for_lint_only(entry) && !api_is_lint_key(value->key))
                hash = hash_node(hash, value);
    return hash;
}

static void hash_document(struct model *model, const struct yaml_node *root)
{
    uint64_t hash = hash_functions(0, yaml_get(root, "functions"));

    for (size_t i = 0; i < COUNT_OF(API_SECTIONS); i++)
        if (yaml_get(root, API_SECTIONS[i]))
            hash = hash_node(hash, yaml_get(root, API_SECTIONS[i]));
    if (hash && yaml_get(root, "applies_to"))
        hash = hash_node(hash, yaml_get(root, "applies_to"));
    if (hash)
        model->hash = hash_number(model->hash, hash);
}

static bool add_document(struct model *model, const struct rule_file *file, bool is_built_in,
                         struct error *err)
{
    static const char *const WORLDS[] = {"kernel", "user", "both", NULL};
    struct arena *arena = &model->arena;
    const struct yaml_node *root = yaml_parse(file->path, file->text, file->length, arena, err);
    struct model_document document = {.root = root, .is_built_in = is_built_in};
    int applies_to = WORLD_COUNT;

    if (!root || !yaml_check_keys(root, SECTIONS, err) ||
        !yaml_choice(yaml_get(root, "applies_to"), WORLDS, &applies_to, err))
        return false;
    for (int world = 0; world < WORLD_COUNT; world++) {
        struct tables *tables = &model->worlds[world];

        document.applies_to[world] = applies_to == world || applies_to == WORLD_COUNT;
        if (document.applies_to[world] &&
            !(add_functions(yaml_get(root, "functions"), tables, arena, err) &&
              add_callbacks(yaml_get(root, "callbacks"), tables, arena, err) &&
              add_units(yaml_get(root, "units"), tables, arena, err) &&
              add_user_data(yaml_get(root, "user_data"), tables, arena, err) &&
              yaml_strings(yaml_get(root, "signs"), arena, &tables->signs, err)))
            return false;
    }
    hash_document(model, root);
    if (!is_built_in)
        model->user_hash = hash_node(model->user_hash, root);
    VEC_PUSH_IN(arena, &model->documents, document);
    return true;
}

static void number_entry(struct model *model, const struct api_function *function)
{
    VEC_PUSH_IN(&model->arena, &model->entries, function);
    ((struct api_function *)function)->number = (uint32_t)model->entries.count;
    VEC_EACH (special, &function->special_cases)
        number_entry(model, special->function);
}

struct model *model_load(const rule_file_vec *user_files, enum model_scope scope, struct error *err)
{
    struct model *model = xcalloc(1, sizeof *model);
    bool ok = true;

    for (const struct asset *asset = assets; ok && asset->path; asset++) {
        const struct rule_file file = {
            .path = asset->path, .text = asset->text, .length = (size_t)(asset->end - asset->text)};

        if (starts_with(file.path, "rules/api/") ||
            (scope == MODEL_FOR_LINT && starts_with(file.path, "rules/lint/")))
            ok = add_document(model, &file, true, err);
    }
    for (size_t i = 0; ok && user_files && i < user_files->count; i++)
        ok = add_document(model, &user_files->items[i], false, err);
    for (enum world world = 0; ok && world < WORLD_COUNT; world++) {
        STRMAP_EACH (entry, &model->worlds[world].functions.exact)
            number_entry(model, entry->value);
        VEC_EACH (glob, &model->worlds[world].functions.globs)
            number_entry(model, glob->value);
        MAP_EACH (entry, &model->worlds[world].member_functions)
            number_entry(model, entry->value);
    }
    if (ok)
        return model;
    model_free(model);
    return NULL;
}

void model_free(struct model *model)
{
    if (!model)
        return;
    for (int world = 0; world < WORLD_COUNT; world++) {
        struct tables *tables = &model->worlds[world];

        name_table_free(&tables->functions);
        map_free(&tables->member_functions);
        map_free(&tables->callbacks);
        map_free(&tables->units);
        map_free(&tables->user_data);
    }
    arena_free(&model->arena);
    free(model);
}

const model_document_vec *model_documents(const struct model *model)
{
    return &model->documents;
}

uint64_t model_hash(const struct model *model)
{
    return model->hash;
}

uint64_t model_user_hash(const struct model *model)
{
    return model->user_hash;
}

const struct api_function *model_entry(const struct model *model, uint32_t number)
{
    return number ? model->entries.items[number - 1] : NULL;
}

const struct api_function *model_function(const struct model *model, enum world world,
                                          const char *name)
{
    return name_table_find(&model->worlds[world].functions, name);
}

static const struct api_function *direct_call(const struct model *model, enum world world,
                                              const struct ir_call *call, const char *callee)
{
    const struct api_function *macro = call->from_macro && call->written_as
                                           ? model_function(model, world, call->written_as)
                                           : NULL;

    if (macro && strings_include(&macro->calls, callee))
        return macro;
    const struct api_function *function = model_function(model, world, callee);
    if (function || !macro || macro->calls.count)
        return function;
    return macro->is_plumbing || strstr(callee, macro->name) ? macro : NULL;
}

const struct api_function *model_call(const struct model *model, enum world world,
                                      const struct ir_call *call)
{
    const struct ir_expr *callee = ir_strip_casts(call->callee);

    if (callee->kind == IR_MEMBER)
        return map_get(&model->worlds[world].member_functions,
                       member_key(callee->field->owner, callee->field->name));
    if (callee->kind != IR_FUNCTION)
        return NULL;
    const struct api_function *function = direct_call(model, world, call, callee->global->name);
    if (function && call->written_arg_count)
        VEC_EACH (special, &function->special_cases)
            if (strcmp(special->written,
                       call->written_args[special->is_last ? call->written_arg_count - 1 : 0]) == 0)
                return special->function;
    return function;
}

const struct api_callback *model_callback(const struct model *model, enum world world,
                                          const char *owner, const char *member)
{
    const struct map *callbacks = &model->worlds[world].callbacks;
    const struct api_callback *callback = map_get(callbacks, member_key(owner, member));

    return callback ? callback : map_get(callbacks, member_key(owner, "*"));
}

const string_vec *model_signs(const struct model *model, enum world world)
{
    return &model->worlds[world].signs;
}

const api_callback_vec *model_queued_callbacks(const struct model *model, enum world world)
{
    return &model->worlds[world].queued;
}

enum api_unit model_unit(const struct model *model, enum world world, const char *owner,
                         const char *name)
{
    const struct map_entry *unit = map_find(&model->worlds[world].units, member_key(owner, name));

    return unit ? (enum api_unit)unit->number : UNIT_NONE;
}

bool model_is_user_data(const struct model *model, enum world world, const char *owner,
                        const char *member)
{
    const struct map *members = &model->worlds[world].user_data;

    return owner && (map_find(members, member_key(owner, member)) ||
                     map_find(members, member_key(owner, "*")));
}
