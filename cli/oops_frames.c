// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds the file, the instruction and the source positions of each frame. Most functions keep their
 * size from one build to the next while their lines move. So if one frame contradicts a file, no
 * frame is decoded with that file.
 */
#include <errno.h>

#include "cli/oops.h"

#define BUILD_ID_DIGITS 40

static bool is_in(const struct frame *frame, const char *module)
{
	return module && frame->function.module ? strcmp(frame->function.module, module) == 0 :
						  module == frame->function.module;
}

/* Whether @file has any function of the frames in @module, and nothing that contradicts them. */
static bool try_file(struct kernel *kernel, struct splat *splat, const char *module,
		     struct kernel_file *file)
{
	bool has_function = false;

	vec_for_each(frame, &splat->frames) {
		if (!is_in(frame, module) || file->contradiction)
			continue;
		frame->object = file->object;
		frame->namesakes = find_namesakes(kernel, file, &frame->function);
		if (!frame->namesakes)
			return false;
		file->contradiction = frame->namesakes->contradiction;
		has_function |= frame->namesakes->count;
	}
	return has_function && !file->contradiction;
}

static void give_up(struct splat *splat, const char *module, enum frame_status status)
{
	vec_for_each(frame, &splat->frames)
		if (is_in(frame, module))
			frame->status = status;
}

/* The kernel labels BPF programs and trampolines like modules, but no file has their code. */
static bool is_made_at_run_time(const char *module)
{
	return strcmp(module, "bpf") == 0 || starts_with(module, "__builtin__");
}

static void match_module(struct kernel *kernel, struct splat *splat, const char *module)
{
	enum frame_status status = FRAME_NO_MODULE;
	const char *cause = NULL;
	struct kernel_file *file;

	if (is_made_at_run_time(module)) {
		give_up(splat, module, status);
		return;
	}
	for (size_t nth = 0; (file = module_file(kernel, module, nth)); nth++) {
		/* A module may be rebuilt and loaded again while the kernel runs. */
		file->contradiction = NULL;
		if (file->object && try_file(kernel, splat, module, file))
			return;
		if (status == FRAME_OTHER_BUILD || (!file->object && cause))
			continue;
		if (file->object)
			status = file->contradiction ? FRAME_OTHER_BUILD : FRAME_NO_FUNCTION;
		cause = !file->object	    ? file->problem :
			file->contradiction ?:
					arena_format(&splat->arena, "%s: it has no code for them",
						     file->path);
	}
	give_up(splat, module, status);
	warn_once(kernel, "the frames of the module %s are not decoded: %s", module,
		  cause ?: "its file was not found; name its folder with --modules");
}

/*
 * A release that differs only after its version numbers may be a faithful rebuild, so it gets just
 * a warning. The sizes of the functions then decide.
 */
static void check_release(struct kernel *kernel, const char *running)
{
	size_t length = strcspn(running, " "), numbers = strspn(running, DIGITS ".");
	const char *own = kernel->release, *path = kernel->vmlinux.path;

	if (!*own || (length == strlen(own) && strncmp(running, own, length) == 0))
		return;
	if (numbers == strspn(own, DIGITS ".") && strncmp(running, own, numbers) == 0)
		warn_once(kernel, "%s: its release is %s, and the log's is %.*s", path, own,
			  (int)length, running);
	else
		kernel->vmlinux.contradiction =
			arena_format(&kernel->arena, "%s: its release is %s, and the log's is %.*s",
				     path, own, (int)length, running);
}

/* With CONFIG_STACKTRACE_BUILD_ID, the line of the release ends with the id. */
static void check_build_id(struct kernel *kernel, const char *running)
{
	struct dws_function_query query = { .size = sizeof(query),
					    .name = "start_kernel",
					    .build_id = strrchr(running, ' ') + 1 };
	const struct namesakes *namesakes;

	if (strspn(query.build_id, HEX_DIGITS) != BUILD_ID_DIGITS)
		return;
	namesakes = find_namesakes(kernel, &kernel->vmlinux, &query);
	if (namesakes && namesakes->contradiction)
		kernel->vmlinux.contradiction = namesakes->contradiction;
}

/* A contradiction holds for the splats that follow, until one names another kernel. */
static void match_vmlinux(struct kernel *kernel, struct splat *splat)
{
	struct kernel_file *vmlinux = &kernel->vmlinux;
	uint64_t running = splat->kernel ? hash_text(HASH_START, splat->kernel) : kernel->running;
	bool reported = vmlinux->contradiction && running == kernel->running;

	if (running != kernel->running) {
		kernel->running = running;
		vmlinux->contradiction = NULL;
		check_release(kernel, splat->kernel);
		check_build_id(kernel, splat->kernel);
	}
	try_file(kernel, splat, NULL, vmlinux);
	if (vmlinux->contradiction && !reported) {
		failure("%s; the splat at line %zu and the later ones of its kernel are not decoded",
			vmlinux->contradiction, splat->lines.at[0].number);
		kernel->refused = true;
	}
}

