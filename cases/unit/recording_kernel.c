// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Where kernel addresses lie: in BPF programs, in modules, and among the names of kallsyms. */
#include <inttypes.h>

#include "cases/unit/support/sites.h"

#define CORE "[kernel.kallsyms]"
#define BPF PERF_RECORD_KSYMBOL_TYPE_BPF
#define GONE PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER

/* Maps a kernel whose _text lies at @text, and puts its @kallsyms into perf's cache. */
static void map_core(uint64_t start, uint64_t text, const char *kallsyms)
{
	writer.events[0].sample_type |= PERF_SAMPLE_CALLCHAIN;
	writer_mmap(&writer, KERNEL, start, 0x1000, text, CORE "_text", "abcdef01");
	write_text("cache/.build-id/ab/cdef01/kallsyms", kallsyms);
}

static void announce(const char *name, uint64_t start, uint32_t size, uint16_t type, uint16_t flags)
{
	writer_begin(&writer, PERF_RECORD_KSYMBOL, 0);
	put_number(&writer.data, 8, start);
	put_number(&writer.data, 4, size);
	put_number(&writer.data, 2, type);
	put_number(&writer.data, 2, flags);
	put_padded(&writer.data, name);
	writer_end(&writer);
}

static void sample_at(struct writer_words addresses)
{
	for (size_t i = 0; i < addresses.count; i++)
		add_sample(.misc = KERNEL, .ip = addresses.at[i]);
}

START_TEST(bpf_programs_come_and_go)
{
	map_core(0x9000, 0x9000, "9000 T _text\n");
	announce("d", 0x400, 0x40, BPF, 0);
	announce("a", 0x100, 0x40, BPF, 0);
	announce("c", 0x300, 0x40, BPF, 0);
	announce("b", 0x200, 0x40, BPF, 0);
	announce("old", 0, 0x10, BPF, 0);
	announce("z", 0, 0x10, BPF, 0);
	sample_at(WORDS(0x1, 0x101, 0x202, 0x303, 0x404, 0x440));
	/* A program replaces those that start inside it, but a trampoline's size is not trusted. */
	announce("e", 0x1f0, 0x110, BPF, 0);
	announce("bpf_trampoline_1", 0x80, 0x1000, BPF, 0);
	sample_at(WORDS(0x81, 0x101, 0x202, 0x303, 0x404));
	add_chain(KERNEL, 0x300, 0x300);
	announce("a", 0x100, 0x40, BPF, GONE);
	announce("z", 0, 0x10, BPF, GONE);
	sample_at(WORDS(0x1, 0x101, 0x404));
	ck_assert_str_eq(sites(),
			 "z+1\na+1\nb+2\nc+3\nd+4\n" CORE "+0\n"
			 "bpf_trampoline_1+1\na+1\ne+12\nc+3\nd+4\nc+0 <e+110\n" CORE "+0\n"
			 "bpf_trampoline_1+81\nd+4\n");
}
END_TEST

START_TEST(a_symbol_is_of_bpf_or_of_a_trampoline)
{
	struct dws_recording *recording;
	const struct dws_site *site;

	announce("a", 0x100, 0x40, _i ? BPF : PERF_RECORD_KSYMBOL_TYPE_OOL, 0);
	sample_at(WORDS(0x100));
	writer.events[0].no_trailer = true;
	writer_record(&writer, PERF_RECORD_KSYMBOL, 0, WORDS(0x100));
	recording = open_recording(save_recording());
	next_sample(recording);
	ck_assert_int_eq(dws_recording_locate_ip(recording, &site), 0);
	ck_assert_str_eq(site->object, _i ? "[bpf]" : "[trampoline]");
	ck_assert_ptr_null(next_sample(recording));
}
END_TEST

START_TEST(the_range_that_starts_last_wins)
{
	map_core(0x9000, 0x9000, "9000 T _text\n");
	writer_mmap(&writer, KERNEL, 0x8000, 0x2000, 0, "[m]", NULL);
	announce("before", 0x7ff0, 0x20, BPF, 0);
	sample_at(WORDS(0x8001, 0x8fff, 0x9000));
	announce("same", 0x8000, 0x10, BPF, 0);
	announce("at_core", 0x9000, 0x10, BPF, 0);
	sample_at(WORDS(0x8001, 0x9001));
	ck_assert_str_eq(sites(), "[m]+0\n[m]+0\n_text+0\nsame+1\nat_core+1\n");
}
END_TEST

