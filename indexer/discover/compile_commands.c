#include "indexer/discover/compile_commands.h"

#include <string.h>

#include "base/file.h"
#include "base/languages.h"
#include "base/source.h"
#include "base/words.h"
#include "indexer/discover/flags.h"
#include "indexer/discover/json_file.h"
#include "indexer/discover/shell_command.h"
#include "indexer/discover/walk.h"

struct database {
    struct discovery *d;
    const char *path, *folder;
    size_t entry_number;
    /* The tree was moved since the database was written, from the one folder to the other. */
    const char *moved_from, *moved_to;
    const char *unavailable_target;
    struct arena scratch;
    struct compile_commands *out;
};

static bool entry_error(const struct database *db, const char *cause)
{
    return error_set(db->d->err, "%s: entry %zu: %s", db->path, db->entry_number, cause);
}

/* A name that was saved as Latin-1 was read as UTF-8; on disk it may still be Latin-1. */
static const char *as_on_disk(struct arena *arena, const char *path)
{
    char *latin1 = arena_strdup(arena, path);
    char *to = latin1;
    for (const unsigned char *from = (const unsigned char *)path; *from; from++) {
        bool is_pair = (from[0] & 0xfe) == 0xc2 && from[1];
        *to++ = (char)(is_pair ? (from[0] << 6) | (from[1] & 0x3f) : from[0]);
        from += is_pair;
    }
    *to = '\0';
    return strcmp(latin1, path) != 0 && !path_real(arena, path) && path_real(arena, latin1) ? latin1
                                                                                            : path;
}

/* `word` with the tree's old place replaced: a path, or a flag that ends in one. */
static const char *after_move(struct database *db, const char *word)
{
    const char *at = db->moved_from ? strchr(word, '/') : NULL;
    const char *rest = at ? path_below(db->moved_from, at) : NULL;
    /* A copy may lie inside its original. */
    if (!rest || (path_below(db->moved_from, db->moved_to) && path_below(db->moved_to, at)))
        return word;
    return arena_printf(&db->scratch, "%.*s%s/%s", (int)(at - word), word, db->moved_to, rest);
}

static const char *directory_of(struct database *db, const json_t *entry)
{
    const char *directory = json_text(entry, "directory");
    directory = after_move(db, directory ? directory : ".");
    return as_on_disk(&db->scratch, absolute_path(&db->scratch, db->folder, directory));
}

static const char *source_of(struct database *db, const json_t *entry)
{
    const char *file = after_move(db, json_text(entry, "file"));
    return as_on_disk(&db->scratch, absolute_path(&db->scratch, directory_of(db, entry), file));
}

/* Looks for the longest end of `source` below the tree, the database's folder or the one above, and
 * takes it if no other source had a longer one. A source that exists counts only if it has a copy
 * in the tree. */
static void guess_move(struct database *db, const char *source, const char *tree)
{
    struct arena *scratch = &db->scratch;
    const char *places[] = {db->folder, path_folder(db->d->arena, db->folder), tree};
    const char *original = path_real(scratch, source);
    for (const char *end = source; (end = strchr(end + 1, '/'));) {
        if (db->moved_from && (size_t)(end - source) >= strlen(db->moved_from))
            return;
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            const char *copy = path_real(scratch, path_join(scratch, places[i], end + 1));
            if (copy && is_file(copy) && (!original || path_below(tree, copy))) {
                db->moved_from = arena_strndup(db->d->arena, source, end - source);
                db->moved_to = places[i];
                return;
            }
        }
    }
}

/* A move or a copy is assumed only if the database names no source that is in the tree. */
static void detect_move(struct database *db, const json_t *entries)
{
    const char *tree = db->d->project->root ? db->d->project->root : db->folder;
    string_vec sources = {0};
    size_t index = 0;
    const json_t *entry = NULL;
    json_array_foreach (entries, index, entry) {
        if (!json_text(entry, "file"))
            continue;
        const char *source = source_of(db, entry), *real = path_real(&db->scratch, source);
        if (real && (path_below(tree, source) || path_below(tree, real) ||
                     path_below(tree, directory_of(db, entry))))
            return;
        VEC_PUSH_IN(&db->scratch, &sources, source);
    }
    VEC_EACH (source, &sources)
        guess_move(db, *source, tree);
}

/* CMake writes a command as Make or Ninja would read it, with `\$$` for the shell's `\$`. */
static const char *without_doubled_dollars(struct arena *arena, const char *command)
{
    char *copy = arena_strdup(arena, command);
    for (char *at = copy; (at = strstr(at, "\\$$")); at += 2)
        memmove(at + 2, at + 3, strlen(at + 3) + 1);
    return copy;
}

static bool command_of(struct database *db, const json_t *entry, struct simple_command *chosen)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    const char *line = json_text(entry, "command");
    simple_command_vec commands = {0};
    if (json_is_array(arguments)) {
        string_vec words = {0};
        size_t index = 0;
        const json_t *argument = NULL;
        json_array_foreach (arguments, index, argument) {
            if (!json_is_string(argument))
                return entry_error(db, "\"arguments\" holds something that is not a string");
            VEC_PUSH_IN(&db->scratch, &words, json_string_value(argument));
        }
        if (!commands_of_words(&words, &db->scratch, &commands))
            return entry_error(db, "a quote in the script in \"arguments\" is not closed");
    } else if (!line) {
        return entry_error(db, "it needs \"command\" (a string) or \"arguments\" (a list)");
    } else if (!commands_of_line(without_doubled_dollars(&db->scratch, line), &db->scratch,
                                 &commands)) {
        return entry_error(db, "a quote in \"command\" is not closed");
    }
    if (!commands.count)
        return entry_error(db, "the command is empty");
    *chosen = *compiling_command(&commands, path_base(json_text(entry, "file")));
    return true;
}

