/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The first record of a manifest, on which its writer and its reader must agree. */
#ifndef HARNESS_GUEST_MANIFEST_VERSION_H
#define HARNESS_GUEST_MANIFEST_VERSION_H

#define MANIFEST_MAGIC "dwarfscope-manifest"
#define MANIFEST_VERSION "1"

#endif
