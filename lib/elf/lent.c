// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* libdwfl closes a file's descriptor only with the last reference to its handle, so we hold one. */
#include "lib/elf/lent.h"

#include <limits.h>
#include <unistd.h>

#include "lib/files/expansion.h"

struct lent lend(int fd)
{
	return (struct lent){ .fd = fd, .open = fd >= 0 && starts_like_elf(fd) };
}

/* elf_begin() rejects a wrong descriptor only while the handle still has its own. */
static bool has_descriptor(Elf *elf)
{
	Elf *reference = elf_begin(INT_MAX, ELF_C_READ_MMAP, elf);

	elf_end(reference);
	return !reference;
}

/* libdwfl may already have closed the descriptor of a relocatable file. */
void lent_take_back(struct lent *lent, Elf *elf)
{
	if (!lent->open || !elf || !has_descriptor(elf))
		return;
	/* This fails unless @elf was made of this descriptor. */
	lent->elf = elf_begin(lent->fd, ELF_C_READ_MMAP, elf);
	if (!lent->elf)
		return;
	/* If the file can be neither mapped nor read whole, libelf still needs the descriptor. */
	if (elf_cntl(elf, ELF_C_FDREAD)) {
		lent_end(lent);
		return;
	}
	close(lent->fd);
	lent->open = false;
}

void lent_end(struct lent *lent)
{
	elf_end(lent->elf);
	*lent = (struct lent){};
}
