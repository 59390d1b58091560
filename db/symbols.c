#include "db/symbols.h"
#include "base/strbuf.h"

#include <string.h>

const char *const symbol_kind_names[KIND_COUNT] = {
    [KIND_FUNCTION] = "function",     [KIND_PROTOTYPE] = "prototype", [KIND_MACRO] = "macro",
    [KIND_STRUCT] = "struct",         [KIND_UNION] = "union",         [KIND_ENUM] = "enum",
    [KIND_ENUMERATOR] = "enumerator", [KIND_TYPEDEF] = "typedef",     [KIND_MEMBER] = "member",
    [KIND_VARIABLE] = "variable",     [KIND_TOKEN] = "token",
};

const char *const ref_role_names[ROLE_COUNT] = {
    [ROLE_READ] = "read",       [ROLE_CALL] = "call",   [ROLE_WRITE] = "write",
    [ROLE_ADDRESS] = "address", [ROLE_TYPE] = "type",   [ROLE_EXPAND] = "expand",
    [ROLE_COMPARE] = "compare", [ROLE_STORE] = "store", [ROLE_ARGUMENT] = "argument",
    [ROLE_RETURN] = "return",   [ROLE_CASE] = "case",   [ROLE_INDEX] = "index",
};

bool is_tag_kind(enum symbol_kind kind)
{
    return kind == KIND_STRUCT || kind == KIND_UNION || kind == KIND_ENUM;
}

enum symbol_kind symbol_kind_named(const char *name)
{
    enum symbol_kind kind = 0;

    while (kind < KIND_COUNT && strcmp(symbol_kind_names[kind], name) != 0)
        kind++;
    return kind;
}

const char *symbol_label(enum symbol_kind kind, const char *name, const char *owner, bool is_local,
                         struct arena *arena)
{
    if (!owner || is_local || kind == KIND_ENUMERATOR)
        return name;
    if (ends_with(owner, "(lambda)") && kind == KIND_FUNCTION)
        return owner;
    return arena_printf(arena, "%s%s%s", owner, kind == KIND_MEMBER ? "." : "::", name);
}
