#include "indexer/discover/completion.h"

#include <limits.h>
#include <string.h>

#include "base/file.h"
#include "base/languages.h"
#include "base/source.h"
#include "indexer/discover/cxx.h"
#include "indexer/discover/includes.h"
#include "indexer/discover/walk.h"
#include "indexer/flags.h"

static struct scanned_file scan_file(const struct discovery *d, const struct api_names *names,
                                     const char *path)
{
    struct scanned_file file = {path};
    struct strbuf text = {0};
    struct error unreadable; /* reported when the file is indexed */

    if (source_read(path, &text, NULL, &unreadable))
        file.uses = api_uses_in(names, strbuf_text(&text), text.length, d->arena);
    file.calls_api = api_uses_call(&file.uses);
    strbuf_free(&text);
    return file;
}

static bool has_build_system(const struct discovery *d)
{
    static const char *const SCRIPTS[] = {"configure",   "configure.ac",   "configure.in",
                                          "meson.build", "CMakeLists.txt", "Makefile",
                                          "GNUmakefile", "Makefile.am"};

    for (size_t i = 0; i < COUNT_OF(SCRIPTS); i++)
        if (is_file(path_join(d->arena, d->project->root, SCRIPTS[i])))
            return true;
    return false;
}

static bool is_unit_or_included(const struct completion *c, const char *path)
{
    VEC_EACH (unit, &c->d->project->units)
        if (!strcmp(unit->path, path))
            return true;
    VEC_EACH (file, &c->files)
        VEC_EACH (use, &file->uses)
            if (use->kind == USES_OTHER_HEADER && !strcmp(path_base(use->name), path_base(path)))
                return true;
    return false;
}

/* Of the first `count` units: one in the closest folder, and there the one with the likest name. */
static struct unit_command nearest_unit(const struct project *project, size_t count,
                                        const char *path)
{
    const struct unit_command *best = project->units.items;
    size_t best_length = 0;

    for (const struct unit_command *unit = best; unit < project->units.items + count; unit++) {
        size_t length = 0;

        while (path[length] && path[length] == unit->path[length])
            length++;
        /* The flags of the other language are a last resort. */
        if (is_source_file(path) && is_cxx_source(path) == is_cxx_source(unit->path))
            length += PATH_MAX;
        if (length > best_length) {
            best = unit;
            best_length = length;
        }
    }
    return *best;
}

static void add_sources_outside_build(const struct completion *c)
{
    struct discovery *d = c->d;
    size_t built = d->project->units.count;

    VEC_EACH (file, &c->files) {
        if (!built || !file->calls_api || !is_source_file(file->path) ||
            is_unit_or_included(c, file->path))
            continue;
        const struct unit_command neighbour = nearest_unit(d->project, built, file->path);
        struct unit_command unit = {.path = file->path, .directory = neighbour.directory};
        struct include_finder finder = {d->project->root,
                                        {.wants = is_code_file},
                                        &neighbour.flags,
                                        d->project->unsaved,
                                        d->arena};
        string_vec found =
            find_include_flags(&finder, path_folder(d->arena, file->path), &file->path, 1);

        VEC_EACH (flag, &neighbour.flags)
            if (!starts_with(*flag, "-x"))
                VEC_PUSH_IN(d->arena, &unit.flags, *flag);
        append_strings(d->arena, &unit.flags, &found);
        VEC_PUSH_IN(d->arena, &unit.flags, FLAG_GUESSED_BUILD);
        VEC_PUSH_IN(d->arena, &d->project->units, unit);
        include_finder_free(&finder);
    }
    size_t added = d->project->units.count - built;

    if (added)
        discovery_note(d, "the build leaves out %s%s; using a neighbour's flags",
                       project_path_of(d->project, d->project->units.items[built].path),
                       added > 1 ? arena_printf(d->arena, " and %zu more with RDMA code", added - 1)
                                 : ", which has RDMA code");
}

/* The macro that the unit's flags or another file set, and that keeps the compiler from all calls
 * of the file. */
static const char *macro_in_the_way(const struct completion *c, const struct scanned_file *file,
                                    const struct unit_command *unit)
{
    const struct guard_arm *arm = NULL;

    VEC_EACH (use, &file->uses) {
        if (use->kind != USES_CALL)
            continue;
        arm = use->arm;
        while (arm && (arm == arm->first || arm->macros.count || arm->first->macros.count != 1))
            arm = arm->outer;
        if (!arm)
            return NULL;
    }
    VEC_EACH (flag, &unit->flags)
        if (arm && starts_with(*flag, "-D") && flag_sets_any_of(*flag, &arm->first->macros))
            return arm->first->macros.items[0];
    VEC_EACH (other, &c->files)
        VEC_EACH (use, &other->uses)
            if (arm && other != file && use->kind == USES_DEFINE &&
                !strcmp(use->name, arm->first->macros.items[0]))
                return use->name;
    return NULL;
}

