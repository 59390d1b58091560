#include "indexer/parse.h"

#include <limits.h>
#include <string.h>

#include "indexer/flags.h"
#include "indexer/stand_ins.h"

enum {
    ERRORS_KEPT = 20,
    ATTEMPTS = 5,
    STAND_IN_ROUNDS = 4,
};

/* They come last: see docs/indexing.md. */
static const char *const OUR_FLAGS[] = {
    "-ferror-limit=0",
    "-fno-spell-checking",
    "-Wno-everything",
    "-Wignored-attributes",
    "-Wno-error=ignored-attributes", /* for lower/linkage.c */
    "-Xclang",
    "-fno-validate-pch", /* we check its inputs by content ourselves */
};

void outcome_fail(struct outcome *outcome, const char *location, const char *message,
                  struct arena *arena)
{
    outcome->error_count++;
    VEC_PUSH_IN(arena, &outcome->errors,
                (struct parse_error){location, 0, 0, arena_strdup(arena, message)});
}

static const char *describe_failure(enum CXErrorCode code)
{
    return code == CXError_Crashed
               ? "the parser crashed or ran out of memory"
               : "the compiler refused this file's flags (an unknown -std, -march or target?)";
}

static enum CXErrorCode run_compiler(struct parser *parser, const struct parse_request *request,
                                     CXTranslationUnit *tu)
{
    string_vec words = {0};
    bool converts = false;
    VEC_EACH (flag, request->flags) {
        if (starts_with(*flag, "-finput-charset=")) /* which clang refuses */
            converts = !strcasestr(*flag, "=utf");
        else if (!starts_with(*flag, FLAG_STAND_INS) && strcmp(*flag, FLAG_GUESSED_BUILD) != 0 &&
                 (!request->pch_path || !starts_with(*flag, "-include")))
            VEC_PUSH(&words, *flag);
    }
    VEC(struct CXUnsavedFile) texts = {0};
    STRMAP_EACH (file, &parser->replaced) {
        const struct source_text *source = source_text_of(&parser->texts, file->key);
        const struct strbuf *adapted = converts ? &source->converted : &source->adapted;
        VEC_PUSH(&texts, (struct CXUnsavedFile){
                             file->value, strbuf_text(adapted->length ? adapted : &source->text),
                             source->text.length});
    }
    if (!flags_are_for_cxx(request->flags))
        VEC_PUSH(&words, "-xc");
    if (libclang.resources) {
        VEC_PUSH(&words, "-resource-dir");
        VEC_PUSH(&words, libclang.resources);
    }
    for (size_t i = 0; i < COUNT_OF(OUR_FLAGS); i++)
        VEC_PUSH(&words, OUR_FLAGS[i]);
    VEC_EACH (flag, request->flags)
        if (starts_with(*flag, "-Werror="))
            VEC_PUSH(&words, *flag);
    /* To gcc this is no part of incompatible-pointer-types. */
    VEC_PUSH(&words, "-Wno-incompatible-pointer-types-discards-qualifiers");
    if (request->stand_ins) {
        VEC_PUSH(&words, "-include");
        VEC_PUSH(&words, request->stand_ins);
    }
    if (request->pch_path) {
        VEC_PUSH(&words, "-include-pch");
        VEC_PUSH(&words, request->pch_path);
    }

    unsigned options = CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing |
                       CXTranslationUnit_VisitImplicitAttributes;
    if (request->makes_pch) {
        VEC_PUSH(&words, flags_are_for_cxx(request->flags) ? "-xc++-header" : "-xc-header");
        options |= CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization;
    }
    enum CXErrorCode code =
        clang_parseTranslationUnit2(parser->index, request->path, words.items, (int)words.count,
                                    texts.items, texts.count, options, tu);
    VEC_FREE(&words);
    VEC_FREE(&texts);
    return code;
}

/* True if the compiler has yet to be given it in place of the file. */
static bool offer_text(struct parser *parser, const char *location, const char *name)
{
    char real[PATH_MAX];
    if (!source_text_of(&parser->texts, location)->was_normalised || !realpath(location, real))
        return false;
    struct error unreadable;
    source_text_refresh(&parser->texts, real, &unreadable);
    bool is_new = !strmap_find(&parser->replaced, real);
    strmap_put(&parser->replaced, real, (void *)tree_known_path(parser->tree, name));
    return is_new;
}

/* False if a replaced header was given under another link than the one that first included it. */
static bool check_replaced_names(struct parser *parser, const struct reading *reading)
{
    struct map seen = {0};
    bool are_right = true;
    VEC_EACH (event, &reading->events) {
        const struct inclusion *inclusion = (*event)->inclusion;
        const struct unit_file *file = (*event)->kind == EVENT_INCLUDE ? inclusion->file : NULL;
        if (!file || file->is_main || !file->reading || !file->reading->entries ||
            !map_add(&seen, (uintptr_t)file) ||
            !source_text_of(&parser->texts, file->location)->was_normalised ||
            folder_of_name(reading->unit, file->name) ==
                folder_of_name(reading->unit, inclusion->found_as))
            continue;
        offer_text(parser, file->location, inclusion->found_as);
        are_right = false;
    }
    map_free(&seen);
    return are_right;
}

