// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads what an s390x instruction does from its text. */
#include <stdlib.h>
#include <string.h>

#include "arch/emit.h"
#include "cases/decoders/crosscheck.h"

/* GLib spells the attribute out in its own macros. */
#undef cleanup

#define STACK_POINTER 15

/* Sizes that the operands give. */
enum {
	UNFIXED = 0,
	BY_MASK = -2,
	BY_LENGTH = -3,
};

struct rule {
	enum op_kind kind;
	int size;
	const char *mnemonics;
};

/* The first that matches counts. */
static const struct rule one_operand[] = {
	{ OP_LOAD, BY_MASK, "icm* clm*" },
	{ OP_STORE, BY_MASK, "stcm*" },
	{ OP_LOAD, 1, "ic icy lb lbh lgb llc llch llgc cli cliy tm tmy ssm vleb vllezb vlrepb" },
	{ OP_LOAD, 2,
	  "lh lhy lhh lgh llh llhh llgh lrvh ah ahy agh sh shy sgh mh mhy mgh ch chy cgh chhsi "
	  "clhhsi lhrl lghrl llhrl llghrl chrl cghrl clhrl clghrl ex vleh vlebrh vllezh vlreph "
	  "vllebrzh vlbrreph" },
	{ OP_LOAD, 8,
	  "lg ltg lgat lgg lzrg lrvg lgrl locg* ag alg alcg sg slg slbg msg msgc mg mlg dsg dlg ng "
	  "og xg cg clg cgrl clgrl cghsi clghsi clgt* bi* cvb cvby lpsw sck sckc spt lpp lbear "
	  "lcctl lpctl ld ldy ad aw sd sw md dd cd mxd adb sdb mdb ddb cdb kdb sqdb sqd mxdb lxdb "
	  "lxd madb msdb mad msd may mayl mayh my myl myh vleg vlebrg vllezg vlrepg vllebrzg ldrv vlbrrepg "
	  "vgeg" },
	{ OP_LOAD, 4,
	  "l ly lt lat lgf llgf ltgf llgt llgtat llgfat llgfsg llzrgf lzrf lfh lfhat lrv lrl lgfrl "
	  "llgfrl loc* a ay al aly alc agf algf s sy sl sly slb sgf slgf m mfy ml ms msy msc msgf "
	  "d dl dsgf n ny o oy x xy c cy cl cly cgf clgf chf clhf crl clrl cgfrl clgfrl chsi "
	  "clfhsi clt* trace tracg spx lfpc lfas le ley lde lxe ae au se su mde mee de ce aeb seb "
	  "mdeb meeb deb ceb keb sqeb sqe ldeb lxeb maeb mseb mae mse vlef vlebrf vllezf vllezlf "
	  "vlrepf vllebrzf vllebrze lerv vlbrrepf vgef" },
	{ OP_LOAD, 16, "cvbg lpswe lpswey vl vlbr vlbrh vlbrf vlbrg vlbrq vler*" },
	{ OP_LOAD, 32, "lgsc" },
	{ OP_LOAD, BY_LENGTH, "tp cdzt cxzt cdpt cxpt vpkz vlrl" },
	{ OP_LOAD, UNFIXED, "vll vlbb vlrlr msch ssch lsctl rp" },
	{ OP_LOAD, ANY_SIZE, "vllez vlrep vllebrz vlbrrep" },
	{ OP_STORE, 1, "stc stcy stch mvi mviy stnsm stosm vsteb" },
	{ OP_STORE, 2, "sth sthy sthh sthrl strvh mvhhi stap vsteh vstebrh" },
	{ OP_STORE, 8,
	  "stg stgrl ntstg strvg stocg* mvghi std stdy cvd cvdy stck stckf stckc stpt stidp stbear "
	  "vsteg vstebrg stdrv vsceg" },
	{ OP_STORE, 4,
	  "st sty stfh strl strv stoc* mvhi ste stey stpx stfpc stcrw vstef vstebrf sterv vscef" },
	{ OP_STORE, 16, "cvdg stcke vst vstbr* vster*" },
	{ OP_STORE, 32, "stgsc stcps" },
	{ OP_STORE, BY_LENGTH, "czdt czxt cpdt cpxt vupkz vstrl" },
	{ OP_STORE, UNFIXED, "vstl vstrlr stsch tsch tpi stsi stfle qsi qctri qpaci" },
	{ OP_UPDATE, 1, "ni niy oi oiy xi xiy ts" },
	{ OP_UPDATE, 4, "asi alsi cs csy laa laal lan lao lax" },
	{ OP_UPDATE, 8, "agsi algsi csg cds cdsy laag laalg lang laog laxg" },
	{ OP_UPDATE, 16, "cdsg" },
	{ OP_UPDATE, UNFIXED, "sie" },
};

