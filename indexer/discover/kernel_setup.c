/* A configured kernel as bytes: the compiler's version, then each file's path in the work folder
 * and its contents, all compressed. Kbuild's own state is left out, so the kernel is configured
 * again as soon as its commands are out of date. */
#include <string.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/process.h"
#include "base/source.h"
#include "indexer/discover/kernel.h"
#include "indexer/discover/walk.h"

static const char COMMANDS[] = "commands", BUILD[] = "build";

bool project_has_setup(const char *work_folder)
{
    struct arena arena = {0};
    bool has = is_file(path_join(&arena, work_folder, COMMANDS)) ||
               is_folder(path_join(&arena, work_folder, BUILD));
    arena_free(&arena);
    return has;
}

/* The configuration holds what the compiler can do. */
static const char *compiler_version(struct arena *arena)
{
    const char *prefix = getenv("CROSS_COMPILE");
    const char *name =
        getenv("LLVM") ? "clang" : arena_printf(arena, "%sgcc", prefix ? prefix : "");
    struct process_request request = {.argv = (const char *[]){name, "--version", NULL}};
    struct process_result result = {0};
    struct error absent;
    process_run(&request, &result, &absent);
    const char *text = strbuf_text(&result.out);
    text = arena_strndup(arena, text, strcspn(text, "\n"));
    process_result_free(&result);
    return text;
}

bool project_save_setup(const struct project *project, const char *work_folder, struct strbuf *out)
{
    if (strcmp(project->kind, "kernel") != 0 || !project->build_folder)
        return false;
    struct arena arena = {0};
    const char *build = path_join(&arena, work_folder, BUILD);
    string_vec paths = walk_files(&(struct walk){is_c_file}, &(string_vec){&build, 1}, &arena);
    VEC_PUSH_IN(&arena, &paths, path_join(&arena, work_folder, COMMANDS));

    struct strbuf plain = {0}, text = {0};
    struct error unreadable;
    bool ok = true;
    put_string(&plain, compiler_version(&arena));
    VEC_EACH (path, &paths) {
        if (!path_below(work_folder, *path))
            continue;
        ok = ok && file_read(*path, SOURCE_SIZE_LIMIT, &text, &unreadable);
        put_string(&plain, path_below(work_folder, *path));
        put_blob(&plain, strbuf_text(&text), text.length);
    }
    if (ok)
        bytes_compress(plain.data, plain.length, out);
    strbuf_free(&plain);
    strbuf_free(&text);
    arena_free(&arena);
    return ok;
}

static bool write_files(struct reader *in, const char *work_folder, struct arena *arena)
{
    while (in->next < in->end) {
        const char *name = get_string(in);
        size_t length;
        const void *bytes = get_blob(in, &length);
        if (in->damaged || !name || strstr(name, "../") ||
            (strcmp(name, COMMANDS) != 0 && !path_below(BUILD, name)))
            return false;
        const char *path = path_join(arena, work_folder, name);
        struct error unwritten;
        if (!make_folders(path_folder(arena, path), &unwritten) ||
            !file_write(path, bytes, length, &unwritten))
            return false;
    }
    return true;
}

bool project_load_setup(const struct tree_request *request, const char *work_folder,
                        const struct strbuf *setup)
{
    struct arena arena = {0};
    struct strbuf plain = {0};
    bool ok = looks_like_kernel(&arena, request->path) && !request->no_build_scripts &&
              bytes_expand(setup->data, setup->length, &plain);
    struct reader in = reader_of(plain.data, plain.length);
    const char *version = ok ? get_string(&in) : NULL;
    ok = version && !strcmp(version, compiler_version(&arena)) &&
         write_files(&in, work_folder, &arena);
    strbuf_free(&plain);
    arena_free(&arena);
    return ok;
}
