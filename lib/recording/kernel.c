// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Locates kernel addresses. perf records the address of one symbol. That gives the KASLR offset
 * from vmlinux, or from a copy of kallsyms that was taken in another boot.
 */
#include "lib/recording/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define TRAMPOLINE "bpf_trampoline_"

/* Replaces the parts that start in [part.start, @last] with @part. An empty @part only removes. */
static int set_part(part_vec *parts, struct kernel_part part, uint64_t last)
{
	size_t from = part.start ? vec_count_up_to(parts, start, part.start - 1) : 0;
	size_t to = vec_count_up_to(parts, start, max(last, part.start));
	size_t added = part.end > part.start;

	if (!vec_reserve(parts, parts->count + 1))
		return -ENOMEM;
	memmove(parts->at + from + added, parts->at + to, (parts->count - to) * sizeof(part));
	if (added)
		parts->at[from] = part;
	parts->count += added - (to - from);
	return 0;
}

/*
 * From 6.4 on, a module's code lies apart from its data. Its recorded start is that of the code and
 * its size that of both, so the range reaches over other modules and BPF programs.
 */
int kernel_map(struct kernel *kernel, const char *name, struct build_id id, uint64_t start,
	       uint64_t length, uint64_t offset)
{
	bool is_core = strncmp(name, KERNEL_NAME, strlen(KERNEL_NAME)) == 0;
	struct binary *binary = binaries_get(kernel->binaries, is_core ? KERNEL_NAME : name, id);

	if (!binary)
		return -ENOMEM;
	if (!is_core)
		return set_part(&kernel->modules,
				(struct kernel_part){ start, start + length, binary, NULL }, start);
	kernel->core = binary;
	kernel->anchor = binaries_intern(kernel->binaries, name + strlen(KERNEL_NAME));
	kernel->anchor_address = offset;
	kernel->core_start = start;
	kernel->hidden = !offset && !start;
	return kernel->anchor ? 0 : -ENOMEM;
}

/* The kernel announces a BPF trampoline as a whole page, though programs may follow it there. */
int kernel_set_symbol(struct kernel *kernel, const char *symbol, bool is_bpf, uint64_t start,
		      uint64_t length)
{
	struct kernel_part part = { .start = start, .end = start };
	bool is_sized = length && symbol && strncmp(symbol, TRAMPOLINE, strlen(TRAMPOLINE)) != 0;

	if (symbol) {
		part.end = start + length;
		part.binary = binaries_get(kernel->binaries, is_bpf ? "[bpf]" : "[trampoline]",
					   (struct build_id){});
		part.symbol = binaries_intern(kernel->binaries, symbol);
		if (!part.binary || !part.symbol)
			return -ENOMEM;
	}
	return set_part(&kernel->symbols, part, is_sized ? part.end - 1 : start);
}

void kernel_free(struct kernel *kernel)
{
	kernel_files_free(kernel);
	names_free(&kernel->kallsyms);
	vec_free(&kernel->modules);
	vec_free(&kernel->symbols);
}

/* s390's kernel starts at 0, where a hidden address cannot be told from the real one. */
int kernel_read_core(struct kernel *kernel)
{
	const struct symbol *anchor;
	struct kernel_file *file;

	if (kernel->core_read)
		return 0;
	kernel->core =
		kernel->core ?: binaries_get(kernel->binaries, KERNEL_NAME, (struct build_id){});
	if (!kernel->core)
		return -ENOMEM;
	search_vmlinux(kernel->binaries, kernel->core);
	if (kernel_file_of(kernel, kernel->core, &file))
		return -ENOMEM;
	kernel->core_read = true;
	anchor = file && kernel->anchor ? symbol_named(&file->symbols, kernel->anchor) : NULL;
	if (!anchor || (kernel->hidden && anchor->address != file->bias))
		return 0;
	kernel->vmlinux = file;
	kernel->slide = kernel->anchor_address - (anchor->address - file->bias);
	return 0;
}

