// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads a kernel's tables of jump labels, exceptions and alternatives. */
#include "lib/code/kernel_edges.h"

/* A module keeps each table in a section. vmlinux may fold it into another, between two symbols. */
static struct range find_table(const struct image *image, const char *section_name,
			       const char *start_name, const char *end_name)
{
	const struct section *section = image_section_named(image, section_name);
	const struct symbol *start, *end;

	if (section)
		return (struct range){ section->address, section->address + section->size };
	start = symbol_named(&image->symbols, start_name);
	end = symbol_named(&image->symbols, end_name);
	return start && end ? (struct range){ start->address, end->address } : (struct range){ 0 };
}

struct table_entry {
	uint64_t from, to;
	uint64_t length; /* of the code at @to, if the entry has that */
};

static unsigned int place_size(const struct image *image, const struct entry_layout *layout)
{
	return layout->absolute ? image->arch->word_size : sizeof(int32_t);
}

/* Reads an address in an entry. A relocatable kernel may hold it only in a relocation. */
static bool read_place(const struct image *image, const struct entry_layout *layout, uint64_t at,
		       uint64_t *address)
{
	const struct linked_word *word = layout->absolute ? image_word_at(image, at) : NULL;

	if (!image_read(image, at, place_size(image, layout), address))
		return false;
	if (word)
		*address = word->value;
	else if (!layout->absolute)
		*address = image_address(image, at + (uint64_t)sign_extend(*address, 32));
	return true;
}

static bool is_code(const struct image *image, uint64_t address)
{
	const struct section *section = image_section_at(image, address);

	return section && section->code && address % image->arch->code->alignment == 0;
}

/* False if the entry does not lead from code to code. An empty replacement may lie anywhere. */
static bool read_entry(const struct image *image, const struct entry_layout *layout, uint64_t at,
		       struct table_entry *entry)
{
	entry->length = 0;
	return read_place(image, layout, at, &entry->from) && is_code(image, entry->from) &&
	       read_place(image, layout, at + place_size(image, layout), &entry->to) &&
	       (!layout->length_size ||
		image_read(image, at + layout->length_at, layout->length_size, &entry->length)) &&
	       entry->length <= UINT16_MAX &&
	       ((layout->length_size && !entry->length) || is_code(image, entry->to));
}

/*
 * A layout is right if nine entries in ten lead to code. The others are allowed for, as early boot
 * code may lie in a data section.
 */
static bool has_layout(const struct image *image, struct range table,
		       const struct entry_layout *layout)
{
	uint64_t size = table.end - table.start, misses_left = size / layout->size / 10;
	const struct section *section = image_section_at(image, table.start);
	struct table_entry entry;

	if (size % layout->size || !section || !section->bytes ||
	    size > section->address + section->size - table.start)
		return false;
	for (uint64_t at = table.start; at < table.end; at += layout->size)
		if (!read_entry(image, layout, at, &entry) && !misses_left--)
			return false;
	return true;
}

typedef bool entry_fn(struct kernel_edges *edges, const struct image *image,
		      const struct table_entry *entry);

/*
 * Tries each of @layouts, since backports make the kernel's version no guide. A table that matches
 * none of them adds nothing.
 */
static bool add_table(struct kernel_edges *edges, const struct image *image, struct range table,
		      const struct entry_layout layouts[MAX_ENTRY_LAYOUTS], entry_fn *add)
{
	const struct entry_layout *layout = layouts;
	struct table_entry entry;

	while (!layout->size || !has_layout(image, table, layout))
		if (++layout == layouts + MAX_ENTRY_LAYOUTS)
			return true;
	for (uint64_t at = table.start; at < table.end; at += layout->size)
		if (read_entry(image, layout, at, &entry) && !add(edges, image, &entry))
			return false;
	return true;
}

