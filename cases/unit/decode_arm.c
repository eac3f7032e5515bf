// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What A32 and Thumb instructions lower to. s0 to s31 are dwarf64 on, and d16 to d31 dwarf96 on. */
#include "arch/arm/code.h"
#include "cases/unit/support/lowering.h"
#include "cases/unit/unit.h"

static const struct lowering a32_data[] = {
	{ "add r0, r1, #0x3f0", "e2810e3f", "r0 = sum4 r1+0x3f0" },
	{ "sub sp, sp, #0x1000", "e24dda01", "sp = sum4 sp-0x1000" },
	{ "adr r0, .+0x10", "e28f0008", "r0 = sum4 @0x401010" },
	{ "add r3, pc, r3", "e08f3003", "r3 = sum4 r3+@0x401008" },
	{ "add r3, r3, pc", "e083300f", "r3 = sum4 r3+@0x401008" },
	{ "add r0, r1, r2, lsl #3", "e0810182", "r0 = sum4 r1+r2*8" },
	{ "add r0, r1, r2, lsr #4", "e0810222", "t0 = extract4 r2 4:28; r0 = sum4 r1+t0*1" },
	{ "add r0, r1, r2, lsl #31", "e0810f82", "t0 = insert4 0 r2 31:1; r0 = sum4 r1+t0*1" },
	{ "add r0, r1, r2, ror #4", "e0810262", "clobber r0" },
	{ "add r0, r1, r2, lsl r3", "e0810312", "clobber r0" },
	{ "sub r0, r1, r2, lsl #2", "e0410102", "r0 = sum4 r1+r2*-4" },
	{ "subs r0, r1, #1", "e2510001", "r0 = sum4 r1-0x1; compare4 r1 0x1; flags" },
	{ "subs r0, r0, #1", "e2500001", "r0 = sum4 r0-0x1; flags" },
	{ "subs r0, r1, r0", "e0510000", "r0 = sum4 r1+r0*-1; flags" },
	{ "rsb r0, r1, #0", "e2610000", "r0 = sum4 r1*-1" },
	{ "rsb r0, r1, r1, lsl #3", "e0610181", "r0 = sum4 r1*7" },
	{ "rsb r0, r1, r2", "e0610002", "r0 = sum4 r2+r1*-1" },
	{ "rsb r0, r1, r2, lsl #2", "e0610102", "t0 = sum4 r2*4; r0 = sum4 t0+r1*-1" },
	{ "adcs r0, r1, r2", "e0b10002", "clobber r0; flags" },
	{ "mov r0, r1", "e1a00001", "r0 = sum4 r1" },
	{ "mov r0, #0xff000000", "e3a004ff", "r0 = sum4 -0x1000000" },
	{ "mvn r0, #1", "e3e00001", "r0 = sum4 -0x2" },
	{ "mvn r0, r1", "e1e00001", "r0 = sum4 r1*-1-0x1" },
	{ "lsr r0, r1, #32", "e1a00021", "r0 = sum4 0" },
	{ "asr r0, r1, #32", "e1a00041", "t0 = extract4 r1 31:1 signed; r0 = sum4 t0" },
	{ "and r0, r1, #0xf0", "e20100f0", "r0 = and4 r1 0xf0" },
	{ "bic r0, r1, #7", "e3c10007", "r0 = and4 r1 -0x8" },
	{ "orr r0, r1, r2, lsl #8", "e1810402", "r0 = or4 r1 r2*256" },
	{ "eor r0, r1, #1", "e2210001", "r0 = xor4 r1 0x1" },
	{ "tst r0, #4", "e3100004", "and4 r0 0x4; flags" },
	{ "teq r0, r1", "e1300001", "flags" },
	{ "cmp r0, #5", "e3500005", "compare4 r0 0x5; flags" },
	{ "cmp r0, r1", "e1500001", "compare4 r0 r1; flags" },
	{ "cmn r0, #1", "e3700001", "compare4 r0 -0x1; flags" },
	{ "cmn r0, r1", "e1700001", "flags" },
	{ "movw r0, #0xbeef", "e30b0eef", "r0 = sum4 0xbeef" },
	{ "movt r0, #0xdead", "e34d0ead", "r0 = insert4 r0 0xdead 16:16" },
	{ "mul r0, r1, r2", "e0000291", "r0 = multiply4 r1 r2*1" },
	{ "mlas r0, r1, r2, r3", "e0303291", "r0 = multiply4 r1 r3+r2*1; flags" },
	{ "mls r0, r1, r2, r3", "e0603291", "r0 = multiply4 r1 r3+r2*-1" },
	{ "umaal r0, r1, r2, r3", "e0410392", "clobber r0 r1" },
	{ "umull r0, r1, r2, r3", "e0810392", "clobber r0 r1" },
	{ "smlabb r0, r1, r2, r3", "e1003281", "r0 = multiply4 r1 r3+r2.s16*1" },
	{ "smulbb r0, r1, r2", "e1600281", "r0 = multiply4 r1 r2.s16*1" },
	{ "smultb r0, r1, r2", "e16002a1", "clobber r0" },
	{ "smlalbb r0, r1, r2, r3", "e1410382", "clobber r0 r1" },
	{ "smlald r0, r1, r2, r3", "e7410312", "clobber r0 r1" },
	{ "udiv r0, r1, r2", "e730f211", "clobber r0" },
	{ "usad8 r0, r1, r2", "e780f211", "clobber r0" },
	{ "uxtb r0, r1", "e6ef0071", "r0 = sum4 r1.u8*1" },
	{ "sxtah r0, r1, r2", "e6b10072", "r0 = sum4 r1+r2.s16*1" },
	{ "uxtb r0, r1, ror #8", "e6ef0471", "r0 = extract4 r1 8:8" },
	{ "uxtb r0, r1, ror #24", "e6ef0c71", "r0 = extract4 r1 24:8" },
	{ "uxtab r0, r1, r2, ror #16", "e6e10872", "t0 = extract4 r2 16:8; r0 = sum4 r1+t0*1" },
	{ "uxth r0, r1, ror #24", "e6ff0c71", "clobber r0" },
	{ "uxtb16 r0, r1", "e6cf0071", "clobber r0" },
	{ "ubfx r0, r1, #3, #5", "e7e401d1", "r0 = extract4 r1 3:5" },
	{ "ubfx of bits 31 and 32", "e7e10fd1", "clobber r0" },
	{ "sbfx r0, r1, #0, #5", "e7a40051", "r0 = extract4 r1 0:5 signed" },
	{ "bfi r0, r1, #4, #3", "e7c60211", "r0 = insert4 r0 r1 4:3" },
	{ "bfc r0, #4, #4", "e7c7021f", "r0 = and4 r0 -0xf1" },
	{ "rev r0, r1", "e6bf0f31", "clobber r0" },
	{ "clz r0, r1", "e16f0f11", "clobber r0" },
	{ "qadd r0, r1, r2", "e1020051", "clobber r0" },
	{ "bfi with its bits in the wrong order", "e7c30211", "invalid" },
	{ "undefined", "e7900010", "invalid" },
};

