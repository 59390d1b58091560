#!/usr/bin/env bash
# A real Vim jumps by our tags, and through a quickfix list with the mappings of docs/editors.md.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs vim

put 'my src/ring.h' <<'END'
#define RING_SIZE 8
struct send_ring {
    int head;
};
struct recv_ring {
    int tail; /* a/b \ [*] $ */
    int head;
};
END
put 'my src/ring.c' <<'END'
#include "ring.h"
#define HANDLER(name) handler_##name
static int push(struct send_ring *ring)
{
    return ring->head;
}
int HANDLER(RESET)(struct send_ring *ring)
{
    return push(ring) + push(ring);
}
END
printf 'int in_dos_file;\r\nint caf; /* \xe9 */\r\n' >'my src/dos.c'
printf 'int unix_line;\nint mixed_line;\r\nint a;\rint b;\nint after_cr;\n' >'my src/mixed.c'
# shellcheck disable=SC2016 # the name has a dollar sign
costly='$HOME [1].c'
put "my src/$costly" 'int costly;'
rdmaxref index 'my src' >/dev/null

# Prints where Vim stands after the commands.
vim_place() {
    local options=() command
    for command; do options+=(-c "$command"); done
    vim -N -u NONE -i NONE -n -es "${options[@]}" \
        -c 'call writefile([expand("%:t") . ":" . line(".")], "place")' -c 'qa!' </dev/null || true
    cat place
    rm place
}

mkdir elsewhere
for file in tags elsewhere/tags; do
    rdmaxref tags -o "$file"
    LC_ALL=C sort -c "$file"
    assert_equal "$(vim_place "set tags=$file" 'tag push')" ring.c:3
    assert_equal "$(vim_place "set tags=$file" 'tag RING_SIZE')" ring.h:1
    assert_equal "$(vim_place "set tags=$file" 'tag tail')" ring.h:6
    assert_equal "$(vim_place "set tags=$file" 'tag handler_RESET')" ring.c:7
    assert_equal "$(vim_place "set tags=$file" 'tag in_dos_file')" dos.c:1
    assert_equal "$(vim_place "set tags=$file" 'tag caf')" dos.c:2
    assert_equal "$(vim_place "set tags=$file" 'tag mixed_line')" mixed.c:2
    assert_equal "$(vim_place "set tags=$file" 'tag after_cr')" mixed.c:4
    assert_equal "$(vim_place "set tags=$file" 'tag costly')" "$costly:1"
    assert_equal "$({
        vim_place "set tags=$file" 'tag head'
        vim_place "set tags=$file" 'tag head' tnext
    } | sort)" $'ring.h:3\nring.h:7'
done

# shellcheck disable=SC2016 # the backquotes are Markdown's
sed -n '/^```vim$/,/^```$/{/```/!p}' "$ROOT/docs/editors.md" >xref.vim
assert_equal "$(vim_place 'source xref.vim' 'Xref refs send_ring.head')" ring.c:5
assert_equal "$(vim_place 'source xref.vim' 'edit my\ src/ring.c' 'call cursor(5, 19)' \
    'call XrefHere("def")')" ring.h:3
