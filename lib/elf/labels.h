/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Finds the code that a label names. A label is a symbol without a size: either a routine in
 * assembly, or a mere marker.
 */
#ifndef LIB_ELF_LABELS_H
#define LIB_ELF_LABELS_H

#include "lib/elf/image.h"

/*
 * Adds to @labels, in address order, each label among @symbols that names code, with the size of
 * that code. The @sections of @file are in address order too. False when memory runs out.
 */
must_check bool labels_find(const struct elf_file *file, const section_vec *sections,
			    const symbol_vec *symbols, symbol_vec *labels);

#endif
