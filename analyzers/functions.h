/* The first step of building a program: its trees, files and functions, with outlines and memos. */
#ifndef ANALYZERS_FUNCTIONS_H
#define ANALYZERS_FUNCTIONS_H

#include "analyzers/program_state.h"

/* Outlines the bodies that are new. If the program stores, their calls go into `site`, and all
 * rows of bodies that are gone are deleted. */
void functions_load(struct program *program);

#endif
