#include "workspace/history.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/languages.h"
#include "base/source.h"
#include "base/temporary_folder.h"
#include "db/files.h"
#include "db/trees.h"
#include "workspace/update.h"

enum {
    /* Each costs a run of git, and a draft builds no precompiled headers. */
    DRAFTED_FILES_LIMIT = 200
};

struct opening {
    struct history *history;
    const char *commit;
    struct db *stored;
    struct tree_request request;
    const char *root, *kind, *work_folder;
    struct past_version *past;
    VEC(const struct git_difference *) edits; /* the sources that the commit has with other text */
    const char *obstacle;                     /* to a draft; or NULL */
    struct arena *arena;
    struct error *err;
};

static bool is_source(const struct opening *opening, const char *path)
{
    return is_source_name(path) ||
           db_file_at(opening->stored, path_join(opening->arena, opening->root, path));
}

static void sort_difference(struct opening *opening, const struct git_difference *difference)
{
    const char *path = difference->path;
    const char *location = path_join(opening->arena, opening->root, path);

    if (opening->work_folder && path_below(opening->work_folder, location))
        return;
    if (difference->is_tracked && describes_build(opening->kind, path))
        opening->obstacle = arena_printf(opening->arena, "%s differs", path);
    else if (!is_source(opening, path))
        return;
    else if (!difference->blob)
        strmap_add(&opening->past->absent, path);
    else if (!difference->is_plain || !is_file(location))
        opening->obstacle = arena_printf(opening->arena, "%s is gone, or a link", path);
    else
        VEC_PUSH_IN(opening->arena, &opening->edits, difference);
}

static bool read_differences(struct opening *opening)
{
    git_difference_vec differences = {0};
    struct strmap in_commit = {0};

    if (!git_differences(&opening->history->git, opening->commit, &differences))
        return false;
    /* A file that git was told to forget is listed twice. */
    VEC_EACH (difference, &differences) {
        if (difference->blob)
            strmap_add(&in_commit, difference->path);
        if (difference->blob || !strmap_find(&in_commit, difference->path))
            sort_difference(opening, difference);
    }
    strmap_free(&in_commit);
    if (!opening->obstacle && opening->edits.count > DRAFTED_FILES_LIMIT)
        opening->obstacle = arena_printf(opening->arena, "%zu files differ", opening->edits.count);
    return true;
}

static void lay_over(struct opening *opening, struct unsaved_texts *texts, const char *path,
                     const struct strbuf *text)
{
    const char *location =
        path_real(opening->arena, path_join(opening->arena, opening->root, path));

    if (location)
        strmap_put(&texts->by_location, location, (void *)text);
}

/* A new header stays as it is: the old sources do not ask for it, unless it is generated. */
static struct db *open_draft(struct opening *opening)
{
    static const struct strbuf NOTHING;
    struct history *history = opening->history;
    struct unsaved_texts texts = {0};
    bool ok = true;

    VEC_EACH (edit, &opening->edits) {
        const struct strbuf *text = ok ? git_blob(&history->git, (*edit)->blob) : NULL;

        ok = text != NULL;
        if (ok)
            lay_over(opening, &texts, (*edit)->path, text);
    }
    STRMAP_EACH (entry, &opening->past->absent)
        if (is_source_file(entry->key) &&
            db_file_at(opening->stored, path_join(opening->arena, opening->root, entry->key)))
            lay_over(opening, &texts, entry->key, &NOTHING);
    const struct update_request request = {.db_path = history->db_path, .jobs = history->jobs};
    struct db *db = !ok                       ? NULL
                    : texts.by_location.count ? workspace_draft(&request, &texts, opening->err)
                                              : db_open(history->db_path, opening->err);

    strmap_free(&texts.by_location);
    return db;
}

/* The text, with each path below the root made one below the copy. */
static const char *relocate(const struct opening *opening, const char *copy, const char *text)
{
    size_t length = strlen(opening->root);
    struct strbuf moved = {0};

    if (!text)
        return NULL;
    for (const char *at; (at = strstr(text, opening->root)); text = at + length) {
        strbuf_add(&moved, text, (size_t)(at - text));
        strbuf_puts(&moved, strchr("/\"' \\", at[length]) ? copy : opening->root);
    }
    strbuf_puts(&moved, text);
    return strbuf_finish(&moved, opening->arena);
}

static bool copy_file(struct opening *opening, const char *from, const char *to, const char *copy)
{
    struct strbuf bytes = {0};
    bool ok = file_read(from, SIZE_MAX / 2, &bytes, opening->err) &&
              make_folders(path_folder(opening->arena, to), opening->err);
    const char *text = copy ? relocate(opening, copy, strbuf_text(&bytes)) : strbuf_text(&bytes);

    ok = ok && file_write(to, text, copy ? strlen(text) : bytes.length, opening->err);
    strbuf_free(&bytes);
    return ok;
}

/* What git ignores or keeps in a submodule, the commit shares with the working tree. */
static bool copy_unversioned(struct opening *opening, int64_t tree_id, const char *copy)
{
    const file_row_vec files = db_files_of_tree(opening->stored, tree_id, opening->arena);
    string_vec paths = {0};

    VEC_PUSH_IN(opening->arena, &paths, ".config");
    VEC_EACH (file, &files)
        if (file->is_source &&
            !(strmap_find(&opening->past->absent, file->path) && is_source_file(file->path)))
            VEC_PUSH_IN(opening->arena, &paths, file->path);
    VEC_EACH (path, &paths) {
        const char *from = path_join(opening->arena, opening->root, *path);
        const char *to = path_join(opening->arena, copy, *path);

        if (is_file(from) && access(to, F_OK) != 0 && !copy_file(opening, from, to, NULL))
            return false;
    }
    return true;
}

