// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Calls and control flow: results of direct and indirect calls, registers that a call clobbers or
 * is known to spare, clones, jump tables, cold parts, landing pads and calls that never return.
 *
 * @flags: -fexceptions
 * @shape [gcc O2] elf: weigh\.isra
 * @shape [gcc O2] elf: pick\.constprop
 * @shape [gcc O2 x86] elf: rarely\.cold
 * @shape [gcc O2 x86_64] code across_known_call: \(%r(di|si|dx|cx|8|9)\)
 * @shape [x86] code dispatch: jmp \*
 * @shape [arm64 O2 O3] code dispatch: ^br x
 * @shape [riscv64] code dispatch: ^jr a\d
 * @shape [s390x O2 O3] code dispatch: ^b 0\(%r\d+,%r\d+\)|^br %r([0-9]|1[0-3])$
 * @shape [!arm] code with_cleanup: _Unwind_Resume
 * @shape [arm] elf: _Unwind_Resume
 */
#include <stdlib.h>

#include "cases/case.h"

struct file {
	int mode;
	int position;
	int size;
	int flags;
	int owner;
	int group;
	int links;
	int blocks;
};

struct inode {
	int number;
	int generation;
	struct file *file;
};

struct operations {
	int version;
	struct file *(*open)(struct inode *inode);
	struct inode *(*lookup)(void);
};

static struct file log_file;
static struct inode log_inode = { .file = &log_file };

opaque struct file *file_of(struct inode *inode)
{
	return inode->file;
}

opaque struct inode *root_inode(void)
{
	return &log_inode;
}

opaque void *untyped_of(struct inode *inode)
{
	return inode->file;
}

opaque void direct_result(struct inode *inode)
{
	keep(file_of(inode)->position); // => struct file.position
}

opaque void indirect_result(const struct operations *ops, struct inode *inode)
{
	keep(ops->open(inode)->position); // => struct operations.open; struct file.position
	keep(ops->lookup()->generation);  // => struct operations.lookup; struct inode.generation
}

opaque void through_parameter(struct inode *(*lookup)(void))
{
	keep(lookup()->generation); // => struct inode.generation
}

/* On arm64 the result arrives in the register that held the inode. */
opaque void clobbered(struct inode *inode)
{
	keep(*(int *)((char *)untyped_of(inode) + 4)); // => maybe struct file.position
}

static not_inlined int twice(int value)
{
	barrier();
	return 2 * value;
}

/* gcc knows which registers twice() spares, and keeps the file in one that the ABI does not. */
opaque void across_known_call(struct inode *inode, int value)
{
	char *file = (char *)inode->file;

	keep(file);
	keep(twice(value));
	keep(*(int *)(file + 8)); // => struct file.size
}

/* The clone gets inode->file in place of the inode, and its DWARF says nothing of that. */
static not_inlined int weigh(const struct inode *inode)
{
	return inode->file->position * 3; // => [gcc] maybe struct file.position | struct inode.file
}

/* The clone lacks the first two parameters, so the file comes where an inode is declared. */
static not_inlined void pick(struct inode *unused, int step, struct file *file)
{
	(void)unused;
	set(file->position, step); // => struct file.position
}

opaque void call_clones(struct inode *inode, struct file *file)
{
	keep(weigh(inode));
	pick(0, 7, file);
	pick(0, 7, inode->file);
}

/* Only the jump table leads to the cases, and no variable has the pointer's type. */
#define field(base, member) (((struct file *)(base))->member)

opaque void dispatch(struct inode *inode, unsigned int which)
{
	void *file = inode->file;

	keep(file);
	switch (which) { // => [x86_64 riscv64] load constant; [arm64 O2 O3] load constant
	case 0:
		set(field(file, mode), 10); // => struct file.mode
		break;
	case 1:
		keep(field(file, position)); // => struct file.position
		break;
	case 2:
		set(field(file, size), 12); // => struct file.size
		break;
	case 3:
		set(field(file, flags), 13);
		break;
	case 4:
		set(field(file, owner), 14);
		break;
	case 5:
		set(field(file, group), 15);
		break;
	case 6:
		set(field(file, links), 16);
		break;
	case 7:
		set(field(file, blocks), 17);
		break;
	case 8:
		keep(8);
		break;
	case 9:
		keep(9);
		break;
	case 10:
		keep(10);
		break;
	case 11:
		keep(11);
		break;
	case 12:
		keep(12);
		break;
	}
}

opaque __attribute__((cold)) void complain(void)
{
	barrier();
}

opaque void rarely(struct inode *inode, int failed)
{
	void *file = inode->file;

	keep(file);
	if (failed) {
		complain();
		keep(field(file, flags)); // => struct file.flags
		complain();
	}
	keep(field(file, size)); // => struct file.size
}

static inlined void release(struct inode **inode)
{
	keep((*inode)->generation); // => struct inode.generation; [O0] maybe struct inode *
}

/* The cleanup is there twice: after the call, and in the landing pad. */
opaque void with_cleanup(struct inode *inode, void (*may_throw)(void))
{
	__attribute__((cleanup(release), unused)) struct inode *held = inode;

	may_throw();
}

/* If abort() fell through, its clobbers would reach whichever block lies after it. */
opaque void after_noreturn(struct inode *inode, int broken)
{
	void *file = inode->file;

	keep(file);
	if (__builtin_expect(broken, 1))
		abort();
	keep(field(file, owner)); // => struct file.owner
}

static struct operations table = { .open = file_of, .lookup = root_inode };

int main(void)
{
	direct_result(&log_inode);
	indirect_result(&table, &log_inode);
	through_parameter(root_inode);
	clobbered(&log_inode);
	across_known_call(&log_inode, 1);
	call_clones(&log_inode, &log_file);
	for (unsigned int which = 0; which < 8; which++)
		dispatch(&log_inode, which);
	rarely(&log_inode, 1);
	with_cleanup(&log_inode, complain);
	after_noreturn(&log_inode, 0);
	return 0;
}
