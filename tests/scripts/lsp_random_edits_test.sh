# After random edits, the language server answers as a fresh index does.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs python3

python3 -B "$ROOT/tests/lsp/random_edits.py" --edits 1000 --every 100
