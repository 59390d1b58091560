void see(int);
int count;
extern int by_alias __attribute__((alias("count")));
extern int by_label __asm__("count");
static int by_weakref __attribute__((weakref("count")));
extern int by_pragma;
#pragma weak by_pragma = count
static int hidden;
static int by_static_alias __attribute__((alias("hidden")));
extern int elsewhere, same_elsewhere __asm__("elsewhere");
static int in_assembly;
#define SET_QUIETLY(n) (by_label = (n))

void alias(void) { count = 1; by_alias = 2; see(count); }
void label(void) { count = 1; SET_QUIETLY(3); see(count); }
void weakref(void) { count = 1; by_weakref = 4; see(count); }
void pragma(void) { count = 1; by_pragma = 5; see(count); }
void static_alias(void) { hidden = 1; by_static_alias = 6; see(hidden); }
void undefined(void) { elsewhere = 1; same_elsewhere = 7; see(elsewhere); }
void assembly(void) { in_assembly = 1; __asm__("incl in_assembly(%rip)"); see(in_assembly); }
