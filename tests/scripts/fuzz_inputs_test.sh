# Every input that once crashed a fuzzer, and each fuzzer's seeds.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

for source in "$ROOT"/tests/fuzz/*_fuzz.c; do
    name=$(basename "$source" _fuzz.c)
    "$BUILD/tests/fuzz/${name}_replay" "$ROOT/tests/fuzz/inputs/$name"/*
done
