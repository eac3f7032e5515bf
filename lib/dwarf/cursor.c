// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Steps through DIEs, and notes where their values lie. */
#include "lib/dwarf/cursor.h"

#include <dwarf.h>
#include <string.h>

#define READ_AHEAD 768

static const struct abbreviation *search_abbreviation(const struct abbreviations *table,
						      uint64_t code)
{
	size_t after = vec_count_up_to(&table->list, code, code);

	return after && table->list.at[after - 1].code == code ? &table->list.at[after - 1] : NULL;
}

/* Compilers number abbreviations from 1 without gaps, so the code is usually an index. */
static inline const struct abbreviation *abbreviation_of(const struct abbreviations *table,
							 uint64_t code)
{
	if (code <= table->list.count && table->list.at[code - 1].code == code)
		return &table->list.at[code - 1];
	return search_abbreviation(table, code);
}

static inline uint64_t rest_of_value(struct reader *rest, enum extent extent)
{
	switch (extent) {
	case EXTENT_LEB128:
		read_uleb128(rest);
		return 0;
	case EXTENT_STRING:
		return strnlen((const char *)rest->at, rest->left) + 1;
	case EXTENT_BLOCK:
		return read_uleb128(rest);
	case EXTENT_BLOCK1 ... EXTENT_BLOCK4:
		return read_uint(rest, 1U << (extent - EXTENT_BLOCK1));
	default:
		return UINT64_MAX;
	}
}

static struct reader rest_from(const struct unit_reader *unit, const uint8_t *at)
{
	return (struct reader){ at, (size_t)(unit->bytes.at + unit->bytes.left - at),
				unit->bytes.big_endian, false };
}

/* Returns the start of the last segment, or NULL if the unit ends before it. */
static const uint8_t *find_segments(const struct unit_reader *unit, const uint8_t *at,
				    struct entry *entry)
{
	const struct stride *stride =
		&unit->abbreviations.strides.at[entry->abbreviation->first_stride];
	const struct stride *end = stride + entry->abbreviation->stride_count;
	struct reader rest = rest_from(unit, at);

	for (; stride < end; stride++) {
		enum extent extent = stride->extent;
		uint32_t size = 0;

		read_bytes(&rest, stride->skip);
		if (extent == EXTENT_INDIRECT)
			extent = form_extent(unit, read_uleb128(&rest), &size);
		read_bytes(&rest, extent == EXTENT_FIXED ? size : rest_of_value(&rest, extent));
		entry->segments[stride->segment] = rest.at;
	}
	return rest.overrun ? NULL : rest.at;
}

enum outcome {
	READ_ENTRY,
	READ_END_OF_LIST,
	READ_DAMAGE,
};

/* Sets @entry->end even for the null entry that ends a list. */
static inline __attribute__((always_inline)) enum outcome
read_entry(struct unit_reader *unit, const uint8_t *at, struct entry *entry)
{
	struct reader rest = rest_from(unit, at);
	uint64_t code = read_uleb128(&rest);
	const struct abbreviation *abbreviation;

	entry->end = rest.at;
	if (rest.overrun)
		return READ_DAMAGE;
	if (!code)
		return READ_END_OF_LIST;
	entry->abbreviation = abbreviation = abbreviation_of(&unit->abbreviations, code);
	if (!abbreviation)
		return READ_DAMAGE;
	entry->die = (struct die){ unit, at };
	entry->tag = abbreviation->tag;
	entry->segments[SEGMENT_CONSTANTS] = unit->specs.at;
	entry->segments[SEGMENT_FIRST] = rest.at;
	at = abbreviation->stride_count ? find_segments(unit, rest.at, entry) : rest.at;
	if (!at || abbreviation->tail > rest_from(unit, at).left)
		return READ_DAMAGE;
	entry->end = at + abbreviation->tail;
	return READ_ENTRY;
}

bool entry_read(struct die die, struct entry *entry)
{
	entry->depth = 0;
	return die.unit && unit_holds(die.unit, die.at) &&
	       read_entry(die.unit, die.at, entry) == READ_ENTRY;
}

bool entry_read_ref(struct debug *debug, struct die_ref ref, struct entry *entry)
{
	struct unit_reader *unit = ref.distance ? unit_numbered(debug, ref.unit) : NULL;

	return unit &&
	       entry_read((struct die){ unit, (const uint8_t *)unit->die.addr + ref.distance },
			  entry);
}

bool entry_read_libdw(struct debug *debug, Dwarf_Die *die, uint32_t host, struct entry *entry)
{
	return entry_read((struct die){ unit_around(debug, die, host), die->addr }, entry);
}

/* DW_AT_sibling is only a short cut, so forms other than DW_FORM_ref4 can be ignored. */
static inline const uint8_t *sibling_of(const struct entry *entry)
{
	const struct reader *unit = &entry->die.unit->bytes;
	const struct field *field;
	uint64_t offset;

	if (!entry_has(entry, AT_sibling))
		return NULL;
	field = entry_field(entry, AT_sibling);
	if (field->form != DW_FORM_ref4)
		return NULL;
	offset = bytes_load(entry_value(entry, field), sizeof(uint32_t), unit->big_endian);
	return offset < unit->left && unit->at + offset > entry->end ? unit->at + offset : NULL;
}

struct cursor cursor_below(const struct entry *parent)
{
	return (struct cursor){ parent->die.unit, parent->end,
				parent->depth + parent->abbreviation->has_children, NULL };
}

bool cursor_next_child(struct cursor *cursor, const struct entry *parent, struct entry *child)
{
	while (cursor->depth > parent->depth) {
		bool wanted = cursor->depth == parent->depth + 1;
		enum outcome outcome;

		if (!wanted && cursor->sibling) {
			cursor->at = cursor->sibling;
			cursor->sibling = NULL;
			cursor->depth--;
			continue;
		}
		/* Each DIE's address depends on the one before, so the CPU cannot read ahead. */
		__builtin_prefetch(cursor->at + READ_AHEAD);
		outcome = read_entry(cursor->unit, cursor->at, child);
		cursor->at = child->end;
		cursor->sibling = NULL;
		if (outcome != READ_ENTRY) {
			cursor->depth = outcome == READ_DAMAGE ? 0 : cursor->depth - 1;
			continue;
		}
		child->depth = cursor->depth;
		if (child->abbreviation->has_children) {
			cursor->depth++;
			cursor->sibling = sibling_of(child);
		}
		if (wanted)
			return true;
	}
	return false;
}