START_TEST(kallsyms_names_a_module_only_under_its_own_tag)
{
	static const struct {
		const char *recorded, *tag;
		bool named;
	} rows[] = {
		{ "/m/snd-hda.ko.xz", "\t[snd_hda]", true },
		{ "[snd]", "\t[snd]", true },
		{ "/m/snd-hda.ko", "\t[snd]", false },
		{ "/m/snd.ko", "\t[snd_hda]", false },
		{ "/m/a-b.ko", "\t[a+b]", false },
		{ "/m/a+b.ko", "\t[a_b]", false },
		{ "/m/snd.ko", "\t", false },
		{ "/m/snd.ko", "", false },
	};
	const char *kallsyms = "9000 T _text\n", *expected = "";

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		kallsyms = text_of("%s%zx t f%s\n", kallsyms, 0x100 * (i + 1), rows[i].tag);
	map_core(0x9000, 0x9000, kallsyms);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		writer_mmap(&writer, KERNEL, 0x100 * (i + 1), 0x100, 0, rows[i].recorded, NULL);
		sample_at(WORDS(0x100 * (i + 1) + 2));
		expected = rows[i].named ? text_of("%sf+2\n", expected) :
					   text_of("%s%s+0\n", expected, rows[i].recorded);
	}
	/* The name starts before this module does. */
	writer_mmap(&writer, KERNEL, 0x280, 0x80, 0, "[snd]", NULL);
	sample_at(WORDS(0x280));
	ck_assert_str_eq(sites(), text_of("%s[snd]+0\n", expected));
}
END_TEST

/* The address after a prefix stub is where an interrupt came, and no return address. */
START_TEST(kallsyms_of_another_boot_names_only_the_core)
{
	const uint64_t slide = _i ? 0x10000 : 0, text = 0x9000 + slide;

	map_core(0, text,
		 "100 t f\t[m]\n200 t g\t[unmapped]\n"
		 "9000 T _text\n9010 t a\n9020 t __pfx_b\n9030 t b\n");
	writer_mmap(&writer, KERNEL, 0x100 + slide, 0x100, 0, "[m]", NULL);
	add_chain(KERNEL, text + 0x10, text + 0x10, text + 0x28, text + 0x30);
	sample_at(WORDS(0x101 + slide, 0x201 + slide));
	ck_assert_str_eq(sites(), text_of("a+0 <_text+10 <__pfx_b+8 b+0\n%s",
					  _i ? "[m]+0\n" CORE "+0\n" : "f+1\ng+1\n"));
}
END_TEST

START_TEST(a_hidden_kernel_has_no_names)
{
	map_core(0, 0, "9000 T _text\n");
	sample_at(WORDS(1));
	assert_stacks(":10: " CORE " callchain\nhidden 1 " CORE "\n");
}
END_TEST

START_TEST(the_kallsyms_beside_a_recording_comes_first)
{
	map_core(0x9000, 0x9000, "9000 T _text\n9010 t cached\n");
	write_text("folder/kcore_dir/kallsyms", "9000 T _text\n9010 t copied\n");
	sample_at(WORDS(0x9010));
	ck_assert(writer_save(&writer, scratch("folder/data")));
	ck_assert_str_eq(stacks_in(scratch("folder"), false), ":10: copied callchain\n");
}
END_TEST

/* The module has entry at 1, busy at 0x10 with tick from 0x17, and eight bytes of rare at 0x40. */
START_TEST(a_return_address_lies_with_its_call)
{
	map_core(0x9000, 0x9000, "9000 T _text\n");
	install(MODULE, "root/m.ko");
	writer_mmap(&writer, KERNEL, 0x1000, 0x1000, 0, "/m.ko", MODULE_ID);
	add_chain(KERNEL, 0x1048, 0x1048, 0x1040, 0x1010, 0x1017, 0x1018);
	ck_assert_str_eq(sites(), "/m.ko+0 <rare+8@.text.unlikely+8 rare+0@.text.unlikely+0 "
				  "<entry+f@.text+10 <busy+7@.text+17 <*tick+0@.text+18 "
				  "<busy+8@.text+18\n");
}
END_TEST

