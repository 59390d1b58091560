/* Positions, and what the user wrote there. */
#ifndef INDEXER_LOWER_SPELLING_H
#define INDEXER_LOWER_SPELLING_H

#include "base/lexer.h"
#include "indexer/lower/builder.h"

struct ir_pos position_at(struct builder *b, CXSourceLocation location);
struct ir_pos position_of(struct builder *b, const struct ast *node);
/* Of the outermost macro around the node. */
struct ir_pos expansion_of(struct builder *b, const struct ast *node);
/* Of the node's last character. */
struct ir_pos end_of(struct builder *b, const struct ast *node);
/* Of a member's declaration, if that is in the body's file. */
struct ir_pos position_in_class(struct builder *b, CXCursor member, struct ir_pos otherwise);
/* Reads the file from a position on. */
struct lexer lexer_at(struct builder *b, struct ir_pos pos);
/* With `)` or `}`. */
bool ends_with_bracket(struct builder *b, const struct ast *node);
/* The `p` of `p->member`; "this" if none is written. */
const char *text_before_member(struct builder *b, const struct ast *member);
uint64_t position_key(struct ir_pos pos);
bool is_name_at(struct builder *b, struct ir_pos pos);
bool is_spelled_at(struct builder *b, struct ir_pos pos, const char *name);
bool follows_bracket(struct builder *b, struct ir_pos pos);
/* Where the arguments of the macro at `pos` end. */
uint32_t last_line_of_use(struct builder *b, struct ir_pos pos);
/* The use of a macro that gives all of `node` and nothing else, as text; or NULL. */
const char *macro_behind(struct builder *b, const struct ast *node);
/* Fills in how the call is written, and returns its position. */
struct ir_pos spell_call(struct builder *b, const struct ast *node, struct ir_call *call);
/* The node's first token, even if that is in a macro's body. */
const char *first_token_of(struct builder *b, const struct ast *node);

#endif