static const struct lowering a32_memory[] = {
	{ "ldr r0, [r1, #4]", "e5910004", "r0 = load4 [r1+0x4]" },
	{ "ldrb r0, [r1, #-1]!", "e5710001", "r0 = load1 [r1-0x1]; r1 = sum4 r1-0x1" },
	{ "str r0, [r1], #4", "e4810004", "store4 [r1] r0; r1 = sum4 r1+0x4" },
	{ "ldr r0, [r1], -r2", "e6110002", "r0 = load4 [r1]; r1 = sum4 r1+r2*-1" },
	{ "ldr r0, [r1, r2, lsl #2]", "e7910102", "r0 = load4 [r1+r2*4]" },
	{ "ldr r0, [r1, r2, asr #2]", "e7910142",
	  "t0 = extract4 r2 2:30 signed; r0 = load4 [r1+t0*1]" },
	{ "ldr r0, [r1, r2, ror #2]", "e7910162", "r0 = load4 [other+r1]" },
	{ "ldr r0, [pc, #-12]", "e51f000c", "r0 = load4 [@0x400ffc]" },
	{ "ldr r3, [pc, r3]", "e79f3003", "r3 = load4 [r3+@0x401008]" },
	{ "strh r0, [r1, #0x12]", "e1c101b2", "store2 [r1+0x12] r0" },
	{ "ldrh r0, [r1]", "e1d100b0", "r0 = load2 [r1]" },
	{ "ldrsb r0, [r1, -r2]", "e11100d2", "r0 = load1 [r1+r2*-1] signed" },
	{ "ldrsh r0, [r1], #2", "e0d100f2", "r0 = load2 [r1] signed; r1 = sum4 r1+0x2" },
	{ "ldrd r2, r3, [r1, #8]", "e1c120d8", "r2 = load4 [r1+0x8]; r3 = load4 [r1+0xc]" },
	{ "strd r4, r5, [sp, #-16]!", "e16d41f0",
	  "store4 [sp-0x10] r4 stack; store4 [sp-0xc] r5 stack; sp = sum4 sp-0x10" },
	{ "push {r4}", "e52d4004", "store4 [sp-0x4] r4 stack; sp = sum4 sp-0x4" },
	{ "pop {r4}", "e49d4004", "r4 = load4 [sp] stack; sp = sum4 sp+0x4" },
	{ "str r4, [sp], #4", "e48d4004", "store4 [sp] r4; sp = sum4 sp+0x4" },
	{ "ldr r4, [sp], #-4", "e41d4004", "r4 = load4 [sp]; sp = sum4 sp-0x4" },
	{ "push {r4, lr}", "e92d4010",
	  "store4 [sp-0x8] r4 stack; store4 [sp-0x4] lr stack; sp = sum4 sp-0x8" },
	{ "ldm r0, {r0, r1}", "e8900003", "r0 = load4 [r0]; r1 = load4 [r0+0x4]" },
	{ "stmia r0!, {r1, r2}", "e8a00006",
	  "store4 [r0] r1; store4 [r0+0x4] r2; r0 = sum4 r0+0x8" },
	{ "ldmib r0, {r1, r2}", "e9900006", "r1 = load4 [r0+0x4]; r2 = load4 [r0+0x8]" },
	{ "ldmda r0!, {r1, r2}", "e8300006",
	  "r1 = load4 [r0-0x4]; r2 = load4 [r0]; r0 = sum4 r0-0x8" },
	{ "stmdb r0, {r1, r2}", "e9000006", "store4 [r0-0x8] r1; store4 [r0-0x4] r2" },
	{ "stmia sp!, {r1, r2}", "e8ad0006",
	  "store4 [sp] r1; store4 [sp+0x4] r2; sp = sum4 sp+0x8" },
	{ "ldrex r0, [r1]", "e1910f9f", "r0 = load4 [r1]" },
	{ "strexb r0, r1, [r2]", "e1c20f91", "store1 [r2] r1; clobber r0" },
	{ "ldrexd r0, r1, [r2]", "e1b20f9f", "r0 = load4 [r2]; r1 = load4 [r2+0x4]" },
	{ "stlh r0, [r1]", "e1e1fc90", "store2 [r1] r0" },
	{ "strd of the pc, whose pair wraps", "e1c1f0f0", "store4 [r1] pc; store4 [r1+0x4] r0" },
	{ "strexd of the pc", "e1a12f9f", "store4 [r1] pc; store4 [r1+0x4] r0; clobber r2" },
	{ "swp r0, r1, [r2]", "e1020091", "r0 = update4 [r2] r1" },
	{ "pld [r0, #64]", "f5d0f040", "" },
	{ "dmb ish", "f57ff05b", "" },
	{ "ldm of no registers", "e8900000", "invalid" },
	{ "undefined", "e1120091", "invalid" },
};

