/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The paths at which the searches for binaries and for debug files look. */
#ifndef LIB_FILES_PLACES_H
#define LIB_FILES_PLACES_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Takes the first entry off the colon-separated *@list, which may be NULL. False if it has none. */
bool next_folder(const char **list, char folder[PATH_MAX]);

/* Spells FOLDER/.build-id/XX/REST and @suffix. False for an id that is too short or too long. */
bool build_id_path(char path[PATH_MAX], const char *folder, const uint8_t *id, size_t id_size,
		   const char *suffix);

/* The length of @path, less the suffix that a compressed kernel module has after ".ko". */
int unpacked_length(const char *path);

#endif
