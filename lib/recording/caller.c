// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds the function that called the sampled one. A chain of frame pointers skips that function
 * where the sampled code has set up no frame, as most leaves have not, and names its caller next.
 */
#include <errno.h>

#include "lib/maps/maps.h"
#include "lib/recording/recording.h"
#include "lib/unwind/return_place.h"

struct innermost_frames {
	struct dws_site leaf, next;
	size_t count;
};

/* The function that a chain has skipped between a leaf and a return address. */
struct skipped {
	uint64_t key;
	const char *name; /* NULL if it is not known */
};

static int keep_frame(const struct dws_site *frame, void *context)
{
	struct innermost_frames *frames = context;

	*(frames->count++ ? &frames->next : &frames->leaf) = *frame;
	return frames->count == 2;
}

/* The target of the direct call that returns to @frame; or 0. */
static uint64_t called_before(const struct mapped_file *file, const struct dws_site *frame)
{
	uint64_t at = frame->elf_address - frame->symbol_offset;
	struct decoder_state state = { .mode = file_mode(file, at) };
	struct insn insn;

	while (at < frame->elf_address && file_decode_next(file, &state, at, &insn)) {
		at += insn.length;
		if (at == frame->elf_address && insn.flow == FLOW_CALL)
			return insn.target & ~(uint64_t)file->arch->mode_bits;
	}
	return 0;
}

/* The C library calls main() through a pointer. The file's symbols have been read. */
static uint64_t called_by_name(const struct mapped_file *file, const struct dws_site *frame)
{
	if (strcmp(frame->symbol, "__libc_start_call_main") != 0 &&
	    strcmp(frame->symbol, "__libc_start_main") != 0)
		return 0;
	vec_for_each(symbol, &file->symbols)
		if (strcmp(symbol->name, "main") == 0)
			return symbol->address;
	return 0;
}

/*
 * The skipped caller is the function that the next frame called, provided that this function calls
 * the leaf directly.
 */
static int find_skipped(struct dws_recording *recording, const struct innermost_frames *frames,
			const char **caller)
{
	const struct dws_site *leaf = &frames->leaf, *next = &frames->next;
	const struct window *window = maps_window(recording->thread->process->maps, leaf->address);
	uint64_t start = leaf->elf_address - leaf->symbol_offset, key;
	struct function called;
	struct skipped *skipped;

	*caller = NULL;
	if (!window || !leaf->path || !leaf->symbol || !next->symbol)
		return 0;
	key = hash_number(hash_number((uintptr_t)window->file, start), next->elf_address);
	key = hash_number(key, (uintptr_t)next->symbol);
	skipped = table_find(&recording->skipped, key);
	if (!skipped) {
		uint64_t target = leaf->path == next->path ? called_before(window->file, next) : 0;

		target = target ?: called_by_name(window->file, next);
		skipped = arena_new(&recording->binaries.arena, struct skipped, 1);
		if (!skipped || file_function(window->file, target, &called))
			return -ENOMEM;
		skipped->key = key;
		if (target && offset_after_call(window->file, &called, start) != NO_SUCH_CALL)
			skipped->name = called.name;
		if (!table_add(&recording->skipped, &skipped->key))
			return -ENOMEM;
	}
	*caller = skipped->name;
	return 0;
}

int find_caller(struct dws_recording *recording, const char **caller, bool *has_stack)
{
	struct innermost_frames frames = {};
	const char *stop;
	bool lacks_frame;
	int result = dws_recording_stack(recording, NULL, keep_frame, &frames, &stop, NULL);

	*caller = frames.next.symbol;
	*has_stack = result || strcmp(stop, STOP_NO_STACK) != 0;
	if (result <= 0 || frames.leaf.kernel || !recording->chain_start)
		return min(result, 0);
	if (unwind_lacks_frame(recording->thread->process->maps, recording->chain_start,
			       &lacks_frame))
		return -ENOMEM;
	return lacks_frame ? find_skipped(recording, &frames, caller) : 0;
}
