/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Makes up a recording of one process that maps an ELF file and is sampled once at each address.
 * Sample N, counted from 1, is taken at second N and has period N, by which a report names it.
 */
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "cases/tools/peer/perf.h"
#include "cases/tools/perfdata/writer.h"

#define PIE_BASE 0x10000000
#define NANOSECONDS 1000000000

/* The name of each machine, as uname prints it. */
static const char *const machine_names[] = {
	[EM_386] = "i686",	[EM_AARCH64] = "aarch64", [EM_ARM] = "armv7l",
	[EM_PPC64] = "ppc64le", [EM_RISCV] = "riscv64",	  [EM_S390] = "s390x",
	[EM_X86_64] = "x86_64",
};

/* Returns what is wrong with the file, or NULL. */
static const char *read_header(const char *path, GElf_Ehdr *header)
{
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	bool is_elf;
	Elf *elf;

	if (descriptor < 0)
		return g_strerror(errno);
	elf_version(EV_CURRENT);
	elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
	is_elf = gelf_getehdr(elf, header);
	elf_end(elf);
	close(descriptor);
	return is_elf ? NULL : "not an ELF file";
}

/* Returns what is wrong with the file, or NULL. */
static const char *add_process(struct writer *writer, const char *path, const GArray *addresses)
{
	GElf_Ehdr header = { 0 };
	const char *problem = read_header(path, &header);
	uint64_t bias = header.e_type == ET_DYN ? PIE_BASE : 0;

	if (problem)
		return problem;
	if (header.e_machine >= G_N_ELEMENTS(machine_names) || !machine_names[header.e_machine])
		return "not for an architecture that has a guest";
	writer->machine = machine_names[header.e_machine];
	if (!writer_map_elf(writer, path, path, bias, NULL))
		return "no code to map";
	for (uint64_t i = 0; i < addresses->len; i++) {
		writer->time = (i + 1) * NANOSECONDS;
		writer_sample(writer, &(struct writer_sample){
					      .ip = g_array_index(addresses, uint64_t, i) + bias,
					      .period = i + 1,
				      });
	}
	return NULL;
}

bool perf_write_samples(const char *data, const char *elf, const GArray *addresses, GError **error)
{
	g_autofree char *path = g_canonicalize_filename(elf, NULL);
	struct writer writer = {
		.events = { { "cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, .period = 1,
			      .sample_type = WRITER_BASIC_FIELDS } },
		.pid = WRITER_UNUSED_PID,
		.tid = WRITER_UNUSED_PID,
		.time = 1,
	};
	const char *problem = add_process(&writer, path, addresses), *culprit = path;

	if (!problem && !writer_save(&writer, data)) {
		problem = g_strerror(errno);
		culprit = data;
	}
	writer_free(&writer);
	if (problem)
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "%s: %s", culprit, problem);
	return !problem;
}
