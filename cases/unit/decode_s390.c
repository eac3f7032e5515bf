// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What s390x instructions lower to, alone and in the pairs that compilers write. */
#include "cases/unit/support/lowering.h"
#include "cases/unit/unit.h"

static const struct lowering loads[] = {
	{ "lg %r1,8(%r2)", "e3 10 20 08 00 04", "r1 = load8 [r2+0x8]" },
	{ "lg %r1,-8(%r3,%r2)", "e3 13 2f f8 ff 04", "r1 = load8 [r2+r3*1-0x8]" },
	{ "lg %r1,160(%r15,%r2)", "e3 1f 20 a0 00 04", "r1 = load8 [r15+r2*1+0xa0]" },
	{ "l %r1,4(%r3,0)", "58 13 00 04", "r1 = load4 [r3+0x4]" },
	{ "lgf %r1,4(%r2)", "e3 10 20 04 00 14", "r1 = load4 [r2+0x4] signed" },
	{ "llgc %r1,4(%r2)", "e3 10 20 04 00 90", "r1 = load1 [r2+0x4]" },
	{ "ltg %r1,0(%r2)", "e3 10 20 00 00 02", "r1 = load8 [r2]; flags" },
	{ "lgrl %r1,.+0x20", "c4 18 00 00 00 10", "r1 = load8 [@0x401020]" },
	{ "lhrl %r1,.-0x20", "c4 15 ff ff ff f0", "r1 = load2 [@0x400fe0] signed" },
	{ "lg %r1,832", "e3 10 03 40 00 04", "r1 = load8 [cpu-block+0x340]" },
	{ "locgne %r1,8(%r2)", "eb 17 20 08 00 e2", "r1 = load8 [r2+0x8] conditional" },
	{ "lrvg %r1,0(%r2)", "e3 10 20 00 00 0f", "t0 = load8 [r2]; clobber r1" },
	{ "lfh %r1,0(%r2)", "e3 10 20 00 00 ca", "t0 = load4 [r2]; clobber r1" },
	{ "ic %r1,3(%r2)", "43 10 20 03", "t0 = load1 [r2+0x3]; r1 = insert8 r1 t0 0:8" },
	{ "icm %r1,15,0(%r2)", "bf 1f 20 00", "r1 = load4 [r2]; flags" },
	{ "icm %r1,6,0(%r2)", "bf 16 20 00", "t0 = load2 [r2]; r1 = insert8 r1 t0 8:16; flags" },
	{ "icm %r1,5,0(%r2)", "bf 15 20 00", "t0 = load2 [r2]; clobber r1; flags" },
	{ "icm %r1,0,0(%r2)", "bf 10 20 00", "clobber r1; flags" },
	{ "icmh %r1,15,0(%r2)", "eb 1f 20 00 00 80",
	  "t0 = load4 [r2]; r1 = insert8 r1 t0 32:32; flags" },
	{ "clm %r1,3,0(%r2)", "bd 13 20 00", "t0 = load2 [r2]; flags" },
	{ "lmg %r14,%r0,112(%r15)", "eb e0 f0 70 00 04",
	  "r14 = load8 [r15+0x70]; r15 = load8 [r15+0x78]; r0 = load8 [r15+0x80]" },
	{ "lpq %r2,0(%r4)", "e3 20 40 00 00 8f", "r2 = load8 [r4]; r3 = load8 [r4+0x8]" },
	{ "lmh %r2,%r3,0(%r4)", "eb 23 40 00 00 96", "load8 [r4]; clobber r2 r3" },
	{ "lam %a0,%a1,0(%r4)", "9a 01 40 00", "load8 [r4]" },
	{ "pfd 1,0(%r2)", "e3 10 20 00 00 36", "" },
};

