/* A rule file is accepted, or refused with a message. */
#include "lint/lint.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct error err = {0};
    struct rule_file file = {.path = "input.yaml",
                             .text = arena_strndup(&arena, (const char *)data, size),
                             .length = size};
    /* Loading the built-in rules is slow, so only well-formed YAML goes on to that. */
    if (yaml_parse(file.path, file.text, size, &arena, &err)) {
        struct model *model = model_load(&(rule_file_vec){&file, 1}, MODEL_FOR_LINT, &err);
        struct lint_rules rules;
        struct lint_request request = {.model = model, .rules = &rules};
        bool ok = model && lint_rules_load(model, &arena, &rules, &err) &&
                  lint_choose_rules(&request, &err);
        REQUIRE(ok || err.message[0]);
        if (model)
            model_free(model);
    }
    arena_free(&arena);
    return 0;
}
