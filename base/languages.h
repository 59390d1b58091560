/* What a file's name says of its language. */
#ifndef BASE_LANGUAGES_H
#define BASE_LANGUAGES_H

#include <stdbool.h>

/* Of C or C++. */
bool is_source_file(const char *name);
bool is_header_file(const char *name);
bool is_code_file(const char *name);

/* CUDA and HIP too. A `.h` may be either language, and is neither of these. */
bool is_cxx_source(const char *name);
bool is_cxx_file(const char *name);
bool is_gpu_file(const char *name);

#endif
