# Whatever happens to `index`, the last complete database goes on answering.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
export RDMAXREF_DB=$PWD/xref.db

expect_error 'nowhere: No such file' rdmaxref index nowhere
expect_error 'no index to update' rdmaxref index
mkdir empty
expect_error empty rdmaxref index empty
[[ ! -e xref.db ]] || fail "a failed first run left a database"

for name in a b c; do put tree/$name.c "int old_$name(void) { return 1; }"; done
echo 'precious text' >notes.txt
expect_error 'not an rdmaxref database' rdmaxref index --db notes.txt tree
assert_equal "$(<notes.txt)" 'precious text'
rdmaxref index tree

# start_stuck: runs `index` until it hangs in the last file, which includes a pipe.
start_stuck() {
    exec 3<>pipe.h
    set -m # so that it does not ignore SIGINT
    rdmaxref index -j 1 3>&- &
    stuck=$!
    set +m
    until find /proc/[0-9]*/fd -lname "$PWD/pipe.h" -not -name 3 2>/dev/null | grep -q .; do
        sleep 0.05
    done
}
set +o pipefail # processes come and go while `find` looks
mkfifo pipe.h
for signal in KILL INT; do
    for name in a b c; do put tree/$name.c "int ${signal}_$name(void) { return 2; }"; done
    put tree/z.c '#include "../pipe.h"'
    before=$(rdmaxref sql 'SELECT * FROM definitions')
    start_stuck
    assert_equal "$(rdmaxref sql 'SELECT * FROM definitions')" "$before"

    rm tree/z.c
    rdmaxref index 2>second.txt 3>&- &
    second=$!
    until grep -q "waiting for process $stuck" second.txt; do sleep 0.05; done
    kill -"$signal" "$stuck"
    wait "$stuck" && fail "it was not stopped"
    exec 3>&-
    wait "$second"
    assert_equal "$(status_field units_reparsed)" 0
    assert_equal "$(compiled "${signal}_a")" true
done
set -o pipefail

# A file that hangs or kills its worker costs only itself, and still answers from its tokens.
put tree/hangs.c '#include "../pipe.h"' 'int hangs(void) { return 0; }'
put tree/dies.c '#pragma clang __debug crash' 'int dies(void) { return 0; }'
put tree/wrong.c 'int wrong(void) { return +; }' 'int right(void) { return 0; }'
RDMAXREF_TIME_LIMIT=2 expect_status 0 rdmaxref index
assert_contains "$err" '3 with errors'
assert_equal "$(compiled hangs) $(compiled dies) $(compiled right)" 'false false true'
assert_contains "$(rdmaxref status)" 'the parser died'
rm tree/hangs.c tree/dies.c
expect_error 'did not parse' rdmaxref index --strict
rm tree/wrong.c
rdmaxref index --strict

# A full disk.
before=$(rdmaxref sql 'SELECT * FROM definitions')
for ((i = 0; i < 3000; i++)); do echo "int many_$i(int x) { return x + $i; }"; done >tree/many.c
for kib in 40 600; do
    expect_status 2 bash -c "trap '' XFSZ; ulimit -f $kib; exec rdmaxref index"
    assert_contains "$err" xref.db
    assert_equal "$(rdmaxref sql 'SELECT * FROM definitions')" "$before"
done
rdmaxref index
assert_equal "$(compiled many_2999)" true

# Work files are not precious.
echo rubbish >xref.db.work/trees/tree/units.db
rdmaxref index
rm -r xref.db.work
rdmaxref index
assert_equal "$(compiled many_2999)" true

mv tree moved
expect_error "no longer at" rdmaxref index
rdmaxref index tree=moved
rdmaxref index other=moved/a.c
rdmaxref index --forget tree
assert_equal "$(status_field tree)" other
assert_equal "$(compiled many_2999)" ''

sqlite3 newer.db 'PRAGMA application_id = 0x52584631; PRAGMA user_version = 256'
expect_error 'upgrade rdmaxref' rdmaxref status --db newer.db
expect_error 'upgrade rdmaxref' rdmaxref index --db newer.db
