// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The stack: variables addressed from the stack pointer or a frame pointer, a slot that two
 * scopes share, saved registers, arguments, spills, and frames of variable size or alignment.
 *
 * @variants: default gcc-O2-lto
 * @shape [x86_64 !O0] code local: \(%rsp\)
 * @shape [i386 !O0 !Os] code local: \(%esp\)
 * @shape [x86 O0] code local: \(%[er]bp\)
 * @shape [arm64 gcc] code local: \[sp, #\d+\]
 * @shape [x86] code aligned: ^and \$0xf+c0,
 * @shape [arm64] code aligned: ^and (sp|x\d+), x\d+, #0xf+c0|^lsr x\d+, x\d+, #6
 * @shape [x86 !O0] code spilled: ^mov -?(0x\w+)?\(%[er][sb]p\),%[er]
 * @shape [riscv64 !O0] code spilled: ^ld a\d,\d+\(sp\)
 * @shape [arm64 !O0] code spilled: ^ld[rp] x\d+, .*\[sp
 */
#include "cases/case.h"

struct point {
	int x;
	int y;
	int z;
	int w;
};

struct range {
	int step;
	int start;
	int stop;
	int done;
};

struct path {
	int length;
	struct point points[8];
};

struct __attribute__((aligned(64))) line {
	int tag;
	int owner;
};

/* Makes a value in any register be spilled. */
#if defined(__x86_64__)
#define REGISTERS                                                                                \
	"rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", \
		"r15"
#elif defined(__i386__)
#define REGISTERS "eax", "ebx", "ecx", "edx", "esi", "edi"
#elif defined(__aarch64__)
#define REGISTERS "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28"
#elif defined(__riscv)
#define REGISTERS "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11"
#else
#define REGISTERS "cc"
#endif

opaque void use(void *pointer)
{
	keep(pointer);
}

opaque void local(int value)
{
	struct point point;
	int number;

	use(&point);
	use(&number);
	set(point.y, value); // => store struct point.y offset=4 storage=stack variable=point
	set(number, value);  // => store int storage=stack variable=number
	keep(point.y);	     // => load struct point.y storage=stack variable=point
}

opaque void arrays(long i)
{
	struct path path;
	short digits[16];

	use(&path);
	use(digits);
	set(path.points[i].z, 1); // => struct path.points[].z offset=12 storage=stack variable=path
	set(digits[i], 2);	  // => short storage=stack variable=digits
	set(digits[3], 2);	  // => short storage=stack variable=digits
}

opaque void shared_slot(int value)
{
	{
		struct point point;

		use(&point);
		set(point.y, value); // => struct point.y storage=stack variable=point
		use(&point);
	}
	{
		struct range range;

		use(&range);
		set(range.start, value); // => struct range.start storage=stack variable=range
		use(&range);
	}
}

static inlined void with_range(int value)
{
	struct range inner;

	use(&inner);
	set(inner.stop, value); // => struct range.stop storage=stack variable=inner
	use(&inner);
}

opaque void inlined_local(int value)
{
	with_range(value);
	barrier();
}

opaque void saves_registers(const struct point *point)
{ // => store frame
	__asm__ volatile("" ::: REGISTERS);
	use(0);
	keep(point->z); // => struct point.z storage=pointer
}

opaque void many(long a, long b, long c, long d, long e, long f, long g, long h, long i)
{
	keep(a + b + c + d + e + f + g + h + i);
}

opaque void outgoing(long value)
{
	many(1, 2, 3, 4, 5, 6, 7, 8, value); // => store frame
	barrier();
}

opaque void variable_size(int count)
{
	struct point point;
	struct range ranges[count];

	use(&point);
	use(ranges);
	set(point.w, count);		// => struct point.w storage=stack variable=point
	set(ranges[count - 1].stop, 1); // => maybe struct range.stop
}

opaque void aligned(int value)
{
	struct line line;

	use(&line);
	set(line.owner, value);
	// => [!s390x] struct line.owner offset=4
	// => [s390x gcc] struct line.owner offset=4; [s390x clang] maybe struct line.owner
}

/* No variable describes the pointer, so only the slot can carry its type. */
opaque void spilled(struct point **list, struct range **ranges)
{
	char *one = (char *)list[1], *other = (char *)ranges[0], *third = (char *)list[0];

	use(0);
	__asm__ volatile("" ::: "memory", REGISTERS);
	keep(*(int *)(one + 8));   // => struct point.z
	keep(*(int *)(other + 8)); // => struct range.stop
	keep(*(int *)(third + 4)); // => struct point.y
}

static struct range interval;

opaque void replace(void **slot)
{
	*slot = &interval;
}

/* The callee changes the slot, so what was stored there says nothing afterwards. */
opaque void escaped(struct point *point)
{
	void *slot = point;

	replace(&slot);
	keep(*(int *)((char *)slot + 4)); // => maybe struct range.start
}

static struct point origin;
static struct point *points[] = { &origin, &origin };
static struct range *intervals[] = { &interval };

int main(void)
{
	local(1);
	arrays(2);
	shared_slot(3);
	inlined_local(4);
	saves_registers(&origin);
	outgoing(9);
	variable_size(3);
	aligned(5);
	spilled(points, intervals);
	escaped(&origin);
	return 0;
}