static bool runs_recorded_kernel(const struct kernel *kernel)
{
	struct reader notes = { .big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };
	uint8_t bytes[4096];
	struct build_id running;
	ssize_t size;
	int fd;

	if (!kernel->core->id.size)
		return runs_recorded_release(kernel->binaries);
	fd = open("/sys/kernel/notes", O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	size = read(fd, bytes, sizeof(bytes));
	close(fd);
	notes.at = bytes;
	notes.left = (size_t)max(size, 0);
	running = build_id_in_notes(notes);
	return build_id_equal(&running, &kernel->core->id);
}

/* Does nothing once a kallsyms file that has the anchor symbol has been read. */
static int try_kallsyms(struct kernel *kernel, const char *path)
{
	const struct name *anchor;

	if (!path || kernel->kallsyms.list.count)
		return 0;
	if (names_read_kallsyms(&kernel->kallsyms, path))
		return -ENOMEM;
	anchor = names_called(&kernel->kallsyms, kernel->anchor);
	if (anchor)
		kernel->kallsyms_slide = kernel->anchor_address - anchor->start;
	else
		names_free(&kernel->kallsyms);
	return 0;
}

/*
 * Tries saved copies first, since the kernel generates /proc/kallsyms far more slowly than we can
 * read a copy.
 */
static int read_kallsyms(struct kernel *kernel)
{
	struct binaries *binaries = kernel->binaries;
	int result;

	if (kernel->kallsyms_read || !kernel->anchor || kernel->hidden)
		return 0;
	kernel->kallsyms_read = true;
	result =
		try_kallsyms(kernel, arena_format(&binaries->arena, "%s/kcore_dir/kallsyms", kernel->folder)) ?:
			try_kallsyms(kernel, cache_path(binaries, kernel->core, "/kallsyms"));
	if (!result && !kernel->kallsyms.list.count && runs_recorded_kernel(kernel))
		result = try_kallsyms(kernel, "/proc/kallsyms");
	return result;
}

/* kallsyms has "[snd_hda]" for ".../snd-hda.ko.xz". */
static bool is_module_called(const char *recorded, const char *tag)
{
	const char *slash = strrchr(recorded, '/'), *name = slash ? slash + 1 : recorded + 1;

	if (!*recorded || !*tag++)
		return false;
	while (*tag && *tag != ']' && (*name == *tag || (*name == '-' && *tag == '_')))
		name++, tag++;
	return *tag == ']' && (*name == '.' || *name == ']');
}

/* Each boot puts the modules elsewhere, so a list from another boot names only the core. */
static int name_from_kallsyms(struct kernel *kernel, const struct kernel_part *part,
			      struct dws_site *site)
{
	uint64_t address;
	const struct name *name;

	if (read_kallsyms(kernel))
		return -ENOMEM;
	address = site->address - kernel->kallsyms_slide;
	name = names_at(&kernel->kallsyms, address - site->is_return);
	if (!name || ((part || name->module) && kernel->kallsyms_slide))
		return 0;
	if (part && (!name->module || name->start < part->start ||
		     !is_module_called(part->binary->name, name->module)))
		return 0;
	site->symbol = name->text;
	site->symbol_offset = address - name->start;
	return 0;
}

static bool place_in_module(struct kernel *kernel, const struct kernel_file *file, uint64_t offset,
			    struct dws_site *site)
{
	vec_for_each(section, &file->sections) {
		if (section->adrift || offset - site->is_return - section->offset >= section->size)
			continue;
		site->path = file->path;
		site->section = section->name;
		site->elf_address = offset - section->offset;
		kernel_file_name(kernel, file, section->placed + site->elf_address, site);
		return true;
	}
	return false;
}

/*
 * kallsyms has the function @name at @offset in the module. That shows where the function's section
 * was loaded, unless another symbol has the same name.
 */
static void anchor_section(struct kernel_file *file, const char *name, uint64_t offset)
{
	const struct symbol *anchor = NULL;

	vec_for_each(symbol, &file->symbols) {
		if (strcmp(symbol->name, name) != 0)
			continue;
		if (anchor)
			return;
		anchor = symbol;
	}
	vec_for_each(section, &file->sections) {
		if (!anchor || !section->adrift ||
		    anchor->address - section->placed >= section->size)
			continue;
		section->offset = offset - (anchor->address - section->placed);
		section->adrift = false;
	}
}

static int locate_in_module(struct kernel *kernel, const struct kernel_part *part,
			    struct dws_site *site)
{
	uint64_t offset = site->address - part->start;
	struct kernel_file *file;

	search_module(kernel->binaries, part->binary);
	if (kernel_file_of(kernel, part->binary, &file))
		return -ENOMEM;
	if (file && place_in_module(kernel, file, offset, site))
		return 0;
	if (kernel_read_core(kernel) || name_from_kallsyms(kernel, part, site))
		return -ENOMEM;
	if (file && site->symbol) {
		anchor_section(file, site->symbol, offset - site->symbol_offset);
		place_in_module(kernel, file, offset, site);
	}
	return 0;
}

/* False unless the address is inside vmlinux, and that was found. */
static bool place_in_core(const struct kernel *kernel, struct dws_site *site)
{
	const struct elf_facts *facts = &kernel->core->facts;
	uint64_t address = site->address - kernel->slide;

	if (!kernel->vmlinux || address < facts->low || address >= facts->high)
		return false;
	site->object = kernel->core->name;
	site->path = kernel->vmlinux->path;
	site->elf_address = address;
	site->kernel = true;
	return true;
}

static const struct kernel_part *nearest_part(const part_vec *parts, uint64_t address)
{
	size_t after = vec_count_up_to(parts, start, address);

	return after && address < parts->at[after - 1].end ? &parts->at[after - 1] : NULL;
}

/*
 * If the ranges of a symbol, a module and vmlinux all hold @address, the one that starts last wins.
 * Returns NULL for vmlinux.
 */
static const struct kernel_part *part_at(const struct kernel *kernel, uint64_t address)
{
	const struct kernel_part *module = nearest_part(&kernel->modules, address);
	const struct kernel_part *part = nearest_part(&kernel->symbols, address);

	if (module && (!part || module->start > part->start))
		part = module;
	return part && part->start < kernel->core_start && kernel->core_start <= address ? NULL :
											   part;
}

static int locate(struct kernel *kernel, struct dws_site *site, struct binary **binary)
{
	const struct kernel_part *part = part_at(kernel, site->address - site->is_return);

	site->kernel = true;
	if (part) {
		*binary = part->binary;
		site->object = part->binary->name;
		site->symbol = part->symbol;
		site->symbol_offset = part->symbol ? site->address - part->start : 0;
		return part->symbol ? 0 : locate_in_module(kernel, part, site);
	}
	if (kernel_read_core(kernel))
		return -ENOMEM;
	*binary = kernel->core;
	site->object = kernel->core->name;
	if (place_in_core(kernel, site))
		kernel_file_name(kernel, kernel->vmlinux, site->elf_address + kernel->vmlinux->bias,
				 site);
	return site->symbol ? 0 : name_from_kallsyms(kernel, NULL, site);
}

/*
 * A call chain does not mark the address at which an interrupt came. If an address is the start of
 * a function, and padding or x86's __pfx_ stub precedes it, then it was interrupted there and is
 * not a return address.
 */
int kernel_locate(struct kernel *kernel, struct dws_site *site, struct binary **binary)
{
	struct dws_site exact = { .address = site->address };
	struct binary *holder;

	if (locate(kernel, site, binary))
		return -ENOMEM;
	if (!site->is_return ||
	    (site->symbol && strncmp(site->symbol, "__pfx_", strlen("__pfx_")) != 0))
		return 0;
	if (locate(kernel, &exact, &holder))
		return -ENOMEM;
	if (exact.symbol && !exact.symbol_offset) {
		*site = exact;
		*binary = holder;
	}
	return 0;
}

int kernel_locate_data(struct kernel *kernel, struct dws_site *site)
{
	if (kernel_read_core(kernel))
		return -ENOMEM;
	place_in_core(kernel, site);
	return 0;
}
