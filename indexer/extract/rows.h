/* Filling the parts of a unit's files. */
#ifndef INDEXER_EXTRACT_ROWS_H
#define INDEXER_EXTRACT_ROWS_H

#include "indexer/clang/ast.h"
#include "indexer/extract/reading.h"
#include "indexer/lower/lower.h"

typedef VEC(struct unit_file *) unit_file_vec;

struct extraction {
    struct unit *unit;
    const struct reading *reading;
    const string_vec *includer_macros;
    struct lowering *lowering;
    bool has_errors;        /* anywhere in the unit */
    struct unit_file *file; /* whose declarations are being walked */
    struct arena scratch;   /* for one declaration */
    struct map names_seen;  /* with errors: offsets in `file` at which the walk found a name */
    struct map tags_walked;
    struct map member_offsets; /* by symbol, from the layouts made so far */
    /* Set if the code uses a declaration that only a precompiled header gave it. */
    const char *borrowed_name;
    struct map checked; /* symbols that were looked at for that */
};

void add_symbol(struct extraction *extraction, struct file_reading *file,
                const struct unit_symbol *symbol);
/* Each does nothing for a place whose file gets no new part. */
void add_def(struct extraction *extraction, struct place place, const struct unit_symbol *symbol,
             struct part_def def);
void add_ref(struct extraction *extraction, struct place place, const struct unit_symbol *symbol,
             struct part_ref ref);
void add_local_use(struct extraction *extraction, struct place place, uint32_t declared_line);
void add_ir(struct extraction *extraction, struct unit_file *file, struct part_ir ir,
            const struct strbuf *bytes);
/* For a body that nothing declares: `Class::vtable` or `object::(initializer)`. */
void add_symbol_of_body(struct extraction *extraction, const struct ir_body *body);
void add_body(struct extraction *extraction, const struct ir_body *body);

bool is_includer_macro(const string_vec *includer_macros, const char *name);

/* Whether a use of a macro is a condition after which its file does not define that macro. */
bool is_tested_only(struct unit *unit, const struct event *use);

bool is_in_expansion(CXSourceLocation location);

struct extent {
    struct place start, end;
};

struct extent extent_of(struct unit *unit, CXCursor cursor);

/* definitions.c: a node that declares something. Returns a function's written name, or NULL. */
const char *extract_definition(struct extraction *extraction, const struct ast *node);
/* references.c: a node that may use a name. `is_evaluated` is false under sizeof. */
void extract_reference(struct extraction *extraction, const struct ast *node, symbol_id function,
                       bool is_evaluated);
/* references.c: the name at `place`, if it is that of the local `declaration`. */
void extract_local(struct extraction *extraction, struct place place, CXCursor declaration);
/* aliases.c: what the linker must know of a function or variable that the file mentions, and of one
 * that it defines. */
void link_mention(struct extraction *extraction, const struct unit_symbol *symbol,
                  CXCursor declaration);
void link_definition(struct extraction *extraction, const struct unit_symbol *symbol,
                     CXCursor definition);
/* aliases.c: whether the declaration is what makes its name an alias. */
bool defines_alias(struct extraction *extraction, CXCursor declaration);
void extract_pragma_aliases(struct extraction *extraction);
/* loaded.c: the verbs that the body fills pointers with. */
void extract_loaded_names(struct extraction *extraction, const struct ir_body *body);
/* nested.c: those in a function with errors, before it is walked. Sets `unit->nested`. */
void extract_nested_functions(struct extraction *extraction, const struct ast *outer);
/* macros.c: before and after the declarations of `extraction->file`. */
void prepare_macro_uses(struct extraction *extraction);
void extract_preprocessing(struct extraction *extraction);
/* definitions.c: the layout of a record whose definition is not walked. */
void extract_layout(struct extraction *extraction, CXCursor record);
/* instances.c: lowers all that `demands` lead to. What no file's own part has goes into further
 * parts, of the files that it returns. */
unit_file_vec extract_instances(struct extraction *extraction, struct demands *demands);
/* declaration.c: one top-level declaration of `extraction->file`, whole. */
void extract_declaration(struct extraction *extraction, CXCursor cursor);

#endif
