// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* CFI and headers made to take all time or memory, for one machine whatever the host is. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "cases/fuzz/support/made_elf.h"
#include "cases/unit/support/loader.h"
#include "cases/unit/unit.h"
#include "lib/maps/cfi_check.h"
#include "lib/elf/image.h"

#define BYTES(text) { (const uint8_t *)(text), sizeof(text) - 1, false, false }
#define RETURN_COLUMN 16
#define SP_AND_PC 0x180 /* as a perf mask */
/* DW_CFA_undefined: of the return address, and of register 2048. */
#define OUTERMOST "\x07\x10"
#define TOO_WIDE "\x07\x80\x10"
/* DW_CFA_val_expression: the return address is a DW_OP_const4u, in the first function. */
#define RETURNS_TO(offset) "\x16\x10\x05\x0c" offset "\x01\x00\x90"

static struct made_elf elf;

static void make_function_for(uint16_t machine, uint8_t return_column, struct reader instructions,
			      bool is_signal)
{
	static const uint8_t code[FUNCTION_SIZE];
	size_t table = put_code(&elf, (struct elf_kind){ machine, 8, false },
				(struct reader){ .at = code, .left = sizeof(code) });

	put_function(&elf, 0, is_signal, return_column, instructions);
	put(&elf, 4, 0);
	finish_elf(&elf, table, false, 0);
}

static void make_function(struct reader instructions, bool is_signal)
{
	make_function_for(EM_X86_64, RETURN_COLUMN, instructions, is_signal);
}

static const char *stop_of(struct reader instructions, bool is_signal)
{
	make_function(instructions, is_signal);
	return dws_stop_name(walk_elf(&elf, (struct reader)BYTES("\0"), (struct reader)BYTES("\0"),
				      DWS_UNWIND_CFI_ONLY));
}

static const struct {
	struct reader instructions;
	const char *stop;
} programs[] = {
	{ BYTES(OUTERMOST "\x07\xff\x0f"), "outermost" },
	{ BYTES(OUTERMOST TOO_WIDE), "no_cfi" },
	{ BYTES(OUTERMOST "\x16\x80\x10\x00"), "no_cfi" },
	/* As operands, the same bytes do no harm: of an offset, a block, an advance, a location. */
	{ BYTES(OUTERMOST "\x81" TOO_WIDE), "outermost" },
	{ BYTES(OUTERMOST "\x10\x01\x03" TOO_WIDE), "outermost" },
	{ BYTES(OUTERMOST "\x04\x00" TOO_WIDE), "outermost" },
	{ BYTES(OUTERMOST "\x01\x00" TOO_WIDE), "outermost" },
	/* Just after an operand, or an instruction that has none, they do. */
	{ BYTES(OUTERMOST "\x02\x00" TOO_WIDE), "no_cfi" },
	{ BYTES(OUTERMOST "\x40" TOO_WIDE), "no_cfi" },
	{ BYTES(OUTERMOST "\x0e\x80\x80\x80\x80\x80\x80\x80\x80\x80\x00"), "outermost" },
	/* libdw ends a number after ten bytes. */
	{ BYTES(OUTERMOST "\x0e\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80" TOO_WIDE), "no_cfi" },
	/* It takes no stack, and its two halves return to each other. */
	{ BYTES("\x0c\x07\x00" RETURNS_TO("\x30") "\x60" RETURNS_TO("\x10")), "bad_frame" },
	/* It climbs for ever without a look at the stack. */
	{ BYTES("\x0c\x07\x08" RETURNS_TO("\x10")), "max_frames" },
};

START_TEST(ends_or_refuses_hostile_cfi)
{
	ck_assert_str_eq(stop_of(programs[_i].instructions, false), programs[_i].stop);
}
END_TEST

START_TEST(ends_a_circle_of_signal_frames)
{
	ck_assert_str_eq(stop_of((struct reader)BYTES("\x0c\x07\x00" RETURNS_TO("\x10")), true),
			 "bad_frame");
}
END_TEST

