// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Writes a decoded instruction as text, and compares it with what a test expects. */
#include "cases/unit/support/lowering.h"

#include <check.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "util/bytes.h"
#include "util/macros.h"

struct printer {
	const struct arch *arch;
	FILE *out;
};

static const char *reg_name(const struct printer *printer, reg_t reg)
{
	const struct arch_reg *known = arch_reg_by_dwarf(printer->arch, reg);
	static char number[sizeof("dwarf255")];

	if (reg >= REG_LIMIT)
		return reg == REG_NONE ? "0" : reg == REG_TEMP0 ? "t0" : "t1";
	snprintf(number, sizeof(number), "dwarf%u", reg);
	return known ? known->name : number;
}

static void start_part(const struct printer *printer, const char *text)
{
	fprintf(printer->out, "%s%s", ftell(printer->out) ? "; " : "", text);
}

static void print_sum(const struct printer *printer, const struct sum *sum)
{
	static const char *const bases[] = { "",	  "thread",	    "percpu", "task",
					     "cpu-block", "thread-or-task", "other" };
	FILE *out = printer->out;
	long start = ftell(out);

	fputs(bases[sum->special], out);
	if (sum->base != REG_NONE)
		fprintf(out, "%s%s", ftell(out) > start ? "+" : "", reg_name(printer, sum->base));
	if (sum->index != REG_NONE) {
		fprintf(out, "%s%s", ftell(out) > start ? "+" : "", reg_name(printer, sum->index));
		if (sum->index_bits)
			fprintf(out, ".%c%u", sum->index_signed ? 's' : 'u', sum->index_bits);
		fprintf(out, "*%" PRId32, sum->scale);
	} else if (sum->scale) {
		fputs("(a scale without an index)", out);
	}
	if (sum->disp < 0)
		fprintf(out, "-%#" PRIx64, -(uint64_t)sum->disp);
	else if (sum->disp || ftell(out) == start)
		fprintf(out, "%s%s%#" PRIx64, ftell(out) > start ? "+" : "",
			sum->pc_relative ? "@" : "", (uint64_t)sum->disp);
}

static void print_operands(const struct printer *printer, const struct op *op)
{
	bool is_access = op->kind >= OP_LOAD;
	FILE *out = printer->out;

	if (!is_access && op->kind != OP_SUM)
		fprintf(out, " %s", reg_name(printer, op->src));
	if (op->kind == OP_ROTATE) {
		fprintf(out, " %u", op->field_shift);
	} else if (op->kind != OP_EXTRACT) {
		fputs(is_access ? " [" : " ", out);
		print_sum(printer, &op->sum);
		fputs(is_access ? "]" : "", out);
	}
	if (is_access && op->src != REG_NONE)
		fprintf(out, " %s", reg_name(printer, op->src));
	if (op->has_imm)
		fprintf(out, " #%#" PRIx64, op->imm);
	if (op->kind == OP_EXTRACT || op->kind == OP_INSERT)
		fprintf(out, " %u:%u", op->field_shift, op->field_bits);
}

static void print_op(const struct printer *printer, const struct op *op)
{
	static const char *const kinds[] = {
		[OP_SUM] = "sum",	  [OP_ROTATE] = "rotate", [OP_MULTIPLY] = "multiply",
		[OP_AND] = "and",	  [OP_OR] = "or",	  [OP_XOR] = "xor",
		[OP_EXTRACT] = "extract", [OP_INSERT] = "insert", [OP_SELECT] = "select",
		[OP_COMPARE] = "compare", [OP_LOAD] = "load",	  [OP_STORE] = "store",
		[OP_UPDATE] = "update",
	};
	static const char *const classes[] = { "", " float", " vector" };

	start_part(printer, "");
	if (op->dst != REG_NONE)
		fprintf(printer->out, "%s = ", reg_name(printer, op->dst));
	fprintf(printer->out, "%s%u", kinds[op->kind], op->size);
	print_operands(printer, op);
	fprintf(printer->out, "%s%s%s%s%s", classes[op->reg_class], op->is_signed ? " signed" : "",
		op->conditional ? " conditional" : "", op->repeated ? " repeated" : "",
		op->stack_op ? " stack" : "");
}

