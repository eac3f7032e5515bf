// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Puts a sample's call stack together from what it has: the kernel's call chain, user registers
 * and stack bytes to unwind, a chain of frame pointers, or the calls in the branch records.
 */
#include "lib/api.h"
#include "lib/object/own_code.h"
#include "lib/recording/recording.h"
#include "lib/regs/regs.h"
#include "lib/unwind/return_place.h"

/* This allows for the frame of a precise IP, and the calls that can follow before the interrupt. */
#define MAX_SKID_FRAMES 4

struct stack_walk {
	struct dws_recording *recording;
	const struct sample *sample;
	bool inlined, lines;
	uint64_t leaf; /* the address to show for the innermost frame; or 0 */
	struct dws_unwind_options unwinding;
	dws_site_fn *visit;
	void *context;
	bool out_of_memory;
	size_t frames;

	/* While the stack may be from after the sample's IP, its first frames are held back. */
	bool may_skid;
	size_t held;
	struct dws_site *held_sites;
	const struct binary *held_binaries[MAX_SKID_FRAMES];

	struct reader chain; /* the rest of the sample's call chain */
	unsigned int mode;   /* the CPU mode of the chain's next address */
	/* That address is the first of its mode, so it is no return address. */
	bool exact;
	bool deferred; /* The chain continues in another record. */
	bool on_chain; /* The last unwound frame is the last address taken from the chain. */
};

static int no_memory(struct stack_walk *walk)
{
	walk->out_of_memory = true;
	return -ENOMEM;
}

static void set_line(struct dws_site *frame, const struct source_line *line)
{
	frame->file = line->file ? line->file->path : NULL;
	frame->line = line->line;
}

static int show_inlined(struct stack_walk *walk, struct dws_site frame,
			const struct inline_chain *chain)
{
	int result = 0;

	frame.inlined = true;
	frame.symbol_offset = 0;
	for (size_t i = 0; i < chain->count && !result; i++) {
		frame.symbol = chain->names[i];
		if (walk->lines)
			set_line(&frame, &chain->lines[i]);
		result = walk->visit(&frame, walk->context);
	}
	return result;
}

static int show_with_debug_info(struct stack_walk *walk, struct dws_site frame,
				const struct binary *binary)
{
	struct dws_recording *recording = walk->recording;
	struct inline_chain *chain;
	int result;

	if (binary ? kernel_chain(&recording->kernel, binary, &frame, walk->lines, &chain) :
		     maps_chain(recording->thread->process->maps, frame.address - frame.is_return,
				walk->lines, &chain))
		return no_memory(walk);
	result = chain && walk->inlined ? show_inlined(walk, frame, chain) : 0;
	if (chain && walk->lines)
		set_line(&frame, walk->inlined ? &chain->lines[chain->count] :
						 own_line(chain, frame.kernel));
	return result ?: walk->visit(&frame, walk->context);
}

/* @binary is the binary of a kernel site, and NULL for a user site. */
static int show_site(struct stack_walk *walk, const struct dws_site *site,
		     const struct binary *binary)
{
	if ((walk->inlined || walk->lines) && site->path)
		return show_with_debug_info(walk, *site, binary);
	return walk->visit(site, walk->context);
}

static int emit(struct stack_walk *walk, const struct dws_site *site, const struct binary *binary)
{
	struct dws_site leaf = { .address = walk->leaf };
	struct binary *holder;

	if (walk->frames++)
		return show_site(walk, site, binary);
	if (!site->object)
		cost_add(&walk->recording->losses.unmapped, walk->recording);
	if (!leaf.address || leaf.address == site->address)
		return show_site(walk, site, binary);
	if (locate_code(walk->recording, walk->sample->mode, &leaf, &holder))
		return no_memory(walk);
	return show_site(walk, &leaf, holder);
}

/* Shows the sample's own IP, and then those of the held frames that are its callers. */
static int release_frames(struct stack_walk *walk)
{
	struct dws_site leaf = { .address = walk->sample->public.ip };
	struct binary *binary;
	size_t skid;
	int result;

	walk->may_skid = false;
	if (locate_code(walk->recording, walk->sample->mode, &leaf, &binary) ||
	    count_skid_frames(walk->recording, &leaf, walk->held_sites, walk->held, &skid))
		return no_memory(walk);
	result = emit(walk, &leaf, binary);
	for (size_t i = skid; i < walk->held && !result; i++)
		result = emit(walk, &walk->held_sites[i], walk->held_binaries[i]);
	return result;
}

