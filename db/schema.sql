-- The index. Its tables may change from one format version to the next; db/schema_views.sql has the
-- stable interface to them. db/schema_flow.sql adds what the analysis stores.
--
-- The id of a file, symbol or body is its key (db/keys.h) plus its tree's id. Keys are hashes of what
-- they name, so a worker can name a symbol without asking anybody, and `id - tree_id` finds the
-- same symbol in another version of a tree.
--
-- Every command parses this schema as it starts: keep it short.

PRAGMA application_id = 0x52584631; -- "RXF1"
PRAGMA user_version = 2;            -- the format version: DB_FORMAT_VERSION in db/format.h

CREATE TABLE tree (
    id             INTEGER PRIMARY KEY,
    name           TEXT NOT NULL UNIQUE,
    root           TEXT NOT NULL,  -- absolute
    kind           TEXT NOT NULL,  -- kernel, module, cmake, compile-commands, folder or files
    options        TEXT NOT NULL,  -- JSON: what `index` was given, for the next update
    units_reparsed INTEGER NOT NULL
);

-- The user's rule files and folders.
CREATE TABLE rule_path (sequence INTEGER PRIMARY KEY, path TEXT NOT NULL);

-- One row: the stamp of db/derived.h.
CREATE TABLE derived (id INTEGER PRIMARY KEY, layout INTEGER NOT NULL);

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
    compiled INTEGER NOT NULL,     -- 0: known from its tokens alone. 2: beyond the analysis's focus
    lines    INTEGER NOT NULL,
    state    INTEGER NOT NULL,     -- hash of the text and of all that was found in it
    number   INTEGER NOT NULL,     -- short, for the largest tables; it changes with the rows
    width    INTEGER NOT NULL,     -- a place in the file is `line * width + col`
    text_id  INTEGER NOT NULL,     -- rows of `content`, or 0
    code_id  INTEGER NOT NULL
);
CREATE UNIQUE INDEX file_by_path ON file (tree_id, path);
CREATE UNIQUE INDEX file_by_number ON file (number);

-- Text and IR, compressed and shared by all files that have the same (db/content.h).
CREATE TABLE content (id INTEGER PRIMARY KEY, pieces INTEGER NOT NULL, users INTEGER NOT NULL);
CREATE TABLE piece (id INTEGER PRIMARY KEY, bytes BLOB NOT NULL);

-- Read this table and a file's text through db/file_text.h.
CREATE TABLE file_marks (
    file_id  INTEGER PRIMARY KEY,
    inactive BLOB NOT NULL,        -- line ranges that no unit compiled
    locals   BLOB NOT NULL         -- uses of parameters and local variables
);

CREATE TABLE symbol (
    id         INTEGER PRIMARY KEY,
    tree_id    INTEGER NOT NULL,
    name       TEXT NOT NULL,
    kind_id    INTEGER NOT NULL,   -- enum symbol_kind in db/symbols.h
    owner_id   INTEGER,            -- a member's record, an enumerator's enum, a static local's function
    -- Its name. An unnamed record or enum goes by its typedef, else by the member or variable of
    -- its type ("ib_send_wr.ex").
    owner_name TEXT,
    is_static  INTEGER NOT NULL,
    -- A token stands for every unresolved use of the name in the tree.
    kind       TEXT AS (CASE kind_id WHEN 0 THEN 'function' WHEN 2 THEN 'macro' WHEN 3 THEN 'struct'
        WHEN 4 THEN 'union' WHEN 5 THEN 'enum' WHEN 6 THEN 'enumerator' WHEN 7 THEN 'typedef'
        WHEN 8 THEN 'member' WHEN 9 THEN 'variable' ELSE 'token' END)
);
CREATE INDEX symbol_by_name ON symbol (name);
CREATE INDEX symbol_by_owner ON symbol (owner_id) WHERE owner_id IS NOT NULL;

-- Definitions and prototypes. Read them through `def`.
CREATE TABLE declaration (
    file_number  INTEGER NOT NULL,
    line         INTEGER NOT NULL, -- of the name; for a name that a macro made, of the macro's use
    col          INTEGER NOT NULL,
    symbol_id    INTEGER NOT NULL,
    kind_id      INTEGER NOT NULL, -- the symbol's, or `prototype` (also for an extern variable)
    resolved     INTEGER NOT NULL, -- 0: guessed from tokens
    lines_before INTEGER NOT NULL, -- the whole declaration
    lines_after  INTEGER NOT NULL,
    type         TEXT,             -- as C spells it; for a function-like macro, "(a, b)"
    value        INTEGER,          -- an enumerator's value, a member's bit offset, a record's size
    written_name TEXT,             -- of a function made by a macro: `ibv_create_qp`
    PRIMARY KEY (file_number, line, col, symbol_id)
) WITHOUT ROWID;
CREATE INDEX declaration_by_symbol ON declaration (symbol_id);
CREATE INDEX declaration_by_written_name ON declaration (written_name)
 WHERE written_name IS NOT NULL;

