// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Follows fork, exec, exit and mmap. */
#include "lib/recording/tasks.h"

#include <errno.h>
#include <search.h>

#include "lib/maps/maps.h"

/* The approximate memory for a thread, a process of its own, and their nodes in the trees. */
#define THREAD_SIZE 256

static int by_id(const void *left, const void *right)
{
	return compare(*(const int32_t *)left, *(const int32_t *)right);
}

static void *find(void *const *tree, int32_t id)
{
	void **found = (void **)tfind(&id, tree, by_id);

	return found ? *found : NULL;
}

/* A zeroed entry of @size bytes that starts with @id, or NULL. */
static void *add(void **tree, int32_t id, size_t size)
{
	int32_t *entry = calloc(1, size);

	if (entry)
		*entry = id;
	if (entry && tsearch(entry, tree, by_id))
		return entry;
	free(entry);
	return NULL;
}

int tasks_open(struct tasks *tasks, struct binaries *binaries)
{
	struct dws_files_options options = {
		.size = sizeof(options),
		.debug_path = binaries->debug_folders,
	};

	tasks->binaries = binaries;
	if (dws_files_new(&options, &tasks->files))
		return -ENOMEM;
	tasks->files->expected = &binaries->expected;
	return 0;
}

static void free_process(void *entry)
{
	struct process *process = entry;

	dws_maps_free(process->maps);
	tree_free(&process->loads);
	tree_free(&process->copies);
	free(process);
}

void tasks_close(struct tasks *tasks)
{
	tdestroy(tasks->threads, free);
	tdestroy(tasks->processes, free_process);
	companies_free(&tasks->companies);
	dws_files_free(tasks->files);
}

static void leave_process(struct tasks *tasks, struct thread *thread)
{
	struct process *process = thread->process;

	thread->process = NULL;
	if (!process || --process->threads)
		return;
	tdelete(process, &tasks->processes, by_id);
	free_process(process);
}

static void set_maps(struct tasks *tasks, struct process *process, struct dws_maps *maps)
{
	dws_maps_free(process->maps);
	tree_free(&process->loads);
	tree_free(&process->copies);
	process->maps = maps;
	process->loads.bytes = process->copies.bytes = maps->windows.bytes = &tasks->kept;
	process->arch = NULL;
	process->company = NULL;
}

int tasks_exec(struct tasks *tasks, struct process *process)
{
	struct dws_maps *maps;

	if (dws_maps_new(tasks->files, &maps))
		return -ENOMEM;
	set_maps(tasks, process, maps);
	return 0;
}

static bool join_process(struct tasks *tasks, struct thread *thread, int32_t pid)
{
	struct process *process = find(&tasks->processes, pid);

	process = process ?: add(&tasks->processes, pid, sizeof(*process));
	if (!process || (!process->maps && tasks_exec(tasks, process)))
		return false;
	process->threads++;
	tasks->kept += thread->process ? 0 : THREAD_SIZE;
	leave_process(tasks, thread);
	thread->process = process;
	return true;
}

struct thread *tasks_find(struct tasks *tasks, int32_t tid)
{
	struct thread *thread = find(&tasks->threads, tid);

	return thread && thread->process ? thread : NULL;
}

struct thread *tasks_thread(struct tasks *tasks, int32_t pid, int32_t tid)
{
	struct thread *thread = tasks->last;

	if (!thread || thread->tid != tid)
		thread = find(&tasks->threads, tid) ?: add(&tasks->threads, tid, sizeof(*thread));
	tasks->last = thread;
	if (!thread || (thread->process && (pid == -1 || pid == thread->process->pid)))
		return thread;
	return join_process(tasks, thread, pid == -1 ? tid : pid) ? thread : NULL;
}

static int copy_process(struct tasks *tasks, struct process *child, const struct process *parent)
{
	struct dws_maps *maps;

	if (dws_maps_copy(parent->maps, &maps))
		return -ENOMEM;
	set_maps(tasks, child, maps);
	child->arch = parent->arch;
	child->company = parent->company;
	child->loads = tree_copy(&parent->loads);
	child->copies = tree_copy(&parent->copies);
	return 0;
}

int tasks_fork(struct tasks *tasks, int32_t pid, int32_t tid, int32_t parent_pid,
	       int32_t parent_tid, bool inherit, uint64_t time)
{
	const struct thread *parent = find(&tasks->threads, parent_tid);
	const char *comm = parent ? parent->comm : NULL;
	struct thread *child = tasks_thread(tasks, pid, tid);
	const struct process *origin = find(&tasks->processes, parent_pid);

	if (!child)
		return -ENOMEM;
	child->comm = comm;
	child->exit = 0;
	if (!inherit || pid != tid || origin == child->process)
		return 0;
	child->process->started = time;
	return origin ? copy_process(tasks, child->process, origin) :
			tasks_exec(tasks, child->process);
}

