// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Knows the parts of the standard containers by their names, and finds their nodes and elements. */
#include "lib/dwarf/import/containers.h"

#include <dwarf.h>
#include <string.h>

#include "lib/dwarf/import/scope.h"

/* The node type is named at most this many base classes deep. */
#define MAX_BASES 3
#define MAX_ALIASES 16
#define MAX_VISITS 4096 /* the child DIEs that one search may visit */

/* clang-format off */
#define PART(name, role) { name, sizeof(name) - 1, CONTAINER_##role }

static const struct {
	const char *name;
	uint8_t length;
	enum container_role role;
} parts[] = {
	/* libstdc++ */
	PART("__aligned_membuf", STORAGE), PART("__aligned_buffer", STORAGE),
	PART("_Rb_tree_node_base", LINK), PART("_Rb_tree_node", NODE),
	PART("_Rb_tree", OWNER), PART("_Rb_tree_impl", OWNER),
	PART("_Rb_tree_iterator", ITERATOR), PART("_Rb_tree_const_iterator", ITERATOR),
	PART("_List_node_base", LINK), PART("_List_node", NODE), PART("_List_impl", OWNER),
	PART("_List_iterator", ITERATOR), PART("_List_const_iterator", ITERATOR),
	PART("_Fwd_list_node_base", LINK), PART("_Fwd_list_node", NODE),
	PART("_Fwd_list_impl", OWNER),
	PART("_Fwd_list_iterator", ITERATOR), PART("_Fwd_list_const_iterator", ITERATOR),
	PART("_Hash_node_base", LINK), PART("_Hash_node", NODE), PART("_Hashtable", OWNER),
	PART("_Node_iterator", ITERATOR), PART("_Node_const_iterator", ITERATOR),
	PART("__normal_iterator", ITERATOR),
	/* libc++ */
	PART("__tree_node_base", LINK), PART("__tree_end_node", HEAD_LINK),
	PART("__tree_node", NODE), PART("__tree", OWNER),
	PART("__tree_iterator", ITERATOR), PART("__tree_const_iterator", ITERATOR),
	PART("__list_node_base", HEAD_LINK), PART("__list_node", NODE), PART("__list_imp", OWNER),
	PART("__list_iterator", ITERATOR), PART("__list_const_iterator", ITERATOR),
	PART("__hash_node_base", HEAD_LINK), PART("__hash_node", NODE),
	PART("__forward_begin_node", HEAD_LINK), PART("__forward_list_node", NODE),
	PART("__hash_table", OWNER), PART("__hash_iterator", ITERATOR), PART("__hash_const_iterator", ITERATOR),
	PART("__wrap_iter", ITERATOR),
	/* Rust */
	PART("RawVec", VECTOR), PART("RawTable", TABLE),
};
/* clang-format on */

enum container_role container_role(const struct entry *entry, const char *name)
{
	const struct language *language = entry->die.unit->language;
	size_t length;

	if (!name || language->is_plain_c || *name != (language->templates ? '_' : 'R'))
		return CONTAINER_NONE;
	length = strcspn(name, "<");
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		if (parts[i].length == length && memcmp(parts[i].name, name, length) == 0)
			return parts[i].role;
	return CONTAINER_NONE;
}

/* Reads the aggregate that the type of @entity is, or points to. */
static bool read_aggregate(const struct entry *entity, struct entry *aggregate)
{
	for (unsigned int hops = 0; hops < MAX_ALIASES; hops++, entity = aggregate) {
		if (!entry_follow(entity, entry_has(entity, AT_signature) ? AT_signature : AT_type,
				  aggregate))
			return false;
		if (is_aggregate(aggregate) && !entry_has(aggregate, AT_signature))
			return true;
	}
	return false;
}

/*
 * A container names its node in a typedef or a template's argument, or inherits from an allocator
 * that does. The search stays out of the element, which may be another container.
 */
static bool find_node(const struct entry *owner, unsigned int bases_left, unsigned int *visits,
		      struct entry *node)
{
	struct cursor cursor = cursor_below(owner);
	struct entry named;

	cursor_for_each_child(child, &cursor, owner) {
		if (++*visits > MAX_VISITS)
			return false;
		if ((child.tag != DW_TAG_inheritance && child.tag != DW_TAG_typedef &&
		     child.tag != DW_TAG_template_type_parameter) ||
		    !read_aggregate(&child, &named))
			continue;
		if (child.tag == DW_TAG_inheritance) {
			if (bases_left && find_node(&named, bases_left - 1, visits, node))
				return true;
		} else if (container_role(&named, entry_name(&named)) == CONTAINER_NODE) {
			*node = named;
			return true;
		}
	}
	return false;
}

static const struct type *import_first_argument(struct import import, const struct entry *entry)
{
	struct cursor cursor = cursor_below(entry);

	cursor_for_each_child(child, &cursor, entry)
		if (child.tag == DW_TAG_template_type_parameter)
			return import_type_of(import, &child);
	return NULL;
}

const struct type *import_content(struct import import, const struct entry *entry,
				  enum container_role role)
{
	struct entry node;

	import.by_reference = role != CONTAINER_STORAGE;
	switch (role) {
	case CONTAINER_STORAGE:
	case CONTAINER_VECTOR:
	case CONTAINER_TABLE:
		return import_first_argument(import, entry);
	case CONTAINER_HEAD_LINK:
	case CONTAINER_OWNER:
	case CONTAINER_ITERATOR:
		return find_node(entry, MAX_BASES, &(unsigned int){ 0 }, &node) ?
			       import_type(import, &node) :
			       NULL;
	default:
		return NULL;
	}
}
