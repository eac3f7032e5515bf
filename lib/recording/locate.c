// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Tells where an address of the latest sample lies, and counts the samples that it cannot place. */
#include <errno.h>

#include "lib/recording/recording.h"

int finish_user_site(struct dws_recording *recording, struct dws_site *site)
{
	struct binary *binary = binaries_by_object(&recording->binaries, site->object);

	site->object = binary ? binary->name : NULL;
	site->path = binary && site->elf_address ? binary->path : NULL;
	if (site->symbol)
		return 0;
	if ((!binary || (binary->anonymous && !binary->path)) && jits_name(recording, site))
		return -ENOMEM;
	if (!site->symbol && binary)
		cost_add(&binary->cost, recording);
	return 0;
}

static int locate_user(struct dws_recording *recording, struct dws_site *site)
{
	struct dws_location location = { .size = sizeof(location) };
	int result = dws_maps_locate(recording->thread->process->maps,
				     site->address - site->is_return, &location);

	if (result == -ENOMEM)
		return result;
	site->object = location.object;
	site->symbol = location.symbol;
	site->symbol_offset = location.symbol ? location.symbol_offset + site->is_return : 0;
	site->elf_address = result ? 0 : location.elf_address + site->is_return;
	return finish_user_site(recording, site);
}

int locate_code(struct dws_recording *recording, unsigned int mode, struct dws_site *site,
		struct binary **binary)
{
	*binary = NULL;
	if (mode == PERF_RECORD_MISC_USER || mode == PERF_RECORD_MISC_CPUMODE_UNKNOWN)
		return locate_user(recording, site);
	if (mode != PERF_RECORD_MISC_KERNEL) {
		site->object = mode == PERF_RECORD_MISC_HYPERVISOR ? "[hypervisor]" : "[guest]";
		cost_add(&recording->losses.guest, recording);
		return 0;
	}
	if (kernel_locate(&recording->kernel, site, binary) || recording->binaries.arena.failed)
		return -ENOMEM;
	if (!site->symbol)
		cost_add(&(*binary)->cost, recording);
	return 0;
}

int dws_recording_locate_ip(struct dws_recording *recording, const struct dws_site **site)
{
	struct binary *binary;

	*site = NULL;
	if (!recording->thread)
		return -ENOENT;
	recording->ip = (struct dws_site){ .address = recording->sample.public.ip };
	if (locate_code(recording, recording->sample.mode, &recording->ip, &binary))
		return -ENOMEM;
	if (!recording->ip.object)
		cost_add(&recording->losses.unmapped, recording);
	*site = &recording->ip;
	return 0;
}

static int locate_data(struct dws_recording *recording, struct dws_site *site)
{
	struct dws_location location = { .size = sizeof(location) };
	struct process *process = recording->thread->process;
	uint64_t elf_address;
	const struct binary *binary =
		process_binary_at(&recording->tasks, process, site->address, &elf_address);

	if (binary) {
		site->path = binary->path;
		site->elf_address = elf_address;
	} else if (dws_maps_locate(process->maps, site->address, &location) == -ENOMEM) {
		return -ENOMEM;
	} else {
		binary = binaries_by_object(&recording->binaries, location.object);
	}
	site->object = binary ? binary->name : NULL;
	if (binary || !recording->sample.public.kernel)
		return 0;
	return kernel_locate_data(&recording->kernel, site);
}

int dws_recording_locate_data(struct dws_recording *recording, const struct dws_site **site)
{
	unsigned int mode = recording->sample.mode;

	*site = NULL;
	if (!recording->thread)
		return -ENOENT;
	recording->data_site =
		(struct dws_site){ .address = recording->sample.public.data_address };
	if (recording->data_site.address && mode <= PERF_RECORD_MISC_USER &&
	    locate_data(recording, &recording->data_site))
		return -ENOMEM;
	*site = &recording->data_site;
	return 0;
}
