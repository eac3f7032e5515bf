// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What x86_64 and i386 instructions lower to. */
#include "cases/unit/support/lowering.h"
#include "cases/unit/unit.h"

#if X86_DECODER

static const struct lowering moves[] = {
	{ "mov %rsi,%rax", "48 89 f0", "rax = sum8 rsi" },
	{ "mov %esi,%esi", "89 f6", "rsi = sum4 rsi" },
	{ "mov $-1,%eax", "b8 ff ff ff ff", "rax = sum4 -0x1" },
	{ "movabs $0x1122334455667788,%r9", "49 b9 88 77 66 55 44 33 22 11",
	  "r9 = sum8 0x1122334455667788" },
	{ "mov 0x10(%rdi,%rsi,4),%r8d", "44 8b 44 b7 10", "r8 = load4 [rdi+rsi*4+0x10]" },
	{ "mov 0x10(%rip),%rax", "48 8b 05 10 00 00 00", "rax = load8 [@0x401017]" },
	{ "mov -0x7e000000,%eax", "8b 04 25 00 00 00 82", "rax = load4 [-0x7e000000]" },
	{ "addr32 mov 0xf0000000,%eax", "67 a1 00 00 00 f0", "rax = load4 [0xf0000000]" },
	{ "mov %fs:0x28,%rax", "64 48 8b 04 25 28 00 00 00", "rax = load8 [thread+0x28]" },
	{ "mov %gs:0x10(%rip),%rbx", "65 48 8b 1d 10 00 00 00", "rbx = load8 [percpu+@0x401018]" },
	{ "rdfsbase %rax", "f3 48 0f ae c0", "rax = sum8 thread" },
	{ "rdgsbase %rax", "f3 48 0f ae c8", "rax = sum8 percpu" },
	{ "mov %r15,-8(%rbp)", "4c 89 7d f8", "store8 [rbp-0x8] r15" },
	{ "movl $-2,(%rdi)", "c7 07 fe ff ff ff", "store4 [rdi] #0xfffffffe" },
	{ "mov %ah,1(%rdi)", "88 67 01", "t0 = extract8 rax 8:8; store1 [rdi+0x1] t0" },
	{ "mov %sil,(%rdi)", "40 88 37", "store1 [rdi] rsi" },
	{ "mov %spl,(%rdi)", "40 88 27", "store1 [rdi] rsp" },
	{ "mov %r9b,(%rdi)", "44 88 0f", "store1 [rdi] r9" },
	{ "mov %ds,(%rdi)", "8c 1f", "store2 [rdi]" },
	{ "mov (%rdi),%al", "8a 07", "t1 = load1 [rdi]; rax = insert8 rax t1 0:8" },
	{ "mov %bl,%ch", "88 dd", "rcx = insert8 rcx rbx 8:8" },
	{ "mov $5,%dx", "66 ba 05 00", "rdx = insert8 rdx 0x5 0:16" },
	{ "mov %cr3,%rax", "0f 20 d8", "clobber rax" },
	{ "mov %rax,%cr3", "0f 22 d8", "" },
	{ "mov (%rdi),%ds", "8e 1f", "load2 [rdi]" },
	{ "movnti %rax,(%rdi)", "48 0f c3 07", "store8 [rdi] rax" },
	{ "xchg %rax,%rbx", "48 93", "rbx = sum8 rax; rax = sum8 rbx" },
	{ "xchg %ecx,%ecx", "87 c9", "rcx = sum4 rcx" },
	{ "xchg %eax,%r8d", "41 90", "r8 = sum4 rax; rax = sum4 r8" },
	{ "xchg %al,%bl", "86 c3", "clobber rax rbx" },
	{ "cmove %rsi,%rax", "48 0f 44 c6", "rax = select8 rax rsi" },
	{ "cmovb 8(%rdi),%ecx", "0f 42 4f 08", "t0 = load4 [rdi+0x8]; rcx = select4 rcx t0" },
	{ "sete %al", "0f 94 c0", "clobber rax" },
	{ "sete (%rdi)", "0f 94 07", "store1 [rdi]" },
};

