#define PRAGMA(text) _Pragma(#text)
#define WEAK __attribute__((__weak__))
#define IN(name) __attribute__((__section__(name)))
#define KEPT __attribute__((__used__))

int weak_by_macro(void) WEAK;
int weak_by_macro(void) { return 0; }
#pragma weak weak_by_early_pragma
int weak_by_early_pragma(void) { return 0; }
int weak_by_late_pragma(void) { return 0; }
#pragma weak weak_by_late_pragma
PRAGMA(weak weak_by_operator)
int weak_by_operator(void) { return 0; }
int weak_after_definition(void) { return 0; }
int weak_after_definition(void) WEAK;
int weak_in_assembly(void) { return 0; }
__asm__(".weak weak_in_assembly");
const int weak_number WEAK = 1;
int weak_without_value WEAK;

__attribute__((constructor(101))) static void exposed_constructor(int argc) {}
[[gnu::destructor]] static void exposed_destructor(void) {}
static void exposed_afterwards(void) {}
static void exposed_afterwards(void) __attribute__((constructor));
static void *exposed_resolver(void) { return weak_by_macro; }
int resolved(void) __attribute__((ifunc("exposed_resolver")));
KEPT static void exposed_for_assembly(void) {}
void exposed_by_assembly(void) {}
__asm__(".globl entry\nentry:\n\tjmp exposed_by_assembly");
static void exposed_by_alias(void) {}
static void between(void) __attribute__((alias("exposed_by_alias")));
void published(void) __attribute__((alias("between")));
static int exposed_in_table IN("table") = 1;
static int exposed_without_value IN("table");
static void (*exposed_in_init_array)(void) IN(".init_array") = exposed_by_assembly;
static void (*exposed_initcall)(void) KEPT IN(".initcall6" ".init") = exposed_by_assembly;

IN(".init.text") __attribute__((cold)) static void plain_init(void) {}
IN(".exit.text") KEPT static void plain_exit(void) {}
IN("hot") static void plain_in_section(void) {}
static int plain_read_mostly IN(".data..read_mostly") = 1;
static const int plain_init_constant IN(".init.rodata") = 1;
void plain_exported(void) {}
static void *plain_keeper KEPT IN(".discard.addressable") = plain_exported;
__asm__(".section \".export_symbol\",\"a\" ; mark: ; .quad plain_exported ; .previous");
static void plain_with_static_alias(void) {}
static void private_name(void) __attribute__((alias("plain_with_static_alias")));
unsigned long strlen(const char *plain) { return 0; }