static bool has_access(const struct image *image, uint64_t pc, uint64_t end)
{
	struct insn insn;

	for (; pc < end && image_decode(image, pc, &insn); pc += insn.length)
		for (unsigned int i = 0; i < insn.op_count; i++)
			if (op_is_access(&insn.ops[i]))
				return true;
	return false;
}

/* A jump that is patched away falls through. */
static bool add_fall_through(struct kernel_edges *edges, const struct image *image, uint64_t pc)
{
	struct insn insn;

	return !image_decode(image, pc, &insn) || insn.flow != FLOW_JUMP ||
	       vec_push(&edges->list, (struct kernel_edge){ pc, pc + insn.length });
}

static bool add_exception(struct kernel_edges *edges, const struct image *image,
			  const struct table_entry *entry)
{
	(void)image;
	return vec_push(&edges->list, (struct kernel_edge){ entry->from, entry->to });
}

/* A static key's instruction is a nop or a jump, depending on the key's initial value. */
static bool add_static_key(struct kernel_edges *edges, const struct image *image,
			   const struct table_entry *entry)
{
	return add_exception(edges, image, entry) && add_fall_through(edges, image, entry->from);
}

/* If the replacement is a jump, the site leads to its target. Otherwise the site falls through. */
static bool add_alternative(struct kernel_edges *edges, const struct image *image,
			    const struct table_entry *entry)
{
	struct replacement replacement = { entry->to, entry->to + entry->length, entry->from };
	struct insn insn;

	if (has_access(image, replacement.start, replacement.end) &&
	    !vec_push(&edges->replacements, replacement))
		return false;
	if (entry->length && image_decode(image, entry->to, &insn) && insn.flow == FLOW_JUMP &&
	    insn.target_reg == REG_NONE)
		return vec_push(&edges->list, (struct kernel_edge){ entry->from, insn.target });
	return add_fall_through(edges, image, entry->from);
}

static int by_source(const void *left, const void *right)
{
	const struct kernel_edge *a = left, *b = right;

	return compare(a->from, b->from) ?: compare(a->to, b->to);
}

static int by_start(const void *left, const void *right)
{
	const struct replacement *a = left, *b = right;

	return compare(a->start, b->start) ?: compare(a->site, b->site) ?: compare(a->end, b->end);
}

static int by_site(const void *left, const void *right)
{
	const struct replacement *a = left, *b = right;

	return compare(a->site, b->site) ?: by_start(a, b);
}

static bool index_replacements(struct kernel_edges *edges)
{
	size_t kept = 0;

	vec_sort(&edges->replacements, by_start);
	vec_for_each(next, &edges->replacements) {
		if (kept && next->start < edges->replacements.at[kept - 1].end)
			continue;
		edges->replacements.at[kept++] = *next;
		if (!vec_push(&edges->sites, *next))
			return false;
	}
	edges->replacements.count = kept;
	vec_sort(&edges->sites, by_site);
	return true;
}

void kernel_edges_free(struct kernel_edges *edges)
{
	vec_free(&edges->list);
	vec_free(&edges->replacements);
	vec_free(&edges->sites);
}

bool kernel_edges_read(struct kernel_edges *edges, const struct image *image)
{
	const struct kernel_tables *tables;
	struct range keys, exceptions, alternatives = { 0 };

	if (!image->kernel)
		return true;
	tables = image->arch->code->kernel_tables;
	keys = find_table(image, "__jump_table", "__start___jump_table", "__stop___jump_table");
	exceptions = find_table(image, "__ex_table", "__start___ex_table", "__stop___ex_table");
	if (tables->alternatives_section)
		alternatives = find_table(image, tables->alternatives_section, "__alt_instructions",
					  "__alt_instructions_end");
	if (!add_table(edges, image, keys, tables->static_keys, add_static_key) ||
	    !add_table(edges, image, exceptions, tables->exceptions, add_exception) ||
	    !add_table(edges, image, alternatives, tables->alternatives, add_alternative))
		return false;
	vec_sort(&edges->list, by_source);
	return index_replacements(edges);
}