static const struct lowering extensions[] = {
	{ "movzbl %ah,%ecx", "0f b6 cc", "t0 = extract8 rax 8:8; rcx = sum4 t0.u8*1" },
	{ "movzwl (%rdi),%eax", "0f b7 07", "rax = load2 [rdi]" },
	{ "movsbl (%rdi),%eax", "0f be 07", "t0 = load1 [rdi] signed; rax = sum4 t0" },
	{ "movslq (%rdi,%rax,4),%rdx", "48 63 14 87", "rdx = load4 [rdi+rax*4] signed" },
	{ "movslq %esi,%rsi", "48 63 f6", "rsi = sum8 rsi.s32*1" },
	{ "cltq", "48 98", "rax = sum8 rax.s32*1" },
	{ "cqto", "48 99", "rdx = extract8 rax 63:1 signed" },
};

static const struct lowering arithmetic[] = {
	{ "lea 8(%rdi,%rsi,8),%rax", "48 8d 44 f7 08", "rax = sum8 rdi+rsi*8+0x8" },
	{ "lea -1(%rdi),%eax", "8d 47 ff", "rax = sum4 rdi-0x1" },
	{ "lea 0x10(%rip),%rdi", "48 8d 3d 10 00 00 00", "rdi = sum8 @0x401017" },
	{ "lea 4(%edi),%rax", "67 48 8d 47 04", "rax = sum4 rdi+0x4" },
	{ "lea %fs:8(%rdi),%rax", "64 48 8d 47 08", "rax = sum8 rdi+0x8" },
	{ "lea of a register", "8d c0", "invalid" },
	{ "add $0x18,%rdi", "48 83 c7 18", "rdi = sum8 rdi+0x18; flags" },
	{ "sub $-0x80,%rsp", "48 83 ec 80", "rsp = sum8 rsp+0x80; flags" },
	{ "add %rsi,%rdi", "48 01 f7", "rdi = sum8 rdi+rsi*1; flags" },
	{ "add %rax,%rax", "48 01 c0", "rax = sum8 rax*2; flags" },
	{ "sub 8(%rdi),%rax", "48 2b 47 08", "t0 = load8 [rdi+0x8]; rax = sum8 rax+t0*-1; flags" },
	{ "sub %eax,%eax", "29 c0", "rax = sum4 0; flags" },
	{ "add %ah,%bh", "00 e7",
	  "t1 = extract8 rbx 8:8; t0 = extract8 rax 8:8; t1 = sum1 t1+t0*1; "
	  "rbx = insert8 rbx t1 8:8; flags" },
	{ "addq $1,(%rdi)", "48 83 07 01", "update8 [rdi]; flags" },
	{ "inc %rcx", "48 ff c1", "rcx = sum8 rcx+0x1; flags" },
	{ "dec %al", "fe c8", "t1 = sum1 rax-0x1; rax = insert8 rax t1 0:8; flags" },
	{ "lock decl (%rdi)", "f0 ff 0f", "update4 [rdi]; flags" },
	{ "neg %rax", "48 f7 d8", "rax = sum8 rax*-1; flags" },
	{ "negl (%rdi)", "f7 1f", "update4 [rdi]; flags" },
	{ "imul $24,%rsi,%rax", "48 6b c6 18", "rax = sum8 rsi*24; flags" },
	{ "imul 8(%rdi),%rax", "48 0f af 47 08",
	  "t0 = load8 [rdi+0x8]; rax = multiply8 rax t0*1; flags" },
	{ "imul %rsi", "48 f7 ee", "clobber rax rdx; flags" },
	{ "divl 4(%rdi)", "f7 77 04", "load4 [rdi+0x4]; clobber rax rdx; flags" },
	{ "adc %rsi,%rdi", "48 11 f7", "clobber rdi; flags" },
	{ "clc", "f8", "flags" },
	{ "stc", "f9", "flags" },
	{ "shl $4,%rax", "48 c1 e0 04", "rax = sum8 rax*16; flags" },
	{ "shl $32,%rax", "48 c1 e0 20", "rax = insert8 0 rax 32:32; flags" },
	{ "shr %eax", "d1 e8", "rax = extract4 rax 1:31; flags" },
	{ "sar $3,%rdx", "48 c1 fa 03", "rdx = extract8 rdx 3:61 signed; flags" },
	{ "shr $9,%al", "c0 e8 09", "clobber rax; flags" },
	{ "shr $8,%al", "c0 e8 08", "clobber rax; flags" },
	{ "shl %cl,%rax", "48 d3 e0", "clobber rax; flags" },
	{ "shlq $2,(%rdi)", "48 c1 27 02", "update8 [rdi]; flags" },
};

