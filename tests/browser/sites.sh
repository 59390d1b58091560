# shellcheck shell=bash
# Writes, in the current folder, the sites that the browser tests read.

put blank.html '<!DOCTYPE html><link rel="icon" href="data:,">'

put 'markup/"><img src=x>.c' <<'END'
/** <script>throw 1</script> */
void shout(const char *text);
void speak(void)
{
	shout("<script>throw 1</script>");
}
END

# Long enough for several groups of lines, with lines that wrap on a phone.
{
    echo '/* A comment that names nothing at all. */'
    echo 'void say(const char *, const char *, int), wide(int a, int b), narrow(int a);'
    echo 'void tell(void) { say(__func__, __FILE__, __LINE__); }'
    printf '%s\n' '#if 0' 'never_compiled' '#endif' 'void run(int argument)' '{'
    seq -f $'\n\twide(argument, %g); /* and words enough to wrap on a narrow screen, twice or even more */' 500
    seq -f $'\tnarrow(%g);' 120
    echo '}'
} | put extra/long.c
{
    echo 'int popular; int count(void) {'
    seq -f 'popular = %g;' 2500
    printf '%s\n' 'return popular;' '}'
} >extra/many.c
{
    printf '%s\n' '#include <pthread.h>' 'static pthread_mutex_t deep_lock;' 'void deep0(void);'
    for ((i = 1; i <= 60; i++)); do echo "void deep$i(void) { deep$((i - 1))(); }"; done
    echo 'void hold(void) { pthread_mutex_lock(&deep_lock); deep60(); pthread_mutex_unlock(&deep_lock); }'
} >extra/deep.c
put extra/padded.c <<'END'
#include <pthread.h>

struct padded {
	char never_compiled;
	pthread_mutex_t lock;
	char a_name_that_is_long_enough_to_widen_a_table_on_a_phone[16];
	int count;
};
static pthread_mutex_t near_lock, far_lock;

static void go_far(void)
{
	pthread_mutex_lock(&far_lock);
	pthread_mutex_unlock(&far_lock);
}

void raise_count(struct padded *padded)
{
	pthread_mutex_lock(&padded->lock);
	padded->count++;
	go_far();
	pthread_mutex_unlock(&padded->lock);
}

void clear_count(struct padded *padded)
{
	pthread_mutex_lock(&padded->lock);
	pthread_mutex_lock(&near_lock);
	padded->count = 0;
	pthread_mutex_unlock(&near_lock);
	pthread_mutex_unlock(&padded->lock);
}

int peek(struct padded *padded) { return padded->count; }

extern int (*outside_hook)(void);
static int by_size(void) { return 0; }
void hand_over(void) { outside_hook = by_size; }
END
cp "$ROOT/tests/cases/lint/confidence/locks.c" extra/

cp -r "$SAMPLES/kernel" kernel
put kernel/Makefile 'VERSION = 6' 'PATCHLEVEL = 12' 'SUBLEVEL = 3' 'EXTRAVERSION = -rc1'
git -C kernel init -q
git -C kernel add .
git -C kernel -c user.name=test -c user.email=test@example.org commit -qm start
COMMIT=$(git -C kernel rev-parse HEAD)
echo '/* edited */' >>kernel/include/linux/slab.h
put .rdmaxref.yaml 'rules:' '  sleep-in-atomic: error'
export COMMIT SOURCE_DATE_EPOCH=1709208000

rdmaxref index kernel "app=$SAMPLES/verbs_app" extra '<script>throw 2=markup'
rdmaxref html site
rm .rdmaxref.yaml

cp -r "$ROOT/tests/stack/user" user
put user/librdmacm/rdma_cma.h 'int rdma_connect(int fd);'
echo '#include "rdma_cma.h"' >>user/librdmacm/cma.c
rdmaxref index --db stack.db user "kernel=$ROOT/tests/stack/kernel"
rdmaxref html --db stack.db --no-lint stack

put library/verbs.h 'int ibv_resize(int size);'
put library/verbs.c <<'END'
#include <errno.h>
#include <unistd.h>
#include "verbs.h"
int ibv_resize(int size)
{
	if (size < 0)
		return EINVAL;
	if (write(3, &size, sizeof size) < 0)
		return EIO;
	return 0;
}
END
rdmaxref index --db failing.db library
rdmaxref html --db failing.db --no-lint failing

put old/a.c 'struct item { int id; };' 'int id_of(struct item *item) { return item->id; }'
put new/a.c 'struct item { long flags; int id; };' 'int id_of(struct item *item) { return item->id; }' \
    'int added_in_new(void) { return 1; }'
rdmaxref index --db versions.db old new
rdmaxref html --db versions.db versions

rdmaxref index --db classes.db "$ROOT/tests/browser/net"
rdmaxref html --db classes.db --no-lint classes