static const struct lowering stores[] = {
	{ "stg %r1,8(%r2)", "e3 10 20 08 00 24", "store8 [r2+0x8] r1" },
	{ "sthrl %r1,.+0x20", "c4 17 00 00 00 10", "store2 [@0x401020] r1" },
	{ "stocge %r1,8(%r2)", "eb 18 20 08 00 e3", "store8 [r2+0x8] r1 conditional" },
	{ "strv %r1,0(%r2)", "e3 10 20 00 00 3e", "store4 [r2]" },
	{ "mvi 1(%r2),255", "92 ff 20 01", "store1 [r2+0x1] #0xff" },
	{ "mviy -1(%r2),1", "eb 01 2f ff ff 52", "store1 [r2-0x1] #0x1" },
	{ "mvghi 8(%r2),-1", "e5 48 20 08 ff ff", "store8 [r2+0x8] #0xffffffffffffffff" },
	{ "stcm %r1,7,0(%r2)", "be 17 20 00", "store3 [r2] r1" },
	{ "stcm %r1,12,0(%r2)", "be 1c 20 00", "store2 [r2]" },
	{ "stcm %r1,5,0(%r2)", "be 15 20 00", "store2 [r2]" },
	{ "stmg %r14,%r15,112(%r15)", "eb ef f0 70 00 24",
	  "store8 [r15+0x70] r14; store8 [r15+0x78] r15" },
	{ "stpq %r2,0(%r4)", "e3 20 40 00 00 8e", "store8 [r4] r2; store8 [r4+0x8] r3" },
	{ "stctg %c0,%c15,0(%r2)", "eb 0f 20 00 00 25", "store128 [r2]" },
	{ "stsi 0(%r2)", "b2 7d 20 00", "store0 [r2]; clobber r0; flags" },
};

static const struct lowering updates[] = {
	{ "tm 3(%r2),0x10", "91 10 20 03", "t0 = load1 [r2+0x3]; and1 t0 0x10; flags" },
	{ "cli 0(%r2),200", "95 c8 20 00", "t0 = load1 [r2]; compare1 t0 0xc8; flags" },
	{ "chsi 0(%r2),-1", "e5 5c 20 00 ff ff", "t0 = load4 [r2]; compare4 t0 -0x1; flags" },
	{ "ni 3(%r2),0xef", "94 ef 20 03", "update1 [r2+0x3] #0x10; flags" },
	{ "oiy -3(%r2),0x10", "eb 10 2f fd ff 56", "update1 [r2-0x3] #0x10; flags" },
	{ "agsi 8(%r2),1", "eb 01 20 08 00 7a", "update8 [r2+0x8]; flags" },
	{ "csg %r1,%r3,0(%r2)", "eb 13 20 00 00 30", "r1 = update8 [r2]; flags" },
	{ "cdsg %r2,%r4,0(%r6)", "eb 24 60 00 00 3e", "update16 [r6]; clobber r2 r3; flags" },
	{ "laa %r1,%r3,0(%r2)", "eb 13 20 00 00 f8", "r1 = update4 [r2]; flags" },
};

static const struct lowering two_operands[] = {
	{ "mvc 8(8,%r2),16(%r3)", "d2 07 20 08 30 10",
	  "t0 = load8 [r3+0x10] vector; store8 [r2+0x8] t0 vector" },
	{ "mvc 0(256,%r2),0(%r3)", "d2 ff 20 00 30 00",
	  "load256 [r3] vector; store256 [r2] vector" },
	{ "mvc 160(8,%r15),40", "d2 07 f0 a0 00 28",
	  "t0 = load8 [cpu-block+0x28] vector; store8 [r15+0xa0] t0 vector" },
	{ "clc 0(4,%r2),8(%r3)", "d5 03 20 00 30 08",
	  "load4 [r3+0x8] vector; load4 [r2] vector; flags" },
	{ "oc 0(2,%r2),8(%r3)", "d6 01 20 00 30 08",
	  "load2 [r3+0x8] vector; update2 [r2] vector; flags" },
	{ "xc 8(24,%r2),8(%r2)", "d7 17 20 08 20 08", "store24 [r2+0x8] #0 vector; flags" },
	{ "xc 8(24,%r2),8(%r3)", "d7 17 20 08 30 08",
	  "load24 [r3+0x8] vector; update24 [r2+0x8] vector; flags" },
	{ "zap 0(3,%r2),0(5,%r3)", "f8 24 20 00 30 00",
	  "load5 [r3] vector; store3 [r2] vector; flags" },
	{ "srp 0(3,%r2),1,0", "f0 20 20 00 00 01", "update3 [r2] vector; flags" },
	{ "trt 0(16,%r2),0(%r3)", "dd 0f 20 00 30 00",
	  "load0 [r3] vector; load16 [r2] vector; clobber r1 r2; flags" },
	{ "tprot 0(%r2),0", "e5 01 20 00 00 00", "flags" },
	{ "mvcos 0(%r2),0(%r3),%r4", "c8 40 20 00 30 00",
	  "load0 [r3] vector; store0 [r2] vector; flags" },
	{ "mvcle %r2,%r4,0", "a8 24 00 00",
	  "load1 [r4] repeated; store1 [r2] repeated; clobber r2 r3 r4 r5; flags" },
	{ "clst %r2,%r0", "b2 5d 00 20",
	  "load1 [r0] repeated; load1 [r2] repeated; clobber r0 r2; flags" },
	{ "srst %r0,%r2", "b2 5e 00 02", "load1 [r2] repeated; clobber r0 r2; flags" },
	{ "tre %r2,%r4", "b2 a5 00 24", "update1 [r2] repeated; clobber r2 r3; flags" },
	{ "kma %r2,%r6,%r4", "b9 29 60 24",
	  "load1 [r4] repeated; store1 [r2] repeated; clobber r0 r2 r4 r5 r6 r7; flags" },
};

