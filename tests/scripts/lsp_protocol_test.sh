# The language server's framing, errors, encodings and URIs.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs python3

python3 -B "$ROOT/tests/lsp/protocol.py"
