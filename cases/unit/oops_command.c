// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * dwarfscope oops, on splats of the kernel in fixtures/crashed.c in each architecture's words. A
 * log here is the expected output, with braces around all that the command adds.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cases/unit/support/command.h"
#include "cases/unit/support/json_lines.h"
#include "cases/unit/unit.h"

#define CRASHED(path) FIXTURE("crashed/" path)
#define VMLINUX CRASHED("boot/vmlinux")
#define OOPS "oops " VMLINUX " "

#define SOCK_C "net/core/sock.c"
#define SOCK_H "include/net/sock.h"
#define ENTRY_S "arch/arm64/kernel/entry.S"
#define CPU(kernel) "CPU: 0 UID: 0 PID: 7 Comm: sh Tainted: G        W          " kernel "\n"
#define OWN_CPU CPU("6.12.9-test #1")
#define END "---[ end trace 0000000000000000 ]---\n"

/* Each takes as many blanks as its frame has characters before it. */
#define IN_PROT_OF(indent) "{" indent "[inline] prot_of " SOCK_H ":10\n}"
#define IN_IS_BOUND(indent) \
	"{" indent "[inline] bound_to " SOCK_H ":11\n" indent "[inline] is_bound " SOCK_H ":12\n}"

#define NULL_READ \
	"{Faulting access: read of `struct sock.sk_prot` through NULL, at " SOCK_H ":10\n}"
#define NULL_WRITE \
	"{Faulting access: write of `struct sock.sk_err` through NULL, at " SOCK_C ":101\n}"

/* clang-format off */
static const char x86_64_oops[] =
	"BUG: kernel NULL pointer dereference, address: 0000000000000010\n"
	"#PF: supervisor read access in kernel mode\n"
	"Oops: Oops: 0000 [#1] SMP\n"
	OWN_CPU
	IN_PROT_OF("          ")
	"RIP: 0010:sock_prot+0x0/0x8{ " SOCK_C ":100}\n"
	NULL_READ
	"Call Trace:\n"
	" <TASK>\n"
	"{ ? [inline] prot_of " SOCK_H ":10\n}"
	" ? sock_prot+0x0/0x8{ " SOCK_C ":100}\n"
	" ? __pfx_padded+0x8/0x8\n"
	" ? sock_fail+0x8/0x8\n"
	" ? linux_banner+0x8/0x28\n"
	IN_IS_BOUND(" ")
	" sock_bind+0xc/0x18{ " SOCK_C ":102}\n"
	" sock_die+0xc/0xc{ " SOCK_C ":104}\n"
	" bpf_prog_0123_filter+0x10/0x20\n"
	" bpf_trampoline_1+0x10/0x20 [bpf]\n"
	"RIP: 0033:0x481bd7\n"
	" </TASK>\n"
	END
	IN_PROT_OF("          ")
	"RIP: 0010:sock_prot+0x0/0x8{ " SOCK_C ":100}\n";

