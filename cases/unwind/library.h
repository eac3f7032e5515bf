/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A stack that goes from a program into its shared library and back, and through libc. */
#include "cases/case.h"
#include "cases/sample.h"

void library_entry(void (*callback)(void));

#ifdef UNIT_SHARED

static not_inlined void library_local(void (*callback)(void))
{
	expect_chain("library_local library_entry " FROM_MAIN);
	sample_here();
	callback();
	barrier();
}

void library_entry(void (*callback)(void))
{
	library_local(callback);
	barrier();
}

#else

static int compare_bytes(const void *left, const void *right)
{
	sample_here();
	return *(const char *)left - *(const char *)right;
}

static void called_back(void)
{
	char bytes[] = { 2, 1 };

	expect_chain("called_back library_local library_entry " FROM_MAIN);
	sample_here();
	expect_chain("compare_bytes * ... called_back library_local library_entry " FROM_MAIN);
	qsort(bytes, sizeof(bytes), 1, compare_bytes);
	keep(bytes);
}

int main(void)
{
	library_entry(called_back);
	return 0;
}

#endif
