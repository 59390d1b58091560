/* The rows of caller information that are about arguments. */
#include <inttypes.h>
#include <string.h>

#include "analyzers/interp/sites.h"
#include "ir/print.h"

struct writer {
    struct interp *run;
    struct arena *arena;
    VEC(struct value_fact) rows;
    struct strbuf text;
    uint32_t param;
    const char *key;
};

/* The text collected so far, which is then cleared. */
static const char *take_text(struct writer *writer)
{
    const char *text =
        arena_strndup(writer->arena, strbuf_text(&writer->text), writer->text.length);
    strbuf_truncate(&writer->text, 0);
    return text;
}

static void add_row(struct writer *writer, const char *type)
{
    VEC_PUSH(&writer->rows,
             (struct value_fact){type, writer->param, writer->key, take_text(writer)});
}

static void add_number_row(struct writer *writer, const char *type, const struct number *number,
                           enum number_style style)
{
    number_print(&writer->text, number, style);
    add_row(writer, type);
}

static void print_choice(struct strbuf *out, const struct choice *choice,
                         const struct ir_type *type)
{
    if (choice->kind == CHOICE_STRING) {
        ir_print_string(out, choice->name, strlen(choice->name));
    } else if (choice->kind == CHOICE_OBJECT) {
        strbuf_printf(out, "&%s", choice->name);
        if (choice->bits)
            strbuf_printf(out, "%+" PRId64, (int64_t)choice->bits);
    } else if (choice->name) {
        strbuf_puts(out, choice->name);
    } else if (type->kind == IR_TYPE_POINTER && !choice->bits) {
        strbuf_puts(out, "NULL");
    } else {
        struct number number;
        number_constant(&number, scalar_width(type), choice->bits);
        number_print(out, &number, number_style_of(type));
    }
}

/* NULL unless some choice has a name. */
static const char *names_text(struct writer *writer, const struct known *known,
                              const struct ir_type *type)
{
    bool has_name = false;
    for (uint32_t i = 0; i < known->choice_count; i++)
        has_name |= known->choices[i].name != NULL;
    for (uint32_t i = 0; has_name && i < known->choice_count; i++) {
        if (i)
            strbuf_putc(&writer->text, ',');
        print_choice(&writer->text, &known->choices[i], type);
    }
    return has_name ? take_text(writer) : NULL;
}

static bool is_narrowed(const struct number *range, const struct ir_type *type)
{
    if (!range || range->width != scalar_width(type))
        return false;
    return type->kind != IR_TYPE_BOOL || number_is_constant(range, NULL);
}

static void add_value_row(struct writer *writer, const struct known *known,
                          const struct ir_type *type)
{
    if (!is_narrowed(known->range, type))
        return;
    struct number range = *known->range;
    struct number zero;
    /* For a multiple of 256, "0,256-1024" is closer to the truth than "0-1024". */
    if (range.count < NUMBER_MAX_SPANS && (range.zeros & 1) && number_contains(&range, 0)) {
        number_constant(&zero, range.width, 0);
        number_restrict(&range, IR_NE, &zero, false);
        number_join(&range, &zero);
    }
    add_number_row(writer, "PARAM_VALUE", &range, number_style_of(type));
    VEC_LAST(&writer->rows).symbolic = names_text(writer, known, type);
}

static void add_taint_rows(struct writer *writer, const struct known *known,
                           const struct ir_type *type)
{
    unsigned width = scalar_width(type);
    for (unsigned taint = TAINT_USER; taint <= TAINT_PEER; taint <<= 1)
        if (known->taint & taint)
            add_number_row(writer, taint == TAINT_USER ? "USER_DATA" : "PEER_DATA",
                           known->range && known->range->width == width ? known->range
                                                                        : &writer->run->any[width],
                           type->kind == IR_TYPE_POINTER ? NUMBER_UNSIGNED : number_style_of(type));
}

/* True if the known bits say more than that the value is near zero. */
static bool has_telling_bits(const struct number *range)
{
    uint64_t possible = ~range->zeros & width_mask(range->width);
    if (range->count == 1 && range->ones > width_mask(range->width) / 2 && !range->zeros)
        return false;
    return range->ones || (possible & (possible + 1)) ||
           (possible != width_mask(range->width) &&
            range->spans[range->count - 1].high == possible && possible > 1 &&
            possible != UINT8_MAX && possible < INT16_MAX);
}

static void add_integer_rows(struct writer *writer, const struct known *known,
                             const struct ir_type *type, enum api_unit expected)
{
    const struct number *range = known->range;
    if (is_narrowed(range, type) && !number_is_constant(range, NULL)) {
        if (has_telling_bits(range)) {
            strbuf_printf(&writer->text, "0x%" PRIx64 ",0x%" PRIx64, range->ones,
                          ~range->zeros & width_mask(range->width));
            add_row(writer, "BIT_INFO");
        }
        if (known->has_hard_max) {
            strbuf_printf(&writer->text, "%" PRIu64, known->hard_max);
            add_row(writer, "HARD_MAX");
        }
        if (known->has_fuzzy_max) {
            strbuf_printf(&writer->text, "%" PRIu64, known->fuzzy_max);
            add_row(writer, "FUZZY_MAX");
        }
    }
    if (known->unit || expected) {
        strbuf_printf(&writer->text, "unit_%s",
                      api_unit_names[known->unit ? known->unit : expected]);
        add_row(writer, "UNITS");
    }
}

