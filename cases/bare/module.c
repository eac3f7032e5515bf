// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A kernel module: relocatable, so that every section starts at 0 and only relocations tell which
 * variable an operand names or which function a call reaches.
 *
 * @arch: x86 arm arm64 ppc64le riscv64 s390x
 * @kind: module
 * @variants: gcc-O2-nopie clang-O2-nopie gcc-O0-dw4-nopie
 * @flags [x86_64]: -mcmodel=kernel
 * @flags [ppc64le]: -mcmodel=large
 * @flags [riscv64 !O0]: -mcmodel=medany
 * @unit helper:
 * @shape elf: Type: REL
 * @shape elf: \.gnu\.linkonce\.this_module
 * @shape elf: \.init\.text
 * @shape code globals: R_(X86_64|386|ARM|AARCH64|PPC64|RISCV|390)_
 * @shape [x86_64] code per_cpu: %gs:
 */
#include "cases/bare/kernel.h"

struct port {
	int number;
	int speed;
	struct port *peer;
};

struct driver {
	int version;
	int users;
};

struct module {
	int state;
	int references;
};

struct port *find_port(int number);

#ifdef UNIT_HELPER

static struct port ports[4] = { { .number = 1 } };

opaque struct port *find_port(int number)
{
	keep(ports[number].speed); // => struct port.speed storage=global variable=ports
	return &ports[number];
}

#else

/* Each is at offset 0 of its section. */
__attribute__((section(".gnu.linkonce.this_module"))) struct module __this_module;
struct port console = { .speed = 9600 };
short opened;
percpu struct port loopback;
int tracing;

/* Defined in the kernel, so it has no address here and must not be taken for what lies at 0. */
extern struct driver kernel_driver;

opaque void globals(void)
{
	keep(console.speed);		// => struct port.speed storage=global variable=console
	set(opened, 1);			// => store short variable=opened
	keep(__this_module.references); // => struct module.references variable=__this_module
	keep(console.peer->number);	// => struct port.peer; struct port.number storage=pointer
}

opaque void undefined(void)
{
	keep(kernel_driver.users); // => maybe struct driver.users
}

opaque void call_result(void)
{
	keep(find_port(1)->speed); // => struct port.speed storage=pointer
}

#ifndef __i386__
opaque void per_cpu(void)
{
	keep(this_cpu_read(loopback.speed)); // => [!i386] struct port.speed storage=percpu
					     // => [ppc64le] struct paca_struct.data_offset
					     // => [riscv64 gcc] unsigned long
					     // => [s390x] struct lowcore.percpu_offset
}

opaque void traced(struct port *port)
{
	void *peer = port->peer;

	keep(peer);
	static_branch(tracing, enabled);
	return;
enabled:
	keep(((struct port *)peer)->speed); // => [!i386] struct port.speed
}
#endif

/* At the same offset as globals(), in another section. */
__attribute__((section(".init.text"))) int init_module(struct module *module)
{
	set(module->references, 1); // => store struct module.references storage=pointer
	return 0;
}

#endif
