#include "lint/context/steps.h"

struct lint_place site_place(const struct lock_survey *survey, const struct site *site)
{
    return lint_place(&survey->lint, site->node->body, site->insn->pos);
}

const char *node_name(const struct node *node)
{
    return node->body && node->body->written_name ? node->body->written_name : node->function->name;
}

const char *site_name(const struct site *site)
{
    return site->insn->call->written_as;
}

const char *context_phrase(enum api_context context)
{
    static const char *const PHRASES[CONTEXT_COUNT] = {"its caller's context", "process context",
                                                       "softirq context", "interrupt context"};

    return PHRASES[context];
}

static struct lint_place line_in(const struct function *function, uint32_t line, uint32_t column)
{
    return (struct lint_place){function->file_id, line, column ? column : 1,
                               function->is_initializer ? NULL : function->name};
}

void step_taken(struct draft *draft, const struct node *holder, const struct lock_use *lock)
{
    const struct site *site = &holder->sites[lock->site];
    struct lint_place place = site_place(draft->survey, site);

    if (lock->kind >= LOCK_RCU)
        lint_add_step(&draft->finding, draft->arena, place, "'%s' starts an atomic section",
                      site_name(site));
    else
        lint_add_step(&draft->finding, draft->arena, place, "'%s' takes '%s'", site_name(site),
                      lock->text);
}

void step_registered(struct draft *draft, const struct node *node,
                     const struct registration *registration, const char *consequence)
{
    const struct holding *holding = registration->holding;
    bool is_named_at_store = holding->origin == holding->store || !holding->origin;

    lint_add_step(&draft->finding, draft->arena,
                  is_named_at_store
                      ? line_in(holding->store, holding->pos.line, holding->pos.column)
                      : line_in(holding->origin, holding->origin_line, 1),
                  "'%s' is given as '%s', %s", node_name(node), registration->member, consequence);
}

void step_entered(struct draft *draft, const struct node *node, const struct entry *entry)
{
    struct lint_finding *finding = &draft->finding;

    if (entry->queue_maker && entry->queue_choice)
        lint_add_step(finding, draft->arena, line_in(entry->queue_maker, entry->queue_line, 1),
                      "the queue is made with '%s'", entry->queue_choice);
    if (entry->registrar)
        lint_add_step(finding, draft->arena, line_in(entry->registrar, entry->line, 1),
                      "'%s' is given to '%s', and runs in %s", node_name(node),
                      entry->through ? entry->through : "its caller",
                      context_phrase(entry->context));
}

void step_calls(struct draft *draft, const chain_vec *chain)
{
    for (size_t i = 0; i + 1 < chain->count; i++) {
        const struct site *site = chain->items[i];
        const struct node *callee = chain->items[i + 1]->node;
        struct lint_place place = site_place(draft->survey, site);

        if (site_callee(site) && site_callee(site)->symbol == callee->function->symbol)
            lint_add_step(&draft->finding, draft->arena, place, "'%s' calls '%s'",
                          node_name(site->node), node_name(callee));
        else
            lint_add_step(&draft->finding, draft->arena, place, "'%s' calls '%s' through '%s'",
                          node_name(site->node), node_name(callee), site_name(site));
    }
}