/* Sets the positions of the frame's @pc. */
static void read_positions(struct kernel *kernel, struct splat *splat, struct frame *frame)
{
	struct dws_position position = { .size = sizeof(position) };
	VEC(struct dws_position) list = { 0 };
	int result;

	while (!(result = dws_object_position(frame->object, frame->pc, list.count, &position))) {
		if (position.file)
			position.file = source_path(kernel, &splat->arena, position.file);
		if (!vec_push(&list, position)) {
			result = -ENOMEM;
			break;
		}
	}
	splat->arena.failed |= result == -ENOMEM;
	frame->positions =
		list.count ? arena_copy(&splat->arena, list.at, list.count * sizeof(position)) :
			     NULL;
	frame->position_count = frame->positions ? list.count : 0;
	vec_free(&list);
}

/* Whether the heading "WARNING: ... FILE:LINE ..." has the line of the frame's instruction. */
static bool has_line_of_warning(const struct splat *splat, const struct frame *frame)
{
	const char *at = splat->lines.at[frame->line].text;

	while (frame->position_count && (at = strchr(at, ':'))) {
		at++;
		if (strspn(at, DIGITS) && strtoull(at, NULL, 10) == frame->positions[0].line)
			return true;
	}
	return false;
}

/*
 * A call that never returns may end its function, and most architectures then print its return
 * address as the start of the next. Entry code in assembly is returned to without any call.
 */
static bool follows_last_call(const struct splat *splat, const struct frame *frame)
{
	const char *file = frame->position_count ? frame->positions[0].file : NULL;
	bool has_callee = frame > splat->frames.at && frame[-1].line + 1 == frame->line;

	return file && !ends_with(file, strlen(file), ".S") && !frame->unreliable && has_callee &&
	       (frame->role == ROLE_TRACE || frame->role == ROLE_LINK);
}

/* x86 shows a pointer to a function that lies on the stack as the end of what comes before it. */
static bool is_function_pointer(const struct frame *frame)
{
	return starts_with(frame->function.name, "__pfx_") ||
	       starts_with(frame->function.name, "__cfi_") ||
	       (frame->unreliable && frame->offset == frame->function.length);
}

static void place_frame(struct kernel *kernel, struct splat *splat, struct frame *frame)
{
	uint64_t offset = (frame->offset & ~(uint64_t)frame->has_mode_bit) - frame->overshoot;

	frame->pc = frame->symbol.address + offset;
	frame->is_return = frame->role != ROLE_PC;
	if (frame->is_return && (!offset || frame->role == ROLE_WARNING)) {
		read_positions(kernel, splat, frame);
		frame->is_return = offset ? !has_line_of_warning(splat, frame) :
					    follows_last_call(splat, frame);
	}
	frame->pc -= frame->is_return;
	read_positions(kernel, splat, frame);
	/* The line table also covers the padding after a function. */
	if (offset ? offset - frame->is_return >= frame->symbol.length :
		     frame->is_return && frame->position_count &&
			     !frame->positions[frame->position_count - 1].function)
		frame->position_count = 0;
}

static bool have_same_positions(const struct frame *a, const struct frame *b)
{
	for (size_t i = 0; i < min(a->position_count, b->position_count); i++)
		if (a->positions[i].line != b->positions[i].line ||
		    strcmp(a->positions[i].file ?: "", b->positions[i].file ?: "") != 0)
			return false;
	return a->position_count == b->position_count;
}

/* KASLR moves the kernel by whole pages. */
static bool fits_address(const struct frame *frame, const struct dws_symbol *symbol)
{
	return frame->address && !frame->function.module &&
	       (frame->address - frame->offset - symbol->address) % SMALLEST_PAGE == 0;
}

/*
 * Several functions may have the frame's name, size and address within the page. The frame is still
 * decoded if all of them give the same source positions.
 */
static enum frame_status decode_frame(struct kernel *kernel, struct splat *splat,
				      struct frame *frame)
{
	const struct namesakes *namesakes = frame->namesakes;
	bool by_address = false, placed = false;

	if (!namesakes || !namesakes->count)
		return FRAME_NO_FUNCTION;
	if (is_function_pointer(frame))
		return FRAME_NO_LINE;
	for (size_t i = 0; i < namesakes->count; i++)
		by_address |= fits_address(frame, &namesakes->at[i]);
	for (size_t i = 0; i < namesakes->count; i++) {
		struct frame earlier = *frame;

		if (by_address && !fits_address(frame, &namesakes->at[i]))
			continue;
		frame->symbol = namesakes->at[i];
		place_frame(kernel, splat, frame);
		if (placed && !have_same_positions(frame, &earlier)) {
			frame->position_count = 0;
			return FRAME_AMBIGUOUS;
		}
		placed = true;
	}
	return frame->position_count ? FRAME_DECODED : FRAME_NO_LINE;
}

void decode_frames(struct kernel *kernel, struct splat *splat)
{
	if (!splat->frames.count)
		return;
	match_vmlinux(kernel, splat);
	vec_for_each(frame, &splat->frames) {
		if (kernel->vmlinux.contradiction)
			frame->status = FRAME_OTHER_BUILD;
		if (frame->function.module && !frame->status && !frame->namesakes)
			match_module(kernel, splat, frame->function.module);
		if (kernel->arena.failed)
			return;
		frame->status = frame->status ?: decode_frame(kernel, splat, frame);
		if (frame->status == FRAME_NO_FUNCTION && !frame->function.module &&
		    frame->role != ROLE_MENTION && frame->offset && !frame->unreliable &&
		    !starts_with(frame->function.name, "bpf_"))
			warn_once(kernel, "%s: no function is called %s", kernel->vmlinux.path,
				  frame->function.name);
	}
}
