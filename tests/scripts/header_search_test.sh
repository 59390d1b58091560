# Which header an #include finds, and what its names then mean: as for gcc, after every change, and
# whatever is parsed first.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

export RDMAXREF_DB=updated.db
unset CPATH C_INCLUDE_PATH

rows() {
    { rdmaxref sql --json "$@" || [[ $? == 1 ]]; } | sort
}

start() {
    rm -rf t ./*.db*
    flags=("$@")
}

# expect VALUES: after an update, mark() gets these, and all is as in a fresh index.
expect() {
    local query
    rm -rf fresh.db*
    rdmaxref index --quiet t -- "${flags[@]}"
    rdmaxref index --quiet --db fresh.db --no-pch -j 1 t -- "${flags[@]}"
    for query in refs definitions parse_errors files facts; do
        assert_equal "$(rows "SELECT * FROM $query")" "$(rows --db fresh.db "SELECT * FROM $query")"
    done
    assert_equal "$(rows "SELECT DISTINCT value FROM facts WHERE callee = 'mark' AND type = 'PARAM_VALUE'" |
        jq -r .value | paste -sd ' ')" "$1"
}

# Enough of them to share a precompiled header. Each has these lines, and marks VALUE.
put_sources() {
    local name
    for name in a b c; do
        put "t/$name.c" "$@" 'void mark(int);' "void $name(void) { mark(VALUE); }"
    done
}

put_values() {
    put t/one/value.h '#pragma once' '#define VALUE 1'
    put t/two/value.h '#pragma once' '#define VALUE 2'
}

# A link to a header, to a folder, and one that is forced in, is retargeted.
for how in header folder forced; do
    case $how in
    header) start -DX && link=t/value.h end=/value.h && put_sources '#include "value.h"' ;;
    folder) start -It/now && link=t/now end='' && put_sources '#include <value.h>' ;;
    forced) start -include t/value.h && link=t/value.h end=/value.h && put_sources ;;
    esac
    put_values
    ln -s "one$end" "$link"
    expect 1
    ln -sfn "two$end" "$link"
    expect 2
    rdmaxref index --quiet
    assert_equal "$(status_field units_reparsed)" 0
done

# A header that is only tested for comes and goes, or #include_next passes its place.
for test in '__has_include("maybe.h")' $'__has_include\t( <maybe.h> )' '__has_include(NAME)' \
    'HAS(<maybe.h>)' '__has_include_next(<maybe.h>)'; do
    start -It/first -It
    put_sources '#include <test.h>'
    put t/first/test.h '#pragma once' '#define NAME "maybe.h"' \
        "$([[ $test != HAS* ]] || echo '#define HAS(x) __has_include(x)')" \
        "#if $test" '#define VALUE 1' '#else' '#define VALUE 2' '#endif'
    touch t/maybe.h
    expect 1
    rm t/maybe.h
    expect 2
    touch t/maybe.h
    expect 1
done
start -It/first -It/middle -It/two
put_values
put_sources '#include <value.h>'
put t/first/value.h '#pragma once' '#include_next <value.h>'
expect 2
cp -r t/one t/middle
expect 1

for variable in CPATH C_INCLUDE_PATH; do
    start -DX
    put_sources '#include <outer.h>'
    put one/outer.h '#pragma once' '#define VALUE 1'
    put two/outer.h '#pragma once' '#define VALUE 2'
    export "$variable=$PWD/one"
    expect 1
    export "$variable=two:one"
    expect 2
    unset "$variable"
    expect ''
done

# A linked source or header includes what lies beside the link, also if its line ends are CRLF.
for end in '' $'\r'; do
    start -DX
    put t/common/a.c "#include \"cfg.h\"$end" 'void mark(int);' 'void a(void) { mark(VALUE); }'
    put t/common/cfg.h '#define VALUE 9'
    put t/common/h.h "#pragma once$end" '#include "cfg.h"' 'void mark(int);'
    for version in 1 2; do
        put "t/v$version/cfg.h" "#define VALUE $version"
        ln -s ../common/a.c "t/v$version/a.c"
    done
    expect '1 2 9'
    assert_equal "$(units)" 'common/a.c v1/a.c v2/a.c'

    rm t/*/a.c
    ln -s ../common/h.h t/v1/h.h
    ln -s ../common/h.h t/v2/h.h
    put_sources '#include "v1/h.h"'
    put t/d.c '#include "v2/h.h"' 'void d(void) { mark(VALUE); }'
    expect '1 2'
done

# So does one that a compile command names, or the user; a link outside the tree adds no file.
start -DX
put t/common/a.c '#include "cfg.h"' 'void mark(int);' 'void a(void) { mark(VALUE); }'
put t/v1/cfg.h '#define VALUE 1'
put outside/cfg.h '#define VALUE 5'
ln -s ../common/a.c t/v1/a.c
ln -s ../t/common/a.c outside/a.c
jq -n --arg here "$PWD" '["t/v1/a.c", "outside/a.c"] |
    map({directory: $here, file: ., arguments: ["cc", "-c", .]})' >t/compile_commands.json
expect '1 5'
assert_equal "$(units)" 'common/a.c v1/a.c'
rdmaxref index --quiet --strict --db single.db t/v1/a.c
assert_equal "$(RDMAXREF_DB=single.db units)" t/v1/a.c

# A shared header is read with each unit's own types and nested macros.
start -DX
put t/shared.h '#define OUTER INNER' 'void mark(int);' \
    'static inline void both(void) { mark(sizeof(struct twin)); mark(OUTER); }'
for size in 1 2; do
    put "t/own$size.h" "struct twin { char bytes[$size]; };" "#define INNER $((size + 2))"
    put "t/user$size.c" "#include \"own$size.h\"" '#include "shared.h"'
done
expect '1-2 3-4'

# A header that only declares a struct means the one that its units see, and neither of two.
meant() {
    local file
    for file in near.h far/away/far.h; do
        if { rdmaxref refs --json "$file:twin" || true; } | jq -r .path | grep -x opaque.h >/dev/null; then
            echo "$file"
        fi
    done
}
start -DX
put t/opaque.h 'struct twin;' 'void take(struct twin *);'
put t/near.h 'struct twin { int near; };'
put t/far/away/far.h 'struct twin { long far; };'
put t/a.c '#include "near.h"'
put t/b.c '#include "opaque.h"' '#include "far/away/far.h"'
expect ''
assert_equal "$(meant)" far/away/far.h
put t/a.c '#include "opaque.h"' '#include "near.h"'
expect ''
assert_equal "$(meant)" ''

# A unit with errors adds to a header only what no sound unit has.
start -DX
put t/h.h 'void mark(int);' 'static inline void shared(void) { mark(VALUE); }' \
    '#ifdef RARE' 'static inline void rare(void) { mark(3); }' '#endif'
put t/bad.c '#define VALUE 1' '#define RARE' '#include "h.h"' '#include "absent.h"'
expect '1 3'
put t/good.c '#define VALUE 2' '#include "h.h"'
expect '2 3'
