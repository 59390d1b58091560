/* Flags are kept by a list of what is known to matter and to be safe: one that libclang does not
 * know can cost the whole file, and some (-MD, -Wp,-MMD, -save-temps) would write into the tree. */
#include "indexer/discover/flags.h"

#include <fnmatch.h>
#include <glob.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/languages.h"
#include "indexer/discover/walk.h"
#include "indexer/flags.h"

static const char *const WRAPPERS[] = {"ccache", "sccache", "distcc",    "icecc", "buildcache",
                                       "env",    "nice",    "[A-Z_]*=*", NULL};

static const char *const INCLUDE_FOLDER_OPTIONS[] = {"-I", "-iquote", "-isystem", "-idirafter",
                                                     NULL};

/* Dropped together with the next word. */
static const char *const DROPPED_WITH_VALUE[] = {"-MF",
                                                 "-MT",
                                                 "-MQ",
                                                 "-MJ",
                                                 "-Xlinker",
                                                 "-Xassembler",
                                                 "--param",
                                                 "-arch",
                                                 "-mllvm",
                                                 "-L",
                                                 "-l",
                                                 "-T",
                                                 "-u",
                                                 "-z",
                                                 "-include-pch",
                                                 "-aux-info",
                                                 "-dumpdir",
                                                 "-dumpbase",
                                                 "-B",
                                                 "-iprefix",
                                                 "-wrapper",
                                                 "-iwithprefix",
                                                 "-iwithprefixbefore",
                                                 NULL};

static const char *const KEPT[] = {"-O",
                                   "-O[0-3sgz]",
                                   "-Ofast",
                                   "-ansi",
                                   "-nostdinc",
                                   "-nostdlibinc",
                                   "-pthread",
                                   "-undef",
                                   "-trigraphs",
                                   "-std=c[89]9",
                                   "-std=gnu[89]9",
                                   "-std=c90",
                                   "-std=gnu90",
                                   "-std=c1[178x]",
                                   "-std=gnu1[178x]",
                                   "-std=c[29]x",
                                   "-std=gnu[29]x",
                                   "-std=c++[0-9][0-9abcxyz]",
                                   "-std=gnu++[0-9][0-9abcxyz]",
                                   "-nostdinc++",
                                   "-fno-exceptions",
                                   "-fno-rtti",
                                   "-fchar8_t",
                                   "-fno-char8_t",
                                   "-std=iso9899:1990",
                                   "-std=iso9899:1999",
                                   "-std=iso9899:201[178]",
                                   "-fshort-wchar",
                                   "-fshort-enums",
                                   "-fno-short-enums",
                                   "-funsigned-char",
                                   "-fsigned-char",
                                   "-fno-signed-char",
                                   "-fno-unsigned-char",
                                   "-fms-extensions",
                                   "-fgnu89-inline",
                                   "-ffreestanding",
                                   "-fwrapv",
                                   "-fno-strict-overflow",
                                   "-fblocks",
                                   "-fpack-struct",
                                   "-fpack-struct=[1248]",
                                   "-fPI[CE]",
                                   "-fpi[ce]",
                                   "-fno-PI[CE]",
                                   "-fno-pi[ce]",
                                   "-ffast-math",
                                   "-fno-builtin",
                                   "-finput-charset=*",
                                   "-fmacro-prefix-map=*=*",
                                   NULL};

