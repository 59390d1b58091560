#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void see_nothing(long value);
void see(long value);

void end_pointer(void)
{
    char text[4], *end;
    text[0] = '1', text[1] = 'x', text[2] = 0;
    strtoul(text, &end, 10);
    see(text[1]);
    *end = 0;
    see_nothing(text[1]);
}

void separator(void)
{
    char text[4], *rest = text;
    text[0] = 'a', text[1] = ',', text[2] = 0;
    strsep(&rest, ",");
    see_nothing(text[1]);
}

void count(void)
{
    int printed = 7, shown = 7;
    printf("%p %%n", (void *)&shown);
    printf("abc%n", &printed);
    see(shown);
    see_nothing(printed);
}

void error_number(const char *text)
{
    int *error = &errno;
    *error = 0;
    strtol(text, NULL, 10);
    see_nothing(*error);
}

void memory_stream(void)
{
    char bytes[8];
    FILE *stream = fmemopen(bytes, sizeof bytes, "w");
    bytes[0] = 'a';
    fputs("b", stderr);
    fprintf(stdout, "b");
    see(bytes[0]);
    fputs("b", stream);
    fflush(stream);
    see_nothing(bytes[0]);
}

void stream_buffer(void)
{
    static char bytes[BUFSIZ];
    setvbuf(stdout, bytes, _IOFBF, sizeof bytes);
    bytes[0] = 'a';
    printf("b");
    see_nothing(bytes[0]);
}