static const struct lowering a32_control[] = {
	{ "b .+0x20", "ea000006", "jump 0x401020" },
	{ "bhi .-0x20", "8afffff6", "branch above 0x400fe0" },
	{ "bgt .+8", "ca000000", "branch 0x401008" },
	{ "bl .+0x1000", "eb0003fe", "call 0x402000; clobber lr" },
	{ "blne .+0x1000", "1b0003fe", "call not-equal 0x402000; clobber lr" },
	{ "blx .+0xe", "fb000001", "call 0x40100e; clobber lr" },
	{ "bx lr", "e12fff1e", "return" },
	{ "bxeq lr", "012fff1e", "return equal" },
	{ "bx r3", "e12fff13", "jump r3" },
	{ "blx r3", "e12fff33", "call r3; clobber lr" },
	{ "mov pc, lr", "e1a0f00e", "t0 = sum4 lr; return t0" },
	{ "mov pc, r3", "e1a0f003", "t0 = sum4 r3; jump t0" },
	{ "add pc, lr, #4", "e28ef004", "t0 = sum4 lr+0x4; jump t0" },
	{ "addls pc, pc, r0, lsl #2", "908ff100",
	  "t0 = sum4 r0*4+@0x401008 conditional; jump below-or-equal t0" },
	{ "ldrls pc, [pc, r0, lsl #2]", "979ff100",
	  "t0 = load4 [r0*4+@0x401008] conditional; jump below-or-equal t0" },
	{ "ldr pc, [ip, #8]!", "e5bcf008", "t0 = load4 [r12+0x8]; r12 = sum4 r12+0x8; jump t0" },
	{ "pop {r4, pc}", "e8bd8010",
	  "r4 = load4 [sp] stack; t0 = load4 [sp+0x4] stack; sp = sum4 sp+0x8; return t0" },
	{ "popne {pc}", "149df004",
	  "t0 = load4 [sp] conditional stack; sp = sum4 sp+0x4 conditional; return not-equal t0" },
	{ "ldm sp, {fp, sp, pc}", "e89da800",
	  "r11 = load4 [sp]; sp = load4 [sp+0x4]; t0 = load4 [sp+0x8]; return t0" },
	{ "ldmdb fp, {sp, pc}", "e91ba000",
	  "sp = load4 [r11-0x8]; t0 = load4 [r11-0x4]; return t0" },
	{ "ldm r0, {r4, pc}", "e8908010", "r4 = load4 [r0]; t0 = load4 [r0+0x4]; jump t0" },
	{ "ldm sp!, {pc}^", "e8fd8000", "t0 = load4 [sp] stack; sp = sum4 sp+0x4; stop t0" },
	{ "subs pc, lr, #4", "e25ef004", "stop; flags" },
	{ "adc pc, r0, r1", "e0a0f001", "stop" },
	{ "eret", "e160006e", "stop" },
	{ "rfeia sp!", "f8bd0a00", "load8 [sp]; stop; clobber sp" },
	{ "rfeia r0", "f8900a00", "load8 [r0]; stop" },
	{ "srsdb sp, #19", "f94d0513", "store8 [other]" },
	{ "moveq r0, r1", "01a00001", "r0 = sum4 r1 conditional equal" },
	{ "strcc r0, [r1]", "35810000", "store4 [r1] r0 conditional below" },
	{ "svc #0", "ef000000", "clobber r0; flags" },
	{ "smc #0", "e1600070", "clobber r0..r7; flags" },
	{ "udf #16", "e7f001f0", "trap" },
	{ "bkpt #0", "e1200070", "trap" },
	{ "mrs r0, apsr", "e10f0000", "clobber r0" },
	{ "msr apsr_nzcvq, r0", "e128f000", "flags" },
	{ "msr apsr_nzcvq, #0xf0000000", "e328f20f", "flags" },
	{ "msr cpsr_c, #0xd3", "e321f0d3", "" },
	{ "cpsid i", "f10c0080", "" },
	{ "wfi", "e320f003", "" },
	{ "nop", "e320f000", "nop" },
	{ "mov r0, r0", "e1a00000", "nop" },
	{ "zeros", "00000000", "nop" },
	{ "undefined", "f0000000", "invalid" },
	{ "undefined", "f5000000", "invalid" },
	{ "undefined", "f8000000", "invalid" },
	{ "undefined", "ff000000", "invalid" },
};

