#include "table.h"

int checksum(void)
{
	return late_table[0];
}
