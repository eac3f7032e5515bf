// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* rules() is described() as an optimiser might leave it. Its rows name the lines by number. */
void rules(void);
int step(void);

static inline void described(int error)
{
	step();		/* is: covered - 2 */
	if (error)	/* is: covered - 2 */
		step(); /* is: unknown - */
	if (step())	/* is: covered - 2 */
		step(); /* is: covered - 2 */
	if (step())	/* is: covered - 2 */
		step(); /* is: unknown - */
	if (step()) {	/* is: covered - 2 */
		step(); /* is: unknown - */
		step(); /* is: unknown - */
	}
	if (step())	  /* is: covered - 2 */
		goto out; /* is: covered - 2 */
	step();		  /* is: uncovered - */
out:
	step(); /* is: covered - 2 */
}

#define STATEMENT(line) ".loc 1 " #line " 0 is_stmt 1\n"
#define PART_OF(line) ".loc 1 " #line " 0 is_stmt 0\n"

/* clang-format off */
void rules(void)
{
	asm volatile(
		STATEMENT(8) "nop\n"
		/* This path needs no test of line 9, and has the hoisted code of line 10. */
		PART_OF(10) "nop\n"
		/* Control falls through the row of line 12, and jumps past that of line 14. */
		STATEMENT(11) "cbnz xzr, 1f\n"
		STATEMENT(12) "1:\n"
		STATEMENT(13) "cbz xzr, 1f; nop\n"
		STATEMENT(14) "1:\n"
		/* Another path ends in the code of line 17. */
		STATEMENT(15) "cbz xzr, 1f\n"
		STATEMENT(16) "nop\n"
		"1:" STATEMENT(17) "nop\n"
		STATEMENT(19) "nop\n"
		STATEMENT(20) "b 1f\n"
		STATEMENT(21) "nop\n"
		STATEMENT(9) "nop\n"
		"1:" STATEMENT(23) "nop\n");
}