static int show(struct stack_walk *walk, const struct dws_site *site, const struct binary *binary)
{
	if (!walk->held && site->address == walk->sample->public.ip)
		walk->may_skid = false;
	if (!walk->may_skid)
		return emit(walk, site, binary);
	walk->held_sites[walk->held] = *site;
	walk->held_binaries[walk->held++] = binary;
	return walk->held == MAX_SKID_FRAMES ? release_frames(walk) : 0;
}

static int show_address(struct stack_walk *walk, unsigned int mode, uint64_t address,
			bool is_return)
{
	struct dws_site site = { .address = address, .is_return = is_return };
	struct binary *binary;

	if (locate_code(walk->recording, mode, &site, &binary))
		return no_memory(walk);
	return show(walk, &site, binary);
}

static unsigned int mode_after(uint64_t marker)
{
	switch (marker) {
	case PERF_CONTEXT_KERNEL:
		return PERF_RECORD_MISC_KERNEL;
	case PERF_CONTEXT_USER:
	case CONTEXT_USER_DEFERRED:
		return PERF_RECORD_MISC_USER;
	case PERF_CONTEXT_HV:
		return PERF_RECORD_MISC_HYPERVISOR;
	default:
		return PERF_RECORD_MISC_GUEST_KERNEL;
	}
}

/* A deferred chain that itself ends in a cookie is damaged, and could lead in a circle. */
static void follow_cookie(struct stack_walk *walk)
{
	const uint8_t *cookie = read_bytes(&walk->chain, sizeof(uint64_t));

	walk->chain = cookie && !walk->deferred ? deferred_chain(&walk->recording->data, cookie) :
						  (struct reader){};
	walk->deferred = true;
	if (!walk->chain.left)
		cost_add(&walk->recording->losses.deferred, walk->recording);
}

/*
 * Consumes the context markers before the chain's next address, and sets @address without consuming
 * it. Returns false at the end of the chain.
 */
static bool peek_chain(struct stack_walk *walk, uint64_t *address)
{
	while (walk->chain.left) {
		struct reader ahead = walk->chain;

		*address = read_u64(&ahead);
		/* A ppc64 kernel writes 0 for a stale link register, and goes on. */
		if (*address < PERF_CONTEXT_MAX &&
		    (*address || walk->mode != PERF_RECORD_MISC_KERNEL))
			return *address;
		read_u64(&walk->chain);
		if (!*address)
			continue;
		walk->mode = mode_after(*address);
		walk->exact = true;
		if (*address == CONTEXT_USER_DEFERRED)
			follow_cookie(walk);
	}
	return false;
}

static void step_chain(struct stack_walk *walk)
{
	read_u64(&walk->chain);
	walk->exact = false;
}

static int show_chain(struct stack_walk *walk, bool user_too)
{
	uint64_t address;
	int result = 0;

	while (!result && peek_chain(walk, &address) &&
	       (user_too || walk->mode != PERF_RECORD_MISC_USER)) {
		result = show_address(walk, walk->mode, address, !walk->exact);
		step_chain(walk);
	}
	return result;
}

/* A chain of frame pointers skips some callers, so it is a subsequence of the true stack. */
static int show_unwound(const struct dws_frame *frame, void *context)
{
	struct stack_walk *walk = context;
	uint64_t chained;
	struct dws_site site = {
		.address = frame->address,
		.object = frame->object,
		.elf_address = frame->elf_address,
		.symbol = frame->symbol,
		.symbol_offset = frame->symbol_offset,
		.is_return = frame->kind == DWS_ADDRESS_RETURN,
		.guessed = frame->guessed,
	};

	walk->on_chain = peek_chain(walk, &chained) && chained == frame->address;
	if (walk->on_chain)
		step_chain(walk);
	if (finish_user_site(walk->recording, &site))
		return no_memory(walk);
	return show(walk, &site, NULL);
}

/* A recording that was cut short does not name its machine, so the binaries then give the ABI. */
static const struct dws_arch *task_arch(const struct stack_walk *walk)
{
	const struct dws_arch *kernel = walk->recording->info.arch, *arch;

	if (kernel && !dws_arch_by_sample(kernel, walk->sample->abi, &arch, NULL))
		return arch;
	return handle_of(walk->recording->thread->process->arch);
}

