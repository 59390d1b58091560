#include "query/lookup.h"

#include <string.h>

#include "base/lexer.h"
#include "query/locals.h"
#include "query/log_syntax.h"
#include "query/text.h"

static const char FILES_USING_SYMBOL[] = "SELECT DISTINCT file_id FROM ref WHERE symbol_id = ?";
static const char FILES_DEFINING_SYMBOL[] = "SELECT DISTINCT file_id FROM def WHERE symbol_id = ?";
static const char DEFINED_ON_LINE[] = "SELECT symbol_id FROM def WHERE file_id = ? AND line = ?";
static const char SYMBOLS_ON_LINE[] =
    "SELECT col, symbol_id FROM def WHERE file_id = ?1 AND line = ?2"
    " UNION ALL "
    "SELECT col, symbol_id FROM ref WHERE file_id = ?1 AND line = ?2 AND NOT implied"
    " ORDER BY 1";

static bool find_areas(struct query *query, const char *path, query_area_vec *areas,
                       struct error *err)
{
    *areas = query_areas(query, path);
    return areas->count || error_set(err, "the index has no file or folder '%s'", path);
}

const struct query_file *lookup_file(struct query *query, const char *path, struct error *err)
{
    const struct query_file *found = NULL;
    query_area_vec areas;

    if (!find_areas(query, path, &areas, err))
        return NULL;
    VEC_EACH (area, &areas) {
        const struct query_file *file = query_file_at(query, area->tree->name, area->path);
        if (!file || area->tree->excluded)
            continue;
        if (found) {
            error_set(err, "'%s' can mean %s or %s; give more of the path", path,
                      query_shown_path(query, found, false), query_shown_path(query, file, false));
            return NULL;
        }
        found = file;
    }
    if (!found)
        error_set(err, "the index has no file '%s'", path);
    return found;
}

/* Cuts ":number" off the end of `text`. */
static bool cut_number(char *text, uint32_t *number)
{
    char *colon = strrchr(text, ':');
    size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;

    if (!digits || digits > 9 || colon[digits + 1] || colon == text)
        return false;
    *number = (uint32_t)strtoul(colon + 1, NULL, 10);
    *colon = '\0';
    return true;
}

bool parse_position(struct arena *arena, const char *text, const char **path, uint32_t *line,
                    uint32_t *column)
{
    /* A compiler's message has a colon after the position. */
    char *rest = arena_strndup(arena, text, strlen(text) - ends_with(text, ":"));

    if (strpbrk(rest, "\n") || !cut_number(rest, column))
        return false;
    if (!cut_number(rest, line)) {
        *line = *column;
        *column = 0;
    }
    *path = rest;
    return true;
}

/* The column at which the name around `place` begins. */
static uint32_t start_of_name(struct query *query, const struct place *place)
{
    const char *line = query_line(query, place);
    uint32_t column = place->column;

    if (column > strlen(line) || !is_name_byte(line[column - 1]))
        return column;
    while (column > 1 && is_name_byte(line[column - 2]))
        column--;
    return column;
}

symbol_vec symbols_at(struct query *query, const struct place *place)
{
    uint32_t column = place->column ? start_of_name(query, place) : 0;
    symbol_vec symbols = {0};

    for (struct db_rows *row =
             db_query(query->db, SYMBOLS_ON_LINE, "li", place->file->id, place->line);
         db_next(row);) {
        const struct symbol *symbol = query_symbol(query, db_int(row, 1));
        if (symbol && (!column || db_int(row, 0) == column) && !symbols_include(&symbols, symbol))
            VEC_PUSH_IN(&query->arena, &symbols, symbol);
    }
    return symbols;
}

symbol_vec symbols_defined_on(struct query *query, const struct place *place)
{
    symbol_vec symbols = {0};

    for (struct db_rows *row =
             db_query(query->db, DEFINED_ON_LINE, "li", place->file->id, place->line);
         db_next(row);)
        if (query_symbol(query, db_int(row, 0)))
            VEC_PUSH_IN(&query->arena, &symbols, query_symbol(query, db_int(row, 0)));
    return symbols;
}

/* An unresolved token can be anything of its name. */
static void look_up_place(struct query *query, const struct place *place, struct lookup *lookup)
{
    symbol_vec here = symbols_at(query, place);
    const struct symbol *local = here.count || !place->column
                                     ? NULL
                                     : local_at(query, file_names_load(query, place->file),
                                                place->line, start_of_name(query, place));

    if (local)
        VEC_PUSH_IN(&query->arena, &lookup->symbols, local);
    VEC_EACH (symbol, &here) {
        if ((*symbol)->kind != KIND_TOKEN) {
            VEC_PUSH_IN(&query->arena, &lookup->symbols, *symbol);
            continue;
        }
        symbol_vec namesakes = symbols_named(query, (*symbol)->name);
        VEC_EACH (other, &namesakes)
            if ((*other)->tree == (*symbol)->tree && !symbols_include(&here, *other))
                VEC_PUSH_IN(&query->arena, &lookup->symbols, *other);
        VEC_PUSH_IN(&query->arena, &lookup->symbols, *symbol);
    }
}

