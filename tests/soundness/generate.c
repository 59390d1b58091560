/* Prints a random C program for a seed: arithmetic in all widths, branches, loops, switches, jumps,
 * records, pointers that alias, calls, function pointers and mutexes, with probes in between.
 *
 * With -fwrapv its behaviour is defined: divisors and shift counts are masked, pointers are never
 * NULL where they are followed, no local outlives its function, and a call stands alone in its
 * statement. Every loop and function has a probe, and the probes end a run that goes on too long.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "random.h"

enum {
    FUNCTIONS = 9,
    VARIABLES = 7,
    MAX_NESTING = 3,
};

static unsigned function, labels, loop_depth;

static void emit(const char *pattern, unsigned depth);

static const char *any_type(void)
{
    return PICK("int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "int32_t", "uint32_t",
                "int64_t", "uint64_t", "_Bool");
}

static const char *any_constant(void)
{
    if (below(4))
        return PICK("0", "0", "1", "1", "2", "3", "4", "5", "7", "8", "10", "(-1)", "(-22)");
    return PICK("127", "128", "255", "256", "0xf0", "32767", "65535", "0x7fffffff", "0x80000000U",
                "0xffffffffU", "(-128)", "(-0x7fffffff - 1)", "0x7fffffffffffffffL", "(-4095L)",
                "0xffffffffffffffffUL", "0x100000000L");
}

static const char *any_lvalue(void)
{
    if (below(5) < 3)
        return "$v";
    return PICK("$r->a", "$r->a", "$r->a", "$r->b", "$r->c", "$r->low", "$r->high", "$r->in.x",
                "$r->in.y", "$r->word", "$r->bytes[1]", "$r->list[1]", "$r->list[$v & 3]", "*out",
                "*ip", "*ip", "cell", "cell", "global", "array[2]", "array[$v & 3]", "own.a",
                "own.b");
}

/* No divisor is 1: gcc turns `a - b / c` into `a + b / -c`, which traps for the least b. */
static const char *any_expression(unsigned depth)
{
    if (!depth || !below(4))
        return PICK("$l", "$l", "$k");
    return PICK("($e + $e)", "($e + $k)", "($e - $e)", "($e * $e)", "($e * $k)", "($e & $e)",
                "($e & $k)", "($e | $e)", "($e | $k)", "($e ^ $e)", "($e / (($e & 15) + 2))",
                "($e % (($e & 15) + 2))", "($e / -3)", "($e % 10)", "((uint32_t)$e << ($e & 31))",
                "((uint64_t)$e << 3)", "($e >> ($e & 15))", "($e >> 2)", "(-$e)", "(~(long)$e)",
                "(($t)$e)", "(($t)$e)", "($c)", "($c ? $e : $e)", "table[$e & 3]");
}

static const char *any_condition(unsigned depth)
{
    if (depth && !below(4))
        return PICK("($c && $c)", "($c || $c)", "!($c)");
    return PICK("$l $o $k", "$v $o $k", "$v $o $k", "$l $o $l", "$e $o $e", "$v", "!$v", "$l & $k",
                "($t)$v $o $k", "$v + $k $o $k", "p == q", "($v & $k) == $k");
}

static const char *any_call(void)
{
    return PICK("$v = $f($e, $e, $r, $i);\n", "$v = $f($k, $k, $r, $i);\nsee_int(__LINE__, $l);\n",
                "if ($f($v, $k, $r, &cell)) {\n$p} else {\nsee_int(__LINE__, cell);\n}\n",
                "$v = fetch($e, $i);\n", "if (!fetch($v, &cell))\nsee_int(__LINE__, cell);\n",
                "$v = clamp($e, $k, $e);\n", "put($r, $e);\n", "op = $f;\n", "$r->op = $f;\n",
                "$v = op($e, $k, $r, $i);\n", "if (q->op)\n$v = q->op($k, $e, $r, $i);\n",
                "own.in = pair($e, $k);\n", "disturb();\n",
                "if (__builtin_mul_overflow($e + 0, $v + 0, $i))\n$p",
                "if (!__builtin_sub_overflow($v + 0, $k, &cell))\nsee_int(__LINE__, cell);\n",
                "$v = __builtin_bswap32($e);\n", "$v = input();\n", "$l = input();\n",
                "q = choose($v, $r, $r);\n");
}

