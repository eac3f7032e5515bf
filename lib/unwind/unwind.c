// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Walks a sampled stack: places each frame, steps to its caller, and says why it stopped. */
#include "lib/api.h"
#include "lib/unwind/step.h"
#include "lib/unwind/walk.h"

/* The 64 KiB of stack that perf can sample hold fewer frames than this. */
#define DEFAULT_MAX_FRAMES 16384
/* The DWARF operations that one stack may run. A signal frame takes about a hundred. */
#define MAX_STEPS (1U << 20)
/*
 * How many frames in a row may fail to raise SP. In a sound stack only a leaf does that, and code
 * that a signal interrupted on another stack.
 */
#define MAX_STALLED 16
#define NULL_PAGE 4096
#define PREFETCH_AHEAD 1024
#define CACHE_LINE 64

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

/* Also sets the PC's DWARF register, which the CFI of a PLT reads. */
static void set_pc(struct walk *walk, uint64_t pc, bool exact)
{
	walk->frame.pc = pc;
	walk->frame.exact = exact;
	if (walk->abi->pc != REG_NONE) {
		regset_add(&walk->frame.known, walk->abi->pc);
		walk->frame.values[walk->abi->pc] = pc;
	}
}

/* The frame must already have the caller's other registers. @sp is the callee's SP. */
static inline bool return_to(struct walk *walk, uint64_t pc, uint64_t sp)
{
	uint64_t caller_sp = walk->frame.values[walk->abi->sp];

	if (walk->abi->arch->signed_above)
		pc = strip_signature(walk, pc);
	if (caller_sp < sp || (caller_sp == sp && pc == walk->frame.pc) ||
	    (walk->doubtful && !is_return_address(walk, pc)))
		return walk_stops(walk, DWS_STOP_BAD_FRAME);
	set_pc(walk, pc, false);
	return true;
}

/*
 * A sample's stack is seldom in the cache, and a frame's address is known only once the frame below
 * it was read. Without a prefetch, each frame would wait for memory in turn.
 */
static inline void prefetch_stack(struct walk *walk, uint64_t sp)
{
	size_t end = (size_t)min(sp - walk->stack.address + PREFETCH_AHEAD, walk->stack.size);

	for (; walk->prefetched < end; walk->prefetched += CACHE_LINE)
		__builtin_prefetch(walk->stack.bytes + walk->prefetched);
}

static bool step_by_guess(struct walk *walk, struct site *site, enum dws_stop otherwise)
{
	uint64_t pc;

	walk->stop = otherwise;
	walk->guessed = true;
	if (!guess_caller(walk, site, &pc))
		return false;
	set_pc(walk, pc, false);
	return true;
}

/* A return address of 0 ends some stacks, but it is also the commonest garbage. */
__attribute__((cold)) static bool step_past_zero(struct walk *walk, struct site *site, uint64_t cfa)
{
	if (code_returns_elsewhere(walk, site))
		return step_by_guess(walk, site, DWS_STOP_BAD_FRAME);
	return walk_stops(walk,
			  is_top_frame(walk, site, cfa) ? DWS_STOP_OUTERMOST : DWS_STOP_BAD_FRAME);
}

static bool step_by_rule(struct walk *walk, struct site *site)
{
	const struct frame_abi *abi = &site->rules->abi;
	uint64_t sp = walk->frame.values[abi->sp];
	struct way_out out;

	if (!rule_way_out(&site->rule, abi, &walk->frame, &walk->stack, &out, &walk->stop))
		return false;
	if (!out.address)
		return step_past_zero(walk, site, out.cfa);
	prefetch_stack(walk, out.cfa);
	rule_restore(&site->rule, abi, &walk->frame, &walk->stack, out.cfa);
	return return_to(walk, out.address, sp);
}

