# `diff --since`, for a working tree and for each commit of a series.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs git
export RDMAXREF_DB=$PWD/xref.db TMPDIR=$PWD/temporary
mkdir temporary

commit() {
    git add -A
    git -c user.name=tester -c user.email=tester@example.org commit -qm "$1"
}

changes() {
    rdmaxref diff --json --kind function "$@" | jq -r '"\(.change) \(.symbol)"' | sort | paste -sd ,
}

# The tree is a folder of its repository.
put repo/src/limits.h '#define DEPTH 16'
put repo/src/queue.c '#include "limits.h"' 'int depth(void) { return DEPTH; }' \
    'int room(int used) { return depth() - used; }'
put repo/src/old.c 'int obsolete(void) { return 0; }'
cd repo
git init -q
commit first
git tag first
rdmaxref index src
expect_status 1 rdmaxref diff --since HEAD

# The index need not be up to date, and is that of the working tree afterwards.
sed -i 's/- used/- used - 1/' src/queue.c
put src/fresh.c 'int fresh(void) { return 1; }'
assert_equal "$(changes --since HEAD)" "added fresh,changed room"
assert_equal "$(compiled fresh)" true
assert_contains "$(rdmaxref def room)" "used - 1"
# shellcheck disable=SC2016 # the backticks are text
commit $'Keep `one` <b>free</b> \e[31m'

sed -i s/16/32/ src/limits.h
put src/passing.c 'int passing(void) { return 3; }'
commit "Deepen the queue"
assert_equal "$(rdmaxref diff --since HEAD~ --json --kind function --in queue.c | jq -r '"\(.symbol): \(.cause)"')" \
    "depth: macro DEPTH"

# A source that is gone needs a checkout.
git rm -q src/old.c src/passing.c
commit "Drop what is obsolete"
sed -i 's/return 1/return 2/' src/fresh.c
before=$(fingerprint .)
assert_equal "$(changes --since first)" "added fresh,changed depth,changed room,removed obsolete"
assert_equal "$(rdmaxref diff --since first --each --json --kind function | jq -r '"\(.commit) \(.symbol)"')" "\
$(git rev-parse HEAD~2) fresh
$(git rev-parse HEAD~2) room
$(git rev-parse HEAD~1) passing
$(git rev-parse HEAD~1) depth
$(git rev-parse HEAD) obsolete
$(git rev-parse HEAD) passing
null fresh"
assert_equal "$(fingerprint .)" "$before"
assert_equal "$(ls "$TMPDIR")" ""

# A commit's subject stays text.
expect_status 0 rdmaxref diff --since first --each --markdown
# shellcheck disable=SC2016
assert_contains "$out" '`` Keep `one` <b>free</b> ?[31m ``'
assert_equal "$(grep -c '^## ' <<<"$out")" 4
assert_lacks "$(rdmaxref diff --since first --each)" $'\e'

# An old inversion is no news where the habit has turned, and it is reported at its other end.
nesting() {
    echo "void $1(struct pair *p) { pthread_mutex_lock(&p->$2); pthread_mutex_lock(&p->$3);
        pthread_mutex_unlock(&p->$3); pthread_mutex_unlock(&p->$2); }"
}
blamed() {
    { rdmaxref lint --json --rule lock-order-inversion || true; } | jq -r .function
}
put src/locks.c '#include <pthread.h>' 'struct pair { pthread_mutex_t a, b; };' \
    "$(nesting forth a b)" "$(nesting back b a)" "$(nesting third a b)"
commit "Nest two locks"
rdmaxref index
assert_equal "$(blamed)" back
sed -i '/^void third/,$d' src/locks.c
nesting third b a >>src/locks.c
expect_status 1 rdmaxref diff --since HEAD --kind finding
assert_equal "$(blamed)" forth
rdmaxref index --db ../two.db one=src two=src
expect_status 1 rdmaxref diff --db ../two.db one two

expect_error "has no commit 'nowhere'" rdmaxref diff --since nowhere
expect_error "has no commit '--output=x'" rdmaxref diff --since=--output=x
rm -rf .git
expect_error "git" env GIT_CEILING_DIRECTORIES="$PWD" rdmaxref diff --since HEAD