static const struct lowering arithmetic[] = {
	{ "lgr %r1,%r2", "b9 04 00 12", "r1 = sum8 r2" },
	{ "lr %r1,%r2", "18 12", "r1 = sum4 r2" },
	{ "ltgr %r1,%r2", "b9 02 00 12", "r1 = sum8 r2; compare8 r2 0; flags" },
	{ "ltr %r1,%r1", "12 11", "compare4 r1 0; flags" },
	{ "lgfr %r1,%r2", "b9 14 00 12", "r1 = sum8 r2.s32*1" },
	{ "llcr %r1,%r2", "b9 94 00 12", "r1 = sum4 r2.u8*1" },
	{ "lghi %r1,-2", "a7 19 ff fe", "r1 = sum8 -0x2" },
	{ "lcgr %r1,%r2", "b9 03 00 12", "r1 = sum8 r2*-1; flags" },
	{ "lpgr %r1,%r2", "b9 00 00 12", "clobber r1; flags" },
	{ "la %r1,8(%r3,%r2)", "41 13 20 08", "r1 = sum8 r2+r3*1+0x8" },
	{ "lay %r15,-160(%r15)", "e3 f0 ff 60 ff 71", "r15 = sum8 r15-0xa0" },
	{ "larl %r1,.+0x2000", "c0 10 00 00 10 00", "r1 = sum8 @0x403000" },
	{ "agr %r1,%r2", "b9 08 00 12", "r1 = sum8 r1+r2*1; flags" },
	{ "agfr %r1,%r2", "b9 18 00 12", "r1 = sum8 r1+r2.s32*1; flags" },
	{ "sgrk %r1,%r2,%r3", "b9 e9 30 12", "r1 = sum8 r2+r3*-1; flags" },
	{ "aghik %r1,%r2,-8", "ec 12 ff f8 00 d9", "r1 = sum8 r2-0x8; flags" },
	{ "slgfi %r1,0x80000000", "c2 14 80 00 00 00", "r1 = sum8 r1-0x80000000; flags" },
	{ "agf %r1,0(%r3,%r1)", "e3 13 10 00 00 18",
	  "t0 = load4 [r1+r3*1] signed; r1 = sum8 r1+t0*1; flags" },
	{ "sh %r1,2(%r2)", "4b 10 20 02", "t0 = load2 [r2+0x2] signed; r1 = sum4 r1+t0*-1; flags" },
	{ "mghi %r1,24", "a7 1d 00 18", "r1 = sum8 r1*24" },
	{ "msgr %r1,%r2", "b9 0c 00 12", "r1 = multiply8 r1 r2*1" },
	{ "msgfr %r1,%r2", "b9 1c 00 12", "t0 = sum8 r2.s32*1; r1 = multiply8 r1 t0*1" },
	{ "ms %r1,0(%r2)", "71 10 20 00", "t0 = load4 [r2]; r1 = multiply4 r1 t0*1" },
	{ "dlgr %r2,%r5", "b9 87 00 25", "clobber r2 r3" },
	{ "dsg %r2,0(%r5)", "e3 20 50 00 00 0d", "t0 = load8 [r5]; clobber r2 r3" },
	{ "ngrk %r1,%r2,%r3", "b9 e4 30 12", "r1 = and8 r2 r3; flags" },
	{ "o %r1,0(%r2)", "56 10 20 00", "t0 = load4 [r2]; r1 = or4 r1 t0; flags" },
	{ "xgr %r1,%r2", "b9 82 00 12", "r1 = xor8 r1 r2; flags" },
	{ "clfi %r1,5", "c2 1f 00 00 00 05", "compare4 r1 0x5; flags" },
	{ "cg %r1,8(%r2)", "e3 10 20 08 00 20", "t0 = load8 [r2+0x8]; compare8 r1 t0; flags" },
	{ "clgfr %r1,%r2", "b9 31 00 12", "compare8 r1 r2.u32*1; flags" },
	{ "locgre %r1,%r2", "b9 e2 80 12", "r1 = select8 r1 r2" },
	{ "locghine %r1,-1", "ec 17 ff ff 00 46", "r1 = select8 r1 -0x1" },
	{ "selgrh %r1,%r2,%r3", "b9 e3 32 12", "r1 = select8 r2 r3" },
	{ "ear %r1,%a0", "b2 4f 00 10", "clobber r1" },
	{ "ear %r1,%a1", "b2 4f 00 11", "r1 = sum8 thread" },
	{ "svc 4", "0a 04", "clobber r2; flags" },
};

