/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What a target defines for libFuzzer, and for replay.c in its place. */
#ifndef CASES_FUZZ_SUPPORT_FUZZ_H
#define CASES_FUZZ_SUPPORT_FUZZ_H

/* A property that does not hold is a finding in any build. */
#undef NDEBUG
#include <assert.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
/* Optional. */
int LLVMFuzzerInitialize(int *argc, char ***argv);

#endif
