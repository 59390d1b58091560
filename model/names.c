#include "model/names.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "ir/walk.h"

enum {
    NAME_LENGTH = 128
};

static bool is_special(char letter)
{
    return letter == '*' || letter == '?' || letter == '[' || letter == '\\';
}

/* Most names differ from a pattern before its first wildcard, or lack a letter behind it. */
static bool glob_matches(const char *pattern, const char *name)
{
    for (; *pattern && !is_special(*pattern); pattern++, name++)
        if (*pattern != *name)
            return false;
    for (const char *at = pattern; *at && (*at == '*' || !is_special(*at)); at++)
        if (*at != '*' && !strchr(name, *at))
            return false;
    return fnmatch(pattern, name, 0) == 0;
}

bool name_matches(const char *name, const string_vec *patterns)
{
    VEC_EACH (pattern, patterns)
        if (glob_matches(*pattern, name))
            return true;
    return false;
}

void **name_table_slot(struct name_table *table, const char *name)
{
    /* The text of an argument, in `name(TEXT)`, is no glob. */
    if (!strpbrk(name, "*?[") || strchr(name, '('))
        return &strmap_entry(&table->exact, name)->value;
    VEC_EACH (glob, &table->globs)
        if (strcmp(glob->pattern, name) == 0)
            return &glob->value;
    VEC_PUSH(&table->globs, (struct name_glob){name});
    return &VEC_LAST(&table->globs).value;
}

void *name_table_find(const struct name_table *table, const char *name)
{
    void *found = strmap_get(&table->exact, name);

    for (size_t i = table->globs.count; !found && i-- > 0;)
        if (glob_matches(table->globs.items[i].pattern, name))
            found = table->globs.items[i].value;
    return found;
}

void *name_table_for_call(const struct name_table *table, const struct ir_call *call,
                          const struct ir_global *callee)
{
    const struct ir_expr *pointer = ir_strip_casts(call->callee);
    void *found = NULL;

    if (pointer->kind == IR_MEMBER && pointer->field->owner && pointer->field->name) {
        char member[2 * NAME_LENGTH];

        snprintf(member, sizeof member, "%s.%s", pointer->field->owner, pointer->field->name);
        found = strmap_get(&table->exact, member);
    }
    callee = callee ? callee : ir_callee(call);
    found = found || !callee ? found : name_table_find(table, callee->name);

    if (found || !call->from_macro)
        return found;
    /* That macro may lie within another, which is then the one that was written. */
    if (callee && callee->name[0] == '_')
        found = name_table_find(table, callee->name + strspn(callee->name, "_"));
    return found || call->arg_count != call->written_arg_count
               ? found
               : name_table_find(table, call->written_as);
}

void name_table_free(struct name_table *table)
{
    strmap_free(&table->exact);
    VEC_FREE(&table->globs);
}

bool member_check(const struct yaml_node *node, const char *name, struct error *err)
{
    const char *dot = strrchr(name, '.');

    return (dot && dot != name && dot[1]) ||
           yaml_error(node, err, "'%.80s' is no member: write struct_name.member", name);
}

bool members_read(const struct yaml_node *node, struct arena *arena, string_vec *out,
                  struct error *err)
{
    if (!yaml_strings(node, arena, out, err))
        return false;
    VEC_EACH (name, out)
        if (!member_check(node, *name, err))
            return false;
    return true;
}