static const struct lowering coprocessors[] = {
	{ "mrc p15, 0, r0, c13, c0, 3", "ee1d0f70", "r0 = sum4 thread-or-task" },
	{ "mrc p15, 0, r0, c13, c0, 4", "ee1d0f90", "r0 = sum4 percpu" },
	{ "mrc p15, 0, r0, c13, c0, 2", "ee1d0f50", "clobber r0" },
	{ "mcr p15, 0, r0, c13, c0, 3", "ee0d0f70", "" },
	{ "mrrc p15, 1, r0, r1, c14", "ec510f1e", "clobber r0 r1" },
	{ "mcrr p15, 1, r0, r1, c14", "ec410f1e", "" },
	{ "cdp p1, 0, c0, c0, c0", "ee000100", "" },
	{ "ldc p14, c5, [r0], #4", "ecb05e01", "load0 [r0] vector; r0 = sum4 r0+0x4" },
	{ "vmrs APSR_nzcv, fpscr", "eef1fa10", "flags" },
	{ "vmsr fpscr, r0", "eee10a10", "" },
	{ "vmov r0, s1", "ee100a90", "clobber r0" },
	{ "vmov s1, r0", "ee000a90", "clobber dwarf65" },
	{ "vmov r0, r1, d0", "ec510b10", "clobber r0 r1" },
	{ "vmov d1, r0, r1", "ec410b11", "clobber dwarf66 dwarf67" },
	{ "vmov s1, s2, r0, r1", "ec410a30", "clobber dwarf65 dwarf66" },
	{ "vmov.32 d17[1], r0", "ee210b90", "clobber dwarf97" },
	{ "vdup.32 q8, r0", "eea00b90", "clobber dwarf96 dwarf97" },
	{ "vldr s3, [r0, #4]", "edd01a01", "dwarf67 = load4 [r0+0x4] float" },
	{ "vldr d1, [pc, #-16]", "ed1f1b04", "dwarf66 = load8 [@0x400ff8] float; clobber dwarf67" },
	{ "vstr d17, [r0, #-8]", "ed401b02", "store8 [r0-0x8] dwarf97 float" },
	{ "vldr.16 s0, [r0, #2]", "ed900901", "dwarf64 = load2 [r0+0x2] float" },
	{ "vldmia r0!, {d7}", "ecb07b02",
	  "dwarf78 = load8 [r0] float; r0 = sum4 r0+0x8; clobber dwarf79" },
	{ "vstmdb r0!, {s0-s2}", "ed200a03", "store12 [r0-0xc] vector; r0 = sum4 r0-0xc" },
	{ "vpush {d8-d9}", "ed2d8b04", "store16 [sp-0x10] vector stack; sp = sum4 sp-0x10" },
	{ "vpop {d8}", "ecbd8b02",
	  "dwarf80 = load8 [sp] float stack; sp = sum4 sp+0x8; clobber dwarf81" },
	{ "vldmia of d31 and one more", "ecd0fb04", "load16 [r0] vector; clobber dwarf111" },
	{ "vldmdb sp!, {d8}", "ed3d8b02",
	  "dwarf80 = load8 [sp-0x8] float; sp = sum4 sp-0x8; clobber dwarf81" },
	{ "vadd.f32 s1, s2, s3", "ee710a21", "clobber dwarf65" },
	{ "vneg.f64 d16, d1", "eef10b41", "clobber dwarf96" },
	{ "vcmp.f64 d0, #0", "eeb50b40", "" },
	{ "vcmp.f64 d0, d1", "eeb40b41", "" },
	{ "vcvt.f64.f32 d16, s0", "eef70ac0", "clobber dwarf65 dwarf96" },
	{ "vseleq.f32 s2, s0, s1", "fe001a20", "clobber dwarf66 dwarf67" },
	{ "vadd.i32 q8, q0, q1", "f2600842", "clobber dwarf96 dwarf97" },
	{ "vswp d17, d19", "f3f21023", "clobber dwarf97 dwarf99" },
	{ "vld1.32 {d16-d17}, [r0]!", "f4600a8d",
	  "load16 [r0] vector; r0 = sum4 r0+0x10; clobber dwarf96 dwarf97" },
	{ "vst1.8 {d0}, [r0], r1", "f4000701", "store8 [r0] vector; r0 = sum4 r0+r1*1" },
	{ "vld2.16 {d16, d18}, [r0]", "f460094f",
	  "load16 [r0] vector; clobber dwarf96 dwarf97 dwarf98" },
	{ "vld1.32 {d16[1]}, [r0]", "f4e0088f", "load4 [r0] vector; clobber dwarf96" },
	{ "vld3.8 {d16[1], d17[1], d18[1]}, [r0]!", "f4e0022d",
	  "load3 [r0] vector; r0 = sum4 r0+0x3; clobber dwarf96 dwarf97 dwarf98" },
	{ "vld2.16 {d16[1], d18[1]}, [r0]", "f4e0056f",
	  "load4 [r0] vector; clobber dwarf96 dwarf97 dwarf98" },
	{ "vld2.16 {d16[1], d17[1]}, [r0]", "f4e0054f",
	  "load4 [r0] vector; clobber dwarf96 dwarf97" },
	{ "vld2.16 {d16[], d18[]}, [r0]", "f4e00d6f",
	  "load4 [r0] vector; clobber dwarf96 dwarf97 dwarf98" },
	{ "vld1.16 {d16[], d17[]}, [r0]", "f4e00c6f",
	  "load2 [r0] vector; clobber dwarf96 dwarf97" },
	{ "vld4.32 {d16[], d17[], d18[], d19[]}, [r0:128]", "f4e00fdf",
	  "load16 [r0] vector; clobber dwarf96 dwarf97 dwarf98 dwarf99" },
	{ "undefined", "ec000b00", "invalid" },
	{ "undefined", "f4200f0f", "invalid" },
};

