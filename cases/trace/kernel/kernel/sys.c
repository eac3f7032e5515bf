// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
#include "../include/tiny.h"

int check(int value) /* is: covered check 1 */
{
	if (value < 0) { /* is: covered check 1 */
		never(); /* is: uncovered check */
		return 7;
	}
	note(value); /* is: covered check 1 */
	return 0;
}

/* The statement without code has the address of the label to which the condition jumps. */
int join(int value)
{
	int result = value;

	if (value == 3) {
		never();    /* is: uncovered join */
		result = 3; /* is: uncovered join */
	}
	seen = 9; /* is: covered join 2 */
	return result;
}
