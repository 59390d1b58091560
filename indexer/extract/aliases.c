/* Names that stand for other names, and weak definitions, as links (indexer/links.h). */
#include "indexer/extract/rows.h"

static void add_link(struct extraction *extraction, struct link link)
{
    VEC_PUSH_IN(&extraction->unit->arena, &extraction->file->reading->links, link);
}

/* What the linker's `name` means in this unit. */
static symbol_id id_linked_as(struct extraction *extraction, enum symbol_kind kind,
                              const char *name)
{
    struct linkages *linkages = lowering_linkages(extraction->lowering);
    const CXCursor *known = declaration_linked_as(linkages, name);
    if (known && linkage_of(linkages, *known)->target)
        return symbol_key(GLOBAL_SCOPE, kind, linkage_of(linkages, *known)->target);
    if (!known || !is_defined_by(*known))
        return symbol_key(GLOBAL_SCOPE, kind, name);
    const struct unit_symbol *symbol = unit_symbol_of(extraction->unit, *known);
    if (symbol->is_static) {
        extraction->file->reading->is_private |= symbol->home && symbol->home->is_main;
        add_link(extraction, (struct link){LINK_USE, symbol->id});
    }
    return symbol->id;
}

void link_mention(struct extraction *extraction, const struct unit_symbol *symbol,
                  CXCursor declaration)
{
    if ((symbol->kind != KIND_FUNCTION && symbol->kind != KIND_VARIABLE) ||
        extraction->file->is_system || (symbol->scope && symbol->owner) ||
        !map_add(&extraction->file->reading->symbols_linked, symbol->id))
        return;
    /* A variable that only a macro reads has no row to bind it. */
    if (symbol->is_unbound && symbol->kind == KIND_VARIABLE)
        add_link(extraction, (struct link){LINK_USE, symbol->id});

    const struct linkage *linkage =
        linkage_of(lowering_linkages(extraction->lowering), declaration);
    const char *other = symbol->is_static ? linkage->target : linkage->label;
    if (!other || is_inline_only(lowering_linkages(extraction->lowering), other))
        return;
    symbol_id meant = id_linked_as(extraction, symbol->kind, other);
    if (meant != symbol->id && !(symbol->is_unbound && linkage->target))
        add_link(extraction, (struct link){LINK_RENAME, symbol->id, meant});
}

static void link_weakness(struct extraction *extraction, symbol_id name, bool is_weak)
{
    if (is_weak)
        add_link(extraction, (struct link){LINK_WEAK, name, name});
}

void link_definition(struct extraction *extraction, const struct unit_symbol *symbol,
                     CXCursor definition)
{
    if (!clang_Cursor_hasAttrs(definition) && !extraction->file->is_main && symbol->is_static)
        return;
    const struct linkage *linkage = linkage_of(lowering_linkages(extraction->lowering), definition);
    if (symbol->is_static) {
        if (linkage->target)
            link_mention(extraction, symbol, definition);
        return;
    }
    if (linkage->target)
        add_link(extraction,
                 (struct link){LINK_SYNONYM, symbol->id,
                               id_linked_as(extraction, symbol->kind, linkage->target)});
    /* In place of an inline function, a call may run the definition that another file has. */
    link_weakness(extraction, symbol->id,
                  linkage->is_weak || clang_Cursor_isFunctionInlined(definition));

    symbol_id label =
        linkage->label ? symbol_key(GLOBAL_SCOPE, symbol->kind, linkage->label) : symbol->id;
    if (label != symbol->id) {
        add_link(extraction, (struct link){LINK_SYNONYM, label, symbol->id});
        link_weakness(extraction, label, linkage->is_weak);
    }
}

bool defines_alias(struct extraction *extraction, CXCursor declaration)
{
    return !extraction->file->is_system && clang_Cursor_hasAttrs(declaration) &&
           linkage_of(lowering_linkages(extraction->lowering), declaration)->aliased_by ==
               declaration.data[0];
}

void extract_pragma_aliases(struct extraction *extraction)
{
    struct linkages *linkages = lowering_linkages(extraction->lowering);
    VEC_EACH (alias, &linkages->pragma_aliases) {
        const CXCursor *known = declaration_linked_as(linkages, alias->target);
        if (alias->place.file != extraction->file || !known)
            continue;
        const struct unit_symbol *target = unit_symbol_of(extraction->unit, *known);
        struct unit_symbol symbol = {.id = symbol_key(GLOBAL_SCOPE, target->kind, alias->name),
                                     .kind = target->kind,
                                     .name = alias->name,
                                     .is_unbound = true};
        add_def(extraction, alias->place, &symbol,
                (struct part_def){.kind = symbol.kind,
                                  .first_line = alias->place.line,
                                  .last_line = alias->place.line});
        add_link(extraction, (struct link){LINK_SYNONYM, symbol.id,
                                           id_linked_as(extraction, symbol.kind, alias->target)});
        link_weakness(extraction, symbol.id, true);
    }
}