void tasks_exit(struct tasks *tasks, int32_t tid)
{
	int32_t *slot = &tasks->exited[tasks->exits++ % RECENT_EXITS];
	struct thread *thread = find(&tasks->threads, *slot);

	if (thread && thread->exit && thread->exit + RECENT_EXITS == tasks->exits) {
		leave_process(tasks, thread);
		tdelete(thread, &tasks->threads, by_id);
		free(thread);
		tasks->kept -= THREAD_SIZE;
		tasks->last = NULL;
	}
	*slot = tid;
	thread = find(&tasks->threads, tid);
	if (thread)
		thread->exit = tasks->exits;
}

static int add_mapping(struct process *process, const struct load *load, bool is_code)
{
	const struct binary *binary = load->binary;
	struct dws_mapping mapping = {
		.size = sizeof(mapping),
		.start = load->start,
		.length = load->length,
		.offset = load->offset,
		.path = is_code && binary->path ? binary->path : binary->placeholder,
		.image = is_code ? binary->image : NULL,
		.image_size = binary->image_size,
	};

	if (!is_code)
		mapping.flags = DWS_MAPPING_DATA;
	else if (!binary->path && !binary->anonymous && *binary->name != '[') /* not the vDSO */
		mapping.flags = DWS_MAPPING_MISSING;
	/* An impossible range maps nothing. */
	return dws_maps_add(process->maps, &mapping, NULL) == -ENOMEM ? -ENOMEM : 0;
}

int tasks_map(struct tasks *tasks, struct process *process, struct load load, bool is_code)
{
	if (is_code)
		search_program(tasks->binaries, load.binary);
	if (add_mapping(process, &load, is_code))
		return -ENOMEM;
	if (is_code && !load.binary->anonymous) {
		if (!tree_replace(&process->loads, load.start, load.start, &load, 1,
				  sizeof(load)) ||
		    !company_join(&tasks->companies, &tasks->binaries->arena, &process->company,
				  load.binary))
			return -ENOMEM;
		process->arch = process->arch ?: load.binary->facts.arch;
	}
	return 0;
}

/* Nothing records munmap, but another mapping may have taken its place. */
static bool is_still_mapped(struct tasks *tasks, struct process *process, const struct load *load)
{
	struct dws_location location = { .size = sizeof(location) };
	const struct binary *found;

	dws_maps_locate(process->maps, load->start, &location);
	found = binaries_by_object(tasks->binaries, location.object);
	return found == load->binary || (found && found->path && found->path == load->binary->path);
}

struct remap {
	struct tasks *tasks;
	struct binary *binary;
	int result;
};

static void remap_process(const void *node, VISIT visit, void *context)
{
	struct process *process = *(struct process *const *)node;
	struct remap *remap = context;

	if (visit != postorder && visit != leaf)
		return;
	tree_for_each(struct load, load, &process->loads)
		if (load->binary == remap->binary && is_still_mapped(remap->tasks, process, load))
			remap->result = remap->result ?: add_mapping(process, load, true);
}

int tasks_remap(struct tasks *tasks, struct binary *binary)
{
	struct remap remap = { tasks, binary, 0 };

	search_program(tasks->binaries, binary);
	twalk_r(tasks->processes, remap_process, &remap);
	return remap.result;
}

/* The load bias is that of the segment of code that the mapping overlaps. */
static bool address_in(const struct load *load, uint64_t address, uint64_t *elf_address)
{
	const struct elf_facts *facts = &load->binary->facts;

	for (size_t i = 0; load->binary->path && i < facts->code_count; i++) {
		const struct segment *code = &facts->code[i];

		if (code->offset >= load->offset + load->length ||
		    code->offset + code->size <= load->offset)
			continue;
		*elf_address = address - load->start + load->offset - code->offset + code->address;
		return *elf_address >= facts->low && *elf_address < facts->high;
	}
	return false;
}

/* Data mostly follows the code, but constants may come before it. */
struct binary *process_binary_at(struct tasks *tasks, struct process *process, uint64_t address,
				 uint64_t *elf_address)
{
	const struct load *below = tree_floor(&process->loads, address);
	const struct load *around[] = { below, below ? tree_next(&process->loads, below) :
						       tree_ceiling(&process->loads, address) };

	for (size_t i = 0; i < ARRAY_SIZE(around); i++) {
		const struct load *load = around[i];

		if (load && address_in(load, address, elf_address) &&
		    is_still_mapped(tasks, process, load))
			return load->binary;
	}
	return NULL;
}