/* DW_CFA_def_cfa by x86's, arm64's or ppc's SP, a rule for the return column, and the harm. */
static const struct {
	uint16_t machine;
	uint8_t return_column;
	struct reader instructions;
} harmful[] = {
	/* rbx is a DW_OP_fbreg. */
	{ EM_X86_64, RETURN_COLUMN,
	  BYTES("\x0c\x07\x08" RETURNS_TO("\x10") "\x16\x03\x02\x91\x00") },
	/* v6, which no rule needs, is the lowest number divided by -1. */
	{ EM_AARCH64, 30,
	  BYTES("\x0c\x1f\x10\x9e\x00"
		"\x16\x46\x0c\x0e\x00\x00\x00\x00\x00\x00\x00\x80\x09\xff\x1b") },
	{ EM_PPC64, 120, BYTES("\x0c\x01\x10\x16\x78\x01\x31") },
};

/* Under the sanitizers, this also shows that nothing leaks. */
START_TEST(keeps_from_libdwfl_what_would_harm_it)
{
	const struct reader ones = BYTES("\x11\x11\x11\x11\x11\x11\x11\x11");

	make_function_for(harmful[_i].machine, harmful[_i].return_column, harmful[_i].instructions,
			  false);
	ck_assert_str_eq(dws_stop_name(walk_elf(&elf, (struct reader)BYTES("\0"), ones,
						DWS_UNWIND_CFI_ONLY | DWS_UNWIND_LIBDWFL)),
			 "bad_frame");
}
END_TEST

START_TEST(refuses_too_many_remembered_rows)
{
	uint8_t bytes[260] = OUTERMOST;
	struct reader instructions = { .at = bytes, .left = sizeof(bytes) };

	memset(bytes + 2, DW_CFA_remember_state, 256);
	ck_assert_str_eq(stop_of(instructions, false), "outermost");
	bytes[259] = DW_CFA_remember_state;
	ck_assert_str_eq(stop_of(instructions, false), "no_cfi");
	bytes[258] = DW_CFA_restore_state;
	ck_assert_str_eq(stop_of(instructions, false), "outermost");
}
END_TEST

/* The CFA's expression counts down from 100, and goes on to 500 DW_OP_nop. Each branch searches. */
START_TEST(limits_the_steps_of_a_whole_stack)
{
	static const char start[] =
		RETURNS_TO("\x10") "\x0f\xff\x03"
				   "\x08\x64\x31\x1c\x12\x28\xfa\xff\x13\x77\x08";
	uint8_t bytes[sizeof(start) - 1 + 500];
	struct reader instructions = { .at = bytes, .left = sizeof(bytes) };
	uint8_t *rounds = mempcpy(bytes, start, sizeof(start) - 1);

	memset(rounds, DW_OP_nop, 500);
	ck_assert_str_eq(stop_of(instructions, false), "bad_frame");
	rounds[-10] = 50;
	ck_assert_str_eq(stop_of(instructions, false), "max_frames");
}
END_TEST

/* The CFA's expression is @count of the operation @filler, and then SP plus 8. */
static const char *stop_after(uint8_t filler, size_t count)
{
	static const char start[] = RETURNS_TO("\x10") "\x0f";
	uint8_t bytes[2048], *end = mempcpy(bytes, start, sizeof(start) - 1);

	*end++ = (uint8_t)(count + 2) | 0x80;
	*end++ = (uint8_t)((count + 2) >> 7);
	memset(end, filler, count);
	end += count;
	*end++ = DW_OP_breg7;
	*end++ = 8;
	return stop_of((struct reader){ .at = bytes, .left = (size_t)(end - bytes) }, false);
}

START_TEST(limits_the_steps_and_the_stack_of_an_expression)
{
	ck_assert_str_eq(stop_after(DW_OP_nop, 1023), "max_frames");
	ck_assert_str_eq(stop_after(DW_OP_nop, 1024), "bad_frame");
	ck_assert_str_eq(stop_after(DW_OP_lit0, 31), "max_frames");
	ck_assert_str_eq(stop_after(DW_OP_lit0, 32), "bad_frame");
}
END_TEST

