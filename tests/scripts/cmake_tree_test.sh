# A CMake project with a generated header, two programs and a library.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs cmake make

tree='my project'
put "$tree/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.14)
PROJECT (demo C)
file(APPEND "$ENV{RUNS}" "configured\n")
add_custom_command(OUTPUT made.h COMMAND cp "${PROJECT_SOURCE_DIR}/made.in" made.h DEPENDS made.in)
add_custom_target(headers DEPENDS made.h)
add_custom_command(OUTPUT listed.h COMMAND sh -c "echo 'int listed;' >listed.h" VERBATIM)
include_directories("${PROJECT_BINARY_DIR}")
file(GLOB sources lib/*.c)
add_library(wire SHARED ${sources} listed.h)
add_dependencies(wire headers)
add_executable(linked linked.c)
target_link_libraries(linked wire)
add_executable(alone alone.c)
END
put "$tree/made.in" '#define MADE_ONE 1'
put "$tree/lib/wire.c" '#include "made.h"' '#include "listed.h"' 'int send_all(void) { return 0; }' \
    '#ifdef EXTRA' 'int extra;' '#endif'
put "$tree/lib/CMakeLists.txt" '# not a project'
put "$tree/linked.c" 'int send_all(void);' 'int main(void) { return send_all(); }'
put "$tree/alone.c" 'int send_all(void) { return 1; }' 'int main(void) { return send_all(); }'
export RUNS=$PWD/runs

before=$(fingerprint "$tree")
rdmaxref index "p=$tree"
assert_equal "$(fingerprint "$tree")" "$before"
assert_equal "$(units) $(status_field units_with_errors)" "alone.c lib/wire.c linked.c 0"
assert_equal "$(compiled MADE_ONE) $(compiled listed)" "true true"
assert_equal "$(rdmaxref refs --json lib/wire.c:send_all | jq -r .path)" linked.c

find "$tree" -exec touch {} +
echo '/* edited */' >>"$tree/alone.c"
rdmaxref index
assert_equal "$(wc -l <runs) $(status_field units_reparsed)" "1 1"

put "$tree/made.in" '#define MADE_TWO 2'
rdmaxref index
assert_equal "$(compiled MADE_ONE)/$(compiled MADE_TWO)" /true
put "$tree/lib/more.c" 'int more;'
echo 'target_compile_definitions(wire PRIVATE EXTRA)' >>"$tree/CMakeLists.txt"
mv "$tree" moved
rdmaxref index p=moved
assert_equal "$(compiled more) $(compiled extra) $(status_field units_with_errors)" "true true 0"

rm runs
rdmaxref index p=moved --no-build-scripts
assert_equal "$(compiled extra)" false
rdmaxref index --db part.db moved/lib
[[ ! -e runs ]] || fail "CMake was run"

echo 'message(FATAL_ERROR "libnl is missing")' >>moved/CMakeLists.txt
expect_error "libnl is missing" rdmaxref index p=moved
assert_equal "$(compiled more)" true
