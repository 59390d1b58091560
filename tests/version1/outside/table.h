/* Stands for a system header. */
struct table { int size; };
void table_enter(struct table *table);
void table_leave(struct table *table);
int table_flush(struct table *table);
static inline int table_size(const struct table *table) { return table->size; }
