#include "lint/coverage.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/languages.h"
#include "db/files.h"
#include "db/flow.h"
#include "db/loaded_calls.h"
#include "db/occurrences.h"
#include "db/trees.h"
#include "db/units.h"
#include "lint/parse_errors.h"
#include "model/api_use.h"

enum {
    STEPS_SHOWN = 5
};

const struct lint_checker coverage_checker = {.name = "coverage",
                                              .configure = configure_without_settings};

const struct lint_checker assertions_checker = {.name = "assertions",
                                                .configure = configure_without_settings};

/* The calls that went unchecked for one cause. */
struct gap {
    struct lint_finding finding;
    const char *cause;
    size_t calls;
    const struct guard_arm *arm; /* of the last call */
};

struct file_cover {
    struct lint_report *report;
    const struct lint_rule *rule;
    const struct file_row *file;
    bool is_cmake, has_parse_error;
    struct arena *arena;
    api_use_vec uses;
    line_range_vec inactive;
    definition_row_vec definitions;
    VEC(struct gap) gaps;
};

static api_use_vec uses_in_file(struct lint_report *report, const struct api_names *names,
                                int64_t file_id, struct arena *arena)
{
    const struct file_text *text = file_text_load(report->db, file_id, arena);

    return api_uses_in(names, text->text, text->length, arena);
}

bool file_calls_api(struct lint_report *report, int64_t file_id)
{
    struct arena arena = {0};
    const struct api_names names = api_names_load(&arena);
    const api_use_vec uses = uses_in_file(report, &names, file_id, &arena);
    bool calls = api_uses_call(&uses);

    arena_free(&arena);
    return calls;
}

static bool is_inactive(const struct file_cover *cover, uint32_t line)
{
    VEC_EACH (range, &cover->inactive)
        if (line >= range->first && line <= range->last)
            return true;
    return false;
}

static const struct definition_row *function_at(const struct file_cover *cover, uint32_t line)
{
    VEC_EACH (row, &cover->definitions)
        if (row->kind == KIND_FUNCTION && line >= row->first_line && line <= row->last_line)
            return row;
    return NULL;
}

static bool is_checked(const struct file_cover *cover, const struct api_use *use)
{
    /* A template shares its lines with its instantiations. */
    VEC_EACH (row, &cover->definitions)
        if (row->kind == KIND_FUNCTION && use->line >= row->first_line &&
            use->line <= row->last_line &&
            map_find(&cover->report->checked,
                     hash_number((uint64_t)cover->file->id, (uint64_t)row->symbol_id)))
            return !is_inactive(cover, use->line);
    return false;
}

/* The outermost arm that is off. */
static const struct guard_arm *closed_arm(const struct file_cover *cover, const struct api_use *use)
{
    const struct guard_arm *closed = use->arm;

    for (const struct guard_arm *arm = use->arm; arm; arm = arm->outer)
        if (is_inactive(cover, arm->line + 1))
            closed = arm;
    return closed;
}

/* An option within a function that is checked, or one of two variants: no build has them all. */
static bool is_variant(const struct file_cover *cover, const struct api_use *use,
                       const struct guard_arm *closed)
{
    const struct definition_row *function = function_at(cover, use->line);

    VEC_EACH (other, &cover->uses) {
        bool is_near =
            function && other->line >= function->first_line && other->line <= function->last_line;

        for (const struct guard_arm *arm = other->arm; arm; arm = arm->outer)
            is_near |= arm->first == closed->first;
        if (other->kind == USES_CALL && is_near && is_checked(cover, other))
            return true;
    }
    return false;
}