static const struct lowering bits[] = {
	{ "llihf %r1,1", "c0 1e 00 00 00 01", "r1 = sum8 0x100000000" },
	{ "llilh %r1,2", "a5 1e 00 02", "r1 = sum8 0x20000" },
	{ "llilh %r1,0", "a5 1e 00 00", "r1 = sum8 cpu-block" },
	{ "llill %r1,0", "a5 1f 00 00", "r1 = sum8 0" },
	{ "iilf %r1,0x12345678", "c0 19 12 34 56 78", "r1 = sum4 0x12345678" },
	{ "iihf %r1,1", "c0 18 00 00 00 01", "r1 = insert8 r1 0x1 32:32" },
	{ "iill %r1,7", "a5 13 00 07", "r1 = insert8 r1 0x7 0:16" },
	{ "nill %r1,0xfff8", "a5 17 ff f8", "r1 = and8 r1 -0x8; flags" },
	{ "nihf %r1,0", "c0 1a 00 00 00 00", "r1 = and8 r1 0xffffffff; flags" },
	{ "oilh %r1,1", "a5 1a 00 01", "r1 = or8 r1 0x10000; flags" },
	{ "xilf %r1,0x80", "c0 17 00 00 00 80", "r1 = xor8 r1 0x80; flags" },
	{ "tmhh %r1,0x8000", "a7 12 80 00", "and8 r1 -0x8000000000000000; flags" },
	{ "sllg %r1,%r2,3", "eb 12 00 03 00 0d", "r1 = sum8 r2*8" },
	{ "sll %r1,2", "89 10 00 02", "r1 = sum4 r1*4" },
	{ "sllg %r1,%r2,32", "eb 12 00 20 00 0d", "r1 = insert8 0 r2 32:32" },
	{ "srak %r1,%r2,29", "eb 12 00 1d 00 dc", "r1 = extract4 r2 29:3 signed; flags" },
	{ "srlg %r1,%r2,4", "eb 12 00 04 00 0c", "r1 = extract8 r2 4:60" },
	{ "sllg %r1,%r2,0(%r3)", "eb 12 30 00 00 0d", "clobber r1" },
	{ "srl %r1,40", "88 10 00 28", "clobber r1" },
	{ "srl %r1,32", "88 10 00 20", "clobber r1" },
	{ "risbgz %r1,%r2,0,60,0", "ec 12 00 bc 00 55", "r1 = and8 r2 -0x8; flags" },
	{ "risbgz %r1,%r2,60,63,60", "ec 12 3c bf 3c 55", "r1 = extract8 r2 4:4; flags" },
	{ "risbgz %r1,%r2,29,60,3", "ec 12 1d bc 03 55", "r1 = sum8 r2.u32*8; flags" },
	{ "risbgz %r1,%r2,26,33,30", "ec 12 1a a1 1e 55", "r1 = sum8 r2.u8*1073741824; flags" },
	{ "risbgz %r1,%r2,58,60,59", "ec 12 3a bc 3b 55",
	  "t0 = extract8 r2 8:3; r1 = sum8 t0.u3*8; flags" },
	{ "risbgz %r1,%r2,16,23,40", "ec 12 10 97 28 55", "r1 = insert8 0 r2 40:8; flags" },
	{ "risbgz %r1,%r2,0,63,8", "ec 12 00 bf 08 55", "clobber r1; flags" },
	{ "risbgz %r1,%r2,62,63,1", "ec 12 3e bf 01 55", "clobber r1; flags" },
	{ "risbg %r1,%r2,51,59,4", "ec 12 33 3b 04 55", "r1 = insert8 r1 r2 4:9; flags" },
	{ "risbgn %r1,%r2,56,63,56", "ec 12 38 3f 38 59",
	  "t0 = extract8 r2 8:8; r1 = insert8 r1 t0 0:8" },
	{ "risbg %r1,%r2,60,50,0", "ec 12 3c 32 00 55",
	  "t0 = and8 r2 -0x1ff1; t1 = and8 r1 0x1ff0; r1 = or8 t1 t0; flags" },
	{ "risbg %r1,%r2,60,50,1", "ec 12 3c 32 01 55", "clobber r1; flags" },
	{ "risblg %r1,%r2,0,159,32", "ec 12 00 9f 20 51", "r1 = extract8 r2 32:32" },
	{ "risbhg %r1,%r2,0,159,32", "ec 12 00 9f 20 5d", "clobber r1" },
	{ "risbhg %r1,%r2,24,31,32", "ec 12 18 1f 20 5d", "r1 = insert8 r1 r2 32:8" },
	{ "risbhg %r1,%r2,28,3,0", "ec 12 1c 03 00 5d",
	  "t0 = and8 r2 -0xffffff100000000; t1 = and8 r1 0xffffff0ffffffff; r1 = or8 t1 t0" },
	{ "rosbg %r1,%r2,32,39,24", "ec 12 20 27 18 56",
	  "t0 = sum8 r2.u8*16777216; r1 = or8 r1 t0; flags" },
	{ "rxsbg %r1,%r2,59,63,37", "ec 12 3b 3f 25 57",
	  "t0 = extract8 r2 27:5; r1 = xor8 r1 t0; flags" },
	{ "rnsbg %r1,%r2,56,63,0", "ec 12 38 3f 00 54",
	  "t0 = and8 r2 0xff; t0 = or8 t0 -0x100; r1 = and8 r1 t0; flags" },
	{ "rosbg %r1,%r2,184,63,0", "ec 12 b8 3f 00 56", "t0 = and8 r2 0xff; or8 r1 t0; flags" },
	{ "rosbg %r1,%r2,0,63,8", "ec 12 00 3f 08 56", "clobber r1; flags" },
};

