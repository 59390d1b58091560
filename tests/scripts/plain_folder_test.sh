# Folders and files without a build description.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

put t/include/proj/api.h '#include <deep/detail.h>' 'int api(void);'
put t/third/party/deep/detail.h 'typedef int detail_t;'
put t/compat/stdio.h '#error this is for another system'
put t/compat/winsock.h 'int winsock;'
put t/windows/settings.h '#error so is this'
for part in one two; do
    put t/$part/inc/settings.h "#define PART $part"
    put t/$part/src/main.c '#include <stdio.h>' '#include <proj/api.h>' '#include "settings.h"' \
        '#ifdef _WIN32' '#include <winsock.h>' '#endif' 'detail_t PART(void) { return api(); }' \
        '#ifdef GIVEN' 'int given;' '#endif'
done
put t/.git/hidden.c 'int hidden;'
ln -s .. t/one/loop
ln -s itself t/itself
ln -s main.c t/one/src/alias.c
mkfifo t/pipe.c

rdmaxref index t -- -D GIVEN
assert_equal "$(units) $(status_field units_with_errors)" "one/src/main.c two/src/main.c 0"
assert_equal "$(rdmaxref refs api --json | jq -r .function | paste -sd ' ')" "one two"
assert_equal "$(compiled given)" true

# Relative flags keep their meaning when the index is updated from another folder.
put elsewhere/config.h '#define CONFIGURED int'
put u/a.c '#include "config.h"' 'CONFIGURED configured;' 'int after(void) { return 1; }'
export RDMAXREF_DB=$PWD/u.db
rdmaxref index u
assert_contains "$(rdmaxref status)" config.h
assert_equal "$(compiled after)" true
rdmaxref index u -- -Ielsewhere
(cd t && rdmaxref index)
assert_equal "$(status_field units_with_errors)" 0

export RDMAXREF_DB=$PWD/files.db
put f/include/f.h 'int f(void);'
put f/a.c '#include <f.h>' 'int f(void) { return 0; }'
put f/b.c 'int unnamed;'
rdmaxref index f/a.c
assert_equal "$(units) $(status_field units_with_errors) $(compiled unnamed)" "f/a.c 0 "
# A header in another project is not taken for the missing one.
rdmaxref index --db lone.db u/a.c
assert_contains "$(rdmaxref status --db lone.db)" "'config.h' file not found"

export RDMAXREF_DB=$PWD/make.db
put m/Makefile <<'END'
-include local.mk
CFLAGS += -O2 -D $(NAME) -DPLAIN=1 $(if $(X), -DWRONG ) \
	-include forced.h # -DWRONG
ifdef DEBUG
CFLAGS += -DWRONG
endif
END
put m/local.mk 'CPPFLAGS := -DLOCAL=2 -DOVERRIDDEN=0'
put m/forced.h '#define FORCED 3'
put m/a.c '#if PLAIN + LOCAL + FORCED + OVERRIDDEN == 10 && !defined WRONG' 'int as_built;' '#endif'
rdmaxref index m -- -DOVERRIDDEN=4
assert_equal "$(compiled as_built)" true

mkdir empty
put notes.txt text
expect_error "no C source files" rdmaxref index empty
expect_error "missing" rdmaxref index missing
expect_error notes.txt rdmaxref index notes.txt
expect_error "--kconfig is for a kernel" rdmaxref index t --kconfig notes.txt