/* libdwfl does not read the .debug_frame in .gnu_debugdata. */
static bool uses_dwfl(const struct walk *walk, const struct site *site)
{
	const struct mapped_file *file;

	if (!(walk->flags & DWS_UNWIND_LIBDWFL))
		return false;
	file = site->rules->file;
	return !file->mini.handle || dwarf_getelf(file->debug_frame) != file->mini.handle;
}

static bool take_step(const struct walk *walk, const struct site *site, struct step *step)
{
	const struct rule *rule = &site->rule;

	if (rule->kind == RULE_SIGRETURN)
		return step_over_signal(step, rule);
	if (uses_dwfl(walk, site) && rule_is_described(rule))
		return step_with_dwfl(step);
	if (rule->kind == RULE_GENERAL)
		return step_by_row(step, rule->row);
	if (rule->kind == RULE_OUTERMOST || rule->kind == RULE_ENTRY)
		return step_stops(step, DWS_STOP_OUTERMOST);
	return step_stops(step, DWS_STOP_NO_CFI);
}

static bool after_failed_step(struct walk *walk, struct site *site, const struct step *step)
{
	if (step->cfa_of_zero)
		return step_past_zero(walk, site, step->cfa_of_zero);
	if (site->rule.kind == RULE_PLANTED)
		return walk_stops(walk, has_frames_above(walk, state_sp(step->frame)) ?
						DWS_STOP_BAD_FRAME :
						DWS_STOP_OUTERMOST);
	if (step->stop == DWS_STOP_NO_CFI)
		return step_by_guess(walk, site, step->stop);
	return walk_stops(walk, step->stop);
}

/*
 * Steps by any rule but a plain one. It is not inlined, so that its struct frame_state stays off
 * the fast path's stack.
 */
__attribute__((noinline)) static bool step_slowly(struct walk *walk, struct site *site)
{
	struct frame_state *frame = &walk->frame, caller;
	uint64_t sp = frame->values[walk->abi->sp];
	struct step step = {
		.abi = &site->rules->abi,
		.frame = frame,
		.stack = &walk->stack,
		.steps_left = &walk->steps_left,
		.place = { site->rules->file, site->elf_address - !frame->exact },
		.caller = &caller,
	};

	caller.arch = frame->arch;
	caller.known = (struct regset){};
	if (!take_step(walk, site, &step))
		return after_failed_step(walk, site, &step);
	frame->known = caller.known;
	for (const reg_t *reg = walk->abi->regs; reg < walk->abi->regs + walk->abi->reg_count;
	     reg++)
		if (regset_has(&caller.known, *reg))
			frame->values[*reg] = caller.values[*reg];
	/* The interrupted code may be on another stack, and all of its registers were saved. */
	if (step.is_signal) {
		walk->past_signal = true;
		set_pc(walk, caller.pc, true);
		return true;
	}
	/* The call overwrote the link register: it says nothing of the caller's own caller. */
	state_forget(frame, walk->abi->link);
	return return_to(walk, caller.pc, sp);
}

/*
 * A callee may have saved the frame pointer where no sample reaches: below SP on ppc64, or in a
 * floating-point register on s390. A guess from the code or the back chain does not need it.
 */
static bool lost_frame_pointer(const struct walk *walk, const struct rule *rule)
{
	return walk->stop == DWS_STOP_NO_REGISTER && rule->kind == RULE_PLAIN &&
	       !regset_has(&walk->frame.known, rule->cfa_reg) &&
	       regset_has(walk->sampled, rule->cfa_reg);
}

static bool is_of_this_task(const struct walk *walk, const struct mapped_file *file)
{
	return file && file->state == FILE_USABLE && file->arch->regs == walk->abi->arch->regs;
}

/* Prefers a file that was read already. */
static const struct mapped_file *any_file_of_this_task(struct walk *walk)
{
	for (int may_read = 0; may_read < 2; may_read++) {
		tree_for_each(struct window, window, &walk->maps->windows) {
			if (may_read && !window->flags)
				walk->out_of_memory |=
					file_read(window->file, walk->maps->files) == -ENOMEM;
			if (is_of_this_task(walk, window->file))
				return window->file;
		}
	}
	return NULL;
}

