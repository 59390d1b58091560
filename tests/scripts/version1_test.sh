# What the last release of format version 1 stored gives that release's answers, without its trees.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs jq sqlite3 setpriv
fixture=$ROOT/tests/version1
export RDMAXREF_DB=$PWD/index/xref.db

unpack() {
    rm -rf index
    mkdir index
    gunzip <"$fixture/xref.db.gz" >"$RDMAXREF_DB"
    # The change stays in the log, as if its writer had been killed.
    sqlite3 "$RDMAXREF_DB" '.dbconfig no_ckpt_on_close on' \
        "UPDATE rule_path SET path = '${fixture//\'/\'\'}/rules'" >/dev/null
    [[ -s $RDMAXREF_DB-wal ]]
}

version() {
    sqlite3 -readonly "$RDMAXREF_DB" 'PRAGMA user_version'
}

assert_answers() {
    assert_equal "$("$fixture/questions")" "$(<"$fixture/answers.txt")"
}

unpack
chmod 640 "$RDMAXREF_DB"
expect_status 0 rdmaxref def ib_post_send
assert_contains "$err" upgrading
assert_equal "$(version) $(stat -c %a "$RDMAXREF_DB")" '2 640'
expect_status 0 rdmaxref callers ib_post_send
assert_equal "$err" ''
assert_answers

# Its keys are those of a parse, but for what is local or unnamed. The next update mends those.
keys() {
    rdmaxref sql "SELECT s.id - t.id, s.kind, s.name FROM symbol AS s JOIN tree AS t ON t.id = tree_id
                   WHERE t.name = 'kernel' AND $1 ORDER BY 1" "${@:2}"
}
rdmaxref index --quiet --db fresh.db "$SAMPLES/kernel"
named="s.name <> '(unnamed)' AND NOT (s.is_static AND s.owner_id IS NOT NULL)"
assert_equal "$(keys "$named")" "$(keys "$named" --db fresh.db)"
rdmaxref index --quiet "kernel=$SAMPLES/kernel"
assert_equal "$(keys true)" "$(keys true --db fresh.db)"

# `analyze` and `index` migrate too, and through a link.
unpack
ln -s index/xref.db link.db
rdmaxref analyze --db link.db
[[ -L link.db && $(version) == 2 ]]
unpack
rdmaxref index --quiet --forget libraries
assert_equal "$(rdmaxref sql 'SELECT DISTINCT tree FROM calls ORDER BY 1' | paste -s)" \
    $'kernel\ttools\tuverbs'

# A rule file that has broken since stops only the commands that need it, and only until it is mended.
unpack
put own.yaml 'functions: ['
sqlite3 "$RDMAXREF_DB" "INSERT INTO rule_path (path) VALUES ('${PWD//\'/\'\'}/own.yaml')"
expect_status 0 rdmaxref def ib_post_send
expect_error own.yaml rdmaxref callers ib_post_send
: >own.yaml
assert_answers 2>/dev/null

# Killed at a write, or at any moment, it leaves the old database or the new.
survives() {
    expect_status 0 rdmaxref sql "SELECT count(*) FROM refs UNION ALL SELECT count(*) FROM facts
                                   WHERE type = 'LOCK2' AND tree = 'tools'"
    assert_equal "$out" "${whole:=$out}"
}
unpack
survives
for kib in 64 300 500; do
    unpack
    (ulimit -c 0 -f "$kib" && exec rdmaxref status) &>/dev/null && fail "it lived at $kib KiB"
    assert_equal "$(version)" 1
    survives
done
for ((delay = 5; delay < 400; delay += 5 + delay / 4)); do
    unpack
    timeout -s KILL "$(printf 0.%03d $delay)" rdmaxref status &>/dev/null || true
    survives
done
assert_answers

# One that cannot be written answers from a copy.
as_reader() {
    if ((EUID)); then "$@"; else setpriv --bounding-set -dac_override "$@"; fi
}
unpack
sqlite3 "$RDMAXREF_DB" 'PRAGMA wal_checkpoint' >/dev/null
chmod -R a-w index
before=$(fingerprint index)
expect_status 0 as_reader rdmaxref callers add.c:describe
assert_equal "$out" 'tools/add/add.c:23 add() -> describe()'
assert_contains "$err" 'temporary copy'
expect_status 0 as_reader rdmaxref html --no-lint site
expect_error 'Permission denied' as_reader rdmaxref analyze
assert_equal "$(fingerprint index)" "$before"
chmod -R u+w index

# A damaged one is not made to look sound.
unpack
dd if=/dev/zero of="$RDMAXREF_DB" bs=4096 seek=100 count=20 conv=notrunc status=none
expect_error damaged rdmaxref status
assert_equal "$(version)" 1