static const char *const splats[] = {
	x86_64_oops,

	/* i386 */
	"BUG: kernel NULL pointer dereference, address: 0000000c\n"
	"#PF: supervisor write access in kernel mode\n"
	"EIP: sock_fail+0x0/0x8{ " SOCK_C ":101}\n"
	NULL_WRITE,

	/* arm64 as in 6.12, with an interrupted frame and a call that ends its function */
	"Unable to handle kernel NULL pointer dereference at virtual address 000000000000000c\n"
	"  CM = 0, WnR = 1, TnD = 0, TagAccess = 0\n"
	"Internal error: Oops: 0000000096000046 [#1] SMP\n"
	"pc : sock_fail+0x0/0x8{ " SOCK_C ":101}\n"
	NULL_WRITE
	"lr : list_cut+0x0/0x8{ " SOCK_C ":104 (at the end of sock_die)}\n"
	"Call trace:\n"
	" sock_fail+0x0/0x8{ " SOCK_C ":101}\n"
	" el1h_64_irq+0x4/0x8{ " ENTRY_S ":10}\n"
	" sock_bind+0xc/0x18{ " SOCK_C ":103}\n"
	" sock_span+0x4/0xc{ " SOCK_C ":106}\n",

	"Call trace:\n"
	" panic+0x4/0x4{ fs/second.c:43}\n"
	" list_cut+0x0/0x8{ " SOCK_C ":104 (at the end of sock_die)}\n"
	" padded+0xc/0x18\n"
	" generated+0x4/0x8{ arch/arm64/include/generated/asm/calls.h:50}\n"
	"calling  list_cut+0x0/0x8 @ 1{ " SOCK_C ":105}\n",

	/* arm64 as in 7.2 */
	"Call trace:\n"
	" sock_bind+0xc/0x18 (P){ " SOCK_C ":103}\n",

	/* arm, whose return addresses are odd in Thumb code */
	"8<--- cut here ---\n"
	"Unhandled fault: page domain fault (0x01b) at 0x00000010\n"
	IN_PROT_OF("         ")
	"PC is at sock_prot+0x0/0x8{ " SOCK_C ":100}\n"
	NULL_READ
	IN_IS_BOUND("         ")
	"LR is at sock_bind+0xd/0x18{ " SOCK_C ":102}\n"
	"pc : [<c0d70248>]    lr : [<c0c3ab6c>]    psr: 60070013\n"
	IN_IS_BOUND("                ")
	" sock_prot from sock_bind+0xc/0x18{ " SOCK_C ":102}\n"
	" sock_bind from ret_fast_syscall+0x0/0x8{ " ENTRY_S ":11}\n",

	/* riscv64 */
	"Unable to handle kernel NULL pointer dereference at virtual address 000000000000000c\n"
	"Oops [#1]\n"
	"epc : sock_fail+0x0/0x8{ " SOCK_C ":101}\n"
	NULL_WRITE
	IN_IS_BOUND("      ")
	" ra : sock_bind+0xc/0x18{ " SOCK_C ":102}\n"
	"epc : ffffffff80001000 ra : ffffffff80002000 sp : ff20000000013d50\n"
	"status: 0000000200000120 badaddr: 000000000000000c cause: 000000000000000f\n"
	"[<ffffffff80001000>] sock_fail+0x0/0x8{ " SOCK_C ":101}\n",

	/* ppc64le */
	"BUG: Kernel NULL pointer dereference on write at 0x0000000c\n"
	"Oops: Kernel access of bad area, sig: 11 [#1]\n"
	"NIP:  c000000000001000 LR: c000000000002000 CTR: c000000000003000\n"
	"NIP [c000000000001000] sock_fail+0x0/0x8{ " SOCK_C ":101}\n"
	NULL_WRITE
	"LR [c000000000002000] sock_die+0xc/0xc{ " SOCK_C ":104}\n"
	"Call Trace:\n"
	"[c000000004633ac0] [c000000000002000] sock_span+0x4/0xc (unreliable){ " SOCK_C ":106}\n"
	"--- interrupt: 900 at sock_bind+0xc/0x18{ " SOCK_C ":103}\n",

	/* s390x as in 6.12 */
	"Unable to handle kernel pointer dereference in virtual kernel address space\n"
	"Failing address: 0000000000000000 TEID: 0000000000000483\n"
	"Oops: 0004 ilc:2 [#1] SMP\n"
	"Krnl PSW : 0704e00180000000 0000000000101000 (sock_fail+0x0/0x8){ " SOCK_C ":101}\n"
	"{Faulting access: write of `struct sock.sk_err` through NULL or an offset from it, at " SOCK_C ":101\n}"
	"Call Trace:\n"
	" [<0000000000101000>] sock_fail+0x0/0x8{ " SOCK_C ":101}\n"
	"([<0000000000102000>] sock_span+0x4/0xc){ " SOCK_C ":106}\n"
	"Last Breaking-Event-Address:\n"
	" [<0000000000102000>] sock_bind+0xc/0x18{ " SOCK_C ":103}\n",

	/* s390x as in 7.2, where the PSW is past a protection exception */
	"Unable to handle kernel pointer dereference in virtual kernel address space\n"
	"Failing address: 0000000000000000 TEID: 0000000000000883\n"
	"Oops: 0004 ilc:2 [#1] SMP\n"
	IN_PROT_OF("                                              ")
	"Krnl PSW : 0704e00180000000 0000000000101004 (sock_prot+0x4/0x8){ " SOCK_C ":100}\n"
	"{Faulting access: read of `struct sock.sk_prot` through NULL or an offset from it, at " SOCK_H ":10\n}"
	"Call Trace:\n"
	IN_PROT_OF("                      ")
	" [<0000000000101000>] sock_prot+0x0/0x8{ " SOCK_C ":100}\n",

	/* s390x's PSW is past the trap of a warning and of a BUG(). */
	"WARNING: CPU: 0 PID: 7 at " SOCK_C ":105 list_cut+0x0/0x8{ " SOCK_C ":105}\n"
	"Krnl PSW : 0704e00180000000 0000000000101004 (list_cut+0x4/0x8){ " SOCK_C ":105}\n"
	END
	"kernel BUG at " SOCK_C ":103!\n"
	"monitor event: 0040 ilc:2 [#1] SMP\n"
	IN_IS_BOUND("                                              ")
	"Krnl PSW : 0704e00180000000 0000000000101004 (sock_bind+0xc/0x18){ " SOCK_C ":102}\n",

	/* A warning has no access, even at one, and its heading may have a return address. */
	"BUG: kernel NULL pointer dereference, address: 000000000000000c\n"
	"------------[ cut here ]------------\n"
	"WARNING: " SOCK_C ":101 at sock_fail+0x0/0x8, CPU#0: sh/7{ " SOCK_C ":101}\n"
	"RIP: 0010:sock_fail+0x0/0x8{ " SOCK_C ":101}\n"
	"CR2: 000000000000000c\n"
	"WARNING: CPU: 0 PID: 7 at " SOCK_C ":103 sock_bind+0xc/0x18{ " SOCK_C ":103}\n"
	IN_IS_BOUND(" ")
	"WARNING: CPU: 0 PID: 7 at /a/long/way/to/" SOCK_H ":11 sock_bind+0xc/0x18{ " SOCK_C ":102}\n",

	/* lockdep and KCSAN */
	"WARNING: possible recursive locking detected\n"
	"ffff000001 (&sk->lock){+.+.}-{3:3}, at: sock_die+0xc/0xc{ " SOCK_C ":104}\n"
	"BUG: KCSAN: data-race in sock_die+0xc/0xc / peek+0x4/0x8{ " SOCK_C ":104 " SOCK_C ":108}\n",

	/* Static functions of one name, and what only looks like a frame */
	" helper+0x4/0x8{ " SOCK_C ":112}\n"
	"[T123456]\n"
	" helper+0x4/0x10{ fs/second.c:41}\n"
	" copy+0x4/0x8{ include/linux/copy.h:30}\n"
	" twin+0x4/0x8{ (ambiguous: 2 functions have this name and size)}\n"
	" sock_bind+0x14/0x1 +0x1/0x2 sock_bind+0x4 sock_bind+0x4/0x18g\n",

	/* A module, found compressed in ../lib/modules */
	"Unable to handle kernel NULL pointer dereference at virtual address 0000000000000010\n"
	IN_PROT_OF("     ")
	"pc : mod_prot+0x0/0x8 [net_mod]{ drivers/net/net-mod.c:20}\n"
	NULL_READ
	" mod_last+0x4/0xff8 [net_mod 0123456789abcdef000000000000000000000000]{ drivers/net/net-mod.c:21}\n"
	" mod_last+0x4/0xff8{ drivers/net/net-mod.c:21}\n"
	"[net_mod]\n",
};

