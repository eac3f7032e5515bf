// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* `compat BITS` succeeds if it was loaded by a dynamic linker and has pointers of that width. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>

int main(int argc, char **argv)
{
	size_t bits = sizeof(void *) * CHAR_BIT;

	printf("%zu bits, dynamic linker at %#lx\n", bits, getauxval(AT_BASE));
	return argc != 2 || strtoul(argv[1], NULL, 10) != bits || !getauxval(AT_BASE);
}
