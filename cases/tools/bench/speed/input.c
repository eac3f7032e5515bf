// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Makes up an input of `make bench-speed` from an ELF file for x86_64. The same file always gives
 * the same input, and the library under test has no part in it.
 */
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cases/tools/bench/operands.h"
#include "cases/tools/gen/dice.h"
#include "cases/tools/perfdata/writer.h"

#define NAMES 100
#define KERNEL_SAMPLES 100000
#define LOAD_SAMPLES 1000000
#define PERIOD 100000
#define GLOBAL_PERCENT 10
#define HEAP_START UINT64_C(0x7f0000000000)
#define HEAP_SIZE (64 << 20)

struct source {
	struct listing listing;
	const char *cache; /* of objdump's operands */
	GArray *operands;
	Elf *elf;
	Elf_Data *symbols;
	size_t strings; /* the section with the symbols' names */
};

struct kind {
	const char *name;
	bool (*write)(const struct source *source, const char *path, GError **error);
	bool needs_operands;
};

static bool bad_file(const char *path, const char *problem, GError **error)
{
	g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s: %s", path, problem);
	return false;
}

/* NULL past the last symbol. */
static const char *symbol_at(const struct source *source, int index, GElf_Sym *symbol)
{
	if (!gelf_getsym(source->symbols, index, symbol))
		return NULL;
	return elf_strptr(source->elf, source->strings, symbol->st_name);
}

static bool address_of(const struct source *source, const char *wanted, uint64_t *address,
		       GError **error)
{
	const char *name;
	GElf_Sym symbol;

	for (int i = 0; (name = symbol_at(source, i, &symbol)); i++) {
		if (g_str_equal(name, wanted)) {
			*address = symbol.st_value;
			return true;
		}
	}
	g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s: no symbol %s",
		    source->listing.path, wanted);
	return false;
}

/* The weight of a symbol in the list of global functions, or 0. __pfx_ symbols are padding. */
static uint64_t weight_of(const char *name, const GElf_Sym *symbol, bool by_size)
{
	if (symbol->st_info != GELF_ST_INFO(STB_GLOBAL, STT_FUNC) || !symbol->st_size ||
	    g_str_has_prefix(name, "__pfx_"))
		return 0;
	return by_size ? symbol->st_size : 1;
}

/* Writes the names of the global functions at evenly spaced points of the weighted list. */
static bool write_functions(const struct source *source, bool by_size, const char *path,
			    GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	uint64_t total = 0, passed = 0, count = 0;
	const char *name;
	GElf_Sym symbol;

	for (int i = 0; (name = symbol_at(source, i, &symbol)); i++)
		total += weight_of(name, &symbol, by_size);
	if (total < NAMES)
		return bad_file(source->listing.path, "too few global functions", error);
	for (int i = 0; (name = symbol_at(source, i, &symbol)); i++) {
		passed += weight_of(name, &symbol, by_size);
		for (; count * total < passed * NAMES; count++)
			g_string_append_printf(text, "%s\n", name);
	}
	return g_file_set_contents(path, text->str, (gssize)text->len, error);
}

static bool write_names(const struct source *source, const char *path, GError **error)
{
	return write_functions(source, false, path, error);
}

/* Weighting by size names a function as often as a random address would fall in it. */
static bool write_names_by_size(const struct source *source, const char *path, GError **error)
{
	return write_functions(source, true, path, error);
}

static bool write_operands(const struct source *source, const char *path, GError **error)
{
	g_autoptr(GString) text = operands_as_text(source->operands);

	return g_file_set_contents(path, text->str, (gssize)text->len, error);
}

/*
 * Zipf's law: the operand of rank N comes up in proportion to 1/N, so a few are hot, and new ones
 * appear until the end. Each rank seeds its own dice, which place it anywhere in the file.
 */
static uint64_t roll_instruction(struct dice *dice, const GArray *operands)
{
	double fraction = (double)roll_bits(dice) / 0x1p64;
	struct dice rank = { (uint64_t)pow(operands->len, fraction) };

	return g_array_index(operands, struct operand, roll(&rank, operands->len)).address;
}

static struct writer new_recording(struct writer_event event)
{
	struct writer writer = {
		.events = { event },
		.machine = "x86_64",
		.pid = WRITER_UNUSED_PID,
		.tid = WRITER_UNUSED_PID,
		.time = 1,
	};

	writer_comm(&writer, "bench", true);
	return writer;
}

/* perf ends a round whenever it has emptied its buffers, and a reader sorts only that much. */
static void add_sample(struct writer *writer, unsigned int number, struct writer_sample sample)
{
	sample.period = PERIOD;
	writer->time += PERIOD;
	writer_sample(writer, &sample);
	if (number % 10000 == 0)
		writer_round(writer);
}

static bool finish(struct writer *writer, const char *path, GError **error)
{
	bool ok = writer_save(writer, path) || bad_file(path, g_strerror(errno), error);

	writer_free(writer);
	return ok;
}

