// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What ppc64le instructions lower to. Vector register n has no name here, and is dwarf(68 + n). */
#include "cases/unit/support/lowering.h"
#include "cases/unit/unit.h"

static const struct lowering immediates[] = {
	{ "li r3,-1", "3860ffff", "r3 = sum8 -0x1" },
	{ "lis r3,4098", "3c601002", "r3 = sum8 0x10020000" },
	{ "addi r3,r4,16", "38640010", "r3 = sum8 r4+0x10" },
	{ "addis r2,r12,-2", "3c4cfffe", "r2 = sum8 r12-0x20000" },
	{ "addic. r3,r0,-1", "3460ffff", "r3 = sum8 r0-0x1; flags" },
	{ "addic r3,r4,1", "30640001", "r3 = sum8 r4+0x1" },
	{ "subfic r3,r4,64", "20640040", "r3 = sum8 r4*-1+0x40" },
	{ "mulli r3,r4,24", "1c640018", "r3 = sum8 r4*24" },
	{ "cmpdi r3,-1", "2c23ffff", "compare8 r3 -0x1; flags" },
	{ "cmplwi cr7,r3,65535", "2b83ffff", "compare4 r3 0xffff; flags" },
	{ "ori r3,r4,32768", "60838000", "r3 = or8 r4 0x8000" },
	{ "oris r3,r4,32768", "64838000", "r3 = or8 r4 0x80000000" },
	{ "xori r3,r4,1", "68830001", "r3 = xor8 r4 0x1" },
	{ "andi. r3,r4,0", "70830000", "r3 = and8 r4 0; flags" },
	{ "andis. r3,r4,1", "74830001", "r3 = and8 r4 0x10000; flags" },
	{ "ori r3,r4,0", "60830000", "r3 = sum8 r4" },
	{ "nop", "60000000", "nop" },
	{ "dozi, of the first POWER", "24000000", "invalid" },
};

static const struct lowering registers[] = {
	{ "add r3,r4,r5", "7c642a14", "r3 = sum8 r4+r5*1" },
	{ "addc. r3,r4,r5", "7c642815", "r3 = sum8 r4+r5*1; flags" },
	{ "addo r3,r4,r5", "7c642e14", "r3 = sum8 r4+r5*1" },
	{ "subf r3,r4,r5", "7c642850", "r3 = sum8 r5+r4*-1" },
	{ "neg r3,r4", "7c6400d0", "r3 = sum8 r4*-1" },
	{ "mulld r3,r4,r5", "7c6429d2", "r3 = multiply8 r4 r5*1" },
	{ "mullw r3,r4,r5", "7c6429d6", "r3 = multiply8 r4 r5.s32*1" },
	{ "maddld r3,r4,r5,r6", "106429b3", "r3 = multiply8 r4 r6+r5*1" },
	{ "maddhd r3,r4,r5,r6", "106429b0", "clobber r3" },
	{ "maddhdu r3,r4,r5,r6", "106429b1", "clobber r3" },
	{ "divd r3,r4,r5", "7c642bd2", "clobber r3" },
	{ "subfe r3,r4,r4", "7c642110", "r3 = select8 0 -0x1" },
	{ "subfe r3,r4,r5", "7c642910", "clobber r3" },
	{ "cmpd r3,r4", "7c232000", "compare8 r3 r4; flags" },
	{ "cmplw r3,r4", "7c032040", "compare4 r3 r4; flags" },
	{ "iseleq r3,r4,r5", "7c64289e", "r3 = select8 r4 r5" },
	{ "iseleq r3,0,r5", "7c60289e", "r3 = select8 0 r5" },
	{ "cmpeqb cr0,r4,r5", "7c0429c0", "flags" },
	{ "setb r3,cr0", "7c600100", "clobber r3" },
	{ "setbc r3,eq", "7c620300", "clobber r3" },
	{ "and r3,r4,r5", "7c832838", "r3 = and8 r4 r5" },
	{ "andc r3,r4,r5", "7c832878", "t0 = sum8 r5*-1-0x1; r3 = and8 r4 t0" },
	{ "xor r3,r4,r5", "7c832a78", "r3 = xor8 r4 r5" },
	{ "or r3,r4,r5", "7c832b78", "r3 = or8 r4 r5" },
	{ "mr r3,r4", "7c832378", "r3 = sum8 r4" },
	{ "mr. r3,r3", "7c631b79", "flags" },
	{ "or r1,r1,r1", "7c210b78", "nop" },
	{ "not r3,r4", "7c8320f8", "r3 = sum8 r4*-1-0x1" },
	{ "nor r3,r4,r5", "7c8328f8", "clobber r3" },
	{ "extsb r3,r4", "7c830774", "r3 = sum8 r4.s8*1" },
	{ "extsh r3,r4", "7c830734", "r3 = sum8 r4.s16*1" },
	{ "extsw r3,r4", "7c8307b4", "r3 = sum8 r4.s32*1" },
	{ "extswsli r3,r4,3", "7c831ef4", "r3 = sum8 r4.s32*8" },
	{ "extswsli r3,r4,30", "7c83f6f4", "r3 = sum8 r4.s32*1073741824" },
	{ "extswsli r3,r4,40", "7c8346f6", "clobber r3" },
	{ "srawi r3,r4,3", "7c831e70", "r3 = extract8 r4 3:29 signed" },
	{ "sradi r3,r4,35", "7c831e76", "r3 = extract8 r4 35:29 signed" },
	{ "sld r3,r4,r5", "7c832836", "clobber r3" },
	{ "unallocated", "7c000002", "invalid" },
};

