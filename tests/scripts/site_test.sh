#!/usr/bin/env bash
# The site's folder: links, updates, and what is refused.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs node jq

cp -r "$SAMPLES/kernel" tree
put 'tree/odd #1/what?.c' 'int odd(void);' '#if 0' 'int unseen = odd();' '#endif'
put tree/index/index.c '#include "../include/linux/types.h"' 'u32 indexed;'
: >tree/empty.h
put tree/index.html/a.c 'int in_a_folder_named_like_a_page;'
put tree/empty.h.html/b.c 'int beside_a_page;'
rdmaxref index tree >/dev/null 2>&1

counts() {
    rdmaxref html --json "$@" | jq -r '"\(.written) written, \(.removed) removed"'
}

rdmaxref html site >/dev/null
assert_equal "$(node "$ROOT/tests/browser/links.js" site 2>/dev/null)" ""
assert_contains "$(<site/source/tree/odd~20~231/what~3F.c.html)" '<p id="L3" class="off">'
assert_equal "$(counts site -j 1)" "0 written, 0 removed"

# An update equals a fresh site, and leaves the user's own files alone.
echo example.org >site/CNAME
echo damaged >site/index.html
rm -r tree/index
rdmaxref index >/dev/null 2>&1
untouched=site/source/tree/include/linux/mutex.h.html
touch -d 2001-01-01 "$untouched"
rdmaxref html site >/dev/null
rdmaxref html fresh >/dev/null
assert_equal "$(diff -r site fresh || true)" "Only in site: CNAME"
assert_equal "$(date -r "$untouched" +%Y)" 2001

rm site/source/tree/empty.h.html
assert_contains "$(node "$ROOT/tests/browser/links.js" site 2>/dev/null)" empty.h.html

put mine/notes.txt precious
expect_error "mine is not empty" rdmaxref html mine
assert_equal "$(ls -A mine)" notes.txt
expect_error mine/notes.txt rdmaxref html mine/notes.txt
expect_error "neither --tree nor --in" rdmaxref html site --in include

rdmaxref html --no-lint site >/dev/null
assert_contains "$(<site/findings.html)" "without lint"
