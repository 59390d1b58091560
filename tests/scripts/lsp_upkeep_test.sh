# The language server follows edits, saves and changes from outside.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs python3 git

python3 -B "$ROOT/tests/lsp/upkeep.py"
