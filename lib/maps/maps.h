/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the rest of the library uses of an address space. */
#ifndef LIB_MAPS_MAPS_H
#define LIB_MAPS_MAPS_H

#include "lib/maps/file.h"

/* Where a run-time address lies. */
struct place {
	struct mapped_file *file;
	uint64_t address; /* the file's own */
};

bool maps_has(const struct dws_maps *maps, uint64_t address);
/* Fails with -ENOENT (@place->file is NULL), -ENOEXEC (only @place->file is set) or -ENOMEM. */
must_check int maps_place(struct dws_maps *maps, uint64_t address, struct place *place);

#endif
