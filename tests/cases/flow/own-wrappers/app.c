struct table;
void table_enter(struct table *table);
int table_try_enter(struct table *table);
void table_leave(struct table *table);
void *pool_get(unsigned long size);
void run_later(void (*job)(void));
void mark(void *buffer);

static void job(void) { mark(0); }

void update(struct table *table)
{
    table_enter(table);
    mark(pool_get(48));
    run_later(job);
    table_leave(table);
    if (table_try_enter(table))
        mark(0);
}