static const char *any_locking(void)
{
    return PICK("pthread_mutex_lock($M);\n$bpthread_mutex_unlock($N);\n$p",
                "pthread_mutex_lock($M);\n$bpthread_mutex_unlock($N);\n$p",
                "if (v1)\npthread_mutex_lock($M);\n$bif (v1)\npthread_mutex_unlock($N);\n$p",
                "if (!pthread_mutex_trylock($M)) {\n$bpthread_mutex_unlock($N);\n}\n",
                "if (take($M, $v) == 0) {\n$bgive($N);\n}\n$p",
                "pthread_mutex_unlock($M);\n$ppthread_mutex_lock($N);\n",
                "pthread_mutex_lock($M);\n$p", "pthread_mutex_unlock($M);\n$p", "mutex = $M;\n");
}

static const char *any_control(void)
{
    if (loop_depth && !below(4))
        return PICK("if ($c)\nbreak;\n", "if ($c)\ncontinue;\n");
    return PICK("if ($c) {\n$b}\n", "if ($c) {\n$b} else {\n$b}\n", "if ($c) {\n$b} else {\n$b}\n",
                "for ($V = $k; $W < $k; $W++) {\nsee_signed(__LINE__, $W);\n$x$B}\n$p",
                "for ($V = $e; $W > 0; $W -= 2) {\nsee_signed(__LINE__, $W);\n$x$B}\n$p",
                "while ($c) {\n$p$x$B}\n", "do {\n$p$x$B} while ($c);\n",
                "switch ((long)$e) {\ncase 0:\n$bbreak;\ncase 1:\ncase -1:\n$bcase 3 ... 7:\n$b"
                "break;\ndefault:\n$b}\n",
                "switch ($V + 0) {\ncase 2:\ncase 5:\nsee_signed(__LINE__, $W);\nbreak;\ndefault:\n"
                "see_signed(__LINE__, $W);\n}\n",
                "if ($c && input() % 2)\nreturn $k;\n", "if ($c)\ngoto done;\n",
                "if ($V $o v0)\nsee_signed(__LINE__, $W - v0);\n",
                "if ($c && input() % 2) {\n$pgoto $j;\n}\n");
}

/* Something is known, then perhaps changed by another way, then looked at. */
static const char *any_trap(void)
{
    return PICK(
        "$A = $k;\n$a = $e;\nsee_int(__LINE__, $Z);\n",
        "$A = $k;\n$a = $k;\n$a = $k;\nsee_int(__LINE__, $Z);\n",
        "$A = $k;\n$ssee_int(__LINE__, $Z);\n",
        "if ($A $o $k) {\n$a = $e;\n$ssee_int(__LINE__, $Z);\n}\n",
        "$A = $k;\nwhile (input() % 4) {\nsee_int(__LINE__, $Z);\n$a = $a + 1;\n}\n",
        "$V = $k;\nwhile (input() % 8) {\nsee_signed(__LINE__, $W);\n$W = ($W * 3 + $k) & 63;\n}\n",
        "ip = input() & 1 ? $i : $i;\nq = input() & 1 ? $r : $r;\n",
        "mutex = input() & 1 ? &m1 : &m2;\npthread_mutex_lock(&m2);\n"
        "pthread_mutex_unlock(mutex);\n$ppthread_mutex_unlock(&m2);\n",
        "pthread_mutex_lock(&g1.lock);\ngive(&$r->lock);\n$pgive(&g1.lock);\n");
}

