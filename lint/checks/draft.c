#include "lint/checks/draft.h"

#include "analyzers/solve/reach.h"

struct code_place call_place(const struct call_record *call)
{
    return code_place_in(call->caller->function, call->pos);
}

const char *context_phrase(enum api_context context)
{
    static const char *const PHRASES[CONTEXT_COUNT] = {"its caller's context", "process context",
                                                       "softirq context", "interrupt context"};

    return PHRASES[context];
}

static struct code_place line_in(const struct function *function, uint32_t line)
{
    return code_place_in(function, (struct ir_pos){.line = line});
}

void step_taken(struct draft *draft, const struct function_record *holder,
                const struct lock_use *lock)
{
    const struct call_record *call = &holder->calls.items[lock->site];

    if (lock->kind >= LOCK_RCU)
        step_at(draft, call_place(call), "'%s' starts an atomic section", call->name);
    else
        step_at(draft, call_place(call), "'%s' takes '%s'", call->name, lock->text);
}

void step_registered(struct draft *draft, const struct function_record *function,
                     const struct registration *registration, const char *consequence)
{
    const struct holding *holding = registration->holding;
    bool is_named_at_store = holding->origin == holding->store || !holding->origin;

    step_at(draft,
            is_named_at_store ? code_place_in(holding->store, holding->pos)
                              : line_in(holding->origin, holding->origin_line),
            "'%s' is given as '%s', %s", function->function->written_name, registration->member,
            consequence);
}

void step_entered(struct draft *draft, const struct function_record *function,
                  const struct entry *entry)
{
    if (entry->queue_maker && entry->queue_choice)
        step_at(draft, line_in(entry->queue_maker, entry->queue_line),
                "the queue is made with '%s'", entry->queue_choice);
    if (entry->registrar)
        step_at(draft, line_in(entry->registrar, entry->line),
                "'%s' is given to '%s', and runs in %s", function->function->written_name,
                entry->through ? entry->through : "its caller", context_phrase(entry->context));
}

void step_calls(struct draft *draft, const call_chain *chain)
{
    for (size_t i = 0; i + 1 < chain->count; i++) {
        const struct call_record *call = chain->items[i];
        const struct function *caller = call->caller->function,
                              *callee = chain->items[i + 1]->caller->function;

        if (call->callee && call->callee->symbol == callee->symbol)
            step_at(draft, call_place(call), "'%s' calls '%s'", caller->written_name,
                    callee->written_name);
        else
            step_at(draft, call_place(call), "'%s' calls '%s' through '%s'", caller->written_name,
                    callee->written_name, call->name);
    }
}

const struct call_record *call_to_mend(const struct reading *reading, const call_chain *chain)
{
    size_t next = 1;

    while (reading->world == WORLD_KERNEL && next < chain->count &&
           chain->items[next]->caller->function->is_static &&

           is_only_below(reading, chain->items[next]->caller, chain->items[0]->caller))
        next++;
    return chain->items[next - 1];
}

void lint_confirm(struct lint *lint, struct question *question)
{
    confirm(question);
    if (question->is_cut_short)
        lint_gave_up(lint, question->root->function);
}
