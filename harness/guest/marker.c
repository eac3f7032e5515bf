// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
#include "harness/guest/marker.h"

/*
 * Compilers emit the text before any function, and the alignment keeps it in its function's page.
 * The first instruction must run once for each call, so there is no counter that could fault.
 */
#define DEFINE_MARKER(name, text)                                                               \
	asm(".pushsection .text." #name ", \"ax\"\n"                                            \
	    ".balign 64\n"                                                                      \
	    ".ascii \"" text "\"\n"                                                             \
	    ".popsection");                                                                     \
	__attribute__((section(".text." #name), noinline, no_profile_instrument_function)) void \
	name(void)                                                                              \
	{                                                                                       \
		asm volatile("/* " #name " */");                                                \
	}

DEFINE_MARKER(marker_send, SEGMENT_MARKER)
DEFINE_MARKER(marker_start_test, TEST_START_MARKER)
DEFINE_MARKER(marker_end_test, TEST_END_MARKER)
