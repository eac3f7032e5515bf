#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The benchmark counts as docs/benchmarks.md says: on a few instructions, with stand-ins for both
# resolvers, the shares are known.
#
# usage: counts.sh BENCH X86_64-TOOL-PREFIX ARM64-TOOL-PREFIX PPC64LE-TOOL-PREFIX ARM-TOOL-PREFIX
set -euo pipefail

bench=$(realpath "$1") x86=$2 arm=$3 ppc=$4 arm32=$5
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Five operands, at 0 to 0x40, of which the last is on the stack.
"${x86}as" -o x86.o <<'END'
	.p2align 4; mov (%rdi), %rax
	.p2align 4; movsq
	.p2align 4; mov %fs:0x28, %rax
	.p2align 4; incl 0x1000
	.p2align 4; mov %rax, 8(%rsp)
	lea 8(%rdi), %rax; push (%rdi); pop (%rdi); prefetcht0 (%rdi); call *(%rdi); jmp *(%rdi)
	.section .init, "ax"; mov (%rdi), %rax
END
"${arm}as" -o arm.o <<'END'
	.p2align 4; ldr x0, [x1]
	.p2align 4; ldp x0, x1, [x2]
	.p2align 4; ldr x0, .
	.p2align 4; ld1 {v0.d}[1], [x0]
	.p2align 4; str x0, [x29, 16]
	prfm pldl1keep, [x0]; mov x0, v0.d[1]; adr x0, .
END
"${ppc}as" -mpower10 -o ppc.o <<'END'
	.p2align 4; ld 3, 8(10)
	.p2align 4; lwzx 3, 4, 1
	.p2align 4; pstd 3, 0x10000(0), 1
	.p2align 4; dcbz 0, 3
	.p2align 4; stxvd2x 0, 1, 9
	li 3, 0; lis 3, 1; lwsync; dcbt 0, 3; lvsl 0, 0, 3
END
"${arm32}as" -march=armv7-a -mfpu=neon -o arm32.o <<'END'
	.syntax unified; .thumb
	.p2align 4; ldrb r0, [r1, #1]
	.p2align 4; ldm r2!, {r0, r1}
	.p2align 4; ldr r0, [pc, #4]
	.p2align 4; vld1.32 {d0[1]}, [r0]
	.p2align 4; stm sp, {r0, r1}
	push {r4, r8}; vpop {d8}; pld [r0]; tbb [pc, r0]; ldr pc, [r0]; vmov r0, d0[1]
END

# Typed: 0 and 0x40. Of 0x10 only one access is, and 0x30 is in another section.
cat >ours <<'END'
#!/bin/sh
printf '{"pc":"%s","status":"%s"}\n' 0x0 typed 0x10 typed 0x10 unknown 0x20 ambiguous 0x40 typed 0x44 typed
echo '{"pc":"0x30","section":".init","status":"typed"}'
END
cat >askperf <<'END'
#!/bin/sh
sed 's/^0x[01]*$/&\tstruct a/; s/^0x20$/&\t(stack canary)/; s/^0x[34]0$/&\t(unknown)/'
END
chmod +x ours askperf

run() {
	"$bench" --cache cache --askperf ./askperf --perf perf --objdump "x86_64=${x86}objdump" \
		--objdump "arm64=${arm}objdump" --objdump "ppc64le=${ppc}objdump" \
		--objdump "arm=${arm32}objdump" "$@"
}

# The second run reads the cache.
for _ in listed cached; do
	run --dwarfscope ./ours x86.o arm.o ppc.o arm32.o | awk 'NR > 1 { NF -= 3; print }' | diff - <(
		printf '%s dwarfscope 5 40.0%% 25.0%%\nperf 5 60.0%% 75.0%%\n' x86.o arm.o ppc.o arm32.o
	)
done

fails_with() {
	local expected=$1

	shift
	if run "$@" >/dev/null 2>errors || ! grep -qF "$expected" errors; then
		echo "bench $* should fail with '$expected', and said: $(cat errors)"
		exit 1
	fi
}
fails_with 'false: Child process exited' --dwarfscope false x86.o
fails_with 'ours: not a readable ELF file' --dwarfscope ./ours ours

# A perf that takes too long is no failure, and its row says so.
printf '#!/bin/sh\nexec sleep 60\n' >askperf
run --dwarfscope ./ours --perf-seconds 1 arm.o | grep -E '^ +perf +5  unfinished after 1 s$'
# Nor is one that cannot answer, except on x86.
printf '#!/bin/sh\nexit 1\n' >askperf
run --dwarfscope ./ours arm32.o | grep -E '^ +perf +5  no answers$'
fails_with 'Child process exited' --dwarfscope ./ours x86.o