static int unwind(struct stack_walk *walk, const struct dws_arch *arch, const char **stop)
{
	struct reader words = walk->sample->user_regs;
	uint64_t values[64], address;
	struct dws_regs regs = { sizeof(regs), arch, walk->sample->layout->user_mask, values, 0 };
	struct dws_sample sample = { .size = sizeof(sample),
				     .regs = &regs,
				     .stack = walk->sample->stack.at,
				     .stack_size = walk->sample->stack.left };
	enum dws_stop why = DWS_STOP_NO_REGISTER;
	struct dws_error error;
	int result;

	while (words.left)
		values[regs.count++] = read_u64(&words);
	error.code = 0;
	result = dws_unwind(walk->recording->thread->process->maps, &sample, &walk->unwinding,
			    show_unwound, walk, &why, &error);
	walk->out_of_memory |= error.code == -ENOMEM;
	*stop = dws_stop_name(why);
	if (result || why == DWS_STOP_OUTERMOST)
		return result;
	if (walk->on_chain && peek_chain(walk, &address)) {
		*stop = STOP_CALLCHAIN;
		return show_chain(walk, true);
	}
	if (why == DWS_STOP_STACK_END && sample.stack_size)
		cost_add(&walk->recording->losses.cut_stacks, walk->recording);
	return 0;
}

/* Each branch record of --call-graph lbr starts with the address of a call instruction. */
static int show_calls(struct stack_walk *walk)
{
	struct reader branches = walk->sample->branches;
	uint64_t address = walk->sample->public.ip;
	int result = 0;

	if (peek_chain(walk, &address) || walk->sample->mode == PERF_RECORD_MISC_USER)
		result = show_address(walk, PERF_RECORD_MISC_USER, address, false);
	while (!result && branches.left) {
		result = show_address(walk, PERF_RECORD_MISC_USER, read_u64(&branches), false);
		read_bytes(&branches, 2 * sizeof(uint64_t));
	}
	return result;
}

static int keep_last(const struct dws_frame *frame, void *context)
{
	*(uint64_t *)context = frame->address;
	return 0;
}

static void set_value(uint64_t *values, uint64_t mask, const struct arch_reg *reg, uint64_t value)
{
	values[__builtin_popcountll(mask & low_bits((unsigned int)reg->perf))] = value;
}

/*
 * A leaf sets up no frame, so a chain skips its caller. perf samples the link register for that
 * reason, and the CFI tells whether the register holds the return address at @pc. Returns that
 * address, or @pc if the register does not hold it.
 */
static uint64_t caller_of_leaf(struct stack_walk *walk, const struct arch *arch, uint64_t pc)
{
	const struct arch_reg *link = arch_reg_by_role(arch, ROLE_RETURN_ADDRESS);
	const struct arch_reg *sp = arch_reg_by_role(arch, ROLE_SP),
			      *ip = arch_reg_by_role(arch, ROLE_PC);
	uint64_t sampled = walk->sample->layout->user_mask, values[3], caller = pc;
	struct dws_regs regs = { sizeof(regs), handle_of(arch), 0, values, ARRAY_SIZE(values) };
	struct dws_sample sample = { .size = sizeof(sample), .regs = &regs };
	struct dws_unwind_options options = { .size = sizeof(options),
					      .max_frames = 2,
					      .flags = DWS_UNWIND_CFI_ONLY };
	struct reader words = walk->sample->user_regs;
	enum dws_stop why;

	if (!link || !(sampled & reg_mask(link)) || !reg_mask(sp) || !reg_mask(ip))
		return pc;
	regs.mask = reg_mask(link) | reg_mask(sp) | reg_mask(ip);
	read_array(&words, (size_t)__builtin_popcountll(sampled & (reg_mask(link) - 1)),
		   sizeof(uint64_t));
	set_value(values, regs.mask, link, read_u64(&words));
	set_value(values, regs.mask, ip, pc);
	set_value(values, regs.mask, sp, pc); /* no stack is read, so any address serves */
	walk->out_of_memory |= dws_unwind(walk->recording->thread->process->maps, &sample, &options,
					  keep_last, &caller, &why, NULL) == -ENOMEM;
	return caller;
}

/*
 * In an ABI that chains all frames, the kernel gives the PC, the link register, and then the link
 * register's save slot in the caller's frame. In a function with a frame of its own, only one of
 * the last two holds the return address.
 */
static int show_linked_chain(struct stack_walk *walk, uint64_t pc)
{
	enum return_place place;
	uint64_t address;
	int result;

	if (unwind_return_place(walk->recording->thread->process->maps, pc, &place))
		return no_memory(walk);
	for (int nth = 0; nth < 3 && peek_chain(walk, &address); nth++) {
		bool is_stale = (nth == 1 && place == RETURN_IN_FRAME) ||
				(nth == 2 && place == RETURN_IN_LINK_WITH_FRAME);

		result = is_stale ? 0 : show_address(walk, walk->mode, address, nth);
		if (result)
			return result;
		step_chain(walk);
	}
	return show_chain(walk, true);
}