static const struct lowering thumb16[] = {
	{ "lsls r0, r1, #2", "0088", "r0 = sum4 r1*4; flags" },
	{ "asrs r0, r1, #1", "1048", "t0 = extract4 r1 1:31 signed; r0 = sum4 t0; flags" },
	{ "lsrs r0, r1, #4", "0908", "t0 = extract4 r1 4:28; r0 = sum4 t0; flags" },
	{ "adds r0, r1, r2", "1888", "r0 = sum4 r1+r2*1; flags" },
	{ "subs r0, r1, #1", "1e48", "r0 = sum4 r1-0x1; compare4 r1 0x1; flags" },
	{ "movs r0, #200", "20c8", "r0 = sum4 0xc8; flags" },
	{ "cmp r0, #9", "2809", "compare4 r0 0x9; flags" },
	{ "adds r0, #200", "30c8", "r0 = sum4 r0+0xc8; flags" },
	{ "ands r0, r1", "4008", "r0 = and4 r0 r1; flags" },
	{ "lsls r0, r1", "4088", "clobber r0; flags" },
	{ "negs r0, r1", "4248", "r0 = sum4 r1*-1; flags" },
	{ "tst r0, r1", "4208", "and4 r0 r1; flags" },
	{ "muls r0, r1, r0", "4348", "r0 = multiply4 r1 r0*1; flags" },
	{ "add r3, pc", "447b", "r3 = sum4 r3+@0x401004" },
	{ "add pc, r3", "449f", "t0 = sum4 r3+@0x401004; jump t0" },
	{ "mov r8, r1", "4688", "r8 = sum4 r1" },
	{ "cmp r8, r1", "4588", "compare4 r8 r1; flags" },
	{ "mov pc, lr", "46f7", "t0 = sum4 lr; return t0" },
	{ "bx lr", "4770", "return" },
	{ "bx pc", "4778", "jump 0x401004" },
	{ "blx r3", "4798", "call r3; clobber lr" },
	{ "blx pc", "47f8", "call 0x401004; clobber lr" },
	{ "ldr r0, [pc, #8]", "4802", "r0 = load4 [@0x40100c]" },
	{ "str r0, [r1, r2]", "5088", "store4 [r1+r2*1] r0" },
	{ "ldrsh r0, [r1, r2]", "5e88", "r0 = load2 [r1+r2*1] signed" },
	{ "ldrb r0, [r1, r2]", "5c88", "r0 = load1 [r1+r2*1]" },
	{ "str r0, [r1, #124]", "67c8", "store4 [r1+0x7c] r0" },
	{ "ldrb r0, [r1, #31]", "7fc8", "r0 = load1 [r1+0x1f]" },
	{ "ldrh r0, [r1, #62]", "8fc8", "r0 = load2 [r1+0x3e]" },
	{ "str r0, [sp, #1020]", "90ff", "store4 [sp+0x3fc] r0" },
	{ "adr r0, .+8", "a001", "r0 = sum4 @0x401008" },
	{ "add r7, sp, #8", "af02", "r7 = sum4 sp+0x8" },
	{ "sub sp, #16", "b084", "sp = sum4 sp-0x10" },
	{ "add sp, #16", "b004", "sp = sum4 sp+0x10" },
	{ "sxth r0, r1", "b208", "r0 = sum4 r1.s16*1" },
	{ "sxtb r0, r1", "b248", "r0 = sum4 r1.s8*1" },
	{ "uxtb r0, r1", "b2c8", "r0 = sum4 r1.u8*1" },
	{ "rev r0, r1", "ba08", "clobber r0" },
	{ "push {r7, lr}", "b580",
	  "store4 [sp-0x8] r7 stack; store4 [sp-0x4] lr stack; sp = sum4 sp-0x8" },
	{ "pop {r7, pc}", "bd80",
	  "r7 = load4 [sp] stack; t0 = load4 [sp+0x4] stack; sp = sum4 sp+0x8; return t0" },
	{ "stmia r0!, {r1, r2}", "c006", "store4 [r0] r1; store4 [r0+0x4] r2; r0 = sum4 r0+0x8" },
	{ "ldmia r0, {r0, r1}", "c803", "r0 = load4 [r0]; r1 = load4 [r0+0x4]" },
	{ "cbz r0, .+0x48", "b310", "branch r0 equal 0x401048" },
	{ "cbnz r7, .+6", "b90f", "branch r7 not-equal 0x401006" },
	{ "bls .-8", "d9fa", "branch below-or-equal 0x400ff8" },
	{ "b .-0x100", "e77e", "jump 0x400f00" },
	{ "svc #0", "df00", "clobber r0; flags" },
	{ "udf #255", "deff", "trap" },
	{ "bkpt #0", "be00", "trap" },
	{ "hlt #0", "ba80", "trap" },
	{ "cpsid i", "b672", "" },
	{ "it eq", "bf08", "" },
	{ "nop", "bf00", "nop" },
	{ "mov r8, r8", "46c0", "nop" },
	{ "movs r0, r0", "0000", "r0 = sum4 r0; flags; nop" },
	{ "undefined", "b800", "invalid" },
};