#define X86_FAULT(address, direction, pc) \
	"BUG: unable to handle page fault for address: " address "\n" \
	"#PF: supervisor " direction " in kernel mode\nRIP: 0010:" pc "\n"
#define KASAN(access) \
	"BUG: KASAN: slab-use-after-free in sock_checked+0x18/0x38\n" access " by task sh/7\n"
#define FREED "a bad address (slab-use-after-free, address 0xffff000000001008)"

static const struct access {
	const char *log, *sentence;
} accesses[] = {
	{ X86_FAULT("0000000000000050", "read access", "sock_prot+0x0/0x8"),
	  "read of `struct sock.sk_prot` through an offset from NULL (address 0x50)" },
	{ X86_FAULT("0000000000000013", "read access", "sock_prot+0x0/0x8"),
	  "read of an unknown member through an offset from NULL (address 0x13)" },
	{ X86_FAULT("0000000000000008", "read access", "sock_prot+0x0/0x8"),
	  "read of an unknown member through an offset from NULL (address 0x8)" },
	{ X86_FAULT("0000000000000004", "read access", "sock_prot+0x0/0x8") "RDI: fffffffffffffff4\n",
	  "read of `struct sock.sk_prot` through an error pointer or an offset from NULL (address 0x4)" },
	{ X86_FAULT("fffffffffffffff0", "read access", "sock_prot+0x0/0x8"),
	  "read of `struct sock.sk_prot` through an error pointer or an offset from NULL (address 0xfffffffffffffff0)" },
	{ X86_FAULT("0000000000000010", "write access", "sock_prot+0x0/0x8"),
	  "write of an unknown member through an offset from NULL (address 0x10)" },
	{ X86_FAULT("ffff888012345010", "read access", "sock_prot+0x0/0x8"),
	  "read of `struct sock.sk_prot` through a bad address (address 0xffff888012345010)" },
	{ X86_FAULT("0000000000000018", "read access", "sock_span+0x0/0xc"),
	  "read of `struct sock.node.next` through NULL" },
	{ X86_FAULT("0000000000000008", "write access", "sock_clear+0x0/0x8"),
	  "write of `struct sock.sk_flags` and `struct sock.sk_err` through NULL" },
	{ X86_FAULT("0000000000000028", "read access", "sock_id+0x0/0x8"),
	  "read of `struct sock.inode` or `struct sock.cookie` through NULL" },
	{ X86_FAULT("0000000000000008", "read access", "peek+0x0/0x8"),
	  "read of an unknown member through an offset from NULL (address 0x8)" },
	{ X86_FAULT("ffff888012345010", "read access", "first_of_lists+0x8/0x10"),
	  "read of `struct list_head.next` through a bad address (address 0xffff888012345010)" },
	{ X86_FAULT("0000012a", "write access", "list_cut+0x0/0x8"),
	  "write of `struct list_head.prev` through a poison value (LIST_POISON2, address 0x12a)" },
	{ X86_FAULT("0000000000000000", "instruction fetch", "0x0"), "instruction fetch through NULL" },
	{ X86_FAULT("0000000000000008", "read access", "twin+0x0/0x8"), NULL },
	{ "Oops: general protection fault, probably for non-canonical address 0xdead000000000108: 0000 [#1]\n"
	  "RIP: 0010:list_cut+0x0/0x8\n",
	  "write of `struct list_head.prev` through a poison value (LIST_POISON1, address 0xdead000000000108)" },
	{ "Oops: general protection fault, kernel NULL pointer dereference 0x10: 0000 [#1]\n"
	  "RIP: 0010:sock_prot+0x0/0x8\n", "read of `struct sock.sk_prot` through NULL" },
	{ "stack segment: 0000 [#1]\nRIP: 0010:sock_prot+0x0/0x8\n",
	  "read of `struct sock.sk_prot` through a bad address" },
	{ "general protection fault: 0000 [#1]\nRIP: 0010:sock_prot+0x4/0x8\n", NULL },
	{ "Unhandled fault: alignment exception (0x011) at 0x00000010\n"
	  "watchdog: BUG: soft lockup - CPU#0 stuck for 22s!\nPC is at sock_prot+0x0/0x8\n", NULL },
	{ "traps: sh[7] general protection fault ip:1 sp:2 error:0\nRIP: 0010:sock_prot+0x0/0x8\n", NULL },
	{ "#PF: supervisor read access in kernel mode\nRIP: 0010:sock_prot+0x0/0x8\nCR2: 0000000000000010\n",
	  "read of `struct sock.sk_prot` through NULL" },
	{ "Unable to handle kernel paging request at virtual address 006b6b6b6b6b6b7b\n"
	  "pc : sock_prot+0x0/0x8\n",
	  "read of `struct sock.sk_prot` through a poison value (POISON_FREE, address 0x6b6b6b6b6b6b7b)" },
	{ "Unable to handle kernel NULL pointer dereference at virtual address 00000000\nPC is at 0x0\n",
	  "instruction fetch through NULL" },
	{ "BUG: Unable to handle kernel data access on write at 0x5deadbeef0000308\n"
	  "NIP [c000000000001000] list_cut+0x0/0x8\n",
	  "write of `struct list_head.prev` through a poison value (address 0x5deadbeef0000308)" },
	{ KASAN("Read of size 4 at addr ffff000000001008"),
	  "read of `struct sock.sk_flags` or `struct sock.sk_err` through " FREED },
	{ KASAN("Read of size 4 at addr ffff000000001008") "The buggy address is located 8 bytes inside of\n",
	  "read of `struct sock.sk_flags` through " FREED },
	{ KASAN("Read of size 8 at addr ffff000000001008"), "read of an unknown member through " FREED },
	{ KASAN("Free of addr ffff000000001008"), NULL },
	{ "general protection fault, probably for non-canonical address 0xdffffc0000000001: 0000 [#1]\n"
	  "KASAN: null-ptr-deref in range [0x0000000000000008-0x000000000000000f]\n"
	  "RIP: 0010:sock_checked+0x10/0x38\n",
	  "read of `struct sock.sk_flags` or `struct sock.sk_err` through NULL" },
	{ "BUG: KFENCE: use-after-free write in sock_fail+0x0/0x8\n\n"
	  "Use-after-free write at 0xffff00000000100c (in kfence-#1):\n",
	  "write of `struct sock.sk_err` through a bad address (use-after-free, address 0xffff00000000100c)" },
};
/* clang-format on */