static const struct lowering rotates[] = {
	{ "sldi r3,r4,3", "78831f24", "r3 = sum8 r4*8" },
	{ "sldi r3,r4,40", "788345c6", "r3 = insert8 0 r4 40:24" },
	{ "slwi r3,r4,2", "5483103a", "r3 = sum4 r4*4" },
	{ "srdi r3,r4,4", "7883e102", "r3 = extract8 r4 4:60" },
	{ "srwi r3,r4,4", "5483e13e", "r3 = extract4 r4 4:28" },
	{ "clrldi r3,r4,32", "78830020", "r3 = sum8 r4.u32*1" },
	{ "clrlwi r3,r4,24", "5483063e", "r3 = sum4 r4.u8*1" },
	{ "clrlwi r3,r4,16", "5483043e", "r3 = sum4 r4.u16*1" },
	{ "clrldi. r3,r4,61", "78830761", "r3 = and8 r4 0x7; flags" },
	{ "clrrdi r3,r4,3", "78830724", "r3 = and8 r4 -0x8" },
	{ "rlwinm r3,r4,0,28,26", "54830734", "r3 = and4 r4 -0x11" },
	{ "rlwinm r3,r4,0,24,27", "54830636", "r3 = and4 r4 0xf0" },
	{ "rldic r3,r4,3,29", "78831f48", "r3 = sum8 r4.u32*8" },
	{ "rldic r3,r4,30,26", "7883f688", "r3 = sum8 r4.u8*1073741824" },
	{ "rldic r3,r4,40,16", "7883440a", "r3 = insert8 0 r4 40:8" },
	{ "rlwinm r3,r4,3,21,28", "54831d78", "r3 = sum4 r4.u8*8" },
	{ "rlwinm r3,r4,29,27,31", "5483eefe", "r3 = extract4 r4 3:5" },
	{ "rlwinm r3,r4,27,21,28", "5483dd78", "t0 = extract4 r4 8:8; r3 = sum4 t0*8" },
	{ "rotldi r3,r4,8", "78834000", "r3 = rotate8 r4 8" },
	{ "rldicl r3,r4,56,4", "7883c102", "t0 = rotate8 r4 56; r3 = and8 t0 0xfffffffffffffff" },
	{ "rlwinm r3,r4,4,28,26", "54832734", "t0 = rotate4 r4 4; r3 = and4 t0 -0x11" },
	{ "rlwimi r3,r4,4,25,27", "50832676", "r3 = insert8 r3 r4 4:3" },
	{ "rlwimi r3,r4,0,25,27", "50830676", "t0 = extract4 r4 4:3; r3 = insert8 r3 t0 4:3" },
	{ "rlwimi r3,r4,0,28,24", "50830730",
	  "t0 = and4 r4 -0x71; t1 = and4 r3 0x70; r3 = or4 t0 t1" },
	{ "rlwimi r3,r4,1,28,24", "50830f30",
	  "t0 = rotate4 r4 1; t0 = and4 t0 -0x71; t1 = and4 r3 0x70; r3 = or4 t0 t1" },
	{ "rldimi r3,r4,32,0", "7883000e", "r3 = insert8 r3 r4 32:32" },
	{ "rotlw r3,r4,r5", "5c83283e", "clobber r3" },
	{ "rotld r3,r4,r5", "78832810", "clobber r3" },
	{ "rlmi, of the first POWER", "58000000", "invalid" },
	{ "unallocated", "78000014", "invalid" },
};

