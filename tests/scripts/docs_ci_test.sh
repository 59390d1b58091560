#!/usr/bin/env bash
# The steps of docs/ci.md that run lint, on a first commit and on a change that adds a fault.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs jq git
export HOME=$PWD GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid

github=$(sed -n '/name: Lint$/,/- uses:/s/^          //p' "$ROOT/docs/ci.md")
gitlab=$(sed -n '/^  script:/,/^  artifacts:/s/^    - //p' "$ROOT/docs/ci.md" | sed "s|/tmp/|$PWD/|g")
commit_fault() {
    echo "void $1(struct ibv_pd *pd) { ibv_dealloc_pd(pd); ibv_dealloc_pd(pd); }" >>net.c
    git add net.c && git commit -qm change
}

put project/net.c '#include <infiniband/verbs.h>'
cd project || exit
git init -q
commit_fault old
GITHUB_WORKSPACE=$PWD expect_status 1 sh -ec "$github"
assert_equal "$(jq -r '.runs[0].results[].ruleId' rdmaxref.sarif)" use-after-destroy
expect_status 0 bash -ec "$gitlab"
assert_equal "$(jq length gl-code-quality-report.json)" 1

base=$(git rev-parse HEAD)
commit_fault new
CI_MERGE_REQUEST_DIFF_BASE_SHA=$base expect_status 1 bash -ec "$gitlab"
assert_contains "$out" 'net.c:3:'
assert_lacks "$out" 'net.c:2:'
assert_equal "$(jq length gl-code-quality-report.json)" 2
