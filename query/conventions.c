#include "query/conventions.h"

#include <fnmatch.h>
#include <string.h>

#include "base/assets.h"

static const char BUILT_IN[] = "rules/trace.yaml";

bool globs_match(const string_vec *globs, const char *name)
{
    VEC_EACH (glob, globs)
        if ((**glob == *name || strchr("*?[\\", **glob)) && !fnmatch(*glob, name, 0))
            return true;
    return false;
}

bool name_set_has(const struct name_set *set, const char *name)
{
    return globs_match(&set->globs, name) && !globs_match(&set->exceptions, name);
}

bool is_operations_struct(const struct conventions *conventions, const char *name)
{
    return strcmp(name, conventions->operations_struct) == 0 ||
           globs_match(&conventions->provider_structs, name);
}

const char *convention_for(const struct yaml_node *map, const char *key)
{
    const struct yaml_node *node = yaml_get(map, key);

    return node ? node->text : NULL;
}

struct reading {
    struct arena *arena;
    struct error *err;
};

static bool read_list(struct reading *in, const struct yaml_node *map, const char *key,
                      string_vec *out)
{
    return yaml_strings(yaml_get(map, key), in->arena, out, in->err);
}

static bool read_text(struct reading *in, const struct yaml_node *map, const char *key,
                      const char **out)
{
    return yaml_string(yaml_get(map, key), out, in->err);
}

static bool read_required(struct reading *in, const struct yaml_node *map, const char *key,
                          const char **out)
{
    return yaml_require(map, key, in->err) && read_text(in, map, key, out);
}

static bool read_set(struct reading *in, const struct yaml_node *map, const char *key,
                     struct name_set *out)
{
    return yaml_require(map, key, in->err) && read_list(in, map, key, &out->globs) &&
           read_list(in, map, "except", &out->exceptions);
}

static bool read_text_map(struct reading *in, const struct yaml_node *map, const char *key,
                          const struct yaml_node **out)
{
    *out = yaml_get(map, key);
    if (*out && !yaml_expect(*out, YAML_MAP, in->err))
        return false;
    YAML_EACH (item, *out)
        if (!yaml_expect(item, YAML_TEXT, in->err))
            return false;
    return true;
}

static bool read_drivers(struct reading *in, const struct yaml_node *map, struct conventions *out)
{
    static const char *const KEYS[] = {"ids",     "except",     "member",      "providers",
                                       "headers", "incidental", "kernel_only", NULL};

    if (!yaml_check_keys(map, KEYS, in->err) || !read_set(in, map, "ids", &out->driver_ids) ||
        !read_required(in, map, "member", &out->driver_member))
        return false;
    const char *dot = strrchr(out->driver_member, '.');
    if (!dot)
        return yaml_error(yaml_get(map, "member"), in->err, "expected STRUCT.MEMBER");
    out->operations_struct =
        arena_strndup(in->arena, out->driver_member, (size_t)(dot - out->driver_member));
    return read_list(in, map, "providers", &out->provider_structs) &&
           read_list(in, map, "headers", &out->own_headers) &&
           read_list(in, map, "incidental", &out->incidental) &&
           read_list(in, map, "kernel_only", &out->kernel_only);
}

static bool read_descriptor(struct reading *in, const struct yaml_node *map, struct channel *out)
{
    static const char *const KEYS[] = {"name", "descriptor", "function", "operations", NULL};

    return yaml_check_keys(map, KEYS, in->err) && read_required(in, map, "name", &out->name) &&
           read_text(in, map, "descriptor", &out->descriptor) &&
           read_required(in, map, "function", &out->function) &&
           read_list(in, map, "operations", &out->operations);
}

static bool read_channel(struct reading *in, const struct yaml_node *map, struct channel *out)
{
    static const char *const KEYS[] = {"name",          "commands",   "except", "join",
                                       "handler",       "key",        "table",  "entry",
                                       "destroy_entry", "operations", "needs",  NULL};
    static const char *const JOINS[] = {"value", "name", NULL};
    int join = 0;

    if (!yaml_check_keys(map, KEYS, in->err) || !read_required(in, map, "name", &out->name) ||
        !read_set(in, map, "commands", &out->commands) ||
        !yaml_choice(yaml_get(map, "join"), JOINS, &join, in->err) ||
        !read_text(in, map, "table", &out->table))
        return false;
    out->joins_by_name = join;
    if (out->table && (out->joins_by_name || yaml_get(map, "handler")))
        return yaml_error(map, in->err, "a 'table' is joined by value, and has no 'handler'");
    return (out->table || (read_required(in, map, "handler", &out->handler) &&
                           read_required(in, map, "key", &out->key))) &&
           read_text(in, map, "entry", &out->entry) &&
           read_text(in, map, "destroy_entry", &out->destroy_entry) &&
           read_list(in, map, "operations", &out->operations) &&
           read_text_map(in, map, "needs", &out->needs);
}

static bool read_channels(struct reading *in, const struct yaml_node *list, struct conventions *out)
{
    if (!yaml_expect(list, YAML_LIST, in->err))
        return false;
    YAML_EACH (item, list) {
        struct channel channel = {0};
        if (!(yaml_get(item, "descriptor") ? read_descriptor : read_channel)(in, item, &channel))
            return false;
        VEC_PUSH_IN(in->arena, &out->channels, channel);
    }
    return true;
}

