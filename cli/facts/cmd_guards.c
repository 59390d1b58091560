#include "cli/listing.h"
#include "cli/terminal.h"
#include "query/publication.h"

static void write_access(struct invocation *call, const struct symbol *member,
                         const struct member_facts *facts, const struct member_access *access)
{
    struct json_writer json = begin_result(call, &access->place);

    jw_string(&json, "member", member->label);
    jw_string(&json, "role", access_role_names[access->role]);
    jw_string(&json, "function", name_of(access->function));
    jw_string(&json, "passed_to", name_of(access->callee));
    jw_strings(&json, "locks", &access->locks);
    jw_string(&json, "guard", facts->guard);
    jw_bool(&json, "guarded", access->is_guarded);
    jw_bool(&json, "before_publication", access->is_early);
    jw_end(&json);
}

static void print_access(struct invocation *call, const struct member_access *access)
{
    fputs(call->quickfix ? "" : "  ", stdout);
    begin_line(call, &access->place);
    printf("%s in %s", access_role_names[access->role], name_of(access->function));
    if (access->callee)
        printf(", for %s", access->callee->label);
    VEC_EACH (lock, &access->locks)
        printf("%s%s", lock == access->locks.items ? ", under " : " and ", *lock);
    putchar('\n');
}

static void print_member(struct invocation *call, const struct symbol *member,
                         const struct member_facts *facts, bool lists_accesses)
{
    const bool lists_all = option_given(call, "all");
    const struct place place =
        call->query->trees.count > 1 ? place_of_symbol(call->query, member) : (struct place){0};
    size_t early = 0;

    VEC_EACH (access, &facts->accesses)
        early += access->is_early;
    if (!call->quickfix) {
        print_styled(STYLE_NAME, "%s", member->label);
        if (facts->guard)
            printf(": %s is held at %zu of %zu accesses", facts->guard, facts->guarded_count,
                   facts->access_count);
        else
            printf(": no guard, in %zu access%s", facts->access_count,
                   facts->access_count == 1 ? "" : "es");
        if (early)
            printf("; %zu come%s before publication", early, early == 1 ? "s" : "");
        end_line(call, &place);
    }
    VEC_EACH (access, &facts->accesses)
        if (!access->is_early && (lists_all || (lists_accesses && !access->is_guarded)))
            print_access(call, access);
    if (!early || !(lists_all || (lists_accesses && !call->quickfix)))
        return;
    if (!call->quickfix)
        puts("Before publication:");
    VEC_EACH (access, &facts->accesses)
        if (access->is_early)
            print_access(call, access);
}

static bool show_member(struct invocation *call, const struct symbol *member, bool is_alone)
{
    struct member_facts facts = query_member_facts(call->query, member);

    mark_early_accesses(call->query, member, &facts);
    if (call->json)
        VEC_EACH (access, &facts.accesses)
            write_access(call, member, &facts, access);
    else if (facts.accesses.count)
        print_member(call, member, &facts, is_alone || (call->quickfix && facts.guard));
    return facts.accesses.count;
}

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.items[0];
    struct lookup lookup;
    enum exit_status status =
        find_symbol_of(call, text, 1U << KIND_MEMBER | 1U << KIND_STRUCT | 1U << KIND_UNION,
                       "a struct or member", &lookup);
    bool has_found = false;

    if (status != STATUS_OK)
        return status;
    VEC_EACH (symbol, &lookup.symbols) {
        const symbol_vec members = symbols_owned_by(call->query, *symbol);

        if ((*symbol)->kind == KIND_MEMBER)
            has_found |= show_member(call, *symbol, true);
        VEC_EACH (member, &members)
            has_found |= show_member(call, *member, false);
    }
    return has_found ? STATUS_OK : nothing_found(call, "no code that can run touches '%s'", text);
}

static const struct command_option options[] = {
    {"all", 0, NULL, "list every access, the guarded ones too"},
    {0},
};

const struct command guards_command = {
    .name = "guards",
    .synopsis = "STRUCT[.MEMBER]",
    .summary = "name the lock that guards each member",
    .details =
        "The guard is inferred: it is held at half of the accesses or more, and at a change.\n"
        "Given a member, it lists the accesses without that lock, and apart from them those\n"
        "that come before other threads can have the object.\n",
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .is_paged = true,
    .run = run,
};
