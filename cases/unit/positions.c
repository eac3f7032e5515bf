// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What a decoded oops looks up: inlined positions, the release, sizes and the build id. */
#include <errno.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/objects.h"

#define VMLINUX FIXTURE("crashed/boot/vmlinux")

static void assert_position(struct dws_object *object, uint64_t pc, size_t nth,
			    const char *function, const char *file, uint64_t line)
{
	struct dws_position position = { .size = sizeof(position) };

	ck_assert_int_eq(dws_object_position(object, pc, nth, &position), 0);
	ck_assert_pstr_eq(position.function, function);
	ck_assert_pstr_eq(position.file, file);
	ck_assert_uint_eq(position.line, line);
}

START_TEST(positions_go_from_the_inside_out)
{
	struct dws_object *object cleanup_object = open_fixture(VMLINUX, NULL);
	uint64_t call = function_named(object, "sock_bind").address + 8;
	struct dws_position position = { .size = sizeof(position) };

	assert_position(object, call, 0, "bound_to", "/src/linux/net/../include/net/sock.h", 11);
	assert_position(object, call, 1, "is_bound", "/src/linux/net/../include/net/sock.h", 12);
	assert_position(object, call, 2, "sock_bind", "/src/linux/net/core/sock.c", 102);
	ck_assert_int_eq(dws_object_position(object, call, 3, &position), -ENOENT);
	assert_position(object, call + 4, 0, "sock_bind", "/src/linux/net/core/sock.c", 103);
	ck_assert_int_eq(dws_object_position(object, call + 4, 1, &position), -ENOENT);
}
END_TEST

START_TEST(assembly_has_a_line_and_data_has_none)
{
	struct dws_object *object cleanup_object = open_fixture(VMLINUX, NULL);
	struct dws_position position = { .size = sizeof(position) };

	assert_position(object, function_named(object, "padded").address, 0, NULL,
			"/build/linux/arch/arm64/kernel/entry.S", 13);
	ck_assert_int_eq(dws_object_position(object, 8, 0, &position), -ENOENT);
}
END_TEST

START_TEST(a_position_may_lack_memory)
{
	bool reached = true;

	for (unsigned long nth = 1; reached; nth++) {
		struct dws_object *object cleanup_object = open_fixture(VMLINUX, NULL);
		uint64_t pc = function_named(object, "sock_prot").address;
		struct dws_position position = { .size = sizeof(position) };
		int result;

		fail_small_allocation(nth);
		result = dws_object_position(object, pc, 1, &position);
		reached = allocation_failed();
		ck_assert_int_eq(result, reached ? -ENOMEM : 0);
	}
}
END_TEST

START_TEST(kernels_and_modules_have_a_release)
{
	struct dws_object *kernel cleanup_object = open_fixture(VMLINUX, NULL);
	struct dws_object *module cleanup_object =
		open_fixture(FIXTURE("crashed/boot/old/net-mod.ko"), NULL);
	struct dws_object *program cleanup_object = open_fixture(SHOP("plain"), NULL);
	char release[DWS_RELEASE_SIZE];

	ck_assert_int_eq(dws_object_kernel_release(kernel, release), 0);
	ck_assert_str_eq(release, "6.12.9-test");
	ck_assert_int_eq(dws_object_kernel_release(module, release), 0);
	ck_assert_str_eq(release, "6.1.0");
	ck_assert_int_eq(dws_object_kernel_release(program, release), -ENOENT);
}
END_TEST

static int count_function(const struct dws_symbol *function, void *context)
{
	(void)function;
	++*(int *)context;
	return 0;
}

START_TEST(a_frame_fits_or_contradicts_the_kernel)
{
	static const struct {
		const char *name, *build_id;
		uint64_t length;
		int result, count;
	} frames[] = {
		{ "padded", NULL, 0x18, 0, 1 },
		{ "padded", NULL, 0x10, -ESTALE, 0 },
		{ "twin", NULL, 8, 0, 2 },
		{ "helper", NULL, 0x10, 0, 1 },
		{ "linux_banner", NULL, 0x28, -ENOENT, 0 },
		{ "peek", "0123456789abcdef", 8, 0, 1 },
		{ "peek", "0123456789abcdee", 8, -ESTALE, 0 },
	};
	struct dws_object *object cleanup_object = open_fixture(VMLINUX, NULL);

	for (size_t i = 0; i < ARRAY_SIZE(frames); i++) {
		struct dws_function_query query = { sizeof(query), frames[i].name, NULL,
						    frames[i].build_id, frames[i].length };
		int count = 0;
		int result =
			dws_object_find_functions(object, &query, count_function, &count, NULL);

		ck_assert_msg(result == frames[i].result && count == frames[i].count,
			      "frame %zu: result %d, with %d functions", i, result, count);
	}
}
END_TEST

START_TEST(other_units_may_be_left_unread)
{
	struct dws_object_options options = { .size = sizeof(options),
					      .flags = DWS_OBJECT_OWN_UNIT };
	struct dws_object *quick cleanup_object = open_fixture(VMLINUX, &options);
	struct dws_object *thorough cleanup_object = open_fixture(VMLINUX, NULL);
	cleanup_free char *own = function_rows(quick, "first_of_lists");
	cleanup_free char *all = function_rows(thorough, "first_of_lists");
	struct dws_object *refused;

	ck_assert_msg(!strstr(own, "list_head"), "%s", own);
	ck_assert_msg(strstr(all, "list_head"), "%s", all);
	options.flags = DWS_OBJECT_OWN_UNIT << 1;
	ck_assert_int_eq(dws_object_open(VMLINUX, &options, &refused, NULL), -EINVAL);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, other_units_may_be_left_unread);
	tcase_add_test(tcase, positions_go_from_the_inside_out);
	tcase_add_test(tcase, assembly_has_a_line_and_data_has_none);
	tcase_add_test(tcase, a_position_may_lack_memory);
	tcase_add_test(tcase, kernels_and_modules_have_a_release);
	tcase_add_test(tcase, a_frame_fits_or_contradicts_the_kernel);
}
