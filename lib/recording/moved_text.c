// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * To get huge pages, a program may copy its code to anonymous memory at the same address. Those
 * addresses should still resolve to the file. Nothing records munmap, so a JIT that reuses the
 * addresses of an unloaded library looks much the same. This file weighs the evidence for each.
 */
#include <errno.h>

#include "lib/maps/linkage.h"
#include "lib/maps/maps.h"
#include "lib/recording/recording.h"

#define SMALL_PAGE (UINT64_C(4) << 10)
#define LARGEST_BASE_PAGE (UINT64_C(64) << 10)
#define HUGE_PAGE (UINT64_C(2) << 20)
/*
 * These limit how many mappings under a new one are examined, and how many of the lowest mappings
 * are searched for the main program.
 */
#define MAX_COVERED 16
#define MAX_BEFORE_PROGRAM 8

static uint64_t round_down(uint64_t address, uint64_t page)
{
	return address & -page;
}

static uint64_t round_up(uint64_t address, uint64_t page)
{
	return round_down(address + page - 1, page);
}

static uint64_t end_of(const struct load *load)
{
	return load->start + load->length;
}

static struct load part_of(const struct load *load, uint64_t start, uint64_t end)
{
	return (struct load){ start, end - start, load->offset + (start - load->start),
			      load->binary };
}