static bool read_objects(struct reading *in, const struct yaml_node *map, struct conventions *out)
{
    static const char *const KEYS[] = {"key", "members", "attribute", "destroyed_by", NULL};
    static const char *const ATTRIBUTE_KEYS[] = {"object", "access", "destroys", NULL};
    const struct yaml_node *attribute = yaml_get(map, "attribute");

    if (!yaml_check_keys(map, KEYS, in->err) || !read_required(in, map, "key", &out->object_key) ||
        !read_list(in, map, "members", &out->object_members) ||
        !read_list(in, map, "destroyed_by", &out->destroyed_by))
        return false;
    return !attribute || (yaml_check_keys(attribute, ATTRIBUTE_KEYS, in->err) &&
                          read_required(in, attribute, "object", &out->attribute_object) &&
                          read_required(in, attribute, "access", &out->attribute_access) &&
                          read_required(in, attribute, "destroys", &out->destroying_access));
}

static bool read_words(struct reading *in, const struct yaml_node *map, struct conventions *out)
{
    static const char *const KEYS[] = {"ignore", "also_known_as", NULL};

    return yaml_check_keys(map, KEYS, in->err) &&
           read_list(in, map, "ignore", &out->ignored_words) &&
           read_text_map(in, map, "also_known_as", &out->other_names);
}

static bool read_public(struct reading *in, const struct yaml_node *map, struct conventions *out)
{
    static const char *const KEYS[] = {"names", "except", NULL};

    return yaml_check_keys(map, KEYS, in->err) &&
           read_set(in, map, "names", &out->public_functions);
}

static bool read_system_calls(struct reading *in, const struct yaml_node *list,
                              struct conventions *out)
{
    return yaml_strings(list, in->arena, &out->system_calls, in->err);
}

/* The analysis tells a failure by its value, but a user's file may still have this section. */
static bool read_errors(struct reading *in, const struct yaml_node *map, struct conventions *out)
{
    (void)out;
    return !map ||
           yaml_check_keys(map, (const char *const[]){"made_by", "tested_by", NULL}, in->err);
}

static bool read_abi(struct reading *in, const struct yaml_node *map, struct conventions *out)
{
    static const char *const KEYS[] = {"paths", "spare", NULL};

    return yaml_check_keys(map, KEYS, in->err) && read_list(in, map, "paths", &out->abi_paths) &&
           read_list(in, map, "spare", &out->spare_members);
}

static bool read_source(struct reading *in, const struct yaml_node *map, struct conventions *out)
{
    static const char *const KEYS[] = {"members", "registered_by", "drivers_own", NULL};
    struct input_source source = {map->key};

    if (!yaml_check_keys(map, KEYS, in->err) || !read_list(in, map, "members", &source.members) ||
        !read_list(in, map, "registered_by", &source.registrars) ||
        !yaml_bool(yaml_get(map, "drivers_own"), &source.is_drivers_own, in->err))
        return false;
    VEC_PUSH_IN(in->arena, &out->sources, source);
    return true;
}

static bool read_surface(struct reading *in, const struct yaml_node *map, struct conventions *out)
{
    static const char *const KEYS[] = {"sources", "common", "tests", "flags", NULL};
    const struct yaml_node *sources = yaml_get(map, "sources");

    if (!yaml_check_keys(map, KEYS, in->err) || !yaml_require(map, "sources", in->err) ||
        !yaml_expect(sources, YAML_MAP, in->err))
        return false;
    YAML_EACH (source, sources)
        if (!read_source(in, source, out))
            return false;
    return read_list(in, map, "common", &out->common_paths) &&
           read_list(in, map, "tests", &out->privilege_tests) &&
           read_list(in, map, "flags", &out->privilege_flags);
}

static bool read_unused(struct reading *in, const struct yaml_node *map, struct conventions *out)
{
    static const char *const KEYS[] = {"exports",    "published",    "foreign_types",
                                       "allocators", "keep_private", NULL};

    return yaml_check_keys(map, KEYS, in->err) &&
           read_list(in, map, "exports", &out->export_macros) &&
           read_list(in, map, "published", &out->published_paths) &&
           read_list(in, map, "foreign_types", &out->foreign_types) &&
           read_list(in, map, "allocators", &out->allocators) &&
           read_list(in, map, "keep_private", &out->keep_private);
}

static bool read_firmware(struct reading *in, const struct yaml_node *map, struct conventions *out)
{
    static const char *const KEYS[] = {"commands", "except",     "senders",
                                       "paths",    "same_words", NULL};

    return yaml_check_keys(map, KEYS, in->err) &&
           read_set(in, map, "commands", &out->firmware_commands) &&
           read_list(in, map, "senders", &out->firmware_senders) &&
           read_list(in, map, "paths", &out->firmware_paths) &&
           read_text_map(in, map, "same_words", &out->firmware_words);
}

static const char *const SECTIONS[] = {"drivers", "channels",     "objects",  "words",
                                       "public",  "system_calls", "errors",   "abi",
                                       "surface", "unused",       "firmware", NULL};

/* In the order of SECTIONS. */
static bool (*const readers[])(struct reading *, const struct yaml_node *, struct conventions *) = {
    read_drivers, read_channels, read_objects, read_words,  read_public,   read_system_calls,
    read_errors,  read_abi,      read_surface, read_unused, read_firmware,
};

const struct conventions *conventions_load(const char *path, struct arena *arena, struct error *err)
{
    const struct asset *asset = asset_find(BUILT_IN);
    const struct yaml_node *built_in =
        yaml_parse(BUILT_IN, asset->text, strlen(asset->text), arena, err);
    const struct yaml_node *own = path ? yaml_load(path, arena, err) : built_in;
    struct conventions *conventions = ARENA_NEW(arena, struct conventions);
    struct reading in = {arena, err};

    if (!built_in || !own || !yaml_check_keys(own, SECTIONS, err))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        const struct yaml_node *section = yaml_get(own, SECTIONS[i]);
        if (!readers[i](&in, section ? section : yaml_get(built_in, SECTIONS[i]), conventions))
            return NULL;
    }
    return conventions;
}
