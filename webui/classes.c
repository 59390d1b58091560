#include "webui/classes.h"

#include <string.h>

#include "base/languages.h"
#include "query/overrides.h"

struct relative {
    const char *label;
    const struct site_symbol *symbol; /* NULL if it is not indexed */
};

typedef VEC(struct relative) relative_vec;

struct kin {
    bool is_class; /* by its keyword */
    bool is_virtual;
    relative_vec above; /* its bases, or the methods that it overrides */
    relative_vec below;
};

static struct kin *kin_of(struct catalog *catalog, struct site_symbol *symbol)
{
    if (!symbol->kin)
        symbol->kin = ARENA_NEW(&catalog->arena, struct kin);
    return symbol->kin;
}

static void relate(struct catalog *catalog, const char *label, struct site_symbol *upper,
                   struct site_symbol *lower)
{
    VEC_PUSH_IN(&catalog->arena, &kin_of(catalog, lower)->above, (struct relative){label, upper});
    if (upper)
        VEC_PUSH_IN(&catalog->arena, &kin_of(catalog, upper)->below,
                    (struct relative){lower->label, lower});
}

/* Up to a comma outside a template's arguments. */
static size_t length_of_base(const char *bases)
{
    size_t length = 0;
    for (int depth = 0; bases[length] && (depth > 0 || bases[length] != ','); length++)
        depth += (bases[length] == '<') - (bases[length] == '>');
    return length;
}

/* A class's type is like "class : net::Pair, Handler<int>". An instantiation is shown as its
 * template. */
static void find_bases(struct catalog *catalog, struct site_symbol *class, const char *type)
{
    kin_of(catalog, class)->is_class = starts_with(type, "class");
    for (const char *rest = strchr(type, ':'); rest && *rest;) {
        rest += 1 + strspn(rest + 1, " ");
        const char *label = arena_strndup(&catalog->arena, rest, length_of_base(rest));
        const char *plain = arena_strndup(&catalog->arena, label, strcspn(label, "<"));
        struct site_symbol *base =
            catalog_symbol_labelled(catalog, label, class->tree->id, 1U << KIND_STRUCT);
        if (!base || !base->definitions.count)
            base = catalog_symbol_labelled(catalog, plain, class->tree->id, 1U << KIND_STRUCT);
        relate(catalog, label, base, class);
        rest += strlen(label);
    }
}

void find_kin(struct query *query, struct catalog *catalog)
{
    VEC_EACH (each, &catalog->symbols) {
        struct site_symbol *symbol = *each;
        const char *type = NULL;
        if (symbol->kind == KIND_STRUCT)
            VEC_EACH (definition, &symbol->definitions)
                type = !type && (*definition)->kind == KIND_STRUCT ? (*definition)->type : type;
        if (type)
            find_bases(catalog, symbol, type);
    }
    const override_vec overrides = query_overrides(query);
    VEC_EACH (override, &overrides) {
        struct site_symbol *first = catalog_symbol(catalog, override->first);
        struct site_symbol *overrider = catalog_symbol(catalog, override->overrider);
        if (!first || !overrider)
            continue;
        kin_of(catalog, first)->is_virtual = kin_of(catalog, overrider)->is_virtual = true;
        if (first != overrider)
            relate(catalog, first->label, first, overrider);
    }
}

/* [label, key] */
static void write_relatives(struct json_writer *json, const char *key, const relative_vec *all)
{
    if (!all->count)
        return;
    jw_array(json, key);
    VEC_EACH (relative, all) {
        jw_array(json, NULL);
        jw_string(json, NULL, relative->label);
        write_symbol_key(json, NULL, relative->symbol);
        jw_end(json);
    }
    jw_end(json);
}

/* Its class declares it before anything defines it. */
static const struct site_definition *declaration_in_class(const struct site_symbol *part)
{
    const struct site_definition *chosen = part->definitions.items[0];
    VEC_EACH (definition, &part->definitions)
        chosen = (*definition)->kind == KIND_PROTOTYPE ? *definition : chosen;
    return chosen;
}

static int compare_lines(const void *left, const void *right)
{
    const struct site_definition *a = *(const struct site_definition *const *)left;
    const struct site_definition *b = *(const struct site_definition *const *)right;
    return a->line != b->line ? COMPARE(a->line, b->line) : strcmp(a->symbol->key, b->symbol->key);
}

/* [key, name, kind, declaration, overriders], for what a record holds besides its data. */
static void write_scoped_parts(struct json_writer *json, const struct site_symbol *record)
{
    VEC(const struct site_definition *) declarations = {0};
    VEC_EACH (part, &record->parts)
        if (is_scoped(*part) && (*part)->name[0] != '(')
            VEC_PUSH(&declarations, declaration_in_class(*part));
    if (!declarations.count)
        return;
    VEC_SORT(&declarations, compare_lines);
    jw_array(json, "scoped");
    VEC_EACH (each, &declarations) {
        const struct site_symbol *part = (*each)->symbol;
        jw_array(json, NULL);
        jw_string(json, NULL, part->key);
        jw_string(json, NULL, part->name);
        jw_int(json, NULL, part->kind);
        jw_string(json, NULL, (*each)->declaration ? (*each)->declaration : (*each)->type);
        if (part->kin && part->kin->is_virtual)
            jw_int(json, NULL, (int64_t)part->kin->below.count);
        jw_end(json);
    }
    jw_end(json);
    VEC_FREE(&declarations);
}

void write_kin(struct json_writer *json, const struct site_symbol *symbol)
{
    write_scoped_parts(json, symbol);
    if (!symbol->kin)
        return;
    if (symbol->kin->is_class)
        jw_bool(json, "isClass", true);
    if (symbol->kin->is_virtual)
        jw_bool(json, "isVirtual", true);
    write_relatives(json, "above", &symbol->kin->above);
    write_relatives(json, "below", &symbol->kin->below);
}

bool is_written_in_cxx(const struct site_file *file)
{
    VEC_EACH (definition, &file->definitions)
        if ((*definition)->symbol->kin || strstr((*definition)->symbol->label, "::"))
            return true;
    return is_cxx_file(file->path);
}