static const struct lowering masks[] = {
	{ "and $-16,%rsp", "48 83 e4 f0", "rsp = and8 rsp -0x10; flags" },
	{ "and $0xfd,%al", "24 fd", "rax = and8 rax -0x3; flags" },
	{ "or $0x80,%ah", "80 cc 80", "rax = or8 rax 0x8000; flags" },
	{ "xor %eax,%eax", "31 c0", "rax = sum4 0; flags" },
	{ "xor 8(%rdi),%rax", "48 33 47 08", "t0 = load8 [rdi+0x8]; rax = xor8 rax t0; flags" },
	{ "and %sil,%dl", "40 20 f2", "t1 = and1 rdx rsi; rdx = insert8 rdx t1 0:8; flags" },
	{ "not %eax", "f7 d0", "rax = xor4 rax -0x1" },
	{ "andb $0xf1,2(%rdi)", "80 67 02 f1", "update1 [rdi+0x2] #0xe; flags" },
	{ "lock orl $0x100,(%rdi)", "f0 81 0f 00 01 00 00", "update4 [rdi] #0x100; flags" },
	{ "or %eax,(%rdi)", "09 07", "update4 [rdi]; flags" },
	{ "testb $4,1(%rdi)", "f6 47 01 04", "t1 = load1 [rdi+0x1]; and1 t1 0x4; flags" },
	{ "test $4,%ah", "f6 c4 04", "and2 rax 0x400; flags" },
	{ "test %rax,%rax", "48 85 c0", "compare8 rax 0; flags" },
	{ "test %eax,(%rdi)", "85 07", "t1 = load4 [rdi]; and4 t1 rax; flags" },
	{ "cmp $5,%edi", "83 ff 05", "compare4 rdi 0x5; flags" },
	{ "cmpq $0,8(%rdi)", "48 83 7f 08 00", "t1 = load8 [rdi+0x8]; compare8 t1 0; flags" },
	{ "cmp (%rdi),%rsi", "48 3b 37", "t0 = load8 [rdi]; compare8 rsi t0; flags" },
	{ "bt $33,%rax", "48 0f ba e0 21", "and8 rax 0x200000000; flags" },
	{ "btl $3,(%rdi)", "0f ba 27 03", "t1 = load4 [rdi]; and4 t1 0x8; flags" },
	{ "lock btsq $40,(%rdi)", "f0 48 0f ba 2f 28", "update8 [rdi] #0x10000000000; flags" },
	{ "btr $3,%eax", "0f ba f0 03", "rax = and4 rax -0x9; flags" },
	{ "btcl $35,(%rdi)", "0f ba 3f 23", "update4 [rdi] #0x8; flags" },
	{ "bt %rsi,(%rdi)", "48 0f a3 37", "load8 [rdi]; flags" },
};

static const struct lowering atomics[] = {
	{ "xchg %rax,(%rdi)", "48 87 07", "rax = update8 [rdi] rax" },
	{ "xchg %al,(%rdi)", "86 07", "update1 [rdi]; clobber rax" },
	{ "lock xadd %ecx,4(%rdi)", "f0 0f c1 4f 04", "rcx = update4 [rdi+0x4]; flags" },
	{ "xadd %eax,%ecx", "0f c1 c1", "clobber rax rcx; flags" },
	{ "lock cmpxchg %rsi,(%rdi)", "f0 48 0f b1 37", "rax = update8 [rdi] rsi; flags" },
	{ "lock cmpxchg16b (%rdi)", "f0 48 0f c7 0f", "update16 [rdi]; clobber rax rdx; flags" },
};

