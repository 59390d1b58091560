# What the language server answers.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs python3 cmake

python3 -B "$ROOT/tests/lsp/answers.py"
