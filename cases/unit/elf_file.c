// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The one model of an ELF file, the paths that the searches try, and the idioms of stubs. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/objects.h"
#include "lib/elf/file.h"
#include "lib/elf/idioms.h"
#include "lib/files/places.h"

START_TEST(a_file_and_its_bytes_tell_the_same)
{
	struct copy copy cleanup_copy = copy_of(SHOP("plain"));
	struct elf_file file cleanup_file = {}, memory cleanup_file = {};
	section_vec sections = {};

	ck_assert_int_eq(elf_file_open(&file, SHOP("plain"), false, NULL, NULL), 0);
	ck_assert_int_eq(elf_file_in_memory(&memory, "", (char *)copy.bytes, copy.size, NULL), 0);
	elf_file_drop_fd(&file);
	ck_assert_int_eq(elf_file_check(&file, NULL), 0);
	ck_assert_uint_eq(file.identity.stamp.size, copy.size);
	ck_assert_int_eq(file.has_debug_info, true);
	ck_assert_int_eq(file.lacks_code, false);
	ck_assert_ptr_eq(memory.arch, file.arch);
	ck_assert_uint_eq(memory.identity.build, file.identity.build);
	ck_assert_uint_eq(memory.segments.count, file.segments.count);
	ck_assert_uint_ge(file.header.e_entry, file.low);
	ck_assert_uint_lt(file.header.e_entry, file.high);
	ck_assert_int_eq(elf_file_sections(&file, NULL, &sections), true);
	ck_assert_str_eq(section_at(&sections, file.header.e_entry)->name, ".text");
	vec_free(&sections);
}
END_TEST

START_TEST(a_file_of_another_kind_opens_and_fails_the_check)
{
	struct copy copy cleanup_copy = copy_of(SHOP("plain"));
	struct elf_file file cleanup_file = {};
	struct dws_error error;

	copy.bytes[EI_MAG1] = 'e';
	ck_assert_int_eq(elf_file_open(&file, save_copy(&copy, copy.size), false, NULL, NULL), 0);
	ck_assert_ptr_null(file.arch);
	ck_assert_int_eq(elf_file_check(&file, &error), -ENOEXEC);
	ck_assert_str_eq(error.message + strlen(copy.path), ": not an ELF file");
}
END_TEST

START_TEST(a_failed_allocation_closes_the_descriptor)
{
	unsigned long nth = 0;
	struct elf_file file;
	int fd, result;

	do {
		fd = open(SHOP("plain"), O_RDONLY);
		fail_allocation(++nth);
		result = elf_file_adopt(&file, "plain", fd, NULL);
		ck_assert_int_eq(result, allocation_failed() ? -ENOMEM : 0);
		ck_assert_int_eq(fcntl(fd, F_GETFD), result ? -1 : 0);
	} while (result);
	ck_assert_uint_gt(nth, 2);
	ck_assert_int_eq(elf_file_into_fd(&file), fd);
	ck_assert_int_eq(close(fd), 0);
}
END_TEST

START_TEST(places_are_spelled_as_other_tools_do)
{
	static const uint8_t id[65] = { 0x01, 0xab, 0x02 };
	const char *list = ":/a::b c:", *none = NULL;
	char path[PATH_MAX];

	ck_assert_str_eq(next_folder(&list, path) ? path : "none", "/a");
	ck_assert_str_eq(next_folder(&list, path) ? path : "none", "b c");
	ck_assert_int_eq(next_folder(&list, path), false);
	ck_assert_int_eq(next_folder(&none, path), false);
	ck_assert_int_eq(build_id_path(path, "/a", id, 3, ".debug"), true);
	ck_assert_str_eq(path, "/a/.build-id/01/ab02.debug");
	ck_assert_int_eq(build_id_path(path, "/a", id, 1, ""), false);
	ck_assert_int_eq(build_id_path(path, "/a", id, sizeof(id), ""), false);
	ck_assert_int_eq(unpacked_length("/a/tun.ko.xz"), strlen("/a/tun.ko"));
	ck_assert_int_eq(unpacked_length("/a.ko.d/tun"), strlen("/a.ko.d/tun"));
}
END_TEST

static struct op op_of(enum op_kind kind, reg_t dst, reg_t base, int64_t disp)
{
	return (struct op){ .kind = kind,
			    .dst = dst,
			    .sum = { .base = base, .index = REG_NONE, .disp = disp } };
}

START_TEST(a_stub_may_copy_its_word_but_not_compute_with_it)
{
	const struct arch *arch = arch_by_name("ppc64le");
	const struct op ops[] = { op_of(OP_SUM, 12, arch->stub_toc, 0x10000),
				  op_of(OP_LOAD, 12, 12, -8), op_of(OP_SUM, 11, 12, _i) };
	const struct insn jump = { .flow = FLOW_JUMP, .target_reg = 11 };
	struct stub_trace trace;

	stub_trace_start(&trace, arch, 0, 0x28000);
	ck_assert_int_eq(stub_trace_op(&trace, &ops[0]), true);
	ck_assert_int_eq(stub_trace_op(&trace, &ops[1]), true);
	ck_assert_int_eq(stub_trace_op(&trace, &ops[2]), !_i);
	ck_assert_int_eq(stub_trace_target(&trace, &jump).kind, _i ? STUB_UNKNOWN : STUB_LOADED);
	ck_assert_uint_eq(stub_trace_target(&trace, &jump).number, _i ? 0 : 0x37ff8);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, a_file_and_its_bytes_tell_the_same);
	tcase_add_test(tcase, a_file_of_another_kind_opens_and_fails_the_check);
	tcase_add_test(tcase, a_failed_allocation_closes_the_descriptor);
	tcase_add_test(tcase, places_are_spelled_as_other_tools_do);
	tcase_add_loop_test(tcase, a_stub_may_copy_its_word_but_not_compute_with_it, 0, 2);
}
