# A large tree's updates and focus, on a small one.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
export RDMAXREF_DB=$PWD/xref.db RDMAXREF_LARGE_TREE=3
options=(tree --focus driver -- -Itree/first -Itree/include)

answers() {
    local query
    for query in refs definitions parse_errors files calls facts binding symbol; do
        { rdmaxref sql --json --db "$1" "SELECT * FROM $query" 2>/dev/null || [[ $? == 1 ]]; } | sort
    done
}

# update PARSED [REASON]: without a reason, the ledger must do it. Either way it equals a new index.
update() {
    RDMAXREF_DEBUG=1 expect_status 0 rdmaxref index
    assert_equal "$(sed -n 's/.*not a small update: //p' <<<"$err")" "${2:-}"
    assert_equal "$(status_field units_reparsed 2>/dev/null)" "$1"
    rm -rf fresh.db*
    rdmaxref index --quiet --db fresh.db "${options[@]}"
    assert_equal "$(answers xref.db)" "$(answers fresh.db)"
}

put tree/include/api.h '#pragma once' 'struct request;' 'int submit(struct request *request);' \
    'int helper(void);' 'int promised(void);' 'void mark(int value);'
put tree/include/extra.h 'enum { EXTRA };'
put tree/driver/private.h '#include <api.h>' 'struct request { int size; };'
put tree/driver/submit.c '#include "private.h"' 'int submit(struct request *r) { mark(1); return r->size; }'
put tree/driver/helper.c '#include "private.h"' 'int helper(void) { return 1; }'
put tree/user/user.c '#include <api.h>' 'int use(void) { mark(2); return submit(0); }'
put tree/far/far.c '#include <api.h>' 'int far(void) { mark(3); return 0; }'
put tree/far/helper.c 'int helper(void) { return 2; }'
put tree/far/unused.h 'int never_read;'
mkdir tree/first
sleep 2.1 # from now on, statuses are trusted
expect_status 0 rdmaxref index "${options[@]}"
assert_contains "$err" "2 of its 5 compiled sources lie beyond the focus"

# The focus and its callers are analysed, and every answer that lacks the rest says so.
expect_status 0 rdmaxref callers mark --json
assert_equal "$(jq -r .caller <<<"$out" | paste -sd ' ')" "submit use"
assert_contains "$err" "2 files of tree lie beyond the focus"
expect_status 0 rdmaxref lint
assert_contains "$err" "beyond the focus"
expect_status 0 rdmaxref refs mark --role call
assert_equal "$(wc -l <<<"$out") $err" "3 "
update 0

# The same size and date.
cp -p tree/far/far.c before.c
sed 's/mark(3)/mark(4)/' before.c >tree/far/far.c
touch -r before.c tree/far/far.c
update 1
echo 'int fresh(void) { return helper(); } struct own { int x; };' >>tree/far/far.c
update 1
sed -i 's/fresh/renamed/' tree/far/far.c
update 1
echo 'static int twice(void) { return helper() + promised(); }' >>tree/driver/submit.c
update 1
echo 'int comes_with_no_unit;' >>tree/far/unused.h
update 0
sed -i 's/int size;/int flags, size;/' tree/driver/private.h
update 2

echo 'int promised(void) { return 0; }' >>tree/driver/helper.c
update 1 "a name that other files know is defined otherwise"
echo 'int renamed(void) { return 0; }' >>tree/user/user.c
update 1 "a name that other files know is defined otherwise"
echo 'int nearer(void) { return submit(0); }' >>tree/far/far.c
update 1 "the focus has other users"
echo '#include <extra.h>' >>tree/user/user.c
update 1 "a header is looked for at a new place"
sed -i /extra.h/d tree/user/user.c
update 1 "a header is no longer included"
echo 'int broken = ;' >>tree/user/user.c
update 1 "a file has errors"
sed -i /broken/d tree/user/user.c
update 1 "a file had errors"
sed -i '1i #define mark note' tree/user/user.c
update 1 "include/api.h has another meaning"
echo 'int added;' >tree/far/added.c
update 1 "the files or their flags have changed"
options=(tree --no-pch --only driver --only far --focus driver -- -Itree/first -Itree/include)
rdmaxref index --quiet "${options[@]}"
{ cat tree/include/api.h && echo 'int hides;'; } >tree/first/api.h
update 3 "a header has come or gone"

# The cache is ahead of a database that was put back.
cp xref.db older.db
echo 'int later;' >>tree/far/helper.c
update 1
rm xref.db-*
mv older.db xref.db
update 0 "the ledger is not of this database"

expect_error "--focus nowhere: not found" rdmaxref index --focus nowhere
rdmaxref index --focus .
assert_equal "$(status_field files_not_analysed)" 0
