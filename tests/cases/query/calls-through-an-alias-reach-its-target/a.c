#define PRAGMA(text) _Pragma(#text)
int real_send(int n) { return n; }
#pragma weak undeclared_send = real_send
int declared_send(int);
#pragma weak declared_send = real_send
PRAGMA(weak operator_send = real_send)
int weak_send(int) __attribute__((weak, alias("real_send")));
int replaced_send(int) __attribute__((weak, alias("real_send")));
static int static_send(int) __attribute__((alias("real_send")));
#if 0
#pragma weak inactive_send = real_send
#endif

int by_undeclared(void) { return undeclared_send(1); }
int by_declared(void) { return declared_send(2); }
int by_operator(void) { return operator_send(3); }
int by_attribute(void) { return weak_send(4); }
int by_static(void) { return static_send(5); }
int by_replaced(void) { return replaced_send(6); }

int receive(int) __asm__("receive_v2");
int receive(int n) { return n; }

__attribute__((weak)) int hook(int n) { return n; }
int beside_the_weak_hook(void) { return hook(1); }
