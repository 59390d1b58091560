#include "indexer/extract/reading.h"

#include <string.h>

#include "base/lexer.h"
#include "indexer/clang/cxx_names.h"

struct file_reading *reading_of(struct unit *unit, struct unit_file *file)
{
    if (!file->reading)
        file->reading = ARENA_NEW(&unit->arena, struct file_reading);
    return file->reading;
}

static void note_entry(CXFile handle, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack, (void)depth;
    struct reading *reading = data;
    struct unit_file *file = unit_file_of(reading->unit, handle);
    if (!file || reading_of(reading->unit, file)->entries++)
        return;
    VEC_PUSH_IN(&reading->unit->arena, &reading->files, file);
}

void read_files(struct reading *reading, struct unit *unit)
{
    *reading = (struct reading){.unit = unit};
    clang_getInclusions(unit->tu, note_entry, reading);
}

static bool describe_event(struct unit *unit, CXCursor cursor, struct event *event)
{
    switch (cursor.kind) {
    case CXCursor_MacroDefinition:
        event->kind = EVENT_DEFINE;
        event->definition = cursor;
        return event->place.file != NULL;
    case CXCursor_MacroExpansion: {
        CXCursor definition = clang_getCursorReferenced(cursor);
        if (definition.kind != CXCursor_MacroDefinition || !event->place.file)
            return false; /* built in, like __LINE__ */
        event->kind = EVENT_USE;
        event->use = ARENA_NEW(&unit->arena, struct macro_use);
        *event->use = (struct macro_use){.place = event->place,
                                         .cursor = cursor,
                                         .definition = definition,
                                         .macro = unit_symbol_of(unit, definition)};
        return true;
    }
    case CXCursor_InclusionDirective:
        event->kind = EVENT_INCLUDE;
        event->inclusion = ARENA_NEW(&unit->arena, struct inclusion);
        *event->inclusion = (struct inclusion){
            event->place, take_string(&unit->arena, clang_getCursorSpelling(cursor)),
            unit_file_of(unit, clang_getIncludedFile(cursor)),
            take_string(&unit->arena, clang_getFileName(clang_getIncludedFile(cursor)))};
        return true;
    default:
        return false;
    }
}

static bool is_only_cxx(enum CXCursorKind kind)
{
    return kind == CXCursor_ClassDecl || (kind >= CXCursor_CXXMethod && kind <= CXCursor_LastDecl &&
                                          kind != CXCursor_LinkageSpec);
}

static enum CXChildVisitResult note_cursor(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct reading *reading = data;
    struct unit *unit = reading->unit;
    struct event found = {.place = unit_place(unit, clang_getCursorLocation(cursor))};
    struct file_reading *file = found.place.file ? reading_of(unit, found.place.file) : NULL;

    /* Of the system's C++, only what the program uses is lowered: see instances.c. */
    if (unit->is_cxx && found.place.file && found.place.file->is_system && is_only_cxx(cursor.kind))
        return CXChildVisit_Continue;
    /* The compiler lists what it has instantiated, at the template's place. */
    if (unit->is_cxx && (is_function_kind(cursor.kind) || cursor.kind == CXCursor_VarDecl) &&
        is_made_from_pattern(cursor)) {
        if (found.place.file && found.place.file->is_main && cursor.kind != CXCursor_VarDecl)
            VEC_PUSH_IN(&unit->arena, &reading->instantiations, cursor);
        return CXChildVisit_Continue;
    }
    if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec)
        return CXChildVisit_Recurse;
    if (cursor.kind < CXCursor_FirstPreprocessing || cursor.kind > CXCursor_LastPreprocessing) {
        if (file)
            VEC_PUSH_IN(&unit->arena, &file->declarations, cursor);
    } else if (describe_event(unit, cursor, &found)) {
        struct event *event = arena_copy(&unit->arena, &found, sizeof found);
        VEC_PUSH_IN(&unit->arena, &reading->events, event);
        if (file)
            VEC_PUSH_IN(&unit->arena, &file->events, event);
    }
    return CXChildVisit_Continue;
}

/* Clang numbers a unit's own locations upwards from 0, and those of precompiled headers downwards
 * from 2^31. Asking about one of those would load its file. */
