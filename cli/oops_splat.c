// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Divides a log into splats, and finds out which of their frames are not return addresses. */
#include <ctype.h>

#include "cli/oops.h"

/* arm dumps up to 256 lines of stack between its registers and its trace. */
#define MAX_LINES_WITHOUT_FRAME 300
/* This bounds the memory for a log that is one long trace. */
#define MAX_LINES 4096
#define LONGEST_S390_INSTRUCTION 6

static bool has_any(const char *text, const char *const *words)
{
	while (*words && !strstr(text, *words))
		words++;
	return *words;
}

/*
 * Whether @text is the first line of a report. Such a line never comes between the announcement of
 * a fault and its pc, so it can start a new splat.
 */
static bool announces_report(const char *text)
{
	static const char *const words[] = {
		"[ cut here ]", "WARNING: ",	 "ernel BUG at ", "BUG: ", "INFO: ",
		"UBSAN: ",	"NMI backtrace", "Kernel panic",  NULL,
	};

	return has_any(text, words) || announces_fault(text);
}

/*
 * Whether @text is a line that an oops has before its trace. It starts the splat if the lines
 * before it are missing.
 */
static bool is_heading(const char *text)
{
	static const char *const words[] = { " [#", "Oops", "#PF: ", "Failing address: ", NULL };

	return has_any(text, words);
}

/* "6.12.9 #1" and all that follows, in "CPU: 0 PID: 1 Comm: sh Not tainted 6.12.9 #1". */
static const char *kernel_in(const char *text)
{
	const char *taint = strstr(text, " Comm: ") ? after(text, "ainted") : NULL;
	const char *version = taint ? strstr(taint, " #") : NULL, *release = version;

	while (release && release > taint && release[-1] != ' ')
		release--;
	return release && isdigit((unsigned char)*release) ? release : NULL;
}

bool starts_splat(const struct splat *splat, const struct log_line *line)
{
	const char *text = line->text + line->margin, *kernel = kernel_in(text);

	return announces_report(text) || (splat->has_trace && is_heading(text)) ||
	       (kernel && splat->kernel && strcmp(kernel, splat->kernel) != 0);
}

bool add_to_splat(struct splat *splat, const struct log_line *line)
{
	const char *text = line->text + line->margin;
	struct log_line kept = *line;

	if (!splat->lines.count && !may_have_frame(line) && !starts_splat(splat, line) &&
	    !is_heading(text) && !kernel_in(text))
		return false;
	kept.bytes = arena_copy(&splat->arena, line->bytes, line->size);
	kept.text = arena_copy(&splat->arena, line->text, strlen(line->text) + 1);
	if (splat->arena.failed || !vec_push(&splat->lines, kept))
		return splat->arena.failed = true;
	splat->kernel = splat->kernel ?: kernel_in(kept.text);
	find_frames(splat);
	if (splat->frames.count) {
		enum frame_role role = splat->frames.at[splat->frames.count - 1].role;

		splat->has_trace |= role == ROLE_TRACE || role == ROLE_PC;
	}
	return true;
}

bool is_complete(const struct splat *splat)
{
	size_t count = splat->lines.count;
	size_t last_frame =
		splat->frames.count ? splat->frames.at[splat->frames.count - 1].line : 0;

	return count && (count >= MAX_LINES || count - last_frame > MAX_LINES_WITHOUT_FRAME ||
			 strstr(splat->lines.at[count - 1].text, "---[ end "));
}

/* In a trace, the frame after one of these is where the exception or the interrupt struck. */
static bool is_exception_entry(const char *name)
{
	static const char *const starts[] = {
		/* x86 */
		"asm_exc_",
		"asm_sysvec_",
		"asm_common_interrupt",
		"asm_spurious_interrupt",
		/* arm64 */
		"el1h_64_",
		/* arm */
		"__irq_svc",
		"__dabt_svc",
		"__pabt_svc",
		"__und_svc",
		"__fiq_svc",
		/* s390 */
		"pgm_check_handler",
		"ext_int_handler",
		"io_int_handler",
		"mcck_int_handler",
		/* riscv and i386 */
		"handle_exception",
		"ret_from_exception",
		"_new_vmalloc_restore_context",
	};

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (starts_with(name, starts[i]))
			return !strstr(name, "_handler") || !starts_with(name, "el1h");
	return false;
}

