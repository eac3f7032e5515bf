// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * usage: crosscheck ARCH OBJDUMP FILE...
 *
 * Decodes every instruction that objdump lists in the files, and fails if a length, an access, a
 * target or a written register disagrees with its text. Shows the first of each kind of difference.
 * On arm64, objdump takes the addresses in a relocatable file from its relocations: link it first.
 */
#include "cases/decoders/crosscheck.h"

#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "util/macros.h"

/* GLib spells the attribute out in its own macros. */
#undef cleanup

struct check {
	const struct arch *arch;
	expect_fn *expect;
	struct decoder_state state;
	GHashTable *shown;
	size_t instructions, accesses, differences;
};

static bool same_address(const struct arch *arch, const struct sum *ours, const struct sum *theirs)
{
	if (ours->index != REG_NONE &&
	    (ours->scale != theirs->scale || ours->index_bits != theirs->index_bits ||
	     ours->index_signed != theirs->index_signed))
		return false;
	return ours->base == theirs->base && ours->index == theirs->index &&
	       ours->special == theirs->special && ours->pc_relative == theirs->pc_relative &&
	       !(((uint64_t)ours->disp ^ (uint64_t)theirs->disp) & low_bits(arch->word_size * 8));
}

static const char *access_difference(const struct arch *arch, const struct op *op,
				     const struct expected_access *expected)
{
	if (op->kind != expected->kind)
		return "direction";
	if (expected->size != ANY_SIZE && op->size != expected->size)
		return "size";
	if (expected->has_address && !same_address(arch, &op->sum, &expected->address))
		return "address";
	return NULL;
}

static const char *ops_difference(const struct arch *arch, const struct insn *insn,
				  const struct expectation *expected)
{
	const char *difference = NULL;
	unsigned int count = 0;

	for (const struct op *op = insn->ops; op < insn->ops + insn->op_count; op++) {
		if (op->dst < REG_LIMIT && !regset_has(&insn->written, op->dst))
			return "destination not written";
		if (expected->has_constant &&
		    (((uint64_t)op->sum.disp ^ expected->constant) & low_bits(op->size * 8)))
			return "constant";
		if (op->kind < OP_LOAD || (op->stack_op && !expected->with_stack))
			continue;
		if (count == expected->access_count)
			return "extra access";
		difference = access_difference(arch, op, &expected->accesses[count++]);
		if (difference)
			return difference;
	}
	return count < expected->access_count ? "missed access" : NULL;
}

static const char *difference_in(const struct arch *arch, struct decoder_state *state,
				 const struct listed *listed, const struct expectation *expected)
{
	struct insn insn;

	state->mode = expected->mode;
	if (!arch->code->decode(state, listed->bytes, listed->length, listed->address, &insn))
		return expected->may_refuse ? NULL : "not decoded";
	if (insn.length != listed->length)
		return "length";
	if (insn.predicate != expected->predicate)
		return "condition";
	if (insn.target != (expected->has_target ? expected->target : 0))
		return "target";
	for (size_t i = 0; !insn.is_nop && i < ARRAY_SIZE(insn.written.bits); i++)
		if (expected->written.bits[i] & ~insn.written.bits[i])
			return "missed write";
	return ops_difference(arch, &insn, expected);
}

static void show(const struct listed *listed, const char *difference)
{
	printf("%s at %" PRIx64 ": %s (", difference, listed->address, listed->text);
	for (unsigned int i = 0; i < listed->length; i++)
		printf("%02x", listed->bytes[i]);
	puts(")");
}

static void check_instruction(const struct listed *line, void *context)
{
	struct expectation expected = {};
	struct listed listed = *line;
	struct check *check = context;
	const char *difference;

	if (!check->expect(check->arch, &listed, &expected)) {
		check->state.carry = 0;
		return;
	}
	check->instructions++;
	check->accesses += expected.access_count;
	difference = difference_in(check->arch, &check->state, &listed, &expected);
	if (!difference || expected.unspecified)
		return;
	check->differences++;
	if (g_hash_table_add(check->shown, g_strconcat(difference, listed.mnemonic, NULL)))
		show(&listed, difference);
}

static expect_fn *text_reader(const struct arch *arch)
{
	switch (arch->machine) {
	case EM_ARM:
		return expect_arm;
	case EM_AARCH64:
		return expect_arm64;
	case EM_PPC64:
		return expect_ppc64;
	case EM_RISCV:
		return expect_riscv64;
	case EM_S390:
		return expect_s390;
	default:
		return expect_x86;
	}
}

static bool check_file(const struct arch *arch, const char *objdump, const char *path)
{
	g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct check check = { .arch = arch, .expect = text_reader(arch), .shown = shown };
	struct listing listing = { .objdump = objdump,
				   .path = path,
				   .machine = arch->machine,
				   .is_x86 = check.expect == expect_x86 };
	g_autoptr(GError) error = NULL;

	if (!listing_read(&listing, check_instruction, &check, &error)) {
		fprintf(stderr, "crosscheck: %s\n", error->message);
		return false;
	}
	printf("%s: %zu instructions, %zu accesses, %zu differences\n", path, check.instructions,
	       check.accesses, check.differences);
	return check.accesses && !check.differences;
}

int main(int argc, char **argv)
{
	const struct arch *arch = argc > 3 ? arch_by_name(argv[1]) : NULL;
	bool ok = true;

	if (!arch || !arch->code) {
		fputs("usage: crosscheck ARCH OBJDUMP FILE...\n", stderr);
		return 2;
	}
	for (int i = 3; i < argc; i++)
		ok &= check_file(arch, argv[2], argv[i]);
	return !ok;
}