static const struct lowering thumb32[] = {
	{ "add.w r0, r1, #0x10001", "f101 1001", "r0 = sum4 r1+0x10001" },
	{ "orr r0, r1, #0x5a005a00", "f041 205a", "r0 = or4 r1 0x5a005a00" },
	{ "mov.w r0, #0xffffffff", "f04f 30ff", "r0 = sum4 -0x1" },
	{ "mvn r0, #0x80000000", "f06f 4000", "r0 = sum4 0x7fffffff" },
	{ "orn r0, r1, #15", "f061 000f", "r0 = or4 r1 -0x10" },
	{ "and r0, r1, r2, lsr #3", "ea01 00d2", "t0 = extract4 r2 3:29; r0 = and4 r1 t0" },
	{ "tst.w r0, #0x100", "f410 7f80", "and4 r0 0x100; flags" },
	{ "cmp.w r8, #3", "f1b8 0f03", "compare4 r8 0x3; flags" },
	{ "rsb r0, r1, r1, lsl #4", "ebc1 1001", "r0 = sum4 r1*15" },
	{ "pkhbt r0, r1, r2", "eac1 0002", "clobber r0" },
	{ "addw r0, r1, #0xfff", "f601 70ff", "r0 = sum4 r1+0xfff" },
	{ "subw r0, pc, #12", "f2af 000c", "r0 = sum4 @0x400ff8" },
	{ "movw r0, #0xbeef", "f64b 60ef", "r0 = sum4 0xbeef" },
	{ "movt r0, #0xdead", "f6cd 60ad", "r0 = insert4 r0 0xdead 16:16" },
	{ "ubfx r0, r1, #5, #3", "f3c1 1042", "r0 = extract4 r1 5:3" },
	{ "sbfx r0, r1, #0, #16", "f341 000f", "r0 = sum4 r1.s16*1" },
	{ "bfi r0, r1, #8, #8", "f361 200f", "r0 = insert4 r0 r1 8:8" },
	{ "usat r0, #8, r1", "f381 0008", "clobber r0" },
	{ "lsls.w r0, r1, r2", "fa11 f002", "clobber r0; flags" },
	{ "uxtah r0, r1, r2", "fa11 f082", "r0 = sum4 r1+r2.u16*1" },
	{ "sxtb.w r0, r8", "fa4f f088", "r0 = sum4 r8.s8*1" },
	{ "uxtb.w r0, r1, ror #8", "fa5f f091", "r0 = extract4 r1 8:8" },
	{ "clz r0, r1", "fab1 f081", "clobber r0" },
	{ "mul r0, r1, r2", "fb01 f002", "r0 = multiply4 r1 r2*1" },
	{ "mls r0, r1, r2, r3", "fb01 3012", "r0 = multiply4 r1 r3+r2*-1" },
	{ "smlabb r0, r1, r2, r3", "fb11 3002", "r0 = multiply4 r1 r3+r2.s16*1" },
	{ "smmul r0, r1, r2", "fb51 f002", "clobber r0" },
	{ "smull r0, r1, r2, r3", "fb82 0103", "clobber r0 r1" },
	{ "sdiv r0, r1, r2", "fb91 f0f2", "clobber r0" },
	{ "ldr.w r0, [r1, #4095]", "f8d1 0fff", "r0 = load4 [r1+0xfff]" },
	{ "ldrsb r0, [r1, #-4]!", "f911 0d04", "r0 = load1 [r1-0x4] signed; r1 = sum4 r1-0x4" },
	{ "strh r0, [r1], #2", "f821 0b02", "store2 [r1] r0; r1 = sum4 r1+0x2" },
	{ "ldr.w r0, [r1, r2, lsl #2]", "f851 0022", "r0 = load4 [r1+r2*4]" },
	{ "ldr.w r0, [pc, #-8]", "f85f 0008", "r0 = load4 [@0x400ffc]" },
	{ "ldr.w pc, [r1, r2, lsl #2]", "f851 f022", "t0 = load4 [r1+r2*4]; jump t0" },
	{ "ldr pc, [sp], #4", "f85d fb04", "t0 = load4 [sp] stack; sp = sum4 sp+0x4; return t0" },
	{ "pld [r0]", "f890 f000", "" },
	{ "ldrd r0, r3, [r1, #-8]", "e951 0302", "r0 = load4 [r1-0x8]; r3 = load4 [r1-0x4]" },
	{ "strd r0, r3, [r1], #8", "e8e1 0302",
	  "store4 [r1] r0; store4 [r1+0x4] r3; r1 = sum4 r1+0x8" },
	{ "ldrex r0, [r1, #4]", "e851 0f01", "r0 = load4 [r1+0x4]" },
	{ "strex r0, r1, [r2, #4]", "e842 1001", "store4 [r2+0x4] r1; clobber r0" },
	{ "strexd r0, r2, r3, [r1]", "e8c1 2370",
	  "store4 [r1] r2; store4 [r1+0x4] r3; clobber r0" },
	{ "ldaexb r0, [r1]", "e8d1 0fcf", "r0 = load1 [r1]" },
	{ "stl r0, [r1]", "e8c1 0faf", "store4 [r1] r0" },
	{ "tbb [pc, r3]", "e8df f003",
	  "t0 = load1 [r3*1+@0x401004]; t0 = sum4 t0*2+@0x401004; jump t0" },
	{ "tbh [r1, r3, lsl #1]", "e8d1 f013",
	  "t0 = load2 [r1+r3*2]; t0 = sum4 t0*2+@0x401004; jump t0" },
	{ "push.w {r8, lr}", "e92d 4100",
	  "store4 [sp-0x8] r8 stack; store4 [sp-0x4] lr stack; sp = sum4 sp-0x8" },
	{ "ldm.w r0!, {r1, r8}", "e8b0 0102",
	  "r1 = load4 [r0]; r8 = load4 [r0+0x4]; r0 = sum4 r0+0x8" },
	{ "rfedb r0", "e810 c000", "load8 [r0-0x8]; stop" },
	{ "b.w .+0x876544", "f076 9aa0", "jump 0xc77544" },
	{ "beq.w .-0x54320", "f42b 8e6e", "branch equal 0x3acce0" },
	{ "bl .-0x200", "f7ff fefe", "call 0x400e00; clobber lr" },
	{ "blx .+8", "f000 e802", "call 0x401008; clobber lr" },
	{ "bxj r0", "f3c0 8f00", "jump r0" },
	{ "subs pc, lr, #4", "f3de 8f04", "stop" },
	{ "mrs r0, apsr", "f3ef 8000", "clobber r0" },
	{ "msr apsr_nzcvq, r0", "f380 8800", "flags" },
	{ "dmb ish", "f3bf 8f5b", "" },
	{ "nop.w", "f3af 8000", "nop" },
	{ "wfi.w", "f3af 8003", "" },
	{ "yield.w", "f3af 8001", "" },
	{ "hvc #0", "f7e0 8000", "clobber r0..r7; flags" },
	{ "udf.w #0", "f7f0 a000", "trap" },
	{ "vldr d0, [r0]", "ed90 0b00", "dwarf64 = load8 [r0] float; clobber dwarf65" },
	{ "vld1.8 {d16}, [r0]", "f960 070f", "load8 [r0] vector; clobber dwarf96" },
	{ "vadd.i8 d17, d0, d1", "ef40 1801", "clobber dwarf97" },
	{ "undefined", "eaa0 0000", "invalid" },
	{ "undefined", "f210 0000", "invalid" },
	{ "undefined", "f000 e801", "invalid" },
	{ "undefined", "f780 8000", "invalid" },
	{ "undefined", "f870 0000", "invalid" },
	{ "undefined", "f950 0000", "invalid" },
	{ "undefined", "f850 0040", "invalid" },
	{ "undefined", "f850 0800", "invalid" },
	{ "undefined", "e8c0 f000", "invalid" },
	{ "undefined", "e8d0 f020", "invalid" },
};

