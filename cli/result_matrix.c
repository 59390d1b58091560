#include "cli/result_matrix.h"

#include "cli/listing.h"
#include "cli/terminal.h"
#include "db/rule_files.h"
#include "query/results.h"

static const char *sign_of(const struct stored_results *results)
{
    if (results->has_negative)
        return results->has_positive ? "both" : "negative";
    return results->has_positive ? "positive" : NULL;
}

static void write_results(struct invocation *call, const struct matrix_row *row, const char *column,
                          const struct filler *filler, const struct stored_results *results)
{
    struct json_writer json = begin_result(call, &filler->place);

    jw_string(&json, "member", row->member->label);
    jw_string(&json, "driver", column);
    jw_string(&json, "function", filler->function->label);
    jw_bool(&json, "inherited", filler->is_inherited);
    jw_strings(&json, "returns", &results->values);
    jw_string(&json, "sign", sign_of(results));
    jw_bool(&json, "partial", results->has_unknown);
    jw_end(&json);
}

static void print_results(struct invocation *call, const char *column, const struct filler *filler,
                          const struct stored_results *results)
{
    const char *sign = sign_of(results);

    if (call->quickfix)
        begin_line(call, &filler->place);
    printf("%-12s %-8s ", column, sign ? sign : "-");
    print_styled(STYLE_NAME, "%s", filler->function->label);
    putchar(':');
    VEC_EACH (value, &results->values)
        printf("%s %s", value == results->values.items ? "" : ",", *value);
    if (results->has_unknown)
        print_styled(STYLE_DIM, results->values.count ? ", and unknown values" : " unknown");
    else if (!results->values.count)
        fputs(" nothing", stdout);
    end_line(call, &filler->place);
}

bool print_result_matrix(struct invocation *call, struct drivers *drivers,
                         const struct matrix *matrix)
{
    struct model *model = model_for_index(call->db, NULL, MODEL_FOR_ANALYSIS, &call->error);
    const struct matrix_row *row = &matrix->rows.items[0];
    bool ok = model;

    for (size_t i = 0; i < matrix->columns.count; i++)
        VEC_EACH (filler, &row->cells[i]) {
            struct stored_results results;

            ok = ok &&
                 query_results(drivers, model, implementation_of(call->query, filler->function),
                               &results, &call->error);
            if (ok && call->json)
                write_results(call, row, matrix->columns.items[i], filler, &results);
            else if (ok)
                print_results(call, matrix->columns.items[i], filler, &results);
        }
    model_free(model);
    return ok;
}
