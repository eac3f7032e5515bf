// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Assembles the programs of programs.h, and runs the stages of lib/code on them. */
#include "cases/unit/support/programs.h"

#include <ctype.h>

#define MAX_INSNS 80
#define FIRST_FLOAT_REGISTER 64

static struct program {
	struct insn insns[MAX_INSNS];
	char *cases[MAX_INSNS]; /* of a switch */
	unsigned int count;
	uint64_t here;
	uint8_t bytes[MAX_INSNS * PROGRAM_INSN_SIZE];
	struct arch_code abi;
	struct arch arch;
	struct section section;
	struct image image;
	struct kernel_edges edges;
	struct budget budget;
	struct code code;
} program;

static uint64_t pc_of(const char *number)
{
	return PROGRAM_START + strtoul(number, NULL, 0) * PROGRAM_INSN_SIZE;
}

static bool decode(struct decoder_state *state, const uint8_t *bytes, size_t size, uint64_t pc,
		   struct insn *insn)
{
	(void)state;
	(void)bytes;
	*insn = program.insns[insn_number(pc)];
	return size >= PROGRAM_INSN_SIZE;
}

static reg_t register_named(const char *name)
{
	reg_t number = (reg_t)strtoul(name + 1, NULL, 10);

	return number + (*name == 't' ? REG_TEMP0 : *name == 'd' ? FIRST_FLOAT_REGISTER : 0);
}

static struct sum sum_from(char *text)
{
	struct sum sum = { .base = REG_NONE, .index = REG_NONE };

	for (const char *term; (term = strsep(&text, "+"));) {
		const char *times = strchr(term, '*');

		if (strcmp(term, "thread") == 0) {
			sum.special = BASE_THREAD;
		} else if (times) {
			sum.index = register_named(term);
			sum.scale = (int32_t)strtol(times + 1, NULL, 0);
		} else if (isalpha(*term)) {
			sum.base = register_named(term);
		} else {
			sum.disp = strtol(term, NULL, 0);
		}
	}
	return sum;
}

static char *next_word(char **text)
{
	if (!*text)
		ck_abort_msg("an instruction ends too early");
	return strsep(text, " ");
}

static bool read_op(struct insn *insn, const char *word, char **text)
{
	static const char *const kinds[] = {
		[OP_SUM] = "sum",	  [OP_MULTIPLY] = "multiply", [OP_AND] = "and",
		[OP_EXTRACT] = "extract", [OP_COMPARE] = "compare",   [OP_LOAD] = "load",
		[OP_STORE] = "store",
	};
	struct op op = { .dst = REG_NONE, .src = REG_NONE };
	char *operand;

	if (*text && **text == '=') {
		op.dst = register_named(word);
		next_word(text);
		word = next_word(text);
	}
	while (!kinds[op.kind] || strncmp(word, kinds[op.kind], strlen(kinds[op.kind])) != 0)
		if (++op.kind == ARRAY_SIZE(kinds))
			return false;
	op.size = (uint16_t)strtoul(word + strlen(kinds[op.kind]), NULL, 0) ?: 8;
	operand = next_word(text);
	if (strchr(operand, ',')) {
		op.src = register_named(operand);
		operand = next_word(text);
	}
	op.sum = sum_from(operand);
	regset_add(&insn->written, op.dst);
	insn->writes_flags |= op.dst == REG_NONE && op.kind != OP_STORE;
	insn->ops[insn->op_count++] = op;
	return true;
}

static bool read_op_detail(struct op *op, const char *word, char **text)
{
	if (strcmp(word, "float") == 0 || strcmp(word, "vector") == 0) {
		op->reg_class = *word == 'f' ? CLASS_FLOAT : CLASS_VECTOR;
	} else if (strcmp(word, "stack") == 0) {
		op->stack_op = true;
	} else if (strcmp(word, "maybe") == 0) {
		op->conditional = true;
	} else if (strcmp(word, "field") == 0) {
		op->field_shift = (uint8_t)strtoul(next_word(text), NULL, 0);
		op->field_bits = (uint8_t)strtoul(next_word(text), NULL, 0);
	} else {
		return false;
	}
	return true;
}

