// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Loads one process's samples into memory, and unwinds them over and over. */
#include "cases/tools/bench/stacks/warm.h"

#include <dwarfscope.h>
#include <elfutils/libdwfl.h>
#include <time.h>

#include "cases/tools/bench/stacks/process.h"

typedef uint64_t unwinder_fn(struct process *process, const struct kept_sample *sample);

/* The number of frames, and a hash of all that a caller sees of them. */
struct digest {
	uint64_t frames;
	uint64_t hash;
};

static int count_frame(const struct dws_frame *frame, void *context)
{
	(void)frame;
	((struct digest *)context)->frames++;
	return 0;
}

static int hash_frame(const struct dws_frame *frame, void *context)
{
	struct digest *digest = context;

	digest->hash = (digest->hash ^ frame->address) * 0x100000001b3 + frame->kind;
	digest->hash = digest->hash * 0x100000001b3 + frame->guessed;
	return 0;
}

static struct digest unwind(struct process *process, const struct kept_sample *kept, uint64_t flags,
			    dws_frame_fn *visit)
{
	const struct dws_unwind_options options = { .size = sizeof(options), .flags = flags };
	const struct dws_sample sample = { sizeof(sample), &kept->regs, kept->stack,
					   kept->stack_size };
	struct digest digest = {};
	struct dws_error error;
	enum dws_stop stop;

	if (dws_unwind(process->maps, &sample, &options, visit, &digest, &stop, &error))
		g_error("%s", error.message);
	digest.hash += stop;
	return digest;
}

static uint64_t by_rules(struct process *process, const struct kept_sample *sample)
{
	return unwind(process, sample, 0, count_frame).frames;
}

static pid_t only_thread(Dwfl *dwfl, void *process, void **thread)
{
	(void)dwfl;
	if (*thread)
		return 0;
	*thread = process;
	return ((struct process *)process)->pid;
}

static bool read_stack(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *value, void *process)
{
	const struct kept_sample *sample = ((struct process *)process)->current;
	uint64_t offset = address - sample->sp;
	unsigned long word;

	(void)dwfl;
	if (offset >= sample->stack_size || sample->stack_size - offset < sizeof(word))
		return false;
	memcpy(&word, sample->stack + offset, sizeof(word));
	*value = word;
	return true;
}

static bool set_registers(Dwfl_Thread *thread, void *process)
{
	return dws_regs_to_dwfl(&((struct process *)process)->current->regs, thread) == 0;
}

/* libdwfl is asked only for the PC, while our frames also come with their object and symbol. */
static int count_dwfl_frame(Dwfl_Frame *frame, void *frames)
{
	Dwarf_Addr pc;

	if (!dwfl_frame_pc(frame, &pc, NULL) || ++*(uint64_t *)frames == 16384)
		return DWARF_CB_ABORT;
	return DWARF_CB_OK;
}

static uint64_t by_libdwfl(struct process *process, const struct kept_sample *sample)
{
	uint64_t frames = 0;

	process->current = sample;
	dwfl_getthread_frames(process->dwfl, process->pid, count_dwfl_frame, &frames);
	return frames;
}

static double cpu_nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* Keeps the fastest round. */
static void time_round(struct process *process, unwinder_fn *unwinder, struct frame_cost *best)
{
	double start = cpu_nanoseconds(), cost;
	uint64_t frames = 0;

	for (guint i = 0; i < process->samples->len; i++)
		frames +=
			unwinder(process, &g_array_index(process->samples, struct kept_sample, i));
	cost = (cpu_nanoseconds() - start) / (double)MAX(frames, 1);
	if (!best->frames || cost < best->nanoseconds)
		*best = (struct frame_cost){ frames, cost };
}

static uint64_t count_differing(struct process *process)
{
	uint64_t count = 0;

	for (guint i = 0; i < process->samples->len; i++) {
		const struct kept_sample *sample =
			&g_array_index(process->samples, struct kept_sample, i);

		count += unwind(process, sample, 0, hash_frame).hash !=
			 unwind(process, sample, DWS_UNWIND_LIBDWFL, hash_frame).hash;
	}
	return count;
}

bool measure_warm(const char *recording, unsigned int rounds, struct warm_result *result,
		  GError **error)
{
	static const Dwfl_Thread_Callbacks callbacks = {
		.next_thread = only_thread,
		.memory_read = read_stack,
		.set_initial_registers = set_registers,
	};
	g_autoptr(Process) process = process_load(recording, error);

	if (!process)
		return false;
	if (!dwfl_attach_state(process->dwfl, NULL, process->pid, &callbacks, process)) {
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s: libdwfl: %s", recording,
			    dwfl_errmsg(-1));
		return false;
	}
	*result = (struct warm_result){ process->samples->len, count_differing(process), {}, {} };
	/* One more round warms libdwfl up. */
	for (unsigned int i = 0; i <= rounds; i++) {
		time_round(process, by_libdwfl, &result->libdwfl);
		time_round(process, by_rules, &result->rules);
	}
	return true;
}
