/* Prints a random C++ program for a seed: constructors, destructors, temporaries, copies and moves,
 * references, virtual calls, lambdas, exceptions, and the library's owners and containers. Each of
 * them leaves a trace in a variable, so that a wrong order shows at the next probe.
 *
 * Its behaviour is defined: a statement has one effect whose order could be open, every loop is
 * bounded, and no function calls itself.
 */
#include <stdio.h>
#include <stdlib.h>

#include "random.h"

enum {
    FUNCTIONS = 14,
    MAX_NESTING = 3,
};

static unsigned function, loop_depth, names;

static void emit(const char *pattern, unsigned depth);

static const char *any_object(void)
{
    return PICK("Mark $n($l, $e);\n", "Mark $n($l, $k);\nMark $N2 = $N;\n$p",
                "Mark $n($l, $k);\nMark $N2 = std::move($N);\nsee_int(__LINE__, $N.by);\n",
                "Mark($l, $e);\n", "v1 = Mark($l, $k).by;\n", "const Mark &$n = Mark($l, $k);\n",
                "Mark $n = make($l, $e);\n", "make($l, $k);\n", "take(Mark($l, $k));\n",
                "Mark $n($l, $k);\ntake($N);\n$p", "Mark $n[2] = {{$l, $k}, {$l, $k}};\n",
                "Mark $n($l, $k), $N2($l, $k);\n$N = $N2;\n", "Both $n($l, $e);\n",
                "Both $n($l, $k);\nBoth $N2 = $N;\nsee_int(__LINE__, $N2.second.by);\n",
                "v0 = $c ? Mark(cell, $k).by : $k;\n", "if ($c && Mark($l, $k).by)\n$p",
                "Box<Mark> $n{Mark($l, $k)};\n", "Hold $n(m0);\n$p", "delete new Both($l, $k);\n");
}

static const char *any_indirection(void)
{
    return PICK("int32_t &$n = $l;\n$N = $e;\n", "int32_t &$n = $c ? cell : out;\n$N += $k;\n",
                "const int32_t &$n = $l;\n$l = $k;\nsee_int(__LINE__, $N);\n",
                "larger($l, $l) = $k;\n", "std::swap($l, $l);\n", "v1 = std::exchange(cell, $k);\n",
                "Derived $n;\nBase &$N2 = $N;\n$l = $N2.get();\n",
                "Base *$n = $c ? new Base : new Derived;\nv0 = $N->get();\ndelete $N;\n",
                "Derived $n;\nOther &$N2 = $N;\n$N2.b = $k;\nsee_int(__LINE__, $N.b);\ncell = "
                "$N2.more();\n",
                "auto $n = [&] { $l = $e; };\n$l = $k;\n$N();\n",
                "auto $n = [=]() mutable { return ++cell; };\ncell = $k;\n$N();\nv0 = $N();\n",
                "auto [$n, $N2] = inner{3, 9};\nv1 = $N + $N2;\n", "v1 = $f($e, $l);\n",
                "for (int32_t &$n : array)\n$N += $k;\n");
}

static const char *any_library_use(void)
{
    return PICK(
        "auto $n = std::make_unique<Mark>($l, $k);\nif ($c)\n$N.reset();\n",
        "std::unique_ptr<int32_t, Stamp> $n(&$l);\nauto $N2 = std::move($N);\n"
        "see_pointer(__LINE__, $N.get());\nif ($c)\n$N2.release();\n",
        "std::unique_ptr<int32_t, Stamp> $n(&cell);\n$N.reset(&out);\n",
        "std::shared_ptr<int32_t> $n(&cell, Stamp());\n{\nauto $N2 = $N;\n}\n",
        "std::optional<Mark> $n;\nif ($c)\n$N.emplace($l, $k);\nsee_int(__LINE__, "
        "$N.has_value());\n",
        "std::function<void()> $n = [&] { $l = $k; };\n$l = $k;\n$N();\n",
        "std::vector<int32_t> $n(2);\n$N[0] = $k;\n$N.push_back($e);\n*$N.begin() = $k;\n"
        "see_int(__LINE__, $N[0]);\nv0 = $N.back();\n",
        "std::map<int32_t, int32_t> $n;\n$N[1] = $k;\n$N[v1 & 1] = $k;\n"
        "for (auto at = $N.begin(); at != $N.end(); at++)\nat->second += $k;\nv0 = $N[1];\n");
}

static const char *any_control(void)
{
    if (loop_depth && !below(4))
        return PICK("if ($c)\nbreak;\n", "if ($c)\ncontinue;\n");
    return PICK("{\n$b}\n", "{\n$b}\n", "if ($c) {\n$b} else {\n$b}\n",
                "for (int i = 0; i < 2; i++) {\n$B}\n", "try {\n$b} catch (const Oops &) {\n$b}\n",
                "try {\n$b} catch (int) {\n$b} catch (...) {\n$p}\n",
                "try {\n$b} catch (Oops &oops) {\nv0 = oops.code;\n$pif ($c)\nthrow;\n}\n",
                "if (Mark $n($l, $k); $c) {\n$b}\n", "if ($c && input() % 2)\nthrow Oops{$k};\n",
                "if ($c && input() % 2)\nthrow 1;\n", "if ($c && input() % 2)\nreturn $e;\n");
}

