#include "cli/call_listing.h"
#include "cli/pager.h"
#include "cli/provider.h"
#include "cli/terminal.h"
#include "query/locks.h"

enum section {
    SECTION_TAKEN,
    SECTION_UNDER,
    SECTION_INHERITED,
    SECTION_INNER,
    SECTION_OUTER,
    SECTION_COUNT
};

static const char *const section_names[SECTION_COUNT] = {"taken", "under", "inherited", "inner",
                                                         "outer"};
static const char *const headings[SECTION_COUNT] = {
    "Taken at",
    "Calls made under it by the functions that take it",
    "Functions that always start with it held",
    "Locks taken inside it",
    "Locks that it is taken inside",
};

struct lock_listing {
    struct invocation *call;
    const struct lock_class *class;
    unsigned sections; /* a bit for each to show */
    enum section section;
};

/* Returns how many of its rows to show. A part that was asked for is never folded. */
static size_t begin_section(struct lock_listing *listing, enum section section, size_t count)
{
    struct invocation *call = listing->call;

    if (!count || !(listing->sections >> section & 1))
        return 0;
    listing->section = section;
    if (!call->json && !call->quickfix) {
        print_styled(STYLE_BOLD, "\n%s (%zu):", headings[section], count);
        putchar('\n');
    }
    return option_given(call, "show") ? count : rows_to_show(call, count);
}

static void end_section(struct lock_listing *listing, size_t shown, size_t count)
{
    if (shown)
        print_folded(count - shown, arena_printf(&listing->call->arena, "--show %s",
                                                 section_names[listing->section]));
}

static struct json_writer begin_row(const struct lock_listing *listing, const struct place *place,
                                    const char *function)
{
    struct json_writer json = begin_result(listing->call, place);

    jw_string(&json, "lock", listing->class->name);
    jw_string(&json, "relation", section_names[listing->section]);
    jw_string(&json, "function", function);
    return json;
}

static void begin_text(struct invocation *call, const struct place *place)
{
    fputs(call->quickfix ? "" : "  ", stdout);
    begin_line(call, place);
}

static void show_acquisition(struct lock_listing *listing, const struct flow_acquisition *taken)
{
    struct place place = place_in_flow(listing->call->query, &taken->place);

    if (listing->call->json) {
        struct json_writer json = begin_row(listing, &place, taken->place.function);
        jw_string(&json, "key", taken->key);
        jw_string(&json, "kind", taken->kind);
        jw_bool(&json, "try", taken->is_try);
        jw_end(&json);
        return;
    }
    begin_text(listing->call, &place);
    printf("%s() %s %s\n", taken->place.function, taken->is_try ? "tries" : "takes", taken->key);
}

static void show_call(struct lock_listing *listing, const struct flow_locked_call *under)
{
    const struct flow_call *site = &under->call;
    struct place place = place_in_flow(listing->call->query, &site->place);

    if (listing->call->json) {
        struct json_writer json = begin_row(listing, &place, site->place.function);
        jw_string(&json, "callee", site->callee);
        jw_bool(&json, "always", under->always);
        jw_int(&json, "taken_line", under->taken_line);
        jw_end(&json);
        return;
    }
    begin_text(listing->call, &place);
    printf("%s() -> %s()", site->place.function, site->callee);
    print_styled(STYLE_DIM, ", %sheld since line %u", under->always ? "" : "on some paths ",
                 under->taken_line);
    putchar('\n');
}

static void show_heir(struct lock_listing *listing, const struct lock_heir *heir)
{
    struct invocation *call = listing->call;

    if (call->json) {
        struct json_writer json = begin_row(listing, &heir->place, heir->function->label);
        jw_string(&json, "caller", heir->caller->label);
        write_place_as(call, &json, "call", &heir->call);
        jw_end(&json);
        return;
    }
    begin_text(call, &heir->place);
    printf("%s()", heir->function->label);
    print_styled(STYLE_DIM, ", from %s() %s:%u", heir->caller->label,
                 shown_path(call, heir->call.file), heir->call.line);
    putchar('\n');
}

