// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What riscv64 instructions lower to. Outside a clobber, t0 is the temporary. */
#include "cases/unit/support/lowering.h"
#include "cases/unit/unit.h"

static const struct lowering immediates[] = {
	{ "lui a0, 0x12345", "12345537", "a0 = sum8 0x12345000" },
	{ "lui a0, 0xfffff", "fffff537", "a0 = sum8 -0x1000" },
	{ "auipc a0, 0xffffe", "ffffe517", "a0 = sum8 @0x3ff000" },
	{ "lui zero, 1", "00001037", "" },
	{ "nop", "00000013", "nop" },
	{ "addi a0, a1, -16", "ff058513", "a0 = sum8 a1-0x10" },
	{ "addi a0, zero, 100", "06400513", "a0 = sum8 0x64" },
	{ "addiw a0, a1, -1", "fff5851b", "t0 = sum8 a1-0x1; a0 = sum8 t0.s32*1" },
	{ "sext.w a0, a1", "0005851b", "a0 = sum8 a1.s32*1" },
	{ "andi a0, a1, -8", "ff85f513", "a0 = and8 a1 -0x8" },
	{ "andi a0, zero, 3", "00307513", "a0 = and8 0 0x3" },
	{ "ori a0, a1, 4", "0045e513", "a0 = or8 a1 0x4" },
	{ "ori a0, zero, 4", "00406513", "a0 = sum8 0x4" },
	{ "not a0, a1", "fff5c513", "a0 = xor8 a1 -0x1" },
	{ "sltiu a0, a1, 1", "0015b513", "compare8 a1 0x1; a0 = select8 0 0x1" },
	{ "slli a0, a1, 3", "00359513", "a0 = sum8 a1*8" },
	{ "slli a0, a1, 32", "02059513", "a0 = insert8 0 a1 32:32" },
	{ "srli a0, a1, 29", "01d5d513", "a0 = extract8 a1 29:35" },
	{ "srai a0, a1, 63", "43f5d513", "a0 = extract8 a1 63:1 signed" },
	{ "slliw a0, a1, 2", "0025951b", "t0 = sum8 a1*4; a0 = sum8 t0.s32*1" },
	{ "srliw a0, a1, 4", "0045d51b", "a0 = extract8 a1 4:28" },
	{ "srliw a0, a1, 0", "0005d51b", "a0 = extract8 a1 0:32 signed" },
	{ "sraiw a0, a1, 31", "41f5d51b", "a0 = extract8 a1 31:1 signed" },
	{ "prefetch.r 64(a0)", "04156013", "" },
};

static const struct lowering registers[] = {
	{ "add a0, a1, a2", "00c58533", "a0 = sum8 a1+a2*1" },
	{ "add a0, a1, sp", "00258533", "a0 = sum8 sp+a1*1" },
	{ "add a0, zero, a2", "00c00533", "a0 = sum8 a2" },
	{ "add zero, a1, a2", "00c58033", "" },
	{ "sub a0, a1, a2", "40c58533", "a0 = sum8 a1+a2*-1" },
	{ "slt a0, a1, a2", "00c5a533", "compare8 a1 a2; a0 = select8 0 0x1" },
	{ "snez a0, a1", "00b03533", "compare8 0 a1; a0 = select8 0 0x1" },
	{ "neg a0, a1", "40b00533", "a0 = sum8 a1*-1" },
	{ "addw a0, a1, a2", "00c5853b", "t0 = sum8 a1+a2*1; a0 = sum8 t0.s32*1" },
	{ "addw a0, a1, zero", "0005853b", "a0 = sum8 a1.s32*1" },
	{ "subw a0, a1, a2", "40c5853b", "t0 = sum8 a1+a2*-1; a0 = sum8 t0.s32*1" },
	{ "and a0, a1, a2", "00c5f533", "a0 = and8 a1 a2" },
	{ "or a0, a1, a2", "00c5e533", "a0 = or8 a1 a2" },
	{ "xor a0, a1, a2", "00c5c533", "a0 = xor8 a1 a2" },
	{ "mul a0, a1, a2", "02c58533", "a0 = multiply8 a1 a2*1" },
	{ "mulw a0, a1, a2", "02c5853b", "t0 = multiply8 a1 a2*1; a0 = sum8 t0.s32*1" },
	{ "divu a0, a1, a2", "02c5d533", "clobber a0" },
	{ "sllw a0, a1, a2", "00c5953b", "clobber a0" },
};

