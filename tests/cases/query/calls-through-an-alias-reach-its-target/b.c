int weak_send(int), undeclared_send(int), inactive_send(int), receive_v2(int);
int labelled_send(int) __asm__("real_send");
static int referred_send(int) __attribute__((weakref("real_send")));
#pragma redefine_extname renamed_send weak_send
int renamed_send(int);
int take(int) __asm__("receive_v2");

int from_afar(void) { return weak_send(7) + undeclared_send(8) + inactive_send(0); }
int by_label(void) { return labelled_send(9); }
int by_weakref(void) { return referred_send(10); }
int by_renaming(void) { return renamed_send(11); }
int by_link_name(void) { return receive_v2(1) + take(2); }

int replaced_send(int n) { return -n; }
int hook(int n) { return -n; }

int real_count(int) __asm__("count");
extern inline __attribute__((gnu_inline)) int count(int n) { return real_count(n); }
int by_fortified(void) { return count(1); }