/* A header may call the verbs inline only where the build has chosen another way to them. */
static void add_other_variants(const struct completion *c)
{
    struct discovery *d = c->d;
    size_t built = d->project->units.count;

    VEC_EACH (file, &c->files) {
        if (!built || !file->calls_api || !is_header_file(file->path))
            continue;
        const struct unit_command neighbour = nearest_unit(d->project, built, file->path);
        const char *macro = macro_in_the_way(c, file, &neighbour);
        struct unit_command unit = {.path = file->path, .directory = neighbour.directory};

        if (!macro)
            continue;
        VEC_EACH (flag, &neighbour.flags)
            if (!flag_sets_any_of(*flag, &(string_vec){&macro, 1}))
                VEC_PUSH_IN(d->arena, &unit.flags, *flag);
        if (is_cxx_source(neighbour.path))
            VEC_PUSH_IN(d->arena, &unit.flags, FLAG_CXX);
        VEC_PUSH_IN(d->arena, &unit.flags, FLAG_GUESSED_BUILD);
        VEC_PUSH_IN(d->arena, &d->project->units, unit);
        discovery_note(d, "also reading %s without %s", project_path_of(d->project, file->path),
                       macro);
    }
}

/* The files of a folder share private headers, which must mean the same to all of them. */
static void complete_flags(const struct completion *c, const char *stand_ins)
{
    struct discovery *d = c->d;
    const string_vec macros = macros_that_guard_api(c);
    struct strmap folders = {0}, announced = {0};
    struct strbuf list = {0};

    VEC_EACH (file, &c->files)
        if (file->calls_api || is_cxx_source(file->path))
            strmap_add(&folders, path_folder(d->arena, file->path));
    VEC_EACH (unit, &d->project->units) {
        if (!strmap_find(&folders, path_folder(d->arena, unit->path)))
            continue;
        VEC_EACH (macro, &macros) {
            bool is_set = false;

            VEC_EACH (flag, &unit->flags)
                is_set |= flag_sets_any_of(*flag, &(string_vec){macro, 1});
            if (is_set)
                continue;
            VEC_PUSH_IN(d->arena, &unit->flags, arena_printf(d->arena, "-D%s=1", *macro));
            if (strmap_add(&announced, *macro))
                strbuf_printf(&list, "%s%s", list.length ? ", " : "", *macro);
        }
        VEC_PUSH_IN(d->arena, &unit->flags,
                    arena_printf(d->arena, "%s%s", FLAG_STAND_INS, stand_ins));
    }
    if (list.length)
        discovery_note(d, "switched on what guards RDMA code: %s", strbuf_text(&list));
    strbuf_free(&list);
    strmap_free(&folders);
    strmap_free(&announced);
}

/* They too may include what the build would generate. */
static void scan_headers_out_of_scope(struct completion *c)
{
    struct discovery *d = c->d;

    if (!d->request->only.count)
        return;
    const string_vec files = walk_files(&(struct walk){is_code_file, d->work_folder},
                                        &(string_vec){&d->project->root, 1}, d->arena);

    VEC_EACH (path, &files)
        if (!is_source_file(*path) && !sorted_strings_hold(&d->sources, *path))
            VEC_PUSH_IN(d->arena, &c->files, scan_file(d, &c->names, *path));
}

bool complete_units(struct discovery *d, bool has_commands)
{
    struct completion c = {d, api_names_load(d->arena),
                           .guesses_build =
                               !has_commands && !d->request->files.count && has_build_system(d)};
    string_vec flags = {0};

    if (!open_work_folder(d))
        return false;
    const char *stand_ins = path_join(d->arena, d->work_folder, "stand-ins");

    VEC_EACH (path, &d->sources)
        VEC_PUSH_IN(d->arena, &c.files, scan_file(d, &c.names, *path));
    if (has_commands)
        add_sources_outside_build(&c);
    if (c.guesses_build) {
        scan_headers_out_of_scope(&c);
        if (!write_generated_headers(&c, stand_ins, &flags))
            return false;
        VEC_PUSH_IN(d->arena, &flags, FLAG_GUESSED_BUILD);
        d->project->build_folder = stand_ins;
    }
    VEC_EACH (unit, &d->project->units)
        append_strings(d->arena, &unit->flags, &flags);
    leave_out_distant_cxx(&c);
    if (has_commands)
        add_other_variants(&c);
    complete_flags(&c, stand_ins);
    return stand_in_for_libraries(&c, stand_ins);
}