/* Decoded one after the other. */
static const struct lowering it_blocks[] = {
	{ "itete eq", "bf0b", "" },
	{ "addeq r0, #1", "3001", "r0 = sum4 r0+0x1 conditional equal" },
	{ "ldrne.w r0, [r8]", "f8d8 0000", "r0 = load4 [r8] conditional not-equal" },
	{ "cmpeq r0, #1", "2801", "compare4 r0 0x1 conditional equal; flags" },
	{ "bne .+8", "e002", "branch not-equal 0x401008" },
	{ "adds r0, #1", "3001", "r0 = sum4 r0+0x1; flags" },
	{ "itt hi", "bf84", "" },
	{ "mulhi r0, r1", "4348", "r0 = multiply4 r1 r0*1 conditional above" },
	{ "bxhi lr", "4770", "return above" },
	{ "bx lr", "4770", "return" },
	{ "itt eq", "bf04", "" },
	{ "tsteq r0, r1", "4208", "and4 r0 r1 conditional equal; flags" },
	{ "cmneq r0, r1", "42c8", " equal; flags" },
	{ "yield", "bf10", "" },
	{ "adds r0, #1", "3001", "r0 = sum4 r0+0x1; flags" },
};

static void assert_thumb(const struct lowering *rows, size_t count, bool in_sequence)
{
	struct decoder_state state = { .mode = MODE_THUMB };

	for (size_t i = 0; i < count; i++) {
		assert_lowering("arm", &state, &rows[i]);
		state.carry = in_sequence ? state.carry : 0;
	}
}