/* From the function's start, with no options. The stack must end with @expected. */
static size_t frames_until(enum dws_stop expected)
{
	const uint64_t values[] = { STACK_AT, LOADED_AT + CODE_AT };
	struct dws_regs regs = { sizeof(regs), NULL, SP_AND_PC, values, ARRAY_SIZE(values) };
	const struct dws_sample sample = { sizeof(sample), &regs, values, sizeof(values) };
	enum dws_stop stop;
	struct scene scene;
	size_t frames = 0;

	ck_assert_int_eq(dws_arch_by_name("x86_64", &regs.arch, NULL), 0);
	scene_open(&scene, elf.bytes, elf.size);
	ck_assert_int_eq(dws_unwind(scene.maps, &sample, NULL, count_frame, &frames, &stop, NULL),
			 0);
	scene_close(&scene);
	ck_assert_str_eq(dws_stop_name(stop), dws_stop_name(expected));
	return frames;
}

START_TEST(unwinds_16384_frames_by_default)
{
	make_function((struct reader)BYTES("\x0c\x07\x08" RETURNS_TO("\x10")), false);
	ck_assert_uint_eq(frames_until(DWS_STOP_MAX_FRAMES), 16384);
}
END_TEST

START_TEST(takes_16_frames_at_one_sp)
{
	make_function(
		(struct reader)BYTES("\x0c\x07\x00" RETURNS_TO("\x30") "\x60" RETURNS_TO("\x10")),
		false);
	ck_assert_uint_eq(frames_until(DWS_STOP_BAD_FRAME), 16);
}
END_TEST

static bool is_safe(char *image, size_t size)
{
	Elf *copy = (elf_version(EV_CURRENT), elf_memory(image, size));
	bool safe = eh_frame_is_safe(copy);

	elf_end(copy);
	return safe;
}

/* libdw also finds an entry that only the search table leads to, and tables without a section. */
START_TEST(checks_each_way_to_an_entry)
{
	size_t size;
	cleanup_free char *image = file_contents(FIXTURE("frames/x86_64"), &size);
	char *expression = memmem(image, size, "\x0f\x02\xa9\x00", 4);
	Elf *file = (elf_version(EV_CURRENT), elf_memory(image, size));
	GElf_Shdr table, index;

	ck_assert_ptr_nonnull(expression);
	ck_assert_ptr_nonnull(gelf_getshdr(elf_section_named(file, ".eh_frame"), &table));
	ck_assert_ptr_nonnull(gelf_getshdr(elf_section_named(file, ".eh_frame_hdr"), &index));
	ck_assert(!debug_frame_is_safe(file));
	elf_end(file);
	if (_i & 1)
		memset(image + offsetof(Elf64_Ehdr, e_shoff), 0, 8),
			memset(image + offsetof(Elf64_Ehdr, e_shnum), 0, 4);
	if (_i & 2)
		memset(image + table.sh_offset + 4 + (uint8_t)image[table.sh_offset], 0, 4);
	ck_assert(is_safe(image, size));
	memcpy(expression, TOO_WIDE, sizeof(TOO_WIDE));
	ck_assert(!is_safe(image, size));
	/* With the search table cut to its first pair, the entry is reached only in sequence. */
	bytes_store((uint8_t *)image + index.sh_offset + 8, 4, false, 1);
	ck_assert_int_eq(is_safe(image, size), _i >= 2);
}
END_TEST

/* The version and encodings that start .eh_frame_hdr, where 0xff leaves the search table out. */
static const struct {
	uint8_t head[4];
	bool is_safe;
} indexes[] = {
	{ { 1, 0x1b, 0x03, 0x3b }, true },  { { 1, 0x1b, 0xff, 0x3b }, true },
	{ { 1, 0x1b, 0x03, 0xff }, true },  { { 1, 0x0b, 0x03, 0x3b }, false },
	{ { 1, 0x1b, 0x13, 0x3b }, false }, { { 1, 0x1b, 0x03, 0x1b }, false },
};

