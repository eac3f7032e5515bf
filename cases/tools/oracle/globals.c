/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Finds every variable with a fixed address. */
#include "cases/tools/oracle/globals.h"

#include <dwarf.h>
#include <gelf.h>

struct search {
	struct world *world;
	const struct binary *binary;
	struct reader *reader;
	uint64_t bias;
};

static bool fixed_address(Dwarf_Die *variable, Dwarf_Addr *address)
{
	Dwarf_Attribute location, indexed;
	Dwarf_Op *operations;
	size_t count;

	if (!dwarf_attr(variable, DW_AT_location, &location) ||
	    dwarf_whatform(&location) != DW_FORM_exprloc ||
	    dwarf_getlocation(&location, &operations, &count) || count != 1)
		return false;
	*address = operations->number;
	if (operations->atom == DW_OP_addrx || operations->atom == DW_OP_GNU_addr_index)
		return !dwarf_getlocation_attr(&location, operations, &indexed) &&
		       !dwarf_formaddr(&indexed, address);
	return operations->atom == DW_OP_addr;
}

static bool is_array_of_scalars(const struct layout *layout)
{
	const struct layout *element = layout;

	while (element->kind == LAYOUT_ARRAY)
		element = element->element;
	return element != layout && element->kind != LAYOUT_RECORD;
}

static bool same_name(const struct layout *a, const struct layout *b)
{
	return a->kind == b->kind && a->size == b->size && a->name == b->name;
}

static void add_variable(const struct search *search, Dwarf_Die *die)
{
	struct object object = { .trust = TRUST_BUT_BYTES }, *other;
	uint64_t flags;

	if (!fixed_address(die, &object.start) ||
	    !(flags = binary_section_flags(search->binary, object.start)))
		return;
	object.start += search->bias;
	object.layout = reader_type_of(search->reader, die);
	object.size = object.layout->size;
	if ((flags & SHF_WRITE) && is_array_of_scalars(object.layout))
		object.trust = TRUST_NONE;
	other = world_find_from(search->world, object.start);
	if (!other || other->start >= object.start + object.size)
		world_add(search->world, &object);
	else if (other->start != object.start || !same_name(other->layout, object.layout))
		other->trust = TRUST_NONE;
}

/* Only the symbol's size counts the elements that a flexible array was initialised with. */
static void extend_to_symbols(const struct search *search)
{
	Elf_Data *data = binary_symbols(search->binary, &(GElf_Shdr){ 0 });
	GElf_Sym symbol;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		uint64_t start = symbol.st_value + search->bias;
		struct object *object = world_find(search->world, start);

		if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT && object &&
		    object->start == start && object->layout->kind == LAYOUT_RECORD)
			object->size = MAX(object->size, symbol.st_size);
	}
}

void globals_add(struct world *world, const struct binary *binary, struct reader *reader,
		 uint64_t bias)
{
	const struct search search = { world, binary, reader, bias };
	const GArray *variables = reader->catalog.variables;

	for (unsigned int i = 0; i < variables->len; i++)
		add_variable(&search, &g_array_index(variables, Dwarf_Die, i));
	extend_to_symbols(&search);
}
