#include "lsp/message.h"

#include <string.h>

#include "base/source.h"

static json_t *load(const char *body, size_t length, json_error_t *error)
{
    const size_t flags = JSON_DECODE_ANY | JSON_ALLOW_NUL;
    json_t *json = json_loadb(body, length, flags, error);
    if (json || json_error_code(error) != json_error_invalid_utf8)
        return json;

    /* Neovim passes on a buffer's stray bytes. They are read as they would be in a file. */
    struct strbuf text = {0};
    strbuf_add(&text, body, length);
    source_normalise(&text);
    json = json_loadb(text.data, text.length, flags, error);
    strbuf_free(&text);
    return json;
}

bool message_parse(struct client *client, const char *body, size_t length, struct message *message)
{
    json_error_t error;
    json_t *json = load(body, length, &error);

    if (!json) {
        client_refuse(client, NULL, ERROR_PARSE, "the message is not JSON: %s, at byte %d",
                      error.text, error.position);
        return false;
    }
    const json_t *id = json_at(json, "id");
    bool has_sound_id = json_is_number(id) || json_is_string(id);
    *message = (struct message){json, json_text_at(json, "method"), id, json_at(json, "params")};
    if (message->method ? !id || has_sound_id : json_at(json, "result") || json_at(json, "error"))
        return true;
    client_refuse(client, has_sound_id ? id : NULL, ERROR_INVALID_REQUEST,
                  message->method ? "the id is neither a number nor a string"
                                  : "the message is no object with a method");
    json_decref(json);
    return false;
}

const json_t *json_at(const json_t *json, const char *path)
{
    for (;; path++) {
        size_t length = strcspn(path, ".");
        json = json_object_getn(json, path, length);
        path += length;
        if (!*path)
            return json;
    }
}

const char *json_text_at(const json_t *json, const char *path)
{
    return json_string_value(json_at(json, path));
}
