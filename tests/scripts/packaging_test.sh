# The man page, bash completion and the check of include directions.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs mandoc

"$ROOT/packaging/make-manual" rdmaxref >rdmaxref.1
mandoc -T lint -W warning rdmaxref.1
manual=$(mandoc -T ascii -O width=300 rdmaxref.1 | sed 's/.\x08//g')
shopt -s globstar
for source in "$ROOT"/cli/**/cmd_*.c; do
    name=$(basename "$source" .c | sed 's/^cmd_//; s/_/-/g')
    assert_contains "$manual" "rdmaxref $name "
    for option in $(rdmaxref "$name" --help | grep -oE '^ +(-., )?--[a-z-]+' | grep -oE -- '--.*'); do
        assert_contains "$manual" "$option"
    done
done

# The completions of the last word, as an interactive shell would ask for them.
completions() {
    # shellcheck disable=SC2016 # expanded by the inner shell
    bash -c 'source "$0"; COMP_WORDS=(rdmaxref "$@"); COMP_CWORD=$#; _rdmaxref; echo "${COMPREPLY[*]}"' \
        "$ROOT/packaging/rdmaxref.bash" "$@"
}
rdmaxref index --db my.db "sample=$SAMPLES/kernel"
assert_equal "$(completions calle)" "callees caller-info callers"
assert_equal "$(completions index --kc)" --kconfig
assert_equal "$(completions index --kconfig '')" ""
assert_equal "$(completions --db my.db refs acme_post_)" "acme_post_recv acme_post_send"
assert_equal "$(completions refs --db = my.db --tree '')" sample
assert_equal "$(completions lint --rule error-conv)" error-convention

mkdir -p code/{base,ir,model,db,indexer,analyzers,lint,query,workspace,webui,lsp,cli}
put code/workspace/ok.c '#include "indexer/project.h"' '#include <stdio.h>'
"$ROOT/.ci/check-includes" code
put code/base/up.c '#include "db/db.h"'
put code/lint/side.c '#include "indexer/project.h"' '#include <clang-c/Index.h>'
expect_status 1 "$ROOT/.ci/check-includes" code
assert_equal "$(sort <<<"$out")" "base/up.c:1: base/ lies below db/
lint/side.c:1: only workspace/ uses indexer/
lint/side.c:2: only indexer/ uses libclang"

put code/db/rows.c 'db_query(db, "SELECT 1", "");'
put code/cli/help.c '"  rdmaxref sql \"SELECT 1\""'
"$ROOT/.ci/check-sql" code
put code/webui/own.c 'const char ALL[] =' '    "SELECT id FROM file";' 'db_scalar(db, ALL, "");'
expect_status 1 "$ROOT/.ci/check-sql" code
assert_equal "$out" "webui/own.c:2: SQL belongs in db/ or query/
webui/own.c:3: SQL belongs in db/ or query/"
