#include "indexer/discover/json_file.h"

#include "base/file.h"
#include "base/source.h"

enum {
    JSON_SIZE_LIMIT = 1 << 30
};

json_t *json_file_load(const char *path, struct error *err)
{
    struct strbuf text = {0};
    json_t *value = NULL;
    if (file_read(path, JSON_SIZE_LIMIT, &text, err)) {
        source_normalise(&text);
        json_error_t problem;
        value = json_loadb(strbuf_text(&text), text.length, JSON_DECODE_INT_AS_REAL, &problem);
        if (!value && !text.length)
            error_set(err, "%s: the file is empty", path);
        else if (!value)
            error_set(err, "%s:%d:%d: not valid JSON: %s", path, problem.line, problem.column,
                      problem.text);
    }
    strbuf_free(&text);
    return value;
}

const char *json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}