/* A row for each general register, and one for all of any other kind. */
static const struct rule multiples[] = {
	{ OP_LOAD, 4, "lm lmy lmh lam lamy lctl" },
	{ OP_LOAD, 8, "lmg lctlg lpq" },
	{ OP_LOAD, 16, "vlm" },
	{ OP_STORE, 4, "stm stmy stmh stam stamy stctl" },
	{ OP_STORE, 8, "stmg stctg stpq" },
	{ OP_STORE, 16, "vstm" },
};

/* What happens to the first of two. The second is read. */
static const struct rule two_operands[] = {
	{ OP_STORE, BY_LENGTH, "mvc pack unpk zap" },
	{ OP_UPDATE, BY_LENGTH, "nc oc xc mvn mvz mvo ap sp mp dp" },
	{ OP_LOAD, BY_LENGTH, "clc cp" },
	{ OP_STORE, ANY_SIZE, "mvck mvcp mvcs mvcin mvcos mvcrl mvcsk mvcdk pka pku unpka unpku" },
	{ OP_UPDATE, ANY_SIZE, "tr ed edmk plo csst" },
	{ OP_LOAD, ANY_SIZE, "trt trtr lmd lpd lpdg ectg" },
};

/* Registers hold their addresses. The size counts the operands. */
static const struct rule strings[] = {
	{ OP_STORE, 2,
	  "mvcl mvcle mvclu mvst mvpg cmpsc cu1* cu2* cu4* troo trot trto trtt km kmc kmf kmo kma "
	  "kmctr dfltcc" },
	{ OP_LOAD, 2, "clcl clcle clclu clst cuse" },
	{ OP_LOAD, 1, "srst srstu cksm kimd klmd kmac trte trtre lasp" },
	{ OP_STORE, 1, "prno ppno sortl strag" },
	{ OP_UPDATE, 1, "tre srp" },
};

/* Their operand has the form of an address, and is a count, a target or a mere number. */
static const char no_access[] =
	"la lay lae laey lra lrag lray sl* sr* rll* b* nop pfd crb* cgrb* clrb* clgrb* cib* cgib* "
	"clib* clgib* tc* tdc* tdg* mc diag sigp siga spka pc sac sacf cfc stfl tabort tbegin* "
	"trap4 tprot ecag lcbb vlgv* vlvg* ves* verll*";

/* They have a register first, which they only read. */
static const char reads_first[] =
	"st* vst* vsce* vupkz nt* cvd* b* nop* ex exrl tm* spm sar ssar ssair cpya tar lctl* lam* "
	"c cy cr cg cgr cgf* cgh* ch* cl cly clr clg clgr clgf* clgh* clh* clfi* clm* clt* clgt* "
	"crl cgrl clrl clgrl cfi ci* cgi* cli* clgi* crj* cgrj* clrj* clgrj* crb* cgrb* clrb* "
	"clgrb* crt* cgrt* clrt* clgrt* ce cer ceb cebr cd cdr cdb cdbr cxr cxbr cdtr cxtr ke* "
	"kdb* kdtr kx* kdsa tc* tdc* tdg* czdt czxt cpdt cpxt wfc wfcsb wfcdb wfcxb wfk wfksb "
	"wfkdb wfkxb vtm vec* vcp vtp trac* sfpc sfasr ppa pt pti ipte rdp rrbe tb pgin pgout "
	"msta ereg* mvpg scctr spctr kimd kmac lgsc";

static const char writes_pair[] =
	"m mr mfy ml mlr mlg mlgr mg mgrk d dr dl dlr dlg dlgr dsg* flogr sld* srdl srda cds cdsy "
	"cdsg lpq lpd lpdg mvcl mvcle mvclu clcl clcle clclu";

static const char after_z16[] = "cal calg calgf pfcr lxa* llxa* bextg bdepg vtz";

static const struct rule *find_rule(const struct rule *rules, size_t count, const char *mnemonic)
{
	for (size_t i = 0; i < count; i++)
		if (is_one_of(mnemonic, rules[i].mnemonics))
			return &rules[i];
	return NULL;
}

#define rule_in(rules, listed) find_rule(rules, ARRAY_SIZE(rules), (listed)->mnemonic)

static unsigned int number_of(const char *reg)
{
	return (unsigned int)strtoul(reg + 2, NULL, 10);
}