static const struct lowering stack[] = {
	{ "push %rbp", "55", "store8 [rsp-0x8] rbp stack; rsp = sum8 rsp-0x8" },
	{ "push $-1", "6a ff", "store8 [rsp-0x8] #0xffffffffffffffff stack; rsp = sum8 rsp-0x8" },
	{ "push $5", "6a 05", "store8 [rsp-0x8] #0x5 stack; rsp = sum8 rsp-0x8" },
	{ "push 8(%rdi)", "ff 77 08",
	  "t0 = load8 [rdi+0x8]; store8 [rsp-0x8] t0 stack; rsp = sum8 rsp-0x8" },
	{ "push %fs", "0f a0", "store8 [rsp-0x8] stack; rsp = sum8 rsp-0x8" },
	{ "pushf", "9c", "store8 [rsp-0x8] stack; rsp = sum8 rsp-0x8" },
	{ "pop %r12", "41 5c", "r12 = load8 [rsp] stack; rsp = sum8 rsp+0x8" },
	{ "pop %rsp", "5c", "rsp = load8 [rsp] stack" },
	{ "pop %ax", "66 58", "load2 [rsp] stack; rsp = sum8 rsp+0x2; clobber rax" },
	{ "pop 8(%rsp)", "8f 44 24 08",
	  "t0 = load8 [rsp] stack; store8 [rsp+0x10] t0; rsp = sum8 rsp+0x8" },
	{ "pop (%rdi)", "8f 07", "t0 = load8 [rsp] stack; store8 [rdi] t0; rsp = sum8 rsp+0x8" },
	{ "popf", "9d", "load8 [rsp] stack; rsp = sum8 rsp+0x8; flags" },
	{ "leave", "c9", "rbp = load8 [rbp] stack; rsp = sum8 rbp+0x8" },
	{ "enter $0x20,$0", "c8 20 00 00",
	  "store8 [rsp-0x8] rbp stack; rbp = sum8 rsp-0x8; rsp = sum8 rsp-0x28" },
	{ "enter $0x20,$1", "c8 20 00 01", "store8 [rsp-0x8] rbp stack; clobber rbp rsp" },
};

static const struct lowering strings[] = {
	{ "movsq", "48 a5",
	  "t0 = load8 [rsi]; store8 [rdi] t0; rsi = sum8 rsi+0x8; rdi = sum8 rdi+0x8" },
	{ "rep movsb", "f3 a4",
	  "load1 [rsi] repeated; store1 [rdi] repeated; rsi = sum8 rsi+rcx*1; "
	  "rdi = sum8 rdi+rcx*1; rcx = sum8 0" },
	{ "rep stos %rax,(%rdi)", "f3 48 ab",
	  "store8 [rdi] rax repeated; rdi = sum8 rdi+rcx*8; rcx = sum8 0" },
	{ "stos %eax,(%rdi)", "ab", "store4 [rdi] rax; rdi = sum8 rdi+0x4" },
	{ "lods (%rsi),%rax", "48 ad", "rax = load8 [rsi]; rsi = sum8 rsi+0x8" },
	{ "lods (%rsi),%eax", "ad", "rax = load4 [rsi]; rsi = sum8 rsi+0x4" },
	{ "lods (%rsi),%al", "ac", "load1 [rsi]; rsi = sum8 rsi+0x1; clobber rax" },
	{ "repz cmpsb", "f3 a6",
	  "load1 [rsi] repeated; load1 [rdi] repeated; clobber rcx rsi rdi; flags" },
	{ "repnz scasb", "f2 ae", "load1 [rdi] repeated; clobber rcx rdi; flags" },
	{ "rep outsb", "f3 6e", "load1 [rsi] repeated; rsi = sum8 rsi+rcx*1; rcx = sum8 0" },
	{ "addr32 stosb", "67 aa", "store1 [rdi] rax; clobber rdi" },
	{ "xlat", "d7", "load1 [rbx+rax.u8*1]; clobber rax" },
};

