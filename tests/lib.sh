# shellcheck shell=bash
# For tests/scripts/NAME_test.sh, which begin with:
#
#     source "$ROOT/tests/lib.sh"
#
# tests/run starts each in an empty folder of its own, with `rdmaxref` on PATH, and with
# ROOT (the checkout), BUILD (the build folder) and SAMPLES (sample_trees/) set.
# The first command or assertion that fails ends the test.
set -Eeuo pipefail
trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: status $? from: $BASH_COMMAND" >&2' ERR

# Ends the test, naming the lines of the test that led here.
fail() {
    local depth
    for ((depth = ${#BASH_SOURCE[@]} - 1; depth > 0; depth--)); do
        [[ ${BASH_SOURCE[depth]} == "${BASH_SOURCE[0]}" ]] ||
            printf '%s:%s: ' "${BASH_SOURCE[depth]##*/}" "${BASH_LINENO[depth - 1]}" >&2
    done
    echo "$*" >&2
    exit 1
}

# Skips the test unless each of these programs is installed.
needs() {
    local program
    for program; do
        command -v "$program" >/dev/null || {
            echo "$program is not installed"
            exit 77
        }
    done
}

# expect_status STATUS COMMAND...: runs it, and leaves what it printed in $out and $err.
expect_status() {
    local wanted=$1 status=0
    shift
    out=$("$@" 2>"$RESULT.err") || status=$?
    err=$(<"$RESULT.err")
    [[ $status == "$wanted" ]] || fail "status $status, not $wanted, from: $*"$'\n'"$out"$'\n'"$err"
}

# expect_error TEXT COMMAND...: it must exit with 2 and say TEXT on stderr.
expect_error() {
    expect_status 2 "${@:2}"
    assert_contains "$err" "$1"
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [[ $1 == "$2" ]] ||
        fail $'not equal\n'"$(diff -u --label expected --label actual <(echo "$2") <(echo "$1") || true)"
}

# assert_contains TEXT PART
assert_contains() {
    [[ $1 == *"$2"* ]] || fail "'$2' is missing from:"$'\n'"$1"
}

# assert_lacks TEXT PART
assert_lacks() {
    [[ $1 != *"$2"* ]] || fail "'$2' should not be in:"$'\n'"$1"
}

# put PATH [LINE...]: writes the lines, or else stdin, making the folder if needed.
put() {
    mkdir -p "$(dirname "$1")"
    if (($# > 1)); then printf '%s\n' "${@:2}"; else cat; fi >"$1"
}

# A hash of the names and contents of all that lies below a folder.
fingerprint() {
    (cd "$1" && find . | sort && find . -type f -print0 | sort -z | xargs -0r cat) | sha256sum
}

# The compiled files of the index, on one line.
units() {
    rdmaxref sql --json 'SELECT path FROM unit JOIN file ON file.id = file_id ORDER BY 1' |
        jq -r .path | paste -sd ' '
}

# One field of `status --json`.
status_field() {
    rdmaxref status --json | jq -r ".$1"
}

# Whether the compiler saw a definition of the name: true, false (only its tokens) or nothing.
compiled() {
    { rdmaxref def --json "$1" 2>/dev/null || true; } | jq -rs 'select(length > 0) | any(.resolved)'
}