/* The floating-point registers are the first sixteen vector registers. */
static reg_t register_of(const struct arch *arch, const char *text)
{
	g_autofree char *name = NULL;
	unsigned int number;

	if (!is_one_of(text, "%r* %f* %v*"))
		return REG_NONE;
	number = number_of(text);
	if (text[1] == 'r')
		return number;
	name = g_strdup_printf("%c%u", number < 16 ? 'f' : 'v', number);
	arch_for_each_reg(reg, arch)
		if (strcmp(reg->name, name) == 0)
			return reg->dwarf;
	g_error("no register %s", name);
}

static reg_t address_part(const struct arch *arch, const char *text)
{
	return *text == '%' && (text[1] != 'r' || number_of(text)) ? register_of(arch, text) :
								     REG_NONE;
}

/* D(B), D(X,B) or D(L,B). Which of two registers we call the base is our own choice. */
static struct sum address_of(const struct arch *arch, const char *text)
{
	const char *first = strchr(text, '(') + 1, *comma = strchr(first, ',');
	reg_t base = address_part(arch, comma ? comma + 1 : first);
	reg_t index = comma ? address_part(arch, first) : REG_NONE;
	bool swapped = (base == REG_NONE && index < 16) || index == STACK_POINTER;
	struct sum sum = sum_indexed(swapped ? index : base, swapped ? base : index, 1);

	sum.disp = strtol(text, NULL, 10);
	if (sum.base == REG_NONE && sum.index == REG_NONE)
		sum.special = BASE_CPU_BLOCK;
	return sum;
}

static const char *first_address(const struct listed *listed)
{
	for (unsigned int i = 0; i < listed->operand_count; i++)
		if (strchr(listed->operands[i], '('))
			return listed->operands[i];
	return NULL;
}

static uint64_t last_address(const struct listed *listed)
{
	return strtoull(listed->operands[listed->operand_count - 1], NULL, 16);
}

static int size_of(const struct listed *listed, const char *operand, int size)
{
	if (size == BY_MASK)
		return __builtin_popcountl(strtoul(listed->operands[1], NULL, 10));
	if (size != BY_LENGTH)
		return size;
	if (*listed->mnemonic == 'v')
		return (int)strtol(listed->operands[2], NULL, 10) + 1;
	operand = operand ? strchr(operand, '(') : NULL;
	return operand && operand[1] != '%' ? (int)strtol(operand + 1, NULL, 10) : ANY_SIZE;
}

/* Without a register, an address reads like any number. */
static struct expected_access *add_access(const struct arch *arch, struct expectation *expected,
					  enum op_kind kind, int size, const char *operand)
{
	struct expected_access *access = &expected->accesses[expected->access_count++];

	*access = (struct expected_access){ .kind = kind, .size = size };
	access->has_address = operand && strchr(operand, '(');
	if (access->has_address)
		access->address = address_of(arch, operand);
	return access;
}

static void expect_one(const struct arch *arch, const struct listed *listed,
		       const struct rule *rule, struct expectation *expected)
{
	const char *operand = first_address(listed);
	int size = size_of(listed, operand, rule->size);
	struct expected_access *access;

	/* An empty mask selects no byte, or no condition. */
	if ((rule->size == BY_MASK && !size) || (*listed->mnemonic == 'b' && listed->bytes[1] < 16))
		return;
	access = add_access(arch, expected, rule->kind, size, operand);
	/* objdump leaves out an index of v0, as it does one of r0. */
	if (operand && is_one_of(listed->mnemonic, "vge* vsce*") && !strstr(operand, "%v"))
		access->has_address = false;
	if (listed->bytes[0] == 0xc4 || listed->bytes[0] == 0xc6) {
		access->has_address = true;
		access->address = sum_address(last_address(listed));
	}
}

static void expect_multiple(const struct arch *arch, const struct listed *listed,
			    const struct rule *rule, struct expectation *expected)
{
	const char *first = listed->operands[0];
	unsigned int bank = first[1] == 'v' ? 32 : 16, count = 2;
	bool each = first[1] == 'r' && !g_str_has_suffix(listed->mnemonic, "h");

	if (!g_str_has_suffix(listed->mnemonic, "pq"))
		count = (number_of(listed->operands[1]) - number_of(first)) % bank + 1;
	for (unsigned int i = 0; i < count; i++) {
		g_autofree char *reg =
			g_strdup_printf("%%%c%u", first[1], (number_of(first) + i) % bank);

		if (each || !i)
			add_access(arch, expected, rule->kind, rule->size * (int)(each ? 1 : count),
				   first_address(listed))
				->address.disp += (int64_t)i * rule->size;
		if (rule->kind == OP_LOAD)
			regset_add(&expected->written, register_of(arch, reg));
	}
}