START_TEST(takes_only_the_search_tables_that_linkers_write)
{
	size_t size;
	cleanup_free char *image = file_contents(FIXTURE("frames/x86_64"), &size);
	char *head = memmem(image, size, indexes->head, sizeof(indexes->head));

	ck_assert_ptr_nonnull(head);
	memcpy(head, indexes[_i].head, sizeof(indexes->head));
	ck_assert_int_eq(is_safe(image, size), indexes[_i].is_safe);
}
END_TEST

START_TEST(refuses_two_tables_of_one_name)
{
	size_t size;
	cleanup_free char *image = file_contents(FIXTURE("frames/x86_64"), &size);
	char *name = memmem(image, size, ".eh_frame_hdr", sizeof(".eh_frame_hdr"));

	ck_assert_ptr_nonnull(name);
	name[strlen(".eh_frame")] = '\0';
	ck_assert(!is_safe(image, size));
}
END_TEST

/* An FDE's start and length in two bytes each, and no augmentation data. */
#define SHORT_RANGE "\x00\x90\x20\x00\x00"

/* A table of one CIE and one FDE, with the code that it covers and whether it is refused. */
static const struct {
	uint8_t word;
	const char *augmentation;
	struct reader data, fde;
	const char *found;
} tables[] = {
	{ 4, "", BYTES(""), BYTES("\0\0\0\x90\x20\0\0\0"), "90000000-90000020" },
	{ 4, "", BYTES(""), BYTES("\0\0\0\x90\x20\0\0\0" TOO_WIDE), "90000000-90000020 unsafe" },
	{ 8, "", BYTES(""), BYTES("\0\0\0\0\1\0\0\0\x20\0\0\0\0\0\0\0"), "100000000-100000020" },
	{ 8, "zR", BYTES("\x04"), BYTES("\0\0\0\0\1\0\0\0\x20\0\0\0\0\0\0\0\0"),
	  "100000000-100000020" },
	{ 8, "zR", BYTES("\x02"), BYTES(SHORT_RANGE), "9000-9020" },
	{ 8, "zR", BYTES("\x0a"), BYTES(SHORT_RANGE), "ffffffffffff9000-ffffffffffff9020" },
	{ 4, "zR", BYTES("\x0a"), BYTES(SHORT_RANGE), "ffff9000-ffff9020" },
	{ 8, "zPLR", BYTES("\x03\1\1\1\1\x0b\x02"), BYTES(SHORT_RANGE), "9000-9020" },
	/* As augmentation data, the harmful bytes are not run. */
	{ 8, "zR", BYTES("\x02"), BYTES("\x00\x90\x20\x00\x03" TOO_WIDE), "9000-9020" },
	/* No tool writes a pointer in LEB128 or with padding. */
	{ 8, "zR", BYTES("\x01"), BYTES("\0\0\0"), " unsafe" },
	{ 8, "zR", BYTES("\x52"), BYTES(SHORT_RANGE), "9000-9020 unsafe" },
};

static void print_range(uint64_t start, uint64_t end, void *out)
{
	fprintf(out, "%" PRIx64 "-%" PRIx64, start, end);
}