static const struct lowering displaced[] = {
	{ "lbz r3,-1(r4)", "8864ffff", "r3 = load1 [r4-0x1]" },
	{ "lhz r3,2(0)", "a0600002", "r3 = load2 [0x2]" },
	{ "lha r3,2(r4)", "a8640002", "r3 = load2 [r4+0x2] signed" },
	{ "lwa r3,-4(r4)", "e864fffe", "r3 = load4 [r4-0x4] signed" },
	{ "ld r3,8(r4)", "e8640008", "r3 = load8 [r4+0x8]" },
	{ "stw r3,4(r4)", "90640004", "store4 [r4+0x4] r3" },
	{ "ldu r3,8(r4)", "e8640009", "r3 = load8 [r4+0x8]; r4 = sum8 r4+0x8" },
	{ "stbu r3,1(r4)", "9c640001", "store1 [r4+0x1] r3; r4 = sum8 r4+0x1" },
	{ "lfs f1,4(r4)", "c0240004", "f1 = load4 [r4+0x4] float" },
	{ "stfdu f1,8(r4)", "dc240008", "store8 [r4+0x8] f1 float; r4 = sum8 r4+0x8" },
	{ "lxsd v2,8(r4)", "e444000a", "dwarf70 = load8 [r4+0x8] float" },
	{ "stxssp v2,4(r4)", "f4440007", "store4 [r4+0x4] dwarf70 float" },
	{ "lxv vs1,16(r4)", "f4240011", "f1 = load16 [r4+0x10] vector" },
	{ "stxv vs34,-16(r4)", "f444fffd", "store16 [r4-0x10] dwarf70 vector" },
	{ "lxvp vs34,32(r4)", "18640020", "dwarf70 = load32 [r4+0x20] vector; clobber dwarf71" },
	{ "stxvp vs2,32(r4)", "18440021", "store32 [r4+0x20] f2 vector" },
	{ "lq r6,16(r4)", "e0c40010", "r7 = load8 [r4+0x10]; r6 = load8 [r4+0x18]" },
	{ "lq of an odd register", "e0e40010", "r7 = load8 [r4+0x10]; r6 = load8 [r4+0x18]" },
	{ "stq r6,16(r4)", "f8c40012", "store8 [r4+0x10] r7; store8 [r4+0x18] r6" },
	{ "lfdp f2,16(r4)", "e4440010", "f2 = load16 [r4+0x10] vector; clobber f3" },
	{ "lmw r28,-16(r4)", "bb84fff0", "load16 [r4-0x10]; clobber r28 r29 r30 r31" },
	{ "stmw r28,-16(r4)", "bf84fff0", "store16 [r4-0x10]" },
	{ "stdu r1,-32(r1)", "f821ffe1", "store8 [r1-0x20] r1 stack; r1 = sum8 r1-0x20 stack" },
	{ "std r2,24(r1)", "f8410018", "store8 [r1+0x18] stack" },
	{ "ld r2,24(r1)", "e8410018", "load8 [r1+0x18] stack; r2 = sum8 r2" },
	{ "ld r2,32(r1)", "e8410020", "r2 = load8 [r1+0x20]" },
	{ "ld r2,24(r13)", "e84d0018", "r2 = load8 [r13+0x18]" },
	{ "lwz r2,24(r1)", "80410018", "r2 = load4 [r1+0x18]" },
	{ "ldu without a base", "e8600009", "invalid" },
	{ "unallocated", "e8640003", "invalid" },
};

