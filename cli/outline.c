#include "cli/outline.h"

#include <stdio.h>

#include "base/hash.h"

enum {
    DEEPEST_INDENT = 32
};

void print_indent(unsigned depth)
{
    printf("%*s", 2 * (int)(depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "");
    if (depth > DEEPEST_INDENT)
        printf("[%u] ", depth);
}

static void print_escaped(const char *text)
{
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            putchar('\\');
        putchar(*text == '\n' ? ' ' : *text);
    }
}

struct dot_graph dot_begin(const char *name)
{
    printf("digraph %s {\n  rankdir=LR;\n  node [shape=box, fontname=monospace];\n", name);
    return (struct dot_graph){0};
}

static long long number_of(struct dot_graph *graph, uint64_t id)
{
    return map_entry(&graph->nodes, id)->number;
}

void dot_node(struct dot_graph *graph, uint64_t id, const char *name, const char *detail)
{
    struct map_entry *node = map_entry(&graph->nodes, id);

    if (node->number)
        return;
    node->number = (int64_t)graph->nodes.count;
    printf("  n%lld [label=\"", number_of(graph, id));
    print_escaped(name);
    fputs("\", tooltip=\"", stdout);
    print_escaped(detail);
    puts("\"];");
}

void dot_edge(struct dot_graph *graph, uint64_t from, uint64_t to, const char *label, bool dashed)
{
    if (!map_add(&graph->edges, hash_string(hash_number(from, to), label ? label : "")))
        return;
    printf("  n%lld -> n%lld [style=%s", number_of(graph, from), number_of(graph, to),
           dashed ? "dashed" : "solid");
    if (label) {
        fputs(", label=\"", stdout);
        print_escaped(label);
        putchar('"');
    }
    puts("];");
}

void dot_end(struct dot_graph *graph)
{
    puts("}");
    map_free(&graph->nodes);
    map_free(&graph->edges);
}
