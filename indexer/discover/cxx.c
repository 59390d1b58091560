#include "indexer/discover/cxx.h"

#include <string.h>

#include "base/file.h"
#include "base/languages.h"
#include "base/lexer.h"
#include "base/source.h"
#include "base/yaml.h"
#include "indexer/discover/includes.h"
#include "indexer/flags.h"
#include "indexer/stand_ins.h"

enum {
    FEW_CXX_UNITS = 32 /* about a minute's work */
};

static bool write_header(struct discovery *d, const char *path, const char *text)
{
    struct strbuf old = {0};
    struct error absent;
    bool is_there =
        file_read(path, SOURCE_SIZE_LIMIT, &old, &absent) && !strcmp(strbuf_text(&old), text);

    strbuf_free(&old);
    return is_there || (make_folders(path_folder(d->arena, path), d->err) &&
                        file_write(path, text, strlen(text), d->err));
}

/* For a `.h` that is named by itself. */
static bool reads_as_cxx(const char *path)
{
    struct strbuf text = {0};
    struct error unreadable;
    bool is_cxx = false;
    struct lexer lexer = lexer_of("", 0);

    if (source_read(path, &text, NULL, &unreadable))
        lexer = lexer_of(strbuf_text(&text), text.length);
    for (struct token token, last = {0}; !is_cxx && (token = lexer_next_code(&lexer)).kind;
         last = token)
        is_cxx =
            !token.in_directive && ((token.kind == TOKEN_NAME &&
                                     (token_is(&last, "namespace") || token_is(&last, "class"))) ||
                                    (token_is(&last, "template") && token_is(&token, "<")));
    strbuf_free(&text);
    return is_cxx;
}

static bool is_cxx_unit(const struct unit_command *unit)
{
    return flags_are_for_cxx(&unit->flags) || is_cxx_file(unit->path) ||
           (is_header_file(unit->path) && reads_as_cxx(unit->path));
}

static bool add_gpu_flags(struct discovery *d, string_vec *flags)
{
    static const char *const HOST_SIDE[] = {FLAG_GPU, "--cuda-host-only", "-nocudainc",
                                            "-nocudalib"};

    if (!open_work_folder(d))
        return false;
    const char *prelude = path_join(d->arena, d->work_folder, "stand-ins/gpu_prelude.h");

    for (size_t i = 0; i < COUNT_OF(HOST_SIDE); i++)
        VEC_PUSH_IN(d->arena, flags, HOST_SIDE[i]);
    VEC_PUSH_IN(d->arena, flags, arena_printf(d->arena, "-include%s", prelude));
    return write_header(d, prelude, yaml_get(stand_in_rules(d->arena), "gpu_prelude")->text);
}

bool settle_languages(struct discovery *d)
{
    string_vec gpu_flags = {0};

    VEC_EACH (unit, &d->project->units) {
        bool is_cxx = is_cxx_unit(unit),
             is_gpu = is_gpu_file(unit->path) || has_flag(&unit->flags, FLAG_GPU);
        string_vec kept = {0};

        if (is_gpu && !gpu_flags.count && !add_gpu_flags(d, &gpu_flags))
            return false;
        if (is_gpu)
            append_strings(d->arena, &kept, &gpu_flags);
        else if (is_cxx)
            VEC_PUSH_IN(d->arena, &kept, FLAG_CXX);
        VEC_EACH (flag, &unit->flags)
            if (!starts_with(*flag, "-x") &&
                (!starts_with(*flag, "-std=") || (strstr(*flag, "++") != NULL) == is_cxx))
                VEC_PUSH_IN(d->arena, &kept, *flag);
        if (is_cxx || kept.count != unit->flags.count)
            unit->flags = kept;
    }
    return true;
}

static bool names_api(const struct scanned_file *file)
{
    VEC_EACH (use, &file->uses)
        if (use->kind == USES_CALL || use->kind == USES_HEADER || use->kind == USES_NAME ||
            use->kind == USES_TEXT)
            return true;
    return false;
}

