/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The oracle's output. */
#ifndef HARNESS_PLUGIN_TRACE_H
#define HARNESS_PLUGIN_TRACE_H

#include <stdint.h>
#include <stdio.h>

#pragma GCC visibility push(hidden)

/* Takes over descriptor 3, or says why it cannot. The trace is ended when QEMU exits. */
FILE *trace_open(uint64_t id);

#pragma GCC visibility pop

#endif