/* Code that no file holds does not tell its byte order, but the files beside it do. */
static void learn_byte_order(struct walk *walk)
{
	struct dws_maps *maps = walk->maps;

	if (!is_of_this_task(walk, maps->byte_order_of))
		maps->byte_order_of = any_file_of_this_task(walk);
	if (maps->byte_order_of)
		walk->stack.big_endian = maps->byte_order_of->elf.big_endian;
}

/*
 * Whether the frame's PC is the target of a call through a bad pointer, which faults before any
 * callee runs. Such a PC is normally that of a frame which a signal interrupted. A sampled PC
 * outside all code may only have lost its mapping, so it counts only if it is near 0.
 */
static bool is_bad_call(const struct walk *walk)
{
	if (!walk->frame.exact || (walk->window && !(walk->window->flags & DWS_MAPPING_DATA)))
		return false;
	return walk->past_signal || walk->frame.pc < NULL_PAGE;
}

/* For a frame that is in no usable file. */
__attribute__((noinline)) static bool step_outside_files(struct walk *walk)
{
	const struct window *window = walk->window;
	const bool is_jit = window && window->file->state == FILE_ANONYMOUS && !window->flags;
	const enum dws_stop stop = window ? DWS_STOP_NO_OBJECT : DWS_STOP_NO_MAPPING;

	if (!is_jit && !is_bad_call(walk))
		return walk_stops(walk, stop);
	if (!regset_has(&walk->frame.known, walk->abi->sp))
		return walk_stops(walk, DWS_STOP_NO_REGISTER);
	learn_byte_order(walk);
	walk->bad_call = !is_jit;
	return step_by_guess(walk, NULL, stop);
}

static bool find_caller(struct walk *walk, struct site *site)
{
	bool is_compiled;

	walk->guessed = false;
	if (!site)
		return step_outside_files(walk);
	if (!regset_has(&walk->frame.known, walk->abi->sp))
		return walk_stops(walk, DWS_STOP_NO_REGISTER);
	walk->stack.big_endian = walk->window->file->elf.big_endian;
	if (walk->sp_is_floor && rule_is_described(&site->rule)) {
		if (!recover_sp(walk, &site->rule))
			return walk_stops(walk, DWS_STOP_NO_REGISTER);
		walk->sp_is_floor = false;
	}
	is_compiled = site->rule.kind == RULE_INDEXED ||
		      (site->rule.kind == RULE_PLAIN && !uses_dwfl(walk, site));
	if (is_compiled ? step_by_rule(walk, site) : step_slowly(walk, site))
		return true;
	return lost_frame_pointer(walk, &site->rule) && step_by_guess(walk, site, walk->stop);
}

/* Sets @walk->window for the current frame, describes the frame in @shown, and returns its site. */
static struct site *place_frame(struct walk *walk, struct dws_frame *shown)
{
	/* A call may be the last instruction of its function, or of its mapping. */
	uint64_t address = walk->frame.pc - !walk->frame.exact;
	const struct window *window = walk->window;
	struct site *site;

	if (!window || address < window->first || address > window->last)
		window = walk->window = maps_window(walk->maps, address);
	site = window ? walk_site(walk, window, address, walk->frame.exact) : NULL;
	*shown = (struct dws_frame){
		.address = walk->frame.pc,
		.kind = walk->frame.exact ? DWS_ADDRESS_EXACT : DWS_ADDRESS_RETURN,
		.object = window ? window->file->path : NULL,
		.guessed = walk->guessed,
	};
	if (site) {
		shown->kind = site->is_exact ? DWS_ADDRESS_EXACT : DWS_ADDRESS_RETURN;
		shown->symbol = site->symbol;
		shown->symbol_offset = site->symbol_offset;
		shown->elf_address = site->elf_address;
	}
	return site;
}