static bool read_flow(struct insn *insn, const char *word, char **text)
{
	static const struct flow_name {
		const char *name;
		enum flow flow;
		enum condition condition;
	} flows[] = {
		{ "beq", FLOW_BRANCH, COND_EQUAL },	 { "bne", FLOW_BRANCH, COND_NOT_EQUAL },
		{ "bhi", FLOW_BRANCH, COND_ABOVE },	 { "cbz", FLOW_BRANCH, COND_EQUAL },
		{ "cbnz", FLOW_BRANCH, COND_NOT_EQUAL }, { "jump", FLOW_JUMP, COND_OTHER },
		{ "switch", FLOW_JUMP, COND_OTHER },	 { "call", FLOW_CALL, COND_OTHER },
		{ "return", FLOW_RETURN, COND_OTHER },	 { "trap", FLOW_TRAP, COND_OTHER },
		{ "pad", FLOW_TRAP, COND_OTHER },	 { "nop", FLOW_NEXT, COND_OTHER },
		{ "slow", FLOW_NEXT, COND_OTHER },
	};
	const struct flow_name *flow = flows;

	while (strcmp(word, flow->name) != 0)
		if (++flow == flows + ARRAY_SIZE(flows))
			return false;
	insn->flow = flow->flow;
	insn->condition = flow->condition ?: insn->condition;
	insn->is_nop = strcmp(word, "nop") == 0 || strcmp(word, "pad") == 0;
	if (strncmp(word, "cb", 2) == 0)
		insn->zero_test = register_named(next_word(text));
	if (strcmp(word, "switch") == 0) {
		program.cases[program.count] = next_word(text);
		insn->target_reg = register_named("x9");
	} else if (insn->flow == FLOW_JUMP || insn->flow == FLOW_BRANCH ||
		   insn->flow == FLOW_CALL) {
		word = next_word(text);
		if (isalpha(*word))
			insn->target_reg = register_named(word);
		else
			insn->target = pc_of(word);
	}
	return true;
}

static bool read_effect(struct insn *insn, const char *word, char **text)
{
	if (strcmp(word, "flags") == 0) {
		insn->writes_flags = true;
	} else if (strcmp(word, "clobber") == 0) {
		regset_add(&insn->written, register_named(next_word(text)));
	} else if (strcmp(word, "from-int") == 0) {
		insn->integer_source = register_named(next_word(text));
	} else if (strcmp(word, "to-int") == 0) {
		insn->integer_result = register_named(next_word(text));
	} else if (strcmp(word, "if") == 0) {
		insn->predicate = (uint8_t)strtoul(next_word(text), NULL, 0);
		insn->condition = insn->predicate == 2 ? COND_EQUAL : COND_OTHER;
	} else {
		return false;
	}
	return true;
}

static void read_marker(uint64_t pc, const char *word, char **text)
{
	struct code *code = &program.code;
	uint64_t next = pc + PROGRAM_INSN_SIZE;

	if (strcmp(word, "gap") == 0) {
		code->parts.at[code->parts.count - 1].end = pc;
		ck_assert(vec_push(&code->parts, (struct range){ next, next }));
	} else if (strcmp(word, "entry") == 0) {
		code->entry = pc;
	} else if (strcmp(word, "here") == 0) {
		program.here = pc;
	} else if (strcmp(word, "fixup") == 0) {
		struct kernel_edge edge = { pc, pc_of(next_word(text)) };

		ck_assert(vec_push(&program.edges.list, edge));
	} else if (strcmp(word, "replaces") == 0) {
		struct replacement replacement = { pc, next, pc_of(next_word(text)) };

		ck_assert(vec_push(&code->replacements, replacement));
	} else if (strcmp(word, "function") == 0 || strcmp(word, "label") == 0) {
		struct symbol symbol = { pc, PROGRAM_INSN_SIZE, next_word(text),
					 .function = *word == 'f', .external = true };

		ck_assert(vec_push(&program.image.symbols, symbol));
	} else if (strcmp(word, "tails") == 0) {
		program.abi.calls_have_tails = true;
	} else {
		ck_abort_msg("a program has the word %s", word);
	}
}

