# Damage to the database is told or does no harm, and `index` repairs it.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs jq sqlite3
export RDMAXREF_DB=$PWD/xref.db

cp -r "$SAMPLES/kernel" "$ROOT/tests/version1"/{tools,outside,rules} .
rdmaxref index --quiet --rules rules kernel
rdmaxref index --quiet tools -- -isystem "$PWD/outside" -DWITH_LOG
cp xref.db sound.db
size=$(stat -c %s xref.db)

# Between them they read nearly every page.
questions=(
    "sql 'SELECT * FROM refs'" "sql 'SELECT * FROM definitions'" "sql 'SELECT * FROM facts'"
    "sql 'SELECT name, options FROM tree ORDER BY 1'"
    'ident ib_post_send' 'tags -o -' 'lint --no-config --notes'
)
answers=()
for question in "${questions[@]}"; do
    answers+=("$(eval "rdmaxref $question" 2>&1 || echo "status $?")")
done

# flip FILE OFFSET BIT
flip() {
    local byte
    byte=$(od -An -tu1 -j "$2" -N1 "$1")
    printf '%b' "\\x$(printf %x $((byte ^ 1 << $3)))" |
        dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

restore() {
    rm -f xref.db-wal xref.db-shm
    cp sound.db xref.db
}

# Stops at the first question that tells of the damage.
told=0
ask_all() {
    local i answer
    for i in "${!questions[@]}"; do
        answer=$(eval "rdmaxref ${questions[i]}" 2>&1 || echo "status $?")
        if [[ $answer == *'xref.db is damaged'*'status 2' ]]; then
            told=$((told + 1))
            return
        fi
        assert_equal "$1 ${questions[i]}: $answer" "$1 ${questions[i]}: ${answers[i]}"
    done
}

assert_repairs() {
    expect_status 0 rdmaxref index "$@"
    assert_contains "$err" 'xref.db is damaged, and is made again'
    assert_contains "$err" 'kernel: 0 files parsed'
    assert_contains "$err" 'tools: 0 files parsed'
    local before=$told
    ask_all repaired
    assert_equal "$told" "$before"
}

RANDOM=2
for ((round = 0; round < ${FLIPS:-60}; round++)); do
    restore
    offset=$(((RANDOM << 15 | RANDOM) % size)) bit=$((RANDOM % 8))
    flip xref.db "$offset" "$bit"
    ask_all "bit $bit at $offset"
    ((round % 15)) || assert_repairs
done
((told > ${FLIPS:-60} / 2)) || fail "only $told flips were told"

# Each byte of the header, which SQLite reads before any page is checked.
for ((offset = 0; offset < 100; offset++)); do
    restore
    flip xref.db "$offset" $((offset == 20 ? 4 : offset % 8))
    expect_error 'xref.db is damaged' rdmaxref def ib_post_send
    case $offset in 0 | 16 | 20 | 63 | 68) assert_repairs ;; esac
done

# Each page of the schema, though a quick question parses only part of it.
for page in $(sqlite3 sound.db "SELECT pageno FROM dbstat WHERE name = 'sqlite_schema'"); do
    restore
    flip xref.db $((page * 4096 - 50)) 0
    expect_error 'xref.db is damaged' rdmaxref def ib_post_send
done

# A blank page, a file cut short, and the list of trees itself, with one tree named.
restore
dd if=/dev/zero of=xref.db bs=4096 seek=$((size / 8192)) count=1 conv=notrunc status=none
assert_repairs
truncate -s 20000 xref.db
expect_error damaged rdmaxref status
expect_error damaged rdmaxref analyze
assert_repairs
trees=$(($(sqlite3 sound.db "SELECT rootpage FROM sqlite_schema WHERE name = 'tree'") * 4096 - 50))
restore
flip xref.db "$trees" 0
assert_repairs kernel

# A repair that cannot be finished changes nothing.
restore
flip xref.db "$trees" 0
cp xref.db damaged.db
mv tools away
expect_error "'tools' is no longer at" rdmaxref index
mv away tools
rm xref.db.work/settings.db
expect_error 'list of trees is lost' rdmaxref index
cmp xref.db damaged.db
rdmaxref index --quiet kernel
assert_equal "$(status_field tree)" kernel

# The parsed units are checked as well.
restore
rdmaxref index --quiet
units=xref.db.work/trees/kernel/units.db
for ((offset = 6000; offset < $(stat -c %s $units); offset += 8192)); do flip $units $offset 1; done
rdmaxref index --quiet || rdmaxref index --quiet
told=0
ask_all units
assert_equal "$told" 0

# The sqlite3 shell reads the views, and does no harm if it is the one to empty the log.
echo 'int added(void) { return 1; }' >>tools/list/list.c
coproc reader { exec sqlite3 -readonly xref.db; }
echo 'BEGIN; SELECT count(*) FROM refs;' >&"${reader[1]}"
read -r count <&"${reader[0]}"
assert_equal "$count" "$(rdmaxref sql 'SELECT count(*) FROM refs')"
rdmaxref index --quiet
# shellcheck disable=SC2154 # coproc sets it
kill -KILL "$reader_PID"
wait || true
[[ -s xref.db-wal ]]
rm xref.db-shm
assert_equal "$(sqlite3 xref.db "SELECT path FROM definitions WHERE symbol = 'added'")" list/list.c
[[ ! -s xref.db-wal ]]
expect_status 0 rdmaxref index
assert_lacks "$err" damaged
assert_equal "$(compiled added)" true