static const struct lowering floats[] = {
	{ "ld %f1,8(%r2)", "68 10 20 08", "f1 = load8 [r2+0x8] float" },
	{ "ley %f8,-4(%r2)", "ed 80 2f fc ff 64", "f8 = load4 [r2-0x4] float" },
	{ "std %f15,8(%r2)", "60 f0 20 08", "store8 [r2+0x8] f15 float" },
	{ "ldgr %f2,%r10", "b3 c1 00 2a", "f2 = sum8 r10" },
	{ "lgdr %r10,%f2", "b3 cd 00 a2", "r10 = sum8 f2" },
	{ "ldr %f0,%f2", "28 02", "f0 = sum8 f2" },
	{ "adb %f0,8(%r2)", "ed 00 20 08 00 1a", "load8 [r2+0x8] float; clobber f0; flags" },
	{ "cdb %f0,8(%r2)", "ed 00 20 08 00 19", "load8 [r2+0x8] float; flags" },
	{ "madb %f4,%f2,8(%r2)", "ed 20 20 08 40 1e", "load8 [r2+0x8] float; clobber f4; flags" },
	{ "lxdb %f1,0(%r2)", "ed 10 20 00 00 05", "load8 [r2] float; clobber f1 f3; flags" },
	{ "lxdb %f0,0(%r2)", "ed 00 20 00 00 05", "load8 [r2] float; clobber f0 f2; flags" },
	{ "adbr %f0,%f2", "b3 1a 00 02", "clobber f0; flags" },
	{ "madbr %f4,%f0,%f2", "b3 1e 40 02", "clobber f4; flags" },
	{ "cgdbr %r1,5,%f0", "b3 a9 50 10", "clobber r1; flags" },
	{ "czdt %f2,0(8,%r2),0", "ed 07 20 00 20 a8", "store8 [r2] float; flags" },
	{ "vl %v17,16(%r3,%r2)", "e7 13 20 10 08 06", "v17 = load16 [r2+r3*1+0x10] vector" },
	{ "vst %v1,0(%r2)", "e7 10 20 00 00 0e", "store16 [r2] f1 vector" },
	{ "vlef %v24,4(%r2),1", "e7 80 20 04 18 03", "load4 [r2+0x4] vector; clobber v24" },
	{ "vlrepg %v0,0(%r2)", "e7 00 20 00 30 05", "load8 [r2] vector; clobber f0" },
	{ "vsteh %v0,2(%r2),0", "e7 00 20 02 00 09", "store2 [r2+0x2] vector" },
	{ "vll %v0,%r1,0(%r2)", "e7 01 20 00 00 37", "load0 [r2] vector; clobber f0" },
	{ "vlrl %v18,0(%r2),4", "e6 04 20 00 21 35", "load5 [r2] vector; clobber v18" },
	{ "vgef %v1,8(%v19,%r2),0", "e7 13 20 08 04 13",
	  "load4 [r2+v19*1+0x8] vector; clobber f1" },
	{ "vlm %v15,%v17,0(%r2)", "e7 f1 20 00 04 36", "load48 [r2] vector; clobber f15 v16 v17" },
	{ "vstm %v16,%v19,0(%r2)", "e7 03 20 00 0c 3e", "store64 [r2] vector" },
	{ "vlgvg %r1,%v16,0", "e7 10 00 00 34 21", "clobber r1" },
	{ "vag %v31,%v1,%v2", "e7 f1 20 00 38 f3", "clobber v31; flags" },
};

