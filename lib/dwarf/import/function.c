// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Imports a function's prototype, as far as the calling convention lets us use it. */
#include <dwarf.h>
#include <string.h>

#include "lib/dwarf/import/importer.h"

/*
 * The type of a Go function's first result if that is a pointer, and otherwise void. Go lists the
 * results among the parameters. Their DIEs may be incomplete or out of order, but an unnamed result
 * is called ~rN. If results go on the stack the answer is harmless, as no caller reads the result
 * register.
 */
static const struct type *go_result(struct import import, const struct entry *function)
{
	struct cursor cursor = cursor_below(function);
	const struct type *first = &void_type;
	size_t count = 0;

	cursor_for_each_child(child, &cursor, function) {
		const char *name;

		if (child.tag != DW_TAG_formal_parameter ||
		    !entry_flag(&child, AT_variable_parameter))
			continue;
		name = entry_name(&child) ?: "~";
		if (strcmp(name, "~r0") == 0) {
			first = import_type_of(import, &child);
			break;
		}
		first = count++ || *name == '~' ? &void_type : import_type_of(import, &child);
	}
	return first->kind == TYPE_POINTER ? first : &void_type;
}

/* An instance of an inlined function may list fewer parameters than its origin does. */
static void add_parameters(struct import import, const struct entry *function)
{
	struct cursor cursor;
	struct entry origin;

	if (entry_follow_inherited(function, AT_abstract_origin, &origin))
		function = &origin;
	/* Even C can ask for another convention. */
	if (entry_number(function, AT_calling_convention, DW_CC_normal) != DW_CC_normal)
		return;
	cursor = cursor_below(function);
	cursor_for_each_child(child, &cursor, function) {
		struct related_type parameter = { 0 };

		if (child.tag == DW_TAG_GNU_formal_parameter_pack)
			return;
		if (child.tag != DW_TAG_formal_parameter)
			continue;
		parameter.type = import_type_of(import, &child);
		import.debug->arena.failed |= !vec_push(&import.debug->related, parameter);
	}
}

const struct type *import_function(struct import import, const struct entry *entry)
{
	const struct language *language = entry_language(entry);
	struct type draft = { .kind = TYPE_FUNCTION, .target = &void_type };
	struct debug *debug = import.debug;
	size_t first = debug->related.count;

	if (import.prototypes == MAX_PROTOTYPES || entry->die.unit->language->is_assembly)
		return import_add(import, &draft, NULL);
	import.prototypes++;
	import.by_reference = true;
	draft.size = entry_number(entry, AT_byte_size, 0) % MAX_TYPE_SIZE;
	draft.target = import_type_of(import, entry);
	draft.never_returns = entry_flag(entry, AT_noreturn);
	draft.returned = language->go	       ? go_result(import, entry) :
			 language->c_registers ? draft.target :
						 &void_type;
	if (language->c_arguments)
		add_parameters(import, entry);
	draft.related_count = (uint32_t)(debug->related.count - first);
	draft.related = draft.related_count ? &debug->related.at[first] : NULL;
	debug->related.count = first;
	return import_add(import, &draft, NULL);
}
