/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A hand-made sample in a fixture of any machine, and its frames as text. */
#ifndef CASES_UNIT_SUPPORT_MADE_STACK_H
#define CASES_UNIT_SUPPORT_MADE_STACK_H

#include <dwarfscope/unwind.h>
#include <stdio.h>
#include <string.h>

#include "cases/unit/support/loader.h"
#include "cases/unit/unit.h"
#include "util/bytes.h"
#include "util/macros.h"

/* Both above 2 GiB, where a 32-bit address that was sign-extended would show. */
#define BIAS UINT64_C(0x90000000)
#define STACK UINT64_C(0xbf000000)

static const struct machine {
	const char *file, *arch;
	unsigned int slot;
	bool big_endian;
	const char *pc, *sp, *fp, *saved, *link;
} machines[] = {
	{ "x86_64", "x86_64", 8, false, "rip", "rsp", "rbp", "rbx", NULL },
	{ "x32", "x86_64", 8, false, "rip", "rsp", "rbp", "rbx", NULL },
	{ "i386", "i386", 4, false, "eip", "esp", "ebp", "ebx", NULL },
	{ "arm64", "arm64", 8, false, "pc", "sp", "x29", "x19", "x30" },
	{ "aarch64_be", "arm64", 8, true, "pc", "sp", "x29", "x19", "x30" },
	{ "arm", "arm", 4, false, "pc", "sp", "r11", "r4", "lr" },
	{ "ppc32", "ppc32", 4, true, "nip", "r1", "r31", "r14", "lr" },
	{ "ppc64le", "ppc64", 8, false, "nip", "r1", "r31", "r14", "lr" },
	{ "riscv64", "riscv64", 8, false, "pc", "sp", "s0", "s1", "ra" },
	{ "s390x", "s390x", 8, true, "pswa", "r15", "r11", "r7", "r14" },
};

/* Ranges of machines[]. */
enum {
	X86 = 0,
	ARM64 = 3,
	OTHERS = 5,
	ARM = OTHERS,
	PPC32 = 6,
	PPC64 = 7,
	RISCV64 = 8,
	S390X = 9,
	ALL = ARRAY_SIZE(machines)
};

static struct scene {
	const struct machine *machine;
	char path[64];
	char *image;
	size_t image_size;
	struct dws_files *files;
	struct dws_maps *maps;
	uint64_t by_perf[64], packed[64];
	struct dws_regs regs;
	uint8_t stack[1024];
	struct dws_sample sample;
	struct dws_unwind_options options;
	struct dws_frame last;
	char frames[512];
} scene;

/* Reading the fixture for each look-up is slow in a guest. */
static inline uint64_t at(const char *function, uint64_t offset)
{
	return BIAS + symbol_in_image(scene.image, scene.image_size, function) + offset;
}

static inline uint64_t slot_address(unsigned int slot)
{
	return STACK + slot * scene.machine->slot;
}

/* The sample's stack ends with the highest slot that was set. */
static inline void set_slot(unsigned int slot, uint64_t value)
{
	unsigned int size = scene.machine->slot;

	bytes_store(scene.stack + slot * size, size, scene.machine->big_endian, value);
	scene.sample.stack_size = max(scene.sample.stack_size, (slot + 1) * size);
}

static inline struct dws_reg reg_named(const char *name)
{
	struct dws_reg reg = { .size = sizeof(reg) };

	ck_assert_int_eq(dws_reg_by_name(scene.regs.arch, name, 0, &reg), 0);
	return reg;
}

static inline void set_mask(uint64_t mask)
{
	scene.regs.mask = mask;
	scene.regs.count = 0;
	for (unsigned int bit = 0; bit < 64; bit++)
		if (mask & BIT_ULL(bit))
			scene.packed[scene.regs.count++] = scene.by_perf[bit];
}

static inline void set_reg(const char *name, uint64_t value)
{
	scene.by_perf[reg_named(name).perf] = value;
	set_mask(scene.regs.mask | reg_named(name).mask);
}

/* A sample at the first byte of @function, with only the PC and SP. */
static inline const struct machine *start_in(const char *folder, int machine, const char *function)
{
	scene = (struct scene){
		.machine = &machines[machine],
		.regs = { .size = sizeof(scene.regs), .values = scene.packed },
		.sample = { sizeof(scene.sample), &scene.regs, scene.stack, 0 },
		.options = { .size = sizeof(scene.options) },
	};
	snprintf(scene.path, sizeof(scene.path), FIXTURE("%s/%s"), folder, scene.machine->file);
	ck_assert(!dws_arch_by_name(scene.machine->arch, &scene.regs.arch, NULL));
	ck_assert_int_eq(dws_files_new(NULL, &scene.files), 0);
	ck_assert_int_eq(dws_maps_new(scene.files, &scene.maps), 0);
	scene.image = file_contents(scene.path, &scene.image_size);
	load_file(scene.maps, scene.path, BIAS);
	set_reg(scene.machine->pc, at(function, 0));
	set_reg(scene.machine->sp, STACK);
	return scene.machine;
}

static inline void tear_down(void)
{
	dws_maps_free(scene.maps);
	dws_files_free(scene.files);
	free(scene.image);
	scene = (struct scene){};
}

static inline void append(const char *mark, const char *word)
{
	size_t length = strlen(scene.frames);

	snprintf(scene.frames + length, sizeof(scene.frames) - length, "%s%s%s", length ? " " : "",
		 mark, word);
}

static inline int note_frame(const struct dws_frame *frame, void *context)
{
	append(frame->kind == DWS_ADDRESS_EXACT ? "=" :
	       frame->guessed			? "~" :
						  "",
	       frame->symbol ? frame->symbol : "?");
	scene.last = *frame;
	return context ? *(int *)context : 0;
}

static inline int try_unwind(int *visit_result, enum dws_stop *stop, struct dws_error *error)
{
	scene.frames[0] = '\0';
	return dws_unwind(scene.maps, &scene.sample, &scene.options, note_frame, visit_result, stop,
			  error);
}

static inline void describe(uint64_t flags)
{
	enum dws_stop stop;

	scene.options.flags |= flags;
	ck_assert_int_eq(try_unwind(NULL, &stop, NULL), 0);
	scene.options.flags &= ~flags;
	append("/", dws_stop_name(stop));
}

/* The frames, with = before an exact one and ~ before a guessed one, and then /stop. Both routes
 * must give them. */
static inline const char *unwound(void)
{
	char reference[sizeof(scene.frames)];

	describe(DWS_UNWIND_LIBDWFL);
	strcpy(reference, scene.frames);
	describe(0);
	ck_assert_str_eq(scene.frames, reference);
	return scene.frames;
}

#endif