static void add_buffer_rows(struct writer *writer, const struct known *known)
{
    if (known->buffer_size)
        add_number_row(writer, "BUF_SIZE", known->buffer_size, NUMBER_UNSIGNED);
    if (known->string_length)
        add_number_row(writer, "STR_LEN", known->string_length, NUMBER_UNSIGNED);
    if (known->is_terminated) {
        strbuf_putc(&writer->text, '1');
        add_row(writer, "TERMINATED");
    }
}

static void add_source_row(struct writer *writer, struct source source)
{
    if (source.param != NO_PARAM)
        strbuf_printf(&writer->text, "$%" PRId32 "%s", source.param,
                      source.is_modified ? " [m]" : "");
    else if (source.callee)
        strbuf_printf(&writer->text, "r %s", source.callee);
    else
        return;
    add_row(writer, "DATA_SOURCE");
}

/* Appends the way to the scalar at `offset` in `type`, and gives its type; NULL if there is none.
 * `name` picks among the members of a union. */
static const struct ir_type *print_member(struct writer *writer, const struct ir_type *type,
                                          uint64_t offset, uint32_t size, const char *name,
                                          const char *separator, unsigned depth)
{
    if (scalar_width(type))
        return !offset && (uint64_t)type->size * BYTE_BITS == size ? type : NULL;
    if (type->kind == IR_TYPE_ARRAY && type->target->size > 0) {
        uint64_t stride = (uint64_t)type->target->size * BYTE_BITS;
        strbuf_printf(&writer->text, "[%" PRIu64 "]", offset / stride);
        return print_member(writer, type->target, offset % stride, size, name, ".", depth);
    }
    const struct ir_layout *layout = depth < IR_DEPTH_LIMIT ? layout_of(writer->run, type) : NULL;
    size_t length = writer->text.length;
    for (uint32_t i = 0; layout && i < layout->field_count; i++) {
        const struct ir_field *field = &layout->fields[i];
        uint64_t bits =
            field->bit_width ? field->bit_width : (uint64_t)field->type->size * BYTE_BITS;
        if (!field->name || field->type->size <= 0 || offset < field->bit_offset ||
            offset - field->bit_offset >= bits ||
            (name && scalar_width(field->type) && strcmp(name, field->name) != 0))
            continue;
        strbuf_puts(&writer->text, separator);
        strbuf_puts(&writer->text, field->name);
        const struct ir_type *found =
            field->bit_width ? (offset == field->bit_offset && size == bits ? field->type : NULL)
                             : print_member(writer, field->type, offset - field->bit_offset, size,
                                            name, ".", depth + 1);
        if (found)
            return found;
        strbuf_truncate(&writer->text, length);
    }
    return NULL;
}

static const struct cell *cell_of(const struct argument_notes *arg,
                                  const struct known_member *member)
{
    for (uint32_t i = 0; i < arg->cell_count; i++)
        if (arg->cells[i].at.offset == member->bit_offset)
            return &arg->cells[i];
    return NULL;
}

static void add_member_rows(struct writer *writer, const struct argument_notes *arg,
                            const struct ir_type *pointee)
{
    const char *param_key = writer->key;
    for (uint32_t i = 0; i < arg->known.member_count; i++) {
        const struct known_member *member = &arg->known.members[i];
        const struct cell *cell = cell_of(arg, member);
        /* That a pointer in it was used before is no news to the reader. */
        if (member->value.range == &writer->run->valid_pointer && !member->value.choice_count &&
            !(cell && cell->was_written))
            continue;
        strbuf_printf(&writer->text, "%s%s", scalar_width(pointee) ? "*" : "", param_key);
        const struct ir_type *type =
            print_member(writer, pointee, (uint64_t)member->bit_offset, member->bit_size,
                         cell && cell->at.field ? cell->at.field->name : NULL, "->", 0);
        writer->key = take_text(writer);
        if (type) {
            add_value_row(writer, &member->value, type);
            add_taint_rows(writer, &member->value, type);
        }
    }
}

void write_rows(struct interp *run, const struct site_notes *notes, struct arena *arena,
                struct call_site *site)
{
    const struct ir_call *call = notes->insn->call;
    struct writer writer = {.run = run, .arena = arena};
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const struct argument_notes *arg = &notes->args[i];
        const struct ir_type *type = call->args[i]->type;
        writer.param = i;
        writer.key = i < call->param_count ? call->param_names[i] : NULL;
        if (!writer.key)
            writer.key = arena_printf(arena, "$%" PRIu32, i);
        add_source_row(&writer, arg->source);
        if (!scalar_width(type))
            continue;
        add_value_row(&writer, &arg->known, type);
        add_taint_rows(&writer, &arg->known, type);
        if (type->kind == IR_TYPE_INT)
            add_integer_rows(&writer, &arg->known, type,
                             notes->api && i < API_MAX_ARGS ? notes->api->arg_units[i] : UNIT_NONE);
        if (type->kind == IR_TYPE_POINTER) {
            add_buffer_rows(&writer, &arg->known);
            add_member_rows(&writer, arg, type->target);
        }
    }
    site->fact_count = (uint32_t)writer.rows.count;
    site->facts = arena_copy(arena, writer.rows.items, writer.rows.count * sizeof *site->facts);
    VEC_FREE(&writer.rows);
    strbuf_free(&writer.text);
}