static void print_flow(const struct printer *printer, const struct insn *insn)
{
	static const char *const flows[] = {
		"", "jump", "branch", "call", "return", "trap", "stop"
	};
	static const char *const conditions[] = {
		"",	  " equal",	     " not-equal", " sign",
		" below", " below-or-equal", " above",	   " above-or-equal",
	};

	if (insn->flow != FLOW_NEXT)
		start_part(printer, flows[insn->flow]);
	if (insn->zero_test != REG_NONE)
		fprintf(printer->out, " %s", reg_name(printer, insn->zero_test));
	fputs(conditions[insn->condition], printer->out);
	if (insn->target)
		fprintf(printer->out, " %#" PRIx64, insn->target);
	if (insn->target_reg != REG_NONE)
		fprintf(printer->out, " %s", reg_name(printer, insn->target_reg));
}

/* The registers that are written and that no operation defines; a run of them as a range. */
static void print_clobbers(const struct printer *printer, const struct insn *insn)
{
	struct regset rest = insn->written;
	bool first = true;

	for (const struct op *op = insn->ops; op < insn->ops + insn->op_count; op++) {
		if (op->dst >= REG_LIMIT)
			continue;
		if (!regset_has(&insn->written, op->dst))
			start_part(printer, "a destination is not counted as written");
		rest.bits[op->dst / 64] &= ~BIT_ULL(op->dst % 64);
	}
	for (unsigned int reg = 0; reg < REG_LIMIT; reg++) {
		unsigned int last = reg;

		if (!regset_has(&rest, reg))
			continue;
		if (first)
			start_part(printer, "clobber");
		first = false;
		fprintf(printer->out, " %s", reg_name(printer, reg));
		while (regset_has(&rest, last + 1))
			last++;
		if (last - reg > 3) {
			fprintf(printer->out, "..%s", reg_name(printer, last));
			reg = last;
		}
	}
}

static void print_insn(const struct printer *printer, const struct insn *insn)
{
	for (unsigned int i = 0; i < insn->op_count; i++)
		print_op(printer, &insn->ops[i]);
	print_flow(printer, insn);
	if (insn->pops)
		fprintf(printer->out, "; pops %u", insn->pops);
	print_clobbers(printer, insn);
	if (insn->integer_source)
		fprintf(printer->out, "; integer from %s", reg_name(printer, insn->integer_source));
	if (insn->integer_result)
		fprintf(printer->out, "; integer to %s", reg_name(printer, insn->integer_result));
	if (insn->writes_flags)
		start_part(printer, "flags");
	if (insn->is_nop)
		start_part(printer, "nop");
}

size_t parse_code(const char *code, uint8_t *bytes)
{
	size_t size = 0;
	char *end;

	for (; *code; code = end + (*end == ' ')) {
		uint64_t value = strtoull(code, &end, 16);
		unsigned int count = (unsigned int)(end - code) / 2;

		bytes_store(bytes + size, count, false, value);
		size += count;
	}
	return size;
}

unsigned int describe_lowering(const struct arch *arch, struct decoder_state *state,
			       const uint8_t *bytes, size_t size, uint64_t pc,
			       char text[LOWERING_TEXT_SIZE])
{
	struct printer printer = { arch, fmemopen(text, LOWERING_TEXT_SIZE, "w") };
	struct insn insn;
	bool valid;

	if (!printer.out)
		abort();
	*text = '\0';
	/* A decoder must set all that it reports, whatever was there. */
	memset(&insn, 0xa5, sizeof(insn));
	valid = arch->code->decode(state, bytes, size, pc, &insn);
	if (valid)
		print_insn(&printer, &insn);
	else
		fputs("invalid", printer.out);
	fclose(printer.out);
	return valid ? insn.length : 0;
}

void assert_lowering(const char *arch_name, struct decoder_state *state,
		     const struct lowering *lowering)
{
	char text[LOWERING_TEXT_SIZE];
	uint8_t bytes[16];
	size_t size = parse_code(lowering->code, bytes);
	unsigned int length =
		describe_lowering(arch_by_name(arch_name), state, bytes, size, LOWERING_PC, text);

	if (length && length != size)
		snprintf(text + strlen(text), sizeof(text) - strlen(text), "; length %u", length);
	ck_assert_msg(!strcmp(text, lowering->text), "%s: expected \"%s\", got \"%s\"",
		      lowering->assembly, lowering->text, text);
}