START_TEST(kallsyms_places_a_section_that_follows_the_plt)
{
	map_core(0x9000, 0x9000,
		 "1100 t unknown\t[m]\n1180 t busy\t[m]\n1200 t rare\t[m]\n9000 T _text\n");
	install(FIXTURE("recorded/plt.ko"), "root/m.ko");
	writer_mmap(&writer, KERNEL, 0x1000, 0x1000, 0, "/m.ko", MODULE_ID);
	sample_at(WORDS(0x1101, 0x1181, 0x1202, 0x1011));
	ck_assert_str_eq(sites(), "unknown+1\nbusy+1\nrare+2@.text.unlikely+2\nbusy+1@.text+11\n");
}
END_TEST

START_TEST(data_lies_in_vmlinux_from_its_first_byte_to_its_last)
{
	const uint64_t low = 0xffffffff81000000, text = symbol_value(VMLINUX, "_text");
	const uint64_t high = symbol_value(VMLINUX, "counters") + 4096 * 8;
	const uint64_t addresses[] = { low, high - 1, low - 1, high, low };
	struct dws_recording *recording;
	const struct dws_site *site;

	reading.vmlinux = VMLINUX;
	writer.events[0].sample_type |= PERF_SAMPLE_ADDR;
	writer_mmap(&writer, KERNEL, text, 0x1000, text, CORE "_text", NULL);
	for (size_t i = 0; i < ARRAY_SIZE(addresses); i++)
		add_sample(.misc = i == 4 ? USER : KERNEL, .address = addresses[i]);
	recording = open_recording(save_recording());
	for (size_t i = 0; next_sample(recording); i++) {
		ck_assert_int_eq(dws_recording_locate_data(recording, &site), 0);
		ck_assert_uint_eq(site->elf_address, i < 2 ? addresses[i] : 0);
	}
}
END_TEST

/* ppc64 writes 0 for a stale link register. */
START_TEST(a_kernel_chain_goes_on_after_a_zero)
{
	map_core(0x9000, 0x9000, "9000 T _text\n");
	add_chain(KERNEL, PERF_CONTEXT_KERNEL, 0x9001, 0, 0x9002, PERF_CONTEXT_MAX, 0x9003);
	ck_assert_str_eq(sites(), "_text+1 <_text+2 [guest]+0\n");
}
END_TEST

START_TEST(the_file_of_a_module_goes_before_kallsyms)
{
	map_core(0x9000, 0x9000, "1000 t listed\t[m]\n9000 T _text\n");
	install(MODULE, "root/m.ko");
	writer_mmap(&writer, KERNEL, 0x1000, 0x1000, 0, "/m.ko", MODULE_ID);
	sample_at(WORDS(0x1011));
	ck_assert_str_eq(sites(), "busy+1@.text+11\n");
}
END_TEST

START_TEST(vmlinux_names_neither_a_hidden_kernel_nor_its_own_headers)
{
	const uint64_t text = _i ? symbol_value(VMLINUX, "_text") : 0;

	reading.vmlinux = VMLINUX;
	writer_mmap(&writer, KERNEL, text, 0x1000, text, CORE "_text", NULL);
	sample_at(WORDS(_i ? text - 1 : 0x11));
	ck_assert_str_eq(sites(), CORE "+0\n");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, bpf_programs_come_and_go);
	tcase_add_loop_test(tcase, a_symbol_is_of_bpf_or_of_a_trampoline, 0, 2);
	tcase_add_test(tcase, the_range_that_starts_last_wins);
	tcase_add_test(tcase, kallsyms_names_a_module_only_under_its_own_tag);
	tcase_add_loop_test(tcase, kallsyms_of_another_boot_names_only_the_core, 0, 2);
	tcase_add_test(tcase, a_hidden_kernel_has_no_names);
	tcase_add_test(tcase, the_kallsyms_beside_a_recording_comes_first);
	tcase_add_test(tcase, a_return_address_lies_with_its_call);
	tcase_add_test(tcase, kallsyms_places_a_section_that_follows_the_plt);
	tcase_add_test(tcase, data_lies_in_vmlinux_from_its_first_byte_to_its_last);
	tcase_add_test(tcase, a_kernel_chain_goes_on_after_a_zero);
	tcase_add_test(tcase, the_file_of_a_module_goes_before_kallsyms);
	tcase_add_loop_test(tcase, vmlinux_names_neither_a_hidden_kernel_nor_its_own_headers, 0, 2);
}
