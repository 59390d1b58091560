#include <kernel.h>

struct port { struct mutex mutex; int users; };
struct vlan { struct port *port; };

void vlan_put(struct vlan *vlan)
{
	mutex_lock(&vlan->port->mutex);
	vlan->port->users--;
	mutex_unlock(&vlan->port->mutex);
}

void vlan_pause(struct vlan *vlan)
{
	vlan_put(vlan);
}

void vlan_close(struct vlan *vlan)
{
	struct port *port = vlan->port;

	mutex_lock(&port->mutex);
	port->users--;
	vlan_put(vlan); /* BUG: double-lock */
	mutex_unlock(&port->mutex);
}

void port_move(struct port *from, struct port *to)
{
	mutex_lock(&from->mutex);
	mutex_lock(&to->mutex); /* BUG: double-lock */
	to->users += from->users;
	mutex_unlock(&to->mutex);
	mutex_unlock(&from->mutex);
}
