#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# What is too large gets a reason within a cap on memory, and the other functions their answers.
#
# usage: limits.sh DWARFSCOPE CLANG
. cases/harness/support/expect.sh

"$2" --target=aarch64-linux-gnu -fuse-ld=lld -nostdlib -shared -DLARGE -o "$temporary/large" \
	cases/unit/fixtures/limits.S

ulimit -v $((3 << 20)) -s 512
succeeds "$1" types "$temporary/large" --jobs 1
says 'far_too_deep_struct.*unknown: type-limit' 'plain.*struct pair \+0 first'
for place in {too_long_function,ladder_of_loops,too_many_{states,facts,ranges}}.0x0 \
	too_long_function.0x1000004; do
	says "${place}[[:space:]].*unknown: work-limit"
done
rm "$temporary/large"

# A callee that is past a limit has no summary, and the next one still has its own.
"$2" --target=x86_64-linux-gnu -O2 -g -c -x c -o "$temporary/callees.o" - <<'END'
struct cat { long lives, age; } *cat;
__attribute__((noinline)) void *heavy(void)
{
	__asm__ volatile("mov (%%rsi), %%eax\n.rept 30000\n.byte 0x74, 0xfc\n.endr" ::: "rax");
	return cat;
}
long first(void) { return ((long *)heavy())[1]; }
__attribute__((noinline)) void *light(void) { return *(struct cat *volatile *)&cat; }
long second(void) { return ((long *)light())[1]; }
END
succeeds "$1" types "$temporary/callees.o" --jobs 1
says 'heavy.*unknown: work-limit' 'first.*unknown: void-pointer' 'second.*struct cat \+8 age'

# 1 GiB of zeros, in pieces that follow each other.
for packer in gzip xz; do
	head -c 16M /dev/zero | $packer >"$temporary/piece"
	for _ in {1..64}; do cat "$temporary/piece"; done >"$temporary/bomb"
	fails "$1" types "$temporary/bomb"
	says 'bomb: would decompress to over 256 MiB'
done
