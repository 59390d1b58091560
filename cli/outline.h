/* Trees on stdout: as indented text, and as Graphviz graphs. */
#ifndef CLI_OUTLINE_H
#define CLI_OUTLINE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/map.h"

/* Indents a line of a tree. Past a screen's width the depth is written as a number. */
void print_indent(unsigned depth);

struct dot_graph {
    struct map nodes, edges;
};

struct dot_graph dot_begin(const char *name);
/* Nodes and edges are written once each, however often they are given. */
void dot_node(struct dot_graph *graph, uint64_t id, const char *name, const char *detail);
/* `label` may be NULL. */
void dot_edge(struct dot_graph *graph, uint64_t from, uint64_t to, const char *label, bool dashed);
void dot_end(struct dot_graph *graph);

#endif
