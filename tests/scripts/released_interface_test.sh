# Every command, flag, exit status, JSON field and rule of the release 07e3090 is still there.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs jq

"$ROOT/tests/version1/interface" >today.txt
assert_equal "$(grep -vxFf today.txt "$ROOT/tests/version1/interface.txt" || true)" ''
