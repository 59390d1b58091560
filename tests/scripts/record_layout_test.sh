# Members lie where the compiler puts them, and wide or deep structs cost no more than their text.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs gcc

put shapes/shapes.c <<'END'
typedef int loose __attribute__((aligned(1)));
typedef short wide __attribute__((aligned(16)));
struct plain { char a; long double b; short c[3]; int last; };
struct bits { char a; int b : 20, c : 20; short d : 9; long e : 40; char last; };
struct gaps { char a; int : 0; char b; int : 3; char last; };
struct nested { char a; union { int b; struct { char c; long last; }; }; };
struct flexible { char a; long last[]; };
struct typed { char a; loose b; wide c; char last; };
struct __attribute__((packed)) packed { char a; int last; };
struct __attribute__((packed)) packed_bits { char a : 7; int b : 30; wide last; };
struct one_packed { char a; int last __attribute__((packed)); long b; };
struct aligned { char a; _Alignas(4) char last; long b; };
#pragma pack(2)
struct pragma { char a; long last; };
END
rdmaxref index --quiet shapes
names=(plain bits gaps nested flexible typed packed packed_bits one_packed aligned pragma)
{
    echo '#include "shapes/shapes.c"'
    for name in "${names[@]}"; do
        offset=$(rdmaxref ir "struct $name" | awk '$2 == "last:" { print $1 }')
        echo "_Static_assert(__builtin_offsetof(struct $name, last) == $offset, \"$name\");"
    done
} >check.c
gcc -fsyntax-only check.c

mkdir large
{
    echo 'struct s0 { char a; };'
    for i in {1..40}; do echo "struct s$i { struct s$((i - 1)) a, b; };"; done
    for i in {1..40}; do echo "struct p$i { struct s$((i - 1)) a, b; } __attribute__((packed));"; done
    echo "struct wide { $(seq -f 'int m%g;' 20000) };"
} >large/large.c
rdmaxref index --quiet --strict --db large.db large
assert_contains "$(rdmaxref ir --db large.db 'struct s40')" "$((1 << 39))  b:"
assert_contains "$(rdmaxref ir --db large.db 'struct wide')" '79996  m20000:'