static bool relocate_request(struct opening *opening, const char *copy)
{
    struct tree_request *request = &opening->request;
    const char *own = path_join(opening->arena, opening->root, "compile_commands.json");
    const char *commands = request->compile_commands ? request->compile_commands
                           : is_file(request->path)  ? request->path
                           : strcmp(opening->kind, "compile-commands") == 0 ? own
                                                                            : NULL;
    size_t kept = 0;

    /* Both versions get today's flags, and the file that holds them may lie above the tree. */
    if (!take_project_flags(request, NULL, opening->arena, opening->err))
        return false;
    request->path = copy;
    request->flags_folder = relocate(opening, copy, request->flags_folder);
    VEC_EACH (flag, &request->flags)
        *flag = relocate(opening, copy, *flag);
    VEC_EACH (file, &request->files)
        if (is_file(*file = relocate(opening, copy, *file)))
            request->files.items[kept++] = *file;
    request->files.count = kept;
    request->compile_commands =
        commands ? path_join(opening->arena, copy, "compile_commands.json") : NULL;
    return !commands || copy_file(opening, commands, request->compile_commands, copy);
}

static bool copy_database(const char *from, const char *to, struct error *err)
{
    struct db *original = db_open(from, err);
    struct db_update update;
    bool ok = original && db_update_begin_copy(&update, original, to, err) &&
              db_update_commit(&update, err);

    db_close(original);
    return ok;
}

/* The copy of the database keeps the other trees and the rule files. */
static const char *temporary_database(struct opening *opening)
{
    struct history *history = opening->history;
    bool is_first = !history->temporary_folder;

    if (is_first) {
        const char *folder = make_temporary_folder(opening->arena, opening->err);

        if (!folder)
            return NULL;
        history->temporary_folder = path_real(opening->arena, folder);
    }
    const char *path = path_join(opening->arena, history->temporary_folder, "xref.db");

    return !is_first || copy_database(history->db_path, path, opening->err) ? path : NULL;
}

/* The next checkout changes the folder and its database, so a version keeps a copy of the one, and
 * a list of the other. */
static struct db *keep_checkout(struct opening *opening, const char *db_path)
{
    struct past_version *past = opening->past;
    string_vec paths = {0};

    past->own_file = arena_printf(opening->arena, "%s.%u", db_path, ++opening->history->checkouts);
    if (!git_paths(&opening->history->git, opening->commit, &paths) ||
        !copy_database(db_path, past->own_file, opening->err))
        return NULL;
    VEC_EACH (path, &paths)
        strmap_add(&past->paths, *path);
    past->version.paths = &past->paths;
    return db_open(past->own_file, opening->err);
}

static struct db *open_checkout(struct opening *opening, int64_t tree_id)
{
    struct history *history = opening->history;

    history->announce(opening->commit, opening->obstacle);
    const char *db_path = temporary_database(opening);
    if (!db_path)
        return NULL;
    const char *copy = path_join(opening->arena, history->temporary_folder, "tree");
    const struct update_request update = {
        db_path, {&opening->request, 1, 1}, .jobs = history->jobs, .shows_progress = true};

    opening->past->version.parsed_at = copy;
    return git_check_out(&history->git, opening->commit, copy,
                         path_join(opening->arena, history->temporary_folder, "index")) &&
                   copy_unversioned(opening, tree_id, copy) && relocate_request(opening, copy) &&
                   workspace_update(&update, opening->err)
               ? keep_checkout(opening, db_path)
               : NULL;
}

static struct db *open_database(struct opening *opening)
{
    const struct tree_row *tree =
        db_tree_named(opening->stored, opening->history->tree, opening->arena);

    if (!tree) {
        error_set(opening->err, "the index has no tree '%s'", opening->history->tree);
        return NULL;
    }
    opening->root = tree->root;
    opening->kind = tree->kind;
    opening->work_folder =
        path_real(opening->arena, db_work_folder(opening->arena, opening->history->db_path));
    if (!tree_request_from_json(tree->options, opening->arena, &opening->request, opening->err) ||
        !read_differences(opening))
        return NULL;
    return opening->obstacle ? open_checkout(opening, tree->id) : open_draft(opening);
}

struct past_version *history_open(struct history *history, const char *commit)
{
    struct past_version *past = xcalloc(1, sizeof *past);
    struct opening opening = {history,
                              commit,
                              db_open(history->db_path, history->git.err),
                              .past = past,
                              .arena = history->git.arena,
                              .err = history->git.err};

    past->db = opening.stored ? open_database(&opening) : NULL;
    db_close(opening.stored);
    if (!past->db) {
        past_version_close(past);
        return NULL;
    }
    past->version.query = query_open(past->db);
    past->version.absent = &past->absent;
    past->version.is_past = true;
    VEC_EACH (tree, &past->version.query->trees)
        if (strcmp(tree->name, history->tree) == 0) {
            tree->root = opening.root;
            past->version.tree = tree;
        }
    return past;
}

void past_version_close(struct past_version *past)
{
    if (!past)
        return;
    if (past->version.query)
        query_close(past->version.query);
    db_close(past->db);
    if (past->own_file)
        unlink(past->own_file);
    strmap_free(&past->absent);
    strmap_free(&past->paths);
    free(past);
}

void history_close(struct history *history)
{
    struct error ignored;

    git_close(&history->git);
    if (history->temporary_folder)
        remove_tree(history->temporary_folder, &ignored);
}
