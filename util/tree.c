// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * AVL trees whose nodes never change: an edit builds new paths beside the old ones. Each function
 * that makes a subtree returns a reference to it, and takes over the references to the subtrees
 * that it joins. Left and right are symmetric, so the functions take the side as an argument.
 */
#include "util/tree.h"

#include <string.h>

/* What malloc() adds to a block, on average. */
#define BLOCK_OVERHEAD (2 * sizeof(size_t))

enum side {
	LOWER,
	HIGHER
};

struct tree_node {
	struct tree_node *child[2];
	size_t references;
	unsigned int height;
	unsigned int cost; /* in bytes */
	uint64_t item[];
};

/* After a failure, the edit goes on with empty subtrees, and its result is dropped. */
struct edit {
	size_t item_size;
	size_t *bytes; /* the tree's */
	bool failed;
};

static unsigned int height(const struct tree_node *node)
{
	return node ? node->height : 0;
}

static struct tree_node *hold(struct tree_node *node)
{
	if (node)
		node->references++;
	return node;
}

static void drop(size_t *bytes, struct tree_node *node)
{
	if (!node || --node->references)
		return;
	drop(bytes, node->child[LOWER]);
	drop(bytes, node->child[HIGHER]);
	if (bytes)
		*bytes -= node->cost;
	free(node);
}

/* A node with @near on its @side, and @far on the other. */
static struct tree_node *make(struct edit *edit, enum side side, struct tree_node *near,
			      const void *item, struct tree_node *far)
{
	struct tree_node *node = malloc(sizeof(*node) + edit->item_size);

	if (!node) {
		edit->failed = true;
		drop(edit->bytes, near);
		drop(edit->bytes, far);
		return NULL;
	}
	node->child[side] = near;
	node->child[!side] = far;
	node->references = 1;
	node->cost = (unsigned int)(sizeof(*node) + edit->item_size + BLOCK_OVERHEAD);
	if (edit->bytes)
		*edit->bytes += node->cost;
	node->height = max(height(near), height(far)) + 1;
	memcpy(node->item, item, edit->item_size);
	return node;
}

/* As make(), but @far may be two levels higher than @near. */
static struct tree_node *balance(struct edit *edit, enum side side, struct tree_node *near,
				 const void *item, struct tree_node *far)
{
	struct tree_node *inner, *outer, *top;

	if (!far || far->height <= height(near) + 1)
		return make(edit, side, near, item, far);
	inner = far->child[side];
	outer = hold(far->child[!side]);
	if (!inner || inner->height <= height(outer)) {
		near = make(edit, side, near, item, hold(inner));
		top = make(edit, side, near, far->item, outer);
	} else {
		near = make(edit, side, near, item, hold(inner->child[side]));
		outer = make(edit, side, hold(inner->child[!side]), far->item, outer);
		top = make(edit, side, near, inner->item, outer);
	}
	drop(edit->bytes, far);
	return top;
}

/* As make(), for subtrees of any heights. */
static struct tree_node *join(struct edit *edit, enum side side, struct tree_node *near,
			      const void *item, struct tree_node *far)
{
	struct tree_node *top;

	if (height(far) > height(near) + 1)
		return join(edit, !side, far, item, near);
	if (!near || near->height <= height(far) + 1)
		return make(edit, side, near, item, far);
	far = join(edit, side, hold(near->child[!side]), item, far);
	top = balance(edit, side, hold(near->child[side]), near->item, far);
	drop(edit->bytes, near);
	return top;
}

/* Returns the items of the subtree @node whose keys lie on @side of @key. */
static struct tree_node *beyond(struct edit *edit, const struct tree_node *node, enum side side,
				uint64_t key)
{
	struct tree_node *rest;

	while (node && (side == LOWER ? *node->item >= key : *node->item <= key))
		node = node->child[side];
	if (!node)
		return NULL;
	rest = beyond(edit, node->child[!side], side, key);
	return join(edit, side, hold(node->child[side]), node->item, rest);
}

bool tree_replace(struct tree *tree, uint64_t low, uint64_t high, const void *items, size_t count,
		  size_t size)
{
	struct edit edit = { .item_size = size, .bytes = tree->bytes };
	struct tree_node *root = beyond(&edit, tree->root, LOWER, low);

	for (const char *item = items; count--; item += size)
		root = join(&edit, LOWER, root, item,
			    count ? NULL : beyond(&edit, tree->root, HIGHER, high));
	if (edit.failed) {
		drop(tree->bytes, root);
		return false;
	}
	drop(tree->bytes, tree->root);
	tree->root = root;
	return true;
}

const void *tree_floor(const struct tree *tree, uint64_t key)
{
	const uint64_t *found = NULL;

	for (const struct tree_node *node = tree->root; node;
	     node = node->child[*node->item <= key])
		found = *node->item <= key ? node->item : found;
	return found;
}

const void *tree_ceiling(const struct tree *tree, uint64_t key)
{
	const uint64_t *found = NULL;

	for (const struct tree_node *node = tree->root; node; node = node->child[*node->item < key])
		found = *node->item >= key ? node->item : found;
	return found;
}

const void *tree_next(const struct tree *tree, const void *item)
{
	const uint64_t *key = item;

	return *key == UINT64_MAX ? NULL : tree_ceiling(tree, *key + 1);
}

struct tree tree_copy(const struct tree *tree)
{
	return (struct tree){ hold(tree->root), tree->bytes };
}

void tree_free(struct tree *tree)
{
	drop(tree->bytes, tree->root);
	tree->root = NULL;
}