CREATE VIEW def AS
SELECT f.id AS file_id, line, col, symbol_id, kind_id,
       (SELECT name FROM kind WHERE kind.id = kind_id) AS kind, resolved,
       line - lines_before AS first_line, line + lines_after AS last_line, type, value, written_name
  FROM declaration JOIN file AS f ON f.number = file_number;

-- A file's uses of a symbol. Read them through `ref`. One that is unresolved belongs to the token
-- of its name, and its role is guessed. One is implied if the name is not written there, but the
-- macro at that place calls it, takes its address or pastes it together.
CREATE TABLE mention (
    symbol_id   INTEGER NOT NULL,
    file_number INTEGER NOT NULL,
    uses        NUMERIC NOT NULL,  -- `place * 32 + implied * 16 + role`, or a JSON array of such
    PRIMARY KEY (symbol_id, file_number)
) WITHOUT ROWID;
CREATE INDEX mention_by_file ON mention (file_number);

-- The function around a file's uses, from this one on in the order of their places and symbols.
-- `symbol_id` is 0 for the first at a place.
CREATE TABLE span (
    file_number INTEGER NOT NULL,
    place       INTEGER NOT NULL,
    symbol_id   INTEGER NOT NULL,
    function_id INTEGER,
    PRIMARY KEY (file_number, place, symbol_id)
) WITHOUT ROWID;

CREATE VIEW ref AS
SELECT f.id AS file_id, u.value / 32 / f.width AS line, u.value / 32 % f.width AS col, m.symbol_id,
       u.value % 16 AS role, u.value / 16 % 2 AS implied,
       (SELECT function_id FROM span AS s
         WHERE s.file_number = f.number AND (s.place, s.symbol_id) <= (u.value / 32, m.symbol_id)
         ORDER BY s.place DESC, s.symbol_id DESC LIMIT 1) AS function_id
  FROM mention AS m JOIN file AS f ON f.number = m.file_number JOIN json_each(m.uses) AS u;

-- The enums of db/symbols.h.
CREATE TABLE kind (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE role (id INTEGER PRIMARY KEY, name TEXT NOT NULL);

CREATE TABLE inclusion (
    file_id     INTEGER NOT NULL,
    line        INTEGER NOT NULL,
    included_id INTEGER NOT NULL,
    PRIMARY KEY (file_id, line, included_id)
) WITHOUT ROWID;

-- Lowered functions and static initializers (ir/ir.h). A file that is compiled with different
-- meanings has several bodies for one symbol. Read the IR through db/bodies.h.
CREATE TABLE body (
    id             INTEGER PRIMARY KEY, -- changes when, and only when, the file or the IR does
    symbol_id      INTEGER NOT NULL,
    file_id        INTEGER NOT NULL,
    is_initializer INTEGER NOT NULL,
    unknown_count  INTEGER NOT NULL,
    hash           INTEGER NOT NULL,    -- of what it does, wherever it stands: ir_hash_body()
    piece_id       INTEGER NOT NULL,    -- its IR is these bytes of that piece
    start          INTEGER NOT NULL,
    length         INTEGER NOT NULL
);
CREATE INDEX body_by_symbol ON body (symbol_id);
CREATE INDEX body_by_file ON body (file_id, symbol_id, is_initializer, unknown_count);

CREATE TABLE layout (
    symbol_id INTEGER NOT NULL,
    file_id   INTEGER NOT NULL,
    hash      INTEGER NOT NULL,    -- of its IR
    piece_id  INTEGER NOT NULL,
    start     INTEGER NOT NULL,
    length    INTEGER NOT NULL,
    PRIMARY KEY (symbol_id, file_id)
) WITHOUT ROWID;
CREATE INDEX layout_by_file ON layout (file_id);

-- The linker's work. The compiler knows an external name, or a tag that it sees no definition of,
-- by one key for the whole tree; where that means something narrower in a file (one `main` of
-- many), this says what. The other tables hold bound ids; IR is bound as it is decoded.
-- Where `file_id` is a module's tree, the row holds in all its files: see db/imports.h.
CREATE TABLE binding (
    file_id INTEGER NOT NULL,
    from_id INTEGER NOT NULL,
    to_id   INTEGER NOT NULL,
    PRIMARY KEY (file_id, from_id)
) WITHOUT ROWID;
