/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Checks the "/SIZE [MODULE BUILD-ID]" that the kernel prints after a function against a file. */
#ifndef LIB_OBJECT_OOPS_H
#define LIB_OBJECT_OOPS_H

#include "lib/elf/image.h"

/* @symbol must be a code symbol of @image. The kernel counts a length up to the next symbol. */
uint64_t oops_length(const struct image *image, const struct symbol *symbol);
bool oops_length_fits(const struct image *image, const struct symbol *symbol, uint64_t length);

/*
 * Fails with -ESTALE if the file is not the module or build that @query names. The message does not
 * name the file.
 */
int oops_check_module(const struct image *image, const struct dws_function_query *query,
		      struct dws_error *error);

#endif
