#include "cli/signature_listing.h"

#include "cli/listing.h"
#include "cli/terminal.h"
#include "query/signature.h"
#include "query/text.h"

static void write_part(struct invocation *call, const struct symbol *member,
                       const struct signature_part *part)
{
    struct json_writer json = begin_result(call, &part->place);

    jw_string(&json, "symbol", part->symbol->label);
    jw_string(&json, "signature_of", member->label);
    jw_string(&json, "touched", signature_role_names[part->role]);
    jw_string(&json, "function", name_of(part->around));
    jw_string(&json, "text", query_line(call->query, &part->place));
    jw_bool(&json, "resolved", part->resolved);
    jw_end(&json);
}

static void print_part(struct invocation *call, const struct signature_part *part)
{
    fputs(call->quickfix ? "" : "  ", stdout);
    begin_line(call, &part->place);
    printf("%s of %s", signature_role_names[part->role], part->symbol->label);
    if (part->around)
        printf(" in %s", part->around->label);
    if (!part->resolved)
        print_styled(STYLE_DIM, " (unresolved)");
    putchar('\n');
}

void print_signature_parts(struct invocation *call, const symbol_vec *symbols)
{
    VEC_EACH (member, symbols) {
        if ((*member)->kind != KIND_MEMBER)
            continue;
        const signature_part_vec parts = query_signature_parts(call->query, *member);

        if (parts.count && !call->json && !call->quickfix) {
            print_styled(STYLE_BOLD,
                         "\nA change of the signature of %s touches %zu place%s:", (*member)->label,
                         parts.count, plural(parts.count));
            putchar('\n');
        }
        VEC_EACH (part, &parts)
            if (call->json)
                write_part(call, *member, part);
            else
                print_part(call, part);
    }
}
