# Keys do not depend on a tree's name or place, and versions of a tree share what is the same.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
export RDMAXREF_DB=$PWD/xref.db

# of TREE QUERY: the query may use `t`, that tree's row.
of() {
    rdmaxref sql "WITH t AS (SELECT id FROM tree WHERE name = '$1') $2"
}
keys() {
    of "$1" 'SELECT s.id - t.id, name FROM t JOIN symbol AS s ON s.tree_id = t.id ORDER BY 1'
}
hashes() {
    of "$1" 'SELECT name, hash FROM t JOIN symbol AS s ON s.tree_id = t.id
               JOIN body ON symbol_id = s.id ORDER BY 1, 2'
}
stored() {
    rdmaxref sql 'SELECT count(*), total(length(bytes)) FROM piece'
}

cp -r "$SAMPLES/kernel" old
mkdir elsewhere
cp -r old elsewhere/new
rdmaxref index --quiet old
alone=$(stored)
calls=$(rdmaxref sql 'SELECT * FROM calls ORDER BY 2, 3, 4, 6')
rdmaxref index --quiet elsewhere/new
assert_equal "$(keys new)" "$(keys old)"
assert_equal "$(stored)" "$alone"
assert_equal "$(rdmaxref sql "SELECT * FROM calls WHERE tree = 'old' ORDER BY 2, 3, 4, 6")" "$calls"
assert_equal "$(rdmaxref sql "SELECT 'old', path, line, \"column\", caller, callee, macro, edge, pointer
                                FROM calls WHERE tree = 'new' ORDER BY 2, 3, 4, 6")" "$calls"

# Comments and blanks change no body's hash.
find elsewhere/new -name '*.[ch]' -exec sed -i 's/;$/;\n\/* said *\/\n/; s/, /,  /g' {} +
rdmaxref index --quiet
assert_equal "$(hashes new)" "$(hashes old)"
[[ $(stored) != "$alone" ]]

# What is shared lasts as long as one tree has it.
line=$(rdmaxref def --tree old ib_post_send)
rdmaxref index --quiet "copy=$PWD/old"
rdmaxref index --quiet --forget copy --forget new
assert_equal "$(stored)" "$alone"
assert_equal "old/$(rdmaxref def ib_post_send)" "$line"
rdmaxref index --quiet --forget old
assert_equal "$(rdmaxref sql 'SELECT count(*) FROM piece')" 0

put before/a.c <<'END'
int report(int line);
static int moved(int x) { static int calls; return report(__LINE__) + x + calls++; }
int edited(int x) { return x + 1; }
int (*table)(int) = moved;
__attribute__((overloadable)) int twice(int x) { return 2 * x; }
__attribute__((overloadable)) int twice(const char *x) { return 2 * *x; }
int of_number(void) { return twice(1); }
int of_text(void) { return twice("1"); }
#define REPORT() report(__LINE__)
#define CHECK(x) ((x) ? 0 : REPORT())
int wrapped(int x) { return CHECK(x +
                                  1); }
int checked(int x) { static const struct { int line; } site = {__LINE__}; return CHECK(x) + site.line; }
END
mkdir after
{ echo && sed 's/x + 1/x + 2/' before/a.c; } >after/b.c
rdmaxref index --quiet before after
assert_equal "$(comm -23 <(hashes before | sort) <(hashes after | sort) | cut -f1)" edited

# Overloads are symbols of their own.
assert_equal "$(rdmaxref callers --tree before a.c:5:35)" 'before/a.c:7 of_number() -> twice()'
assert_equal "$(rdmaxref callers --tree before a.c:6:35)" 'before/a.c:8 of_text() -> twice()'