/* Kept only when the unit is parsed for x86. */
static const char *const KEPT_FOR_X86[] = {"-m16",
                                           "-m32",
                                           "-m64",
                                           "-mx32",
                                           "-march=native",
                                           "-march=x86-64",
                                           "-march=x86-64-v[234]",
                                           "-march=nocona",
                                           "-march=core2",
                                           "-march=corei7",
                                           "-march=corei7-avx",
                                           "-march=core-avx-i",
                                           "-march=core-avx2",
                                           "-march=nehalem",
                                           "-march=westmere",
                                           "-march=sandybridge",
                                           "-march=ivybridge",
                                           "-march=haswell",
                                           "-march=broadwell",
                                           "-march=skylake",
                                           "-march=skylake-avx512",
                                           "-march=cascadelake",
                                           "-march=cooperlake",
                                           "-march=cannonlake",
                                           "-march=icelake-client",
                                           "-march=icelake-server",
                                           "-march=tigerlake",
                                           "-march=rocketlake",
                                           "-march=alderlake",
                                           "-march=raptorlake",
                                           "-march=sapphirerapids",
                                           "-march=emeraldrapids",
                                           "-march=graniterapids",
                                           "-march=atom",
                                           "-march=silvermont",
                                           "-march=goldmont",
                                           "-march=tremont",
                                           "-march=k8",
                                           "-march=opteron",
                                           "-march=amdfam10",
                                           "-march=barcelona",
                                           "-march=bdver[1-4]",
                                           "-march=btver[12]",
                                           "-march=znver[1-4]",
                                           "-msse4",
                                           "-mavx512bw",
                                           "-mavx512cd",
                                           "-mavx512dq",
                                           "-mavx512vl",
                                           "-mcrc32",
                                           "-mpopcnt",
                                           "-mcx16",
                                           "-mf16c",
                                           "-mrtm",
                                           "-mrdrnd",
                                           "-mrdseed",
                                           "-msha",
                                           "-mlzcnt",
                                           "-mclflushopt",
                                           "-mclwb",
                                           "-mmovdiri",
                                           "-mmovdir64b",
                                           "-mwaitpkg",
                                           "-mprfchw",
                                           "-msse",
                                           "-msse[23]",
                                           "-mssse3",
                                           "-msse4.[12]",
                                           "-mavx",
                                           "-mavx2",
                                           "-mavx512f",
                                           "-maes",
                                           "-mpclmul",
                                           "-mbmi",
                                           "-mbmi2",
                                           "-mfma",
                                           "-fcf-protection",
                                           "-fcf-protection=branch",
                                           "-fcf-protection=full",
                                           "-fcf-protection=return",
                                           "-fcf-protection=none",
                                           NULL};

/* The warnings about types and declarations that gcc and clang give for the same code. */
static const char *const SHARED_WARNINGS[] = {"incompatible-pointer-types", "int-conversion",
                                              "implicit-function-declaration", "implicit-int"};

/* gcc's long options, and the short ones that they stand for. */
static const char *const LONG_OPTIONS[][2] = {{"--define-macro", "-D"},
                                              {"--undefine-macro", "-U"},
                                              {"--include-directory-after", "-idirafter"},
                                              {"--include-directory", "-I"},
                                              {"--include", "-include"},
                                              {"--imacros", "-imacros"},
                                              {"--std", "-std="}};

static const char *const KEPT_FOR_OTHERS[] = {"-mbig-endian", "-mlittle-endian", NULL};

static const char *const X86_NAMES[] = {"x86_64*", "i[3-6]86*", NULL};
static const char *const ARCHITECTURES[] = {"x86_64-*",     "i[3-6]86-*",    "aarch64-*",
                                            "aarch64_be-*", "arm-*",         "armv[5-8]*-*",
                                            "powerpc-*",    "powerpc64-*",   "powerpc64le-*",
                                            "ppc64-*",      "ppc64le-*",     "riscv32-*",
                                            "riscv64-*",    "s390x-*",       "mips-*",
                                            "mipsel-*",     "mips64-*",      "mips64el-*",
                                            "sparc64-*",    "loongarch64-*", NULL};

struct flag_reader {
    const char *const *next, *const *end;
    const char *directory;
    struct arena *arena;
    struct compiler_call call;
    const char *target;
    const char *language; /* NULL if the name of the source tells */
    bool brings_headers;  /* it does not use this machine's system headers */
    string_vec machine_flags;
    bool all_are_errors, is_silent, uses_openmp;
    /* A bit for each of SHARED_WARNINGS. */
    unsigned made_errors, excused;
};