static const struct lowering bit_manipulation[] = {
	{ "sh1add a0, a1, a2", "20c5a533", "a0 = sum8 a2+a1*2" },
	{ "sh2add a0, a1, a2", "20c5c533", "a0 = sum8 a2+a1*4" },
	{ "sh3add a0, a1, a2", "20c5e533", "a0 = sum8 a2+a1*8" },
	{ "add.uw a0, a1, a2", "08c5853b", "a0 = sum8 a2+a1.u32*1" },
	{ "zext.w a0, a1", "0805853b", "a0 = sum8 a1.u32*1" },
	{ "sh1add.uw a0, a1, a2", "20c5a53b", "a0 = sum8 a2+a1.u32*2" },
	{ "sh2add.uw a0, a1, a2", "20c5c53b", "a0 = sum8 a2+a1.u32*4" },
	{ "sh3add.uw a0, a1, a2", "20c5e53b", "a0 = sum8 a2+a1.u32*8" },
	{ "slli.uw a0, a1, 4", "0845951b", "a0 = sum8 a1.u32*16" },
	{ "slli.uw a0, a1, 30", "09e5951b", "a0 = sum8 a1.u32*1073741824" },
	{ "slli.uw a0, a1, 31", "09f5951b", "clobber a0" },
	{ "slli.uw a0, a1, 36", "0a45951b", "clobber a0" },
	{ "sext.b a0, a1", "60459513", "a0 = sum8 a1.s8*1" },
	{ "sext.h a0, a1", "60559513", "a0 = sum8 a1.s16*1" },
	{ "zext.h a0, a1", "0805c53b", "a0 = sum8 a1.u16*1" },
	{ "packw a0, a1, a2", "08c5c53b", "clobber a0" },
	{ "clz a0, a1", "60059513", "clobber a0" },
	{ "rev8 a0, a1", "6b85d513", "clobber a0" },
	{ "andn a0, a1, a2", "40c5f533", "a0 = and8 a1 a2*-1-0x1" },
	{ "min a0, a1, a2", "0ac5c533", "a0 = select8 a1 a2" },
	{ "minu a0, a1, a2", "0ac5d533", "a0 = select8 a1 a2" },
	{ "max a0, a1, a2", "0ac5e533", "a0 = select8 a1 a2" },
	{ "maxu a0, a1, a2", "0ac5f533", "a0 = select8 a1 a2" },
	{ "bseti a0, a1, 40", "2a859513", "a0 = or8 a1 0x10000000000" },
	{ "bseti a0, zero, 11", "28b01513", "a0 = sum8 0x800" },
	{ "bclri a0, a1, 12", "48c59513", "a0 = and8 a1 -0x1001" },
	{ "binvi a0, a1, 12", "68c59513", "a0 = xor8 a1 0x1000" },
	{ "bexti a0, a1, 33", "4a15d513", "a0 = extract8 a1 33:1" },
	{ "czero.eqz a0, a1, a2", "0ec5d533", "a0 = select8 a1 0" },
	{ "czero.nez a0, a1, a2", "0ec5f533", "a0 = select8 a1 0" },
};

static const struct lowering accesses[] = {
	{ "lb a0, -1(a1)", "fff58503", "a0 = load1 [a1-0x1] signed" },
	{ "lhu a0, 2046(a1)", "7fe5d503", "a0 = load2 [a1+0x7fe]" },
	{ "lw a0, -2048(gp)", "8001a503", "a0 = load4 [gp-0x800] signed" },
	{ "lwu a0, 4(tp)", "00426503", "a0 = load4 [tp+0x4]" },
	{ "ld a0, 8(zero)", "00803503", "a0 = load8 [0x8]" },
	{ "ld zero, 8(a1)", "0085b003", "load8 [a1+0x8]" },
	{ "sb a0, -1(a1)", "fea58fa3", "store1 [a1-0x1] a0" },
	{ "sw zero, 100(a1)", "0605a223", "store4 [a1+0x64] #0" },
	{ "sd a0, 2040(a1)", "7ea5bc23", "store8 [a1+0x7f8] a0" },
	{ "flh fa0, 2(a1)", "00259507", "f10 = load2 [a1+0x2] float" },
	{ "flw fa0, 4(a1)", "0045a507", "f10 = load4 [a1+0x4] float" },
	{ "fsd fa0, -8(a1)", "fea5bc27", "store8 [a1-0x8] f10 float" },
	{ "cbo.zero (a0)", "0045200f", "store0 [a0] #0" },
	{ "cbo.flush (a0)", "0025200f", "" },
	{ "fence rw, rw", "0330000f", "" },
	{ "hlv.w a0, (a1)", "6805c573", "a0 = load4 [other+a1] signed" },
	{ "hlv.bu a0, (a1)", "6015c573", "a0 = load1 [other+a1]" },
	{ "hsv.d a0, (a1)", "6ea5c073", "store8 [other+a1] a0" },
	{ "reserved load", "0005f503", "invalid" },
	{ "reserved store", "00a5c023", "invalid" },
};

