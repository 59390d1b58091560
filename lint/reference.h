/* The rules' own documentation, as text for a terminal and as the Markdown of docs/rules.md. */
#ifndef LINT_REFERENCE_H
#define LINT_REFERENCE_H

#include "base/strbuf.h"
#include "model/lint_rule.h"

/* "kernel", "user" or "both". */
const char *rule_world_name(const struct lint_rule *rule);

/* Its contract, with a wrong and a right example. */
void rule_explain(struct strbuf *out, const struct lint_rule *rule);
void rules_as_markdown(struct strbuf *out, const struct lint_rules *rules);

#endif