/* A source is near if it names the API, or includes a header that does, or one that includes such
 * a header and lies beside one. */
void leave_out_distant_cxx(const struct completion *c)
{
    struct discovery *d = c->d;
    struct strmap folders = {0}, headers = {0}, near = {0};
    size_t count = 0, kept = 0;

    VEC_EACH (unit, &d->project->units)
        count += is_cxx_source(unit->path);
    VEC_EACH (file, &c->files) {
        if (!names_api(file))
            continue;
        strmap_add(&folders, path_folder(d->arena, file->path));
        strmap_add(&near, file->path);
    }
    for (int round = 0; round < 2; round++)
        VEC_EACH (file, &c->files) {
            const char *folder = path_folder(d->arena, file->path);

            if (is_header_file(file->path) && strmap_find(&near, file->path))
                strmap_add(&headers, path_base(file->path));
            VEC_EACH (use, &file->uses)
                if (use->kind == USES_OTHER_HEADER && strmap_find(&folders, folder) &&
                    strmap_find(&headers, path_base(use->name)))
                    strmap_add(&near, file->path);
        }
    if (count > FEW_CXX_UNITS && near.count && !d->request->files.count) {
        VEC_EACH (unit, &d->project->units)
            if (!is_cxx_source(unit->path) || strmap_find(&near, unit->path))
                d->project->units.items[kept++] = *unit;
        if (kept < d->project->units.count)
            discovery_note(d,
                           "left out %zu C++ files that are far from any RDMA code; 'rdmaxref "
                           "index' reads all",
                           d->project->units.count - kept);
        d->project->units.count = kept;
    }
    strmap_free(&folders);
    strmap_free(&headers);
    strmap_free(&near);
}

static bool is_included(const struct completion *c, const char *header)
{
    VEC_EACH (file, &c->files)
        VEC_EACH (use, &file->uses)
            if (use->kind == USES_OTHER_HEADER && !strcmp(use->name, header))
                return true;
    return false;
}

static bool lies_in_any(struct arena *arena, const string_vec *folders, const char *header)
{
    VEC_EACH (folder, folders)
        if (is_file(path_join(arena, *folder, header)))
            return true;
    return false;
}

bool stand_in_for_libraries(const struct completion *c, const char *folder)
{
    struct discovery *d = c->d;
    const struct yaml_node *rules = stand_in_rules(d->arena);
    const char *missing = path_join(d->arena, folder, "missing");
    const struct unit_command *any = NULL;
    string_vec folders = {0};
    struct strbuf list = {0};
    bool ok = true;

    VEC_EACH (unit, &d->project->units)
        any = !any && is_cxx_unit(unit) ? unit : any;
    if (!any)
        return true;
    YAML_EACH (known, yaml_get(rules, "folders"))
        if (is_folder(known->text))
            VEC_PUSH_IN(d->arena, &folders, known->text);
    const string_vec searched = search_folders(&any->flags, false, d->arena);

    YAML_EACH (header, yaml_get(rules, "headers"))
        YAML_EACH (name, yaml_get(header, "names")) {
            if (!ok || !is_included(c, name->text) || system_header(d->arena, name->text) ||
                lies_in_any(d->arena, &folders, name->text) ||
                lies_in_any(d->arena, &searched, name->text))
                continue;
            ok = write_header(d, path_join(d->arena, missing, name->text),
                              yaml_get(header, "text")->text);
            strbuf_printf(&list, "%s%s", list.length ? ", " : "", name->text);
        }
    if (list.length) {
        discovery_note(d, "standing in for what is not installed: %s", strbuf_text(&list));
        VEC_PUSH_IN(d->arena, &folders, missing);
    }
    VEC_EACH (unit, &d->project->units)
        for (size_t i = 0; i < folders.count && is_cxx_unit(unit); i++)
            VEC_PUSH_IN(d->arena, &unit->flags,
                        arena_printf(d->arena, "-idirafter%s", folders.items[i]));
    strbuf_free(&list);
    return ok;
}
