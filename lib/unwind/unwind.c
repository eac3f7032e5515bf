// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Walks a sampled stack: places each frame, steps to its caller, and says why it stopped. */
#include "lib/api.h"
#include "lib/unwind/step.h"

/* More than the 64 KiB of stack that perf can sample will hold. */
#define DEFAULT_MAX_FRAMES 16384

struct walk {
	struct dws_maps *maps;
	struct stack stack;
	size_t frames_left;
	dws_frame_fn *visit;
	void *context;
	struct dws_error *error;
};

const char *dws_stop_name(enum dws_stop stop)
{
	static const char *const names[] = {
		[DWS_STOP_OUTERMOST] = "outermost",   [DWS_STOP_STACK_END] = "stack_end",
		[DWS_STOP_NO_MAPPING] = "no_mapping", [DWS_STOP_NO_OBJECT] = "no_object",
		[DWS_STOP_NO_CFI] = "no_cfi",	      [DWS_STOP_NO_REGISTER] = "no_register",
		[DWS_STOP_BAD_FRAME] = "bad_frame",   [DWS_STOP_MAX_FRAMES] = "max_frames",
	};

	return (size_t)stop < ARRAY_SIZE(names) ? names[stop] : NULL;
}

/*
 * A sample does not say how wide the address space is, and so where a signature starts. It is at
 * least as wide as the stack's address; within that, take the widest cut that is mapped.
 */
static uint64_t strip_signature(const struct walk *walk, const struct arch *arch, uint64_t address)
{
	uint64_t narrowest = low_bits(arch->signed_above), mask;

	if (!arch->signed_above)
		return address;
	while (narrowest < walk->stack.address)
		narrowest = narrowest << 1 | 1;
	for (mask = UINT64_MAX; mask > narrowest && !maps_has(walk->maps, address & mask);)
		mask >>= 1;
	return address & mask;
}

/* Makes what a step found into the caller's frame. False if it cannot be one. */
static bool enter_caller(const struct walk *walk, struct step *step)
{
	const struct arch_reg *link = arch_reg_by_role(step->frame->arch, ROLE_RETURN_ADDRESS);
	uint64_t sp = state_sp(step->frame), caller_sp = state_sp(step->caller);
	struct frame_state *caller = step->caller;

	/* The interrupted code may be on another stack, and all of its registers were saved. */
	caller->exact = step->is_signal;
	if (step->is_signal) {
		state_set_pc(caller, caller->pc);
		return true;
	}
	state_set_pc(caller, strip_signature(walk, caller->arch, caller->pc));
	/* The call overwrote the link register: it says nothing of the caller's own caller. */
	if (link)
		state_forget(caller, link);
	if (caller_sp < sp || (caller_sp == sp && caller->pc == step->frame->pc))
		return step_stops(step, DWS_STOP_BAD_FRAME);
	return true;
}

/* By the table, as a sample does not tell x32 from x86_64, or n32 from n64. */
static bool is_in_code(const struct step *step, int placed)
{
	return !placed && step->place.file &&
	       step->place.file->arch->regs == step->frame->arch->regs;
}

/* @placed is what maps_place() returned. */
static bool find_caller(struct walk *walk, struct step *step, int placed)
{
	const struct frame_state *frame = step->frame;

	if (placed == -ENOENT)
		return step_stops(step, DWS_STOP_NO_MAPPING);
	if (!is_in_code(step, placed))
		return step_stops(step, DWS_STOP_NO_OBJECT);
	if (!state_knows(frame, arch_reg_by_role(frame->arch, ROLE_SP)))
		return step_stops(step, DWS_STOP_NO_REGISTER);
	walk->stack.big_endian = step->place.file->big_endian;
	step->caller->arch = frame->arch;
	step->caller->known = (struct regset){};
	if (at_sigreturn(step) ? step_over_signal(step) : step_with_dwfl(step))
		return enter_caller(walk, step);
	return false;
}

static int show_frame(const struct walk *walk, const struct step *step, int placed)
{
	const struct frame_state *state = step->frame;
	/* The kernel, not a call, made a trampoline's address the return address. */
	bool exact = state->exact || step->is_signal;
	struct dws_frame frame = {
		.address = state->pc,
		.kind = exact ? DWS_ADDRESS_EXACT : DWS_ADDRESS_RETURN,
		.object = step->place.file ? step->place.file->path : NULL,
	};
	const struct file_symbol *symbol;

	if (is_in_code(step, placed)) {
		frame.elf_address = step->place.address + !state->exact;
		if (file_symbol(step->place.file, frame.elf_address - !exact, &symbol))
			return fail(walk->error, -ENOMEM, "out of memory");
		frame.symbol = symbol ? symbol->pretty : NULL;
		frame.symbol_offset = symbol ? frame.elf_address - symbol->start : 0;
	}
	return walk->visit(&frame, walk->context);
}

/* @states has room for a frame and its caller, and starts with the innermost frame. */
static int walk_frames(struct walk *walk, struct frame_state states[2], enum dws_stop *stop)
{
	for (size_t depth = 0;; depth++) {
		struct step step = {
			.frame = &states[depth % 2],
			.caller = &states[(depth + 1) % 2],
			.stack = &walk->stack,
		};
		/* A call may be the last instruction of its function, or of its mapping. */
		int placed =
			maps_place(walk->maps, step.frame->pc - !step.frame->exact, &step.place);
		bool has_caller;
		int result;

		if (placed == -ENOMEM)
			return fail(walk->error, -ENOMEM, "out of memory");
		has_caller = find_caller(walk, &step, placed);
		result = show_frame(walk, &step, placed);
		*stop = has_caller ? DWS_STOP_MAX_FRAMES : step.stop;
		if (result || !has_caller || --walk->frames_left == 0)
			return result;
	}
}

int dws_unwind(struct dws_maps *maps, const struct dws_sample *sample,
	       const struct dws_unwind_options *options, dws_frame_fn *visit, void *context,
	       enum dws_stop *stop, struct dws_error *error)
{
	struct walk walk = { .maps = maps, .visit = visit, .context = context, .error = error };
	struct dws_unwind_options settings;
	struct frame_state states[2];
	const struct arch_reg *sp;
	struct dws_sample ours;
	struct dws_regs regs;

	if (sized_in(&settings, sizeof(settings), options) || sized_in(&ours, sizeof(ours), sample))
		return fail(error, -EINVAL, "a struct has a wrong size or unknown fields");
	if (regs_in(&regs, ours.regs))
		return fail(error, -EINVAL,
			    "the registers lack an ABI, or a value for each mask bit");
	*stop = DWS_STOP_NO_REGISTER;
	if (!state_from_sample(&states[0], &regs))
		return 0;
	sp = arch_reg_by_role(states[0].arch, ROLE_SP);
	walk.stack = (struct stack){
		.bytes = ours.stack,
		.size = ours.stack ? ours.stack_size : 0,
		.address = state_knows(&states[0], sp) ? state_sp(&states[0]) : 0,
		.slot_size = (uint8_t)(sp->bits / 8),
	};
	walk.frames_left = settings.max_frames ? settings.max_frames : DEFAULT_MAX_FRAMES;
	return walk_frames(&walk, states, stop);
}
