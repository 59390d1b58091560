#!/usr/bin/env bash
# `lint --since` shows a new fault and no old one, wherever git keeps it and however it is saved.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs jq git iconv
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid

# faulty NAME...: a source in which each of these functions returns with its lock.
faulty() {
    local name
    printf '%s\n' '#include <pthread.h>' 'extern pthread_mutex_t lock;'
    for name; do
        printf '%s\n' "int $name(int is_full)" '{' '    pthread_mutex_lock(&lock);' '    if (is_full)' \
            '        return -1;' '    pthread_mutex_unlock(&lock);' '    return 0;' '}'
    done
}
commit() {
    git init -q "$1" && git -C "$1" add . 2>/dev/null && git -C "$1" commit -qm change
}
# expect_new FUNCTIONS ARGUMENT...
expect_new() {
    expect_status 1 rdmaxref lint --json "${@:2}"
    assert_equal "$(jq -r .function <<<"$out" | paste -sd ' ')" "$1"
}

plain() { cat; }
utf16() { iconv -t UTF-16; }
doubled_cr() { sed 's/$/\r\r/'; }
lone_cr() { tr '\n' '\r'; }
for form in plain utf16 doubled_cr lone_cr; do
    faulty old older oldest | $form | put $form/a.c
    put $form/.gitattributes '*.c -diff'
    commit $form
    expect_status 0 rdmaxref lint $form --since HEAD
    faulty old older oldest new | $form >$form/a.c
    expect_new new $form --since HEAD
done
GIT_DIFF_OPTS=-u99 expect_new new plain --since HEAD
git -C plain mv a.c renamed.c
expect_new new plain --since HEAD

# Submodules: edited, committed, and new as a whole.
faulty old_inner | put top/inner/a.c
faulty old_outer | put top/a.c
commit top/inner
put top/.gitmodules '[submodule "inner"]' 'path = inner' 'url = ./inner' 'ignore = all'
commit top
expect_status 0 rdmaxref lint top --since HEAD
faulty old_inner new >top/inner/a.c
expect_new new top --since HEAD
commit top/inner
expect_new new top --since HEAD
faulty added | put top/second/a.c
commit top/second
expect_new 'new added' top --since HEAD

# A new folder, on an existing index.
faulty old | put grown/src/a.c
commit grown
rdmaxref index --quiet --db grown.db grown
faulty new | put grown/extra/b.c
git -C grown add .
expect_new new --db grown.db --since HEAD
commit grown

# A hook of a linked worktree has GIT_DIR, and not GIT_WORK_TREE.
git -C grown worktree add -q ../linked
faulty old new_in_hook >linked/src/a.c
(cd linked && GIT_DIR=$(git rev-parse --absolute-git-dir) expect_new new_in_hook src --since HEAD)

# A repository that only the environment names.
faulty old | put apart/a.c
commit apart
mv apart/.git apart.git
faulty old new >apart/a.c
GIT_DIR=apart.git GIT_WORK_TREE=apart expect_new new apart --since HEAD

# A revision that one of two trees lacks.
git -C grown tag start HEAD~
rdmaxref index --quiet --db two.db grown plain
expect_error "--tree chooses" rdmaxref lint --db two.db --since start
expect_new new --db two.db --since start --tree grown

# A changed file that the build leaves out is named.
faulty old | put listed/a.c
put listed/compile_commands.json '[{"directory": ".", "file": "a.c", "command": "cc -c a.c"}]'
commit listed
faulty new >listed/b.c
expect_status 0 rdmaxref lint listed --since HEAD
assert_contains "$err" "not checked: 1, first $PWD/listed/b.c"

# Nor does a baseline's entry for one file excuse another.
faulty post | put base/src/a.c
(
    cd base
    rdmaxref lint . --write-baseline - >accepted.json
    faulty post >src/b.c
    expect_new post src/b.c --baseline accepted.json
    expect_status 0 rdmaxref lint src/a.c --baseline accepted.json
    cd src
    expect_new post b.c --baseline ../accepted.json
    expect_status 0 rdmaxref lint a.c --baseline ../accepted.json
    rm a.c
    expect_status 0 rdmaxref lint b.c --baseline ../accepted.json
)

# Code that is not checked counts wherever it is edited, and is only named otherwise.
put gaps/net.c '#include <infiniband/verbs.h>' 'int depth = 1;' '' '#ifdef USE_RDMA' \
    'int stop(struct ibv_cq *cq)' '{' '    ibv_destroy_cq(cq);' '' '' '    return 0;' '}' '#endif' \
    'int main(void) { return 0; }'
commit gaps
sed -i 's/depth = 1/depth = 2/' gaps/net.c
expect_status 0 rdmaxref lint gaps --no-guess --since HEAD
assert_contains "$err" 'unchanged pieces of RDMA code that are not checked: 1, first in net.c'
sed -i 's/^    return 0/    return 1/' gaps/net.c
expect_status 1 rdmaxref lint gaps --no-guess --since HEAD
assert_contains "$out" '[not-checked]'
