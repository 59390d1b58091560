#include "indexer/clang/unit.h"

#include <string.h>

#include "base/file.h"

char *take_string(struct arena *arena, CXString string)
{
    const char *text = clang_getCString(string);
    char *copy = arena_strdup(arena, text ? text : "");
    clang_disposeString(string);
    return copy;
}

void unit_init(struct unit *unit, CXTranslationUnit tu, const struct tree_naming *tree)
{
    *unit = (struct unit){.tu = tu, .tree = tree};
    const char *name = take_string(&unit->arena, clang_getTranslationUnitSpelling(tu));
    unit->main = unit_file_of(unit, clang_getFile(tu, name));
    if (unit->main)
        unit->main->is_main = true;
}

void unit_free(struct unit *unit)
{
    VEC_FREE(&unit->files);
    map_free(&unit->files_by_handle);
    map_free(&unit->symbols);
    map_free(&unit->declarators);
    arena_free(&unit->arena);
}

static struct unit_file *add_file(struct unit *unit, CXFile handle)
{
    /* One file may have several handles, one for each name it was reached by. */
    const char *name = take_string(&unit->arena, clang_getFileName(handle));
    const char *location = tree_real_path(unit->tree, name);
    uint64_t key = (uintptr_t)location;
    struct unit_file *file = map_get(&unit->files_by_handle, key);
    if (file)
        return file;

    file = ARENA_NEW(&unit->arena, struct unit_file);
    *file = (struct unit_file){.handle = handle, .location = location, .name = name};
    file->is_system = tree_path_of(unit->tree, location, &file->path) == ORIGIN_SYSTEM;
    VEC_PUSH(&unit->files, file);
    map_put(&unit->files_by_handle, key, file);
    return file;
}

struct unit_file *unit_file_of(struct unit *unit, CXFile handle)
{
    if (!handle)
        return NULL;
    struct unit_file *file = map_get(&unit->files_by_handle, (uintptr_t)handle);
    if (!file) {
        file = add_file(unit, handle);
        map_put(&unit->files_by_handle, (uintptr_t)handle, file);
    }
    return file;
}

const char *folder_of_name(struct unit *unit, const char *name)
{
    return tree_real_path(unit->tree, path_folder(&unit->arena, name));
}

const char *unit_file_text(struct unit *unit, struct unit_file *file, size_t *length)
{
    if (!file->text && unit->texts) {
        const struct strbuf *text = &source_text_of(unit->texts, file->location)->text;
        file->text = strbuf_text(text);
        file->length = text->length;
    }
    if (!file->text)
        file->text = clang_getFileContents(unit->tu, file->handle, &file->length);
    if (!file->text)
        file->text = "";
    *length = file->length;
    return file->text;
}

struct place unit_place(struct unit *unit, CXSourceLocation location)
{
    struct place place;
    CXFile handle;
    clang_getFileLocation(location, &handle, &place.line, &place.column, &place.offset);
    place.file = unit_file_of(unit, handle);
    return place;
}

bool is_borrowed(const struct unit *unit, const struct unit_file *file)
{
    return file && unit->borrowed && map_find(unit->borrowed, (uintptr_t)file->location);
}

const struct unit_symbol *nested_function(const struct unit *unit, const char *name)
{
    VEC_EACH (function, &unit->nested)
        if (!strcmp((*function)->name, name))
            return *function;
    return NULL;
}

const struct unit_symbol *symbol_meant_by(struct unit *unit, CXCursor declaration)
{
    const struct unit_symbol *symbol = unit_symbol_of(unit, declaration);
    const struct unit_symbol *nested =
        symbol && symbol->kind == KIND_FUNCTION ? nested_function(unit, symbol->name) : NULL;
    return nested ? nested : symbol;
}
