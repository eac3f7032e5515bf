/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Unwinds a sample through one ELF image, for the fuzz targets of the unwinder. */
#ifndef CASES_FUZZ_SUPPORT_WALK_H
#define CASES_FUZZ_SUPPORT_WALK_H

#include <dwarfscope/unwind.h>
#include <string.h>

#include "cases/fuzz/support/fuzz.h"
#include "util/bytes.h"
#include "util/macros.h"

#define LOADED_AT UINT64_C(0x90000000)
#define STACK_AT UINT64_C(0xbf000000)
#define STACK_SLOTS 32
#define WALK_FRAMES 32

struct scene {
	const struct dws_arch *arch;
	bool big_endian;
	uint64_t code; /* the offset in the file from which addresses of code count */
	struct reader values;
	struct dws_files *files;
	struct dws_maps *maps;
};

/* No file is opened: the image has no folder, and /dev/null holds no debug files. */
static inline void scene_open(struct scene *scene, const void *image, size_t size)
{
	const struct dws_files_options options = { sizeof(options), .debug_path = "/dev/null" };
	const struct dws_mapping mapping = {
		sizeof(mapping), LOADED_AT, size, 0, "/dev/null/image", image, size, 0,
	};

	if (dws_files_new(&options, &scene->files) || dws_maps_new(scene->files, &scene->maps) ||
	    dws_maps_add(scene->maps, &mapping, NULL))
		abort();
}

static inline void scene_close(struct scene *scene)
{
	dws_maps_free(scene->maps);
	dws_files_free(scene->files);
}

/* Two bytes of the input make a word of one of the kinds that matter. They repeat. */
static inline uint64_t next_value(const struct scene *scene, struct reader *values)
{
	uint64_t word;

	if (values->left < 2)
		*values = scene->values;
	word = read_uint(values, 2);
	switch (word >> 14) {
	case 0:
		return LOADED_AT + scene->code + word;
	case 1:
		return STACK_AT + (uint64_t)sign_extend(word, 10);
	case 2:
		return (uint64_t)sign_extend(word, 14);
	default:
		return (word << 50) + LOADED_AT + scene->code + (word & 0xff);
	}
}

static inline int count_frame(const struct dws_frame *frame, void *context)
{
	static volatile size_t length;

	length += frame->symbol ? strlen(frame->symbol) : 0;
	++*(size_t *)context;
	return 0;
}

/* @at counts from the scene's code. @flags are enum dws_unwind_flag. */
static inline enum dws_stop walk_from(const struct scene *scene, uint64_t at, uint64_t flags)
{
	const struct dws_unwind_options options = { sizeof(options), WALK_FRAMES, flags };
	uint64_t values[64];
	struct dws_regs regs = { sizeof(regs), scene->arch, 0, values, 0 };
	struct dws_reg reg = { .size = sizeof(reg) };
	struct reader source = scene->values;
	cleanup_free uint8_t *stack = NULL;
	unsigned int slot = 0;
	enum dws_stop stop;
	size_t frames = 0;

	for (unsigned int bit = 0; bit < 64; bit++) {
		if (dws_reg_by_perf(scene->arch, bit, 0, &reg) || !reg.roles)
			continue;
		slot = reg.roles & DWS_ROLE_SP ? reg.bits / 8 : slot;
		regs.mask |= BIT_ULL(bit);
		values[regs.count++] = reg.roles & DWS_ROLE_PC ? LOADED_AT + scene->code + at :
				       reg.roles & DWS_ROLE_SP ? STACK_AT :
								 next_value(scene, &source);
	}
	stack = calloc(STACK_SLOTS, slot ?: 1);
	for (size_t i = 0; stack && i < STACK_SLOTS; i++)
		bytes_store(stack + i * slot, slot, scene->big_endian, next_value(scene, &source));
	if (dws_unwind(scene->maps,
		       &(struct dws_sample){ sizeof(struct dws_sample), &regs, stack,
					     (size_t)STACK_SLOTS * slot },
		       &options, count_frame, &frames, &stop, NULL) ||
	    frames > WALK_FRAMES || !dws_stop_name(stop))
		abort();
	return stop;
}

#endif