static bool is_same_function(const struct frame *a, const struct frame *b)
{
	return a->function.length == b->function.length &&
	       strcmp(a->function.name, b->function.name) == 0;
}

/* Whether s390 leaves the PSW at the instruction for this program interruption code. */
static bool stays_at_instruction(unsigned long code)
{
	code &= 0x7f;
	return code == 0x04 || code == 0x10 || code == 0x11 || (code >= 0x38 && code <= 0x3b);
}

/*
 * Returns how far s390's PSW is past the instruction that trapped. It points after the
 * instruction, unless that can be retried. The line "Oops: 0004 ilc:3" gives the cause, and the
 * length in halfwords. For a protection exception, only some kernels print the PSW past the
 * instruction, and their trace then starts with the instruction. A warning has no "ilc:" line,
 * but its heading names the trap.
 */
static uint32_t psw_overshoot(const struct splat *splat, const struct frame *psw)
{
	uint64_t length = 0;

	for (size_t i = 0; i < psw->line; i++) {
		const char *text = splat->lines.at[i].text, *ilc = strstr(text, " ilc:");

		if (!ilc || ilc - text < 4)
			continue;
		length = 2 * strtoull(ilc + strlen(" ilc:"), NULL, 10);
		if (length <= min(psw->offset, LONGEST_S390_INSTRUCTION) &&
		    !stays_at_instruction(strtoul(ilc - 4, NULL, 16)))
			return (uint32_t)length;
	}
	vec_for_each(frame, &splat->frames) {
		uint64_t distance = psw->offset - frame->offset;

		if (is_same_function(frame, psw) && distance <= LONGEST_S390_INSTRUCTION &&
		    (frame->role == ROLE_WARNING || (frame == psw + 1 && distance == length)))
			return (uint32_t)distance;
	}
	return 0;
}

/* Whether a dump of registers stands between two frames, as after an exception from user mode. */
static bool has_pc_between(const struct splat *splat, const struct frame *a, const struct frame *b)
{
	for (size_t i = a->line + 1; i < b->line; i++)
		if (after_pc_label(splat->lines.at[i].text))
			return true;
	return false;
}

/* Most architectures start the trace with the pc, and x86 may find it again on the stack. */
static void mark_copies(struct splat *splat, const struct frame *pc)
{
	vec_for_each(frame, &splat->frames) {
		if (frame->role == ROLE_LINK || frame->role == ROLE_PC ||
		    !is_same_function(frame, pc))
			continue;
		if (frame->offset == pc->offset)
			frame->overshoot = pc->overshoot;
		else if (frame->offset != pc->offset - pc->overshoot)
			continue;
		frame->role = ROLE_PC;
	}
}

void settle_roles(struct splat *splat)
{
	const struct frame *callee = NULL;
	bool first_pc = true;

	vec_for_each(frame, &splat->frames) {
		const char *text = splat->lines.at[frame->line].text;

		if (frame->role != ROLE_PC || (!first_pc && !after_pc_label(text)))
			continue;
		if (first_pc && strstr(text, "Krnl PSW"))
			frame->overshoot = psw_overshoot(splat, frame);
		first_pc = false;
		mark_copies(splat, frame);
	}
	vec_for_each(frame, &splat->frames) {
		if (frame->line &&
		    strstr(splat->lines.at[frame->line - 1].text, "Breaking-Event-Address"))
			frame->role = ROLE_PC;
		if (frame->unreliable)
			continue;
		if (frame->role == ROLE_TRACE && callee &&
		    is_exception_entry(callee->function.name) &&
		    !has_pc_between(splat, callee, frame) &&
		    (frame->line == callee->line + 1 || frame->has_mode_bit))
			frame->role = ROLE_PC;
		callee = frame;
	}
}
