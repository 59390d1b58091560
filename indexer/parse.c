#include "indexer/parse.h"

#include <string.h>

#include "base/source.h"

enum {
    ERRORS_KEPT = 20
};

/* They come last: see docs/indexing.md. */
static const char *const OUR_FLAGS[] = {
    "-xc",     "-ferror-limit=0",   "-fno-spell-checking", "-Wno-everything",
    "-Xclang", "-fno-validate-pch", /* we check its inputs by content ourselves */
};

void parser_init(struct parser *parser, const struct project *project,
                 const struct tree_naming *tree)
{
    *parser = (struct parser){
        .tree = tree, .index = clang_createIndex(1, 0), .extractor = {.project = project}};
}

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
    VEC_EACH (flag, request->flags)
        if (!request->pch_path || !starts_with(*flag, "-include"))
            VEC_PUSH(&words, *flag);
    for (size_t i = 0; i < COUNT_OF(OUR_FLAGS); i++)
        VEC_PUSH(&words, OUR_FLAGS[i]);
    if (request->pch_path) {
        VEC_PUSH(&words, "-include-pch");
        VEC_PUSH(&words, request->pch_path);
    }

    unsigned options = CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing;
    if (request->makes_pch) {
        VEC_PUSH(&words, "-xc-header");
        options |= CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization;
    }
    enum CXErrorCode code = clang_parseTranslationUnit2(parser->index, request->path, words.items,
                                                        (int)words.count, parser->normalised.items,
                                                        parser->normalised.count, options, tu);
    VEC_FREE(&words);
    return code;
}

/* True if the compiler must be given other text for this file. */
static bool normalise(struct parser *parser, const char *location, struct strbuf *text,
                      bool has_changed)
{
    VEC_EACH (file, &parser->normalised)
        has_changed = has_changed && strcmp(file->Filename, location) != 0;
    if (has_changed)
        VEC_PUSH(&parser->normalised,
                 (struct CXUnsavedFile){xstrdup(location), strbuf_text(text), text->length});
    else
        strbuf_free(text);
    return has_changed;
}

static bool normalise_headers(struct parser *parser, const struct reading *reading)
{
    bool any = false;
    VEC_EACH (each, &reading->files) {
        const struct unit_file *file = *each;
        if (map_find(&parser->normal_texts, file->reading->content))
            continue;
        struct strbuf text = {0};
        strbuf_add(&text, file->text, file->length);
        bool has_changed = source_normalise(&text);
        if (!has_changed)
            map_add(&parser->normal_texts, file->reading->content);
        any |= normalise(parser, file->location, &text, has_changed);
    }
    return any;
}

static void note_error(struct unit *unit, CXDiagnostic diagnostic, const char *main_path,
                       struct outcome *outcome, struct arena *arena)
{
    struct place place = unit_place(unit, clang_getDiagnosticLocation(diagnostic));
    if (place.file)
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

static void note_errors(struct unit *unit, const char *main_path, struct outcome *outcome,
                        struct arena *arena)
{
    CXDiagnosticSet set = clang_getDiagnosticSetFromTU(unit->tu);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(set); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(set, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            note_error(unit, diagnostic, main_path, outcome, arena);
    }
}

bool parse(struct parser *parser, const struct parse_request *request, struct parsed *parsed,
           struct outcome *outcome, struct arena *arena)
{
    struct strbuf text = {0};
    struct error err;
    bool has_changed;
    if (!source_read(request->path, &text, &has_changed, &err)) {
        outcome_fail(outcome, request->path, err.message, arena);
        strbuf_free(&text);
        return false;
    }
    normalise(parser, request->path, &text, has_changed);

    for (;;) {
        CXTranslationUnit tu = NULL;
        enum CXErrorCode code = run_compiler(parser, request, &tu);
        if (code != CXError_Success) {
            outcome_fail(outcome, request->path, describe_failure(code), arena);
            return false;
        }
        unit_init(&parsed->unit, tu, parser->tree);
        read_files(&parsed->reading, &parsed->unit);
        if (!normalise_headers(parser, &parsed->reading))
            break;
        parsed_free(parsed);
    }
    note_errors(&parsed->unit, request->path, outcome, arena);
    read_contents(&parsed->reading);
    return true;
}

void parsed_free(struct parsed *parsed)
{
    CXTranslationUnit tu = parsed->unit.tu;
    unit_free(&parsed->unit);
    clang_disposeTranslationUnit(tu);
}