static const struct lowering vectors[] = {
	{ "movups 0x10(%rdi),%xmm1", "0f 10 4f 10", "xmm1 = load16 [rdi+0x10] vector" },
	{ "vmovdqu %ymm2,(%rdi)", "c5 fe 7f 17", "store32 [rdi] xmm2 vector" },
	{ "vmovdqu64 (%rdi),%zmm17", "62 e1 fe 48 6f 0f", "xmm17 = load64 [rdi] vector" },
	{ "vmovdqu64 (%rdi),%zmm31", "62 61 fe 48 6f 3f", "xmm31 = load64 [rdi] vector" },
	{ "vmovdqu8 (%rdi),%zmm1{%k1}", "62 f1 7f 49 6f 0f",
	  "load64 [rdi] vector conditional; clobber xmm1" },
	{ "vmovdqu32 %zmm1,(%rdi){%k1}", "62 f1 7e 49 7f 0f", "store64 [rdi] vector conditional" },
	{ "movaps %xmm1,%xmm15", "44 0f 28 f9", "xmm15 = sum16 xmm1" },
	{ "movq %rax,%xmm0", "66 48 0f 6e c0", "xmm0 = sum8 rax" },
	{ "movd %xmm0,%eax", "66 0f 7e c0", "rax = sum4 xmm0" },
	{ "movq (%rdi),%xmm0", "f3 0f 7e 07", "xmm0 = load8 [rdi] vector" },
	{ "movq (%rdi),%mm0", "0f 6f 07", "load8 [rdi] vector" },
	{ "movq %mm0,%rax", "48 0f 7e c0", "clobber rax" },
	{ "movsd 8(%rdi),%xmm0", "f2 0f 10 47 08", "xmm0 = load8 [rdi+0x8] float" },
	{ "movss %xmm0,(%rdi)", "f3 0f 11 07", "store4 [rdi] xmm0 float" },
	{ "movsd %xmm1,%xmm0", "f2 0f 10 c1", "clobber xmm0" },
	{ "movlps %xmm0,(%rdi)", "0f 13 07", "store8 [rdi] xmm0 vector" },
	{ "movlpd (%rdi),%xmm0", "66 0f 12 07", "load8 [rdi] vector; clobber xmm0" },
	{ "movhps (%rdi),%xmm0", "0f 16 07", "load8 [rdi] vector; clobber xmm0" },
	{ "movddup (%rdi),%xmm0", "f2 0f 12 07", "load8 [rdi] vector; clobber xmm0" },
	{ "extractps $1,%xmm0,(%rdi)", "66 0f 3a 17 07 01", "store4 [rdi] vector" },
	{ "vbroadcastsd (%rdi),%ymm0", "c4 e2 7d 19 07", "load8 [rdi] vector; clobber xmm0" },
	{ "addsd (%rdi),%xmm0", "f2 0f 58 07", "load8 [rdi] float; clobber xmm0" },
	{ "addpd (%rdi),%xmm0", "66 0f 58 07", "load16 [rdi] vector; clobber xmm0" },
	{ "cvtsi2sdl (%rdi),%xmm0", "f2 0f 2a 07", "load4 [rdi]; clobber xmm0" },
	{ "pinsrq $1,(%rdi),%xmm0", "66 48 0f 3a 22 07 01", "load8 [rdi] vector; clobber xmm0" },
	{ "pxor %xmm0,%xmm0", "66 0f ef c0", "xmm0 = sum16 0" },
	{ "vpxor %xmm1,%xmm1,%xmm0", "c5 f1 ef c1", "xmm0 = sum16 0" },
	{ "pxor %xmm1,%xmm0", "66 0f ef c1", "clobber xmm0" },
	{ "pxor %mm0,%mm0", "0f ef c0", "" },
	{ "vpgatherdd %ymm2,8(%rdi,%ymm1,4),%ymm0", "c4 e2 6d 90 44 8f 08",
	  "load4 [rdi+xmm1*4+0x8] vector conditional; clobber xmm0 xmm2" },
	{ "vmaskmovps %ymm0,%ymm1,(%rdi)", "c4 e2 75 2e 07", "store32 [rdi] vector conditional" },
	{ "vzeroupper", "c5 f8 77", "" },
	{ "vzeroall", "c5 fc 77", "clobber xmm0..xmm15 xmm16..xmm31" },
	{ "fldt (%rdi)", "db 2f", "load10 [rdi] float" },
	{ "fistpl (%rdi)", "db 1f", "store4 [rdi]" },
	{ "xsave (%rdi)", "0f ae 27", "update0 [rdi]" },
	{ "fxrstor (%rdi)", "0f ae 0f", "load512 [rdi]; clobber xmm0..xmm15 xmm16..xmm31" },
};

