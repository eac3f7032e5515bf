/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Runs a case's program, and holds the page faults that the kernel saw against the answers. */
#ifndef HARNESS_GUEST_TYPES_PROGRAM_H
#define HARNESS_GUEST_TYPES_PROGRAM_H

#include <dwarfscope/object.h>

#include "harness/guest/manifest.h"

/* @object is the manifest's program. Prints why, if it fails. */
bool run_program(const struct manifest *manifest, struct dws_object *object);

#endif
