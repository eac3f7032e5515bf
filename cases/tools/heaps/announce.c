// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A preloaded allocator that tells the plugin of each block and of the calls that led to it. The
 * measured program is thus unchanged. It passes the work on to glibc's allocator.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>
#include <unwind.h>

#include "harness/plugin/channel.h"

#define MAX_CALLERS 10

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *block, size_t size);
void free(void *block);

void *glibc_malloc(size_t size) __asm__("__libc_malloc");
void *glibc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *glibc_realloc(void *block, size_t size) __asm__("__libc_realloc");
void glibc_free(void *block) __asm__("__libc_free");
/* Without a frame of the C++ library's in between, the first caller is the program. */
#if __SIZEOF_SIZE_T__ == 8
void *operator_new(size_t size) __asm__("_Znwm");
#else
void *operator_new(size_t size) __asm__("_Znwj");
#endif

struct line {
	char text[MAX_MARK];
	int length;
	unsigned int callers;
	uintptr_t first_caller;
};

static void say(const struct line *line)
{
	int saved = errno;

	if (write(ORACLE_DESCRIPTOR, line->text, (size_t)line->length) >= 0)
		__builtin_trap();
	errno = saved;
}

static _Unwind_Reason_Code add_caller(struct _Unwind_Context *context, void *data)
{
	uintptr_t address = _Unwind_GetIP(context);
	struct line *line = data;

	/* The lowest bit may only say that the code is Thumb. */
	if (!line->callers && (address | 1) != (line->first_caller | 1))
		return _URC_NO_REASON;
	line->length += sprintf(line->text + line->length, "\t%" PRIxPTR, address);
	return ++line->callers < MAX_CALLERS ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void *announce(void *block, size_t size, const void *caller)
{
	/* The unwinder may allocate too. */
	static __thread bool is_busy __attribute__((tls_model("initial-exec")));
	struct line line = { .first_caller = (uintptr_t)caller };

	if (!block || is_busy)
		return block;
	is_busy = true;
	line.length = sprintf(line.text, BLOCK_MARK "%" PRIxPTR "\t%zx", (uintptr_t)block, size);
	_Unwind_Backtrace(add_caller, &line);
	say(&line);
	is_busy = false;
	return block;
}

static void retract(const void *block)
{
	struct line line;

	line.length = sprintf(line.text, FREE_MARK "%" PRIxPTR, (uintptr_t)block);
	if (block)
		say(&line);
}

void *malloc(size_t size)
{
	return announce(glibc_malloc(size), size, __builtin_return_address(0));
}

void *operator_new(size_t size)
{
	void *block = glibc_malloc(size);

	if (!block)
		__builtin_trap();
	return announce(block, size, __builtin_return_address(0));
}

void *calloc(size_t count, size_t size)
{
	return announce(glibc_calloc(count, size), count * size, __builtin_return_address(0));
}

void *realloc(void *block, size_t size)
{
	retract(block);
	return announce(glibc_realloc(block, size), size, __builtin_return_address(0));
}

void free(void *block)
{
	retract(block);
	glibc_free(block);
}