static const struct lowering atomics[] = {
	{ "lr.w a0, (a1)", "1005a52f", "a0 = load4 [a1] signed" },
	{ "sc.d a0, a2, (a1)", "18c5b52f", "store8 [a1] a2 conditional; clobber a0" },
	{ "amoadd.w.aqrl a0, a2, (a1)", "06c5a52f", "a0 = update4 [a1] signed" },
	{ "amoor.d zero, a2, (a1)", "40c5b02f", "update8 [a1]" },
	{ "amoswap.d a0, a2, (a1)", "08c5b52f", "a0 = update8 [a1] a2" },
	{ "amomaxu.b a0, a2, (a1)", "e0c5852f", "a0 = update1 [a1] signed" },
	{ "amocas.d a0, a2, (a1)", "28c5b52f", "a0 = update8 [a1] a2" },
	{ "amocas.q a0, a2, (a4)", "28c7452f", "a0 = update8 [a4] a2; a1 = update8 [a4+0x8] a3" },
	{ "amocas.q zero, zero, (a4)", "2807402f", "update8 [a4]; update8 [a4+0x8]" },
	{ "ssamoswap.d a0, a2, (a1)", "48c5b52f", "a0 = update8 [a1] a2" },
	{ "lw.aq a0, (a1)", "3405a52f", "a0 = load4 [a1] signed" },
	{ "sd.rl a2, (a1)", "3ac5b02f", "store8 [a1] a2" },
	{ "amoadd of 16 bytes", "00c5c52f", "invalid" },
	{ "amocas of 32 bytes", "28c5d52f", "invalid" },
	{ "reserved operation", "f8c5b52f", "invalid" },
};

static const struct lowering floats_and_vectors[] = {
	{ "fadd.d fa0, fa1, fa2", "02c5f553", "clobber f10" },
	{ "fmadd.s fa0, fa1, fa2, fs4", "a0c5f543", "clobber f10" },
	{ "feq.d a0, fa1, fa2", "a2c5a553", "clobber a0" },
	{ "fcvt.w.d a0, fa1", "c205f553", "clobber a0" },
	{ "fmv.x.d a0, fa1", "e2058553", "clobber a0" },
	{ "fmv.d.x fa0, a1", "f2058553", "clobber f10" },
	{ "vsetvli a0, a1, e32, m1, ta, ma", "0d05f557", "clobber a0" },
	{ "vmv.x.s a0, v8", "42802557", "clobber a0" },
	{ "vfmv.f.s fa0, v8", "42801557", "clobber f10" },
	{ "vadd.vv v8, v1, v2", "02110457", "clobber dwarf104..dwarf111" },
	{ "vadc.vvm v28, v1, v2, v0", "40110e57", "clobber dwarf124 dwarf125 dwarf126 dwarf127" },
	{ "vaesz.vs v8, v4", "a643a477", "clobber dwarf104..dwarf111" },
	{ "vle32.v v8, (a0)", "02056407", "load0 [a0] vector; clobber dwarf104..dwarf111" },
	{ "vlse8.v v8, (a0), a1", "0ab50407", "load0 [a0] vector; clobber dwarf104..dwarf111" },
	{ "vluxei64.v v8, (a0), v2", "06257407",
	  "load0 [a0+dwarf98*1] vector; clobber dwarf104..dwarf111" },
	{ "vs1r.v v8, (a0)", "02850427", "store0 [a0] vector" },
	{ "reserved width", "12056407", "invalid" },
};

