#include "indexer/clang/libclang.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

enum {
    OLDEST_VERSION = 17,
    NEWEST_VERSION = 30
};

struct libclang libclang;

static const struct {
    const char *name;
    size_t offset;
} FUNCTIONS[] = {
#define FUNCTION(name) {#name, offsetof(struct libclang, name##_pointer)},
#include "libclang.def"
#undef FUNCTION
};

static void *open_library(struct error *err)
{
    const char *chosen = getenv("RDMAXREF_LIBCLANG");
    void *library = dlopen(chosen ? chosen : LIBCLANG_PATH, RTLD_LAZY);
    /* That name comes with the headers; the library alone is known by its version. */
    for (int version = NEWEST_VERSION; !library && !chosen && version >= OLDEST_VERSION;
         version--) {
        static const char *const NAMES[] = {"libclang-%d.so.%d", "libclang.so.%d.1",
                                            "libclang.so.%d"};
        for (size_t i = 0; !library && i < COUNT_OF(NAMES); i++) {
            char name[32];
            snprintf(name, sizeof name, NAMES[i], version, version);
            library = dlopen(name, RTLD_LAZY);
        }
    }
    /* Upstream has kept this name since the interface last lost a function. */
    if (!library && !chosen)
        library = dlopen("libclang.so.13", RTLD_LAZY);
    if (!library)
        error_set(err,
                  "cannot load libclang: %s; install it (libclang1-22 on Debian 12), or name it "
                  "in RDMAXREF_LIBCLANG",
                  dlerror());
    return library;
}

static bool is_only_for_cxx(const char *name)
{
    return !strcmp(name, "clang_visitCXXMethods") || !strcmp(name, "clang_visitCXXBaseClasses") ||
           !strcmp(name, "clang_getOffsetOfBase");
}

static void read_version(void)
{
    CXString text = clang_getClangVersion();
    const char *number = strstr(clang_getCString(text), "version ");

    libclang.version = number ? (int)strtol(number + strlen("version "), NULL, 10) : 0;
    clang_disposeString(text);
}

/* The library looks for stddef.h beside the program that runs it, unless its packager has seen to
 * that. Another compiler's copy is better than none. */
static void find_resources(void)
{
    Dl_info loaded = {0};
    struct arena arena = {0};

    dladdr(dlsym(libclang.handle, "clang_createIndex"), &loaded);
    const char *real = loaded.dli_fname ? path_real(&arena, loaded.dli_fname) : NULL;
    const char *const patterns[] = {
        arena_printf(&arena, "%s/clang/%d", real ? path_folder(&arena, real) : "",
                     libclang.version),
        arena_printf(&arena, "/usr/lib/llvm-%d/lib/clang/%d", libclang.version, libclang.version),
        arena_printf(&arena, "/usr/lib*/clang/%d", libclang.version), "/usr/lib/llvm-*/lib/clang/*",
        "/usr/lib/gcc/*/*"};

    for (size_t i = 0; !libclang.resources && i < COUNT_OF(patterns); i++) {
        glob_t found;

        if (!glob(arena_printf(&arena, "%s/include/stddef.h", patterns[i]), 0, NULL, &found)) {
            static char folder[PATH_MAX];
            const char *header = found.gl_pathv[found.gl_pathc - 1];

            snprintf(folder, sizeof folder, "%s", path_folder(&arena, path_folder(&arena, header)));
            libclang.resources = folder;
        }
        globfree(&found);
    }
    arena_free(&arena);
}

bool libclang_load(struct error *err)
{
    static bool loaded;
    if (loaded)
        return true;

    void *library = open_library(err);
    if (!library)
        return false;
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        void *function = dlsym(library, FUNCTIONS[i].name);
        if (!function && !is_only_for_cxx(FUNCTIONS[i].name))
            return error_set(err, "libclang lacks %s: version 17 or later is needed",
                             FUNCTIONS[i].name);
        memcpy((char *)&libclang + FUNCTIONS[i].offset, (void *)&function, sizeof function);
    }
    libclang.handle = library;
    read_version();
    find_resources();
    loaded = true;
    return true;
}
