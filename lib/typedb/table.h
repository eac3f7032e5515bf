/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The table of types. It stores each type once, by its content, for all threads. */
#ifndef LIB_TYPEDB_TABLE_H
#define LIB_TYPEDB_TABLE_H

#include <pthread.h>

#include "lib/typedb/name.h"

/* Each shard has a lock of its own, so that threads seldom wait for each other. */
#define TYPE_SHARD_BITS 4

struct type_shard {
	pthread_mutex_t lock;
	struct table types; /* by id */
	struct arena arena;
};

struct type_table {
	uint8_t word_size;
	bool big_endian;
	struct type_shard shards[1 << TYPE_SHARD_BITS];
};

void type_table_open(struct type_table *table, uint8_t word_size, bool big_endian);
/* This is also harmless for a zeroed table. */
void type_table_close(struct type_table *table);

/*
 * The table's type with the content of @draft, or NULL when memory runs out. The table keeps no
 * pointer to the draft, to its lists or to its texts, and fills the fields that it derives.
 *
 * A scalar, an aggregate and a declaration have a @name, and the draft's own name is then their
 * keyword, such as "struct ". The members may be in any order, and an array needs no size.
 */
const struct type *type_table_add(struct type_table *table, const struct type *draft,
				  const struct qualified_name *name);

#endif
