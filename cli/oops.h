/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The parts of `dwarfscope oops`. A splat is one report of the kernel, such as an oops or a
 * warning. Its lines are held back until it ends, since a later one can change what an earlier one
 * means.
 */
#ifndef CLI_OOPS_H
#define CLI_OOPS_H

#include <dwarfscope/types.h>
#include <string.h>

#include "cli/cli.h"
#include "util/arena.h"
#include "util/table.h"
#include "util/vec.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"
#define SMALLEST_PAGE 4096

/* What follows the first @words in @text, or NULL. */
static inline const char *after(const char *text, const char *words)
{
	const char *found = strstr(text, words);

	return found ? found + strlen(words) : NULL;
}

static inline bool ends_with(const char *text, size_t length, const char *end)
{
	return length >= strlen(end) && memcmp(text + length - strlen(end), end, strlen(end)) == 0;
}

struct log_line {
	size_t number;
	const char *bytes; /* as they were read, with the line's end */
	size_t size;
	const char *text; /* without that end, colours and control characters */
	size_t margin;	  /* how much of @text is time stamps, quoting and the like */
};

enum frame_role {
	ROLE_MENTION, /* in a sentence: a return address, or a function pointer at +0 */
	ROLE_TRACE,   /* a line of a call trace */
	ROLE_LINK,    /* the link register */
	ROLE_WARNING, /* in the heading of a warning: its trap, or the return address of its call */
	ROLE_PC,
};

enum frame_status {
	FRAME_DECODED,
	FRAME_AMBIGUOUS,
	FRAME_NO_LINE,
	FRAME_NO_FUNCTION,
	FRAME_NO_MODULE,
	FRAME_OTHER_BUILD,
};

/* FUNCTION+OFFSET/SIZE, anywhere in a line. */
struct frame {
	size_t line; /* an index into the splat's lines */
	size_t column;
	struct dws_function_query function;
	uint64_t offset;
	uint64_t address; /* at run time, or 0 if the line has none */
	enum frame_role role;
	bool unreliable;
	bool has_mode_bit;  /* an odd offset stands for Thumb code */
	uint32_t overshoot; /* how far a pc is past the start of its instruction */

	/* decode_frames() sets the rest. */
	enum frame_status status;
	const struct namesakes *namesakes;
	struct dws_object *object;
	struct dws_symbol symbol;
	uint64_t pc;	/* in @object: a byte of the instruction that the frame stands for */
	bool is_return; /* @pc is in the call before the frame's address */
	size_t position_count;
	const struct dws_position *positions; /* innermost first */
};

enum fault_kind {
	FAULT_ACCESS, /* the log does not say if it is a read or a write */
	FAULT_READ,
	FAULT_WRITE,
	FAULT_FETCH,
};

struct fault {
	enum fault_kind kind;
	size_t line;		   /* the index of the line that has the pc */
	const struct frame *frame; /* NULL if the pc has no symbol */
	uint64_t address;
	uint64_t granule; /* the true address is less than this past @address; 0 if there is none */
	unsigned int address_bits;
	bool in_check;	/* the pc is in KASAN's check of the access */
	uint32_t size;	/* of the access, or 0 if unknown */
	bool in_object; /* KASAN has found the address in a heap object, at @object_offset */
	uint64_t object_offset;
	const char *cause; /* in the words of KASAN or KFENCE, or NULL */
};

struct member {
	const char *type;
	uint64_t offset;
	size_t path_count; /* 0 for a scalar */
	const char **paths;
};

#define MAX_READINGS 3

struct named_access {
	struct fault fault;
	size_t reading_count; /* 0 if the member is unknown */
	struct member readings[MAX_READINGS];
	const char *pointer;  /* one word for the kind of address */
	const char *sentence; /* NULL if the splat has no faulting access */
};

