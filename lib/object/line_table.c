// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs a line program once to leave marks in it, and again from a mark for each look-up. */
#include "lib/object/line_table.h"

#include <dwarf.h>

#include "lib/dwarf/debug.h"
#include "util/sort.h"

#define ROWS_PER_MARK 64

enum line_event {
	LINE_ROW,
	LINE_SEQUENCE_END,
	LINE_PROGRAM_END,
};

struct line_state {
	struct reader program;
	uint64_t address;
	uint32_t file, line;
};

static bool read_header(struct line_table *table, struct reader bytes)
{
	uint64_t length = read_uint(&bytes, 4);
	struct reader header;

	table->offset_size = length == UINT32_MAX ? 8 : 4;
	table->program =
		read_array(&bytes, length == UINT32_MAX ? read_uint(&bytes, 8) : length, 1);
	table->version = (uint16_t)read_uint(&table->program, 2);
	/* These are the sizes of an address and of a segment selector. */
	read_bytes(&table->program, table->version >= 5 ? 2 : 0);
	header = read_array(&table->program, read_uint(&table->program, table->offset_size), 1);
	table->address_unit = (uint8_t)read_uint(&header, 1);
	/* Skip the operations per instruction, which only VLIW needs, and default_is_stmt. */
	read_bytes(&header, table->version >= 4 ? 2 : 1);
	table->line_base = (int8_t)read_uint(&header, 1);
	table->line_range = (uint8_t)read_uint(&header, 1);
	table->opcode_base = (uint8_t)read_uint(&header, 1);
	table->operand_counts = read_bytes(&header, (uint64_t)table->opcode_base - 1);
	table->names = header;
	return !header.overrun && table->version >= 2 && table->version <= 5 && table->line_range &&
	       table->program.left <= UINT32_MAX;
}

/* Returns whether the operation ends a sequence. */
static inline bool run_extended(struct line_state *state)
{
	struct reader operands = read_array(&state->program, read_uleb128(&state->program), 1);
	uint64_t opcode = read_uint(&operands, 1);

	if (opcode == DW_LNE_set_address && operands.left <= sizeof(state->address))
		state->address = read_uint(&operands, (unsigned int)operands.left);
	return opcode == DW_LNE_end_sequence;
}

static inline uint64_t special_advance(const struct line_table *table, uint8_t opcode)
{
	return (uint64_t)table->address_unit *
	       ((uint8_t)(opcode - table->opcode_base) / table->line_range);
}

static inline void run_standard(const struct line_table *table, struct line_state *state,
				uint8_t opcode)
{
	struct reader *program = &state->program;

	switch (opcode) {
	case DW_LNS_advance_pc:
		state->address += table->address_unit * read_uleb128(program);
		break;
	case DW_LNS_advance_line:
		state->line += (uint32_t)read_sleb128(program);
		break;
	case DW_LNS_set_file:
		state->file = (uint32_t)read_uleb128(program);
		break;
	case DW_LNS_const_add_pc:
		state->address += special_advance(table, UINT8_MAX);
		break;
	case DW_LNS_fixed_advance_pc:
		state->address += read_uint(program, 2);
		break;
	default:
		for (unsigned int n = table->operand_counts[opcode - 1]; n; n--)
			read_uleb128(program);
	}
}

static inline __attribute__((always_inline)) enum line_event
next_row(const struct line_table *table, struct line_state *state)
{
	while (state->program.left) {
		uint8_t opcode = *read_bytes(&state->program, 1);

		if (opcode >= table->opcode_base) {
			state->address += special_advance(table, opcode);
			state->line += (uint32_t)(table->line_base +
						  (uint8_t)(opcode - table->opcode_base) %
							  table->line_range);
			return LINE_ROW;
		}
		if (opcode == DW_LNS_copy)
			return LINE_ROW;
		if (opcode)
			run_standard(table, state, opcode);
		else if (run_extended(state))
			return LINE_SEQUENCE_END;
	}
	return LINE_PROGRAM_END;
}

/*
 * Runs one sequence of @program and leaves marks in it. Each mark is the first row at its address.
 * Returns false when memory runs out.
 */
static bool mark_sequence(struct line_table *table, const struct image *image,
			  struct reader *program)
{
	struct line_state state = { *program, .file = 1, .line = 1 };
	const size_t first = table->marks.count;
	unsigned int rows = ROWS_PER_MARK;
	uint64_t last = UINT64_MAX;
	enum line_event event;

	for (; (event = next_row(table, &state)) == LINE_ROW; last = state.address) {
		if (rows++ < ROWS_PER_MARK || state.address == last)
			continue;
		rows = 0;
		if (!vec_push(&table->marks,
			      (struct line_mark){ state.address, 0, (uint32_t)state.program.left,
						  state.file, state.line }))
			return false;
	}
	*program = state.program;
	for (size_t i = first; i < table->marks.count; i++)
		table->marks.at[i].end =
			i + 1 < table->marks.count ? table->marks.at[i + 1].address : state.address;
	/* The linker leaves the rows of a function that it has discarded, from address 0 on. */
	if (first < table->marks.count &&
	    (event != LINE_SEQUENCE_END ||
	     !is_live_code(image, table->marks.at[first].address, state.address)))
		table->marks.count = first;
	return true;
}

