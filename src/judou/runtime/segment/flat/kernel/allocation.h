/* Memory for large tables that are read at random. */
#ifndef JUDOU_ALLOCATION_H
#define JUDOU_ALLOCATION_H

#include <stddef.h>

/* Zeroed, and freed by `free`. Where it can, it asks for huge pages, which spare most look-ups a page walk. */
void *allocate_table(size_t size);

#endif
