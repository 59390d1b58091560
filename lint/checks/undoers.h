/* What undoes a step of a function.
 *
 * If the failure right after step A runs a call B that A's own failure does not, and B is about the
 * same object, then B undoes A: in that function, and in any other if two have the pair. A function
 * outside the index, or one that talks to a device, shows nothing of what it makes. So a pair is
 * also one whose names differ by a rule's `opposites`. */
#ifndef LINT_CHECKS_UNDOERS_H
#define LINT_CHECKS_UNDOERS_H

#include "analyzers/solve/deeds.h"
#include "lint/checks/attempts.h"

struct opposites {
    string_vec doing, undoing; /* words of names */
};

struct unwinding {
    struct watch watch;
    VEC(struct opposites) opposites;
    const struct operation *raises, *lowers; /* a count */
    const struct operation *drops;           /* a reference that may be the last */
};

struct unwinder {
    const struct unwinding *self;
    struct task *task;
    attempt_vec attempts;
};

struct undoer {
    const char *name;
    VEC(deed_id) deeds;            /* any of them will do; none if it is unknown */
    const struct ir_insn *example; /* in this function, or NULL */
};

/* Of a function that makes one of the calls `raises`, or `drops`. */
deed_id deed_raises(void);
deed_id deed_drops(void);

rule_reader undoers_read_rule;
void undoers_survey(const struct unwinder *in);

/* `step` is among the attempts, or else a call that cannot fail. */
struct undoer undoer_of_call(const struct unwinder *in, const struct attempt *step);
/* Of an instruction that raises a count in a member which something lowers. */
struct undoer undoer_of_count(const struct unwinder *in, const struct ir_insn *insn);
bool undoer_is_in(const struct unwinder *in, const struct undoer *undoer,
                  const struct ir_insn *insn);

/* The life cycles and the locks have their own rules for the calls that the model knows. */
bool may_be_paired(const struct unwinder *in, const struct ir_insn *insn);
bool failure_calls(const struct ir_body *body, const struct attempt *failed, symbol_id function);

#endif