static void read_insn(char *text)
{
	struct insn insn = { .length = PROGRAM_INSN_SIZE,
			     .target_reg = REG_NONE,
			     .zero_test = REG_NONE };
	unsigned long count = isdigit(*text) ? strtoul(next_word(&text), NULL, 10) : 1;

	while (text) {
		const char *word = next_word(&text);

		if (!read_op(&insn, word, &text) && !read_flow(&insn, word, &text) &&
		    !read_effect(&insn, word, &text) &&
		    !(insn.op_count && read_op_detail(&insn.ops[insn.op_count - 1], word, &text)))
			read_marker(PROGRAM_START + program.count * PROGRAM_INSN_SIZE, word, &text);
	}
	if (program.count + count > MAX_INSNS)
		ck_abort_msg("a program is too long");
	while (count--)
		program.insns[program.count++] = insn;
}

static void add_table(struct code *code, struct step *jump, char *cases)
{
	struct jump_table table = { .first = (uint32_t)code->table_targets.count };

	for (uint32_t entry = 0; cases; entry++) {
		struct table_target target = { step_at(code, pc_of(strsep(&cases, ","))), entry };
		size_t end = code->table_targets.count;

		if (entry && code->table_targets.at[end - 1].step == target.step)
			code->table_targets.at[end - 1].entry = NO_INDEX;
		else
			ck_assert(vec_push(&code->table_targets, target));
	}
	table.count = (uint32_t)code->table_targets.count - table.first;
	jump->table = (uint32_t)code->tables.count;
	ck_assert(vec_push(&code->tables, table));
}

static void open_program(const char *source)
{
	struct code *code = &program.code;
	char *text;

	memset(&program, 0, sizeof(program));
	program.arch = *arch_by_name("arm64");
	program.abi = *program.arch.code;
	program.abi.decode = decode;
	program.arch.code = &program.abi;
	program.image.arch = &program.arch;
	program.image.sections = (section_vec){ .at = &program.section, .count = 1 };
	code_open(code, &program.image, &program.edges, &program.budget);
	code_start(code, &usual_language);
	code->entry = PROGRAM_START;
	ck_assert(vec_push(&code->parts, (struct range){ PROGRAM_START, PROGRAM_START }));
	for (text = arena_format(&program.budget.arena, "%s", source); text;) {
		text += strspn(text, " ");
		read_insn(strsep(&text, ";"));
	}
	program.section = (struct section){ .address = PROGRAM_START,
					    .size = (uint64_t)program.count * PROGRAM_INSN_SIZE,
					    .bytes = program.bytes,
					    .code = true };
	code->parts.at[code->parts.count - 1].end = PROGRAM_START + program.section.size;
	code_decode(code, NULL, NULL);
	code_mark_leaders(code);
	vec_for_each(step, &code->steps)
		if (program.cases[insn_number(step->pc)])
			add_table(code, step, program.cases[insn_number(step->pc)]);
	code_build_graph(code);
	code_order_blocks(code, true);
	ck_assert(!has_failed(&program.budget));
}

static void close_program(void)
{
	code_close(&program.code);
	kernel_edges_free(&program.edges);
	vec_free(&program.image.symbols);
	arena_free(&program.budget.arena);
}

void check_program_rows(program_question *question, const struct program_row *rows, size_t count)
{
	struct code *code = &program.code;

	for (const struct program_row *row = rows; row < rows + count; row++) {
		char text[256] = "";
		FILE *answer = fmemopen(text, sizeof(text) - 1, "w");
		size_t here;

		ck_assert_ptr_nonnull(answer);
		open_program(row->program);
		here = program.here ? step_at(code, program.here) : code->steps.count - 1;
		question(code, &code->steps.at[here], answer);
		fclose(answer);
		close_program();
		if (strcmp(text + 1, row->answer) != 0)
			ck_abort_msg("%s: expected \"%s\", got \"%s\"", row->program, row->answer,
				     text + 1);
	}
}