/* What stands before and after each line of a pasted log. */
static const struct dress {
	const char *start, *added_start, *end;
} dresses[] = {
	{ "", "", "\n" },
	{ "[   12.345678][  T123] ", "[   12.345678][  T123] ", "\r\n" },
	{ "<4>[Fri Jan  1 10:00:00 2027] ", "<4>[Fri Jan  1 10:00:00 2027] ", "\n" },
	{ "> > Jan 01 10:00:00 h\xf6st kernel: ", "> > Jan 01 10:00:00 h\xf6st kernel: ", "\n" },
	{ "# kernel: ", "# kernel: ", "\n" },
	{ "\033[32m[    1.000000]\xc2\xa0\033[0m", "[    1.000000] ", "\n" },
};

static char log_path[] = "/tmp/oops log XXXXXX";

static void create_log(void)
{
	ck_assert_int_eq(close(mkstemp(log_path)), 0);
}

static void remove_log(void)
{
	unlink(log_path);
	memset(strrchr(log_path, ' ') + 1, 'X', strlen("XXXXXX"));
}

/* The text of @marked in @dress, with or without what is added. lockdep's braces are its own. */
static char *render(const char *marked, const struct dress *dress, bool with_additions)
{
	bool added = false, at_start = true;
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	ck_assert_ptr_nonnull(out);
	for (const char *at = marked; *at; at++) {
		if (added ? *at == '}' : *at == '{' && !strchr("+3", at[1])) {
			added = !added;
			continue;
		}
		if (added && !with_additions)
			continue;
		if (at_start)
			fputs(added ? dress->added_start : dress->start, out);
		at_start = *at == '\n';
		if (at_start)
			fputs(dress->end, out);
		else
			fputc(*at, out);
	}
	ck_assert_int_eq(fclose(out), 0);
	return text;
}

