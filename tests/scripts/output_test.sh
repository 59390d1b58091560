#!/usr/bin/env bash
# Output reaches what was named, in a form that its reader can take.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs jq sqlite3 setpriv

as_reader() {
    if ((EUID)); then "$@"; else setpriv --bounding-set -dac_override,-dac_read_search "$@"; fi
}

put src/a.c '#include <pthread.h>' 'extern pthread_mutex_t lock;' 'int post(int is_full)' '{' \
    '    pthread_mutex_lock(&lock);' $'    if (is_full) return -1; /* \e[2J \xc2\x9b \a */' \
    '    return pthread_mutex_unlock(&lock);' '}'
put src/b.c $'#error \e[2J'
expect_status 0 rdmaxref index src
assert_lacks "$err" $'\e'

# The sqlite3 shell, in a folder that it cannot write: after a first index, and after an update.
for _ in first update; do
    chmod -R a-w .rdmaxref
    assert_equal "$(as_reader sqlite3 .rdmaxref/xref.db 'SELECT count(*) FROM tree')" 1
    chmod -R u+w .rdmaxref
    echo 'int more;' >>src/a.c
    rdmaxref index --quiet
done

for command in 'tags -o' 'lint --write-baseline'; do
    read -ra command <<<"$command"
    rm -f plain pipe link dangling target
    rdmaxref "${command[@]}" plain
    assert_equal "$(rdmaxref "${command[@]}" - | wc -l)" "$(wc -l <plain)"
    [[ ! -e - ]]
    chmod 600 plain
    rdmaxref "${command[@]}" plain
    assert_equal "$(stat -c %a plain)" 600
    mkfifo pipe
    timeout 60 cat pipe >received &
    rdmaxref "${command[@]}" pipe
    wait $!
    [[ -p pipe ]]
    cmp plain received
    ln -s target link
    for _ in dangling existing; do
        rdmaxref "${command[@]}" link
        [[ -L link ]]
        cmp plain target
        : >target
    done
done

expect_error 'cannot go to stdout' rdmaxref html -

for command in 'refs a.c:6:9' 'lint' 'lint --color always'; do
    # shellcheck disable=SC2086 # several words
    out=$(rdmaxref $command 2>&1) || true
    assert_contains "$out" '␛[2J'
    assert_lacks "$out" $'\e[2J'
    assert_lacks "$out" $'\xc2\x9b'
done
assert_contains "$out" $'\e[1;35mwarning: \e[0m'
assert_contains "$(rdmaxref refs --json a.c:6:9 | jq -r .text)" $'\e[2J \xc2\x9b'

query="SELECT 'a' || char(9, 10, 13, 0) || 'b' AS text, 2"
assert_equal "$(rdmaxref sql "$query")" 'a\t\n\r\0b'$'\t2'
assert_equal "$(rdmaxref sql --json "$query" | jq -c '.text | explode')" '[97,9,10,13,0,98]'
assert_equal "$(rdmaxref sql --csv "$query" | tr '\0' 0)" $'text,2\n"a\t\n\r0b",2'
assert_equal "$(rdmaxref sql "SELECT sum(value) FROM json_each('[1, 2]')")" 3
assert_contains "$(rdmaxref sql "SELECT name FROM pragma_table_info('refs')")" path
expect_error 'only SELECT' rdmaxref sql 'PRAGMA query_only = 0'

for pattern in "$(printf '(%.0s' {1..20000})a$(printf ')%.0s' {1..20000})" \
    '((a{200}){200}){200}' "a$(printf '*%.0s' {1..20000})" "a$(printf '+%.0s' {1..40})"; do
    expect_error 'too complex' rdmaxref search -E "$pattern"
done
expect_status 0 rdmaxref search -E '^((p|q)[a-z]{1,80})+$'

mkdir locked
chmod a-w locked
expect_error 'Permission denied' as_reader rdmaxref index --db locked/a/b/xref.db src

put src/private/c.c 'int hidden;'
rm src/b.c
chmod 0 src/private
expect_status 0 as_reader rdmaxref index --quiet
assert_contains "$err" 'src/private, which cannot be read'
expect_error '--strict' as_reader rdmaxref index --strict
