#include "db/enumerators.h"

#include "base/strbuf.h"
#include "base/vec.h"
#include "db/ranges.h"

enum {
    MAX_NAMED_VALUES = 12,
    FIRST_TELLING_FLAG = 4, /* 0, 1 and 2 alone are more likely a count */
};

static const char ENUMERATORS[] = "SELECT s.name, d.value"
                                  "  FROM symbol AS s CROSS JOIN def AS d ON d.symbol_id = s.id"
                                  " WHERE s.owner_id = ? ORDER BY d.line, d.col";

struct enumerator {
    const char *name;
    int64_t value;
};

typedef VEC(struct enumerator) enumerator_vec;

static bool are_flags(const enumerator_vec *enumerators)
{
    bool has_telling_flag = false;

    VEC_EACH (enumerator, enumerators) {
        uint64_t bits = (uint64_t)enumerator->value;

        if (bits & (bits - 1))
            return false;
        has_telling_flag |= bits >= FIRST_TELLING_FLAG;
    }
    return has_telling_flag;
}

static bool print_name(struct strbuf *out, const enumerator_vec *enumerators, int64_t value)
{
    VEC_EACH (enumerator, enumerators)
        if (enumerator->value == value) {
            strbuf_puts(out, enumerator->name);
            return true;
        }
    if (!value || !are_flags(enumerators))
        return false;
    VEC_EACH (flag, enumerators)
        if (value & flag->value) {
            value &= ~flag->value;
            strbuf_printf(out, "%s%s", flag->name, value ? "|" : "");
        }
    return !value;
}

const char *enumerators_for(struct db *db, int64_t enumeration, const char *values,
                            struct arena *arena)
{
    struct arena scratch = {0};
    int64_t numbers[MAX_NAMED_VALUES];
    size_t count = ranges_values(values, numbers, COUNT_OF(numbers), &scratch);
    enumerator_vec enumerators = {0};
    struct strbuf text = {0};
    bool is_named = count > 0;

    if (count)
        for (struct db_rows *row = db_query(db, ENUMERATORS, "l", enumeration); db_next(row);)
            VEC_PUSH_IN(&scratch, &enumerators,
                        (struct enumerator){db_copy(row, 0, &scratch), db_int(row, 1)});
    for (size_t i = 0; i < count && is_named; i++) {
        strbuf_puts(&text, i ? "," : "");
        is_named = print_name(&text, &enumerators, numbers[i]);
    }
    const char *names = is_named ? arena_strdup(arena, strbuf_text(&text)) : NULL;
    strbuf_free(&text);
    arena_free(&scratch);
    return names;
}