static void write_log(const char *marked, const struct dress *dress)
{
	cleanup_free char *text = render(marked, dress, false);
	FILE *file = fopen(log_path, "w");

	ck_assert_ptr_nonnull(file);
	fputs(text, file);
	ck_assert_int_eq(fclose(file), 0);
}

/* A failed ck_assert_str_eq() would be too long for libcheck to show. */
static void assert_same_text(const char *text, const char *expected)
{
	size_t line = 0, at = 0;

	for (; text[at] && text[at] == expected[at]; at++)
		line = text[at] == '\n' ? at + 1 : line;
	ck_assert_msg(text[at] == expected[at], "got:\n%.400s\nexpected:\n%.400s", text + line,
		      expected + line);
}

/* Checks the output, and that the messages are the one line with @message, or none for NULL. */
static void assert_decodes(const char *options, const char *marked, int status, const char *message)
{
	cleanup_free char *expected = render(marked, dresses, true);
	cleanup_free char *output = NULL;
	int errors = memfd_create("errors", 0);
	char messages[1024] = "";

	write_log(marked, dresses);
	output = run_dwarfscope(status, OOPS "%s '%s' 2>/proc/self/fd/%d", options, log_path,
				errors);
	ck_assert_int_ge(read(errors, messages, sizeof(messages) - 1), 0);
	close(errors);
	assert_same_text(output, expected);
	ck_assert_msg(message ? strstr(messages, message) && !strchr(messages, '\n')[1] :
				!*messages,
		      "the messages are: %s", messages);
}

