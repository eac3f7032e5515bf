// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads a kernel's tables of jump labels, exceptions and alternatives. */
#include "lib/types/kernel_edges.h"

#include "lib/types/analysis.h"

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

static bool read_address(const struct image *image, uint64_t at, uint64_t *address)
{
	if (!image_read(image, at, sizeof(int32_t), address))
		return false;
	if (!image->arch->code->absolute_tables)
		*address = image_address(image, at + (uint64_t)sign_extend(*address, 32));
	return true;
}

/* An entry of each table starts with two 32-bit words: one leads to an instruction, one to other
 * code. */
static bool read_entry(const struct image *image, uint64_t at, struct kernel_edge *edge)
{
	return read_address(image, at, &edge->from) &&
	       read_address(image, at + sizeof(int32_t), &edge->to);
}

static bool add_table(struct kernel_edges *edges, const struct image *image, struct range table,
		      unsigned int entry_size)
{
	struct kernel_edge edge;

	for (uint64_t at = table.start; at < table.end && read_entry(image, at, &edge);
	     at += entry_size)
		if (!vec_push(&edges->list, edge))
			return false;
	return true;
}

/*
 * The entries have grown over the kernel's versions. The right size finds code in nearly all of
 * them: early boot code may lie in a section of data.
 */
static unsigned int alternative_size(const struct image *image, const struct section *table)
{
	for (unsigned int size = 12; size <= 16; size++) {
		struct kernel_edge edge;
		uint64_t at = 0, in_code = 0;

		for (; at + size <= table->size && read_entry(image, table->address + at, &edge);
		     at += size)
			in_code += image_next_code(image, edge.from) == edge.from ? size : 0;
		if (at == table->size && in_code >= at - at / 10)
			return size;
	}
	return 0;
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

/* An entry ends with the length of its replacement, where it has one. */
static bool add_replacement(struct kernel_edges *edges, const struct image *image,
			    const struct kernel_edge *entry, uint64_t entry_end)
{
	uint64_t length;

	return !image_read(image, entry_end - 1, 1, &length) ||
	       !has_access(image, entry->to, entry->to + length) ||
	       vec_push(&edges->replacements,
			(struct replacement){ entry->to, entry->to + length, entry->from });
}

/* A jump that is patched away falls through. */
static bool add_fall_through(struct kernel_edges *edges, const struct image *image, uint64_t pc)
{
	struct insn insn;

	return !image_decode(image, pc, &insn) || insn.flow != FLOW_JUMP ||
	       vec_push(&edges->list, (struct kernel_edge){ pc, pc + insn.length });
}

/* A static key's instruction is a nop or a jump, by the value that the key starts with. */
static bool add_labels(struct kernel_edges *edges, const struct image *image, struct range table)
{
	if (!add_table(edges, image, table, 2 * sizeof(int32_t) + image->arch->word_size))
		return false;
	for (size_t i = edges->list.count; i-- > 0;)
		if (!add_fall_through(edges, image, edges->list.at[i].from))
			return false;
	return true;
}

/* A jump that is patched in leads to its target. */
static bool add_alternatives(struct kernel_edges *edges, const struct image *image)
{
	const struct section *table = image_section_named(image, ".altinstructions") ?:
					      image_section_named(image, ".alternative");
	unsigned int size = table ? alternative_size(image, table) : 0;
	struct kernel_edge entry;
	struct insn insn;

	for (uint64_t at = 0;
	     size && at < table->size && read_entry(image, table->address + at, &entry);
	     at += size) {
		if (!add_fall_through(edges, image, entry.from) ||
		    !add_replacement(edges, image, &entry, table->address + at + size))
			return false;
		if (image_decode(image, entry.to, &insn) && insn.flow == FLOW_JUMP &&
		    insn.target_reg == REG_NONE &&
		    !vec_push(&edges->list, (struct kernel_edge){ entry.from, insn.target }))
			return false;
	}
	return true;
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
	struct range labels, fixups;

	if (!image->kernel)
		return true;
	labels = find_table(image, "__jump_table", "__start___jump_table", "__stop___jump_table");
	fixups = find_table(image, "__ex_table", "__start___ex_table", "__stop___ex_table");
	if (!add_labels(edges, image, labels) ||
	    !add_table(edges, image, fixups,
		       image->arch->code->fixup_size ?: 3 * sizeof(int32_t)) ||
	    !add_alternatives(edges, image))
		return false;
	vec_sort(&edges->list, by_source);
	return index_replacements(edges);
}