static void add_to_gap(struct file_cover *cover, const struct api_use *use, const char *cause,
                       const char *advice, bool is_note)
{
    struct code_place place = report_place(cover->report, cover->file->id, use->line, use->column);

    VEC_EACH (gap, &cover->gaps) {
        if (strcmp(gap->cause, cause) != 0 || gap->finding.is_note != is_note)
            continue;
        /* Every arm gets a step, by which `--since` knows it. */
        if (gap->calls++ <= STEPS_SHOWN || gap->arm != use->arm)
            witness_add(&gap->finding.steps, cover->arena, place, "nor is '%s'", use->name);
        gap->arm = use->arm;
        return;
    }
    VEC_PUSH_IN(
        cover->arena, &cover->gaps,
        (struct gap){
            {cover->rule, place, use->name, advice, .is_note = is_note}, cause, 1, use->arm});
}

static void explain(struct file_cover *cover, const struct api_use *use)
{
    const struct file_row *file = cover->file;
    const struct definition_row *function = function_at(cover, use->line);

    if (!file->is_compiled && cover->has_parse_error)
        return;
    if (file->is_unanalysed) {
        add_to_gap(cover, use, "this file lies beyond the focus of the analysis",
                   "Widen it with 'rdmaxref index --focus PATH'.", false);
    } else if (!file->is_compiled && is_header_file(file->path)) {
        add_to_gap(cover, use, "no source that is compiled includes this header",
                   "Name the header to lint, or a source that includes it.", false);
    } else if (!file->is_compiled) {
        add_to_gap(cover, use,
                   cover->is_cmake ? "CMake leaves this file out with its default options"
                                   : "this file has no compile command",
                   "Switch it on in the build and give --compile-commands, or run 'rdmaxref lint "
                   "TREE', which borrows a neighbour's flags.",
                   false);
    } else if (use->arm && is_inactive(cover, use->line)) {
        const struct guard_arm *closed = closed_arm(cover, use);

        add_to_gap(cover, use, arena_printf(cover->arena, "'%s' leaves it out", closed->text),
                   closed->macros.count
                       ? arena_printf(cover->arena,
                                      "Give '-- -D%s', with the headers that this code needs.",
                                      VEC_LAST(&closed->macros))
                       : "Give the flags that switch it on after '--'.",
                   is_variant(cover, use, closed));
    } else if (function && function->is_resolved && is_header_file(file->path) &&
               !map_find(&cover->report->unparsed, (uint64_t)function->symbol_id)) {
        add_to_gap(cover, use, "no source uses this function of a header", "Lint a user of it.",
                   true);
    } else if (!cover->has_parse_error) {
        add_to_gap(cover, use, "the compiler did not accept the function around it",
                   "Mend the parse errors of the files that include this one.", false);
    }
}

/* The text does not show that such a call is a verb's. */
static void add_loaded_calls(struct file_cover *cover, const struct api_names *names)
{
    const flow_call_vec calls =
        flow_calls_in_file(cover->report->db, cover->file->id, cover->arena);
    struct map lines = {0};

    VEC_EACH (use, &cover->uses)
        if (use->kind == USES_CALL)
            map_add(&lines, use->line);
    VEC_EACH (call, &calls)
        if (call->callee_id && !call->from_macro && api_names_hold_call(names, call->callee) &&
            map_add(&lines, call->place.line))
            VEC_PUSH_IN(
                cover->arena, &cover->uses,
                (struct api_use){USES_CALL, call->callee, call->place.line, call->place.column});
    map_free(&lines);
}

static void cover_file(struct file_cover *cover)
{
    struct lint_report *report = cover->report;
    struct map all = {0}, checked = {0};
    bool has_variants = false;

    cover->inactive = file_inactive_lines(report->db, cover->file->id, cover->arena);
    cover->definitions = db_definitions_in_file(report->db, cover->file->id, cover->arena);
    VEC_EACH (use, &cover->uses) {
        const struct definition_row *function = function_at(cover, use->line);

        /* Outside a function of C, it is a macro that declares something. */
        if (use->kind != USES_CALL ||
            (!function && cover->file->is_compiled && !is_inactive(cover, use->line)))
            continue;
        map_add(&all, function ? function->line : 1);
        if (function && is_checked(cover, use))
            map_add(&checked, function->line);
        else
            explain(cover, use);
    }
    report->api_functions += all.count;
    report->api_functions_checked += checked.count;
    VEC_EACH (gap, &cover->gaps) {
        const char *first = gap->finding.message;

        gap->finding.message =
            gap->calls > 1
                ? arena_printf(cover->arena, "'%s' and %zu more RDMA call%s are not checked: %s",
                               first, gap->calls - 1, gap->calls > 2 ? "s" : "", gap->cause)
                : arena_printf(cover->arena, "'%s' is not checked: %s", first, gap->cause);
        has_variants |= gap->finding.is_note && !finding_is_wanted(&gap->finding);
        report_add(report, &gap->finding);
    }
    report->files_with_variants += has_variants;
    map_free(&all);
    map_free(&checked);
}