START_TEST(each_splat_is_decoded_in_each_dress)
{
	cleanup_free char *all = NULL, *expected = NULL, *output = NULL;
	size_t size;
	FILE *out = open_memstream(&all, &size);

	ck_assert_ptr_nonnull(out);
	for (size_t i = 0; i < ARRAY_SIZE(splats); i++)
		fprintf(out, "eth0: link up\n%s" END, splats[i]);
	ck_assert_int_eq(fclose(out), 0);
	write_log(all, &dresses[_i]);
	expected = render(all, &dresses[_i], true);
	output = run_dwarfscope(0, OOPS "- <'%s' 2>&1", log_path);
	assert_same_text(output, expected);
}
END_TEST

START_TEST(the_access_is_named)
{
	const struct access *access = &accesses[_i];
	cleanup_free char *output = NULL;
	char *sentence;

	write_log(access->log, dresses);
	output = run_dwarfscope(0, OOPS "'%s' 2>&1", log_path);
	sentence = strstr(output, "Faulting access: ");
	if (sentence) {
		sentence += strlen("Faulting access: ");
		*(strstr(sentence, ", at ") ?: strchr(sentence, '\n')) = '\0';
	}
	ck_assert_pstr_eq(sentence, access->sentence);
}
END_TEST

#define PEEK " peek+0x4/0x8"
#define PEEK_DECODED PEEK "{ " SOCK_C ":108}\n"