static bool matches(const char *word, const char *const *patterns)
{
    for (; *patterns; patterns++) {
        if (!fnmatch(*patterns, word, 0))
            return true;
    }
    return false;
}

static bool climbs(const char *path)
{
    return strstr(path, "/../") || ends_with(path, "/..");
}

char *absolute_path(struct arena *arena, const char *directory, const char *name)
{
    char *path = path_join(arena, directory, name);
    /* `..` after a symbolic link is not the folder before it. */
    char *real = climbs(path) ? path_real(arena, path) : NULL;
    if (real || path[0] != '/')
        return real ? real : path;

    size_t length = 0;
    for (const char *part = path; *(part += strspn(part, "/"));) {
        size_t size = strcspn(part, "/");
        if (size == 2 && starts_with(part, "..")) {
            while (length && path[--length] != '/')
                continue;
        } else if (size != 1 || part[0] != '.') {
            path[length++] = '/';
            memmove(path + length, part, size);
            length += size;
        }
        part += size;
    }
    path[length ? length : 1] = '\0';
    return path;
}

const char *include_folder_of(const char *flag)
{
    for (const char *const *option = INCLUDE_FOLDER_OPTIONS; *option; option++) {
        if (starts_with(flag, *option))
            return flag + strlen(*option);
    }
    return NULL;
}

static bool passes_next_word_on(const char *word)
{
    return !strcmp(word, "-Xclang") || !strcmp(word, "-Xpreprocessor");
}

static const char *next_word(struct flag_reader *r)
{
    while (r->next < r->end && passes_next_word_on(*r->next))
        r->next++;
    return r->next < r->end ? *r->next++ : NULL;
}

/* The value of `option`, joined to it or in the next word; NULL if `word` is something else. */
static const char *value_of(struct flag_reader *r, const char *word, const char *option)
{
    if (!starts_with(word, option))
        return NULL;
    const char *rest = word + strlen(option);
    if (!*rest)
        return next_word(r);
    return rest + (option[1] == '-' && *rest == '=');
}

static void keep(struct flag_reader *r, const char *option, const char *value)
{
    VEC_PUSH_IN(r->arena, &r->call.flags, arena_printf(r->arena, "%s%s", option, value));
}

static bool read_macro(struct flag_reader *r, const char *word)
{
    const char *option = word[1] == 'D' ? "-D" : "-U";
    const char *value = value_of(r, word, option);
    if (value && *value)
        keep(r, option, value);
    return value != NULL;
}

static bool read_include_folder(struct flag_reader *r, const char *word)
{
    for (const char *const *option = INCLUDE_FOLDER_OPTIONS; *option; option++) {
        const char *folder = value_of(r, word, *option);
        if (!folder)
            continue;
        if (folder[0] == '=') /* below the sysroot */
            keep(r, *option, folder);
        else if (*folder && strcmp(folder, "-") != 0)
            keep(r, *option, absolute_path(r->arena, r->directory, folder));
        return true;
    }
    return false;
}

static bool read_forced_include(struct flag_reader *r, const char *word)
{
    const char *option = word[2] == 'm' ? "-imacros" : "-include";
    const char *name = value_of(r, word, option);
    if (!name || !*name)
        return name != NULL;
    /* What is not in the compiler's folder is looked for on the include path. */
    const char *path = absolute_path(r->arena, r->directory, name);
    keep(r, option, is_file(path) ? path : name);
    return true;
}

static bool read_target(struct flag_reader *r, const char *word)
{
    const char *value = NULL;
    if ((value = value_of(r, word, "--target")) || (value = value_of(r, word, "-target"))) {
        r->target = value;
    } else if ((value = value_of(r, word, "--sysroot")) ||
               (value = value_of(r, word, "-isysroot"))) {
        const char *folder = absolute_path(r->arena, r->directory, value);
        if (is_folder(folder)) {
            keep(r, "--sysroot=", folder);
            r->brings_headers = true;
        }
    }
    return value != NULL;
}