static int show_user_chain(struct stack_walk *walk)
{
	const struct dws_arch *arch;
	uint64_t pc, caller, next;
	int result;

	arch = peek_chain(walk, &pc) ? task_arch(walk) : NULL;
	if (arch && always_chains_frames(arch_of(arch)))
		return show_linked_chain(walk, pc);
	walk->recording->chain_start = arch ? pc : 0;
	if (!arch || !walk->sample->user_regs.left)
		return show_chain(walk, true);
	step_chain(walk);
	caller = caller_of_leaf(walk, arch_of(arch), pc);
	if (caller != pc)
		walk->recording->chain_start = 0;
	result = show_address(walk, PERF_RECORD_MISC_USER, pc, false);
	if (!result && caller != pc && !(peek_chain(walk, &next) && next == caller))
		result = show_address(walk, PERF_RECORD_MISC_USER, caller, true);
	return result ?: show_chain(walk, true);
}

static int show_user_stack(struct stack_walk *walk, const char **stop)
{
	const struct sample *sample = walk->sample;
	const struct event *event = sample->layout;
	const struct dws_arch *arch;

	*stop = (event->sample_type & PERF_SAMPLE_CALLCHAIN) || event->off_cpu ? STOP_CALLCHAIN :
										 STOP_NO_STACK;
	if ((event->sample_type & PERF_SAMPLE_STACK_USER) && sample->user_regs.left) {
		arch = task_arch(walk);
		if (arch)
			return unwind(walk, arch, stop);
		*stop = dws_stop_name(DWS_STOP_NO_OBJECT);
	}
	if (sample->branches.left && (event->branch_type & PERF_SAMPLE_BRANCH_CALL_STACK))
		return show_calls(walk);
	return show_user_chain(walk);
}

/* PEBS notes an IP of its own even where that is not exact. */
static bool has_own_ip(const struct sample *sample)
{
	const struct dws_event *event = &sample->layout->public;

	return sample->public.ip &&
	       (sample->public.exact_ip || (event->kind == DWS_EVENT_COUNTER && event->precise));
}

static int show_stack(struct stack_walk *walk, const char **stop)
{
	const struct sample *sample = walk->sample;
	bool in_user = sample->mode == PERF_RECORD_MISC_USER;
	uint64_t address;
	int result;

	walk->may_skid = has_own_ip(sample);
	/* The interrupt for a user instruction may come when the task has entered the kernel. */
	while (walk->may_skid && in_user && peek_chain(walk, &address) &&
	       walk->mode != PERF_RECORD_MISC_USER)
		step_chain(walk);
	result = show_chain(walk, false);
	if (!result && !walk->frames && !walk->held && !in_user)
		result = show_address(walk, sample->mode, sample->public.ip, false);
	result = result ?: show_user_stack(walk, stop);
	if (!result && walk->may_skid && walk->held)
		result = release_frames(walk);
	if (!result && !walk->frames)
		result = show_address(walk, sample->mode, sample->public.ip, false);
	return result;
}

int dws_recording_stack(struct dws_recording *recording, const struct dws_stack_options *options,
			dws_site_fn *visit, void *context, const char **stop,
			struct dws_error *error)
{
	struct dws_site held[MAX_SKID_FRAMES];
	struct stack_walk walk = {
		.held_sites = held,
		.recording = recording,
		.sample = &recording->sample,
		.visit = visit,
		.context = context,
		.chain = recording->sample.callchain,
		.mode = recording->sample.mode,
		.exact = true,
	};
	struct dws_stack_options ours;
	int result;

	*stop = STOP_NO_STACK;
	if (sized_in(&ours, sizeof(ours), options))
		return fail(error, -EINVAL, "%s: the options have a wrong size",
			    recording->data.path);
	if (!recording->thread)
		return fail(error, -ENOENT, "%s: there is no sample to walk", recording->data.path);
	if (ours.unwind_flags & ~(uint64_t)(DWS_UNWIND_LIBDWFL | DWS_UNWIND_CFI_ONLY))
		return fail(error, -EINVAL, "%s: unknown flags for unwinding",
			    recording->data.path);
	if (ours.flags & ~(uint64_t)DWS_STACK_LINES)
		return fail(error, -EINVAL, "%s: the options have an unknown flag",
			    recording->data.path);
	walk.inlined = ours.inlined;
	walk.lines = ours.flags & DWS_STACK_LINES;
	walk.leaf = ours.leaf;
	walk.unwinding = (struct dws_unwind_options){ .size = sizeof(walk.unwinding),
						      .flags = ours.unwind_flags };
	recording->chain_start = 0;
	result = show_stack(&walk, stop);
	if (walk.out_of_memory)
		return fail(error, -ENOMEM, "%s: out of memory", recording->data.path);
	return result;
}