START_TEST(another_kernel_is_not_decoded)
{
	assert_decodes("",
		       PEEK_DECODED END CPU("6.12.9-test #2")
			       X86_FAULT("0000000000000010", "read access",
					 "sock_prot+0x0/0x8") " sock_bind+0xc/0x1c\n" END PEEK
							      "\n" END OWN_CPU PEEK_DECODED,
		       1, "vmlinux: sock_bind has the size 0x18 here, not 0x1c");
	assert_decodes(
		"", CPU("6.12.10-test #1") PEEK "\n" OWN_CPU PEEK_DECODED, 1,
		"its release is 6.12.9-test, and the log's is 6.12.10-test; the splat at line 1");
	assert_decodes("", CPU("6.12.9-test #1 ff23456789abcdef000000000000000000000000") PEEK "\n",
		       1, "another build, with the id ff23");
	assert_decodes(
		"", CPU("6.12.9-local #1 0123456789abcdef000000000000000000000000") PEEK_DECODED, 0,
		"warning: " VMLINUX ": its release is 6.12.9-test, and the log's is 6.12.9-local");
	assert_decodes("", PEEK_DECODED " gone+0x4/0x8\n gone+0x4/0x8\n", 0,
		       "no function is called gone");
}
END_TEST

START_TEST(an_address_tells_namesakes_apart)
{
	cleanup_free char *row = run_dwarfscope(0, "types " VMLINUX " twin");
	char log[256];

	snprintf(log, sizeof(log), " [<%016llx>] twin+0x4/0x8{ " SOCK_C ":111}\n",
		 strtoull(row, NULL, 16) + 4 + 0xffff800012340000);
	assert_decodes("", log, 0, NULL);
}
END_TEST

START_TEST(a_module_must_fit)
{
	static const char rebuilt[] = " mod_prot+0x10/0x10 [net_mod]{ drivers/net/net-mod.c:20}\n";

	assert_decodes("--modules " CRASHED("lib") " --modules " CRASHED("rebuilt"), rebuilt, 0,
		       NULL);
	assert_decodes(
		"", " mod_last+0x4/0xff8 [net_mod]\n mod_prot+0x10/0x10 [net_mod]\n" PEEK_DECODED,
		0, "net-mod.ko.gz: mod_prot has the size 0x8 here, not 0x10");
	assert_decodes("", " mod_last+0x4/0xff8 [net_mod ff23456789abcdef]\n", 0,
		       "another build of the module net_mod");
	assert_decodes("", " gone+0x4/0x8 [net_mod]\n", 0, "it has no code for them");
	assert_decodes("", PEEK " [ext4]\n" END PEEK " [ext4]\n", 0,
		       "the module ext4 are not decoded: its file was not found");
}
END_TEST

START_TEST(a_stripped_module_takes_its_debug_file)
{
	static const char log[] = " mod_prot+0x10/0x10 [net_mod]{ drivers/net/net-mod.c:20}\n";

	assert_decodes("--modules " CRASHED("stripped") " --modules " CRASHED("debug"), log, 0,
		       NULL);
	assert_decodes("--modules " CRASHED("stripped") " --debug-path " CRASHED("debug"), log, 0,
		       NULL);
}
END_TEST

START_TEST(other_text_passes_unchanged)
{
	assert_decodes("", "", 0, NULL);
	assert_decodes("", "ok 1 a\n\tBUG: \xff\033[\n\n\033[1", 0, NULL);
	assert_decodes(
		"", X86_FAULT("000000000000000c", "write access", "0x10") PEEK "{ " SOCK_C ":108}",
		0, NULL);
	assert_decodes("",
		       "Oops: Kernel access of bad area\n DAR: 000000000000000c\n"
		       "NIP [1] sock_fail+0x0/0x8{ " SOCK_C ":101\n}" NULL_WRITE,
		       0, NULL);
	assert_decodes("",
		       IN_PROT_OF("               ") "ok 1 - kernel: sock_prot+0x4/0x8{ " SOCK_C
						     ":100}\n",
		       0, NULL);
}
END_TEST

