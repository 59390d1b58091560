#include "query/refs.h"

#include <string.h>

#include "base/lexer.h"
#include "db/uses.h"
#include "query/locals.h"
#include "query/text.h"

/* How far above a stored value its assignment may begin. */
enum {
    ASSIGNMENT_LINES = 12
};

static role_set roles_named(const char *name)
{
    if (!strcmp(name, "produce"))
        return 1U << ROLE_STORE | 1U << ROLE_ARGUMENT | 1U << ROLE_RETURN;
    if (!strcmp(name, "test"))
        return 1U << ROLE_COMPARE | 1U << ROLE_CASE;
    for (unsigned role = 0; role < ROLE_COUNT; role++)
        if (!strcmp(name, ref_role_names[role]))
            return 1U << role;
    return 0;
}

static bool no_such_role(const char *name, struct error *err)
{
    struct strbuf names = {0};

    for (unsigned role = 0; role < ROLE_COUNT; role++)
        strbuf_printf(&names, "%s, ", ref_role_names[role]);
    error_set(err, "unknown role '%s'; the roles are %sproduce and test", name,
              strbuf_text(&names));
    strbuf_free(&names);
    return false;
}

bool parse_roles(const char *list, role_set *roles, struct error *err)
{
    char *copy = xstrdup(list), *rest = copy;
    bool known = true;

    while (rest && known) {
        const char *name = strsep(&rest, ",");
        *roles |= roles_named(name);
        known = roles_named(name) || no_such_role(name, err);
    }
    free(copy);
    return known;
}

reference_vec references_of(struct query *query, const struct symbol *symbol)
{
    if (symbol->local)
        return symbol->local->uses;
    use_row_vec rows = db_uses_of(query->db, symbol->id);
    reference_vec uses = {0};

    VEC_EACH (row, &rows)
        VEC_PUSH_IN(&query->arena, &uses,
                    (struct reference){{query_file(query, row->file_id), row->line, row->column},
                                       symbol,
                                       row->role,
                                       row->is_implied,
                                       row->is_also_read});
    VEC_FREE(&rows);
    return uses;
}

const struct symbol *function_around(struct query *query, const struct reference *use)
{
    const struct use_row row = {use->place.file->id, use->place.line, use->place.column};

    if (use->symbol->local)
        return query_symbol(query, use->symbol->owner_id);
    return query_symbol(query, db_function_of_use(query->db, use->symbol->id, &row));
}

/* At one place, what the compiler saw written comes first; a call before its macro. */
static int vagueness(const struct reference *use)
{
    if (use->symbol->kind == KIND_TOKEN)
        return 4;
    return 2 * (use->implied && use->role != ROLE_CALL) + (use->role == ROLE_EXPAND);
}

static int compare_references(const void *left, const void *right)
{
    const struct reference *a = left, *b = right;
    int order = compare_places(&a->place, &b->place);

    if (!order)
        order = COMPARE(vagueness(a), vagueness(b));
    if (!order)
        order = strcmp(a->symbol->label, b->symbol->label);
    return order ? order : COMPARE(a->role, b->role);
}

static bool is_wanted(const struct reference *use, const struct lookup *lookup, role_set roles)
{
    if (!use->place.file->selected || !(roles >> use->role & 1))
        return false;
    return use->symbol->kind != KIND_TOKEN || !lookup->token_areas.count ||
           areas_hold(&lookup->token_areas, use->place.file);
}

static bool is_written_enumerator(const struct symbol *symbol, const reference_vec *uses)
{
    if (symbol->kind == KIND_ENUMERATOR)
        VEC_EACH (use, uses)
            if (!use->implied)
                return true;
    return false;
}

reference_vec query_references(struct query *query, const struct lookup *lookup, role_set roles)
{
    size_t pasted = 0;

    return query_uses(query, lookup, roles, &pasted);
}

reference_vec query_uses(struct query *query, const struct lookup *lookup, role_set roles,
                         size_t *pasted)
{
    reference_vec found = {0};
    size_t kept = 0;

    VEC_EACH (symbol, &lookup->symbols) {
        if ((*symbol)->tree->excluded)
            continue;
        reference_vec uses = references_of(query, *symbol);
        bool drops_pasted = pasted && is_written_enumerator(*symbol, &uses);
        VEC_EACH (use, &uses) {
            if (use->is_also_read && !(roles >> use->role & 1))
                use->role = ROLE_READ;
            if (!is_wanted(use, lookup, roles))
                continue;
            if (drops_pasted && use->implied)
                ++*pasted;
            else
                VEC_PUSH_IN(&query->arena, &found, *use);
        }
    }
    VEC_SORT(&found, compare_references);
    VEC_EACH (use, &found)
        if (!kept || compare_places(&found.items[kept - 1].place, &use->place) != 0)
            found.items[kept++] = *use;
    found.count = kept;
    return found;
}

/* True if the expression that begins at `target` goes on as far as `value`. */
static bool assignment_reaches(struct query *query, const struct place *target,
                               const struct place *value)
{
    const char *text = query_text_from(query, target, value->line);
    struct lexer lexer = lexer_of(text, strlen(text));
    int depth = 0;

    for (struct token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        uint32_t column = token.column + (token.line == 1 ? target->column - 1 : 0);
        if (target->line + token.line - 1 == value->line && column >= value->column)
            return true;
        if (token.kind != TOKEN_PUNCTUATION)
            continue;
        depth += (strchr("([{", *token.text) != NULL) - (strchr(")]}", *token.text) != NULL);
        if (depth < 0 || *token.text == ';' || (*token.text == ',' && !depth))
            break;
    }
    return false;
}

static bool is_stored_by(struct query *query, const struct place *value,
                         const reference_vec *writes)
{
    VEC_EACH (write, writes)
        if (write->place.file == value->file &&
            write->place.line + ASSIGNMENT_LINES >= value->line &&
            compare_places(&write->place, value) < 0 &&
            assignment_reaches(query, &write->place, value))
            return true;
    return false;
}

void keep_stores_into(struct query *query, reference_vec *uses, const symbol_vec *members)
{
    const role_set yields_value = 1U << ROLE_STORE | 1U << ROLE_READ | 1U << ROLE_ADDRESS |
                                  1U << ROLE_CALL | 1U << ROLE_EXPAND;
    reference_vec writes = {0};
    size_t kept = 0;

    VEC_EACH (member, members) {
        reference_vec all = references_of(query, *member);
        VEC_EACH (use, &all)
            if (use->role == ROLE_WRITE)
                VEC_PUSH_IN(&query->arena, &writes, *use);
    }
    VEC_EACH (use, uses)
        if (yields_value >> use->role & 1 && is_stored_by(query, &use->place, &writes))
            uses->items[kept++] = *use;
    uses->count = kept;
}
