#include "cli/listing.h"
#include "cli/pager.h"
#include "cli/terminal.h"
#include "query/layout.h"

enum {
    BITS = 8,
    DEFAULT_CACHE_LINE = 64,
    LARGEST_CACHE_LINE = 4096,
    NAME_COLUMN = 30,
};

struct listing {
    struct invocation *call;
    unsigned cache_line;
};

/* As pahole counts: a bit-field lies in a unit of its type, unless packing has put it across two.
 */
static uint64_t offset_of(const struct laid_member *member)
{
    const uint64_t unit = member->is_bit_field ? member->type_size * BITS : 0;
    const bool is_in_unit = unit && member->bit_offset % unit + member->bit_size <= unit;

    return (member->bit_offset - (is_in_unit ? member->bit_offset % unit : 0)) / BITS;
}

static void write_member(const struct listing *listing, const struct record_layout *layout,
                         const struct laid_member *member)
{
    struct json_writer json = begin_result(listing->call, &member->place);

    jw_string(&json, "member", member->path);
    jw_int(&json, "offset", (int64_t)offset_of(member));
    jw_int(&json, "size", (int64_t)member->type_size);
    jw_string(&json, "type", member->type);
    jw_int(&json, "bit_offset", (int64_t)member->bit_offset);
    if (member->is_bit_field)
        jw_int(&json, "bit_width", (int64_t)member->bit_size);
    else
        jw_null(&json, "bit_width");
    jw_int(&json, "hole_bits", (int64_t)member->hole_bits);
    jw_int(&json, "cache_line", (int64_t)(offset_of(member) / listing->cache_line));
    jw_string(&json, "record", layout->record->name);
    jw_int(&json, "record_size", (int64_t)layout->size);
    jw_end(&json);
}

static const char *amount(struct arena *arena, uint64_t bits)
{
    const char *bytes =
        arena_printf(arena, "%llu byte%s", (unsigned long long)(bits / BITS), plural(bits / BITS));
    const char *rest =
        arena_printf(arena, "%u bit%s", (unsigned)(bits % BITS), plural(bits % BITS));

    if (bits % BITS == 0)
        return bytes;
    return bits < BITS ? rest : arena_printf(arena, "%s and %s", bytes, rest);
}

static void print_gap(struct invocation *call, unsigned depth, uint64_t bits, const char *what)
{
    if (!bits)
        return;
    print_styled(STYLE_WARNING, "%*s/* %s of %s */", 15 + 2 * (int)depth, "", what,
                 amount(&call->arena, bits));
    putchar('\n');
}

static void print_member(struct invocation *call, const struct laid_member *member)
{
    const char *name = call->quickfix ? member->path : member->name;

    if (call->quickfix)
        begin_line(call, &member->place);
    if (member->is_bit_field)
        name = arena_printf(&call->arena, "%s:%llu, from bit %llu", name,
                            (unsigned long long)member->bit_size,
                            (unsigned long long)(member->bit_offset - offset_of(member) * BITS));
    printf("%6llu %6llu  %*s", (unsigned long long)offset_of(member),
           (unsigned long long)member->type_size, 2 * (int)member->depth, "");
    print_styled(STYLE_NAME, "%-*s",
                 2 * member->depth < NAME_COLUMN ? NAME_COLUMN - 2 * (int)member->depth : 0, name);
    printf(" %s%s\n", member->type, member->in_union ? " (in a union)" : "");
}

static void print_heading(const struct listing *listing, const struct record_layout *layout)
{
    struct invocation *call = listing->call;
    const uint64_t lines = (layout->size + listing->cache_line - 1) / listing->cache_line;
    uint64_t holes = 0, hole_bits = 0;

    VEC_EACH (member, &layout->members)
        if (!member->depth && member->hole_bits) {
            holes++;
            hole_bits += member->hole_bits;
        }
    print_styled(STYLE_BOLD, "%s %s", symbol_kind_names[layout->record->kind],
                 layout->record->name);
    printf(": %s, %llu cache line%s", amount(&call->arena, layout->size * BITS),
           (unsigned long long)lines, plural(lines));
    if (holes)
        printf(", %llu hole%s of %s", (unsigned long long)holes, plural(holes),
               amount(&call->arena, hole_bits));
    end_line(call, &layout->place);
    print_styled(STYLE_DIM, "offset   size  member");
    putchar('\n');
}

/* Ends the records around `last` that are deeper than `depth`. */
static void print_tails(struct invocation *call, const struct laid_member *first,
                        const struct laid_member *last, unsigned depth)
{
    for (unsigned open = last->depth; open > depth && last > first;)
        if ((--last)->depth < open) {
            print_gap(call, open, last->tail_bits, "padding");
            open = last->depth;
        }
}

static void print_layout(const struct listing *listing, const struct record_layout *layout)
{
    struct invocation *call = listing->call;
    const struct laid_member *last = NULL;
    uint64_t line = 0;
    size_t folded = 0;

    print_heading(listing, layout);
    VEC_EACH (member, &layout->members) {
        if (member->is_borrowed && folds(call)) {
            folded++;
            continue;
        }
        if (last)
            print_tails(call, layout->members.items, last, member->depth);
        print_gap(call, member->depth, member->hole_bits, "hole");
        if (offset_of(member) / listing->cache_line > line) {
            line = offset_of(member) / listing->cache_line;
            print_styled(STYLE_DIM, "%15s/* cache line %llu, from %llu */", "",
                         (unsigned long long)line, (unsigned long long)line * listing->cache_line);
            putchar('\n');
        }
        print_member(call, last = member);
    }
    if (last)
        print_tails(call, layout->members.items, last, 0);
    print_gap(call, 0, layout->tail_bits, "padding");
    print_folded(folded, "--all opens the members' own types");
}

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.items[0];
    struct listing listing = {call, DEFAULT_CACHE_LINE};
    struct lookup lookup;

    if (!option_number(call, "cache-line", 1, LARGEST_CACHE_LINE, &listing.cache_line))
        return STATUS_FAILED;
    enum exit_status status = find_symbol(call, text, &lookup);
    if (status != STATUS_OK)
        return status;
    const record_layout_vec layouts = query_layouts(call->query, &lookup.symbols);

    VEC_EACH (layout, &layouts) {
        if (call->json || call->quickfix) {
            VEC_EACH (member, &layout->members)
                call->json ? write_member(&listing, layout, member) : print_member(call, member);
        } else {
            fputs(layout > layouts.items ? "\n" : "", stdout);
            print_layout(&listing, layout);
        }
        if (layout->is_cut_short)
            notify("%s is cut short after %zu members", layout->record->name,
                   layout->members.count);
    }
    return layouts.count
               ? STATUS_OK
               : nothing_found(call, "the compiler laid out no struct or union for '%s'", text);
}

static const struct command_option options[] = {
    {"all", 0, NULL, "on a terminal too, open the members whose types have names"},
    {"cache-line", 0, "BYTES", "the size of a cache line (default: 64)"},
    {0},
};

const struct command layout_command = {
    .name = "layout",
    .synopsis = "TYPE",
    .summary = "show a struct's offsets, holes and cache lines",
    .details =
        "TYPE is a struct or union, a typedef of one, or a member or variable of that type.\n",
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .ignores_analysis = true,
    .is_paged = true,
    .run = run,
};