static void expect_two(const struct arch *arch, const struct listed *listed,
		       const struct rule *rule, struct expectation *expected)
{
	const char *first = listed->operands[0], *second = listed->operands[1];
	int size = size_of(listed, first, rule->size);
	int own_size = size_of(listed, second, rule->size);
	bool clears = strcmp(listed->mnemonic, "xc") == 0 &&
		      memcmp(listed->bytes + 2, listed->bytes + 4, 2) == 0;

	if (rule->size == ANY_SIZE)
		first = second = NULL;
	if (!clears)
		add_access(arch, expected, OP_LOAD, own_size == ANY_SIZE ? size : own_size, second);
	add_access(arch, expected, clears ? OP_STORE : rule->kind, size, first);
}

static void expect_accesses(const struct arch *arch, const struct listed *listed,
			    struct expectation *expected)
{
	const struct rule *rule;

	if ((rule = rule_in(multiples, listed))) {
		expect_multiple(arch, listed, rule, expected);
	} else if ((rule = rule_in(two_operands, listed))) {
		expect_two(arch, listed, rule, expected);
	} else if ((rule = rule_in(strings, listed))) {
		if (rule->size == 2)
			add_access(arch, expected, OP_LOAD, ANY_SIZE, NULL);
		add_access(arch, expected, rule->kind, ANY_SIZE, NULL);
	} else if (!is_one_of(listed->mnemonic, "locr* locgr* locfhr* lochi* locghi* lochhi*") &&
		   (rule = rule_in(one_operand, listed))) {
		expect_one(arch, listed, rule, expected);
	} else if (first_address(listed) && !is_one_of(listed->mnemonic, no_access)) {
		add_access(arch, expected, OP_LOAD, ANY_SIZE, NULL);
	}
}

/* A register that is tested against itself keeps its value. */
static bool writes_first(const struct listed *listed)
{
	if (is_one_of(listed->mnemonic, "ltr ltgr"))
		return strcmp(listed->operands[0], listed->operands[1]) != 0;
	if (is_one_of(listed->mnemonic, "bal* bas* bct* bras* brct* brx* bx*"))
		return true;
	if (is_one_of(listed->mnemonic, "rnsbgt rosbgt rxsbgt"))
		return false;
	if (is_one_of(listed->mnemonic, "rnsbg* rosbg* rxsbg*"))
		return strtoul(listed->operands[2], NULL, 10) < 128;
	return !is_one_of(listed->mnemonic, reads_first);
}

/* The loop that resumes an interrupted string instruction is a part of that one. */
static bool resumes_string(const struct listed *listed)
{
	static bool after_string;
	bool resumes = after_string && strcmp(listed->mnemonic, "jo") == 0 &&
		       last_address(listed) == listed->address - 4;

	after_string = false;
	for (size_t i = 0; i < ARRAY_SIZE(strings); i++)
		after_string |= is_one_of(listed->mnemonic, strings[i].mnemonics);
	return resumes;
}

static void expect_target(const struct listed *listed, struct expectation *expected)
{
	bool never = resumes_string(listed) || is_one_of(listed->mnemonic, "jnop jgnop");
	const char *mask = listed->operands[2];

	if (!is_one_of(listed->mnemonic, "j* bras* brct* brx* crj* cgrj* clrj* clgrj* cij* cgij* "
					 "clij* clgij* exrl"))
		return;
	if (*listed->mnemonic == 'c' && listed->operand_count == 4)
		never = strtoul(mask, NULL, 10) < 2;
	expected->target = last_address(listed);
	/* A jump into its own middle is a trap. */
	expected->has_target = !never && (expected->target != listed->address + 2 ||
					  strcmp(listed->mnemonic, "j") != 0);
}

bool expect_s390(const struct arch *arch, struct listed *listed, struct expectation *expected)
{
	reg_t first = register_of(arch, listed->operands[0]);

	if (!g_ascii_isalpha(*listed->mnemonic) || strcmp(listed->mnemonic, "Address") == 0)
		return false;
	expected->may_refuse = is_one_of(listed->mnemonic, after_z16);
	expect_accesses(arch, listed, expected);
	expect_target(listed, expected);
	if (writes_first(listed))
		regset_add(&expected->written, first);
	/* An odd register there is no instruction. */
	if (first < 16 && is_one_of(listed->mnemonic, writes_pair))
		regset_add(&expected->written, first | 1);
	return true;
}
