// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads what a splat says of a bad access: its address, its direction and its pc. */
#include <ctype.h>

#include "cli/oops.h"

#define KASAN_GRANULE 8
/* Bits of s390's translation-exception identification. */
#define TEID_DIRECTION 0xc00
#define TEID_STORE 0x400
#define TEID_FETCH 0x800

/* The first line of a report of a bad access has @words, and its address follows @label. */
static const struct announcement {
	const char *words, *label;
} announcements[] = {
	{ "BUG: kernel NULL pointer dereference", "address: " },
	{ "BUG: unable to handle page fault", "address: " },
	{ "BUG: unable to handle kernel ", " at " },
	{ "general protection fault, kernel NULL", "dereference " },
	{ "general protection fault", " address " },
	{ "stack segment: ", " address " },
	{ "Unable to handle kernel ", "at virtual address " },
	{ "BUG: Kernel NULL pointer dereference", " at " },
	{ "BUG: Unable to handle unknown paging fault", " at " },
	{ "Unhandled fault: ", ") at 0x" },
	{ "Unhandled prefetch abort: ", ") at 0x" },
	{ "BUG: KASAN: ", " address " },
	{ "BUG: KFENCE: ", " address " },
};

/* These show a bad access too, in a splat that lacks its first lines or has no such line. */
static const char *const late_signs[] = {
	"#PF: supervisor ",	    "Internal error: Oops: ",	     "Kernel access of bad area",
	"Oops - load access fault", "Oops - store (or AMO) access ", "Failing address: ",
};

static const struct direction {
	const char *words;
	enum fault_kind kind;
} directions[] = {
	{ "instruction fetch", FAULT_FETCH },
	{ "#PF: supervisor read", FAULT_READ },
	{ "#PF: supervisor write", FAULT_WRITE },
	{ ": IABT (", FAULT_FETCH },
	{ "execute from non-executable", FAULT_FETCH },
	{ "WnR = 0", FAULT_READ },
	{ "WnR = 1", FAULT_WRITE },
	{ "Unhandled prefetch abort", FAULT_FETCH },
	{ " when execute", FAULT_FETCH },
	{ " when read", FAULT_READ },
	{ " when write", FAULT_WRITE },
	{ " on read at ", FAULT_READ },
	{ " on write at ", FAULT_WRITE },
	{ "cause: 000000000000000c", FAULT_FETCH },
	{ "cause: 000000000000000d", FAULT_READ },
	{ "cause: 000000000000000f", FAULT_WRITE },
	{ "Read of size ", FAULT_READ },
	{ "Write of size ", FAULT_WRITE },
	{ "Read at addr ", FAULT_READ },
	{ "Write at addr ", FAULT_WRITE },
	{ " read at 0x", FAULT_READ },
	{ " write at 0x", FAULT_WRITE },
};

static const struct announcement *announcement_in(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(announcements); i++)
		if (strstr(text, announcements[i].words))
			/* x86 logs the faults of user programs in the same words. */
			return strstr(text, "traps: ") ? NULL : &announcements[i];
	return NULL;
}

bool announces_fault(const char *text)
{
	return announcement_in(text);
}

/* Reads the address at @at into @fault, unless @at is NULL or the fault already has one. */
static bool take_address(struct fault *fault, const char *at, uint64_t granule)
{
	if (!at || fault->granule || !isxdigit((unsigned char)*at))
		return false;
	fault->address = strtoull(at, NULL, 16);
	fault->granule = granule;
	/* ppc64 also prints a small address with 8 digits, but @at then points at its "0x". */
	fault->address_bits = strspn(at, HEX_DIGITS) == 8 ? 32 : 64;
	return true;
}

static enum fault_kind direction_in(const char *text)
{
	const char *teid = after(text, " TEID: ");

	switch (teid ? strtoull(teid, NULL, 16) & TEID_DIRECTION : 0) {
	case TEID_STORE:
		return FAULT_WRITE;
	case TEID_FETCH:
		return FAULT_READ;
	default:
		break;
	}
	for (size_t i = 0; i < ARRAY_SIZE(directions); i++)
		if (strstr(text, directions[i].words))
			return directions[i].kind;
	return FAULT_ACCESS;
}