static const struct lowering control[] = {
	{ "beq a0, a1, .+0x800", "00b500e3", "compare8 a0 a1; branch equal 0x401800" },
	{ "bnez a0, .-0x1000", "80051063", "compare8 a0 0; branch not-equal 0x400000" },
	{ "bltu a0, a1, .+0x7fe", "7eb56f63", "compare8 a0 a1; branch below 0x4017fe" },
	{ "bgeu a0, a1, .+8", "00b57463", "compare8 a0 a1; branch above-or-equal 0x401008" },
	{ "blt a0, a1, .+8", "00b54463", "compare8 a0 a1; branch sign 0x401008" },
	{ "j .-0x100000", "8000006f", "jump 0x301000" },
	{ "jal .+0xffffe", "7ffff0ef", "call 0x500ffe; clobber ra" },
	{ "jal t0, .+0x800", "001002ef", "call 0x401800; clobber sp t0" },
	{ "jalr a5", "000780e7", "call a5; clobber ra" },
	{ "jalr ra", "000080e7", "call ra; clobber ra" },
	{ "jr a5", "00078067", "jump a5" },
	{ "jalr t1, t3", "000e0367", "jump t3; clobber t1" },
	{ "jalr 8(a5)", "008780e7", "t0 = sum8 a5+0x8; call t0; clobber ra" },
	{ "jr zero", "00000067", "t0 = sum8 0; jump t0" },
	{ "ret", "00008067", "return" },
	{ "ecall", "00000073", "clobber a0 a1" },
	{ "ebreak", "00100073", "trap" },
	{ "unimp", "c0001073", "trap" },
	{ "sret", "10200073", "stop" },
	{ "mret", "30200073", "stop" },
	{ "dret", "7b200073", "stop" },
	{ "wfi", "10500073", "" },
	{ "csrrw a0, sstatus, a1", "10059573", "clobber a0" },
	{ "reserved branch", "00b52463", "invalid" },
	{ "reserved branch on an odd register", "00b5a463", "invalid" },
	{ "reserved jalr", "00079067", "invalid" },
	{ "custom", "0000000b", "invalid" },
	{ "cut short", "a503", "invalid" },
};

static const struct lowering compressed[] = {
	{ "c.addi4spn a0, sp, 676", "1548", "a0 = sum8 sp+0x2a4" },
	{ "c.fld fa0, 168(a1)", "35c8", "f10 = load8 [a1+0xa8] float" },
	{ "c.lw a0, 84(a1)", "49e8", "a0 = load4 [a1+0x54] signed" },
	{ "c.ld a0, 168(a1)", "75c8", "a0 = load8 [a1+0xa8]" },
	{ "c.fsd fa0, 80(a1)", "a9a8", "store8 [a1+0x50] f10 float" },
	{ "c.sw a0, 40(a1)", "d588", "store4 [a1+0x28] a0" },
	{ "c.sd a0, 80(a1)", "e9a8", "store8 [a1+0x50] a0" },
	{ "c.lbu a0, 1(a1)", "81c8", "a0 = load1 [a1+0x1]" },
	{ "c.lhu a0, 2(a1)", "85a8", "a0 = load2 [a1+0x2]" },
	{ "c.lh a0, 2(a1)", "85e8", "a0 = load2 [a1+0x2] signed" },
	{ "c.sb a0, 2(a1)", "89a8", "store1 [a1+0x2] a0" },
	{ "c.sh a0, 2(a1)", "8da8", "store2 [a1+0x2] a0" },
	{ "c.nop", "0001", "nop" },
	{ "c.addi a0, -21", "152d", "a0 = sum8 a0-0x15" },
	{ "c.addiw a0, 21", "2555", "t0 = sum8 a0+0x15; a0 = sum8 t0.s32*1" },
	{ "c.li a0, -32", "5501", "a0 = sum8 -0x20" },
	{ "c.addi16sp sp, -336", "714d", "sp = sum8 sp-0x150" },
	{ "c.lui a0, 0xfffe1", "7505", "a0 = sum8 -0x1f000" },
	{ "c.mop.1", "6081", "" },
	{ "c.srli a0, 42", "9129", "a0 = extract8 a0 42:22" },
	{ "c.srai a0, 21", "8555", "a0 = extract8 a0 21:43 signed" },
	{ "c.andi a0, -2", "9979", "a0 = and8 a0 -0x2" },
	{ "c.sub a0, a1", "8d0d", "a0 = sum8 a0+a1*-1" },
	{ "c.xor a0, a1", "8d2d", "a0 = xor8 a0 a1" },
	{ "c.or a0, a1", "8d4d", "a0 = or8 a0 a1" },
	{ "c.and a0, a1", "8d6d", "a0 = and8 a0 a1" },
	{ "c.subw a0, a1", "9d0d", "t0 = sum8 a0+a1*-1; a0 = sum8 t0.s32*1" },
	{ "c.addw a0, a1", "9d2d", "t0 = sum8 a0+a1*1; a0 = sum8 t0.s32*1" },
	{ "c.mul a0, a1", "9d4d", "a0 = multiply8 a0 a1*1" },
	{ "c.zext.b a0", "9d61", "a0 = and8 a0 0xff" },
	{ "c.sext.b a0", "9d65", "a0 = sum8 a0.s8*1" },
	{ "c.zext.h a0", "9d69", "a0 = sum8 a0.u16*1" },
	{ "c.sext.h a0", "9d6d", "a0 = sum8 a0.s16*1" },
	{ "c.zext.w a0", "9d71", "a0 = sum8 a0.u32*1" },
	{ "c.not a0", "9d75", "a0 = xor8 a0 -0x1" },
	{ "c.j .-1366", "b46d", "jump 0x400aaa" },
	{ "c.beqz a0, .+170", "c54d", "compare8 a0 0; branch equal 0x4010aa" },
	{ "c.bnez a0, .-172", "f931", "compare8 a0 0; branch not-equal 0x400f54" },
	{ "c.slli a0, 3", "050e", "a0 = sum8 a0*8" },
	{ "c.fldsp fa0, 336(sp)", "2556", "f10 = load8 [sp+0x150] float" },
	{ "c.lwsp a0, 164(sp)", "551a", "a0 = load4 [sp+0xa4] signed" },
	{ "c.ldsp ra, 168(sp)", "70aa", "ra = load8 [sp+0xa8]" },
	{ "c.mv a0, a1", "852e", "a0 = sum8 a1" },
	{ "c.add a0, a1", "952e", "a0 = sum8 a0+a1*1" },
	{ "c.jr ra", "8082", "return" },
	{ "c.jalr a5", "9782", "call a5; clobber ra" },
	{ "c.ebreak", "9002", "trap" },
	{ "c.fsdsp fa0, 168(sp)", "b52a", "store8 [sp+0xa8] f10 float" },
	{ "c.swsp a0, 84(sp)", "caaa", "store4 [sp+0x54] a0" },
	{ "c.sdsp ra, 336(sp)", "ea86", "store8 [sp+0x150] ra" },
	{ "c.unimp", "0000", "trap; nop" },
	{ "c.addi4spn of 0", "0008", "invalid" },
	{ "reserved c.sh", "8dc8", "invalid" },
	{ "reserved access", "9000", "invalid" },
	{ "c.addiw to x0", "2001", "invalid" },
	{ "c.lui of 0", "6501", "invalid" },
	{ "c.lui of 0 to an odd register", "6881", "invalid" },
	{ "reserved unary", "9d79", "invalid" },
	{ "c.jr x0", "8002", "invalid" },
	{ "cut short", "01", "invalid" },
};