struct splat {
	struct arena arena; /* its failure stands for any lack of memory */
	VEC(struct log_line) lines;
	VEC(struct frame) frames;
	bool has_trace;
	const char *kernel; /* its release and all that follows in that line, or NULL */
	struct named_access access;
};

/* The functions of a file that have the name and the size that a frame gives. */
struct namesakes {
	uint64_t key;
	const char *contradiction; /* why the file cannot be the frame's, or NULL */
	size_t count;
	struct dws_symbol *at;
};

struct kernel_file {
	const char *path;
	struct dws_object *object; /* NULL if it is not open */
	bool tried;
	const char *problem;	   /* why it cannot be used, or NULL */
	const char *contradiction; /* why it does not match the log's current kernel, or NULL */
};

struct module_folder {
	const char *path;
	bool named_by_user, listed;
	VEC(struct kernel_file) files;
};

struct kernel {
	struct arena arena;	     /* its failure stands for any lack of memory */
	struct kernel_file vmlinux;  /* opened with DWS_OBJECT_OWN_UNIT */
	struct kernel_file thorough; /* the same file without that flag, once it is needed */
	const char *debug_path;
	char release[DWS_RELEASE_SIZE];
	const char *source_root; /* NULL until it is needed */
	VEC(struct module_folder) folders;
	struct table namesakes, warnings;
	uint64_t running; /* a hash of the latest splat's @kernel */
	bool refused;	  /* vmlinux did not match the kernel of some splat */
};

/* oops_lines.c. The line points into @bytes, and into @text, which needs room for @size + 1. */
struct log_line read_log_line(const char *bytes, size_t size, char *text);
bool may_have_frame(const struct log_line *line);
/* Adds the frames in the splat's last line to its @frames. */
void find_frames(struct splat *splat);
/* What follows the label of a program counter in @text, or NULL. */
const char *after_pc_label(const char *text);

/* oops_splat.c */
bool starts_splat(const struct splat *splat, const struct log_line *line);
/* Appends @line to the splat. Returns false if the line is no part of a splat. */
bool add_to_splat(struct splat *splat, const struct log_line *line);
bool is_complete(const struct splat *splat);
/* Tells program counters from return addresses. Call once, when the splat has all its lines. */
void settle_roles(struct splat *splat);

/* oops_fault.c */
bool announces_fault(const char *text);
/*
 * Fills @fault, or returns false if the splat is not about a bad access. For a checker's report,
 * this may change the role of the first frame to ROLE_PC.
 */
bool read_fault(struct splat *splat, struct fault *fault);

/* oops_files.c */
int open_kernel(struct kernel *kernel, const char *vmlinux);
void close_kernel(struct kernel *kernel);
/* Returns vmlinux opened with the types of all its units, which are slow to find, or NULL. */
struct dws_object *thorough_vmlinux(struct kernel *kernel);
void add_module_folder(struct kernel *kernel, const char *path, bool named_by_user);
/*
 * Returns the @nth file that may be the module @name, or NULL. The file is either open or has
 * its @problem set.
 */
struct kernel_file *module_file(struct kernel *kernel, const char *name, size_t nth);
/* Finds the functions of @file that match @function. Returns NULL only if memory runs out. */
const struct namesakes *find_namesakes(struct kernel *kernel, const struct kernel_file *file,
				       const struct dws_function_query *function);
/* Returns @path relative to the root of the kernel's source, if it lies below that root. */
const char *source_path(struct kernel *kernel, struct arena *arena, const char *path);
printf_like(2, 3) void warn_once(struct kernel *kernel, const char *format, ...);

/* oops_frames.c */
void decode_frames(struct kernel *kernel, struct splat *splat);

/* oops_access.c: completes the splat's @access, after read_fault() has set its fault. */
void name_access(struct kernel *kernel, struct splat *splat);

/* oops_print.c */
const char *fault_kind_name(enum fault_kind kind);
void print_splat_text(const struct splat *splat);
void print_splat_json(const struct splat *splat, size_t number);

#endif
