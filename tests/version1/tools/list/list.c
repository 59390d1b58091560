#include <table.h>

struct entry { long number; };
int describe(int size) { return size - 1; }

int main(void)
{
    struct table table = {3};
    table_enter(&table);
    table_flush(&table);
    table_leave(&table);
    return describe(table_size(&table)) + (int)sizeof(struct entry);
}