static bool is_precompiled(CXSourceLocation location)
{
    return location.int_data >= 1U << 30;
}

static void note_skipped(struct unit *unit, CXSourceRangeList *list)
{
    for (unsigned i = 0; i < list->count; i++) {
        CXSourceLocation location = clang_getRangeStart(list->ranges[i]);
        if (is_precompiled(location))
            continue;
        struct place start = unit_place(unit, location);
        struct place end = unit_place(unit, clang_getRangeEnd(list->ranges[i]));
        /* The directives at both ends were read. */
        if (start.file && end.line > start.line + 1)
            VEC_PUSH_IN(&unit->arena, &reading_of(unit, start.file)->skipped,
                        (struct line_range){start.line + 1, end.line - 1});
    }
    clang_disposeSourceRangeList(list);
}

static bool starts_branch(const struct token *directive)
{
    return token_opens_conditional(directive) || token_is_directive(directive, "else") ||
           token_is_directive(directive, "elif") || token_is_directive(directive, "elifdef") ||
           token_is_directive(directive, "elifndef");
}

static bool defines_macro_between(const struct file_reading *file, uint32_t first, uint32_t last)
{
    VEC_EACH (event, &file->events)
        if ((*event)->kind == EVENT_DEFINE && (*event)->place.line > first)
            return (*event)->place.line < last;
    return false;
}

/* False if the file has no conditional but one whose macro was defined, as a guard's is. */
static bool may_have_skipped(const struct unit_file *file)
{
    if (!memmem(file->text, file->length, "endif", strlen("endif")))
        return false;
    uint32_t first = 0, last = 0;
    struct lexer lexer = lexer_of(file->text, file->length);
    for (struct token token; (token = lexer_next_code(&lexer)).kind;) {
        if (token.kind != TOKEN_DIRECTIVE)
            continue;
        if (starts_branch(&token) && first)
            return true;
        if (starts_branch(&token))
            first = token.line;
        else if (token_is_directive(&token, "endif"))
            last = token.line;
    }
    return !defines_macro_between(file->reading, first, last);
}

/* Asking for all ranges opens every file of a precompiled header; asking by file gives only its
 * first entry, and searches all ranges each time. */
static void note_skipped_ranges(const struct reading *reading)
{
    enum {
        FEW_FILES = 100
    };
    struct unit *unit = reading->unit;
    bool asks_by_file = reading->files.count <= FEW_FILES;
    VEC_EACH (file, &reading->files)
        asks_by_file = asks_by_file && (*file)->reading->entries == 1;
    if (!asks_by_file) {
        note_skipped(unit, clang_getAllSkippedRanges(unit->tu));
        return;
    }
    VEC_EACH (file, &reading->files)
        if (may_have_skipped(*file))
            note_skipped(unit, clang_getSkippedRanges(unit->tu, (*file)->handle));
}

/* A line is inactive if every entry into its file skipped it. */
static void find_inactive_lines(struct file_reading *file, struct arena *arena)
{
    id_vec edges = {0}; /* twice the line, plus 1 where a range starts */
    VEC_EACH (range, &file->skipped) {
        VEC_PUSH(&edges, (int64_t)range->first * 2 + 1);
        VEC_PUSH(&edges, ((int64_t)range->last + 1) * 2);
    }
    VEC_SORT(&edges, compare_ids);

    unsigned depth = 0;
    uint32_t first = 0;
    VEC_EACH (edge, &edges) {
        uint32_t line = *edge / 2;
        if (*edge % 2 && ++depth == file->entries)
            first = line;
        else if (*edge % 2 == 0 && depth-- == file->entries)
            VEC_PUSH_IN(arena, &file->inactive, (struct line_range){first, line - 1});
    }
    VEC_FREE(&edges);
}

void read_contents(struct reading *reading)
{
    struct unit *unit = reading->unit;
    clang_visitChildren(clang_getTranslationUnitCursor(unit->tu), note_cursor, reading);
    note_skipped_ranges(reading);
    VEC_EACH (file, &reading->files)
        find_inactive_lines((*file)->reading, &unit->arena);
}
