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
