// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
#include "harness/guest/marker.h"

#define MARKER_SECTION ".text.marker"

/* Compilers emit this before any function. The alignment keeps it in the function's page. */
asm(".pushsection " MARKER_SECTION ", \"ax\"\n"
    ".balign 64\n"
    ".ascii \"" MARKER_TEXT "\"\n"
    ".popsection");

/* Its first instruction must run once for each call, so it has no counter that could fault. */
__attribute__((section(MARKER_SECTION), noinline, no_profile_instrument_function)) void
marker_send(void)
{
	asm volatile("");
}