static const struct lowering control[] = {
	{ "jmp .+0x20", "eb 1e", "jump 0x401020" },
	{ "je .+0x20", "74 1e", "branch equal 0x401020" },
	{ "jne .-0x20", "75 de", "branch not-equal 0x400fe0" },
	{ "jb .+0x20", "72 1e", "branch below 0x401020" },
	{ "jbe .+0x20", "76 1e", "branch below-or-equal 0x401020" },
	{ "ja .+0x20", "77 1e", "branch above 0x401020" },
	{ "jae .+0x20", "73 1e", "branch above-or-equal 0x401020" },
	{ "jl .+0x20", "7c 1e", "branch 0x401020" },
	{ "loop .+0x20", "e2 1e", "branch 0x401020; clobber rcx" },
	{ "xbegin .+0x20", "c7 f8 1a 00 00 00", "branch 0x401020; clobber rax" },
	{ "xbegin .-0x402000", "c7 f8 fa df bf ff", "branch 0xfffffffffffff000; clobber rax" },
	{ "xend", "0f 01 d5", "" },
	{ "call .+0x20", "e8 1b 00 00 00", "call 0x401020" },
	{ "call *%rax", "ff d0", "call rax" },
	{ "call *0x18(%rax)", "ff 50 18", "t0 = load8 [rax+0x18]; call t0" },
	{ "notrack jmp *0x2000(,%rax,8)", "3e ff 24 c5 00 20 00 00",
	  "t0 = load8 [rax*8+0x2000]; jump t0" },
	{ "ljmp *(%rax)", "ff 28", "t0 = load6 [rax]; stop t0" },
	{ "ret", "c3", "return" },
	{ "lret", "cb", "stop" },
	{ "iretq", "48 cf", "stop; flags" },
	{ "sysretq", "48 0f 07", "stop; flags" },
	{ "ud2", "0f 0b", "trap" },
	{ "ud1 4(%eax),%eax", "67 0f b9 40 04", "trap" },
	{ "int3", "cc", "trap; nop" },
	{ "hlt", "f4", "" },
	{ "syscall", "0f 05", "clobber rax rcx r11; flags" },
	{ "cpuid", "0f a2", "clobber rax rdx rcx rbx" },
	{ "vmcall", "0f 01 c1", "clobber rax..rbp r8..r15; flags" },
};

static const struct lowering no_data[] = {
	{ "nop", "90", "nop" },
	{ "nopw 0(%rax,%rax,1)", "66 0f 1f 04 00", "nop" },
	{ "endbr64", "f3 0f 1e fa", "" },
	{ "prefetcht0 (%rdi)", "0f 18 0f", "" },
	{ "clflush (%rdi)", "0f ae 3f", "" },
	{ "clwb (%rdi)", "66 0f ae 37", "" },
	{ "invlpg (%rdi)", "0f 01 3f", "" },
	{ "bndldx (%rdi),%bnd0", "0f 1a 07", "" },
	{ "clzero", "0f 01 fc", "store64 [rax]" },
	{ "enqcmds (%rsi),%rdi", "f3 0f 38 f8 3e", "load64 [rsi]; store64 [rdi]; flags" },
	{ "push %es", "06", "invalid" },
	{ "cut short", "48 8b", "invalid" },
};

