-- The index. The views are the documented, stable interface (docs/schema.md); tables may change
-- from one format version to the next. db/schema_flow.sql adds what the analysis stores.
--
-- Ids are hashes of what they name, not counters. So an updated database holds the same rows as
-- a fresh one, and a worker can name a symbol without asking anybody.

PRAGMA application_id = 0x52584631; -- "RXF1"
PRAGMA user_version = 1;            -- the format version: DB_FORMAT_VERSION in db/format.h

CREATE TABLE tree (
    id             INTEGER PRIMARY KEY,
    name           TEXT NOT NULL UNIQUE,
    root           TEXT NOT NULL,  -- absolute
    kind           TEXT NOT NULL,  -- kernel, cmake, compile-commands, folder or files
    options        TEXT NOT NULL,  -- JSON: what `index` was given, for the next update
    units_reparsed INTEGER NOT NULL
);

-- A source file with its flags.
CREATE TABLE unit (
    id          INTEGER PRIMARY KEY,
    tree_id     INTEGER NOT NULL,
    file_id     INTEGER NOT NULL,
    directory   TEXT NOT NULL,     -- where the compiler runs
    flags       TEXT NOT NULL,     -- JSON array, without the compiler and the source file
    target      TEXT,              -- the program or library it is linked into, if known
    error_count INTEGER NOT NULL,
    result      INTEGER NOT NULL   -- hash of what parsing it gave
);

-- Why a unit did not parse: its first errors, or the death of its worker.
CREATE TABLE unit_error (
    unit_id  INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    path     TEXT NOT NULL,        -- as in `file`
    line     INTEGER NOT NULL,     -- 0 if it concerns the whole file
    col      INTEGER NOT NULL,
    message  TEXT NOT NULL,
    PRIMARY KEY (unit_id, sequence)
) WITHOUT ROWID;

CREATE TABLE file (
    id       INTEGER PRIMARY KEY,
    tree_id  INTEGER NOT NULL,
    path     TEXT NOT NULL,        -- below the tree's root; absolute for a system file
    -- source: in the tree. generated: made by configuring it; the path is below the build folder.
    -- system: a header from elsewhere, of which only declarations and bodies are kept.
    origin   TEXT NOT NULL,
    location TEXT,                 -- absolute path of a generated file
    compiled INTEGER NOT NULL,     -- 0 if it is known from its tokens alone
    lines    INTEGER NOT NULL,
    state    INTEGER NOT NULL      -- hash of the text and of all that was found in it
);
CREATE UNIQUE INDEX file_by_path ON file (tree_id, path);

-- Source text in pieces of 64 lines, so that showing a line reads one page. Read this table and
-- the next through db/file_text.h.
CREATE TABLE text_piece (
    id   INTEGER PRIMARY KEY,      -- hash of the file's id and the piece's number
    text TEXT NOT NULL
);

CREATE TABLE file_marks (
    file_id  INTEGER PRIMARY KEY,
    inactive BLOB NOT NULL,        -- line ranges that no unit compiled
    locals   BLOB NOT NULL         -- uses of parameters and local variables
);

CREATE TABLE symbol (
    id         INTEGER PRIMARY KEY,
    tree_id    INTEGER NOT NULL,
    name       TEXT NOT NULL,
    -- function, macro, struct, union, enum, enumerator, typedef, member or variable;
    -- or `token`, which stands for every unresolved use of the name in the tree.
    kind       TEXT NOT NULL,
    owner_id   INTEGER,            -- a member's record, an enumerator's enum, a static local's function
    -- Its name. An unnamed record or enum goes by its typedef, else by the member or variable of
    -- its type ("ib_send_wr.ex").
    owner_name TEXT,
    is_static  INTEGER NOT NULL
);
CREATE INDEX symbol_by_name ON symbol (name);
CREATE INDEX symbol_by_owner ON symbol (owner_id) WHERE owner_id IS NOT NULL;

-- Definitions and prototypes.
CREATE TABLE def (
    file_id      INTEGER NOT NULL,
    line         INTEGER NOT NULL, -- of the name; for a name that a macro made, of the macro's use
    col          INTEGER NOT NULL,
    symbol_id    INTEGER NOT NULL,
    kind         TEXT NOT NULL,    -- the symbol's, or `prototype` (also for an extern variable)
    resolved     INTEGER NOT NULL, -- 0: guessed from tokens
    first_line   INTEGER NOT NULL, -- the whole declaration
    last_line    INTEGER NOT NULL,
    type         TEXT,             -- as C spells it; for a function-like macro, "(a, b)"
    value        INTEGER,          -- an enumerator's value, a member's bit offset, a record's size
    written_name TEXT,             -- of a function made by a macro: `ibv_create_qp`
    PRIMARY KEY (file_id, line, col, symbol_id)
) WITHOUT ROWID;
CREATE INDEX def_by_symbol ON def (symbol_id);
CREATE INDEX def_by_written_name ON def (written_name) WHERE written_name IS NOT NULL;

