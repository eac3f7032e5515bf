/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Plays the dynamic loader for a fixture, with libelf alone. Each function asserts its success. */
#ifndef CASES_UNIT_SUPPORT_LOADER_H
#define CASES_UNIT_SUPPORT_LOADER_H

#include <dwarfscope/maps.h>

/* Maps each segment of @path in whole pages, @bias above its address. */
void load_file(struct dws_maps *maps, const char *path, uint64_t bias);
/* The value in .symtab. */
uint64_t symbol_value(const char *path, const char *name);
uint64_t symbol_in_image(char *bytes, size_t size, const char *name);
/* The caller frees it. */
char *file_contents(const char *path, size_t *size);

#endif
