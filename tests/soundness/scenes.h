/* What the scenes use. */
#ifndef SCENES_H
#define SCENES_H

#define _GNU_SOURCE
#include <search.h>
#include <stdio.h>

#include "probes.h"

#define SEE(value) see_signed(__LINE__, value)
#define SEE_POINTER(value) see_pointer(__LINE__, (const void *)(value))
#define SEE_TEXT(text) see_text(__LINE__, text)
#define SEE_BUFFER(buffer, size) see_buffer(__LINE__, buffer, size)

#endif