/* A `cd` to what does not exist, such as a variable, is passed over. */
static const char *folder_of(struct database *db, const json_t *entry,
                             const struct simple_command *command)
{
    const char *folder = directory_of(db, entry);
    VEC_EACH (name, &command->folders) {
        const char *next = absolute_path(&db->scratch, folder, after_move(db, *name));
        folder = is_folder(next) ? next : folder;
    }
    return folder;
}

static void move_words(struct database *db, string_vec *words)
{
    VEC_EACH (word, words)
        *word = as_on_disk(&db->scratch, after_move(db, *word));
}

static bool add_unit(struct database *db, const json_t *entry, const char *source,
                     struct simple_command *command)
{
    struct arena *arena = db->d->arena;
    const char *directory = folder_of(db, entry, command);
    string_vec *words = &command->words;
    struct error cause;
    move_words(db, words);
    if (!expand_response_files(words, directory, &db->scratch, &cause))
        return entry_error(db, arena_printf(&db->scratch, "response file %s", cause.message));
    if (db->moved_from)
        move_words(db, words);

    struct compiler_call call = read_compiler_call(words, directory, &db->scratch);
    struct unit_command unit = {
        .path = source,
        .directory = is_folder(directory) ? arena_strdup(arena, directory) : db->folder,
    };
    VEC_EACH (flag, &call.flags)
        VEC_PUSH_IN(arena, &unit.flags, arena_strdup(arena, *flag));
    VEC_PUSH_IN(arena, &db->d->project->units, unit);
    VEC_PUSH_IN(arena, &db->out->outputs, call.output ? arena_strdup(arena, call.output) : NULL);
    if (call.unavailable_target && !db->unavailable_target)
        db->unavailable_target = arena_strdup(arena, call.unavailable_target);
    return true;
}

static bool read_entry(struct database *db, const json_t *entry)
{
    struct simple_command command = {0};
    if (!json_is_object(entry))
        return entry_error(db, "it is not an object");
    if (!json_text(entry, "file"))
        return entry_error(db, "it needs \"file\" (a string)");
    if (!command_of(db, entry, &command))
        return false;

    const char *source = source_of(db, entry);
    if (!is_source_file(source)) {
        db->out->other_languages++;
        return true;
    }
    if (is_file(source))
        return add_unit(db, entry, source_location(db->d->arena, source), &command);
    if (!db->out->missing_files++)
        db->out->first_missing = arena_strdup(db->d->arena, source);
    return true;
}

bool read_compile_commands(struct discovery *d, const char *json_path, struct compile_commands *out)
{
    json_t *entries = json_file_load(json_path, d->err);
    if (!entries)
        return false;
    struct database db = {.d = d, .path = json_path, .out = out};
    db.folder = path_folder(d->arena, path_real(d->arena, json_path));
    bool ok = json_is_array(entries) ||
              error_set(d->err, "%s: not a list of compile commands", json_path);
    if (ok)
        detect_move(&db, entries);
    while (ok && db.entry_number < json_array_size(entries)) {
        arena_reset(&db.scratch);
        ok = read_entry(&db, json_array_get(entries, db.entry_number++));
    }
    if (ok && db.moved_from)
        discovery_note(d, "%s was written for %s; reading it for %s", path_base(json_path),
                       db.moved_from, db.moved_to);
    if (ok && db.unavailable_target)
        discovery_note(d, "no system headers for %s are installed; parsing for this machine",
                       db.unavailable_target);
    arena_free(&db.scratch);
    json_decref(entries);
    return ok;
}

/* The database's own folder, or for one in a build folder the nearest that holds the sources. */
static void find_root(struct discovery *d, const char *json_path)
{
    struct project *project = d->project;
    const char *folder = path_folder(d->arena, path_real(d->arena, json_path));
    const char *common = NULL;
    size_t outside = 0;
    VEC_EACH (unit, &project->units) {
        const char *path = path_real(d->arena, unit->path);
        if (!path || path_below(folder, path))
            continue;
        outside++;
        if (!common)
            common = path_folder(d->arena, path);
        while (!path_below(common, path))
            common = path_folder(d->arena, common);
    }
    project->root = folder;
    if (!common || outside * 2 < project->units.count)
        return;
    /* TREE/build/compile_commands.json, with all sources in TREE/src. */
    const char *parent = path_folder(d->arena, folder);
    bool is_beside = !strcmp(parent, path_folder(d->arena, common));
    project->root = is_beside && !strcmp(path_base(common), "src") ? parent : common;
    if (!path_below(project->root, folder))
        project->build_folder = folder;
}

bool discover_compile_commands(struct discovery *d, const char *json_path)
{
    struct compile_commands read = {0};
    if (!read_compile_commands(d, json_path, &read))
        return false;
    if (!d->project->units.count && read.first_missing)
        return error_set(d->err, "%s: none of its C files exists, such as %s", json_path,
                         read.first_missing);
    if (!d->project->units.count)
        return error_set(d->err, "%s: it has no command that compiles a C file", json_path);
    if (read.first_missing)
        discovery_note(d, "left out %zu of the commands, whose files do not exist, such as %s",
                       read.missing_files, read.first_missing);
    if (read.other_languages)
        discovery_note(d, "left out %zu of the commands, which are not for C",
                       read.other_languages);
    if (!d->project->root)
        find_root(d, json_path);
    return true;
}