START_TEST(reads_each_form_of_entry)
{
	const struct elf_kind kind = { tables[_i].word == 8 ? EM_X86_64 : EM_386, tables[_i].word,
				       false };
	const size_t cie = put_code(&elf, kind, (struct reader)BYTES("\0"));
	char found[64] = "";
	FILE *out = fmemopen(found, sizeof(found), "w");
	size_t fde;
	Elf *file;

	put(&elf, 8, 0);
	put(&elf, 1, 1); /* the version */
	put_bytes(&elf, tables[_i].augmentation, strlen(tables[_i].augmentation) + 1);
	put_bytes(&elf, "\x01\x78\x10", 3); /* the two factors, and the return column */
	if (*tables[_i].augmentation == 'z')
		put(&elf, 1, tables[_i].data.left);
	put_bytes(&elf, tables[_i].data.at, tables[_i].data.left);
	set_length(&elf, cie);
	fde = elf.size;
	put(&elf, 4, 0), put(&elf, 4, fde + 4 - cie);
	put_bytes(&elf, tables[_i].fde.at, tables[_i].fde.left);
	set_length(&elf, fde);
	finish_elf(&elf, cie, false, 0);
	file = (elf_version(EV_CURRENT), elf_memory((char *)elf.bytes, elf.size));
	ck_assert_ptr_nonnull(out);
	eh_frame_each_range(file, print_range, out);
	fputs(eh_frame_is_safe(file) ? "" : " unsafe", out);
	fclose(out);
	elf_end(file);
	ck_assert_str_eq(found, tables[_i].found);
}
END_TEST

START_TEST(checks_debug_frame_too)
{
	size_t size;
	cleanup_free char *image = file_contents(FIXTURE("debug_frame/x86_64"), &size);
	Elf *file = (elf_version(EV_CURRENT), elf_memory(image, size));
	Elf_Scn *section = elf_section_named(file, ".debug_frame");
	Elf_Data *data = elf_compress(section, 0, 0) > 0 ? elf_rawdata(section, NULL) : NULL;
	char *rule = data ? memmem(data->d_buf, data->d_size, "\x0c\x07\x08", 3) : NULL;

	ck_assert_ptr_nonnull(rule);
	ck_assert(debug_frame_is_safe(file));
	memcpy(rule, TOO_WIDE, sizeof(TOO_WIDE) - 1);
	ck_assert(!debug_frame_is_safe(file));
	elf_end(file);
}
END_TEST

START_TEST(refuses_too_many_segments)
{
	struct dws_location location = { .size = sizeof(location) };
	const unsigned int count = 256 + _i;
	struct scene scene;

	make_function((struct reader)BYTES(OUTERMOST), false);
	bytes_store(elf.bytes + offsetof(Elf64_Ehdr, e_phoff), 8, false, align(&elf, 8));
	bytes_store(elf.bytes + offsetof(Elf64_Ehdr, e_phnum), 2, false, count);
	for (unsigned int i = 0; i < count; i++)
		put_segment(&elf, PT_LOAD, 0, CODE_AT + FUNCTION_SIZE);
	scene_open(&scene, elf.bytes, elf.size);
	ck_assert_int_eq(dws_maps_locate(scene.maps, LOADED_AT, &location), _i ? -ENOEXEC : 0);
	scene_close(&scene);
	ck_assert_uint_eq(frames_until(_i ? DWS_STOP_NO_OBJECT : DWS_STOP_OUTERMOST), 1);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, ends_or_refuses_hostile_cfi, 0, ARRAY_SIZE(programs));
	tcase_add_test(tcase, ends_a_circle_of_signal_frames);
	tcase_add_loop_test(tcase, keeps_from_libdwfl_what_would_harm_it, 0, ARRAY_SIZE(harmful));
	tcase_add_test(tcase, refuses_too_many_remembered_rows);
	tcase_add_test(tcase, limits_the_steps_of_a_whole_stack);
	tcase_add_test(tcase, limits_the_steps_and_the_stack_of_an_expression);
	tcase_add_test(tcase, unwinds_16384_frames_by_default);
	tcase_add_test(tcase, takes_16_frames_at_one_sp);
	tcase_add_loop_test(tcase, checks_each_way_to_an_entry, 0, 4);
	tcase_add_loop_test(tcase, takes_only_the_search_tables_that_linkers_write, 0,
			    ARRAY_SIZE(indexes));
	tcase_add_test(tcase, refuses_two_tables_of_one_name);
	tcase_add_loop_test(tcase, reads_each_form_of_entry, 0, ARRAY_SIZE(tables));
	tcase_add_test(tcase, checks_debug_frame_too);
	tcase_add_loop_test(tcase, refuses_too_many_segments, 0, 2);
}
