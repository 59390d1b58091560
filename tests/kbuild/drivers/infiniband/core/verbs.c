#include <linux/printk.h>

#ifdef CONFIG_KASAN
int instrumented;
#endif
#ifdef TRACING
int traced;
#endif

int core_start(void)
{
	return log_line(KBUILD_MODNAME, __FILE__);
}