static const char *any_statement(unsigned depth)
{
    unsigned kind = below(20);
    if (!below(4))
        return any_trap();
    if (kind < 5)
        return PICK("$l = $e;\n", "$l = $k;\n", "$l = $k;\n", "$v += $e;\n", "$v |= $k;\n",
                    "$l &= $e;\n", "$v = $W + 1;\n");
    if (kind < 9)
        return "$p";
    if (kind < 11)
        return PICK("q = $r;\n", "ip = $i;\n", "$r->next = $g;\n", "own = *$r;\n",
                    "$r->in = $r->in;\n", "memset(&$r->in, 0, sizeof(struct inner));\n",
                    "memset(array, 0, sizeof array);\n",
                    "memmove(array, $r->list, sizeof array);\n", "q = OWNER(&$r->in);\n",
                    "ip = array + ($v & 3);\n", "*(uint8_t *)ip = $e;\n", "keep(&global);\n");
    if (kind < 14)
        return any_call();
    if (!depth)
        return "$p";
    return kind < 16 ? any_locking() : any_control();
}

static void emit_block(unsigned depth, unsigned length)
{
    for (unsigned i = 0; i < length; i++) {
        if (labels < 2 && !below(12))
            printf("l%u:;\n", labels++);
        emit(any_statement(depth), depth);
    }
}

static const char *any_alias(void)
{
    return PICK("p->a", "p->a", "q->a", "q->a", "g0.a", "own.a", "p->next->a", "*out", "*ip", "*ip",
                "cell", "global", "array[2]");
}

/* $M, $V and $A choose a mutex, a variable and some memory; $N, $W and $Z repeat the pattern's
 * choice. */
struct repeats {
    const char *mutex, *memory;
    unsigned variable;
};

static void expand(char code, unsigned depth, struct repeats *repeats)
{
    unsigned less = depth ? depth - 1 : 0;
    if (code == 'M')
        repeats->mutex =
            PICK("&m0", "&m0", "&m1", "&m2", "&g0.lock", "&p->lock", "&q->lock", "mutex");
    if (code == 'V')
        repeats->variable = below(VARIABLES);
    switch (code) {
    case 'M':
    case 'N':
        fputs(repeats->mutex, stdout);
        break;
    case 'V':
    case 'W':
        printf("v%u", repeats->variable);
        break;
    case 'A':
        fputs(repeats->memory = any_alias(), stdout);
        break;
    case 'Z':
        fputs(repeats->memory, stdout);
        break;
    case 'a':
        fputs(any_alias(), stdout);
        break;
    case 's':
        emit(any_call(), 1);
        break;
    case 'v':
        printf("v%u", below(VARIABLES));
        break;
    case 'f': /* now and then a recursion */
        printf("f%u", function && below(12) ? below(function) : below(2));
        break;
    case 'x':
        fputs(below(8) ? "if (input() % 8 == 3)\nbreak;\n" : "", stdout);
        break;
    case 'j':
        printf("l%u", below(2));
        break;
    case 'b':
    case 'B':
        loop_depth += code == 'B';
        emit_block(less, 1 + below(4));
        loop_depth -= code == 'B';
        break;
    case 'e':
        emit(any_expression(depth > 2 ? 2 : depth), less > 1 ? 1 : less);
        break;
    case 'c':
        emit(any_condition(depth), less > 1 ? 1 : less);
        break;
    case 'l':
        emit(any_lvalue(), 0);
        break;
    case 'p':
        emit(PICK("see_signed(__LINE__, $l);\n", "see_unsigned(__LINE__, $l);\n",
                  "see_int(__LINE__, $l);\n", "see_signed(__LINE__, $v);\n",
                  "see_signed(__LINE__, $e);\n", "see_unsigned(__LINE__, $e);\n",
                  "see_int(__LINE__, $e);\n", "see_record(__LINE__, $r);\n",
                  "see_pointer(__LINE__, $c ? ip : NULL);\n"),
             2);
        break;
    case 'r':
        emit(PICK("p", "p", "q", "q", "(&own)", "$g", "p->next"), 0);
        break;
    case 'g':
        fputs(PICK("(&g0)", "(&g1)"), stdout);
        break;
    case 'i':
        emit(PICK("&cell", "&cell", "out", "ip", "&global", "&$r->a", "&array[2]"), 0);
        break;
    case 'o':
        fputs(PICK("<", "<=", ">", ">=", "==", "!="), stdout);
        break;
    default:
        fputs(code == 't' ? any_type() : any_constant(), stdout);
    }
}

