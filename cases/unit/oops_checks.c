// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The lengths, modules and build ids of an oops that a kernel file agrees with. */
#include <inttypes.h>

#include "cases/unit/support/made_bytes.h"
#include "cases/unit/support/recorded.h"
#include "lib/object/object.h"
#include "lib/object/oops.h"

static struct section code[] = {
	{ .name = ".text", .address = 0x1000, .size = 0x100, .code = true },
	{ .name = ".init.text", .address = 0x2000, .size = 0x40, .code = true },
	{ .name = ".text.other", .address = 0x3000, .size = 0x10, .code = true },
};

static struct symbol symbols[] = {
	{ 0x1000, 0x20, .name = "first" },    { 0x1001, 0, .name = "inner" },
	{ 0x1020, 0, .name = "__efistub_a" }, { 0x1024, 0, .name = "L0\1" },
	{ 0x1028, 0, .name = "__a_$x" },      { 0x1030, 0, .name = "label" },
	{ 0x1031, 8, .name = "next" },	      { 0x10f0, 8, .name = "last" },
	{ 0x2000, 8, .name = "init" },
};

static const struct {
	const char *name;
	size_t sections; /* of a module; 0 for vmlinux */
	uint64_t fitting[4], others[4];
} lengths[] = {
	/* The kernel passes over stubs, and may or may not list a label inside a function. */
	{ "first", 0, { 1, 0x20, 0x30 }, { 0x24, 0x28, 0x31, 0x1000 } },
	{ "label", 0, { 1 }, { 0xc0 } },
	{ "first", 3, { 0x30 }, { 0x100, 0x101 } },
	/* A section's last function reaches to the next symbol, or to the end of a page. */
	{ "last", 0, { 8, 0x10, 0xf10 }, { 0xf, 0x11, 0xf11, 0xbf } },
	{ "last", 2, { 0x10, 0xf10, 0x1f10 }, { 0x11, 0x1000, 0x10f10 } },
	{ "last", 3, { 0x11, 0x10010 }, { 0xf, 0x10011 } },
	{ "init", 3, { 0x40, 0x1000, 0x10000 }, { 0x41, 0x11000 } },
};

START_TEST(a_length_fits_as_kallsyms_counts)
{
	for (size_t i = 0; i < ARRAY_SIZE(lengths); i++) {
		const struct image image = {
			.relocatable = lengths[i].sections,
			.sections = { code, .count = lengths[i].sections ?: ARRAY_SIZE(code) },
			.symbols = VEC_OF(symbols),
		};
		const struct symbol *symbol = symbol_named(&image.symbols, lengths[i].name);

		for (size_t n = 0; n < 8; n++) {
			uint64_t length = n < 4 ? lengths[i].fitting[n] : lengths[i].others[n - 4];

			ck_assert_msg(!length ||
					      oops_length_fits(&image, symbol, length) == (n < 4),
				      "row %zu, length %#" PRIx64, i, length);
		}
	}
}
END_TEST

static struct section section_of(const char *name, const char *text, size_t cut)
{
	const struct reader bytes = made_bytes(text);

	return (struct section){ .name = name,
				 .bytes = (uint8_t *)bytes.at,
				 .size = bytes.left - cut };
}

static const struct {
	const char *info, *module, *id;
	int result;
} modules[] = {
	{ "'name=a-b", "a_b", NULL, 0 },
	{ "'name=a-b", "a+b", NULL, -ESTALE },
	{ "'name=a", "a_", NULL, -ESTALE },
	{ "'name=a_", "a", NULL, -ESTALE },
	{ "'name=a", "own", NULL, -ESTALE },
	{ "'x=1 'name=a", "a", NULL, 0 },
	/* Without an entry for the name, struct module has it. */
	{ "'nickname=a", "own", NULL, 0 },
	{ "'nickname=a", "a", NULL, -ESTALE },
	/* An id is compared as far as both have whole bytes. */
	{ "", "own", "12AB0000", 0 },
	{ "", "own", "12", 0 },
	{ "", "own", "12f", 0 },
	{ "", "own", "12ac", -ESTALE },
};

START_TEST(a_module_is_known_by_its_name_and_id)
{
	for (size_t i = 0; i < ARRAY_SIZE(modules); i++) {
		struct section sections[] = {
			section_of(".modinfo", modules[i].info, 0),
			section_of(".gnu.linkonce.this_module", "z:18 'owner", 3),
		};
		const struct image image = { .file = { .id = (const uint8_t *)"\x12\xab",
						       .id_size = 2 },
					     .arch = arch_by_name("x86_64"),
					     .relocatable = true,
					     .sections = VEC_OF(sections) };
		const struct dws_function_query query = { sizeof(query), "f", modules[i].module,
							  .build_id = modules[i].id };
		int result = oops_check_module(&image, &query, NULL);

		ck_assert_msg(result == modules[i].result, "row %zu gives %d", i, result);
	}
}
END_TEST

START_TEST(a_long_release_is_cut)
{
	struct section info[] = { section_of(".modinfo", text_of("'vermagic=%070d", 0), 0) };
	const struct dws_object object = { .image.sections = VEC_OF(info) };
	char release[DWS_RELEASE_SIZE];

	ck_assert_int_eq(dws_object_kernel_release(&object, release), 0);
	ck_assert_str_eq(release, text_of("%064d", 0));
}
END_TEST

START_TEST(an_offset_is_in_text_or_in_the_only_code)
{
	struct section sections[] = { { .name = ".data", .size = 0x10 }, code[1], code[2] };
	struct dws_object object = { .image = { .relocatable = true,
						.sections = { sections, .count = 2 } } };
	uint64_t address;

	ck_assert_int_eq(dws_object_code_address(&object, NULL, 0x3f, &address), 0);
	ck_assert_uint_eq(address, 0x203f);
	object.image.sections.count = 3;
	ck_assert_int_eq(dws_object_code_address(&object, NULL, 0, &address), -ENOENT);
	sections[2].name = ".text";
	sections[2].address = 0x2040;
	ck_assert_int_eq(dws_object_code_address(&object, NULL, 1, &address), 0);
	ck_assert_uint_eq(address, 0x2041);
	ck_assert_int_eq(dws_object_code_address(&object, ".init.text", 0x40, &address), -ENOENT);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, a_length_fits_as_kallsyms_counts);
	tcase_add_test(tcase, a_module_is_known_by_its_name_and_id);
	tcase_add_test(tcase, a_long_release_is_cut);
	tcase_add_test(tcase, an_offset_is_in_text_or_in_the_only_code);
}