LOWERING_TEST(immediates, "riscv64")
LOWERING_TEST(registers, "riscv64")
LOWERING_TEST(bit_manipulation, "riscv64")
LOWERING_TEST(accesses, "riscv64")
LOWERING_TEST(atomics, "riscv64")
LOWERING_TEST(floats_and_vectors, "riscv64")
LOWERING_TEST(control, "riscv64")
LOWERING_TEST(compressed, "riscv64")

START_TEST(auipc_makes_the_next_jalr_direct)
{
	static const struct lowering run[] = {
		{ "auipc ra, 0x12", "00012097", "ra = sum8 @0x413000" },
		{ "jalr -4(ra)", "ffc080e7", "call 0x412ff8; clobber ra" },
		{ "auipc ra, 0xfffff", "fffff097", "ra = sum8 @0x400000" },
		{ "jr ra", "00008067", "jump 0x3ffffc" },
		{ "auipc a0, 1", "00001517", "a0 = sum8 @0x402000" },
		{ "jr a5", "00078067", "jump a5" },
		{ "jr a0", "00050067", "jump a0" },
	};
	struct decoder_state state = {};

	/* Each is decoded at the same address, so a jalr has its auipc 4 bytes before that. */
	for (size_t i = 0; i < ARRAY_SIZE(run); i++)
		assert_lowering("riscv64", &state, &run[i]);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, lowers_immediates);
	tcase_add_test(tcase, lowers_registers);
	tcase_add_test(tcase, lowers_bit_manipulation);
	tcase_add_test(tcase, lowers_accesses);
	tcase_add_test(tcase, lowers_atomics);
	tcase_add_test(tcase, lowers_floats_and_vectors);
	tcase_add_test(tcase, lowers_control);
	tcase_add_test(tcase, lowers_compressed);
	tcase_add_test(tcase, auipc_makes_the_next_jalr_direct);
}