static const struct lowering control[] = {
	{ "j .+0x20", "a7 f4 00 10", "jump 0x401020" },
	{ "jgne .-0x20", "c0 74 ff ff ff f0", "branch not-equal 0x400fe0" },
	{ "jh .+0x20", "a7 24 00 10", "branch above 0x401020" },
	{ "jle .+0x20", "a7 c4 00 10", "branch below-or-equal 0x401020" },
	{ "jo .-4", "a7 14 ff fe", "branch 0x400ffc" },
	{ "jgnop .+0x20", "c0 04 00 00 00 10", "nop" },
	{ "nopr %r7", "07 07", "nop" },
	{ "bcr 14,%r0", "07 e0", "" },
	{ "br %r14", "07 fe", "return" },
	{ "ber %r14", "07 8e", "branch equal r14" },
	{ "br %r1", "07 f1", "jump r1" },
	{ "b 0(%r1)", "47 f0 10 00", "jump r1" },
	{ "b 0(%r3,%r1)", "47 f3 10 00", "t1 = sum8 r1+r3*1; jump t1" },
	{ "b 4(%r14)", "47 f0 e0 04", "t1 = sum8 r14+0x4; jump t1" },
	{ "b 16", "47 f0 00 10", "t1 = sum8 0x10; jump t1" },
	{ "bi 8(%r1)", "e3 f0 10 08 00 47", "t1 = load8 [r1+0x8]; jump t1" },
	{ "j .+2", "a7 f4 00 01", "trap" },
	{ "brasl %r14,.+0x100", "c0 e5 00 00 00 80", "call 0x401100; clobber r14" },
	{ "brasl %r0,.+0x100", "c0 05 00 00 00 80", "call 0x401100; clobber r0" },
	{ "bras %r14,.+0x100", "a7 e5 00 80", "call 0x401100; clobber r14" },
	{ "bras %r0,.+0x100", "a7 05 00 80", "call 0x401100; clobber r0" },
	{ "basr %r14,%r1", "0d e1", "call r1; clobber r14" },
	{ "basr %r13,%r0", "0d d0", "r13 = sum8 @0x401002" },
	{ "bras %r13,.+0x10", "a7 d5 00 08", "r13 = sum8 @0x401004; jump 0x401010" },
	{ "brctg %r1,.-0x10", "a7 17 ff f8", "r1 = sum8 r1-0x1; branch 0x400ff0" },
	{ "brcth %r1,.-0x10", "cc 16 ff ff ff f8", "branch 0x400ff0; clobber r1" },
	{ "bctr %r1,%r0", "06 10", "r1 = sum4 r1-0x1" },
	{ "brxle %r1,%r2,.-0x10", "85 12 ff f8", "r1 = sum4 r1+r2*1; branch 0x400ff0" },
	{ "clgrjh %r1,%r2,.+0x20", "ec 12 00 10 20 65", "compare8 r1 r2; branch above 0x401020" },
	{ "cgrjh %r1,%r2,.+0x20", "ec 12 00 10 20 64", "compare8 r1 r2; branch 0x401020" },
	{ "cgrjl %r1,%r2,.+0x20", "ec 12 00 10 40 64", "compare8 r1 r2; branch 0x401020" },
	{ "clijh %r1,200,.+0x20", "ec 12 00 10 c8 7f", "compare4 r1 0xc8; branch above 0x401020" },
	{ "cije %r1,-1,.+0x20", "ec 18 00 10 ff 7e", "compare4 r1 -0x1; branch equal 0x401020" },
	{ "cij %r1,0,14,.+0x20", "ec 1e 00 10 00 7e", "compare4 r1 0; jump 0x401020" },
	{ "cij %r1,0,1,.+0x20", "ec 11 00 10 00 7e", "compare4 r1 0" },
	{ "cgibe %r4,0,0(%r14)", "ec 48 e0 00 00 fc", "compare8 r4 0; branch equal r14" },
	{ "ex %r1,0(%r5)", "44 10 50 00", "load2 [r5]; clobber r1 r2; flags" },
	{ "exrl %r1,.+0x20", "c6 10 00 00 00 10", " 0x401020; clobber r1 r2; flags" },
	{ "mc 0,0", "af 00 00 00", "trap" },
	{ "lpswe 0(%r2)", "b2 b2 20 00", "load16 [r2]; stop; flags" },
	{ "pr", "01 01", "stop; flags" },
	{ "padding", "00 00", "trap; nop" },
	{ "unassigned", "b2 f0 00 00", "invalid" },
	{ "cut short", "e3 10 20 08", "invalid" },
	{ "nothing", "", "invalid" },
};

