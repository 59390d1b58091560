-- What the analysis derives from the `body` table. Read it through db/flow.h or the views.
-- A call site is (body_id, number): a body's calls count from 0, block by block.
-- It is a cache, and may change freely: see db/derived.h.

-- These spare a large tree's update the reading of every unit's flags, and a question that of every
-- file.
CREATE INDEX IF NOT EXISTS unit_in_brief ON unit (tree_id, file_id, target, error_count, result);
CREATE INDEX IF NOT EXISTS file_unanalysed ON file (tree_id) WHERE compiled = 2;

-- Hashes of what the tables were last made from.
CREATE TABLE flow_state (name TEXT PRIMARY KEY, hash INTEGER NOT NULL) WITHOUT ROWID;

-- The work already done on one body (analyzers/solve/memo.h). Every update reads the first two tables
-- whole, and of the others only the rows that a change reaches.
CREATE TABLE flow_outline (body_id INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE flow_memo (body_id INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE flow_summary (body_id INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE flow_args (body_id INTEGER PRIMARY KEY, data BLOB NOT NULL);

CREATE TABLE site (
    body_id    INTEGER NOT NULL,
    number     INTEGER NOT NULL,
    line       INTEGER NOT NULL,
    col        INTEGER NOT NULL,
    callee_id  INTEGER,          -- NULL for a call through a pointer
    member_id  INTEGER,          -- the member that such a call goes through, if any
    pointer    TEXT,             -- of such a call: `struct_name.member`, or the expression; a built-in's name
    macro      TEXT,             -- the macro whose expansion holds the call
    plumbing   INTEGER NOT NULL, -- 1: a macro's own check; those with reserved names have no row
    PRIMARY KEY (body_id, number)
) WITHOUT ROWID;
CREATE INDEX site_by_callee ON site (callee_id) WHERE callee_id IS NOT NULL;
CREATE INDEX site_by_member ON site (member_id) WHERE member_id IS NOT NULL;
CREATE INDEX site_by_macro ON site (macro) WHERE macro IS NOT NULL;

-- What a site can run, besides the function that it names.
-- The calls through one member share their set, whose id is a hash of its functions.
CREATE TABLE site_targets (
    body_id INTEGER NOT NULL,
    number  INTEGER NOT NULL,
    set_id  INTEGER NOT NULL,
    -- pointer: the call goes through a pointer. callback: the callee, which is not indexed, calls
    -- it before it returns. deferred: it runs later, as a work item, thread, timer or the like.
    edge    TEXT NOT NULL,
    PRIMARY KEY (body_id, number, set_id)
) WITHOUT ROWID;
CREATE INDEX site_targets_by_set ON site_targets (set_id);

CREATE TABLE target_set (
    set_id      INTEGER NOT NULL,
    function_id INTEGER NOT NULL,
    PRIMARY KEY (set_id, function_id)
) WITHOUT ROWID;
CREATE INDEX target_set_by_function ON target_set (function_id);

CREATE VIEW target AS
SELECT body_id, number, function_id, edge FROM site_targets JOIN target_set USING (set_id);

-- The functions that a member can hold. `body_id` holds the store: a static table or a function.
CREATE TABLE holding (
    body_id        INTEGER NOT NULL,
    line           INTEGER NOT NULL,
    col            INTEGER NOT NULL,
    member_id      INTEGER NOT NULL,
    function_id    INTEGER NOT NULL,
    -- Where the function is named, which is elsewhere if the store copies another member, a
    -- parameter or a variable.
    origin_body_id INTEGER NOT NULL,
    origin_line    INTEGER NOT NULL,
    PRIMARY KEY (body_id, line, col, member_id, function_id, origin_body_id, origin_line)
) WITHOUT ROWID;
CREATE INDEX holding_by_member ON holding (member_id);
CREATE INDEX holding_by_function ON holding (function_id);

-- Where a function's address goes to code that is not indexed, or is stored and never called.
CREATE TABLE escaped (
    body_id     INTEGER NOT NULL, -- the function or table that names it
    line        INTEGER NOT NULL,
    col         INTEGER NOT NULL,
    function_id INTEGER NOT NULL,
    through_id  INTEGER NOT NULL, -- the member, variable or function that gets it; or 0
    PRIMARY KEY (body_id, line, function_id, through_id)
) WITHOUT ROWID;
CREATE INDEX escaped_by_function ON escaped (function_id);

-- Caller information, in the form of db/stored_facts.h: as rows it would be five times the size.
-- What holds at a body's sites through its own code and arguments:
CREATE TABLE site_facts (body_id INTEGER PRIMARY KEY, data BLOB NOT NULL);
-- The locks and contexts that a body starts with, each linked to the call that hands it down:
CREATE TABLE inherited (body_id INTEGER PRIMARY KEY, data BLOB NOT NULL);

-- A body's accesses of members, in the form of db/accesses.h, and the bodies that touch a member.
CREATE TABLE accesses (body_id INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE accessor (
    member_id INTEGER NOT NULL,
    body_id   INTEGER NOT NULL,
    PRIMARY KEY (member_id, body_id)
) WITHOUT ROWID;

-- The files of each driver, and the drivers that it builds on: see db/receivers.h.
CREATE TABLE driver_file (driver INTEGER NOT NULL, file_id INTEGER PRIMARY KEY);
CREATE TABLE driver_library (
    driver  INTEGER NOT NULL,
    library INTEGER NOT NULL,
    PRIMARY KEY (driver, library) ON CONFLICT IGNORE
) WITHOUT ROWID;

-- Where locks are taken.
CREATE TABLE acquisition (
    body_id INTEGER NOT NULL,
    number  INTEGER NOT NULL,
    key     TEXT NOT NULL,         -- as written: `&id_priv->handler_mutex`
    class   TEXT NOT NULL,         -- `(struct rdma_id_private)->handler_mutex`; a global's key
    kind    TEXT NOT NULL,         -- mutex, spinlock, ...: lock_kind_names in model/api.h
    is_try  INTEGER NOT NULL,
    PRIMARY KEY (body_id, number, key)
) WITHOUT ROWID;
CREATE INDEX acquisition_by_class ON acquisition (class);

-- A lock of class `taken` can be waited for while one of class `held` is held.
CREATE TABLE lock_order (
    tree_id INTEGER NOT NULL,
    held    TEXT NOT NULL,
    taken   TEXT NOT NULL,
    witness BLOB NOT NULL,         -- the shortest chain of (body, line) from one to the other
    PRIMARY KEY (held, taken, tree_id)
) WITHOUT ROWID;
CREATE INDEX lock_order_by_taken ON lock_order (taken);

-- Functions whose facts are less precise than usual, and why.
CREATE TABLE imprecise (body_id INTEGER PRIMARY KEY, reason TEXT NOT NULL);

-- A symbol's name as symbol_label() writes that of a function.
CREATE VIEW labelled_symbol AS
SELECT id, kind, owner_name,
       CASE WHEN owner_name IS NULL OR kind_id NOT IN (0, 9) OR (owner_id AND is_static) THEN name
            WHEN owner_name GLOB '*(lambda)' THEN owner_name
            ELSE owner_name || '::' || name END AS name
  FROM symbol;

-- Every site with the function and the place that hold it.
CREATE VIEW placed_site AS
SELECT s.*, b.symbol_id AS caller_id, b.file_id, t.name AS tree, f.path, caller.name AS caller,
       coalesce((SELECT name FROM labelled_symbol WHERE id = s.callee_id),
                (SELECT name FROM labelled_symbol WHERE id = s.member_id AND kind = 'function'),
                s.pointer, '?') AS callee
  FROM site AS s
  JOIN body AS b ON b.id = s.body_id
  JOIN file AS f ON f.id = b.file_id
  JOIN tree AS t ON t.id = f.tree_id
  JOIN labelled_symbol AS caller ON caller.id = b.symbol_id;

CREATE VIEW calls AS
SELECT tree, path, line, col AS "column", caller, callee, macro, 'direct' AS edge, NULL AS pointer
  FROM placed_site WHERE callee_id IS NOT NULL
UNION
SELECT s.tree, s.path, s.line, s.col, s.caller, callee.name, s.macro, t.edge, s.pointer
  FROM target AS t
  JOIN placed_site AS s USING (body_id, number)
  JOIN labelled_symbol AS callee ON callee.id = t.function_id
UNION
SELECT tree, path, line, col, caller, callee, macro, 'pointer', pointer
  FROM placed_site AS s
 WHERE callee_id IS NULL
   AND NOT EXISTS (SELECT 1 FROM site_targets WHERE body_id = s.body_id AND number = s.number);

CREATE VIEW implementations AS
SELECT DISTINCT t.name AS tree, f.path, h.line, m.owner_name AS owner, m.name AS member,
       held.name AS function, around.name AS stored_by
  FROM holding AS h
  JOIN body AS b ON b.id = h.body_id
  JOIN file AS f ON f.id = b.file_id
  JOIN tree AS t ON t.id = f.tree_id
  JOIN symbol AS m ON m.id = h.member_id
  JOIN labelled_symbol AS held ON held.id = h.function_id
  JOIN labelled_symbol AS around ON around.id = b.symbol_id;

-- `facts` is a virtual table (db/facts_table.c), which only `rdmaxref sql` has.

CREATE VIEW acquisitions AS
SELECT DISTINCT s.tree, s.path, s.line, s.caller AS function, a.key, a.class, a.kind, a.is_try
  FROM acquisition AS a JOIN placed_site AS s USING (body_id, number);

CREATE VIEW lock_orders AS
SELECT t.name AS tree, o.held, o.taken FROM lock_order AS o JOIN tree AS t ON t.id = o.tree_id;

CREATE VIEW imprecise_functions AS
SELECT DISTINCT t.name AS tree, f.path, s.name AS function, i.reason
  FROM imprecise AS i
  JOIN body AS b ON b.id = i.body_id
  JOIN labelled_symbol AS s ON s.id = b.symbol_id
  JOIN file AS f ON f.id = b.file_id
  JOIN tree AS t ON t.id = f.tree_id;
