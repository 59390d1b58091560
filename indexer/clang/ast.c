/* libclang reports cursors in pre-order with their parents, so the path from the root to the last
 * node is all the state that building the tree needs. */
#include "indexer/clang/ast.h"

#include <stdbool.h>

struct builder {
    struct arena *arena;
    struct ast *root, *last;
};

/* clang_equalCursors(), without the call: a parent's third field and, for a declaration, its
 * second vary with the way it was reached. */
static bool is_node(const struct ast *node, CXCursor cursor)
{
    if (node->kind != cursor.kind)
        return false;
    bool is_declaration =
        cursor.kind <= CXCursor_LastDecl || cursor.kind >= CXCursor_FirstExtraDecl;
    return is_declaration ? node->cursor.data[0] == cursor.data[0]
                          : node->cursor.data[1] == cursor.data[1];
}

static enum CXChildVisitResult add_node(CXCursor cursor, CXCursor parent_cursor, CXClientData data)
{
    struct builder *builder = data;
    struct ast *parent = builder->last;
    while (parent->parent && !is_node(parent, parent_cursor))
        parent = parent->parent;
    /* The initializer of a lambda's capture is not reported, but its children are. */
    if (!is_node(parent, parent_cursor))
        for (struct ast *around = builder->last; around; around = around->parent)
            if (around->kind == CXCursor_LambdaExpr) {
                parent = around;
                break;
            }

    /* The value of a `case`, a bit-field or an enumerator is reported again as its own child. */
    if (parent == builder->last && parent != builder->root && is_node(parent, cursor))
        return CXChildVisit_Recurse;

    struct ast *node = ARENA_NEW(builder->arena, struct ast);
    *node = (struct ast){.cursor = cursor, .kind = cursor.kind, .parent = parent};
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = builder->last = node;
    parent->child_count++;
    return CXChildVisit_Recurse;
}

struct ast *ast_snapshot(CXCursor root, struct arena *arena)
{
    struct ast *node = ARENA_NEW(arena, struct ast);
    *node = (struct ast){.cursor = root, .kind = root.kind};
    clang_visitChildren(root, add_node, &(struct builder){arena, node, node});
    return node;
}

const struct ast *ast_skip(const struct ast *node, const struct ast *root)
{
    while (node != root && !node->next)
        node = node->parent;
    return node == root ? NULL : node->next;
}

const struct ast *ast_walk(const struct ast *node, const struct ast *root)
{
    return node->first ? node->first : ast_skip(node, root);
}

bool is_refused_call(const struct ast *node)
{
    return node->kind == CXCursor_UnexposedExpr && node->first &&
           clang_getCursorType(node->cursor).kind == CXType_Dependent &&
           node->first->kind == CXCursor_DeclRefExpr &&
           clang_getCursorReferenced(node->first->cursor).kind == CXCursor_FunctionDecl;
}
