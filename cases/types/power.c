// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * What is particular to ppc64le: the TOC, local entry points, the ABI's rules for floats, update
 * and indexed forms, VSX, jump tables in the code, registers saved out of line, and Power10's
 * prefixed instructions, which are built but not run.
 *
 * @arch: ppc64le
 * @flags: -fexceptions -fno-strict-aliasing
 * @unit power10: -mcpu=power10
 * @shape code from_toc: ^addis r\d+,r2,|\(r2\)|^addi r\d+,r2,
 * @shape code local_entry: ^bl .*<first_port\+0x8>
 * @shape [clang] code update_form: ^lwzu
 * @shape [!O0] code indexed_form: ^lwzx
 * @shape code vector: ^(lxvd2x|lxvw4x|lvx)
 * @shape [!O0] code converted: ^(lfd|lxsd).*[(,]r4\)?$
 * @shape code reversed: ^lwbrx
 * @shape [clang] code either: ^isel
 * @shape [gcc O2] code dispatch: ^bctr$
 * @shape [Os] code many_registers: _savegpr0_
 * @shape code with_cleanup: _Unwind_Resume
 * @shape code from_pc: ^(plwz|pla|paddi)
 * @shape code far_member: ^plwz r\d+,\d{6}\(r\d+\)
 */
#include "cases/case.h"

typedef int lanes __attribute__((vector_size(16)));

struct port {
	int number;
	int speed;
	struct port *peer;
	lanes counts;
};

struct board {
	char firmware[200000];
	int revision;
};

/* No variable has the type, so it must come from where the pointer did. */
#define speed_of(pointer) (*(int *)((char *)(pointer) + 4))

extern struct port console;
extern __thread struct port loopback;
struct port *find_port(int number);

#ifdef UNIT_POWER10

static struct port spare = { .speed = 1 };

opaque struct port *from_pc(void)
{
	keep(spare.speed);    // => struct port.speed storage=global variable=spare
	keep(console.speed);  // => struct port.speed storage=global variable=console
	keep(loopback.speed); // => struct port.speed storage=tls variable=loopback
	return &spare;
}

opaque void far_member(struct board *board)
{
	keep(board->revision); // => struct board.revision offset=200000
}

/* The linker puts a stub between code without a TOC and a function that needs one. */
opaque void without_toc(void)
{
	keep(speed_of(find_port(0))); // => struct port.speed storage=pointer
}

#else

struct port console = { .peer = &console };
__thread struct port loopback;
static struct port ports[4] = { { .number = 1 } };

opaque struct port *find_port(int number)
{
	return &ports[number];
}

opaque void from_toc(long n)
{
	keep(ports[1].speed); // => struct port.speed storage=global variable=ports
	keep(ports[n].speed); // => struct port.speed storage=global variable=ports
}

static not_inlined struct port *first_port(void)
{
	barrier();
	return console.peer;
}

opaque void local_entry(void)
{
	keep(speed_of(first_port())); // => struct port.speed storage=pointer
}

struct plane {
	double x, y, z;
};

/* The float uses up r3, so the port is in r4 and the board in r5. */
opaque void after_float(double scale, struct port *port, struct board *board)
{
	keep(scale > 0 && port && board);
}

/* The result is in three float registers, so no hidden pointer takes r3. */
opaque struct plane measure(struct port *port, struct board *board)
{
	keep(speed_of(port)); // => struct port.speed
	return (struct plane){ board != 0, 1, 2 };
}

opaque void passes_after_float(void *port, void *board)
{
	after_float(1, port, board);
	keep(speed_of(port)); // => [!O0] struct port.speed; [O0] maybe struct port.speed
}

opaque void passes_to_measure(void *port, void *board)
{
	measure(port, board);
	keep(speed_of(port)); // => maybe struct port.speed
}

opaque void update_form(const struct port *port, long count)
{
	int sum = 0;

	while (count-- && sum < 100)
		sum += port++->speed; // => struct port.speed offset=4
	keep(sum);
}

opaque void indexed_form(const struct port *port, long i)
{
	keep(port[i].number); // => struct port.number offset=0
}

opaque void vector(struct port *to, const struct port *from)
{
	set(to->counts, from->counts + from->counts);
	// => load struct port.counts[] size=16; store struct port.counts[] size=16
}

union number {
	long whole;
	double real;
};

/* Both integers move through float registers. */
opaque void converted(union number *to, const union number *from, double *real)
{
	set(*real, (double)from->whole); // => load union number.whole; store double
	set(to->whole, (long)*real);	 // => load double; store union number.whole
}

#define load_reversed(place) __asm__ volatile("lwbrx 9,%y0" ::"Z"(place) : "r9")

opaque void reversed(struct port *port)
{
	load_reversed(port->speed); // => load struct port.speed size=4
}

opaque void either(struct port *port, struct port *other, int which)
{
	void *chosen = which ? port : other;

	hide(chosen);
	keep(speed_of(chosen)); // => struct port.speed
}

/* gcc puts the table in the code, where it must not run into the case after it. */
opaque void dispatch(struct port *port, const unsigned char *code)
{
	void *peer = port->peer;

	for (;;) {
		switch (*code++) {
		case 0:
			return;
		case 1:
			keep(speed_of(peer)); // => struct port.speed
			break;
		case 2:
			set(speed_of(peer), 2); // => struct port.speed
						/* fall through */
		case 3:
			set(port->number, 3);
			break;
		case 4:
			set(port->speed, 4);
			break;
		case 5:
			set(port->peer, port);
			break;
		case 6:
			set(console.number, 6);
			break;
		default:
			break;
		}
	}
}

/* With -Os the prologue calls a routine to save registers, which leaves the arguments alone. */
opaque long many_registers(struct port *port, long a, long b, long c, long d, long e)
{
	keep(speed_of(port)); // => struct port.speed
	find_port(0);
	return a * b + (c ^ d) * e;
}

static inlined void release(const int *unused)
{
	(void)unused;
	keep(ports[2].speed); // => struct port.speed variable=ports
}

/* No edge leads to a landing pad, and still it has the TOC. */
opaque void with_cleanup(void (*may_throw)(long))
{
	__attribute__((cleanup(release), unused)) int held = 0;

	may_throw(0);
}

int main(void)
{
	static const unsigned char code[] = { 1, 2, 4, 5, 6, 0 };
	static struct board board;
	union number number = { 1 };

	from_toc(1);
	local_entry();
	passes_after_float(&console, &board);
	passes_to_measure(&console, &board);
	update_form(ports, 3);
	indexed_form(ports, 1);
	vector(ports, &console);
	converted(&number, &number, &number.real);
	reversed(&console);
	either(ports, &console, 1);
	dispatch(&console, code);
	many_registers(&console, 1, 2, 3, 4, 5);
	with_cleanup(from_toc);
	return 0;
}

#endif
