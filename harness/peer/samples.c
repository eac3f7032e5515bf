/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Writes a perf.data of one process that maps an ELF file and is sampled once at each address.
 * Sample N, counted from 1, is taken at second N and has period N, by which a report names it.
 */
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <linux/perf_event.h>
#include <string.h>
#include <unistd.h>

#include "harness/peer/perf.h"

#define PID 1000
#define PAGE_MASK (~(uint64_t)0xfff)
#define PIE_BASE 0x10000000
#define FEATURE_ARCH 6
#define NANOSECONDS 1000000000

struct file_section {
	uint64_t offset, size;
};

struct file_header {
	char magic[8];
	uint64_t size, attribute_size;
	struct file_section attributes, data, event_types;
	uint64_t features[4];
};

/* The first version of the attribute has all that we set, and every perf reads it. */
struct file_attribute {
	char attribute[PERF_ATTR_SIZE_VER0];
	struct file_section ids;
};

struct mmap_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t start, length, file_offset;
	char path[PATH_MAX];
};

struct sample_record {
	struct perf_event_header header;
	uint64_t ip;
	uint32_t pid, tid;
	uint64_t time, period;
};

struct target {
	char *path;
	uint64_t bias;
	const char *machine; /* as uname has it */
};

static const char *machine_name(unsigned int machine)
{
	switch (machine) {
	case EM_X86_64:
		return "x86_64";
	case EM_386:
		return "i686";
	case EM_AARCH64:
		return "aarch64";
	default:
		return NULL;
	}
}

static void add_mapping(GString *out, const struct target *target, const GElf_Phdr *segment)
{
	struct mmap_record record = {
		.header = { PERF_RECORD_MMAP, PERF_RECORD_MISC_USER, sizeof(record) },
		.pid = PID,
		.tid = PID,
		.start = (segment->p_vaddr & PAGE_MASK) + target->bias,
		.length = segment->p_memsz + (segment->p_vaddr & ~PAGE_MASK),
		.file_offset = segment->p_offset & PAGE_MASK,
	};

	g_strlcpy(record.path, target->path, sizeof(record.path));
	g_string_append_len(out, (const char *)&record, sizeof(record));
}

static const char *add_mappings(GString *out, Elf *elf, struct target *target)
{
	GElf_Ehdr header;
	GElf_Phdr segment;

	if (!gelf_getehdr(elf, &header))
		return "not an ELF file";
	target->bias = header.e_type == ET_DYN ? PIE_BASE : 0;
	target->machine = machine_name(header.e_machine);
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
			add_mapping(out, target, &segment);
	}
	return target->machine ? NULL : "not for x86_64, i386 or arm64";
}

static bool describe_target(GString *out, struct target *target, GError **error)
{
	int descriptor = open(target->path, O_RDONLY | O_CLOEXEC);
	const char *problem = g_strerror(errno);

	if (descriptor >= 0) {
		Elf *elf;

		elf_version(EV_CURRENT);
		elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
		problem = add_mappings(out, elf, target);
		elf_end(elf);
		close(descriptor);
	}
	if (problem)
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "%s: %s", target->path,
			    problem);
	return !problem;
}

static void add_samples(GString *out, const GArray *addresses, uint64_t bias)
{
	for (uint64_t i = 0; i < addresses->len; i++) {
		struct sample_record record = {
			.header = { PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, sizeof(record) },
			.ip = g_array_index(addresses, uint64_t, i) + bias,
			.pid = PID,
			.tid = PID,
			.time = (i + 1) * NANOSECONDS,
			.period = i + 1,
		};

		g_string_append_len(out, (const char *)&record, sizeof(record));
	}
}

static void add_machine(GString *out, const char *machine)
{
	struct {
		uint32_t length;
		char name[64];
	} string = { sizeof(string.name), "" };
	struct file_section section = { out->len + sizeof(section), sizeof(string) };

	g_strlcpy(string.name, machine, sizeof(string.name));
	g_string_append_len(out, (const char *)&section, sizeof(section));
	g_string_append_len(out, (const char *)&string, sizeof(string));
}

bool perf_write_samples(const char *data, const char *elf, const GArray *addresses, GError **error)
{
	static const struct perf_event_attr event = {
		.type = PERF_TYPE_SOFTWARE,
		.size = PERF_ATTR_SIZE_VER0,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = 1,
		.sample_type =
			PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD,
		.exclude_kernel = 1,
	};
	struct file_attribute attribute = { 0 };
	struct file_header header = {
		.magic = "PERFILE2",
		.size = sizeof(header),
		.attribute_size = sizeof(attribute),
		.attributes = { sizeof(header), sizeof(attribute) },
		.data = { sizeof(header) + sizeof(attribute), 0 },
		.features = { 1 << FEATURE_ARCH },
	};
	g_autofree char *path = g_canonicalize_filename(elf, NULL);
	g_autoptr(GString) out = g_string_new(NULL);
	struct target target = { .path = path };

	memcpy(attribute.attribute, &event, sizeof(attribute.attribute));
	g_string_set_size(out, sizeof(header));
	g_string_append_len(out, (const char *)&attribute, sizeof(attribute));
	if (!describe_target(out, &target, error))
		return false;
	add_samples(out, addresses, target.bias);
	header.data.size = out->len - header.data.offset;
	memcpy(out->str, &header, sizeof(header));
	add_machine(out, target.machine);
	return g_file_set_contents(data, out->str, out->len, error);
}