static int by_address(const void *left, const void *right)
{
	const struct line_mark *a = left, *b = right;

	return compare(a->address, b->address) ?: compare(b->left, a->left);
}

bool line_table_read(struct line_table *table, const struct image *image, struct reader bytes)
{
	size_t kept = 0;

	if (!read_header(table, bytes))
		return true;
	for (struct reader program = table->program; program.left;)
		if (!mark_sequence(table, image, &program))
			return false;
	vec_for_each(mark, &table->marks)
		if (mark->address < mark->end)
			table->marks.at[kept++] = *mark;
	table->marks.count = kept;
	vec_sort_by(&table->marks, address, by_address);
	return true;
}

void line_table_free(struct line_table *table)
{
	vec_free(&table->marks);
}

/* If several rows have the same address, the last one applies. */
bool line_table_row(const struct line_table *table, uint64_t pc, uint32_t *file, uint32_t *line)
{
	size_t after = vec_count_up_to(&table->marks, address, pc);
	const struct line_mark *mark = after ? &table->marks.at[after - 1] : NULL;
	struct line_state state;

	if (!mark || pc >= mark->end)
		return false;
	state = (struct line_state){ table->program, mark->address, mark->file, mark->line };
	read_bytes(&state.program, state.program.left - mark->left);
	do {
		*file = state.file;
		*line = state.line;
	} while (next_row(table, &state) == LINE_ROW && state.address <= pc);
	return true;
}

/* Before DWARF 5, the lists of folders and files count from 1 and end with an empty name. */
static bool find_in_old_list(struct reader *names, bool of_files, uint64_t wanted,
			     struct line_entry *entry)
{
	for (uint64_t number = 1;; number++) {
		*entry = (struct line_entry){ .name.text = read_text(names) };
		if (!entry->name.text || !*entry->name.text)
			return false;
		if (of_files) {
			entry->folder = read_uleb128(names);
			read_uleb128(names); /* its time */
			read_uleb128(names); /* its size */
		}
		if (number == wanted)
			return !names->overrun;
	}
}

/* Every form consumes at least one byte or sets the overrun flag, so a list cannot loop forever. */
static void read_field(const struct line_table *table, struct reader *names, uint64_t content,
		       uint64_t form, struct line_entry *entry)
{
	static const uint8_t sizes[] = {
		[DW_FORM_data1] = 1, [DW_FORM_data2] = 2, [DW_FORM_data4] = 4, [DW_FORM_data8] = 8,
		[DW_FORM_strx1] = 1, [DW_FORM_strx2] = 2, [DW_FORM_strx3] = 3, [DW_FORM_strx4] = 4,
	};
	struct line_string string = {};
	const uint8_t *block = NULL;
	uint64_t number = 0;

	if (form == DW_FORM_string)
		string.text = read_text(names);
	else if (form == DW_FORM_line_strp || form == DW_FORM_strp)
		string = (struct line_string){
			.section = form == DW_FORM_strp ? "debug_str" : "debug_line_str",
			.offset = read_uint(names, table->offset_size),
		};
	else if (form == DW_FORM_udata || form == DW_FORM_strx)
		number = read_uleb128(names);
	else if (form == DW_FORM_data16)
		block = read_bytes(names, MD5_SIZE);
	else if (form == DW_FORM_block)
		read_bytes(names, read_uleb128(names));
	else if (form < ARRAY_SIZE(sizes) && sizes[form])
		number = read_uint(names, sizes[form]);
	else
		names->overrun = true;
	if (content == DW_LNCT_path)
		entry->name = string;
	else if (content == DW_LNCT_directory_index)
		entry->folder = number;
	else if (content == DW_LNCT_MD5)
		entry->md5 = block;
}

/* Reads the list up to entry number @wanted. Without such an entry, skips the whole list. */
static bool find_in_list(const struct line_table *table, struct reader *names, bool of_files,
			 uint64_t wanted, struct line_entry *entry)
{
	uint64_t fields, count;
	struct reader formats;

	if (table->version < 5)
		return find_in_old_list(names, of_files, wanted, entry);
	fields = read_uint(names, 1);
	formats = *names;
	for (uint64_t i = 0; i < 2 * fields; i++)
		read_uleb128(names);
	count = read_uleb128(names);
	for (uint64_t number = 0; fields && number < count && !names->overrun; number++) {
		struct reader format = formats;

		*entry = (struct line_entry){};
		for (uint64_t i = 0; i < fields; i++) {
			uint64_t content = read_uleb128(&format), form = read_uleb128(&format);

			read_field(table, names, content, form, entry);
		}
		if (number == wanted)
			return !names->overrun;
	}
	return false;
}

bool line_table_folder(const struct line_table *table, uint64_t number, struct line_entry *folder)
{
	struct reader names = table->names;

	return find_in_list(table, &names, false, number, folder);
}

bool line_table_file(const struct line_table *table, uint64_t number, struct line_entry *file)
{
	struct reader names = table->names;

	find_in_list(table, &names, false, UINT64_MAX, file);
	return find_in_list(table, &names, true, number, file);
}
