#include "query/trace/steps.h"

#include <string.h>

#include "analyzers/solve/failing.h"
#include "base/languages.h"
#include "base/lexer.h"
#include "ir/walk.h"
#include "query/lore.h"
#include "query/refs.h"
#include "query/text.h"

struct reader {
    struct tracer *tracer;
    const struct symbol *function;
    struct function_steps *found;
    bool in_kernel;
    struct step step;    /* the place of the instruction */
    call_edge_vec edges; /* once a pointer is met */
};

static void add_step(struct reader *reader, struct step step)
{
    step.site = reader->step.site;
    step.on_error_path = reader->step.on_error_path;
    VEC_PUSH_IN(reader->tracer->arena, &reader->found->steps, step);
}

/* `member` in `pointer->member.part`; NULL for another lvalue. */
static const struct symbol *member_behind_pointer(struct reader *reader,
                                                  const struct ir_expr *lvalue)
{
    while (lvalue && lvalue->kind == IR_MEMBER && lvalue->left->kind == IR_MEMBER)
        lvalue = lvalue->left;
    if (!lvalue || lvalue->kind != IR_MEMBER || lvalue->left->kind != IR_DEREF ||
        !ir_is_record(lvalue->type))
        return NULL;
    return query_symbol(reader->tracer->query, lvalue->field->symbol);
}

static struct sent_command channel_of_descriptor(struct reader *reader, const char *call,
                                                 const struct ir_field *field)
{
    const struct symbol *member = query_symbol(reader->tracer->query, field->symbol);

    VEC_EACH (channel, &reader->tracer->conventions->channels)
        if (member && channel->descriptor && !strcmp(channel->name, call) &&
            !strcmp(channel->descriptor, member->label))
            return (struct sent_command){channel, channel->descriptor};
    return (struct sent_command){0};
}

static void read_system_call(struct reader *reader, const struct ir_call *call, const char *name)
{
    struct step step = {STEP_SYSTEM_CALL, .name = name};

    for (uint32_t i = 0; i < call->arg_count && !step.member; i++) {
        const struct ir_expr *argument = ir_strip_casts(call->args[i]);
        if (argument->kind == IR_ADDRESS)
            step.member = member_behind_pointer(reader, argument->left);
        else if (argument->kind == IR_MEMBER && !step.command.channel)
            step.command = channel_of_descriptor(reader, name, argument->field);
    }
    add_step(reader, step);
}

static void read_firmware_command(struct reader *reader, const char *text)
{
    struct tracer *tracer = reader->tracer;

    if (name_set_has(&tracer->conventions->firmware_commands, text) && !strpbrk(text, " (|+<"))
        add_step(reader, (struct step){STEP_FIRMWARE, .name = arena_strdup(tracer->arena, text)});
}

/* `target` is NULL for an argument. */
static void read_command(struct reader *reader, const struct ir_expr *target,
                         const struct ir_expr *expr)
{
    expr = ir_strip_casts(expr);
    if (expr->kind != IR_CONST || !expr->constant.name)
        return;
    if (reader->in_kernel) {
        read_firmware_command(reader, expr->constant.name);
        return;
    }
    VEC_EACH (channel, &reader->tracer->conventions->channels)
        if (name_set_has(&channel->commands, expr->constant.name)) {
            const char *name = arena_strdup(reader->tracer->arena, expr->constant.name);
            add_step(reader,
                     (struct step){STEP_COMMAND, .member = member_behind_pointer(reader, target),
                                   .command = {channel, name, expr->constant.value}});
            return;
        }
}

static void read_pointer(struct reader *reader)
{
    struct query *query = reader->tracer->query;
    struct step step = {STEP_POINTER, .name = "a pointer"};

    if (!reader->edges.count)
        reader->edges = call_edges(query, reader->function, DOWNWARDS);
    VEC_EACH (edge, &reader->edges) {
        if (edge->kind != EDGE_POINTER || compare_places(&edge->site, &reader->step.site) != 0)
            continue;
        step.member = query_symbol(query, edge->member_id);
        step.name = edge->pointer ? edge->pointer : step.name;
        if (edge->function)
            VEC_PUSH_IN(reader->tracer->arena, &step.targets, edge->function);
    }
    add_step(reader, step);
}