static const struct lowering indexed[] = {
	{ "ldx r3,r4,r5", "7c64282a", "r3 = load8 [r4+r5*1]" },
	{ "lwzx r3,0,r5", "7c60282e", "r3 = load4 [r5]" },
	{ "lhaux r3,r4,r5", "7c642aee", "r3 = load2 [r4+r5*1] signed; r4 = sum8 r4+r5*1" },
	{ "stdux r1,r1,r0", "7c21016a", "store8 [r1+r0*1] r1 stack; r1 = sum8 r1+r0*1 stack" },
	{ "stdux r9,r1,r10", "7d21516a", "store8 [r1+r10*1] r9 stack; r1 = sum8 r1+r10*1" },
	{ "lfdx f1,r4,r5", "7c242cae", "f1 = load8 [r4+r5*1] float" },
	{ "lfiwax f1,r4,r5", "7c242eae", "f1 = load4 [r4+r5*1] vector" },
	{ "lwbrx r3,r4,r5", "7c642c2c", "t0 = load4 [r4+r5*1]; clobber r3" },
	{ "stdbrx r3,r4,r5", "7c642d28", "store8 [r4+r5*1]" },
	{ "lwarx r3,0,r4", "7c602028", "r3 = load4 [r4]" },
	{ "stdcx. r3,0,r4", "7c6021ad", "store8 [r4] r3; flags" },
	{ "lqarx r6,r4,r5", "7cc42a28", "r7 = load8 [r4+r5*1]; r6 = load8 [r4+r5*1+0x8]" },
	{ "lwat r6,r4,0", "7cc4048c", "r6 = update4 [r4]" },
	{ "stdat r6,r4,0", "7cc405cc", "update8 [r4]" },
	{ "lvx v2,r4,r5", "7c4428ce", "dwarf70 = load16 [r4+r5*1] vector" },
	{ "lxvd2x vs34,r4,r5", "7c442e99", "dwarf70 = load16 [r4+r5*1] vector" },
	{ "stxsdx vs1,r4,r5", "7c242d98", "store8 [r4+r5*1] f1 float" },
	{ "lxvdsx vs1,0,r5", "7c202a98", "f1 = load8 [r5] vector" },
	{ "lxvl vs1,r4,r5", "7c242a1a", "f1 = load0 [r4] vector" },
	{ "lswi r5,r4,6", "7ca434aa", "load6 [r4]; clobber r5 r6" },
	{ "stswi r5,r4,32", "7ca405aa", "store32 [r4]" },
	{ "stswx r5,r4,r3", "7ca41d2a", "store0 [r4+r3*1]" },
	{ "lswx r5,r4,r3", "7ca41c2a", "load0 [r4+r3*1]; clobber r0..r31" },
	{ "hashst r0,-8(r1)", "7fe105a5", "store8 [r1-0x8] stack" },
	{ "hashchk r0,-512(r1)", "7c0105e4", "load8 [r1-0x200] stack" },
	{ "dcbz 0,r3", "7c001fec", "store0 [r3] #0" },
	{ "dcbtct 0,r3", "7c001a2c", "" },
	{ "unallocated", "7c0002fe", "invalid" },
	{ "lvsl v2,0,r3", "7c40180c", "clobber dwarf70" },
};

static const struct lowering prefixed[] = {
	{ "pli r3,-1193046", "0603ffed 3860cbaa", "r3 = sum8 -0x123456" },
	{ "paddi r3,r4,305419896", "06001234 38645678", "r3 = sum8 r4+0x12345678" },
	{ "pla r3,131072", "06100002 38600000", "r3 = sum8 @0x421000" },
	{ "pld r3,-4096", "0413ffff e460f000", "r3 = load8 [@0x400000]" },
	{ "plwa r3,65536(r4)", "04000001 a4640000", "r3 = load4 [r4+0x10000] signed" },
	{ "pstb r3,65536(r4)", "06000001 98640000", "store1 [r4+0x10000] r3" },
	{ "plfd f1,65536(r4)", "06000001 c8240000", "f1 = load8 [r4+0x10000] float" },
	{ "plxv vs34,65536(r4)", "04000001 cc440000", "dwarf70 = load16 [r4+0x10000] vector" },
	{ "plq r6,65536(r4)", "04000001 e0c40000",
	  "r6 = load8 [r4+0x10000]; r7 = load8 [r4+0x10008]" },
	{ "xxspltiw vs34,1", "05000000 80470001", "clobber dwarf70" },
	{ "xxspltiw vs2,1", "05000000 80460001", "clobber f2" },
	{ "xxblendvb vs33,vs2,vs3,vs4", "05000000 84221901", "clobber dwarf69" },
	{ "pmxvf32ger a1,vs34,vs35,0,0", "07900000 ec8218de", "" },
	{ "pnop", "07000000 00000000", "nop" },
	{ "an update form has no prefixed one", "06000000 84640000", "invalid" },
	{ "unallocated", "04000000 38640000", "invalid" },
	{ "without its second word", "04000000", "invalid" },
	{ "xxspltiw without its second word", "05000000", "invalid" },
	{ "cut short", "000060", "invalid" },
};

