/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* An arm64 kernel of a few lines. A comment after `is:` gives a line's verdict and its segments. */
#define FUNCTION(name) .globl name; .type name, %function; name:
#define END(name) .size name, . - name

	.text
FUNCTION(_start)
	adr	x0, vectors			// is: covered - 0
	msr	vbar_el1, x0
	adr	x0, _start
	mov	sp, x0
	b	start_kernel			// is: covered - 0
	b	_start				// is: uncovered -
END(_start)

/* The exception returns to the caller, from the middle of a block. */
FUNCTION(fault)
	mov	x0, #1				// is: covered - 2
	ldxr	x0, [x0]			// is: covered - 2
	mov	x0, #2				// is: uncovered -
	ret
END(fault)

FUNCTION(patched)
	adr	x0, 1f
	ldr	w1, .Lreplacement
	str	w1, [x0]
	isb
	b	1f
1:	mov	x0, #1				// is: unknown -
	ret					// is: covered - 2
END(patched)
.Lreplacement:
	mov	x0, #2				// is: unknown -

without_size:
	ret					// is: uncovered -

/* x0 to x3 are the arguments of a PSCI call. */
FUNCTION(firmware)
	hvc	#0
	ret
END(firmware)

FUNCTION(secondary)
	mov	w1, #1				// is: covered - 3
	str	w1, [x0]
1:	wfi
	b	1b
END(secondary)

	.balign 2048
vectors:
	.skip	0x200
	msr	elr_el1, x30
	eret
