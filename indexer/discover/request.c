/* A tree request as JSON. Paths are bytes and JSON is Unicode, so `%` and each byte that is not
 * valid UTF-8 are written as %XX. */
#include <ctype.h>
#include <string.h>

#include "base/json_writer.h"
#include "base/source.h"
#include "indexer/discover/json_file.h"
#include "indexer/project.h"

static void put_text(struct json_writer *json, const char *key, const char *text)
{
    if (!text)
        return;
    struct strbuf escaped = {0};
    for (const char *end = text + strlen(text); text < end;) {
        size_t length = *text == '%' ? 0 : utf8_sequence_length(text, end - text);
        if (length)
            strbuf_add(&escaped, text, length);
        else
            strbuf_printf(&escaped, "%%%02X", (unsigned char)*text);
        text += length ? length : 1;
    }
    jw_string(json, key, strbuf_text(&escaped));
    strbuf_free(&escaped);
}

static void put_texts(struct json_writer *json, const char *key, const string_vec *texts)
{
    jw_array(json, key);
    VEC_EACH (text, texts)
        put_text(json, NULL, *text);
    jw_end(json);
}

char *tree_request_to_json(const struct tree_request *request, struct arena *arena)
{
    struct strbuf text = {0};
    struct json_writer json = {.buffer = &text};
    jw_object(&json, NULL);
    put_text(&json, "name", request->name);
    put_text(&json, "path", request->path);
    put_texts(&json, "files", &request->files);
    put_text(&json, "compile_commands", request->compile_commands);
    put_text(&json, "kconfig", request->kconfig);
    put_text(&json, "kernel_dir", request->kernel_dir);
    put_texts(&json, "only", &request->only);
    put_text(&json, "scope", request->scope);
    if (request->focus.count)
        put_texts(&json, "focus", &request->focus);
    put_texts(&json, "flags", request->has_project_flags ? &(string_vec){0} : &request->flags);
    put_text(&json, "flags_folder", request->has_project_flags ? NULL : request->flags_folder);
    jw_bool(&json, "no_build_scripts", request->no_build_scripts);
    jw_bool(&json, "no_pch", request->no_pch);
    if (request->completes)
        jw_bool(&json, "completes", true);
    jw_end(&json);
    return strbuf_finish(&text, arena);
}

static const char *get_text(const json_t *value, struct arena *arena)
{
    const char *from = json_string_value(value);
    if (!from)
        return NULL;
    char *text = arena_alloc(arena, strlen(from) + 1);
    for (char *to = text; *from; from++) {
        if (from[0] == '%' && isxdigit((unsigned char)from[1]) &&
            isxdigit((unsigned char)from[2])) {
            *to++ = (char)strtol((char[]){from[1], from[2], 0}, NULL, 16);
            from += 2;
        } else {
            *to++ = *from;
        }
    }
    return text;
}

static string_vec get_texts(const json_t *array, struct arena *arena)
{
    string_vec texts = {0};
    size_t index = 0;
    const json_t *value = NULL;
    json_array_foreach (array, index, value) {
        if (json_is_string(value))
            VEC_PUSH_IN(arena, &texts, get_text(value, arena));
    }
    return texts;
}

bool tree_request_from_json(const char *json, struct arena *arena, struct tree_request *out,
                            struct error *err)
{
    json_t *object = json_loads(json, 0, NULL);
    *out = (struct tree_request){
        .name = get_text(json_object_get(object, "name"), arena),
        .path = get_text(json_object_get(object, "path"), arena),
        .files = get_texts(json_object_get(object, "files"), arena),
        .compile_commands = get_text(json_object_get(object, "compile_commands"), arena),
        .kconfig = get_text(json_object_get(object, "kconfig"), arena),
        .kernel_dir = get_text(json_object_get(object, "kernel_dir"), arena),
        .only = get_texts(json_object_get(object, "only"), arena),
        .scope = get_text(json_object_get(object, "scope"), arena),
        .focus = get_texts(json_object_get(object, "focus"), arena),
        .flags = get_texts(json_object_get(object, "flags"), arena),
        .flags_folder = get_text(json_object_get(object, "flags_folder"), arena),
        .no_build_scripts = json_is_true(json_object_get(object, "no_build_scripts")),
        .no_pch = json_is_true(json_object_get(object, "no_pch")),
        .completes = json_is_true(json_object_get(object, "completes")),
    };
    json_decref(object);
    return (out->name && out->path) ||
           error_set(err, "the stored options of a tree are damaged: name it to `index` again");
}
