-- The documented views (docs/schema.md) of db/schema.sql. They hold nothing, so they are made with
-- what is derived (db/derived.h), and a quick question need not parse them.

CREATE VIEW trees AS
SELECT name AS tree, root, kind FROM tree;

CREATE VIEW files AS
SELECT t.name AS tree, f.path, f.origin, f.compiled > 0 AS compiled, f.lines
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
  -- With a plain join, SQLite takes a tree's files for few, and starts from them. This way it can
  -- still find a file by its path.
  JOIN file AS f ON f.id = r.file_id AND f.tree_id IN (SELECT id FROM tree)
  JOIN tree AS t ON t.id = +f.tree_id
  JOIN role ON role.id = r.role
  LEFT JOIN symbol AS around ON around.id = r.function_id;

CREATE VIEW parse_errors AS
SELECT t.name AS tree, f.path AS unit, e.path, e.line, e.col AS "column", e.message
  FROM unit_error AS e
  JOIN unit AS u ON u.id = e.unit_id
  JOIN file AS f ON f.id = u.file_id
  JOIN tree AS t ON t.id = u.tree_id;

CREATE VIEW unanalysed_files AS
SELECT t.name AS tree, f.path FROM file AS f JOIN tree AS t ON t.id = f.tree_id WHERE f.compiled = 2;
