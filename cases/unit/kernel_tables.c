// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Each layout that the kernel's tables of static keys, exceptions and alternatives have had. */
#include <stdio.h>

#include "cases/unit/support/objects.h"
#include "lib/object/object.h"
#include "lib/code/kernel_edges.h"

#define KEYS_AND_EXCEPTIONS "key_site>after_key key_site>key_target fault>fixup "
#define ALL_TABLES \
	KEYS_AND_EXCEPTIONS "jump_site>slow erased_site>after_erased load_site=new_load..new_jump "

static const struct {
	const char *kernel, *edges;
} expected[] = {
#if X86_DECODER
	{ "x86_64-510", ALL_TABLES },
	{ "x86_64-513", ALL_TABLES },
	{ "x86_64-603", ALL_TABLES },
	{ "i386-510", ALL_TABLES },
	{ "i386-603", ALL_TABLES },
#endif
	{ "arm-510", KEYS_AND_EXCEPTIONS },
	{ "arm64-510", ALL_TABLES },
	{ "arm64-516", ALL_TABLES },
	{ "arm64-0", "" },
	{ "ppc64le-510", KEYS_AND_EXCEPTIONS },
	{ "ppc64le-513", KEYS_AND_EXCEPTIONS },
	{ "riscv64-513", ALL_TABLES },
	{ "riscv64-603", ALL_TABLES },
	{ "s390x-510", ALL_TABLES },
	{ "s390x-519", ALL_TABLES },
	{ "s390x-611", ALL_TABLES },
};

static const char *const forms[] = { "ko", "vmlinux" };

static const char *name_at(const struct image *image, uint64_t address)
{
	const struct symbol *symbol = image_symbol_at(image, address);

	return symbol && symbol->address == address ? symbol->name : "?";
}

/* The fixture repeats each entry, and this lists it once. */
static char *describe(const struct image *image, const struct kernel_edges *edges)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	vec_for_each(edge, &edges->list)
		if (edge == edges->list.at || edge->from != edge[-1].from ||
		    edge->to != edge[-1].to)
			fprintf(out, "%s>%s ", name_at(image, edge->from),
				name_at(image, edge->to));
	vec_for_each(new, &edges->replacements)
		fprintf(out, "%s=%s..%s ", name_at(image, new->site), name_at(image, new->start),
			name_at(image, new->end));
	fclose(out);
	return text;
}

START_TEST(a_table_gives_its_edges_and_no_others)
{
	struct dws_object *object cleanup_object = NULL;
	size_t nth = _i / ARRAY_SIZE(forms);
	struct kernel_edges edges = { 0 };
	char *text cleanup_free = NULL;
	char path[256];

	snprintf(path, sizeof(path), "%s/%s.%s", FIXTURE("kernel_tables"), expected[nth].kernel,
		 forms[_i % ARRAY_SIZE(forms)]);
	object = open_fixture(path, NULL);
	ck_assert_int_eq(kernel_edges_read(&edges, &object->image), true);
	text = describe(&object->image, &edges);
	kernel_edges_free(&edges);
	ck_assert_str_eq(text, expected[nth].edges);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, a_table_gives_its_edges_and_no_others, 0,
			    ARRAY_SIZE(expected) * ARRAY_SIZE(forms));
}
