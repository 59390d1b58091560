/* Call sites and their facts, in each form of output. */
#ifndef CLI_CALL_LISTING_H
#define CLI_CALL_LISTING_H

#include "cli/listing.h"
#include "query/calls.h"

/* find_symbol() for what can be called: functions, macros and members. */
enum exit_status find_callable(struct invocation *call, const char *text, struct lookup *lookup);
enum exit_status find_function(struct invocation *call, const char *text, struct lookup *lookup);
/* Says on stderr how many calls by that name lie in code that the compiler did not see. */
void report_unseen_calls(struct invocation *call, const struct lookup *lookup);

/* "path:line caller() -> callee()", without a newline. `reached` names site->reached, or is NULL.
 */
void print_call(struct invocation *call, const struct call_site *site, const char *reached);
/* Opens the site's JSON object, with `caller`, `callee`, `written_as`, `indirect` and `edge`. */
struct json_writer begin_call(struct invocation *call, const struct call_site *site);

/* A chain of calls: indented lines, or a JSON array under `key`. */
void print_steps(struct invocation *call, const flow_place_vec *steps, int indent);
void write_steps(struct invocation *call, struct json_writer *json, const char *key,
                 const flow_place_vec *steps);

struct fact_listing {
    struct invocation *call;
    const struct lookup *lookup; /* to tell namesakes apart; may be NULL */
    unsigned types;              /* a bit for each fact_type to show */
    bool with_via;               /* in text; JSON always has it */
    size_t sites;
    bool has_assumption;
};

void print_caller_info(struct fact_listing *listing, const call_site_vec *sites);
/* Explains the marks that were used. */
void end_fact_listing(const struct fact_listing *listing);

#endif