static void show_order(struct lock_listing *listing, const struct flow_lock_order *order)
{
    struct invocation *call = listing->call;
    const char *other = listing->section == SECTION_INNER ? order->taken : order->held;
    const struct flow_place *last = &VEC_LAST(&order->witness);
    struct place place = place_in_flow(call->query, last);

    place.column += !place.column;
    if (call->json) {
        struct json_writer json = begin_row(listing, &place, last->function);
        jw_string(&json, "other", other);
        write_steps(call, &json, "via", &order->witness);
        jw_end(&json);
        return;
    }
    if (call->quickfix) {
        begin_line(call, &place);
        printf("%s inside %s\n", order->taken, order->held);
    } else {
        printf("  %s", other);
        end_line(call, folds(call) && !option_given(call, "show") ? &place : &(struct place){0});
    }
    if (!folds(call) || option_given(call, "show"))
        print_steps(call, &order->witness, 4);
}

static void show_lock(struct lock_listing *listing)
{
    const struct lock_class *class = listing->class;
    struct lock_report report = query_lock(listing->call->query, class);
    const size_t counts[SECTION_COUNT] = {class->acquisitions.count, report.calls.count,
                                          report.heirs.count, report.inner.count,
                                          report.outer.count};

    for (enum section section = 0; section < SECTION_COUNT; section++) {
        const size_t shown = begin_section(listing, section, counts[section]);

        for (size_t i = 0; i < shown; i++) {
            if (section == SECTION_TAKEN)
                show_acquisition(listing, &class->acquisitions.items[i]);
            else if (section == SECTION_UNDER)
                show_call(listing, &report.calls.items[i]);
            else if (section == SECTION_INHERITED)
                show_heir(listing, &report.heirs.items[i]);
            else
                show_order(listing,
                           &(section == SECTION_INNER ? report.inner : report.outer).items[i]);
        }
        end_section(listing, shown, counts[section]);
    }
}

static void show_summary(struct invocation *call, const struct lock_class *class)
{
    struct place place = place_in_flow(call->query, &class->acquisitions.items[0].place);
    size_t count = class->acquisitions.count;

    if (call->json) {
        struct json_writer json = begin_result(call, &place);
        jw_string(&json, "lock", class->name);
        jw_string(&json, "kind", class->kind);
        jw_int(&json, "acquisitions", (int64_t)count);
        jw_end(&json);
        return;
    }
    if (call->quickfix)
        begin_line(call, &place);
    print_styled(STYLE_NAME, "%s", class->name);
    printf(": %s, taken at %zu place%s", class->kind, count, plural(count));
    end_line(call, &place);
}

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.count ? call->arguments.items[0] : NULL;
    struct lock_listing listing = {.call = call};

    if (!option_choices(call, "show", section_names, SECTION_COUNT, &listing.sections) ||
        !narrow_to_provider(call))
        return STATUS_FAILED;
    lock_class_vec classes = query_lock_classes(call->query, text);
    VEC_EACH (class, &classes) {
        if (text && class > classes.items && !call->json && !call->quickfix)
            putchar('\n');
        if (!text || !(call->json || call->quickfix))
            show_summary(call, class);
        listing.class = class;
        if (text)
            show_lock(&listing);
    }
    if (classes.count)
        return STATUS_OK;
    return text ? nothing_found(call, "no lock '%s' is taken", text)
                : nothing_found(call, "no lock is taken");
}

static const struct command_option options[] = {
    {"show", 0, "PART,...", "only these: taken, under, inherited, inner, outer"},
    {"provider", 'p', "NAME", "leave out the code of all other drivers"},
    {"all", 0, NULL, "on a terminal too, show every row"},
    {0},
};

const struct command locks_command = {
    .name = "locks",
    .synopsis = "[LOCK]",
    .summary = "show where a lock is taken, what runs under it, and its order",
    .details = "LOCK is STRUCT.MEMBER, a global's or a member's name, or a lock as the source or\n"
               "caller-info writes it. Without one, every class of lock is listed.\n",
    .options = options,
    .max_arguments = 1,
    .reads_index = true,
    .is_paged = true,
    .run = run,
};