static void emit_block(unsigned depth, unsigned length)
{
    for (unsigned i = 0; i < length; i++) {
        unsigned kind = below(depth ? 12 : 8);

        emit(kind < 1   ? "$l = $e;\n"
             : kind < 4 ? any_object()
             : kind < 6 ? any_indirection()
             : kind < 8 ? any_library_use()
                        : any_control(),
             depth);
        emit(PICK("$p", "see_int(__LINE__, cell);\n",
                  "see_int(__LINE__, cell);\ncell = $k;\n$l = $k;\n"),
             0);
    }
}

/* $n is a new name, which $N repeats. */
static void expand(char code, unsigned depth, unsigned *name)
{
    if (code == 'n')
        *name = names++;
    if (code == 'n' || code == 'N') {
        printf("x%u_", *name);
    } else if (code == 'f') {
        printf(function ? "f%u" : "leaf", below(function ? function : 1));
    } else if (code == 'b' || code == 'B') {
        loop_depth += code == 'B';
        emit_block(depth - 1, 1 + below(3));
        loop_depth -= code == 'B';
    } else {
        emit(code == 'l'   ? PICK("cell", "cell", "cell", "out", "global", "array[1]", "v0")
             : code == 'e' ? PICK("$k", "$k", "$l", "($l + $k)", "($l & 7)")
             : code == 'c' ? PICK("$l > $k", "$l == $k", "v1 & 1", "input() & 1")
             : code == 'p' ? "see_int(__LINE__, $l);\n"
                           : PICK("0", "1", "2", "3", "5", "7", "10"),
             0);
    }
}

/* Prints the pattern, with something random for each `$` and its letter. */
static void emit(const char *pattern, unsigned depth)
{
    unsigned name = 0;

    for (; *pattern; pattern++) {
        if (*pattern == '$')
            expand(*++pattern, depth, &name);
        else
            putchar(*pattern);
    }
}

static const char PRELUDE[] =
    "#include <functional>\n#include <map>\n#include <memory>\n#include <optional>\n"
    "#include <utility>\n#include <vector>\nextern \"C\" {\n#include \"probes.h\"\n}\n"
    "pthread_mutex_t m0, m1, m2;\nrecord g0, g1;\nstatic int32_t global;\n"
    "struct Oops { int32_t code; };\n"
    "struct Mark {\nint32_t *to, by;\n"
    "Mark(int32_t &trace, int32_t x) : to(&trace), by(x)\n"
    "{\n*to += $k;\nif (x == 10)\nthrow Oops{x};\n}\n"
    "Mark(const Mark &other) : to(other.to), by(other.by + 1) {}\n"
    "Mark(Mark &&other) noexcept : to(other.to), by(other.by) { other.by = $k; }\n"
    "Mark &operator=(const Mark &other) { by = other.by + $k; return *this; }\n"
    "~Mark()\n{\n*to = *to * 2 + by;\nsee_int(__LINE__, by);\n}\n};\n"
    "struct Both : Mark {\nMark first, second;\nint32_t count = $k;\n"
    "Both(int32_t &trace, int32_t x) : Mark(trace, $k), second(trace, x), first(trace, $k)\n"
    "{\nif (x == 7)\nthrow count;\n}\n};\n"
    "template <class T> struct Box { T held; };\n"
    "struct Base {\nint32_t a = $k;\nBase() { global = get(); }\n"
    "virtual int32_t get() { return a; }\nvirtual ~Base() { global = global * 2 + get(); }\n};\n"
    "struct Other {\nint32_t b = $k;\nvirtual int32_t more() { return b; }\n};\n"
    "struct Derived : Base, Other {\nint32_t get() override { return a + b + 1; }\n"
    "int32_t more() override { return a + $k; }\n~Derived() { global = $k; }\n};\n"
    "struct Hold {\npthread_mutex_t &mutex;\nbool has;\n"
    "Hold(pthread_mutex_t &m) : mutex(m), has(!pthread_mutex_trylock(&m)) {}\n"
    "~Hold() { if (has) pthread_mutex_unlock(&mutex); }\n};\n"
    "struct Stamp { void operator()(int32_t *p) const { *p = *p * 3 + $k; } };\n"
    "static Mark make(int32_t &trace, int32_t x) { return Mark(trace, x); }\n"
    "static void take(Mark mark) { mark.by += $k; }\n"
    "static int32_t &larger(int32_t &a, int32_t &b) { return a > b ? a : b; }\n"
    "static int32_t leaf(int32_t x, int32_t &out) { out = $k; if (x == $k) throw 2; return x; }\n";

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: classes SEED\n", stderr);
        return 2;
    }
    seed_random(strtoull(argv[1], NULL, 10));
    emit(PRELUDE, 0);
    for (function = 0; function < FUNCTIONS; function++) {
        printf("static int32_t f%u(int32_t v1, int32_t &out)\n{\n", function);
        emit("int32_t v0 = $k, cell = $k, array[2] = {$k, $k};\nglobal = $k;\n", 0);
        emit_block(MAX_NESTING, 2 + below(5));
        emit("return $e;\n}\n", 0);
    }
    puts("void run(int32_t v0, uint8_t v1, int64_t)\n{");
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        emit("v0 = $k;\ntry {\n", 0);
        printf("f%u(v1, v0);\n} catch (...) {\nsee_int(__LINE__, v0);\n}\n", i);
        puts("see_int(__LINE__, v0);");
    }
    puts("}");
    return 0;
}
