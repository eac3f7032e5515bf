// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads what an A32 or Thumb instruction does from its text. */
#include <stdlib.h>
#include <string.h>

#include "cases/decoders/crosscheck.h"
#include "util/macros.h"

enum {
	SP = 13,
	LR = 14,
	PC = 15,
	S0 = 64,
	D16 = 96,
	ALWAYS = 14,
};

static const char conditions[][3] = { "eq", "ne", "cs", "cc", "mi", "pl", "vs",
				      "vc", "hi", "ls", "ge", "lt", "gt", "le" };

static const char reads_first[] = "cmp* cmn* tst* teq* vcmp* b bl bx bxj blx cbz cbnz msr vmsr it* "
				  "mcr* cdp* pl* tb* srs* rfe* st* vst* fst* push vpush";
static const char writes_two[] = "umull* umlal* umaal smull* smlal* smlsld* vswp vtrn vzip vuzp";
/* FPA, Maverick and XScale, in the space of the generic coprocessors; and the M profile's own. */
static const char foreign[] =
	"cf* mia* mar mra ldf* stf* lfm* sfm* adf* muf* suf* rsf* dvf* rdf* pow* rpw* rmf* fml* fdv* "
	"frd* pol* mvf* mnf* abs* rnd* sqt* log* lgn* exp* sin* cos* tan* asn* acs* atn* urd* nrm* "
	"flt* fix* wfs rfs wfc rfc cmf* cnf* bxns blxns sg tt tta ttat ttt vlldm vlstm vscclrm clrm "
	"bf bfx bfl bflx bfcsel le letp dls* wls* lctp csel csinc csinv csneg cset* cinc cinv cneg "
	"aut* bxaut pac* cx* vcx*";

struct text {
	const struct listed *listed;
	char name[32];	    /* the mnemonic without its condition and what follows a dot */
	uint32_t pc;	    /* as the instruction reads it */
	unsigned int width; /* the number after the dot, in bytes */
};

static reg_t general_named(const char *text)
{
	static const char names[][3] = { "sl", "fp", "ip", "sp", "lr", "pc" };

	if (*text == 'r' && g_ascii_isdigit(text[1]))
		return (reg_t)strtoul(text + 1, NULL, 10);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (g_str_has_prefix(text, names[i]) && !g_ascii_isalnum(text[2]) && text[2] != '_')
			return (reg_t)(10 + i);
	return REG_NONE;
}

static bool is_float(const char *text)
{
	return *text && strchr("sdq", *text) && g_ascii_isdigit(text[1]);
}

/* A floating-point register counts by its words, of which d16 to d31 have one number for two. */
static void add_float(struct regset *set, char letter, unsigned long number)
{
	unsigned long words = letter == 's' ? 1 : letter == 'd' ? 2 : 4;

	for (unsigned long word = number * words; word < (number + 1) * words; word++)
		if (word < (letter == 's' ? 32 : 64))
			regset_add(set, word < 32 ? S0 + word : D16 + word / 2 - 16);
}

static void add_register(struct regset *set, const char *text)
{
	if (is_float(text))
		add_float(set, *text, strtoul(text + 1, NULL, 10));
	else if (general_named(text) != PC)
		regset_add(set, general_named(text));
}

/* Adds the registers of "{r4, lr}", "{d8-d11}" or "{d0[],d2[]}", and returns their count. */
static unsigned int add_list(struct regset *set, const char *list)
{
	unsigned int count = 0;

	for (const char *comma = list; comma; comma = strchr(comma + 1, ',')) {
		const char *first = comma + 1 + (comma[1] == ' '),
			   *dash = first + strcspn(first, ",-");
		unsigned long number = strtoul(first + 1, NULL, 10);

		add_register(set, first);
		for (count++; *dash == '-' && dash[1] && (long)number < strtol(dash + 2, NULL, 10);
		     count++)
			add_float(set, *first, ++number);
	}
	return count;
}

static void add_access(const struct text *text, int size, const struct sum *address,
		       struct expectation *expected)
{
	struct expected_access access = { .kind = OP_STORE, .size = size, .has_address = address };