/* Prints the pattern, with something random for each `$` and its letter. */
static void emit(const char *pattern, unsigned depth)
{
    struct repeats repeats = {"&m0", "cell", below(VARIABLES)};
    for (; *pattern; pattern++) {
        if (*pattern == '$')
            expand(*++pattern, depth, &repeats);
        else
            putchar(*pattern);
    }
}

static const char PRELUDE[] =
    "#include <stddef.h>\n#include \"probes.h\"\n"
    "#define OWNER(part) ((struct record *)((char *)(part) - offsetof(struct record, in)))\n"
    "typedef int32_t function(int32_t, uint8_t, struct record *, int32_t *);\n"
    "static function f0, f1;\n"
    "pthread_mutex_t m0, m1, m2;\n"
    "struct record g0 = {.next = &g1}, g1 = {.next = &g0};\n"
    "static int32_t global;\n"
    "static const $t table[4] = {$k, $k, $k};\n"
    "static inline $t clamp($t x, $t low, $t high)\n{\nreturn x < low ? low : x > high ? high : "
    "x;\n}\n"
    "static inline void put(struct record *to, $t x)\n{\nif (x $o $k)\nto->a = x;\n}\n"
    "static inline struct inner pair($t x, $t y)\n{\nreturn (struct inner){x, y};\n}\n"
    "static struct record *choose($t x, struct record *a, struct record *b)\n{\n"
    "return x $o $k ? a : b;\n}\n"
    "static int fetch($t x, int32_t *to)\n{\nif (x $o $k)\nreturn -22;\n*to = x & $k;\nreturn "
    "0;\n}\n"
    "static int take(pthread_mutex_t *m, $t x)\n{\nif (x $o $k)\nreturn -4;\n"
    "pthread_mutex_lock(m);\nreturn 0;\n}\n"
    "static void give(pthread_mutex_t *m)\n{\npthread_mutex_unlock(m);\n}\n";

static void emit_function(void)
{
    bool is_small = !below(3);
    printf("static %sint32_t f%u(int32_t v0, uint8_t v1, struct record *p, int32_t *out)\n{\n",
           is_small && function > 1 ? "inline " : "", function);
    for (unsigned i = 2; i < VARIABLES; i++) {
        printf("%s v%u = ", any_type(), i);
        emit(PICK("$k;\n", "input() & 7;\n", "input() % 3;\n", "input();\n", "v0;\n",
                  "input() & 1 ? $k : $k;\n"),
             0);
    }
    emit("int32_t cell = $k, array[4] = {$k, $k}, *ip = &cell;\n"
         "struct record own = {.a = $k, .next = &g0}, *q = p;\n"
         "pthread_mutex_t *mutex = &m1;\nfunction *op = f0;\n$p",
         0);
    if (function == FUNCTIONS - 1)
        emit("keep(&cell);\n", 0);
    labels = 0;
    emit_block(is_small ? 1 : MAX_NESTING, is_small ? 2 : 5 + below(10));
    while (labels < 2)
        printf("l%u:;\n", labels++);
    emit("done:\n$preturn $e;\n}\n", 1);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: generate SEED\n", stderr);
        return 2;
    }
    seed_random(strtoull(argv[1], NULL, 10));
    emit(PRELUDE, 0);
    for (function = 0; function < FUNCTIONS; function++)
        emit_function();
    printf("void run(int32_t v0, uint8_t v1, int64_t wide)\n{\n"
           "struct record own = {.next = &g1, .c = wide};\nint32_t cell = 0;\n");
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        printf("if (input() %% 3 == 1)\nf%u", i);
        emit(PICK("(v0, v1, &own, &cell);\n", "($k, $k, &own, &own.a);\n",
                  "(v0 & 7, $k, $g, &cell);\n"),
             0);
    }
    puts("}");
    return 0;
}
