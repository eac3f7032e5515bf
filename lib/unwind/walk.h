/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The state of one walk up a stack, which the steps by CFI and the guesses share. */
#ifndef LIB_UNWIND_WALK_H
#define LIB_UNWIND_WALK_H

#include "lib/maps/maps.h"
#include "lib/unwind/cache.h"

struct walk {
	struct dws_maps *maps;
	const struct frame_abi *abi; /* the sample's */
	unsigned int flags;
	struct stack stack;
	size_t prefetched; /* how many bytes of @stack */
	enum dws_stop stop;
	bool out_of_memory;
	const struct regset *sampled;
	size_t steps_left; /* for expressions */
	uint64_t highest_sp;
	unsigned int stalled; /* the frames since @highest_sp last rose */
	bool past_signal;

	/* The rest describes the current frame. */
	const struct window *window; /* or NULL */
	bool guessed;		     /* it was found without CFI */
	/* Its SP came from a frame record, so its callers are checked. */
	bool doubtful;
	bool sp_is_floor; /* Its SP is only a lower bound. */
	/* It has no site, and its PC is in no code, not even a JIT's. */
	bool bad_call;
	struct frame_state frame;
};

static inline bool walk_stops(struct walk *walk, enum dws_stop stop)
{
	walk->stop = stop;
	return false;
}

/* NULL unless @address is in a usable file of the sample's ABI. */
static inline struct site *walk_site(struct walk *walk, const struct window *window,
				     uint64_t address, bool exact)
{
	struct site *site;
	int result = cache_site(walk->maps->files, window->file, window_offset(window, address),
				exact, &site);

	if (result) {
		walk->out_of_memory |= result == -ENOMEM;
		return NULL;
	}
	/* Compare register tables, as a sample does not tell x32 from x86_64, or n32 from n64. */
	return window->file->arch->regs == walk->abi->arch->regs ? site : NULL;
}

uint64_t strip_signature(const struct walk *walk, uint64_t address);

/* guess.c: whether a call, or the kernel, can have left @address as a return address. */
bool is_return_address(struct walk *walk, uint64_t address);
/* The site of a return address, or NULL. @mapped tells whether it is in any code, a JIT's too. */
struct site *return_site(struct walk *walk, uint64_t address, bool *mapped);
/* Finds the real SP of a frame with @sp_is_floor, from where @rule puts its frame record. */
bool recover_sp(struct walk *walk, const struct rule *rule);
/*
 * Restores the caller's registers where there is no CFI, and gives its PC. @site is NULL in
 * anonymous code. If it fails, it may replace the reason that is already in @walk->stop.
 */
bool guess_caller(struct walk *walk, struct site *site, uint64_t *pc);

/* top.c: the CFI found a return address of 0. Returns whether the frame's code finds another. */
bool code_returns_elsewhere(struct walk *walk, struct site *site);
/* Whether the sampled bytes from @address on hold the return addresses of further frames. */
bool has_frames_above(struct walk *walk, uint64_t address);
/* Whether the frame of @site, which has this CFA, seems to have no caller. */
bool is_top_frame(struct walk *walk, struct site *site, uint64_t cfa);

#endif
