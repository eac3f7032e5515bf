/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Judges one sampled fault by what its program said of it, and prints to @report what it found. */
#ifndef HARNESS_GUEST_SAMPLE_CHECK_H
#define HARNESS_GUEST_SAMPLE_CHECK_H

#include "harness/guest/sampler.h"

typedef bool sample_check_fn(const char *expected, const struct fault *fault, struct dws_maps *maps,
			     FILE *report);

/* The stack starts with these frames and is complete. Fewer bytes give fewer of the same frames. */
sample_check_fn check_chain;
/* The frames are some but not all of these, and end for lack of stack. */
sample_check_fn check_cut_chain;
/* Words of the form name=hex. */
sample_check_fn check_regs;

#endif
