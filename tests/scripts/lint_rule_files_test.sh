#!/usr/bin/env bash
# A team's own rules, mistakes in them, and the reference that is made from ours.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs jq

assert_equal "$(rdmaxref lint --no-config --list-rules --markdown)" "$(<"$ROOT/docs/rules.md")"
assert_equal "$(rdmaxref lint --list-rules --json |
    jq -r 'select(.contract and .wrong and .right and (.severity != "note" or .off_because) | not).rule')" ""

put poll.c <<'END'
#include <pthread.h>
#include <unistd.h>
void wait_a_little(void) { usleep(10); }
void rest(void) { wait_a_little(); }
void nap(void) { wait_a_little(); }
void poll_once(pthread_spinlock_t *lock)
{
    pthread_spin_lock(lock);
    wait_a_little();
    pthread_spin_unlock(lock);
    wait_a_little();
}
END
awk '/^```/ { if (inside) exit; inside = 1; next } inside' "$ROOT/docs/writing-rules.md" >team.yaml
expect_status 0 rdmaxref lint poll.c
expect_status 1 rdmaxref lint --quickfix --rules team.yaml poll.c
assert_equal "$out" "poll.c:9:5: warning: 'wait_a_little' blocks, but is called under the spinlock 'lock' [blocking-under-spinlock]"
put .rdmaxref.yaml 'rule_files: [team.yaml]'
expect_status 1 rdmaxref lint poll.c
expect_status 1 rdmaxref lint --rules team.yaml --rules . poll.c
rm .rdmaxref.yaml

# refused MESSAGE LINE...
refused() {
    put wrong.yaml "${@:2}"
    expect_error "wrong.yaml:$1" rdmaxref lint --list-rules --rules wrong.yaml
}
rule=('rules:' '  - id: mine' '    summary: mine')
refused "2: YAML allows no tab here" 'rules:' $'\t- id: mine'
refused "4: unknown checker 'context'" "${rule[@]}" '    checker: context'
refused "5: say what is forbidden" "${rule[@]}" '    checker: calling-context' '    settings: {under: [spinlock]}'
refused "5:" "${rule[@]}" '    checker: lock-order' '    settings: {kinds: [spin]}'
refused "2: the rule 'double-lock' is already defined" 'rules:' '  - {id: double-lock, summary: s, checker: lock-order}'
refused "2: unknown table 'sleepers'" 'tables:' '  sleepers:' '    - my_wait'
refused "3: 'has_bits' goes with" 'tables:' '  sleeping:' '    - {names: [my_wait], arg: 1}'