static const struct lowering only_32_bit[] = {
	{ "mov 0x8c73448,%eax", "a1 48 34 c7 08", "eax = load4 [0x8c73448]" },
	{ "mov %eax,0xc0001000", "a3 00 10 00 c0", "store4 [-0x3ffff000] eax" },
	{ "mov %esi,4(%edi,%ebp,2)", "89 74 6f 04", "store4 [edi+ebp*2+0x4] esi" },
	{ "mov %gs:0x14,%ecx", "65 8b 0d 14 00 00 00", "ecx = load4 [thread+0x14]" },
	{ "mov %fs:0x1000,%edx", "64 8b 15 00 10 00 00", "edx = load4 [percpu+0x1000]" },
	{ "mov (%bx,%si),%eax", "67 8b 00", "eax = load4 [other+ebx+esi*1]" },
	{ "movsbl (%eax),%ebx", "0f be 18", "ebx = load1 [eax] signed" },
	{ "movsd (%eax),%xmm7", "f2 0f 10 38", "xmm7 = load8 [eax] float" },
	{ "push 4(%ebx)", "ff 73 04",
	  "t0 = load4 [ebx+0x4]; store4 [esp-0x4] t0 stack; esp = sum4 esp-0x4" },
	{ "pusha", "60", "store32 [esp-0x20] stack; esp = sum4 esp-0x20" },
	{ "popa", "61",
	  "load32 [esp] stack; esp = sum4 esp+0x20; clobber eax ecx edx ebx ebp esi edi" },
	{ "leave", "c9", "ebp = load4 [ebp] stack; esp = sum4 ebp+0x4" },
	{ "enter $0x20,$0", "c8 20 00 00",
	  "store4 [esp-0x4] ebp stack; ebp = sum4 esp-0x4; esp = sum4 esp-0x24" },
	{ "rep movsl", "f3 a5",
	  "load4 [esi] repeated; store4 [edi] repeated; esi = sum4 esi+ecx*4; "
	  "edi = sum4 edi+ecx*4; ecx = sum4 0" },
	{ "mov %esi,%esi", "89 f6", "nop" },
	{ "lea 0(%esi),%esi", "8d 36", "nop" },
	{ "lea 4(%esi),%esi", "8d 76 04", "esi = sum4 esi+0x4" },
	{ "call .+5; pop %ebx", "e8 00 00 00 00 5b",
	  "t0 = sum4 @0x401005; store4 [esp-0x4] t0 stack; esp = sum4 esp-0x4; length 5" },
	{ "call .+5; ret", "e8 00 00 00 00 c3", "call 0x401005; length 5" },
	{ "call .+5", "e8 00 00 00 00", "call 0x401005" },
	{ "call *0x804c000", "ff 15 00 c0 04 08", "t0 = load4 [0x804c000]; call t0" },
	{ "jmp .-0x402000", "e9 fb df bf ff", "jump 0xfffff000" },
	{ "ljmp $8,$0x1000", "ea 00 10 00 00 08 00", "stop" },
	{ "ret $4", "c2 04 00", "return; pops 4" },
	{ "int $0x80", "cd 80", "clobber eax" },
	{ "sysenter", "0f 34", "clobber eax ecx edx" },
	{ "vzeroall", "c5 fc 77", "clobber xmm0..xmm7" },
};

LOWERING_TEST(moves, "x86_64")
LOWERING_TEST(extensions, "x86_64")
LOWERING_TEST(arithmetic, "x86_64")
LOWERING_TEST(masks, "x86_64")
LOWERING_TEST(atomics, "x86_64")
LOWERING_TEST(stack, "x86_64")
LOWERING_TEST(strings, "x86_64")
LOWERING_TEST(vectors, "x86_64")
LOWERING_TEST(control, "x86_64")
LOWERING_TEST(no_data, "x86_64")
LOWERING_TEST(only_32_bit, "i386")

START_TEST(direction_flag_is_carried)
{
	static const struct lowering run[] = {
		{ "std", "fd", "" },
		{ "stosl", "ab", "store4 [rdi] rax; rdi = sum8 rdi-0x4" },
		{ "cld", "fc", "" },
		{ "stosl", "ab", "store4 [rdi] rax; rdi = sum8 rdi+0x4" },
	};
	struct decoder_state state = {};

	for (size_t i = 0; i < ARRAY_SIZE(run); i++)
		assert_lowering("x86_64", &state, &run[i]);
}
END_TEST

START_TEST(a_pop_past_the_end_does_not_make_a_call_a_push)
{
	const uint8_t code[] = { 0xe8, 0, 0, 0, 0, 0x5b };
	char text[LOWERING_TEXT_SIZE];

	describe_lowering(arch_by_name("i386"), &(struct decoder_state){}, code, sizeof(code) - 1,
			  LOWERING_PC, text);
	ck_assert_str_eq(text, "call 0x401005");
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, lowers_moves);
	tcase_add_test(tcase, lowers_extensions);
	tcase_add_test(tcase, lowers_arithmetic);
	tcase_add_test(tcase, lowers_masks);
	tcase_add_test(tcase, lowers_atomics);
	tcase_add_test(tcase, lowers_stack);
	tcase_add_test(tcase, lowers_strings);
	tcase_add_test(tcase, lowers_vectors);
	tcase_add_test(tcase, lowers_control);
	tcase_add_test(tcase, lowers_no_data);
	tcase_add_test(tcase, lowers_only_32_bit);
	tcase_add_test(tcase, direction_flag_is_carried);
	tcase_add_test(tcase, a_pop_past_the_end_does_not_make_a_call_a_push);
}

#else

START_TEST(is_left_out)
{
	ck_assert_ptr_null(arch_by_name("x86_64")->code);
	ck_assert_ptr_null(arch_by_name("i386")->code);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, is_left_out);
	unit_skip("built without the x86 decoder");
}

#endif
