#!/usr/bin/env bash
# Lint on projects that nobody has configured, and what it says of code that it could not check.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

WRONG_ORDER='void hang_up(struct ibv_pd *pd, struct ibv_cq *cq) { ibv_destroy_cq(cq); ibv_destroy_cq(cq); }'
VERBS='#include <infiniband/verbs.h>'

# A transport behind a macro is switched on, or else reported.
put guarded/net.c '#ifdef USE_RDMA' "$VERBS" "$WRONG_ORDER" '#endif' 'int version(void) { return 1; }' \
    '#if 0' 'void old(void) { ibv_fork_init(); }' '#endif'
expect_status 1 rdmaxref lint guarded
assert_contains "$err" 'switched on what guards RDMA code: USE_RDMA'
assert_contains "$out" '[use-after-destroy]'
assert_contains "$err" 'checked 1 of 1 that uses RDMA'
expect_status 1 rdmaxref lint guarded --no-guess
assert_contains "$out" "are not checked: '#ifdef USE_RDMA' leaves it out [not-checked]"
assert_contains "$out" "Give '-- -DUSE_RDMA'"
assert_contains "$err" 'checked 0 of 1'
expect_status 1 rdmaxref lint guarded --rule byte-order -- -UUSE_RDMA
assert_contains "$out" '[not-checked]'

# What no compiler is given.
put mixed/main.c 'int main(void) { return 0; }'
put mixed/queue.cpp "$VERBS" 'struct Queue { ibv_cq *cq; void close() { ibv_destroy_cq(cq); } };'
put mixed/plain.cpp 'int answer() { return 42; }'
put mixed/lonely.h "$VERBS" 'static inline void close_cq(struct ibv_cq *cq) { ibv_destroy_cq(cq); }'
expect_status 1 rdmaxref lint mixed --quickfix
assert_equal "$out" "mixed/lonely.h:2:50: warning: 'ibv_destroy_cq' is not checked: no source that is compiled includes this header [not-checked]"

if ((EUID != 0)); then
    put locked/main.c 'int main(void) { return 0; }'
    mkdir -m 0 locked/net
    expect_status 1 rdmaxref lint locked
    assert_contains "$out" 'locked/net:1:1: warning: this cannot be read'
fi

put empty/types.c 'struct nothing { int here; };'
expect_error 'no function was checked' rdmaxref lint empty

# Autotools before configure.
put auto/configure.ac 'AC_INIT([auto], [1])'
put auto/src/version.h.in '#define MAJOR @MAJOR@'
put auto/src/net.c '#include "../config.h"' '#include "version.h"' '#if HAVE_STDIO_H' '#include <stdio.h>' \
    '#endif' "$VERBS" 'void hello(void) { fputs(PACKAGE_NAME, stderr); printf("%d", MAJOR + MAX_PEERS); }' \
    'void stop(struct ibv_cq *cq) { ibv_destroy_cq(cq); }' \
    '#ifdef HAVE_XRCD' 'void a(struct ibv_xrcd *x) { ibv_close_xrcd(x); }' '#endif'
expect_status 0 rdmaxref lint auto
assert_contains "$err" 'standing in for ../config.h, version.h'
assert_contains "$err" 'checked 2 of 2'

# A missing header costs only what needs it.
put gpu/net.c "$VERBS" '#include <no_such_gpu.h>' \
    'struct link { gpu_stream_t stream; struct gpu_props props; struct ibv_cq *cq; };' \
    'void stop(struct link *link, int kind)' '{' '    gpu_event_t *event = gpu_event(GPU_DEFAULT);' \
    '    switch (kind) { case GPU_FAST: gpu_wait(event, link->props.major); }' \
    '    ibv_destroy_cq(link->cq);' '    ibv_destroy_cq(link->cq);' '}'
expect_status 1 rdmaxref lint gpu --json
assert_equal "$(jq -r '"\(.line) \(.rule)"' <<<"$out")" $'2 parse-error\n9 use-after-destroy'

# Commands that gcc accepts, and the errors that they ask for.
put built/pch/all.h '#define FORCED 1'
put built/build/all.h.gch 'not for clang'
put built/a.c '#include <omp.h>' '#if !(__SSE4_2__ || !__x86_64__) || !_OPENMP || !FORCED || LEVEL != 2' \
    '#error flags' '#endif' '_Static_assert(sizeof(PRICE) == 2 && __STDC_VERSION__ == 201112, "");' \
    'struct in { int x; }; struct out { struct in; };' 'int x(struct out *o) { return o->x; }'
put built/b.c 'struct ops { int (*run)(int); };' 'static int run(long *a) { return !a; }' \
    'struct ops ops = {run};'
jq -n --arg dir "$PWD/built/build" '[
    {directory: $dir, file: "../a.c", command: "gcc -I. -include all.h -march=corei7 -fopenmp -fplan9-extensions --std=gnu11 --define-macro LEVEL=2 -DPRICE=\\\"\\$$\\\" -c ../a.c"},
    {directory: $dir, file: "../b.c", command: "gcc -Werror=incompatible-pointer-types -c ../b.c"}]' \
    >built/compile_commands.json
expect_status 1 rdmaxref lint built --json
assert_equal "$(jq -r '"\(.path):\(.line) \(.rule)"' <<<"$out")" 'b.c:3 parse-error'
assert_contains "$err" 'in 2 functions'