/* Each row follows the one before. */
static const struct lowering jumps_through_r14[] = {
	{ "agf %r14,0(%r14,%r1)", "e3 ee 10 00 00 18",
	  "t0 = load4 [r1+r14*1] signed; r14 = sum8 r14+t0*1; flags" },
	{ "lghi %r1,0", "a7 19 00 00", "r1 = sum8 0" },
	{ "br %r14", "07 fe", "jump r14" },
	{ "br %r14", "07 fe", "return" },
	{ "lg %r14,0(%r2,%r1)", "e3 e2 10 00 00 04", "r14 = load8 [r1+r2*1]" },
	{ "br %r14", "07 fe", "jump r14" },
	{ "lg %r14,8(%r1)", "e3 e0 10 08 00 04", "r14 = load8 [r1+0x8]" },
	{ "br %r14", "07 fe", "jump r14" },
	{ "la %r14,8(%r1)", "41 e0 10 08", "r14 = sum8 r1+0x8" },
	{ "lg %r14,272(%r15)", "e3 e0 f1 10 00 04", "r14 = load8 [r15+0x110]" },
	{ "br %r14", "07 fe", "return" },
	{ "lg %r14,272(%r11)", "e3 e0 b1 10 00 04", "r14 = load8 [r11+0x110]" },
	{ "br %r14", "07 fe", "return" },
	{ "lgdr %r14,%f0", "b3 cd 00 e0", "r14 = sum8 f0" },
	{ "br %r14", "07 fe", "return" },
};