/* Frames that take no stack, and signal frames, can lead in a circle. */
static bool makes_headway(struct walk *walk)
{
	uint64_t sp = walk->frame.values[walk->abi->sp];

	walk->stalled = sp > walk->highest_sp ? 0 : walk->stalled + 1;
	walk->highest_sp = max(walk->highest_sp, sp);
	return walk->stalled < MAX_STALLED || walk_stops(walk, DWS_STOP_BAD_FRAME);
}

/* Sets @walk->out_of_memory, or returns what @visit did. */
static int walk_frames(struct walk *walk, size_t frames_left, dws_frame_fn *visit, void *context)
{
	for (;;) {
		struct dws_frame shown;
		bool has_caller =
			find_caller(walk, place_frame(walk, &shown)) && makes_headway(walk);
		int result = walk->out_of_memory ? -ENOMEM : visit(&shown, context);

		if (!has_caller)
			return result;
		walk->stop = DWS_STOP_MAX_FRAMES;
		if (result || --frames_left == 0)
			return result;
	}
}

/*
 * The frame's many unknown registers are not cleared, for speed. False if the PC was not sampled.
 */
static bool start_walk(struct walk *walk, struct unwind_cache *cache, const struct dws_regs *regs,
		       const struct dws_sample *sample)
{
	const struct frame_abi *abi = walk->abi = &cache->plan.abi;

	if (abi->arch != arch_of(regs->arch) || cache->plan.mask != regs->mask)
		sample_plan_init(&cache->plan, regs);
	if (!state_from_sample(&walk->frame, &cache->plan, regs))
		return false;
	walk->stack = (struct stack){
		.bytes = sample->stack,
		.size = sample->stack ? sample->stack_size : 0,
		.address =
			regset_has(&walk->frame.known, abi->sp) ? walk->frame.values[abi->sp] : 0,
		.slot_size = abi->slot_size,
	};
	walk->sampled = &cache->plan.known;
	walk->steps_left = MAX_STEPS;
	walk->highest_sp = walk->stack.address;
	walk->stalled = 0;
	walk->prefetched = 0;
	prefetch_stack(walk, walk->stack.address);
	walk->window = NULL;
	walk->past_signal = false;
	walk->out_of_memory = walk->guessed = walk->doubtful = walk->sp_is_floor = false;
	return true;
}

int dws_unwind(struct dws_maps *maps, const struct dws_sample *sample,
	       const struct dws_unwind_options *options, dws_frame_fn *visit, void *context,
	       enum dws_stop *stop, struct dws_error *error)
{
	struct dws_unwind_options settings;
	struct unwind_cache *cache;
	struct dws_sample ours;
	struct dws_regs regs;
	struct walk walk;
	int result;

	if (sized_in(&settings, sizeof(settings), options) || sized_in(&ours, sizeof(ours), sample))
		return fail(error, -EINVAL, "a struct has a wrong size or unknown fields");
	if (settings.flags & ~(uint64_t)(DWS_UNWIND_LIBDWFL | DWS_UNWIND_CFI_ONLY))
		return fail(error, -EINVAL, "unknown flags");
	if (regs_in(&regs, ours.regs))
		return fail(error, -EINVAL,
			    "the registers lack an ABI, or a value for each mask bit");
	cache = unwind_cache_of(maps->files);
	if (!cache)
		return fail(error, -ENOMEM, "out of memory");
	*stop = DWS_STOP_NO_REGISTER;
	walk.maps = maps;
	walk.flags = (unsigned int)settings.flags;
	if (!start_walk(&walk, cache, &regs, &ours))
		return 0;
	result = walk_frames(&walk, settings.max_frames ?: DEFAULT_MAX_FRAMES, visit, context);
	*stop = walk.stop;
	return walk.out_of_memory ? fail(error, -ENOMEM, "out of memory") : result;
}
