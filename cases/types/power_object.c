// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A ppc64le object file, where only relocations tell what the TOC and the thread pointer lead to:
 * in each code model, in each model of TLS, and from the pc on Power10.
 *
 * @arch: ppc64le
 * @kind: module
 * @variants: gcc-O2 clang-O2
 * @flags: -fPIC
 * @unit small: -mcmodel=small
 * @unit large: -mcmodel=large
 * @unit power10: -mcpu=power10
 * @shape elf: R_PPC64_TOC16_HA
 * @shape elf: R_PPC64_TOC16_DS
 * @shape elf: R_PPC64_GOT_TLSGD16_HA
 * @shape elf: R_PPC64_GOT_TLSLD16_HA
 * @shape elf: R_PPC64_GOT_PCREL34
 * @shape elf: R_PPC64_GOT_TLSGD_PCREL34
 */
#include "cases/case.h"

#define tls(model) __thread __attribute__((tls_model(model)))

#if defined(UNIT_SMALL)
#define own(name) name##_small
#elif defined(UNIT_LARGE)
#define own(name) name##_large
#elif defined(UNIT_POWER10)
#define own(name) name##_power10
#else
#define own(name) name
#endif

struct port {
	int number;
	int speed;
};

struct queue {
	int head;
	int tail;
};

struct port own(exported);
static struct queue private;

opaque void *own(globals)(void)
{
	keep(own(exported).speed); // => struct port.speed storage=global
	keep(private.tail);	   // => struct queue.tail variable=private
	return &private;
}

#ifndef UNIT_SMALL

tls("global-dynamic") struct port own(general);
static tls("local-dynamic") struct queue own(local);
tls("initial-exec") struct port own(initial);
tls("local-exec") struct queue own(fixed);

opaque void *own(thread_locals)(void)
{
	keep(own(general).speed); // => struct port.speed storage=tls
	keep(own(local).tail);	  // => struct queue.tail storage=tls
	keep(own(initial).speed); // => struct port.speed storage=tls
	keep(own(fixed).tail);	  // => struct queue.tail storage=tls
	return &own(local);
}

#endif