static const struct lowering thread_pointer[] = {
	{ "ear %r0,%a1", "b2 4f 00 01", "r0 = sum8 thread" },
	{ "lr %r1,%r0", "18 10", "r1 = sum8 r0" },
	{ "lr %r1,%r0", "18 10", "r1 = sum4 r0" },
	{ "ear %r0,%a1", "b2 4f 00 01", "r0 = sum8 thread" },
	{ "lr %r1,%r2", "18 12", "r1 = sum4 r2" },
	{ "ear %r2,%a1", "b2 4f 00 21", "r2 = sum8 thread" },
	{ "lr %r1,%r2", "18 12", "r1 = sum8 r2" },
};

#define TRE { "tre %r2,%r4", "b2 a5 00 24", "update1 [r2] repeated; clobber r2 r3; flags" }
#define SRST { "srst %r0,%r2", "b2 5e 00 02", "load1 [r2] repeated; clobber r0 r2; flags" }

static const struct lowering string_loops[] = {
	SRST, { "jo .-4", "a7 14 ff fe", "" },
	SRST, { "jo .-8", "a7 14 ff fc", "branch 0x400ff8" },
	SRST, { "je .-4", "a7 84 ff fe", "branch equal 0x400ffc" },
	SRST, { "bor %r1", "07 11", "branch r1" },
	TRE,  { "jo .-4", "a7 14 ff fe", "" },
};

static void assert_sequence(const struct lowering *rows, size_t count)
{
	struct decoder_state state = {};

	for (size_t i = 0; i < count; i++)
		assert_lowering("s390x", &state, &rows[i]);
}

START_TEST(carries_what_the_next_instruction_needs)
{
	assert_sequence(jumps_through_r14, ARRAY_SIZE(jumps_through_r14));
	assert_sequence(thread_pointer, ARRAY_SIZE(thread_pointer));
	assert_sequence(string_loops, ARRAY_SIZE(string_loops));
}
END_TEST

static void assert_executed(unsigned int reg, const struct lowering *target)
{
	const uint8_t exrl[] = { 0xc6, reg << 4, 0, 0, 0, 0x10 };
	struct insn insn;

	ck_assert(arch_by_name("s390x")->code->decode(&(struct decoder_state){}, exrl, sizeof(exrl),
						      LOWERING_PC, &insn));
	ck_assert_uint_ne(insn.executes, 0);
	assert_lowering("s390x", &(struct decoder_state){ .carry = insn.executes }, target);
}

START_TEST(an_execute_changes_the_length_of_its_target)
{
	assert_executed(1, &(struct lowering){
				   "mvc 8(1,%r2),0(%r3)", "d2 00 20 08 30 00",
				   "load1 [r3] vector repeated; store1 [r2+0x8] vector repeated" });
	assert_executed(0, &(struct lowering){ "mvc 8(4,%r2),0(%r3)", "d2 03 20 08 30 00",
					       "load4 [r3] vector; store4 [r2+0x8] vector" });
	assert_executed(1, &(struct lowering){ "pka 0(%r2),0(1,%r3)", "e9 00 20 00 30 00",
					       "load1 [r3] vector repeated; store16 [r2] vector" });
	assert_executed(1, &(struct lowering){ "tr 0(1,%r2),0(%r3)", "dc 00 20 00 30 00",
					       "load0 [r3] vector; update1 [r2] vector repeated" });
	assert_executed(0, &(struct lowering){ "br %r1", "07 f1", "jump r1" });
	assert_executed(1, &(struct lowering){ "lr %r0,%r2", "18 02", "invalid" });
}
END_TEST

LOWERING_TEST(loads, "s390x")
LOWERING_TEST(stores, "s390x")
LOWERING_TEST(updates, "s390x")
LOWERING_TEST(two_operands, "s390x")
LOWERING_TEST(arithmetic, "s390x")
LOWERING_TEST(bits, "s390x")
LOWERING_TEST(floats, "s390x")
LOWERING_TEST(control, "s390x")

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, lowers_loads);
	tcase_add_test(tcase, lowers_stores);
	tcase_add_test(tcase, lowers_updates);
	tcase_add_test(tcase, lowers_two_operands);
	tcase_add_test(tcase, lowers_arithmetic);
	tcase_add_test(tcase, lowers_bits);
	tcase_add_test(tcase, lowers_floats);
	tcase_add_test(tcase, lowers_control);
	tcase_add_test(tcase, carries_what_the_next_instruction_needs);
	tcase_add_test(tcase, an_execute_changes_the_length_of_its_target);
}