static void read_plain_flag(struct flag_reader *r, const char *word)
{
    if (!strcmp(word, "-nostdinc"))
        r->brings_headers = true;
    r->is_silent |= !strcmp(word, "-w");
    r->uses_openmp |= !strcmp(word, "-fopenmp") || starts_with(word, "-fopenmp=");
    if (matches(word, KEPT))
        keep(r, word, "");
    else if (!strcmp(word, "-fplan9-extensions"))
        keep(r, "-fms-extensions", "");
    else if (!strcmp(word, "-std=c23") || !strcmp(word, "-std=gnu23"))
        keep(r, word[5] == 'c' ? "-std=c" : "-std=gnu", "2x"); /* libclang 17 has only this name */
    else if (starts_with(word, "-ffile-prefix-map=") && strchr(strchr(word, '=') + 1, '='))
        keep(r, "-fmacro-prefix-map", strchr(word, '='));
    else if (matches(word, KEPT_FOR_X86) || matches(word, KEPT_FOR_OTHERS))
        VEC_PUSH_IN(r->arena, &r->machine_flags, word);
}

static void read_warning(struct flag_reader *r, const char *word)
{
    if (!strcmp(word, "-Werror") || !strcmp(word, "-Wno-error"))
        r->all_are_errors = word[2] == 'e';
    for (size_t i = 0; i < COUNT_OF(SHARED_WARNINGS); i++) {
        if (!ends_with(word, SHARED_WARNINGS[i]))
            continue;
        size_t length = strlen(word) - strlen(SHARED_WARNINGS[i]);
        if (starts_with(word, "-Werror") && length == strlen("-Werror=")) {
            r->made_errors |= 1U << i;
            r->excused &= ~(1U << i);
        } else if (starts_with(word, "-Wno-")) {
            r->excused |= 1U << i;
        }
    }
}

static void settle_errors(struct flag_reader *r)
{
    for (size_t i = 0; !r->is_silent && i < COUNT_OF(SHARED_WARNINGS); i++)
        if ((r->all_are_errors || r->made_errors >> i & 1) && !(r->excused >> i & 1))
            keep(r, "-Werror=", SHARED_WARNINGS[i]);
}

/* Without -fopenmp the pragmas are passed over, and their statements stay in plain sight. omp.h
 * is gcc's, and gives `__malloc__` arguments that clang refuses. */
static void settle_openmp(struct flag_reader *r)
{
    glob_t headers;
    if (!r->uses_openmp)
        return;
    keep(r, "-D_OPENMP=", "201511");
    if (!glob("/usr/lib/gcc/*/*/include/omp.h", 0, NULL, &headers)) {
        keep(r, "-idirafter", path_folder(r->arena, headers.gl_pathv[headers.gl_pathc - 1]));
        keep(r, "-D__malloc__(...)=", "__malloc__");
    }
    globfree(&headers);
}

static const char *shortened(struct flag_reader *r, const char *word)
{
    for (size_t i = 0; word[0] == '-' && word[1] == '-' && i < COUNT_OF(LONG_OPTIONS); i++) {
        const char *option = LONG_OPTIONS[i][0];
        if (!starts_with(word, option) || !strchr("=", word[strlen(option)]))
            continue;
        const char *value = value_of(r, word, option);
        return value && *value ? arena_printf(r->arena, "%s%s", LONG_OPTIONS[i][1], value) : "";
    }
    return word;
}

static void read_language(struct flag_reader *r, const char *name)
{
    if (name && strcmp(name, "none") != 0)
        r->language = starts_with(name, "c++")                          ? FLAG_CXX
                      : starts_with(name, "cu") || !strcmp(name, "hip") ? FLAG_GPU
                                                                        : NULL;
}

static void read_words(struct flag_reader *r);

