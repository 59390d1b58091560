/* Stand-ins for the headers that a build system would have generated: those with a template in the
 * tree, and configuration headers. They have every option off. */
#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "base/source.h"
#include "indexer/discover/completion.h"
#include "indexer/discover/flags.h"
#include "indexer/discover/includes.h"
#include "indexer/discover/walk.h"

static const char *const TEMPLATE_ENDINGS[] = {".h.in",      ".h.cmake", ".h.cmake.in",
                                               ".h.cmakein", ".h.meson", ".hin"};
static const char *const PACKAGE_MACROS[] = {
    "PACKAGE",         "PACKAGE_NAME", "PACKAGE_STRING",    "PACKAGE_VERSION",
    "PACKAGE_TARNAME", "PACKAGE_URL",  "PACKAGE_BUGREPORT", "VERSION"};

static bool is_template(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(TEMPLATE_ENDINGS); i++)
        if (ends_with(name, TEMPLATE_ENDINGS[i]))
            return true;
    return false;
}

/* The one whose path ends most like the header's name. */
static const char *template_of(const string_vec *templates, const char *name, struct arena *arena)
{
    for (const char *end = name; *end; end += strcspn(end, "/"), end += *end == '/')
        VEC_EACH (path, templates)
            for (size_t i = 0; i < COUNT_OF(TEMPLATE_ENDINGS); i++)
                if (ends_with(*path, arena_printf(arena, "/%s%s", end,
                                                  TEMPLATE_ENDINGS[i] + strlen(".h"))))
                    return *path;
    return NULL;
}

/* Of `@NAME@` or `${NAME}`; 0 if `at` is neither. */
static size_t placeholder_length(const char *at)
{
    size_t start = *at == '@' ? 1 : starts_with(at, "${") ? 2 : 0, end = start;

    while (start && (isalnum((unsigned char)at[end]) || at[end] == '_' || at[end] == ':'))
        end++;
    return end > start && at[end] == (start == 1 ? '@' : '}') ? end + 1 : 0;
}

static void fill_template(const char *path, struct strbuf *out)
{
    struct strbuf text = {0};
    struct error unreadable;
    char *rest = source_read(path, &text, NULL, &unreadable) ? text.data : NULL;

    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (strstr(line, "cmakedefine") || strstr(line, "mesondefine") ||
            starts_with(line, "#undef") || (*line && placeholder_length(line) == strlen(line)))
            line = "";
        while (*line) {
            size_t length = placeholder_length(line);

            strbuf_putc(out, length ? '0' : *line);
            line += length ? length : 1;
        }
        strbuf_putc(out, '\n');
    }
    strbuf_free(&text);
}

static void define(struct strbuf *out, const char *macro, const char *value)
{
    strbuf_printf(out, "#ifndef %s\n#define %s %s\n#endif\n", macro, macro, value);
}

/* What every configure script finds out: the package's name, and which headers there are. */
static void add_configuration(const struct completion *c, const string_vec *included,
                              struct strbuf *out)
{
    struct arena *arena = c->d->arena;

    for (size_t i = 0; i < COUNT_OF(PACKAGE_MACROS); i++)
        define(out, PACKAGE_MACROS[i], "\"\"");
    define(out, "STDC_HEADERS", "1");
    VEC_EACH (name, included) {
        if (!system_header(arena, *name))
            continue;
        char *macro = arena_printf(arena, "HAVE_%s", *name);

        for (char *at = macro; *at; at++)
            *at = isalnum((unsigned char)*at) ? (char)toupper((unsigned char)*at) : '_';
        define(out, macro, "1");
    }
}

static bool is_in_tree(const struct completion *c, const char *name)
{
    while (starts_with(name, "../") || starts_with(name, "./"))
        name += strcspn(name, "/") + 1;
    const char *end = arena_printf(c->d->arena, "/%s", name);

    VEC_EACH (file, &c->files)
        if (ends_with(file->path, end))
            return true;
    return false;
}

static bool has_script(const struct discovery *d, const char *name)
{
    return is_file(path_join(d->arena, d->project->root, name));
}

bool write_generated_headers(const struct completion *c, const char *folder, string_vec *flags)
{
    struct discovery *d = c->d;
    /* Deep enough for "../../config.h". */
    const char *searched = path_join(d->arena, folder, "not/yet/generated");
    const string_vec templates = walk_files(&(struct walk){is_template, d->work_folder},
                                            &(string_vec){&d->project->root, 1}, d->arena);
    bool is_autoconf = has_script(d, "configure.ac") || has_script(d, "configure.in");
    string_vec included = {0};
    struct strbuf list = {0}, text = {0};
    bool ok = make_folders(searched, d->err);

    VEC_EACH (file, &c->files)
        VEC_EACH (use, &file->uses)
            if (use->kind == USES_HEADER || use->kind == USES_OTHER_HEADER)
                VEC_PUSH_IN(d->arena, &included, use->name);
    sort_unique_strings(&included);
    VEC_EACH (name, &included) {
        const char *template = template_of(&templates, *name, d->arena);
        const char *path = absolute_path(d->arena, searched, *name);
        bool configures = ends_with(*name, "config.h");
        /* A configure script makes the tree's own config.h, whatever its subprojects have. */
        bool is_top = is_autoconf && !strcmp(*name, "config.h");

        if (!ok || (!template && !configures) || !path_below(folder, path) ||
            (is_top ? has_script(d, *name) : is_in_tree(c, *name)) ||
            system_header(d->arena, *name))
            continue;
        strbuf_truncate(&text, 0);
        if (template)
            fill_template(template, &text);
        if (configures)
            add_configuration(c, &included, &text);
        ok = make_folders(path_folder(d->arena, path), d->err) &&
             file_write(path, strbuf_text(&text), text.length, d->err);
        strbuf_printf(&list, "%s%s", list.length ? ", " : "; standing in for ", *name);
    }
    discovery_note(d, "the flags are guessed, as the build was not run%s", strbuf_text(&list));
    VEC_PUSH_IN(d->arena, flags, arena_printf(d->arena, "-idirafter%s", searched));
    if (is_autoconf && list.length)
        VEC_PUSH_IN(d->arena, flags, "-DHAVE_CONFIG_H");
    if (is_autoconf || has_script(d, "configure") || has_script(d, "meson.build") ||
        has_script(d, "CMakeLists.txt"))
        VEC_PUSH_IN(d->arena, flags, "-D_GNU_SOURCE");
    strbuf_free(&list);
    strbuf_free(&text);
    return ok;
}
