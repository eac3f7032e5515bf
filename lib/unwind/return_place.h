/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Where the return address is at an instruction, for the code that reads the kernel's call chains.
 */
#ifndef LIB_UNWIND_RETURN_PLACE_H
#define LIB_UNWIND_RETURN_PLACE_H

#include "lib/maps/maps.h"

enum return_place {
	RETURN_OTHER, /* not known, or the function has no frame there */
	RETURN_IN_FRAME,
	RETURN_IN_LINK_WITH_FRAME,
};

static inline bool always_chains_frames(const struct arch *arch)
{
	return arch->frame_record == RECORD_CHAIN && !arch->chain_copy;
}

/* Fails with -ENOMEM. */
must_check int unwind_return_place(struct dws_maps *maps, uint64_t pc, enum return_place *place);
/* Whether the frame pointer at @pc is known not to be that of its function. Fails with -ENOMEM. */
must_check int unwind_lacks_frame(struct dws_maps *maps, uint64_t pc, bool *lacks_frame);

#endif
