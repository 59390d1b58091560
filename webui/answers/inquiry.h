/* The questions about one subject. An answer is a tree of rows, each a JSON value.
 *
 *     struct inquiry inquiry = inquiry_begin(writer, "flow", symbol->id, SEES_CALLERS);
 *     sheet_add(&sheet, "to", inquiry_answer(&inquiry, "to", NULL, ask_flow, &question));
 *     inquiry_end(&inquiry);
 */
#ifndef WEBUI_ANSWERS_INQUIRY_H
#define WEBUI_ANSWERS_INQUIRY_H

#include "base/bytes.h"
#include "webui/answers/answers.h"

/* Whether the answers can change when a function that they read gets another caller. */
enum sight {
    SEES_CALLEES,
    SEES_CALLERS,
};

struct answer {
    const char *title;
    uint32_t driver; /* as in `struct site_file`; 0 for all */
    uint64_t hash;   /* of the symbols that it can depend on */
    const char *rows;
};

typedef VEC(struct answer) answer_vec;

struct inquiry {
    struct writer *writer;
    uint64_t key;
    enum sight sight;
    /* From the last run: the ids of the symbols that were looked at, and the answers. */
    struct reader old_symbols;
    answer_vec old;
    uint64_t *hashes; /* of those symbols as they are now, by driver */
    bool has_asked, has_reused;

    struct map symbols; /* looked at in this run; 1 for one that counts for every driver */
    answer_vec answers;
    uint32_t driver; /* of the question in hand */
    struct strbuf rows;
};

/* Asks query/, and writes the rows. */
typedef void asker(struct inquiry *inquiry, const void *question);

struct inquiry inquiry_begin(struct writer *writer, const char *topic, uint64_t subject,
                             enum sight sight);
/* The rows, in the writer's scratch arena or the store; "" if there are none. With a `driver`, they
 * are taken not to depend on the code of other drivers, unless they name it. */
const char *inquiry_answer(struct inquiry *inquiry, const char *title, const struct driver *driver,
                           asker *ask, const void *question);
void inquiry_end(struct inquiry *inquiry);
/* For an asker whose question failed: the run fails, and nothing is kept. */
void inquiry_fail(struct inquiry *inquiry, const struct error *failure);

/* For askers: write one value to the result. */
struct json_writer begin_row(struct inquiry *inquiry, unsigned depth);
/* Its key, or null. */
void write_symbol_in_row(struct inquiry *inquiry, struct json_writer *json, const char *key,
                         const struct symbol *symbol);
/* [file, line], or null. */
void write_place_in_row(struct inquiry *inquiry, struct json_writer *json, const char *key,
                        const struct place *place);

/* A file of answers, in which each different row stands once. A zeroed one is empty. */
struct sheet {
    struct strmap numbers; /* of the rows, from 1 */
    struct strbuf rows, answers;
};

/* An answer without rows is left out. */
void sheet_add(struct sheet *sheet, const char *title, const char *rows);
/* Writes and frees it. */
void sheet_write(struct sheet *sheet, struct writer *writer, const char *name);

#endif