static void read_call(struct reader *reader, const struct ir_call *call)
{
    struct tracer *tracer = reader->tracer;

    for (uint32_t i = 0; i < call->arg_count; i++)
        read_command(reader, NULL, call->args[i]);
    /* A macro that packs the command into a word leaves only a number. */
    for (uint32_t i = 0; reader->in_kernel && call->from_macro && i < call->written_arg_count; i++)
        read_firmware_command(reader, call->written_args[i]);
    if (call->callee->kind != IR_FUNCTION) {
        read_pointer(reader);
        return;
    }
    const struct symbol *callee = query_symbol(tracer->query, call->callee->global->symbol);
    if (!callee)
        return;
    if (!reader->in_kernel && !callee->is_static &&
        globs_match(&tracer->conventions->system_calls, callee->name)) {
        read_system_call(reader, call, callee->name);
        return;
    }
    struct step step = {STEP_CALL, .callee = implementation_of(tracer->query, callee)};
    if (call->written_arg_count && call->written_as &&
        globs_match(&tracer->conventions->destroyed_by, call->written_as))
        step.object = arena_strdup(tracer->arena, call->written_args[0]);
    add_step(reader, step);
}

static void read_body(struct reader *reader, const struct placed_body *placed)
{
    const struct ir_body *body = placed->body;
    const bool *is_error = failing_blocks(query_program(reader->tracer->query),
                                          world_of_tree(reader->tracer->query, placed->file->tree),
                                          body, &reader->tracer->scratch);

    reader->found->file = placed->file;
    for (uint32_t i = 0; i < body->reachable_count; i++) {
        const struct ir_block *block = &body->blocks[i];
        for (const struct ir_insn *insn = block->insns; insn < block->insns + block->insn_count;
             insn++) {
            reader->step.site = (struct place){placed->file, insn->pos.line, insn->pos.column};
            reader->step.on_error_path = is_error[i];
            if (insn->kind == IR_CALL)
                read_call(reader, insn->call);
            else if (insn->kind == IR_ASSIGN)
                read_command(reader, insn->target, insn->value);
        }
    }
}

static void read_macro(struct reader *reader)
{
    struct query *query = reader->tracer->query;
    const struct definition *macro = main_definition(query, reader->function);
    const char *text = macro ? query_text_from(query, &macro->place, macro->last_line) : "";
    struct lexer lexer = lexer_of(text, strlen(text));

    lexer_next_code(&lexer);
    for (struct token token; macro && (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_NAME)
            continue;
        symbol_vec named =
            symbols_named(query, arena_strndup(&query->arena, token.text, token.length));
        reader->found->file = macro->place.file;
        reader->step.site = macro->place;
        VEC_EACH (symbol, &named) {
            if ((*symbol)->kind != KIND_FUNCTION || (*symbol)->tree != reader->function->tree ||
                !token_is(&token, (*symbol)->name))
                continue;
            /* A static function of another source file is out of the macro's reach. */
            struct place place = place_of_symbol(query, *symbol);
            if (place.file && (!(*symbol)->is_static || place.file == macro->place.file ||
                               !is_source_file(place.file->path)))
                add_step(reader,
                         (struct step){STEP_CALL, .callee = implementation_of(query, *symbol)});
        }
    }
}

const struct function_steps *steps_of(struct tracer *tracer, const struct symbol *function)
{
    struct reader reader = {tracer, function, map_get(&tracer->steps, (uint64_t)function->id),
                            is_kernel_tree(tracer->drivers, function->tree)};

    if (reader.found)
        return reader.found;
    reader.found = ARENA_NEW(tracer->arena, struct function_steps);
    map_put(&tracer->steps, (uint64_t)function->id, reader.found);
    if (function->kind == KIND_MACRO) {
        read_macro(&reader);
        return reader.found;
    }
    placed_body_vec bodies = load_bodies(tracer, function);
    VEC_EACH (body, &bodies)
        read_body(&reader, body);
    return reader.found;
}

partner_vec partners_of(struct tracer *tracer, const struct symbol *function,
                        const struct step *step)
{
    enum step_kind wanted = step->kind == STEP_COMMAND ? STEP_SYSTEM_CALL : STEP_COMMAND;
    reference_vec uses =
        step->member ? references_of(tracer->query, step->member) : (reference_vec){0};
    symbol_vec seen = {0};
    partner_vec partners = {0};

    VEC_EACH (use, &uses) {
        const struct symbol *user = function_around(tracer->query, use);
        if (!user || user == function || symbols_include(&seen, user))
            continue;
        VEC_PUSH_IN(tracer->arena, &seen, user);
        const struct function_steps *found = steps_of(tracer, user);
        VEC_EACH (other, &found->steps)
            if (other->kind == wanted && other->member == step->member)
                VEC_PUSH_IN(tracer->arena, &partners, (struct partner){user, other});
    }
    return partners;
}