static void read_details(struct fault *fault, const char *text)
{
	const char *range = strstr(text, "KASAN: ") ? after(text, " in range [") : NULL;

	/* The fault was in the shadow of this range, so its address and direction mislead. */
	if (range) {
		fault->granule = 0;
		fault->in_check = take_address(fault, range, KASAN_GRANULE);
	}
	fault->kind = fault->kind ?: direction_in(text);
	take_address(fault, after(text, "Failing address: "), SMALLEST_PAGE);
	take_address(fault, after(text, "badaddr: "), 1);
	take_address(fault, after(text, " DAR: "), 1);
}

static struct frame *frame_in_line(struct splat *splat, size_t line)
{
	vec_for_each(frame, &splat->frames)
		if (frame->line == line)
			return frame;
	return NULL;
}

static void read_object_offset(const struct splat *splat, struct fault *fault)
{
	vec_for_each(line, &splat->lines) {
		const char *offset = after(line->text, "The buggy address is located ");

		if (!offset || !strstr(offset, " bytes inside of"))
			continue;
		fault->in_object = true;
		fault->object_offset = strtoull(offset, NULL, 10);
	}
}

/* KASAN and KFENCE name the place in their first line, and describe the access soon after. */
static bool read_checker_report(struct splat *splat, const char *cause, struct fault *fault)
{
	struct frame *frame = frame_in_line(splat, 0);

	fault->cause = arena_format(&splat->arena, "%.*s", (int)strcspn(cause, " "), cause);
	fault->frame = frame;
	read_object_offset(splat, fault);
	while (frame && !fault->kind && ++fault->line < splat->lines.count) {
		const char *text = splat->lines.at[fault->line].text;
		const char *size = after(text, " of size ");

		fault->kind = direction_in(text);
		if (!fault->kind)
			continue;
		take_address(fault, after(text, " at addr ") ?: after(text, " at "), 1);
		fault->size = size ? (uint32_t)strtoul(size, NULL, 10) : 0;
		/* Without a size the hardware has caught the access, at its own instruction. */
		fault->in_check = size;
		if (!size)
			frame->role = ROLE_PC;
	}
	return fault->kind;
}

static bool has_late_sign(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(late_signs); i++)
		if (strstr(text, late_signs[i]))
			return true;
	return false;
}

/* Whether the pc at @text, after its label, is the bare @address. x86 puts a segment first. */
static bool is_bare_pc(const char *text, uint64_t address)
{
	const char *number = strstr(text, "0x");

	return number && strtoull(number, NULL, 16) == address;
}

bool read_fault(struct splat *splat, struct fault *fault)
{
	const char *first = splat->lines.at[0].text, *pc = NULL;
	const char *cause = after(first, "BUG: KASAN: ") ?: after(first, "BUG: KFENCE: ");
	const struct announcement *announcement = announcement_in(first);
	bool is_fault = announcement;

	*fault = (struct fault){ .address_bits = 64 };
	if (cause)
		return read_checker_report(splat, cause, fault);
	if (announcement && !take_address(fault, after(first, announcement->label), 1))
		take_address(fault, strstr(first, " at 0x") ? after(first, " at ") : NULL, 1);
	/* Some of the details are among the registers, which follow the pc. */
	for (size_t i = 0; i < splat->lines.count; i++) {
		const char *text = splat->lines.at[i].text;

		if (pc && strcasestr(text, "Call trace:"))
			break;
		is_fault |= !pc && has_late_sign(text);
		read_details(fault, text);
		if (!announcement)
			take_address(fault, after(text, "CR2: "), 1);
		if (!pc && (pc = after_pc_label(text)))
			fault->line = i;
	}
	if (!is_fault || !pc)
		return false;
	fault->frame = frame_in_line(splat, fault->line);
	if (fault->in_check)
		fault->kind = FAULT_ACCESS;
	if (!fault->frame && fault->granule && is_bare_pc(pc, fault->address))
		fault->kind = FAULT_FETCH;
	return true;
}