/* True if `name` is a typedef of the record `owner`. */
static bool is_typedef_of(struct query *query, const symbol_vec *names, const char *owner)
{
    VEC_EACH (name, names) {
        const struct definition *definition =
            (*name)->kind == KIND_TYPEDEF ? main_definition(query, *name) : NULL;
        const char *tag = definition && definition->type ? strchr(definition->type, ' ') : NULL;
        if (tag && !strcmp(tag + 1, owner))
            return true;
    }
    return false;
}

/* The record or typedef in a declared type: `ib_cq` of "const struct ib_cq *const[2]". */
static const char *record_in_type(struct query *query, const char *type)
{
    struct lexer lexer = lexer_of(type, strlen(type));
    struct token token = lexer_next_code(&lexer);

    while (token.kind == TOKEN_KEYWORD)
        token = lexer_next_code(&lexer);
    return arena_strndup(&query->arena, token.text, token.length);
}

static char *without_template_arguments(struct query *query, const char *name)
{
    char *plain = arena_strdup(&query->arena, name), *end = plain;
    int depth = 0;

    for (; *name; name++) {
        depth += *name == '<';
        if (!depth)
            *end++ = *name;
        depth -= *name == '>' && depth;
    }
    *end = '\0';
    return plain;
}

/* `written` may leave out the outer scopes, unless it starts with `::`, and a template's arguments.
 */
static bool is_scope_named(struct query *query, const char *scope, const char *written)
{
    if (strchr(scope, '<') && !strchr(written, '<'))
        scope = without_template_arguments(query, scope);
    if (starts_with(written, "::"))
        return !strcmp(scope, written + 2);
    size_t length = strlen(scope), own = strlen(written);

    return ends_with(scope, written) &&
           (length == own || (length > own + 2 && scope[length - own - 1] == ':'));
}

/* The last `::` outside a template's arguments, or NULL. */
static const char *last_scope_operator(const char *text)
{
    const char *found = NULL;
    int depth = 0;

    for (const char *at = text; *at && !(found == at - 2 && starts_with(at, "operator")); at++) {
        depth += (*at == '<') - (*at == '>');
        if (!depth && starts_with(at, "::"))
            found = at++;
    }
    return found;
}

static void look_up_scoped(struct query *query, const char *text, const char *cut,
                           struct lookup *lookup)
{
    const char *scope = arena_strndup(&query->arena, text, (size_t)(cut - text));
    symbol_vec namesakes = symbols_named(query, lookup->name = cut + 2);

    VEC_EACH (symbol, &namesakes) {
        const char *owner = (*symbol)->owner;
        /* A plain enum's values lie in the scope around it. */
        const char *outer =
            owner && (*symbol)->kind == KIND_ENUMERATOR ? last_scope_operator(owner) : NULL;

        if ((*symbol)->kind == KIND_TOKEN)
            VEC_PUSH_IN(&query->arena, &lookup->doubtful, *symbol);
        else if (!*scope
                     ? !owner
                     : owner && (is_scope_named(query, owner, scope) ||
                                 (outer && is_scope_named(query,
                                                          arena_strndup(&query->arena, owner,
                                                                        (size_t)(outer - owner)),
                                                          scope))))
            VEC_PUSH_IN(&query->arena, &lookup->symbols, *symbol);
    }
}

/* `tree` is NULL for any. */
static void add_members(struct query *query, const struct query_tree *tree, const char *owner,
                        const symbol_vec *namesakes, symbol_vec *members)
{
    symbol_vec owners = symbols_named(query, owner);

    VEC_EACH (item, namesakes) {
        const struct symbol *symbol = *item;
        if (symbol->owner && (!tree || symbol->tree == tree) && !symbols_include(members, symbol) &&
            (is_scope_named(query, symbol->owner, owner) ||
             is_typedef_of(query, &owners, symbol->owner)))
            VEC_PUSH_IN(&query->arena, members, symbol);
    }
}

/* `path` is "record.member", or goes on through members: "ib_qp_init_attr.cap.max_send_wr". */
static symbol_vec members_at(struct query *query, const char *path)
{
    symbol_vec members = {0};

    for (const char *dot = strchr(path, '.'), *end; dot; dot = *end ? end : NULL) {
        end = strchrnul(dot + 1, '.');
        symbol_vec outer = members;
        symbol_vec namesakes =
            symbols_named(query, arena_strndup(&query->arena, dot + 1, (size_t)(end - dot - 1)));
        members = (symbol_vec){0};
        add_members(query, NULL, arena_strndup(&query->arena, path, (size_t)(dot - path)),
                    &namesakes, &members);
        VEC_EACH (member, &outer) {
            const struct definition *definition = main_definition(query, *member);
            /* An unnamed record goes by the member of its type. */
            add_members(query, (*member)->tree, (*member)->label, &namesakes, &members);
            if (definition && definition->type)
                add_members(query, (*member)->tree, record_in_type(query, definition->type),
                            &namesakes, &members);
        }
    }
    return members;
}