void parser_init(struct parser *parser, const struct project *project,
                 const struct tree_naming *tree)
{
    *parser = (struct parser){.tree = tree,
                              .index = clang_createIndex(1, 0),
                              .extractor = {.project = project},
                              .texts = {.unsaved = project->unsaved}};
    if (project->unsaved)
        STRMAP_EACH (entry, &project->unsaved->by_location)
            offer_text(parser, entry->key, entry->key);
}

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* False if the compiler may have read other text than ours. */
static bool take_texts(struct parser *parser, const struct reading *reading,
                       struct timespec started)
{
    bool is_same = true;
    VEC_EACH (each, &reading->files) {
        struct unit_file *file = *each;
        uint64_t earlier = source_text_of(&parser->texts, file->location)->content;
        struct error unreadable;
        source_text_refresh(&parser->texts, file->location, &unreadable);
        const struct source_text *source = source_text_of(&parser->texts, file->location);
        if (offer_text(parser, file->location, file->name) || source->content != earlier ||
            is_later(source->changed_at, started))
            is_same = false;
        file->reading->content = source->content;
        unit_file_text(reading->unit, file, &file->length);
    }
    return is_same;
}

/* A warning that the build makes an error leaves the code as it is. */
static bool drops_code(struct unit *unit, CXDiagnostic diagnostic, bool lacks_header)
{
    return !starts_with(take_string(&unit->arena, clang_getDiagnosticOption(diagnostic, NULL)),
                        "-W") &&
           !(lacks_header && error_costs_one_expression(take_string(
                                 &unit->arena, clang_getDiagnosticSpelling(diagnostic))));
}

static void note_error(struct unit *unit, CXDiagnostic diagnostic, const char *main_path,
                       bool lacks_header, struct outcome *outcome, struct arena *arena)
{
    struct place place = unit_place(unit, clang_getDiagnosticLocation(diagnostic));
    if (place.file && drops_code(unit, diagnostic, lacks_header))
        VEC_PUSH_IN(&unit->arena, &reading_of(unit, place.file)->error_offsets, place.offset);
    if (outcome->error_count++ >= ERRORS_KEPT)
        return;
    struct parse_error error = {.location = main_path,
                                .message =
                                    take_string(arena, clang_getDiagnosticSpelling(diagnostic))};
    if (place.file)
        error = (struct parse_error){place.file->location, place.line, place.column, error.message};
    VEC_PUSH_IN(arena, &outcome->errors, error);
}

static void note_errors(struct unit *unit, const char *main_path, bool lacks_header,
                        struct outcome *outcome, struct arena *arena)
{
    CXDiagnosticSet set = clang_getDiagnosticSetFromTU(unit->tu);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(set); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(set, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            note_error(unit, diagnostic, main_path, lacks_header, outcome, arena);
    }
}

static bool parse_once(struct parser *parser, const struct parse_request *request,
                       struct parsed *parsed, struct outcome *outcome, struct arena *arena)
{
    struct error err;
    const char *location = tree_real_path(parser->tree, request->path);
    if (!source_text_refresh(&parser->texts, location, &err)) {
        outcome_fail(outcome, request->path, err.message, arena);
        return false;
    }
    offer_text(parser, location, request->path);

    for (int attempt = 1;; attempt++) {
        struct timespec started;
        clock_gettime(CLOCK_REALTIME, &started);
        CXTranslationUnit tu = NULL;
        enum CXErrorCode code = run_compiler(parser, request, &tu);
        if (code != CXError_Success) {
            outcome_fail(outcome, request->path, describe_failure(code), arena);
            return false;
        }
        unit_init(&parsed->unit, tu, parser->tree);
        parsed->unit.texts = &parser->texts;
        parsed->unit.is_cxx = flags_are_for_cxx(request->flags);
        read_files(&parsed->reading, &parsed->unit);
        if (take_texts(parser, &parsed->reading, started) || attempt == ATTEMPTS) {
            read_contents(&parsed->reading);
            if (attempt == ATTEMPTS || check_replaced_names(parser, &parsed->reading))
                break;
        }
        parsed_free(parsed);
    }
    return true;
}

static const char *stand_in_folder(const struct parse_request *request)
{
    VEC_EACH (flag, request->flags)
        if (starts_with(*flag, FLAG_STAND_INS) && !request->pch_path && !request->makes_pch)
            return *flag + strlen(FLAG_STAND_INS);
    return NULL;
}

/* Stand-ins are for what a missing header declares, and for the macros of a build that was not
 * run. They must not hide a name that is simply wrong. */
bool parse(struct parser *parser, const struct parse_request *request, struct parsed *parsed,
           struct outcome *outcome, struct arena *arena)
{
    const char *folder = stand_in_folder(request);
    struct parse_request again = *request;
    struct stand_ins stand_ins = {0};
    bool ok = parse_once(parser, request, parsed, outcome, arena);

    for (int round = 0; ok && folder && round < STAND_IN_ROUNDS; round++) {
        if (!stand_ins_learn(&stand_ins, &parsed->unit) ||
            (!stand_ins.lacks_header && !stand_ins.lacks_standard_header &&
             (stand_ins.lacks_more_than_macros || !has_flag(request->flags, FLAG_GUESSED_BUILD))) ||
            !(again.stand_ins = stand_ins_write(&stand_ins, folder, arena)))
            break;
        parsed_free(parsed);
        ok = parse_once(parser, &again, parsed, outcome, arena);
    }
    if (ok && parsed->unit.is_cxx && !libclang_reads_cxx())
        outcome_fail(
            outcome, request->path,
            arena_printf(
                arena,
                "libclang %d shows neither the members nor the bases of C++ templates, so only "
                "names are indexed; install libclang 21 or later",
                libclang.version),
            arena);
    if (ok)
        note_errors(&parsed->unit, request->path, stand_ins.lacks_header, outcome, arena);
    strmap_free(&stand_ins.kinds);
    return ok;
}

void parsed_free(struct parsed *parsed)
{
    CXTranslationUnit tu = parsed->unit.tu;
    unit_free(&parsed->unit);
    clang_disposeTranslationUnit(tu);
}
