/* flag-table: which flags a call needs and allows depends on other values, by a table. A mask is
 * reported only if it suits no row that may apply. */
#include "base/hash.h"
#include "lint/formulas/scope.h"

enum {
    MAX_FLAGS = 64
};

struct flag_set {
    formula_vec flags;
    uint64_t bits;
};

struct flag_row {
    const char *name;
    const struct formula *when, *fallback;
    struct flag_set required, optional;
    bool allows_any, is_refused;
};

struct flag_table {
    const struct lint_rule *rule;
    const struct operation *operation;
    const struct formula *when, *mask;
    formula_vec keys;
    VEC(struct flag_row) rows;
};

struct flag_tables {
    struct watch watch;
    VEC(struct flag_table) tables;
};

static bool read_flags(struct formula_pool *pool, const struct yaml_node *node,
                       struct flag_set *set, struct error *err)
{
    if (!formula_read_list(pool, node, &set->flags, err))
        return false;
    VEC_EACH (flag, &set->flags)
        if ((*flag)->kind != FORMULA_CONSTANT)
            return yaml_error(node, err, "a flag is the name of a constant");
    return true;
}

static bool read_row(struct formula_pool *pool, const struct yaml_node *node,
                     struct flag_table *table, struct error *err)
{
    static const char *const KEYS[] = {"name", "when",     "required", "optional",
                                       "any",  "fallback", "refused",  NULL};
    struct flag_row row = {0};

    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "name", err) ||
        !yaml_string(yaml_get(node, "name"), &row.name, err) ||
        !formula_read(pool, yaml_get(node, "when"), &row.when, err) ||
        !formula_read(pool, yaml_get(node, "fallback"), &row.fallback, err) ||
        !read_flags(pool, yaml_get(node, "required"), &row.required, err) ||
        !read_flags(pool, yaml_get(node, "optional"), &row.optional, err) ||
        !yaml_bool(yaml_get(node, "refused"), &row.is_refused, err) ||
        !yaml_bool(yaml_get(node, "any"), &row.allows_any, err))
        return false;
    VEC_PUSH_IN(pool->arena, &table->rows, row);
    return true;
}

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {"on", "calls", "when", "mask", "rows", "keys", NULL};
    struct flag_tables *self = context;
    struct formula_pool *pool = &self->watch.formulas;
    const struct yaml_node *node = rule->settings;
    struct flag_table table = {.rule = rule};
    size_t first = pool->nodes.count;

    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "mask", err) ||
        !yaml_require(node, "rows", err) || !yaml_expect(yaml_get(node, "rows"), YAML_LIST, err) ||
        !(table.operation = operations_select(&self->watch.operations, node, err)) ||
        !formula_read(pool, yaml_get(node, "when"), &table.when, err) ||
        !formula_read_list(pool, yaml_get(node, "keys"), &table.keys, err) ||
        !formula_read(pool, yaml_get(node, "mask"), &table.mask, err))
        return false;
    YAML_EACH (row, yaml_get(node, "rows"))
        if (!read_row(pool, row, &table, err))
            return false;
    VEC_PUSH_IN(pool->arena, &self->tables, table);
    return operations_check_names(&self->watch.operations, table.operation, first, err);
}

static void add_up(struct flag_set *set)
{
    VEC_EACH (flag, &set->flags)
        if ((*flag)->is_known)
            set->bits |= (uint64_t)(*flag)->number;
}

static void check_all(void *context)
{
    struct flag_tables *self = context;

    watch_prepare(&self->watch);
    VEC_EACH (table, &self->tables)
        VEC_EACH (row, &table->rows) {
            add_up(&row->required);
            add_up(&row->optional);
        }
    watch_solve(&self->watch);
}

static const char *name_in(const struct flag_set *set, uint64_t bit)
{
    VEC_EACH (flag, &set->flags)
        if ((*flag)->is_known && (uint64_t)(*flag)->number == bit)
            return (*flag)->name;
    return NULL;
}

static void print_flags(struct strbuf *out, const struct flag_table *table, uint64_t bits)
{
    for (int i = 0; i < MAX_FLAGS; i++) {
        uint64_t bit = UINT64_C(1) << i;
        const char *name = NULL;

        if (!(bits & bit))
            continue;
        VEC_EACH (row, &table->rows) {
            name = name ? name : name_in(&row->required, bit);
            name = name ? name : name_in(&row->optional, bit);
        }
        if (name)
            strbuf_puts(out, name);
        else
            strbuf_printf(out, "bit %d", i);
        bits &= ~bit;
        strbuf_puts(out, bits ? " | " : "");
    }
}