static const struct lowering vectors[] = {
	{ "fadd f1,f2,f3", "fc22182a", "clobber f1; flags" },
	{ "fadds f1,f2,f3", "ec22182a", "clobber f1; flags" },
	{ "fcfid f1,f2", "fc20169c", "clobber f1; integer from f2; flags" },
	{ "fcfidus f1,f2", "ec20179c", "clobber f1; integer from f2; flags" },
	{ "xscvsxddp vs1,vs34", "f02015e2", "clobber f1; integer from dwarf70; flags" },
	{ "xscvuxdsp vs1,vs2", "f02014a0", "clobber f1; integer from f2; flags" },
	{ "fctid f1,f2", "fc20165c", "clobber f1; integer to f1; flags" },
	{ "fctiduz f1,f2", "fc20175e", "clobber f1; integer to f1; flags" },
	{ "xscvdpsxds vs34,vs1", "f0400d61", "clobber dwarf70; integer to dwarf70; flags" },
	{ "xscvdpuxds vs1,vs2", "f0201520", "clobber f1; integer to f1; flags" },
	{ "xsaddqp v2,v3,v4", "fc432008", "clobber dwarf70; flags" },
	{ "daddq f2,f4,f6", "fc443004", "clobber f2 f3; flags" },
	{ "xxmr vs34,vs1", "f0410c91", "clobber dwarf70; flags" },
	{ "xsxexpdp r3,vs1", "f0600d6c", "clobber r3; flags" },
	{ "vaddubm v2,v3,v4", "10432000", "clobber dwarf70; flags" },
	{ "vextublx r3,r4,v2", "1064160d", "clobber r3; flags" },
	{ "vclzlsbb r3,v2", "10601602", "clobber r3; flags" },
	{ "vnegw v3,v2", "10661602", "clobber dwarf71; flags" },
	{ "vextractbm r3,v2", "10681642", "clobber r3; flags" },
	{ "mtvsrbm v3,r2", "10701642", "clobber dwarf71; flags" },
	{ "vgnb r3,v2,2", "106214cc", "clobber r3; flags" },
	{ "mfvrd r3,v2", "7c430067", "clobber r3" },
	{ "mtvrd v2,r3", "7c430167", "clobber dwarf70" },
	{ "xxmfacc a1", "7c800162", "clobber f4 f5 f6 f7" },
};

static const struct lowering control[] = {
	{ "b .+0x20", "48000020", "jump 0x401020" },
	{ "bl .-0x20", "4bffffe1", "call 0x400fe0; clobber lr" },
	{ "ba 0x100", "48000102", "jump 0x100" },
	{ "beq .+8", "41820008", "branch 0x401008" },
	{ "bdnz .-8", "4200fff8", "branch 0x400ff8; clobber ctr" },
	{ "bc 20,0,.+8", "42800008", "jump 0x401008" },
	{ "beql .+8", "41820009", "call 0x401008; clobber lr" },
	{ "bcl 20,31,.+4", "429f0005", "lr = sum8 @0x401004" },
	{ "bcl 20,31,.+8", "429f0009", "call 0x401008; clobber lr" },
	{ "blr", "4e800020", "return" },
	{ "bnelr", "4c820020", "branch lr" },
	{ "blrl", "4e800021", "call lr; clobber lr" },
	{ "bctr", "4e800420", "jump ctr" },
	{ "bctrl", "4e800421", "call ctr; clobber lr" },
	{ "btar", "4e800460", "stop" },
	{ "mflr r0", "7c0802a6", "r0 = sum8 lr" },
	{ "mtlr r0", "7c0803a6", "lr = sum8 r0" },
	{ "mtctr r12", "7d8903a6", "ctr = sum8 r12" },
	{ "mfctr r3", "7c6902a6", "r3 = sum8 ctr" },
	{ "mftb r3", "7c6c42a6", "clobber r3" },
	{ "mfspr r3,40", "7c680aa6", "clobber r3" },
	{ "mtxer r3", "7c6103a6", "" },
	{ "mfcr r12", "7d800026", "clobber r12" },
	{ "mtcr r12", "7d8ff120", "flags" },
	{ "addpcis r3,-1", "4c7fffc5", "r3 = sum8 @0x3f1004" },
	{ "addpcis r3,2", "4c610004", "r3 = sum8 @0x421004" },
	{ "cror eq,lt,gt", "4c400b82", "flags" },
	{ "mcrf cr1,cr0", "4c800000", "flags" },
	{ "isync", "4c00012c", "" },
	{ "lwsync", "7c2004ac", "" },
	{ "sc", "44000002", "clobber r0 r3..r12 ctr; flags" },
	{ "scv 0", "44000001", "clobber r0 r3..r12 lr ctr; flags" },
	{ "trap", "7fe00008", "trap" },
	{ "twui r0,0", "0fe00000", "trap" },
	{ "tdnei r3,0", "0b030000", "" },
	{ "rfid", "4c000024", "stop" },
	{ "padding", "00000000", "trap; nop" },
	{ "unallocated", "4c000006", "invalid" },
};

