// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The links of a std::map or a std::list have the same type in all containers, and a Rust vector
 * has a pointer to bytes. This rule takes the real type from the container or iterator that holds
 * such a pointer.
 */
#include "lib/infer/rules/rules.h"

/*
 * Returns the innermost object on the path that tells what the pointer at its end leads to, or
 * NULL. A node tells that only for its own links, which it inherits from its base classes.
 */
static const struct type *holder_on_path(const struct fit *fit)
{
	const struct type *holder = NULL, *type = fit->type;

	for (unsigned int i = 0; i < fit->path.depth; i++) {
		const struct member *step = fit->path.steps[i];

		if (step && (type->role == CONTAINER_NODE || (type->role && type->target)))
			holder = type;
		if (holder && holder->role == CONTAINER_NODE && i + 1 < fit->path.depth &&
		    (!step || step->name))
			holder = NULL;
		type = step ? step->type : type->target;
	}
	return holder;
}

static const struct type *node_of(const struct analysis *an, const struct type *holder)
{
	if (!holder || holder->role == CONTAINER_NODE)
		return holder;
	return holder->target && holder->target->role == CONTAINER_NODE ?
		       type_defined(an->domain.home, holder->target) :
		       NULL;
}

static const struct type *node_behind(const struct analysis *an, const struct fit *fit)
{
	const struct type *link = fit->leaf->target;

	if (!type_is_link(link))
		return NULL;
	return node_of(an, holder_on_path(fit)) ?: node_of(an, complete(&an->domain, link));
}

/*
 * If @fit is a container's pointer to bytes, sets *@element to the type that the bytes really have,
 * and returns the container. Otherwise returns NULL.
 */
static const struct type *holder_of_elements(const struct analysis *an, const struct fit *fit,
					     const struct type **element)
{
	const struct type *holder = type_is_raw(fit->leaf->target) ? holder_on_path(fit) : NULL;

	if (!holder || (holder->role != CONTAINER_VECTOR && holder->role != CONTAINER_TABLE))
		return NULL;
	*element = complete(&an->domain, holder->target);
	return (*element)->size && (*element)->size <= INT32_MAX && !type_is_raw(*element) ?
		       holder :
		       NULL;
}

/* A link that may lead to the container's own head keeps its type, and has the node as its cast. */
static void point_at_node(struct value *link, const struct type *node, bool may_be_head)
{
	if (may_be_head) {
		link->cast = (struct view){ .type = node };
		link->cast_rule = RULE_CONTAINER;
	} else {
		link->type = node;
	}
}

bool load_node_link(const struct analysis *an, const struct value *address, const struct fit *fit,
		    struct value *loaded)
{
	const struct type *node = node_behind(an, fit);
	const struct member *member = fit_member(fit);

	if (!node && type_is_link(loaded->type) && type_is_link(fit->type))
		node = value_node(address);
	if (node)
		point_at_node(loaded, node,
			      loaded->type->role == CONTAINER_HEAD_LINK ||
				      (member && fit->type->role == CONTAINER_NODE &&
				       member_name_has(member, "parent", "prev")));
	return node;
}

/* The elements of a hash table lie before its control bytes, from the last one to the first. */
bool load_elements(const struct analysis *an, const struct value *address, const struct fit *fit,
		   struct value *loaded)
{
	const struct type *element, *holder = holder_of_elements(an, fit, &element);

	(void)address;
	if (!holder)
		return false;
	if (holder->role == CONTAINER_TABLE) {
		loaded->cast = (struct view){ element, 0, (uint32_t)element->size };
		loaded->cast_rule = RULE_CONTAINER;
		return true;
	}
	loaded->type = element;
	loaded->stride = (uint32_t)element->size;
	loaded->flags = VALUE_IN_ARRAY;
	return true;
}

/* Returns the node type of the link or container that is passed as @argument, or NULL. */
static const struct type *node_passed(struct analysis *an, const struct argument *argument)
{
	const struct value *link = argument_holder(an, argument, an->regs->cfa_bias);

	if (argument->pointee->role == CONTAINER_OWNER)
		return node_of(an, argument->pointee);
	return link && type_is_link(argument->pointee) ? value_node(link) : NULL;
}

void follow_link_call(struct analysis *an, const struct callee *callee, struct value *result)
{
	if (!value_is_link(result) || !uses_rule(&an->domain, RULE_CONTAINER))
		return;
	for (unsigned int i = 0; i < callee->argument_count; i++) {
		const struct type *node = node_passed(an, &callee->arguments[i]);

		if (node) {
			point_at_node(result, node,
				      result->type->role == CONTAINER_HEAD_LINK ||
					      !type_is_link(callee->arguments[i].pointee));
			result->rules |= RULE(RULE_CONTAINER);
			return;
		}
	}
}
