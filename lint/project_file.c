#include "lint/project_file.h"

#include <fnmatch.h>
#include <string.h>

#include "base/file.h"
#include "base/words.h"

static const char *const FILE_NAMES[] = {".rdmaxref.yaml", ".rdmaxref.yml"};
static const char *const KEYS[] = {"rules", "rule_files", "exclude", "baseline",
                                   "flags", "sparse",     NULL};

/* The severities come first, in their own order. */
enum choice {
    CHOICE_ON = SEVERITY_COUNT,
    CHOICE_OFF,
    CHOICE_TRUE,
    CHOICE_FALSE,
};

static const char *const CHOICES[] = {"note", "warning", "error", "on",
                                      "off",  "true",    "false", NULL};

const char *project_file_find(const char *start, struct arena *arena)
{
    const char *folder = path_real(arena, start);

    while (folder) {
        for (size_t i = 0; i < COUNT_OF(FILE_NAMES); i++) {
            const char *path = path_join(arena, folder, FILE_NAMES[i]);

            if (is_file(path))
                return path;
        }
        folder = strcmp(folder, "/") == 0 ? NULL : path_folder(arena, folder);
    }
    return NULL;
}

static const char *without_dot_and_slash(const char *pattern, struct arena *arena)
{
    size_t length;

    while (starts_with(pattern, "./"))
        pattern += 2;
    for (length = strlen(pattern); length && pattern[length - 1] == '/';)
        length--;
    return arena_strndup(arena, pattern, length);
}

/* `-DA -DB` and `-include a.h` are two words each, but `-DA=b c` and `-Imy folder` are one. */
static bool is_command_line(const string_vec *words)
{
    for (size_t i = 1; i < words->count; i++)
        if (words->items[i][0] == '@' || fnmatch("-[-A-Za-z]*", words->items[i], 0) == 0)
            return true;
    return words->count > 1 && fnmatch("-@([DUI]|*([-a-z]))", words->items[0], FNM_EXTMATCH) == 0;
}

static bool read_flags(const struct yaml_node *node, struct arena *arena, string_vec *flags,
                       struct error *err)
{
    string_vec texts = {0};

    if (!yaml_strings(node, arena, &texts, err))
        return false;
    VEC_EACH (text, &texts) {
        string_vec words = {0};
        bool is_closed = split_words(*text, arena, &words);

        if (!is_command_line(&words))
            words = (string_vec){text, 1};
        else if (!is_closed)
            return yaml_error(node, err, "a quote is not closed in the flags: %s", *text);
        VEC_EACH (word, &words)
            VEC_PUSH_IN(arena, flags, *word);
    }
    return true;
}

bool project_file_load(const char *path, struct arena *arena, struct project_file *out,
                       struct error *err)
{
    const struct yaml_node *root = yaml_load(path, arena, err);

    *out = (struct project_file){.rules = yaml_get(root, "rules")};
    if (!root || !yaml_check_keys(root, KEYS, err) ||
        (out->rules && !yaml_expect(out->rules, YAML_MAP, err)) ||
        !yaml_strings(yaml_get(root, "rule_files"), arena, &out->rule_files, err) ||
        !yaml_strings(yaml_get(root, "exclude"), arena, &out->excluded, err) ||
        !read_flags(yaml_get(root, "flags"), arena, &out->flags, err) ||
        !yaml_string(yaml_get(root, "baseline"), &out->baseline, err) ||
        !yaml_bool(yaml_get(root, "sparse"), &out->runs_sparse, err))
        return false;
    out->folder = path_real(arena, path_folder(arena, path));
    if (!out->folder)
        return error_errno(err, "%s", path);
    VEC_EACH (rule_file, &out->rule_files)
        *rule_file = path_join(arena, out->folder, *rule_file);
    VEC_EACH (pattern, &out->excluded)
        *pattern = without_dot_and_slash(*pattern, arena);
    out->path = path_join(arena, out->folder, path_base(path));
    if (out->baseline)
        out->baseline = path_join(arena, out->folder, out->baseline);
    return true;
}

static void apply_choice(struct lint_rule *rule, int choice)
{
    rule->is_on = choice != CHOICE_OFF && choice != CHOICE_FALSE;
    rule->shows_notes = choice == CHOICE_ON || choice == CHOICE_TRUE || choice == SEVERITY_NOTE;
    if (choice < SEVERITY_COUNT)
        rule->severity = (enum severity)choice;
}

bool project_file_apply(const struct project_file *project, struct lint_rules *rules,
                        struct error *err)
{
    YAML_EACH (entry, project->rules) {
        int choice = 0;

        if (!lint_rule_exists(rules, entry->key))
            return yaml_error(entry, err, "no rule '%s'; 'rdmaxref lint --list-rules' names all",
                              entry->key);
        if (!yaml_choice(entry, CHOICES, &choice, err))
            return false;
        for (enum world world = 0; world < WORLD_COUNT; world++) {
            struct lint_rule *rule = lint_rule_find(rules, world, entry->key);

            if (rule)
                apply_choice(rule, choice);
        }
    }
    return true;
}

bool project_file_excludes(const struct project_file *project, const char *location)
{
    const char *path = project->folder ? path_below(project->folder, location) : NULL;

    VEC_EACH (pattern, &project->excluded)
        if (path && fnmatch(*pattern, path, FNM_LEADING_DIR) == 0)
            return true;
    return false;
}