	if (is_one_of(text->name, "ld* vld* fld* pop vpop tb* rfe* swp*"))
		access.kind = *text->name == 's' ? OP_UPDATE : OP_LOAD;
	if (address)
		access.address = *address;
	expected->accesses[expected->access_count++] = access;
}

/* "[base, #offset]" or "[base, -index, lsl #shift]". False for a shift of another kind. */
static bool address_named(const struct text *text, const char *operand, struct sum *sum)
{
	const char *second = strchr(operand, ','), *shift = second ? strchr(second + 1, '#') : NULL;
	long number = shift ? strtol(shift + 1, NULL, 0) : 0;

	*sum = (struct sum){ .base = general_named(operand + 1), .index = REG_NONE };
	if (second && second[2] == '#') {
		sum->disp = number;
	} else if (second) {
		if (strstr(second, "sr") || strstr(second, "ror") || strstr(second, "rrx") ||
		    number > 30)
			return false;
		sum->index = general_named(second + (second[2] == '-' ? 3 : 2));
		sum->scale = (second[2] == '-' ? -1 : 1) * (1 << number);
	}
	if (sum->base == PC) {
		sum->disp += sum->index == REG_NONE ? text->pc & ~3U : text->pc;
		sum->pc_relative = true;
		sum->base = sum->scale == 1 && *text->name != 't' ? sum->index : REG_NONE;
		sum->index = sum->base == REG_NONE ? sum->index : REG_NONE;
	}
	return sum->index != PC && sum->base != PC;
}

static int structures_size(const struct text *text, struct regset *registers)
{
	const char *list = text->listed->operands[0];
	unsigned int count = add_list(registers, list);

	return (int)(strchr(list, '[') ? (text->name[3] - '0') * text->width : count * 8);
}

static int transfer_size(const struct text *text, struct regset *registers)
{
	const char *name = text->name, *first = text->listed->operands[0];

	if (is_one_of(name, "ldc* stc*"))
		return 0;
	if (*first == '{')
		return structures_size(text, registers);
	add_register(registers, first);
	if (*name == 'v')
		return text->width ? (int)text->width : *first == 'd' ? 8 : 4;
	return strchr(name + 2, 'b') ? 1 : strchr(name, 'h') ? 2 : 4;
}

/* A32 shows only the first register of a pair. */
static void expect_transfer(const struct text *text, unsigned int nth, struct expectation *expected)
{
	const struct listed *listed = text->listed;
	const char *operand = listed->operands[nth];
	struct regset registers = {};
	int size = transfer_size(text, &registers);
	bool is_pair = is_one_of(text->name, "ldrd strd ldrexd strexd ldaexd stlexd");
	struct sum address;
	bool is_known = address_named(text, operand, &address);

	if (is_pair)
		regset_add(&registers, nth > 1 ? general_named(listed->operands[1]) :
						 general_named(listed->operands[0]) + 1);
	registers.bits[0] &= ~BIT_ULL(PC);
	if (is_one_of(text->name, "ld* vld* swp* strex* stlex*"))
		expected->written = registers;
	if (is_pair && *text->name == 's' && expected->written.bits[0]) {
		expected->written.bits[0] = 0;
		add_register(&expected->written, listed->operands[0]);
	}
	if (g_str_has_suffix(operand, "!") ||
	    (nth + 1 < listed->operand_count && *listed->operands[nth + 1] != '{'))
		add_register(&expected->written, operand + 1);
	for (int i = 0; i <= is_pair; i++, address.disp += size)
		add_access(text, size, is_known ? &address : NULL, expected);
}

static void expect_multiple(const struct text *text, struct expectation *expected)
{
	const struct listed *listed = text->listed;
	const char *name = text->name, *list = listed->operands[listed->operand_count - 1];
	bool on_stack = listed->operand_count == 1, is_floats = is_float(list + 1);
	struct sum address = { .base = on_stack ? SP : general_named(listed->operands[0]),
			       .index = REG_NONE };
	struct regset registers = {};
	int count = (int)add_list(&registers, list), bytes = count * (list[1] == 'd' ? 8 : 4);

	if (strstr(name, "db") || strstr(name, "push") || strstr(name, "stmfd"))
		address.disp = -bytes - (*name == 'f' ? 4 : 0);
	else if (strstr(name, "da") || strstr(name, "ib"))
		address.disp = strstr(name, "ib") ? 4 : 4 - bytes;
	for (int i = 0; i < (is_floats ? 1 : count); i++, address.disp += 4)
		add_access(text, is_floats ? bytes : 4, address.base == PC ? NULL : &address,
			   expected);
	if (expected->accesses->kind == OP_LOAD)
		expected->written = registers;
	if (on_stack || g_str_has_suffix(listed->operands[0], "!"))
		add_register(&expected->written, on_stack ? "sp" : listed->operands[0]);
}

