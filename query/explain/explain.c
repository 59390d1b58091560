/* Namesakes are told apart by the module of a frame and by the calls between frames, and locks by
 * the functions and files that the log names. */
#include "query/explain.h"

#include <string.h>

#include "base/hash.h"
#include "query/explain/numbers.h"
#include "query/locks.h"
#include "query/log_syntax.h"
#include "query/text.h"

enum {
    MOST_INLINED = 5 /* calls between two frames */
};

const char *const explanation_kind_names[EXPLANATION_KIND_COUNT] = {"frame", "message", "lock",
                                                                    "value", "place"};

struct frame {
    const struct logged_frame *logged;
    size_t line;
    symbol_vec functions;
    call_tree calls;
    const char *unjoined;
};

struct reading {
    struct query *query;
    struct logged_line *lines;
    VEC(struct frame) frames;
    struct message_index *messages; /* once a line needs it */
    explanation_vec rows;
    struct map fits;     /* by the id of a frame's function or file, alone and with its line */
    struct map joins;    /* a log repeats its stacks: the calls between two sets of functions */
    struct strmap locks; /* and its locks: their classes */
};

static bool is_in_module(struct query *query, const struct symbol *function, const char *module)
{
    const char *own = module_of_file(query, place_of_symbol(query, function).file);

    return own && module && !strcmp(own, module);
}

/* A kernel's report names the kernel's functions, if one is indexed. */
static symbol_vec functions_of_frame(struct query *query, const struct logged_frame *frame)
{
    const symbol_vec named = symbols_named(query, frame->name);
    symbol_vec functions = {0};
    int best = 0;

    VEC_EACH (symbol, &named) {
        const struct query_file *file = place_of_symbol(query, *symbol).file;

        if ((*symbol)->kind != KIND_FUNCTION || !file || (*symbol)->tree->excluded)
            continue;
        const char *kind = (*symbol)->tree->kind;
        int rank = 8 * is_in_module(query, *symbol, frame->module) +
                   4 * (!strcmp(kind, "kernel") || !strcmp(kind, "module")) +
                   2 * has_body(query, *symbol) + main_definition(query, *symbol)->resolved;

        if (rank > best)
            functions.count = 0;
        if (rank >= best)
            VEC_PUSH_IN(&query->arena, &functions, *symbol);
        best = rank > best ? rank : best;
    }
    sort_by_definition(query, &functions);
    return functions;
}

/* The frame that called this one: the next sure one of the same stack. */
static struct frame *caller_of(const struct reading *reading, struct frame *frame)
{
    if (frame->logged->is_stale || frame->logged->is_aside)
        return NULL;
    for (struct frame *next = frame + 1; next < reading->frames.items + reading->frames.count;
         next++) {
        if (next->logged->is_aside || next->line > next[-1].line + 1)
            break;
        if (!next->logged->is_stale)
            return next;
    }
    return NULL;
}

static void keep_only(struct query *query, struct frame *frame, const struct symbol *function)
{
    if (!symbols_include(&frame->functions, function))
        return;
    frame->functions = (symbol_vec){0};
    VEC_PUSH_IN(&query->arena, &frame->functions, function);
}

static call_tree calls_between(struct reading *reading, const symbol_vec *callers,
                               const symbol_vec *callees)
{
    const struct call_walk walk = {DOWNWARDS, MOST_INLINED, .through_statics_only = true};
    uint64_t key = callers->count;

    VEC_EACH (caller, callers)
        key = hash_number(key, (uint64_t)(*caller)->id);
    VEC_EACH (callee, callees)
        key = hash_number(key, (uint64_t)(*callee)->id);
    if (!map_get(&reading->joins, key)) {
        const call_tree calls = query_call_path(reading->query, callers, callees, &walk);

        map_put(&reading->joins, key, arena_copy(&reading->query->arena, &calls, sizeof calls));
    }
    return *(call_tree *)map_get(&reading->joins, key);
}

static void join_frames(struct reading *reading)
{
    struct query *query = reading->query;

    VEC_EACH (frame, &reading->frames) {
        struct frame *caller = caller_of(reading, frame);

        if (!caller || !frame->functions.count || !caller->functions.count ||
            !has_body(query, caller->functions.items[0]))
            continue;
        frame->calls = calls_between(reading, &caller->functions, &frame->functions);
        if (frame->calls.count < 2) {
            frame->unjoined = frame->calls.count ? NULL : caller->logged->name;
            frame->calls.count = 0;
            continue;
        }
        keep_only(query, caller, frame->calls.items[0].edge.function);
        keep_only(query, frame, VEC_LAST(&frame->calls).edge.function);
    }
}

static void add_row(struct reading *reading, size_t line, struct explanation row)
{
    row.input_line = line + 1;
    VEC_PUSH_IN(&reading->query->arena, &reading->rows, row);
}

static void explain_frame(struct reading *reading, const struct frame *frame)
{
    struct explanation row = {EXPLAINS_FRAME, .function = frame->logged->name,
                              .calls = frame->calls, .is_stale = frame->logged->is_stale,
                              .unjoined = frame->unjoined};

    if (!frame->functions.count)
        add_row(reading, frame->line, row);
    VEC_EACH (function, &frame->functions) {
        row.place = place_of_symbol(reading->query, *function);
        row.is_declared_only = !has_body(reading->query, *function);
        add_row(reading, frame->line, row);
    }
}

