/* The trees and files of a program. */
#ifndef ANALYZERS_FILES_H
#define ANALYZERS_FILES_H

#include "analyzers/program_state.h"

/* Fills `program->files`. */
void files_load(struct program *program);

#endif