/* PERF_RECORD_MMAP has no flags, so there only the name shows huge pages. */
static bool is_huge(const struct mmap_event *event)
{
	static const char *const names[] = { "/anon_hugepage", "/dev/hugepages", "/mnt/huge",
					     "hugetlbfs" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (strstr(event->load.binary->name, names[i]))
			return true;
	return event->hugetlb;
}

/* Whether the mapping is memory that the process filled itself, and not an ELF file. */
static bool may_be_copy(const struct mmap_event *event)
{
	const struct binary *binary = event->load.binary;

	if (binary->path || binary->image || (binary->id.size && !binary->anonymous))
		return false;
	return binary->anonymous || is_huge(event) ||
	       (event->is_code && strstr(binary->name, " (deleted)"));
}

/* Whether the mapping itself shows that it takes the place of the code in @text. */
static bool replaces_text(const struct mmap_event *event, const struct window *text)
{
	const struct load *load = &event->load;
	uint64_t start = load->start, end = end_of(load), text_end = text->last + 1;
	bool is_aligned = !((start | end) % HUGE_PAGE);

	if (start < text->first || end > round_up(text_end, HUGE_PAGE))
		return false;
	/* The mapping covers all of the text that huge pages can hold. */
	if ((is_huge(event) || (is_aligned && text_end - text->first >= HUGE_PAGE)) &&
	    start <= round_up(text->first, HUGE_PAGE) && end >= round_down(text_end, HUGE_PAGE))
		return true;
	if (end > text_end || (start != text->first && end != text_end && !is_aligned))
		return false;
	/* The offset of anonymous memory is its first address, which mremap() does not change. */
	return strcmp(load->binary->name, "//anon") == 0 && load->offset && load->offset != start;
}

/* Whether @file is the program or a library that it is linked with, and so is never unloaded. */
static int is_permanent(const struct process *process, struct mapped_file *file, bool *permanent)
{
	size_t tried = 0;

	*permanent = file_is_program(file);
	tree_for_each(struct load, load, &process->loads) {
		const struct window *window = maps_window(process->maps, load->start);
		int result = window ? file_read(window->file, process->maps->files) : -ENOENT;

		if (result == -ENOMEM)
			return result;
		if (!result && file_is_program(window->file)) {
			*permanent |= file_needs(window->file, file);
			break;
		}
		if (++tried == MAX_BEFORE_PROGRAM)
			break;
	}
	return 0;
}

static int keeps_text(const struct process *process, const struct mmap_event *event,
		      const struct window *text, bool *keeps)
{
	int result = text->flags ? -ENOEXEC : file_read(text->file, process->maps->files);

	*keeps = !result && replaces_text(event, text);
	if (result || *keeps)
		return result == -ENOMEM ? result : 0;
	return is_permanent(process, text->file, keeps);
}

/* The lowest window that has any address from @start up to @end; or NULL. */
static const struct window *first_window(const struct process *process, uint64_t start,
					 uint64_t end)
{
	const struct window *window =
		maps_window(process->maps, start) ?: tree_ceiling(&process->maps->windows, start);

	return window && window->first < end && start < end ? window : NULL;
}

static int add_copy(struct process *process, struct load copy)
{
	return tree_replace(&process->copies, copy.start, copy.start, &copy, 1, sizeof(copy)) ?
		       0 :
		       -ENOMEM;
}

static int map_part(struct tasks *tasks, struct process *process, const struct mmap_event *event,
		    uint64_t start, uint64_t end)
{
	return start < end ? tasks_map(tasks, process, part_of(&event->load, start, end),
				       event->is_code) :
			     0;
}

/* Maps the memory of @event everywhere but over the text that it is a copy of. */
static int map_around_text(struct tasks *tasks, struct process *process,
			   const struct mmap_event *event)
{
	const struct load *load = &event->load;
	uint64_t mapped = load->start, next = mapped, end = end_of(load);
	const struct window *window;

	for (int nth = 0; nth < MAX_COVERED && (window = first_window(process, next, end)); nth++) {
		uint64_t first = max(window->first, next);
		bool keeps;

		next = min(window->last, end - 1) + 1;
		if (keeps_text(process, event, window, &keeps))
			return -ENOMEM;
		if (!keeps)
			continue;
		if (map_part(tasks, process, event, mapped, first) ||
		    (event->is_code && add_copy(process, part_of(load, first, next))))
			return -ENOMEM;
		mapped = next;
	}
	return map_part(tasks, process, event, mapped, end);
}

/*
 * Whether @memory can be a part of the segment @code, given an adjacent @piece of the file's code.
 * It may hold any part of the segment. Sets @bias to the load bias.
 */
static bool fits_beside_code(const struct load *memory, const struct load *piece,
			     const struct segment *code, uint64_t *bias)
{
	const struct elf_facts *facts = &piece->binary->facts;

	*bias = piece->start - piece->offset + code->offset - code->address;
	return (end_of(piece) == memory->start || end_of(memory) == piece->start) &&
	       piece->offset < code->offset + code->size &&
	       piece->offset + piece->length > code->offset &&
	       memory->start >= round_down(*bias + facts->low, HUGE_PAGE) &&
	       end_of(memory) <= round_up(*bias + facts->high, HUGE_PAGE);
}

/*
 * Like fits_beside_code(), but @piece is data. @memory must then hold all of the segment and little
 * more. It is taken to start with that segment if the file's headers lie below it, and otherwise
 * with the start of the file.
 */
static bool fits_beside_data(const struct load *memory, const struct load *piece,
			     const struct segment *code, uint64_t *bias)
{
	const struct elf_facts *facts = &piece->binary->facts;
	bool is_below = piece->start < memory->start;
	uint64_t code_end, place;

	*bias = memory->start - round_down(is_below ? code->address : facts->low, SMALL_PAGE);
	code_end = *bias + code->address + code->size;
	place = piece->start - *bias;
	if (end_of(memory) - code_end >=
	    (end_of(memory) % HUGE_PAGE ? LARGEST_BASE_PAGE : HUGE_PAGE))
		return false;
	if (is_below)
		return !piece->offset && place == round_down(facts->low, SMALL_PAGE);
	return place < facts->high &&
	       piece->offset >= round_down(code->offset + code->size, LARGEST_BASE_PAGE) &&
	       piece->offset && piece->offset <= place - facts->low;
}

/*
 * For a process that was already running, perf lists the current mappings in address order. Moved
 * text then shows as a hole among the file's other mappings, one of which is @piece. Maps the
 * file's text where @memory fills that hole.
 */
static int fill_hole(struct dws_recording *recording, struct process *process,
		     const struct load *memory, struct mmap_event piece)
{
	struct binary *binary = piece.load.binary;

	/* Only the binary of a mapping of code is checked by its inode. */
	if (!piece.is_code && piece.origin.inode)
		binary = binaries_get_inode(&recording->binaries, binary->name, piece.origin);
	if (!binary)
		return -ENOMEM;
	piece.load.binary = binary;
	search_program(&recording->binaries, binary);
	for (size_t i = 0; binary->path && i < binary->facts.code_count; i++) {
		const struct segment *code = &binary->facts.code[i];
		uint64_t bias, start, end;
		struct load text;

		if (piece.is_code ? !fits_beside_code(memory, &piece.load, code, &bias) :
				    !fits_beside_data(memory, &piece.load, code, &bias))
			continue;
		start = max(memory->start, round_down(bias + code->address, SMALL_PAGE));
		end = min(end_of(memory), round_up(bias + code->address + code->size, SMALL_PAGE));
		if (start >= end)
			continue;
		text = (struct load){ start, end - start,
				      start - bias - code->address + code->offset, binary };
		/* More such memory may follow. */
		if (piece.load.start < start)
			recording->listed.load = text;
		return tasks_map(&recording->tasks, process, text, true) ?:
			       add_copy(process, part_of(memory, start, end));
	}
	return 0;
}

static int map_listed(struct dws_recording *recording, struct process *process,
		      const struct mmap_event *event)
{
	const struct mmap_event before = recording->listed;

	recording->listed = *event;
	if (tasks_map(&recording->tasks, process, event->load, event->is_code))
		return -ENOMEM;
	if (!before.load.binary || before.pid != event->pid ||
	    end_of(&before.load) > event->load.start || may_be_copy(&before) == may_be_copy(event))
		return 0;
	if (may_be_copy(event))
		return event->is_code ? fill_hole(recording, process, &event->load, before) : 0;
	return before.is_code ? fill_hole(recording, process, &before.load, *event) : 0;
}

int map_user_memory(struct dws_recording *recording, struct process *process,
		    const struct mmap_event *event)
{
	const struct load *load = &event->load;

	if (event->is_code)
		search_program(&recording->binaries, load->binary);
	load->binary->anonymous |= event->hugetlb && may_be_copy(event);
	/* No two of the mappings that perf lists overlap. */
	if (!first_window(process, load->start, end_of(load)))
		return map_listed(recording, process, event);
	recording->listed.load.binary = NULL;
	if (may_be_copy(event))
		return map_around_text(&recording->tasks, process, event);
	return tasks_map(&recording->tasks, process, *load, event->is_code);
}

/* Some programs that move their code list its functions in a perf map, for perf's sake. */
static int is_jit_code(struct dws_recording *recording, struct process *process,
		       const struct load *copy, bool *is_jit)
{
	struct dws_location location = { .size = sizeof(location) };
	const struct name *name;

	*is_jit = false;
	if (jits_name_within(recording, process, copy->start, end_of(copy), &name))
		return -ENOMEM;
	if (!name)
		return 0;
	if (dws_maps_locate(process->maps, max(name->start, copy->start), &location) == -ENOMEM)
		return -ENOMEM;
	*is_jit = !location.symbol || !strstr(name->text, location.symbol);
	return 0;
}

int check_moved_text(struct dws_recording *recording, struct process *process)
{
	tree_for_each(struct load, copy, &process->copies) {
		bool is_jit;

		if (is_jit_code(recording, process, copy, &is_jit) ||
		    (is_jit && tasks_map(&recording->tasks, process, *copy, true)))
			return -ENOMEM;
	}
	tree_free(&process->copies);
	return 0;
}