static void expect_writes(const struct text *text, struct regset *written)
{
	const char *const *operands = text->listed->operands;
	bool moves_two = is_one_of(text->name, "vmov") && text->listed->operand_count > 2 &&
			 *operands[0] != 'd';

	/* objdump 2.40 takes the destination from the wrong bits. */
	if (is_one_of(text->name, "crc32*") && text->listed->unit == 2) {
		regset_add(written, text->listed->bytes[3] & 15);
		return;
	}
	if (is_one_of(text->name, "bl blx"))
		regset_add(written, LR);
	if (is_one_of(text->name, "mrc* mrrc*"))
		add_register(written, operands[2]);
	if (is_one_of(text->name, "mrrc*"))
		add_register(written, operands[3]);
	if (!is_one_of(text->name, reads_first))
		add_register(written, operands[0]);
	if (moves_two || is_one_of(text->name, writes_two))
		add_register(written, operands[1]);
}

static void expect_last_operand(const struct text *text, struct expectation *expected)
{
	const struct listed *listed = text->listed;
	const char *last = listed->operands[max(listed->operand_count, 1) - 1];

	if (is_one_of(text->name, "b bl blx bx bxj cbz cbnz")) {
		expected->has_target = general_named(last) >= PC;
		expected->target =
			general_named(last) == PC ? text->pc : (uint32_t)strtoull(last, NULL, 16);
	}
	/* An immediate that could be encoded more briefly is shown with its rotation. */
	if (*last != '#' || strstr(listed->text, "pc"))
		return;
	expected->constant = strtoull(last + 1, NULL, 0);
	if (is_one_of(text->name, "bic* mvn* orn*"))
		expected->constant = ~expected->constant;
	if (is_one_of(text->name, "sub subw"))
		expected->constant = -expected->constant;
	expected->has_constant = is_one_of(
		text->name, "mov* mvn* and* bic* orr* orn* eor* tst add* sub subw rsb* cmp");
}

static unsigned int condition_named(const char *name)
{
	unsigned int code = 0;

	while (code < ALWAYS && strcmp(name, conditions[code]) != 0)
		code++;
	return code;
}

/* The conditions of the open IT block, and how many have been used. */
static struct {
	unsigned int coming[4], count, next;
} it_block;

/* A32 has its condition in its top bits. In Thumb, "itte eq" gives the next three theirs. */
static unsigned int condition_of(const struct text *text, bool is_thumb)
{
	const char *name = text->name;
	unsigned int condition;

	if (!is_thumb)
		return min(text->listed->bytes[3] >> 4, ALWAYS);
	if (g_str_has_prefix(name, "it")) {
		condition =
			it_block.next < it_block.count ? it_block.coming[it_block.next] : ALWAYS;
		for (it_block.count = it_block.next = 0;
		     name[it_block.count + 1] && it_block.count < ARRAY_SIZE(it_block.coming);
		     it_block.count++)
			it_block.coming[it_block.count] =
				condition_named(text->listed->operands[0]) ^
				(name[it_block.count + 1] == 'e');
		return condition;
	}
	if (it_block.next < it_block.count)
		return it_block.coming[it_block.next++];
	return *name == 'b' ? condition_named(name + 1) : ALWAYS;
}