static bool write_kernel(const struct source *source, const char *path, GError **error)
{
	struct dice dice = {};
	struct writer writer;
	uint64_t start, end;

	if (!address_of(source, "_text", &start, error) ||
	    !address_of(source, "_etext", &end, error))
		return false;
	writer = new_recording((struct writer_event){ "cpu-clock", PERF_TYPE_SOFTWARE,
						      PERF_COUNT_SW_CPU_CLOCK, PERIOD,
						      .sample_type = WRITER_BASIC_FIELDS });
	writer_mmap(&writer, PERF_RECORD_MISC_KERNEL, start, end - start, start,
		    "[kernel.kallsyms]_text", NULL);
	for (unsigned int n = 1; n <= KERNEL_SAMPLES; n++)
		add_sample(&writer, n,
			   (struct writer_sample){
				   .misc = PERF_RECORD_MISC_KERNEL,
				   .ip = roll_instruction(&dice, source->operands),
			   });
	return finish(&writer, path, error);
}

/* Writes samples as `perf mem record` does on Intel. @fields adds to what each one holds. */
static bool write_memory_samples(const struct source *source, uint64_t fields, const char *path,
				 GError **error)
{
	g_autofree char *program = g_canonicalize_filename(source->listing.path, NULL);
	uint64_t globals, globals_end;
	struct dice dice = {};
	struct writer writer;

	if (!address_of(source, "__bss_start", &globals, error) ||
	    !address_of(source, "_end", &globals_end, error))
		return false;
	fields |= WRITER_BASIC_FIELDS | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC;
	writer = new_recording((struct writer_event){ "cpu/mem-loads,ldlat=30/P", PERF_TYPE_RAW,
						      0x1cd, PERIOD, fields, .precise = 2 });
	writer_map_elf(&writer, program, program, 0, NULL);
	for (unsigned int n = 1; n <= LOAD_SAMPLES; n++) {
		struct writer_sample sample = {
			.misc = PERF_RECORD_MISC_USER | PERF_RECORD_MISC_EXACT_IP,
			.ip = roll_instruction(&dice, source->operands),
			.data_source =
				PERF_MEM_S(OP, LOAD) | PERF_MEM_S(LVL, HIT) | PERF_MEM_S(LVL, L3),
		};

		sample.weight = roll_between(&dice, 30, 300);
		sample.address = chance(&dice, GLOBAL_PERCENT) ?
					 globals + roll(&dice, globals_end - globals) :
					 HEAP_START + roll(&dice, HEAP_SIZE);
		sample.address &= ~(uint64_t)7;
		add_sample(&writer, n, sample);
	}
	return finish(&writer, path, error);
}

static bool write_loads(const struct source *source, const char *path, GError **error)
{
	return write_memory_samples(source, 0, path, error);
}

static bool write_addresses(const struct source *source, const char *path, GError **error)
{
	return write_memory_samples(source, PERF_SAMPLE_ADDR, path, error);
}

static bool find_symbols(struct source *source, GError **error)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(source->elf, section));) {
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB) {
			source->symbols = elf_getdata(section, NULL);
			source->strings = header.sh_link;
			return true;
		}
	}
	return bad_file(source->listing.path, "not an ELF file with a symbol table", error);
}

static bool make_input(struct source *source, const struct kind *kind, const char *path,
		       GError **error)
{
	int fd = open(source->listing.path, O_RDONLY | O_CLOEXEC);
	g_autoptr(GArray) operands = NULL;
	bool ok;

	if (fd < 0)
		return bad_file(source->listing.path, g_strerror(errno), error);
	elf_version(EV_CURRENT);
	source->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	ok = find_symbols(source, error);
	if (ok && kind->needs_operands) {
		operands = list_operands(&source->listing, source->cache, error);
		source->operands = operands;
		ok = operands;
	}
	ok = ok && kind->write(source, path, error);
	elf_end(source->elf);
	close(fd);
	return ok;
}

static const struct kind *kind_named(const char *name)
{
	static const struct kind kinds[] = {
		{ "names", write_names, false },
		{ "names-by-size", write_names_by_size, false },
		{ "operands", write_operands, true },
		{ "kernel", write_kernel, true },
		{ "loads", write_loads, true },
		{ "addresses", write_addresses, true },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		if (g_str_equal(name, kinds[i].name))
			return &kinds[i];
	return NULL;
}

int main(int argc, char **argv)
{
	const struct kind *kind = argc == 6 ? kind_named(argv[3]) : NULL;
	struct source source = {
		.listing = { .section = ".text", .machine = EM_X86_64, .is_x86 = true },
	};
	g_autoptr(GError) error = NULL;

	if (!kind) {
		fputs("usage: bench-input OBJDUMP CACHE KIND ELF OUTPUT\n"
		      "KIND is names, names-by-size, operands, kernel, loads or addresses.\n",
		      stderr);
		return 2;
	}
	source.listing.objdump = argv[1];
	source.cache = argv[2];
	source.listing.path = argv[4];
	if (make_input(&source, kind, argv[5], &error))
		return EXIT_SUCCESS;
	fprintf(stderr, "bench-input: %s\n", error->message);
	return EXIT_FAILURE;
}