LOWERING_TEST(a32_data, "arm")
LOWERING_TEST(a32_memory, "arm")
LOWERING_TEST(a32_control, "arm")
LOWERING_TEST(coprocessors, "arm")

START_TEST(lowers_thumb)
{
	assert_thumb(thumb16, ARRAY_SIZE(thumb16), false);
	assert_thumb(thumb32, ARRAY_SIZE(thumb32), false);
	assert_thumb(it_blocks, ARRAY_SIZE(it_blocks), true);
}
END_TEST

static const uint8_t *bytes_of(const char *text)
{
	return (const uint8_t *)text;
}

static void assert_text(uint32_t mode, const char *code, size_t size, uint64_t pc,
			const char *expected)
{
	char text[LOWERING_TEXT_SIZE];

	describe_lowering(arch_by_name("arm"), &(struct decoder_state){ .mode = mode },
			  bytes_of(code), size, pc, text);
	ck_assert_str_eq(text, expected);
}

START_TEST(thumb_rounds_the_pc_down_for_literals_and_a32_targets)
{
	assert_text(MODE_THUMB, "\x01\x48", 2, 0x1002, "r0 = load4 [@0x1008]");
	assert_text(MODE_THUMB, "\x00\xf0\x02\xe8", 4, 0x1002, "call 0x1008; clobber lr");
	assert_text(MODE_THUMB, "\x78\x44", 2, 0x1002, "r0 = sum4 r0+@0x1006");
	assert_text(MODE_THUMB, "\xdf\xe8\x00\xf0", 4, 0x1002,
		    "t0 = load1 [r0*1+@0x1006]; t0 = sum4 t0*2+@0x1006; jump t0");
}
END_TEST

START_TEST(cut_and_misaligned_instructions_are_invalid)
{
	assert_text(MODE_THUMB, "\x01", 1, 0x1000, "invalid");
	assert_text(MODE_THUMB, "\x00\xf0", 2, 0x1000, "invalid");
	assert_text(MODE_THUMB, "\x00\xf0\x02", 3, 0x1000, "invalid");
	assert_text(MODE_A32, "\x01\x00\xa0", 3, 0x1000, "invalid");
	assert_text(MODE_A32, "\x01\x00\xa0\xe1", 4, 0x1002, "invalid");
}
END_TEST

static struct insn decoded_a32(const char *code)
{
	struct insn insn;

	ck_assert(arm_code.decode(&(struct decoder_state){}, bytes_of(code), 4, 0, &insn));
	return insn;
}

START_TEST(opposite_conditions_differ_in_the_lowest_bit)
{
	uint8_t equal = decoded_a32("\x01\x00\xa0\x01").predicate;
	uint8_t less = decoded_a32("\x01\x00\xa0\xb1").predicate;

	ck_assert_uint_gt(equal, 1);
	ck_assert_uint_ne(equal / 2, less / 2);
	ck_assert_uint_eq(decoded_a32("\x01\x00\xa0\x11").predicate, equal ^ 1);
	ck_assert_uint_eq(decoded_a32("\x01\x00\xa0\xa1").predicate, less ^ 1);
	ck_assert_uint_eq(decoded_a32("\x01\x00\xa0\xe1").predicate, 0);
}
END_TEST

START_TEST(a_list_of_all_registers_fits)
{
	ck_assert_uint_eq(decoded_a32("\xff\xff\x20\xe9").op_count, 17); /* stmdb r0!, {r0-pc} */
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, lowers_a32_data);
	tcase_add_test(tcase, lowers_a32_memory);
	tcase_add_test(tcase, lowers_a32_control);
	tcase_add_test(tcase, lowers_coprocessors);
	tcase_add_test(tcase, lowers_thumb);
	tcase_add_test(tcase, thumb_rounds_the_pc_down_for_literals_and_a32_targets);
	tcase_add_test(tcase, cut_and_misaligned_instructions_are_invalid);
	tcase_add_test(tcase, opposite_conditions_differ_in_the_lowest_bit);
	tcase_add_test(tcase, a_list_of_all_registers_fits);
}
