#include "indexer/clang/libclang.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
        char name[32];
        snprintf(name, sizeof name, "libclang-%d.so.%d", version, version);
        library = dlopen(name, RTLD_LAZY);
    }
    if (!library)
        error_set(err,
                  "cannot load libclang: %s; install it (libclang1-19 on Debian 12), or name it "
                  "in RDMAXREF_LIBCLANG",
                  dlerror());
    return library;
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
        if (!function)
            return error_set(err, "libclang lacks %s: version 17 or later is needed",
                             FUNCTIONS[i].name);
        memcpy((char *)&libclang + FUNCTIONS[i].offset, (void *)&function, sizeof function);
    }
    loaded = true;
    return true;
}
