/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Ordered sets that are copied in constant time and changed in logarithmic time. An item is any
 * struct whose first member is its 64-bit key. A zeroed tree is empty. Copies share their memory,
 * so only one thread at a time may use a tree and its copies.
 */
#ifndef UTIL_TREE_H
#define UTIL_TREE_H

#include <stdbool.h>
#include <stddef.h>

#include "util/macros.h"

struct tree {
	struct tree_node *root;
	/* If set before the first edit, it counts the memory of this tree and all its copies. */
	size_t *bytes;
};

/* The last item whose key is at most @key, or NULL. It lasts until the tree changes. */
const void *tree_floor(const struct tree *tree, uint64_t key);
/* Likewise, the first whose key is at least @key. */
const void *tree_ceiling(const struct tree *tree, uint64_t key);
const void *tree_next(const struct tree *tree, const void *item);

#define tree_for_each(type, item, tree) \
	for (const type *item = tree_ceiling(tree, 0); item; item = tree_next(tree, item))

/*
 * Puts @count items of @size bytes, at least one, in place of those with keys from @low to @high.
 * Their keys must ascend and fit between those of the items that stay. False when memory runs out,
 * and then nothing has changed.
 */
must_check bool tree_replace(struct tree *tree, uint64_t low, uint64_t high, const void *items,
			     size_t count, size_t size);

struct tree tree_copy(const struct tree *tree);
void tree_free(struct tree *tree);

#endif
