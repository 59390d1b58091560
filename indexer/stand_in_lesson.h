/* What stand_ins.c and stand_ins_cxx.c share. */
#ifndef INDEXER_STAND_IN_LESSON_H
#define INDEXER_STAND_IN_LESSON_H

#include "base/lexer.h"
#include "indexer/stand_ins.h"

/* A name only ever moves down this list, so the rounds end. */
enum stand_in {
    STAND_IN_NONE,
    STAND_IN_NAMESPACE,
    STAND_IN_VALUE, /* unknown, so that no branch is decided by it */
    STAND_IN_CONSTANT,
    STAND_IN_STRING,
    STAND_IN_TYPE,
    STAND_IN_RECORD,
    STAND_IN_LIBRARY,   /* a namespace that is spelled like one, so that no error undoes it */
    STAND_IN_ATTRIBUTE, /* a macro without arguments, for nothing */
    STAND_IN_MACRO,     /* one with arguments */
    STAND_IN_TEST,      /* one that a function's body follows */
    STAND_IN_TEMPLATE,  /* plus a bit for each argument that is a number */
};

/* What one parse teaches. */
struct lesson {
    struct stand_ins *stand_ins;
    bool has_news;
    bool waits_for_standard;               /* those headers may declare any other name */
    VEC(struct token) arguments_of_macros; /* whose errors mean nothing */
};

void learn_stand_in(struct lesson *lesson, const char *text, size_t length, int kind);
bool is_used_as_type(struct lexer rest, char before);
const char *text_after(const char *message, const char *words);

/* `rest` is the text from the error's place on. All errors are first asked for a cause of others.
 */
void learn_cxx_cause(struct lesson *lesson, const char *message, struct lexer rest,
                     struct arena *arena);
/* These are false where C++ is like C. */
bool learn_cxx_name(struct lesson *lesson, const char *message, struct lexer rest, char before,
                    struct arena *arena);
bool write_cxx_stand_in(const struct stand_ins *stand_ins, const char *name, int64_t kind,
                        struct strbuf *out, struct arena *arena);

#endif