-- Uses. One that is unresolved points to the `token` symbol of its name.
CREATE TABLE ref (
    file_id     INTEGER NOT NULL,
    line        INTEGER NOT NULL,
    col         INTEGER NOT NULL,
    symbol_id   INTEGER NOT NULL,
    role        INTEGER NOT NULL,  -- a row of `role`; guessed for an unresolved use
    -- 1: the name is not written here, but the macro at this place calls it, takes its address
    -- or pastes it together.
    implied     INTEGER NOT NULL,
    function_id INTEGER,           -- the function around it
    PRIMARY KEY (file_id, line, col, symbol_id)
) WITHOUT ROWID;
CREATE INDEX ref_by_symbol ON ref (symbol_id);

CREATE TABLE role (id INTEGER PRIMARY KEY, name TEXT NOT NULL); -- enum ref_role in db/symbols.h

CREATE TABLE inclusion (
    file_id     INTEGER NOT NULL,
    line        INTEGER NOT NULL,
    included_id INTEGER NOT NULL,
    PRIMARY KEY (file_id, line, included_id)
) WITHOUT ROWID;

-- Lowered functions and static initializers (ir/ir.h). A file that is compiled with different
-- meanings has several bodies for one symbol.
CREATE TABLE body (
    id             INTEGER PRIMARY KEY, -- changes when, and only when, the file or the IR does
    symbol_id      INTEGER NOT NULL,
    file_id        INTEGER NOT NULL,
    is_initializer INTEGER NOT NULL,
    unknown_count  INTEGER NOT NULL,
    ir             BLOB NOT NULL
);
CREATE INDEX body_by_symbol ON body (symbol_id);
CREATE INDEX body_by_file ON body (file_id, symbol_id, is_initializer, unknown_count);

CREATE TABLE layout (
    symbol_id INTEGER NOT NULL,
    file_id   INTEGER NOT NULL,
    ir        BLOB NOT NULL,
    PRIMARY KEY (symbol_id, file_id)
) WITHOUT ROWID;
CREATE INDEX layout_by_file ON layout (file_id);

-- The linker's work. The compiler knows an external name, or a tag that it sees no definition of,
-- by one id for the whole tree; where that means something narrower in a file (one `main` of
-- many), this says what. The other tables hold bound ids; IR is bound as it is decoded.
CREATE TABLE binding (
    file_id INTEGER NOT NULL,
    from_id INTEGER NOT NULL,
    to_id   INTEGER NOT NULL,
    PRIMARY KEY (file_id, from_id)
) WITHOUT ROWID;

CREATE VIEW trees AS
SELECT name AS tree, root, kind FROM tree;

CREATE VIEW files AS
SELECT t.name AS tree, f.path, f.origin, f.compiled, f.lines
  FROM file AS f JOIN tree AS t ON t.id = f.tree_id;

CREATE VIEW definitions AS
SELECT t.name AS tree, f.path, d.line, d.col AS "column", s.name AS symbol, d.kind,
       s.owner_name AS owner, s.is_static, d.resolved, d.type, d.value
  FROM def AS d
  JOIN symbol AS s ON s.id = d.symbol_id
  JOIN file AS f ON f.id = d.file_id
  JOIN tree AS t ON t.id = f.tree_id;

CREATE VIEW refs AS
SELECT t.name AS tree, f.path, r.line, r.col AS "column", s.name AS symbol, s.kind,
       s.owner_name AS owner, role.name AS role, around.name AS function,
       s.kind <> 'token' AS resolved
  FROM ref AS r
  JOIN symbol AS s ON s.id = r.symbol_id
  JOIN file AS f ON f.id = r.file_id
  JOIN tree AS t ON t.id = f.tree_id
  JOIN role ON role.id = r.role
  LEFT JOIN symbol AS around ON around.id = r.function_id;

CREATE VIEW parse_errors AS
SELECT t.name AS tree, f.path AS unit, e.path, e.line, e.col AS "column", e.message
  FROM unit_error AS e
  JOIN unit AS u ON u.id = e.unit_id
  JOIN file AS f ON f.id = u.file_id
  JOIN tree AS t ON t.id = u.tree_id;