# Two programs with a struct of one name.
LINK='struct link { struct ibv_cq *cq; };'
put two/a.c "$VERBS" "$LINK" 'void a_close(struct link *l) { ibv_destroy_cq(l->cq); }'
put two/b.c "$VERBS" "$LINK" \
    'int b_open(struct link *l, struct ibv_context *c, int wanted)' \
    '{ if (wanted && !(l->cq = ibv_create_cq(c, 1, 0, 0, 0))) return -1; return 0; }'
expect_status 0 rdmaxref lint two

# A constant that stands in for one file's missing header says nothing about the real one.
put vendored/old.c '#include <absent/driver.h>' 'int probe(void) { return ibv_fork_init(); }' \
    'int is_datagram(int type) { switch (type) { case IBV_QPT_UD: return 1; } return 0; }'
put vendored/net.c "$VERBS" 'struct ibv_qp *qp;' 'int start(struct ibv_pd *pd)' '{' \
    '    struct ibv_qp_init_attr wanted = {.qp_type = IBV_QPT_UD};' \
    '    struct ibv_qp_attr attr = {.qp_state = IBV_QPS_INIT};' \
    '    int mask = IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT;' \
    '    return !(qp = ibv_create_qp(pd, &wanted)) || ibv_modify_qp(qp, &attr, mask);' '}'
expect_status 1 rdmaxref lint vendored
assert_contains "$out" 'lacks IBV_QP_QKEY for moving a UD QP to INIT'

# The reports of CI services.
put twice/net.c "$VERBS" 'void f(struct ibv_cq *a)' '{' '    ibv_resize_cq(a, 8);' \
    '    ibv_resize_cq(a, 8);' '}'
expect_status 1 rdmaxref lint twice --gitlab
assert_equal "$(jq -c '[(map(.fingerprint) | unique | length), .[0].location]' <<<"$out")" \
    '[2,{"path":"twice/net.c","lines":{"begin":4}}]'
expect_status 1 rdmaxref lint twice --sarif
assert_equal "$(jq -c '.runs[0].results | [.[0].locations[0].physicalLocation.region,
    (map(.partialFingerprints.primaryLocationLineHash) | unique | length)]' <<<"$out")" \
    '[{"startLine":4,"startColumn":5,"endLine":4,"endColumn":25},2]'

needs cmake make
put option/CMakeLists.txt 'cmake_minimum_required(VERSION 3.14)' 'project(p C)' 'add_executable(p main.c)'
put option/main.c 'int main(void) { return 0; }'
put option/rdma.c "$VERBS" "$WRONG_ORDER"
expect_status 1 rdmaxref lint option
assert_contains "$err" 'the build leaves out rdma.c'
assert_contains "$out" '[use-after-destroy]'
expect_status 0 rdmaxref index --quiet --db option.db option
expect_status 1 rdmaxref lint --db option.db
assert_contains "$out" 'CMake leaves this file out with its default options [not-checked]'

put option/CMakeLists.txt 'project(p NONE)' 'message(WARNING "pandoc not found")' \
    'message(FATAL_ERROR "libfoo is needed")'
expect_status 1 rdmaxref lint option
assert_contains "$err" 'libfoo is needed'
assert_lacks "$err" 'failed.log'
assert_contains "$err" 'the flags are guessed'
assert_contains "$out" '[use-after-destroy]'

# A source that a test links with a mock still calls the real function.
put mocked/CMakeLists.txt 'cmake_minimum_required(VERSION 3.10)' 'project(p C)' \
    'add_library(net src/close.c src/queue.c)' 'add_executable(check src/close.c tests/mock.c)'
put mocked/src/queue.c "$VERBS" 'void queue_free(struct ibv_cq *cq) { ibv_destroy_cq(cq); }'
put mocked/src/close.c "$VERBS" 'void queue_free(struct ibv_cq *cq);' \
    'void stop(struct ibv_cq *cq) { queue_free(cq); ibv_destroy_cq(cq); }'
put mocked/tests/mock.c 'struct ibv_cq;' 'void queue_free(struct ibv_cq *cq) {}'
expect_status 1 rdmaxref lint mocked
assert_contains "$out" '[use-after-destroy]'

# A header's inline variant is read too, and a loader is not switched off.
put variants/CMakeLists.txt 'project(v C)' 'add_library(v net.c)'
put variants/choice.h '#define LOAD_VERBS'
put variants/wrap.h "$VERBS" '#ifdef LOAD_VERBS' 'int close_cq(struct ibv_cq *cq);' '#else' \
    'static inline int close_cq(struct ibv_cq *cq) { ibv_destroy_cq(cq); return cq->cqe; }' '#endif'
put variants/net.c '#include <dlfcn.h>' '#include "choice.h"' '#include "wrap.h"' '#ifdef LINK_VERBS' \
    'int drop(struct ibv_pd *pd) { return ibv_dealloc_pd(pd); }' '#else' \
    'void *find(void *library) { return dlsym(library, "ibv_dealloc_pd"); }' '#endif'
expect_status 1 rdmaxref lint variants --quickfix
assert_contains "$out" "wrap.h:5:"
assert_contains "$out" "[use-after-destroy]"
assert_contains "$out" "'#ifdef LINK_VERBS' leaves it out"