/* -Wp,-DX,-MMD,file */
static void read_preprocessor_list(struct flag_reader *r, const char *list)
{
    string_vec words = {0};
    char *rest = arena_strdup(r->arena, list);
    for (const char *word; (word = strsep(&rest, ","));) {
        if (strcmp(word, "-Wp") != 0)
            VEC_PUSH_IN(r->arena, &words, word);
    }
    if (!words.count)
        return;
    struct flag_reader outer = *r;
    r->next = words.items;
    r->end = words.items + words.count;
    read_words(r);
    r->next = outer.next;
    r->end = outer.end;
}

static void read_words(struct flag_reader *r)
{
    for (const char *word; (word = next_word(r));) {
        word = shortened(r, word);
        if (word[0] != '-' || !word[1]) {
            if (is_source_file(word))
                r->call.source = absolute_path(r->arena, r->directory, word);
        } else if (starts_with(word, "-Wp,")) {
            read_preprocessor_list(r, word);
        } else if (word[1] == 'W') {
            read_warning(r, word);
        } else if (word[1] == 'x') {
            read_language(r, value_of(r, word, "-x"));
        } else if (word[1] == 'o') {
            r->call.output = value_of(r, word, "-o");
        } else if (matches(word, DROPPED_WITH_VALUE)) {
            next_word(r);
        } else if (!read_macro(r, word) && !read_include_folder(r, word) &&
                   !read_forced_include(r, word) && !read_target(r, word)) {
            read_plain_flag(r, word);
        }
    }
}

/* "aarch64-linux-gnu" of "/usr/bin/aarch64-linux-gnu-gcc-12", or NULL. */
static const char *target_in_name(struct arena *arena, const char *compiler)
{
    static const char *const TOOLS[] = {"-gcc", "-clang", "-cc", "-g++", "-c++"};
    const char *name = path_base(compiler);
    for (size_t i = 0; i < COUNT_OF(TOOLS); i++) {
        const char *tool = strstr(name, TOOLS[i]);
        if (tool)
            return arena_strndup(arena, name, tool - name);
    }
    return NULL;
}

static void settle_target(struct flag_reader *r)
{
    struct utsname host = {0};
    uname(&host);
    const char *machine = host.machine;
    const char *target = r->target;
    if (target && matches(target, ARCHITECTURES) &&
        !starts_with(target, arena_printf(r->arena, "%s-", machine))) {
        if (!r->brings_headers && !is_folder(arena_printf(r->arena, "/usr/%s/include", target))) {
            r->call.unavailable_target = target;
            return;
        }
        keep(r, "--target=", target);
        machine = target;
    }
    VEC_EACH (flag, &r->machine_flags) {
        if (matches(*flag, KEPT_FOR_X86) == matches(machine, X86_NAMES))
            keep(r, *flag, "");
    }
}

static struct compiler_call read_call(const string_vec *words, bool has_compiler,
                                      const char *directory, struct arena *arena)
{
    struct flag_reader r = {.directory = directory, .arena = arena};
    if (!words->count)
        return r.call;
    r.next = words->items;
    r.end = words->items + words->count;
    if (has_compiler) {
        while (r.next + 1 < r.end &&
               (matches(*r.next, WRAPPERS) || matches(path_base(*r.next), WRAPPERS)))
            r.next++;
        if (**r.next != '-' && strstr(path_base(*r.next), "++"))
            r.language = FLAG_CXX;
        if (**r.next != '-')
            r.target = target_in_name(arena, *r.next++);
    }
    read_words(&r);
    if (r.language)
        keep(&r, r.language, "");
    settle_target(&r);
    settle_openmp(&r);
    settle_errors(&r);
    return r.call;
}

struct compiler_call read_compiler_call(const string_vec *words, const char *directory,
                                        struct arena *arena)
{
    return read_call(words, true, directory, arena);
}

string_vec read_compiler_flags(const string_vec *words, const char *directory, struct arena *arena)
{
    return read_call(words, false, directory, arena).flags;
}