static void look_up_member(struct query *query, const char *path, struct lookup *lookup)
{
    symbol_vec namesakes = symbols_named(query, lookup->name);

    lookup->symbols = members_at(query, path);
    VEC_EACH (symbol, &namesakes)
        if ((*symbol)->kind == KIND_TOKEN)
            VEC_PUSH_IN(&query->arena, &lookup->doubtful, *symbol);
}

/* Takes "struct ", "union " or "enum " off the front; KIND_TOKEN if there is none. */
static enum symbol_kind cut_tag_keyword(const char **text)
{
    static const enum symbol_kind kinds[] = {KIND_STRUCT, KIND_UNION, KIND_ENUM};

    if (starts_with(*text, "class ")) {
        *text += strlen("class ");
        return KIND_STRUCT;
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *keyword = symbol_kind_names[kinds[i]];
        if (starts_with(*text, keyword) && (*text)[strlen(keyword)] == ' ') {
            *text += strlen(keyword) + 1;
            return kinds[i];
        }
    }
    return KIND_TOKEN;
}

bool names_tag(const char *text)
{
    if (cut_tag_keyword(&text) == KIND_TOKEN || !*text)
        return false;
    while (is_name_byte(*text))
        text++;
    return !*text;
}

static void look_up_name(struct query *query, const char *name, struct lookup *lookup)
{
    enum symbol_kind tag = cut_tag_keyword(&name);
    const char *dot = strrchr(name, '.');

    lookup->name = dot ? dot + 1 : name;
    if (dot) {
        look_up_member(query, name, lookup);
        return;
    }
    if (last_scope_operator(name)) {
        look_up_scoped(query, name, last_scope_operator(name), lookup);
        return;
    }
    symbol_vec namesakes = symbols_named(query, name);
    VEC_EACH (symbol, &namesakes)
        if (tag == KIND_TOKEN || (*symbol)->kind == tag || (*symbol)->kind == KIND_TOKEN)
            VEC_PUSH_IN(&query->arena, &lookup->symbols, *symbol);
}

static symbol_vec symbols_found_in(struct query *query, const struct lookup *lookup,
                                   const char *files_of_symbol)
{
    symbol_vec found = {0};

    VEC_EACH (symbol, &lookup->symbols) {
        bool lies_there = false;
        if ((*symbol)->kind == KIND_TOKEN)
            continue;
        for (struct db_rows *row = db_query(query->db, files_of_symbol, "l", (*symbol)->id);
             db_next(row);)
            lies_there |= areas_hold(&lookup->token_areas, query_file(query, db_int(row, 0)));
        if (lies_there)
            VEC_PUSH_IN(&query->arena, &found, *symbol);
    }
    return found;
}

/* What is defined there; failing that, what the name means there. A member of that name does not
 * count beside a function or variable: it has a spelling of its own. */
static void keep_those_in_areas(struct query *query, struct lookup *lookup)
{
    symbol_vec found = symbols_found_in(query, lookup, FILES_DEFINING_SYMBOL);
    symbol_vec kept = {0};

    if (!found.count)
        found = symbols_found_in(query, lookup, FILES_USING_SYMBOL);
    VEC_EACH (symbol, &found)
        if ((*symbol)->kind != KIND_MEMBER)
            VEC_PUSH_IN(&query->arena, &kept, *symbol);
    if (!kept.count)
        kept = found;
    VEC_EACH (symbol, &lookup->symbols)
        if ((*symbol)->kind == KIND_TOKEN)
            VEC_PUSH_IN(&query->arena, &kept, *symbol);
    lookup->symbols = kept;
}

/* The one after a path, which is no half of a `::`. */
static const char *last_single_colon(const char *text)
{
    const char *found = NULL;

    for (const char *at = text; (at = strchr(at, ':')); at += strspn(at, ":"))
        found = strspn(at, ":") % 2 ? at : found;
    return found;
}

bool lookup_symbol(struct query *query, const char *text, struct lookup *lookup, struct error *err)
{
    const char *colon = last_single_colon(text);
    const char *path, *logged = strstr(text, "::") ? NULL : name_as_logged(&query->arena, text);
    struct place place;

    *lookup = (struct lookup){0};
    if (!colon && logged)
        look_up_name(query, text, lookup);
    if (logged && !lookup->symbols.count) {
        *lookup = (struct lookup){0};
        look_up_name(query, logged, lookup);
    }
    if (logged)
        return true;
    if (parse_position(&query->arena, text, &path, &place.line, &place.column)) {
        place.file = lookup_file(query, path, err);
        if (place.file)
            look_up_place(query, &place, lookup);
        return place.file != NULL;
    }
    look_up_name(query, colon ? colon + 1 : text, lookup);
    if (!colon)
        return true;
    path = arena_strndup(&query->arena, text, (size_t)(colon - text));
    if (!find_areas(query, path, &lookup->token_areas, err))
        return false;
    keep_those_in_areas(query, lookup);
    return true;
}

symbol_vec lookup_of_kind(struct query *query, const struct lookup *lookup, enum symbol_kind kind)
{
    symbol_vec symbols = {0};

    VEC_EACH (symbol, &lookup->symbols)
        if ((*symbol)->kind == kind)
            VEC_PUSH_IN(&query->arena, &symbols, *symbol);
    return symbols;
}
