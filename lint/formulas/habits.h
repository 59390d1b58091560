/* What a program shows of its intentions: the formulas chose(), looked_at(), skips() and sets(). */
#ifndef LINT_FORMULAS_HABITS_H
#define LINT_FORMULAS_HABITS_H

#include "lint/formulas/watch.h"

/* True if a branch on the path has found something equal to the enumerator of that name. */
bool path_chose(const struct path *path, const char *name);
/* True if the current function, or one that it was entered from, reads a member of that name. */
bool path_looks_at(const struct path *path, const char *member);

/* States the constants that the task's function adds to addresses. */
void skips_survey(struct task *task);
bool folder_skips(struct task *task, int64_t bytes);

/* States which of these members it stores to. */
void sets_survey(struct task *task, const string_vec *members);
bool folder_sets(struct task *task, const char *member);

#endif
