// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Applies the records that are no samples: mappings, threads, build ids and losses. */
#include <errno.h>
#include <sys/sysmacros.h>

#include "lib/recording/recording.h"

#define BUILD_ID_FIELD 24
#define FLAG_HUGETLB 0x40000 /* MAP_HUGETLB, which our own machine may number otherwise */
#define VDSO_COPY "/tmp/perf-vdso.so-"

static unsigned int mode_of(const struct record *record)
{
	return record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

static bool is_of_guest(const struct record *record)
{
	return mode_of(record) == PERF_RECORD_MISC_GUEST_KERNEL ||
	       mode_of(record) == PERF_RECORD_MISC_GUEST_USER;
}

/* The id takes the place of the device and the inode. */
static struct build_id read_mmap2_fields(const struct record *record, struct reader *body,
					 struct mmap_event *event)
{
	struct origin *origin = &event->origin;
	struct reader field = read_array(body, BUILD_ID_FIELD, 1);
	uint32_t major;

	read_u32(body); /* protection */
	event->hugetlb = read_u32(body) & FLAG_HUGETLB;
	if (field.at && (record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID))
		return build_id_of(field.at + 4, field.at[0]);
	major = read_u32(&field);
	origin->device = makedev(major, read_u32(&field));
	origin->inode = read_u64(&field);
	origin->generation = read_u64(&field);
	/* `perf inject --jit` writes its files afterwards, and gives each this generation. */
	if (origin->generation == 1)
		origin->generation = origin->time = 0;
	return (struct build_id){};
}

/* perf keeps the vDSO of 32-bit tasks under a name of its own. */
static const char *user_name(const struct dws_recording *recording, const char *name,
			     uint64_t start)
{
	const struct arch *kernel = recording->binaries.arch;

	if (strcmp(name, "[vdso]") == 0 && kernel && kernel->word_size == 8 && start <= UINT32_MAX)
		return "[vdso32]";
	return name;
}

static int apply_mmap(struct dws_recording *recording, const struct record *record,
		      struct reader *body)
{
	int32_t pid = (int32_t)read_u32(body), tid = (int32_t)read_u32(body);
	const struct perfdata *data = &recording->data;
	struct mmap_event event = {
		.origin.time = data->current.time,
		.origin.arrived =
			input_arrived(&data->sources.at[0].stream.input, data->current.arrival),
		.pid = pid,
		.is_code = !(record->misc & PERF_RECORD_MISC_MMAP_DATA),
	};
	struct build_id id = {};
	struct thread *thread;
	struct load load;
	const char *name;

	load.start = read_u64(body);
	load.length = read_u64(body);
	load.offset = read_u64(body);
	if (record->type == PERF_RECORD_MMAP2)
		id = read_mmap2_fields(record, body, &event);
	name = read_text(body);
	if (!name || is_of_guest(record))
		return 0;
	if (mode_of(record) == PERF_RECORD_MISC_KERNEL)
		return kernel_map(&recording->kernel, name, id, load.start, load.length,
				  load.offset);
	name = user_name(recording, name, load.start);
	load.binary = event.is_code && !id.size ?
			      binaries_get_inode(&recording->binaries, name, event.origin) :
			      binaries_get(&recording->binaries, name, id);
	thread = tasks_thread(&recording->tasks, pid, tid);
	if (!load.binary || !thread)
		return -ENOMEM;
	event.load = load;
	return map_user_memory(recording, thread->process, &event);
}

static int apply_comm(struct dws_recording *recording, const struct record *record,
		      struct reader *body)
{
	int32_t pid = (int32_t)read_u32(body), tid = (int32_t)read_u32(body);
	const char *comm = read_text(body);
	struct thread *thread;

	if (!comm)
		return 0;
	thread = tasks_thread(&recording->tasks, pid, tid);
	if (!thread)
		return -ENOMEM;
	thread->comm = binaries_intern(&recording->binaries, comm);
	if (!(record->misc & PERF_RECORD_MISC_COMM_EXEC))
		return 0;
	/* A thread that execs takes over the id of its leader, which has just exited. */
	thread->exit = 0;
	thread->process->started = recording->data.current.time;
	return tasks_exec(&recording->tasks, thread->process);
}

/* For a process that was running already, perf makes up a fork that has nothing to inherit. */
static int apply_fork_or_exit(struct dws_recording *recording, const struct record *record,
			      struct reader *body)
{
	int32_t pid = (int32_t)read_u32(body), parent_pid = (int32_t)read_u32(body);
	int32_t tid = (int32_t)read_u32(body), parent_tid = (int32_t)read_u32(body);

	if (body->overrun)
		return 0;
	if (record->type == PERF_RECORD_FORK)
		return tasks_fork(&recording->tasks, pid, tid, parent_pid, parent_tid,
				  !(record->misc & PERF_RECORD_MISC_FORK_EXEC),
				  recording->data.current.time);
	/* perf writes the sums of off-CPU time last, long after their threads have exited. */
	if (!recording->data.header.has_off_cpu)
		tasks_exit(&recording->tasks, tid);
	return 0;
}

/* In a pipe, `perf inject` writes an id after the mapping, before the first sample in it. */
static int apply_build_id(struct dws_recording *recording, const struct record *record,
			  struct reader *body)
{
	const uint8_t *field = (read_u32(body), read_bytes(body, BUILD_ID_FIELD));
	const char *name = read_text(body);
	struct binary *stale;
	struct build_id id;

	if (!name || !field || is_of_guest(record))
		return 0;
	id = record->misc & MISC_BUILD_ID_SIZE ? build_id_of(field, field[BUILD_ID_MAX]) :
						 build_id_unpadded(field);
	/* With --vmlinux, perf names the kernel by that file. */
	if (mode_of(record) == PERF_RECORD_MISC_KERNEL && *name != '[' && !strstr(name, ".ko"))
		name = KERNEL_NAME;
	/* And `perf inject` names the vDSO by its own copy. */
	if (strncmp(name, VDSO_COPY, strlen(VDSO_COPY)) == 0)
		name = "[vdso]";
	while ((stale = binaries_learn_id(&recording->binaries, name, id)))
		if (mode_of(record) != PERF_RECORD_MISC_KERNEL &&
		    tasks_remap(&recording->tasks, stale))
			return -ENOMEM;
	return 0;
}

static int apply_ksymbol(struct dws_recording *recording, struct reader *body)
{
	uint64_t start = read_u64(body), length = read_u32(body);
	bool is_bpf = read_u16(body) == PERF_RECORD_KSYMBOL_TYPE_BPF;
	bool gone = read_u16(body) & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER;
	const char *name = read_text(body);

	if (!name)
		return 0;
	return kernel_set_symbol(&recording->kernel, gone ? NULL : name, is_bpf, start, length);
}

static void count_loss(struct losses *losses, const struct record *record, struct reader *body)
{
	if (record->type == PERF_RECORD_LOST) {
		read_u64(body); /* the event's id */
		losses->records += read_u64(body);
	} else if (record->type == PERF_RECORD_AUX) {
		read_bytes(body, 2 * sizeof(uint64_t)); /* the offset and the size */
		losses->trace_gaps += !!(read_u64(body) & PERF_AUX_FLAG_TRUNCATED);
	} else if (!(record->misc & MISC_LOST_BY_FILTER)) {
		losses->samples += read_u64(body);
	}
}

static int apply(struct dws_recording *recording, const struct record *record, struct reader *body)
{
	switch (record->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		return apply_mmap(recording, record, body);
	case PERF_RECORD_COMM:
		return apply_comm(recording, record, body);
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		return apply_fork_or_exit(recording, record, body);
	case RECORD_BUILD_ID:
		return apply_build_id(recording, record, body);
	case PERF_RECORD_KSYMBOL:
		return apply_ksymbol(recording, body);
	case PERF_RECORD_LOST:
	case PERF_RECORD_LOST_SAMPLES:
	case PERF_RECORD_AUX:
		count_loss(&recording->losses, record, body);
		return 0;
	default:
		return 0;
	}
}

int apply_record(struct dws_recording *recording, const struct record *record)
{
	struct reader body = record->body;
	int result = apply(recording, record, &body);

	recording->losses.damaged += body.overrun;
	return result;
}
