// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Has the kernel sample this program at a page fault, and prints the call stack of the sample. */
#define _DEFAULT_SOURCE
#include <dwarfscope.h>
#include <err.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#define RING_SIZE (256 * 1024)

static __attribute__((noinline)) void touch(volatile char *page)
{
	*page = 1;
}

/* Returns the kernel's buffer, with a record for each fault. */
static const struct perf_event_mmap_page *sample_faults(uint64_t mask)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
		.sample_regs_user = mask,
		.sample_stack_user = 16384,
		.exclude_kernel = 1,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	void *ring, *page;

	if (fd < 0)
		err(1, "perf_event_open");
	page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ring = mmap(NULL, getpagesize() + RING_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (page == MAP_FAILED || ring == MAP_FAILED)
		err(1, "mmap");
	touch(page);
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	return ring;
}

/* A profiler of another process would take these from PERF_RECORD_MMAP. */
static void add_mappings(struct dws_maps *maps)
{
	FILE *list = fopen("/proc/self/maps", "r");
	char line[4200], path[4096];
	struct dws_mapping mapping = { .size = sizeof(mapping), .path = path };
	struct dws_error error;
	uint64_t end;

	if (!list)
		err(1, "/proc/self/maps");
	while (fgets(line, sizeof(line), list)) {
		if (sscanf(line, "%" SCNx64 "-%" SCNx64 " r-xp %" SCNx64 " %*s %*s %4095[^\n]",
			   &mapping.start, &end, &mapping.offset, path) != 4)
			continue;
		mapping.length = end - mapping.start;
		if (dws_maps_add(maps, &mapping, &error))
			errx(1, "%s", error.message);
	}
	fclose(list);
}

static int print_frame(const struct dws_frame *frame, void *context)
{
	fprintf(context, "%s ", frame->symbol ? frame->symbol : "?");
	return 0;
}

/* @words are the ABI, the registers, the size of the stack's copy, that, and how much is valid. */
static void print_stack(struct dws_maps *maps, const struct dws_arch *kernel, const uint64_t *words)
{
	struct dws_regs regs = { .size = sizeof(regs), .values = words + 1 };
	struct dws_sample sample = { .size = sizeof(sample), .regs = &regs };
	const uint64_t *stack;
	struct dws_error error;
	enum dws_stop stop;

	regs.mask = dws_arch_sample_mask(kernel);
	regs.count = __builtin_popcountll(regs.mask);
	stack = regs.values + regs.count;
	sample.stack = stack + 1;
	sample.stack_size = stack[1 + stack[0] / sizeof(*stack)];
	if (dws_arch_by_sample(kernel, words[0], &regs.arch, &error) ||
	    dws_unwind(maps, &sample, NULL, print_frame, stdout, &stop, &error))
		errx(1, "%s", error.message);
	printf("(%s)\n", dws_stop_name(stop));
}

int main(void)
{
	const struct perf_event_mmap_page *ring;
	const struct perf_event_header *record;
	const struct dws_arch *kernel;
	struct dws_files *files;
	struct dws_maps *maps;
	struct utsname system;

	if (uname(&system) || dws_arch_by_name(system.machine, &kernel, NULL))
		errx(1, "unknown machine");
	if (dws_files_new(NULL, &files) || dws_maps_new(files, &maps))
		errx(1, "out of memory");
	add_mappings(maps);
	ring = sample_faults(dws_arch_sample_mask(kernel));
	for (uint64_t at = 0; at < ring->data_head; at += record->size) {
		record = (const void *)((const char *)ring + ring->data_offset + at);
		if (record->type == PERF_RECORD_SAMPLE)
			print_stack(maps, kernel, (const void *)(record + 1));
	}
	dws_maps_free(maps);
	dws_files_free(files);
	return 0;
}
