// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A precise sample has the IP that the hardware noted, but the stack of the interrupt that came
 * some instructions later. By then the code may have made calls, or have returned.
 */
#include <errno.h>

#include "lib/maps/maps.h"
#include "lib/recording/recording.h"

/* The part of one function that can run after its direct call of another. */
struct after_call {
	uint64_t key;
	uint64_t from; /* an offset in the function; or NO_SUCH_CALL */
};

static uint64_t function_start(const struct dws_site *site)
{
	return site->address - site->symbol_offset;
}

static bool in_same_function(const struct dws_site *a, const struct dws_site *b)
{
	return a->symbol && b->symbol && function_start(a) == function_start(b);
}

uint64_t offset_after_call(const struct mapped_file *file, const struct function *caller,
			   uint64_t callee)
{
	struct decoder_state state = { .mode = file_mode(file, caller->start) };
	uint64_t from = NO_SUCH_CALL;
	struct insn insn;

	for (uint64_t at = caller->start;
	     at < caller->end && file_decode_next(file, &state, at, &insn); at += insn.length) {
		uint64_t target = insn.target & ~(uint64_t)file->arch->mode_bits;
		bool jumps = insn.flow == FLOW_JUMP || insn.flow == FLOW_BRANCH;

		if (insn.flow == FLOW_CALL && target - callee <= file->code->local_entry)
			from = min(from, at - caller->start);
		else if (jumps && from != NO_SUCH_CALL)
			from = min(from, target - caller->start);
	}
	return from;
}

/* Whether the function of @leaf can have returned to that of @frame, within one user binary. */
static int returned_to(struct dws_recording *recording, const struct dws_site *leaf,
		       const struct dws_site *frame, bool *returned)
{
	const struct window *window = maps_window(recording->thread->process->maps, frame->address);
	uint64_t callee = leaf->elf_address - leaf->symbol_offset, key;
	struct function caller;
	struct after_call *after;

	*returned = false;
	if (leaf->kernel || !window || !leaf->path || leaf->path != frame->path || !leaf->symbol ||
	    !frame->symbol)
		return 0;
	key = hash_number(hash_number(0, (uintptr_t)window->file), callee);
	key = hash_number(key, frame->elf_address - frame->symbol_offset);
	after = table_find(&recording->calls, key);
	if (!after) {
		after = arena_new(&recording->binaries.arena, struct after_call, 1);
		if (!after || file_function(window->file, frame->elf_address, &caller))
			return -ENOMEM;
		*after = (struct after_call){ key,
					      offset_after_call(window->file, &caller, callee) };
		if (!table_add(&recording->calls, &after->key))
			return -ENOMEM;
	}
	*returned = frame->symbol_offset >= after->from;
	return 0;
}

int count_skid_frames(struct dws_recording *recording, const struct dws_site *leaf,
		      const struct dws_site *frames, size_t count, size_t *skid)
{
	bool returned;

	for (*skid = 1; *skid <= count; ++*skid)
		if (in_same_function(leaf, &frames[*skid - 1]))
			return 0;
	if (returned_to(recording, leaf, frames, &returned))
		return -ENOMEM;
	*skid = !returned;
	return 0;
}