START_TEST(json_has_the_frames_and_the_access)
{
	json_object *lines cleanup_json = NULL;
	cleanup_free char *output = NULL;

	write_log(x86_64_oops, dresses);
	output = run_dwarfscope(0, OOPS "--format json '%s'", log_path);
	lines = parse_lines(strdup(output));
	ck_assert_uint_eq(json_object_array_length(lines), 11);
	for (const char *const *part =
		     (const char *const[]){
			     "{\"kind\":\"frame\",\"splat\":1,\"log_line\":5,\"symbol\":\"sock_prot\","
			     "\"offset\":0,\"size\":8,\"module\":null,\"reliable\":true,\"status\":\"decoded\","
			     "\"return_address\":false,\"positions\":[{\"function\":\"prot_of\",\"file\":\"" SOCK_H
			     "\",\"line\":10},{\"function\":\"sock_prot\",\"file\":\"" SOCK_C
			     "\",\"line\":100}]}\n",
			     "\"reliable\":false,\"status\":\"no-line\",\"return_address\":null,\"positions\":[]}",
			     "\"module\":\"bpf\",\"reliable\":true,\"status\":\"no-module\"",
			     "{\"kind\":\"access\",\"splat\":1,\"log_line\":5,\"access\":\"read\",\"address\":\"0x10\","
			     "\"pointer\":\"null\",\"candidates\":[{\"type\":\"struct sock\",\"offset\":16,"
			     "\"members\":[\"sk_prot\"]}],\"function\":\"prot_of\",\"file\":\"" SOCK_H
			     "\",\"line\":10,"
			     "\"text\":\"read of `struct sock.sk_prot` through NULL\"}\n",
			     "\"splat\":2,\"log_line\":19,", NULL };
	     *part; part++)
		ck_assert_msg(strstr(output, *part), "no %s in %.2000s", *part, output);
}
END_TEST

START_TEST(bad_arguments_are_explained)
{
	static const struct {
		int status;
		const char *arguments, *message;
	} runs[] = {
		{ 0, "oops --help", "usage: dwarfscope oops VMLINUX" },
		{ 2, "oops", "no vmlinux given" },
		{ 2, "oops --lines", "unknown option --lines" },
		{ 2, OOPS "log modules", "give one log" },
		{ 1, OOPS "absent", "absent: No such file" },
		{ 1, OOPS FIXTURE(""), "Is a directory" },
		{ 1, OOPS VMLINUX, "an ELF file, not a log" },
		{ 1, OOPS CRASHED("lib/modules/*/net/*.gz"), "compressed; pipe it" },
		{ 1, OOPS "--modules absent /dev/null", "absent: No such file" },
		{ 1, OOPS "--modules " VMLINUX " /dev/null", "vmlinux: not a folder" },
		{ 1, "oops absent /dev/null", "absent: No such file" },
		{ 1, "oops " CRASHED("rebuilt/net-mod.ko") " /dev/null", "give vmlinux" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(runs); i++) {
		cleanup_free char *output =
			run_dwarfscope(runs[i].status, "%s 2>&1", runs[i].arguments);

		ck_assert_msg(strstr(output, runs[i].message), "%s: %s", runs[i].arguments, output);
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, create_log, remove_log);
	tcase_add_loop_test(tcase, each_splat_is_decoded_in_each_dress, 0, ARRAY_SIZE(dresses));
	tcase_add_loop_test(tcase, the_access_is_named, 0, ARRAY_SIZE(accesses));
	tcase_add_test(tcase, another_kernel_is_not_decoded);
	tcase_add_test(tcase, an_address_tells_namesakes_apart);
	tcase_add_test(tcase, a_module_must_fit);
	tcase_add_test(tcase, a_stripped_module_takes_its_debug_file);
	tcase_add_test(tcase, other_text_passes_unchanged);
	tcase_add_test(tcase, json_has_the_frames_and_the_access);
	tcase_add_test(tcase, bad_arguments_are_explained);
}