static void note_fits(struct reading *reading)
{
    VEC_EACH (frame, &reading->frames)
        VEC_EACH (function, &frame->functions) {
            const int64_t ids[] = {place_of_symbol(reading->query, *function).file->id,
                                   (*function)->id};

            for (int i = 0; i < 2; i++) {
                map_entry(&reading->fits, (uint64_t)ids[i])->number = 1 + i;
                map_entry(&reading->fits, hash_number((uint64_t)ids[i], frame->line))->number =
                    3 + i;
            }
        }
}

/* How well a place where a lock is taken fits the log's frames: those of its own line count most,
 * and a function more than a file. */
static int fit_of(const struct reading *reading, size_t line, const struct flow_acquisition *taken)
{
    const uint64_t function = (uint64_t)taken->place.function_id,
                   file = (uint64_t)taken->place.file_id;
    const uint64_t keys[] = {hash_number(function, line), hash_number(file, line), function, file};

    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (map_find(&reading->fits, keys[i]))
            return (int)map_find(&reading->fits, keys[i])->number;
    return 0;
}

static lock_class_vec classes_of(struct reading *reading, const char *name)
{
    if (!strmap_get(&reading->locks, name)) {
        const lock_class_vec classes = query_lock_classes(reading->query, name);

        strmap_put(&reading->locks, name,
                   arena_copy(&reading->query->arena, &classes, sizeof classes));
    }
    return *(lock_class_vec *)strmap_get(&reading->locks, name);
}

static void explain_lock(struct reading *reading, size_t line, const char *name)
{
    const lock_class_vec classes = classes_of(reading, name);
    const size_t first = reading->rows.count;
    int best = 0;

    VEC_EACH (class, &classes) {
        const struct flow_acquisition *chosen = class->acquisitions.items;
        int fit = 0;

        VEC_EACH (taken, &class->acquisitions) {
            int own = fit_of(reading, line, taken);

            chosen = own > fit ? taken : chosen;
            fit = own > fit ? own : fit;
        }
        if (fit > best)
            reading->rows.count = first;
        if (fit >= best)
            add_row(reading, line,
                    (struct explanation){EXPLAINS_LOCK, 0,
                                         place_in_flow(reading->query, &chosen->place),
                                         chosen->place.function, class->name});
        best = fit > best ? fit : best;
    }
    if (!classes.count)
        add_row(reading, line, (struct explanation){EXPLAINS_LOCK, .text = name});
}

/* The path may begin with the folder that the kernel was built in. */
static void explain_place(struct reading *reading, size_t line, const struct logged_place *logged)
{
    struct query *query = reading->query;
    struct explanation row = {EXPLAINS_PLACE, .place = {.line = logged->line, .column = 1},
                              .text = logged->path};

    for (const char *path = logged->path; path && !row.place.file;) {
        struct error none;

        row.place.file = lookup_file(query, path + strspn(path, "./"), &none);
        if (row.place.file && path > logged->path && !ends_with(logged->path, row.place.file->path))
            row.place.file = NULL;
        path = strchr(path + 1, '/');
    }
    if (row.place.file) {
        const struct symbol *function = function_at(query, &row.place);

        row.function = function ? function->label : NULL;
        row.text = skip_blanks(query_line(query, &row.place));
    }
    add_row(reading, line, row);
}

static void explain_message(struct reading *reading, size_t line, const char *text)
{
    if (!reading->messages)
        reading->messages = message_index_load(reading->query);
    const message_source_vec sources = query_message(reading->messages, text, true);

    VEC_EACH (source, &sources)
        add_row(reading, line,
                (struct explanation){EXPLAINS_MESSAGE, 0, source->place,
                                     source->function ? source->function->label : NULL,
                                     source->format});
    const explanation_vec values =
        sources.count ? name_numbers(reading->query, sources.items) : (explanation_vec){0};

    VEC_EACH (value, &values)
        add_row(reading, line, *value);
}

explanation_vec query_explain(struct query *query, const string_vec *lines)
{
    struct reading reading = {query, ARENA_ARRAY(&query->arena, struct logged_line, lines->count)};
    size_t next_frame = 0;

    for (size_t i = 0; i < lines->count; i++) {
        reading.lines[i] = parse_logged_line(
            &query->arena,
            arena_strndup(&query->arena, lines->items[i], strnlen(lines->items[i], MESSAGE_LIMIT)));
        VEC_EACH (frame, &reading.lines[i].frames)
            VEC_PUSH_IN(&query->arena, &reading.frames,
                        (struct frame){frame, i, functions_of_frame(query, frame)});
    }
    join_frames(&reading);
    note_fits(&reading);
    for (size_t i = 0; i < lines->count; i++) {
        const struct logged_line *line = &reading.lines[i];

        if (!line->frames.count && !line->locks.count && *skip_blanks(lines->items[i]))
            explain_message(&reading, i, lines->items[i]);
        VEC_EACH (lock, &line->locks)
            explain_lock(&reading, i, *lock);
        while (next_frame < reading.frames.count && reading.frames.items[next_frame].line == i)
            explain_frame(&reading, &reading.frames.items[next_frame++]);
        VEC_EACH (place, &line->places)
            explain_place(&reading, i, place);
    }
    map_free(&reading.fits);
    map_free(&reading.joins);
    strmap_free(&reading.locks);
    return reading.rows;
}
