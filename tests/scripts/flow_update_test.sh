#!/bin/bash
# After each of a series of random edits, the updated analysis must equal a fresh one that ran on
# another number of threads. FIRST_SEED and SEEDS choose other series.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

FILES=4
PER_FILE=4
FUNCTIONS=$((FILES * PER_FILE))

write_header() {
    local size=$((RANDOM % 5 + 1))
    cat <<END
#include <pthread.h>
struct conn { char pad[$size]; pthread_mutex_t lock; int state; int (*hook)(struct conn *, int); };
extern pthread_mutex_t outer, inner;
extern const int limit;
void mark(int value, struct conn *conn);
static inline int scaled(int x) { return x * $size; }
END
    for ((i = 0; i < FUNCTIONS; i++)); do echo "int f$i(struct conn *c, int n);"; done
}

write_statement() {
    local callee=f$((RANDOM % FUNCTIONS)) number=$((RANDOM % 9))
    case $((RANDOM % 13)) in
    0) echo "$callee(c, $number);" ;;
    1) echo "n = $callee(c, n);" ;;
    2) echo "pthread_mutex_lock(&c->lock); $callee(c, n); pthread_mutex_unlock(&c->lock);" ;;
    3) echo "pthread_mutex_lock(&outer); $callee(c, $number); pthread_mutex_unlock(&outer);" ;;
    4) echo "pthread_mutex_lock(&inner);" ;;
    5) echo "pthread_mutex_unlock(&inner);" ;;
    6) echo "c->hook = $callee;" ;;
    7) echo "n = c->hook(c, $number);" ;;
    8) echo "if (n > $number) return $number;" ;;
    9) echo "c->state = $number;" ;;
    10) echo "n = scaled(n & $number);" ;;
    11) echo "n = limit;" ;;
    *) echo "helper(c, $number);" ;;
    esac
}

write_file() {
    local function
    echo '#include "all.h"'
    (($1 > 0)) || echo "const int limit = $((RANDOM % 50));"
    ((RANDOM % 2)) || echo
    echo "static void helper(struct conn *c, int n) { mark(n, c); }"
    for ((function = $1 * PER_FILE; function < ($1 + 1) * PER_FILE; function++)); do
        echo "int f$function(struct conn *c, int n) {"
        write_statement
        write_statement
        echo "mark(n, c); return n; }"
    done
}

edit() {
    local file=$((RANDOM % FILES))
    case $((RANDOM % 8)) in
    0) write_header >tree/all.h ;;
    1) ((file == 0)) || rm -f "tree/$file.c" ;;
    2) if [[ -e tree/main.c ]]; then rm tree/main.c; else write_main; fi ;;
    3) [[ ! -e tree/$file.c ]] || sed -i 1G "tree/$file.c" ;;
    *) write_file $file >"tree/$file.c" ;;
    esac
}

write_main() {
    put tree/main.c '#include "all.h"' "int main(void) { static struct conn c; return f1(&c, 3); }"
}

dump() {
    local table
    rdmaxref caller-info --db "$1" --json --tree tree
    for table in site target holding acquisition lock_order imprecise inherited site_facts; do
        rdmaxref sql --db "$1" --json "SELECT * FROM $table" | sort || true
    done
}

first=${FIRST_SEED:-1}
for ((seed = first; seed < first + ${SEEDS:-2}; seed++)); do
    RANDOM=$seed
    rm -rf tree ./*.db*
    mkdir tree
    write_header >tree/all.h
    for ((file = 0; file < FILES; file++)); do write_file $file >"tree/$file.c"; done
    rdmaxref index --db updated.db --strict tree 2>/dev/null
    for ((step = 0; step < 12; step++)); do
        edit
        rdmaxref index --db updated.db --strict -j 3 2>/dev/null
        rm -rf fresh.db*
        cp updated.db fresh.db
        rdmaxref analyze --db fresh.db --fresh -j 1
        dump updated.db >updated.txt
        dump fresh.db >fresh.txt
        grep -q LOCK fresh.txt || fail "seed $seed, step $step: no locks to compare"
        diff fresh.txt updated.txt >differences || fail "seed $seed, step $step: $(head -6 differences)"
    done
done
