#!/bin/bash
# Wrapping a call, moving a function, renaming and adding targets to a pointer change no finding.
# tests/invariance/README.md says how to pick a family, a transformation and other seeds.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

needs python3
"$ROOT/tests/invariance/check" --program "$(command -v rdmaxref)"