struct misfit {
    const struct flag_row *row;
    uint64_t missing, forbidden;
};

static int size_of(const struct misfit *misfit)
{
    return __builtin_popcountll(misfit->missing | misfit->forbidden);
}

static void report(const struct flag_table *table, struct scope *scope, const struct misfit *misfit,
                   uint64_t refutation)
{
    struct lint_finding finding = {.rule = table->rule};
    struct blame blame = scope_blame(scope, table->mask);
    struct strbuf text = {0};

    strbuf_printf(&text, "the mask given to '%s' ", syntax_call_name(scope->event->call));
    if (misfit->missing) {
        strbuf_puts(&text, "lacks ");
        print_flags(&text, table, misfit->missing);
        strbuf_puts(&text, misfit->forbidden ? " and " : "");
    }
    if (misfit->forbidden) {
        strbuf_puts(&text, "must not have ");
        print_flags(&text, table, misfit->forbidden);
    }
    strbuf_printf(&text, " for %s", misfit->row->name);
    finding.message = strbuf_finish(&text, scope->run->task->arena);
    blame.refutation = refutation;
    scope_add_origin(scope, &finding);
    watch_report(scope->run, &blame, &finding);
}

static void report_refusal(const struct flag_table *table, const struct flag_row *row,
                           struct scope *scope)
{
    struct lint_finding finding = {.rule = table->rule};
    struct blame blame = scope_blame(scope, table->mask);

    finding.message = arena_printf(scope->run->task->arena, "'%s' fails: %s",
                                   syntax_call_name(scope->event->call), row->name);
    scope_add_origin(scope, &finding);
    watch_report(scope->run, &blame, &finding);
}

static uint64_t purpose_of(const struct flag_table *table, struct scope *scope)
{
    uint64_t hash = function_folder(scope->run->task->function);

    VEC_EACH (key, &table->keys) {
        int64_t value = -1;

        scope_constant(scope, *key, &value);
        hash = hash_number(hash, (uint64_t)value);
    }
    return hash_string(hash, table->rule->id);
}

static void apply(const struct flag_table *table, struct scope *scope)
{
    struct term mask = scope_evaluate(scope, table->mask);
    struct misfit nearest = {0};
    bool fits_fallback = false;

    if (scope_holds(scope, table->when) != ANSWER_YES)
        return;
    VEC_EACH (row, &table->rows) {
        uint64_t allowed = row->allows_any ? UINT64_MAX : row->required.bits | row->optional.bits;
        struct misfit misfit = {row, row->required.bits & mask.range.zeros,
                                mask.range.ones & ~allowed};

        if (row->is_refused && scope_holds(scope, row->when) == ANSWER_YES) {
            report_refusal(table, row, scope);
            return;
        }
        /* A row about what these headers do not have cannot apply. */
        if (row->is_refused || formula_unknown_constant(row->when) ||
            scope_holds(scope, row->when) == ANSWER_NO)
            continue;
        if (!size_of(&misfit) &&
            (!row->fallback || scope_holds(scope, row->fallback) != ANSWER_YES)) {
            if (!row->fallback)
                watch_refute(scope->run, purpose_of(table, scope));
            return;
        }
        fits_fallback |= !size_of(&misfit);
        if (!row->fallback && (!nearest.row || size_of(&misfit) < size_of(&nearest)))
            nearest = misfit;
    }
    /* A call that tries and fails is the one to mend. */
    if (nearest.row && !fits_fallback)
        watch_refute(scope->run, purpose_of(table, scope));
    if (nearest.row)
        report(table, scope, &nearest, fits_fallback ? purpose_of(table, scope) : 0);
}

static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct watch_run *run = context;
    const struct flag_tables *self = (const struct flag_tables *)run->watch;

    VEC_EACH (table, &self->tables) {
        const struct operation_row *row =
            operations_match(&self->watch.operations, table->operation, event);
        struct scope scope = scope_of_call(run, path, row, event);

        scope.notes_needs = true;
        if (row)
            apply(table, &scope);
    }
    return watch_before_call(context, path, event);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct flag_tables), sizeof(struct watch_run),
                                           read_rule, .follows_helpers = true,
                                           .hooks = {.before_call = before_call}};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker flag_table_checker = {WATCH_CHECKER("flag-table"), .survey = watch_survey,
                                                .check = check_all};