static void read_mnemonic(struct text *text, struct expectation *expected)
{
	const char *mnemonic = text->listed->mnemonic, *dot = strchrnul(mnemonic, '.');
	unsigned int condition;

	g_strlcpy(text->name, mnemonic, min(sizeof(text->name), (size_t)(dot - mnemonic) + 1));
	text->width = *dot ? (unsigned int)strtoul(dot + 1, NULL, 10) / 8 : 0;
	condition = condition_of(text, expected->mode);
	if (condition >= ALWAYS)
		return;
	expected->predicate = condition + 2;
	if (g_str_has_suffix(text->name, conditions[condition]))
		text->name[strlen(text->name) - 2] = '\0';
}

static void expect_accesses(const struct text *text, struct expectation *expected)
{
	const struct listed *listed = text->listed;

	if (is_one_of(text->name, "srs* rfe*"))
		add_access(text, 8, NULL, expected);
	if (is_one_of(text->name, "ldm* stm* vldm* vstm* fldm* fstm* push pop vpush vpop"))
		expect_multiple(text, expected);
	for (unsigned int i = 0; i < listed->operand_count && !is_one_of(text->name, "pl*"); i++)
		if (*listed->operands[i] == '[')
			expect_transfer(text, i, expected);
}

/* The byte that a list of floating-point registers has its length in. */
static bool has_bad_length(const struct listed *listed)
{
	unsigned int words = listed->bytes[listed->unit == 2 ? 2 : 0];

	return words > 33 || words < (strstr(listed->text, "{d") ? 2 : 1);
}

static bool has_index(const char *operand)
{
	const char *comma = strchr(operand, ',');

	return comma && comma[1] && general_named(comma + 2) != REG_NONE;
}

/* objdump also gives a text to some of what the architecture leaves undefined or unpredictable. */
static bool is_unspecified(const struct text *text)
{
	const struct listed *listed = text->listed;
	const char *name = text->name, *all = listed->text, *first = listed->operands[0];

	if (listed->is_doubtful || is_one_of(name, foreign) || strstr(all, "invalid") ||
	    strstr(all, "undefined") || strstr(all, "UNDEF") || strstr(all, "??") ||
	    strstr(all, "{}") || strstr(all, "#42949672"))
		return true;
	/* In Thumb, the two bits above an index's shift must be 0. */
	if (is_one_of(name, "ldr* str*") && listed->unit == 2 && listed->length == 4 &&
	    listed->bytes[1] >= 0xf8 && (listed->bytes[2] & 0xc0) && has_index(listed->operands[1]))
		return true;
	if (is_one_of(name, "ldrd strd ldrb* ldrh* ldrs*"))
		return general_named(first) == PC;
	if (is_one_of(name, "vld1 vld2 vld3 vld4 vst1 vst2 vst3 vst4"))
		return strstr(all, "[pc");
	if (is_one_of(name, "vldm* vstm* fldm* fstm* vpush vpop"))
		return has_bad_length(listed);
	if (is_one_of(name, "vldr vstr")) /* the M profile moves system registers with these */
		return !is_float(first);
	if (is_one_of(name, "msr")) /* to a banked register, bit 7 must be 0 */
		return listed->unit == 4 && (listed->bytes[0] & 0x80);
	/* Armv8 has taken these coprocessors for itself. */
	return is_one_of(name, "ldc* stc* mrc* mrrc*") &&
	       (is_one_of(first, "8 9 10 11 12 13") || (*name != 'm' && strchr(all, '{')));
}

bool expect_arm(const struct arch *arch, struct listed *listed, struct expectation *expected)
{
	struct text text = { .listed = listed };

	(void)arch;
	expected->mode = listed->unit == 2;
	expected->with_stack = true;
	text.pc = (uint32_t)listed->address + (expected->mode ? 4 : 8);
	/* What is no instruction ends an IT block, for the decoder too. */
	if (!g_ascii_islower(*listed->mnemonic)) {
		it_block.count = 0;
		return false;
	}
	read_mnemonic(&text, expected);
	expected->unspecified = is_unspecified(&text);
	/* Zeros are padding to us. */
	if (!expected->mode && !memcmp(listed->bytes, "\0\0\0", 4))
		expected->predicate = 0;
	expect_accesses(&text, expected);
	if (!expected->access_count) {
		expect_writes(&text, &expected->written);
		expect_last_operand(&text, expected);
	}
	expected->written.bits[0] &= ~BIT_ULL(PC);
	return true;
}
