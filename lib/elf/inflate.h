/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Decompresses debug sections before libdw sees them. libdw would use zlib, which is less than half
 * as fast as libdeflate, and would not spare the sections that nobody reads.
 */
#ifndef LIB_ELF_INFLATE_H
#define LIB_ELF_INFLATE_H

#include <gelf.h>

#include "util/vec.h"

struct packed_section {
	Elf_Scn *scn;
	const uint8_t *packed; /* NULL once it has been inflated */
	size_t packed_size;
	uint8_t *bytes;
	size_t size;
	bool damaged; /* so it reads as zeros */
	uint32_t method;
	bool lines, unused;
};

typedef VEC(struct packed_section) packed_vec;

/*
 * A damaged section stays compressed, for libdw to judge. False when memory runs out. The line
 * tables read as zeros until inflate_lines(), and sections that we never read stay zero. With
 * @defer, all other sections also read as zeros, until inflate_deferred() or inflate_section().
 */
must_check bool inflate_sections(packed_vec *sections, Elf *elf, bool defer);
/* False if a section is damaged. */
must_check bool inflate_deferred(packed_vec *sections);
void inflate_section(packed_vec *sections, const Elf_Scn *scn);
void inflate_lines(packed_vec *sections);
/* Call it after libdw is done with the sections. */
void inflate_release(packed_vec *sections);

#endif
