#!/usr/bin/env bash
# Our tags hold every name, file and kind that Exuberant Ctags finds in the samples.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs ctags-exuberant

triples() {
    sed -nE 's/^([^!][^\t]*)\t([^\t]*)\t.*;"\t(.).*/\1 \2 \3/p' | sort -u
}

cp -r "$SAMPLES/kernel" tree
rdmaxref index tree >/dev/null
rdmaxref tags -o - | triples >ours
# Unless told, ctags takes EXPORT_SYMBOL(f) for a variable f.
(cd tree && ctags-exuberant -I EXPORT_SYMBOL+ -R --languages=c,c++ -f -) | triples >theirs
(($(wc -l <theirs) > 100)) || fail "ctags found too little"
assert_equal "$(comm -13 ours theirs)" ""
