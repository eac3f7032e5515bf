// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * In an s390x object file, thread-local offsets are literals and calls that only relocations fill
 * in, and a switch's table is one of differences between sections.
 *
 * @arch: s390x
 * @kind: module
 * @variants: gcc-O2 clang-O2
 * @flags: -fPIC
 * @shape elf: R_390_TLS_GDCALL
 * @shape elf: R_390_TLS_LDCALL
 * @shape elf: R_390_TLS_IEENT
 * @shape elf: R_390_TLS_LE64
 * @shape elf: R_390_GOTENT
 * @shape code dispatch: ^b 0\(%r\d+,%r\d+\)|^agf
 */
#include "cases/case.h"

#define model(name) __attribute__((tls_model(name)))

struct usage {
	long calls;
	long faults;
	struct usage *parent;
};

__thread struct usage general;
__thread struct usage local model("local-dynamic");
__thread struct usage initial model("initial-exec");
__thread struct usage own model("local-exec");
struct usage total;

opaque void count(void)
{
	keep(general.faults); // => struct usage.faults storage=tls variable=general
	keep(local.faults);   // => struct usage.faults storage=tls variable=local
	keep(initial.faults); // => struct usage.faults storage=tls variable=initial
	keep(own.faults);     // => struct usage.faults storage=tls variable=own
	keep(total.faults);   // => struct usage.faults storage=global variable=total
}

/* No variable has the type, so it must flow through the table. */
opaque void dispatch(struct usage *usage, int which)
{
	void *parent = usage->parent;

	keep(parent);
	switch (which) {
	case -2:
		keep(((struct usage *)parent)->faults); // => struct usage.faults
		break;
	case -1:
		keep(1);
		break;
	case 0:
		keep(2);
		break;
	case 1:
		keep(3);
		break;
	case 2:
		keep(4);
		break;
	case 3:
		keep(((struct usage *)parent)->calls); // => struct usage.calls
		break;
	default:
		break;
	}
}