/* By the text, since the compiler shows no such call where NDEBUG is set. */
static void report_assertions(const struct file_cover *cover, const struct lint_rule *rule)
{
    struct lint_report *report = cover->report;

    VEC_EACH (use, &cover->uses)
        if (use->assertion && rule && rule->is_on)
            report_add(report,
                       &(struct lint_finding){
                           rule, report_place(report, cover->file->id, use->line, use->column),
                           arena_printf(&report->arena,
                                        "'%s' is not called under NDEBUG, as it stands inside '%s'",
                                        use->name, use->assertion)});
}

/* The index lists it as a file without text. */
static void report_if_unreadable(struct lint_report *report, const struct lint_rule *rule,
                                 int64_t file_id)
{
    const char *location = report_file(report, file_id)->location;

    if (access(location, F_OK) == 0 &&
        access(location, is_folder(location) ? R_OK | X_OK : R_OK) != 0)
        report_add(report,
                   &(struct lint_finding){rule,
                                          {file_id, 1, 1},
                                          "this cannot be read, so no RDMA code in it is checked",
                                          "Let the user who runs lint read it."});
}

void coverage_report(const struct lint_request *request, struct lint_report *report)
{
    const struct lint_rule *rule = lint_rule_find(request->rules, WORLD_USER, "not-checked");
    const struct api_names user_names = api_names_load(&report->arena);
    const struct api_names module_names = api_names_of_modules(&report->arena);
    const tree_row_vec trees = db_trees(report->db, &report->arena);
    const unit_row_vec broken = db_units_with_errors(report->db, &report->arena);
    const bool has_loader = db_has_loader(report->db, &user_names);
    struct arena scratch = {0};

    VEC_EACH (tree, &trees) {
        bool is_module = !strcmp(tree->kind, "module");

        /* A kernel has code for every configuration, and no build has it all. */
        if (!is_module &&
            (map_find(&report->kernel_trees, (uint64_t)tree->id) || !strcmp(tree->kind, "kernel")))
            continue;
        const struct api_names *names = is_module ? &module_names : &user_names;
        const file_row_vec files = db_files_of_tree(report->db, tree->id, &report->arena);

        VEC_EACH (file, &files) {
            struct file_cover cover = {report, rule, file, !strcmp(tree->kind, "cmake"),
                                       .arena = &scratch};

            if (!file->is_source || !request->is_selected(request->context, file->id))
                continue;
            VEC_EACH (unit, &broken)
                cover.has_parse_error |= unit->file_id == file->id;
            arena_reset(&scratch);
            cover.uses = uses_in_file(report, names, file->id, &scratch);
            report_assertions(&cover, lint_rule_find(request->rules, WORLD_USER, "verb-in-assert"));
            if (has_loader && file->is_compiled)
                add_loaded_calls(&cover, names);
            if (api_uses_call(&cover.uses))
                cover_file(&cover);
            else if (!file->is_compiled && !cover.has_parse_error && !file->lines)
                report_if_unreadable(report, rule, file->id);
        }
    }
    if (report->files_with_variants && rule->is_on)
        report_remark(report,
                      "files with optional or unused RDMA code that is not checked: %zu (--rule "
                      "not-checked lists it)",
                      report->files_with_variants);
    arena_free(&scratch);
}
