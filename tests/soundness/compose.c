/* Writes program.c and other.c for a seed, from scenes: small patterns in which something is known,
 * changed or reached in a way that is easy to miss, and then probed. Consecutive seeds go through
 * all scenes in turn.
 *
 * On stdin, a scene starts with a line `== TITLE` and defines `static void scene@(void)`. What
 * follows a line `--` goes into other.c. In a scene,
 *
 *     @          is its number, which keeps its names apart from those of others
 *     $d, $e     are a digit from 1 to 9, and a letter in Latin-1
 *     $[a|b|c]   is one of these texts
 *     $<a|b|c>   is the text at the same place as the last choice
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random.h"

enum {
    TEXT_LIMIT = 1 << 20,
    SCENE_LIMIT = 1000
};

struct writer {
    FILE *program, *other, *out;
    unsigned number, choice;
};

static void write_text(struct writer *writer, const char *text, const char *end);

/* Returns the closing bracket. */
static const char *write_choice(struct writer *writer, const char *opening)
{
    const char *end = opening + 1;
    for (int depth = 0; *end && (depth || *end != (*opening == '[' ? ']' : '>')); end++)
        depth += (*end == '[') - (*end == ']');
    unsigned count = 1;
    for (const char *at = opening; at < end; at++)
        count += *at == '|';
    if (*opening == '[')
        writer->choice = below(count);
    const char *start = opening + 1;
    for (unsigned i = 0; i < writer->choice % count; i++)
        start = strchr(start, '|') + 1;
    const char *bar = memchr(start, '|', (size_t)(end - start));
    write_text(writer, start, bar ? bar : end);
    return end;
}

static void write_text(struct writer *writer, const char *text, const char *end)
{
    for (; text < end; text++) {
        if (!strncmp(text, "\n--\n", 4)) {
            fputc('\n', writer->out);
            writer->out = writer->other;
            text += 3;
        } else if (*text == '@') {
            fprintf(writer->out, "%u", writer->number);
        } else if (*text != '$') {
            fputc(*text, writer->out);
        } else if (*++text == 'd' || *text == 'e') {
            fputc((int)(*text == 'd' ? '1' + below(9) : 0xe0 + below(16)), writer->out);
        } else {
            text = write_choice(writer, text);
        }
    }
}

static FILE *create(const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file) {
        perror(path);
        exit(2);
    }
    return file;
}

int main(int argc, char **argv)
{
    static char text[TEXT_LIMIT] = "\n";
    static const char *starts[SCENE_LIMIT + 1];
    size_t length = 1 + fread(text + 1, 1, sizeof text - 2, stdin);
    unsigned count = 0;
    for (const char *at = text; count < SCENE_LIMIT && (at = strstr(at, "\n== ")); at++)
        starts[count++] = at + 1;
    starts[count] = text + length;
    if (argc != 3 || !count) {
        fputs("usage: compose SEED SCENES_PER_PROGRAM <SCENES\n", stderr);
        return 2;
    }
    unsigned seed = (unsigned)strtoul(argv[1], NULL, 10);
    unsigned wanted = (unsigned)strtoul(argv[2], NULL, 10);
    seed_random(seed);

    struct writer writer = {create("program.c"), create("other.c")};
    fputs("#include \"scenes.h\"\npthread_mutex_t m0, m1, m2;\nstruct record g0, g1;\n",
          writer.program);
    fputs("#include \"scenes.h\"\n", writer.other);
    for (; writer.number < wanted; writer.number++) {
        unsigned index = (seed * wanted + writer.number) % count;
        const char *title = starts[index] + strlen("== "), *body = strchr(title, '\n');
        fprintf(writer.out = writer.program, "/* %.*s */", (int)(body - title), title);
        write_text(&writer, body, starts[index + 1]);
    }
    fputs("void run(int32_t v0, uint8_t v1, int64_t wide)\n{\n", writer.program);
    for (unsigned i = 0; i < wanted; i++)
        fprintf(writer.program, "    scene%u();\n", i);
    fputs("}\n", writer.program);
    return fclose(writer.program) | fclose(writer.other) ? 2 : 0;
}