/* Each instruction is decoded after the one before it. */
static const struct lowering conditions[] = {
	{ "cmplwi r3,6", "28030006", "compare4 r3 0x6; flags" },
	{ "bgt .+8", "41810008", "branch above 0x401008" },
	{ "li r4,0", "38800000", "r4 = sum8 0" },
	{ "blelr", "4c810020", "branch below-or-equal lr" },
	{ "blt .+8", "41800008", "branch below 0x401008" },
	{ "bgt cr7,.+8", "419d0008", "branch 0x401008" },
	{ "bdnzt eq,.+8", "41020008", "branch 0x401008; clobber ctr" },
	{ "mr. r3,r3", "7c631b79", "flags" },
	{ "bgt .+8", "41810008", "branch 0x401008" },
	{ "cmpld cr7,r3,r4", "7fa32040", "compare8 r3 r4; flags" },
	{ "bge cr7,.+8", "409c0008", "branch above-or-equal 0x401008" },
	{ "bl .+8", "48000009", "call 0x401008; clobber lr" },
	{ "bge cr7,.+8", "409c0008", "branch 0x401008" },
	{ "cmpd r3,r4", "7c232000", "compare8 r3 r4; flags" },
	{ "bgt .+8", "41810008", "branch 0x401008" },
	{ "bge .+8", "40800008", "branch sign 0x401008" },
	{ "bne .+8", "40820008", "branch not-equal 0x401008" },
	{ "cmpdi cr7,r3,0", "2fa30000", "compare8 r3 0; flags" },
	{ "blt+ cr7,.+8", "41fc0008", "branch sign 0x401008" },
};

static const struct lowering table_in_code[] = {
	{ "bctr", "4e800420", "jump ctr" },
	{ "nop", "60000000", "nop" },
	{ ".long 0x3c", "0000003c", "trap; nop" },
	{ ".long -0x20", "ffffffe0", "clobber f31; flags; nop" },
	{ ".long -0x40", "ffffffc0", "clobber f31; flags; nop" },
	{ "fadd f1,f2,f3", "fc22182a", "clobber f1; flags" },
	{ "fadd f31,f31,f3", "ffff182a", "clobber f31; flags" },
	{ "bctr", "4e800420", "jump ctr" },
	{ "fadd f31,f0,f3", "ffe0182a", "clobber f31; flags" },
	{ "b .+0x20", "48000020", "jump 0x401020" },
	{ "fadd f31,f31,f3", "ffff182a", "clobber f31; flags" },
};

static void assert_sequence(const struct lowering *rows, size_t count)
{
	struct decoder_state state = {};

	for (size_t i = 0; i < count; i++)
		assert_lowering("ppc64le", &state, &rows[i]);
}

START_TEST(a_branch_orders_only_after_an_unsigned_comparison_in_its_field)
{
	assert_sequence(conditions, ARRAY_SIZE(conditions));
}
END_TEST

START_TEST(a_table_after_its_jump_is_padding)
{
	assert_sequence(table_in_code, ARRAY_SIZE(table_in_code));
}
END_TEST

LOWERING_TEST(immediates, "ppc64le")
LOWERING_TEST(registers, "ppc64le")
LOWERING_TEST(rotates, "ppc64le")
LOWERING_TEST(displaced, "ppc64le")
LOWERING_TEST(indexed, "ppc64le")
LOWERING_TEST(prefixed, "ppc64le")
LOWERING_TEST(vectors, "ppc64le")
LOWERING_TEST(control, "ppc64le")

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, lowers_immediates);
	tcase_add_test(tcase, lowers_registers);
	tcase_add_test(tcase, lowers_rotates);
	tcase_add_test(tcase, lowers_displaced);
	tcase_add_test(tcase, lowers_indexed);
	tcase_add_test(tcase, lowers_prefixed);
	tcase_add_test(tcase, lowers_vectors);
	tcase_add_test(tcase, lowers_control);
	tcase_add_test(tcase, a_branch_orders_only_after_an_unsigned_comparison_in_its_field);
	tcase_add_test(tcase, a_table_after_its_jump_is_padding);
}
