// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Packs and unpacks the inlined calls of a function, in the order of their DIEs. Each call is a
 * series of ULEB128 numbers: its depth, name, file and line; for each range, its length and its
 * distance from the start of the previous range; and a final 0.
 */
#include "lib/dwarf/inlines.h"

#include "lib/dwarf/import/scope.h"
#include "lib/elf/symbols.h"

#define MAX_NESTING 256

struct packing {
	struct inline_packer *packer;
	struct inline_names *names;
	struct cursor cursor;
	uint64_t start; /* of the last range */
};

void inline_names_free(struct inline_names *names)
{
	vec_free(&names->all);
	table_free(&names->numbers);
	arena_free(&names->arena);
	names->indexed = 0;
}

void inline_packer_free(struct inline_packer *packer)
{
	table_free(&packer->origins);
	arena_free(&packer->scratch);
	vec_free(&packer->bytes);
}

static bool index_names(struct inline_names *names)
{
	for (; names->indexed < names->all.count; names->indexed++)
		if (!table_put(&names->numbers,
			       hash_string(HASH_START, names->all.at[names->indexed].raw),
			       (const void *)(names->indexed + 1)))
			return false;
	return true;
}

static size_t intern_name(struct inline_names *names, const char *raw)
{
	struct inline_name name = {};
	size_t number;

	if (!index_names(names))
		return 0;
	number = (uintptr_t)table_find(&names->numbers, hash_string(HASH_START, raw));
	if (number)
		return number;
	name.raw = arena_copy(&names->arena, raw, strlen(raw) + 1);
	return name.raw && vec_push(&names->all, name) ? names->all.count : 0;
}

/* gcc gives a function of internal linkage no linkage name, so its scopes are put before it. */
static const char *raw_name(struct arena *scratch, const struct entry *entry)
{
	const char *name = entry_symbol_name(entry) ?: "?";
	struct qualified_name whole;
	struct entry origin;

	if (entry_with(entry, AT_linkage_name, &origin) ||
	    !entry_follow_inherited(entry, AT_abstract_origin, &origin))
		return name;
	whole = qualify(scope_name_around(&origin), name);
	arena_reset(scratch);
	return spell_name(scratch, "", &whole);
}

size_t inline_name_number(struct inline_packer *packer, struct inline_names *names,
			  const struct entry *entry)
{
	uintptr_t key = (uintptr_t)(entry_target(entry, AT_abstract_origin) ?: entry->die.at);
	size_t number = (uintptr_t)table_find(&packer->origins, key);
	const char *raw;

	if (number || !(raw = raw_name(&packer->scratch, entry)))
		return number;
	pthread_mutex_lock(&names->lock);
	number = intern_name(names, raw);
	pthread_mutex_unlock(&names->lock);
	return number && table_put(&packer->origins, key, (const void *)number) ? number : 0;
}

const char *inline_name_text(struct inline_names *names, size_t number)
{
	struct inline_name *name = &names->all.at[number];

	name->readable = name->readable ?: readable_name(&names->arena, name->raw);
	return name->readable;
}

/* The lowest bit is the sign, so that a short step back takes few bytes too. */
static uint64_t packed_step(uint64_t step)
{
	return step << 1 ^ -(step >> 63);
}

static uint64_t unpacked_step(uint64_t packed)
{
	return packed >> 1 ^ -(packed & 1);
}

static bool pack_call(struct packing *packing, const struct entry *call, unsigned int depth)
{
	size_t name = inline_name_number(packing->packer, packing->names, call);
	byte_vec *out = &packing->packer->bytes;
	struct range range;
	Dwarf_Addr base;

	if (!name || !append_uleb128(out, depth) || !append_uleb128(out, name - 1) ||
	    !append_uleb128(out, entry_number(call, AT_call_file, UINT32_MAX)) ||
	    !append_uleb128(out, entry_number(call, AT_call_line, 0)))
		return false;
	for (ptrdiff_t at = 0; (at = entry_ranges(call, at, &base, &range)) > 0;) {
		if (range.start >= range.end)
			continue;
		if (!append_uleb128(out, range.end - range.start) ||
		    !append_uleb128(out, packed_step(range.start - packing->start)))
			return false;
		packing->start = range.start;
	}
	return append_uleb128(out, 0);
}

static bool pack_children(struct packing *packing, const struct entry *parent, unsigned int depth)
{
	cursor_for_each_child(child, &packing->cursor, parent) {
		bool is_call = child.tag == DW_TAG_inlined_subroutine;

		if (!is_call && child.tag != DW_TAG_lexical_block &&
		    child.tag != DW_TAG_try_block && child.tag != DW_TAG_catch_block)
			continue;
		if ((is_call && !pack_call(packing, &child, depth)) ||
		    (child.depth < MAX_NESTING && !pack_children(packing, &child, depth + is_call)))
			return false;
	}
	return true;
}

struct packed_calls inlines_pack(struct inline_packer *packer, struct inline_names *names,
				 struct debug *debug, struct die_ref function, struct arena *arena)
{
	struct packing packing = { packer, names, .start = 0 };
	struct entry entry;

	packer->bytes.count = 0;
	if (entry_read_ref(debug, function, &entry)) {
		packing.cursor = cursor_below(&entry);
		if (!pack_children(&packing, &entry, 1))
			return (struct packed_calls){};
	}
	if (debug_failed(debug))
		return (struct packed_calls){};
	return (struct packed_calls){ arena_copy(arena, packer->bytes.at, packer->bytes.count),
				      packer->bytes.count };
}

/* @last is the call before it, or NULL. False if the call is not valid. */
static bool unpack_call(struct reader *in, const struct inline_names *names,
			const struct inline_call *last, struct inline_call *call)
{
	uint64_t depth = read_uleb128(in), name = read_uleb128(in);

	while (last && last->depth >= depth)
		last = last->outer;
	*call = (struct inline_call){ last, last ? last->depth + 1 : 1, .name = (uint32_t)name };
	call->file = (uint32_t)read_uleb128(in);
	call->line = (uint32_t)read_uleb128(in);
	return depth == call->depth && depth <= MAX_NESTING && name < names->all.count;
}

const struct inline_tree *inlines_unpack(struct packed_calls packed,
					 const struct inline_names *names, struct arena *arena)
{
	struct reader in = { .at = packed.at, .left = packed.size };
	VEC(struct inline_piece) pieces = {};
	struct inline_piece piece = {};
	struct inline_call call;
	struct inline_tree tree;
	bool has_memory = true;

	while (has_memory && unpack_call(&in, names, piece.call, &call)) {
		piece.call = arena_copy(arena, &call, sizeof(call));
		has_memory = piece.call;
		for (uint64_t length; has_memory && (length = read_uleb128(&in));) {
			piece.range.start += unpacked_step(read_uleb128(&in));
			piece.range.end = piece.range.start + length;
			has_memory = vec_push(&pieces, piece);
		}
	}
	tree = (struct inline_tree){ arena_copy(arena, pieces.at, pieces.count * sizeof(piece)),
				     pieces.count };
	vec_free(&pieces);
	return has_memory && tree.at ? arena_copy(arena, &tree, sizeof(tree)) : NULL;
}

const struct inline_call *innermost_call(const struct inline_tree *tree, uint64_t pc)
{
	const struct inline_call *best = NULL;

	vec_for_each(piece, tree)
		if (pc - piece->range.start < piece->range.end - piece->range.start &&
		    (!best || piece->call->depth > best->depth))
			best = piece->call;
	return best;
}
