// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
#include "../include/tiny.h"
#include "harness/guest/marker.h"

#define PSCI_CPU_ON 0xc4000003
#define PSCI_SYSTEM_OFF 0x84000008
#define SERIAL_PORT 0x09000000

volatile int seen;

void start_kernel(void)
{
	volatile int started = 0;

	marker_send();
	check(1); /* is: covered start_kernel 1 */
	marker_send();
	note(seen);
	rules();
	fault();
	patched();
	marker_send();
	firmware(PSCI_CPU_ON, 1, secondary, &started);
	while (!started)
		;
#ifdef HANGS
	for (*(volatile char *)SERIAL_PORT = '!';;)
		;
#endif
	firmware(PSCI_SYSTEM_OFF, 0, 0, 0);
}
