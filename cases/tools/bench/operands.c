// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Picks the memory operands from objdump's listing, and caches them: a kernel takes a minute. */
#include "cases/tools/bench/operands.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

/* Part of a cache entry's name. Raise it when the rules below change. */
#define RULES_VERSION 1

/* Whether an instruction has a memory operand that counts; it then sets @operand->on_stack. */
typedef bool syntax_fn(const struct listed *insn, struct operand *operand);

static bool is_stack_based(const char *operand)
{
	const char *bracket = strchr(operand, '[');

	return bracket && is_one_of(bracket + 1, "rsp* esp* sp* x29*");
}

/* arm64 writes the address of a literal without brackets. */
static bool loads_literal(const struct listed *insn)
{
	return is_one_of(insn->mnemonic, "ldr ldrsw") && !strchr(insn->text, '[');
}

static bool in_brackets(const struct listed *insn, struct operand *operand)
{
	bool found = loads_literal(insn);

	for (unsigned int i = 0; i < insn->operand_count; i++) {
		found |= is_address_operand(insn->operands[i]);
		operand->on_stack |= is_stack_based(insn->operands[i]);
	}
	return found &&
	       !is_one_of(insn->mnemonic, "nop* prefetch* prf* rprfm lea push* pop popw j* call*");
}

/* Only the mnemonic shows that "r9,r10" is an address. */
static bool ppc64_operand(const struct listed *insn, struct operand *operand)
{
	const char *address = insn->operands[1];

	operand->on_stack = is_one_of(strchr(address, '(') ?: address, "(r1) r1");
	return is_one_of(insn->mnemonic, "l* st* pl* pst* dcbz*") &&
	       !is_one_of(insn->mnemonic, "li lis lnia lvsl lvsr lwsync lxvkq stop pli pla");
}

/* s0 is a frame pointer only in some code, so it counts as any other base. */
static bool riscv_operand(const struct listed *insn, struct operand *operand)
{
	const char *base = strchr(insn->text, '(');

	operand->on_stack = base && is_one_of(base, "(sp)*");
	return base && !is_one_of(insn->mnemonic, "j* prefetch* cbo.clean cbo.flush cbo.inval");
}

/* An address without a register reads like a number, so only the opcode shows it. */
static bool s390_is_absolute(const struct listed *insn)
{
	uint8_t opcode = insn->bytes[0];

	return (opcode >= 0x40 && opcode < 0x80) || (opcode >= 0x90 && opcode < 0x9c) ||
	       (opcode >= 0xd0 && opcode <= 0xe5);
}

/*
 * Shifts and branches write their counts and targets as addresses. An instruction with two operands
 * is on the stack if both are.
 */
static bool s390_operand(const struct listed *insn, struct operand *operand)
{
	bool is_relative_long = insn->bytes[0] == 0xc4 || insn->bytes[0] == 0xc6;
	unsigned int addresses = 0, on_stack = 0;

	for (unsigned int i = 0; i < insn->operand_count; i++) {
		addresses += !!strchr(insn->operands[i], '(');
		on_stack += !!strstr(insn->operands[i], "%r15") && strchr(insn->operands[i], '(');
	}
	operand->on_stack = on_stack && on_stack == addresses;
	return (addresses || is_relative_long || s390_is_absolute(insn)) &&
	       !is_one_of(
		       insn->mnemonic,
		       ".* la lay lae laey lra* sla* sld* sll* sra* srd* srl* srnm* rll* b* nop pfd* "
		       "ex exrl crb* cgrb* clrb* clgrb* cib* cgib* clib* clgib* tc* tdc* tdg* mc diag sigp "
		       "siga spka sacf ecag lcbb vlgv* vlvg* ves* verll*");
}

/* A load or store multiple has no brackets. A load of the pc is a branch, as tbb and tbh are. */
static bool arm_operand(const struct listed *insn, struct operand *operand)
{
	const char *first = insn->operands[0];

	if (!is_one_of(insn->mnemonic, "ldm* stm* vldm* vstm* fldm* fstm*"))
		return in_brackets(insn, operand) && !is_one_of(insn->mnemonic, "pld* pli* tb*") &&
		       !is_one_of(first, "pc");
	operand->on_stack = is_one_of(first, "sp sp!");
	return !is_one_of(first, "sp!");
}

static syntax_fn *syntax_of(uint16_t machine)
{
	switch (machine) {
	case EM_ARM:
		return arm_operand;
	case EM_PPC64:
		return ppc64_operand;
	case EM_RISCV:
		return riscv_operand;
	case EM_S390:
		return s390_operand;
	default:
		return in_brackets;
	}
}

struct collector {
	syntax_fn *has_operand;
	GArray *operands;
};

static void add_operand(const struct listed *insn, void *context)
{
	struct operand operand = { .address = insn->address };
	struct collector *collector = context;

	if (collector->has_operand(insn, &operand))
		g_array_append_val(collector->operands, operand);
}

static char *cache_entry(const char *path, const char *cache)
{
	g_autofree char *absolute = g_canonicalize_filename(path, NULL);
	g_autofree char *identity = NULL, *digest = NULL;
	struct stat file = {};

	stat(path, &file); /* objdump reports a missing file */
	identity = g_strdup_printf("%d %s %jd %jd.%ld", RULES_VERSION, absolute,
				   (intmax_t)file.st_size, (intmax_t)file.st_mtim.tv_sec,
				   file.st_mtim.tv_nsec);
	digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, identity, -1);
	return g_build_filename(cache, digest, NULL);
}

GArray *list_operands(const struct listing *listing, const char *cache, GError **error)
{
	g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(struct operand));
	g_autofree char *entry = cache_entry(listing->path, cache), *cached = NULL;
	struct collector collector = { syntax_of(listing->machine), operands };
	gsize size;

	if (g_file_get_contents(entry, &cached, &size, NULL))
		return g_array_append_vals(g_steal_pointer(&operands), cached,
					   size / sizeof(struct operand));
	if (!listing_read(listing, add_operand, &collector, error))
		return NULL;
	if (!operands->len) {
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s: no memory operand in %s",
			    listing->path, listing->section);
		return NULL;
	}
	g_mkdir_with_parents(cache, 0777); /* a failure shows in the write */
	if (!g_file_set_contents(entry, operands->data,
				 (gssize)(operands->len * sizeof(struct operand)), error))
		return NULL;
	return g_steal_pointer(&operands);
}

GString *operands_as_text(const GArray *operands)
{
	GString *text = g_string_new(NULL);

	for (guint i = 0; i < operands->len; i++)
		g_string_append_printf(text, "0x%" PRIx64 "\n",
				       g_array_index(operands, struct operand, i).address);
	return text;
}

static int by_address(const void *left, const void *right)
{
	const struct operand *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address);
}

gssize find_operand(GArray *operands, uint64_t address)
{
	struct operand key = { .address = address };
	guint position;

	return g_array_binary_search(operands, &key, by_address, &position) ? (gssize)position : -1;
}
