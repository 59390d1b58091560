# Neovim and Emacs, set up by the lines of docs/editors.md, in a folder that has no index yet.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs nvim emacs git

# manual LANGUAGE NUMBER: that block of the manual.
manual() {
    awk -v fence="\`\`\`$1" -v wanted="$2" '
        /^```/ { inside = $0 == fence && ++seen == wanted; next }
        inside' "$ROOT/docs/editors.md"
}

# drive COMMAND...: runs an editor in a new project, and gives what it printed.
drive() {
    rm -rf 'my project'
    put 'my project/b.c' 'void set(int mode) {}'
    put 'my project/a.c' <<'END'
#include <pthread.h>
void set(int mode);
static pthread_mutex_t lock;
void work(int fails)
{
    pthread_mutex_lock(&lock);
    /* é😀 */ set(1);
    if (fails)
        return;
    pthread_mutex_unlock(&lock);
}
END
    git init -q 'my project'
    (cd 'my project' && "$@" </dev/null) | tr -d '`'
    grep unsaved 'my project/a.c' || true
}

mkdir home
export HOME=$PWD/home
unset "${!XDG_@}"
expected='finding lock-imbalance:9
hover - &lock, taken in work() at a.c:6
definition b.c:1:6
finding lock-imbalance:10
silenced by /* rdmaxref: ignore lock-imbalance */'

blocks=2
nvim --clean --headless -c 'if !has("nvim-0.11") | cquit | endif' -c quit && blocks='1 2'
for block in $blocks; do
    manual lua "$block" >init.lua
    assert_equal "$(drive nvim -i NONE -n -u ../init.lua --headless -S "$ROOT/tests/lsp/neovim.lua")" \
        "$expected"
done

manual elisp 1 >init.el
assert_equal "$(drive emacs --batch -f package-initialize -l ../init.el -l "$ROOT/tests/lsp/emacs.el")" \
    "$expected"
