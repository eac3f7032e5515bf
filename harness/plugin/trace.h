/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Opens the trace that the plugin writes for the oracle. */
#ifndef HARNESS_PLUGIN_TRACE_H
#define HARNESS_PLUGIN_TRACE_H

#include <stdint.h>
#include <stdio.h>

#pragma GCC visibility push(hidden)

/* Takes over descriptor 3, or says why it cannot. The trace is ended when QEMU exits. */
FILE *trace_open(uint64_t id);

#pragma GCC visibility pop

#endif
