/* A function of a recursion releases its caller's lock. A name excuses nothing. */
#include <kernel.h>

struct node { struct mutex mutex; struct node *child; };

void node_destroy(struct node *node);

static void finish(struct node *node)
{
	mutex_unlock(&node->mutex);
	if (node->child)
		node_destroy(node->child);
}

void node_destroy(struct node *node)
{
	mutex_lock(&node->mutex);
	finish(node);
}

int node_lock_and_test(struct node *node)
{
	mutex_lock(&node->mutex);
	if (!node->child)
		return -EFAULT; /* BUG: lock-imbalance */
	mutex_unlock(&node->mutex);
	return 0;
}
