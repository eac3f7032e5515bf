// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Looks for the file of a recorded binary. A file of another build is never accepted. */
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/files/places.h"
#include "lib/recording/binaries.h"

struct search {
	struct binaries *binaries;
	struct binary *binary;
	const char *root; /* the symfs, or "" */
	bool relocatable;
	bool may_be_packed;
	bool is_kernel; /* its debug file may be in any of the places of the file itself */
	bool at_recorded_path;
};

static bool fits_machine(const struct arch *kernel, const struct arch *file)
{
	return file && (!kernel || kernel->machine == file->machine ||
			(kernel->compat && arch_by_name(kernel->compat) == file) ||
			(file->compat && arch_by_name(file->compat) == kernel));
}

/* Without a recorded id, the first file that is taken says which build the others must be of. */
static const struct build_id *wanted_id(const struct binary *binary)
{
	return binary->path && !binary->id.size ? &binary->facts.id : &binary->id;
}

/* Among files of the same build, one with code is best. Symbols and then debug info break ties. */
static unsigned int merit(const struct search *search, const struct elf_facts *facts)
{
	return (facts->lacks_code ? 0 : 4) + (facts->has_symbols ? 2 : 0) +
	       (search->is_kernel && facts->has_debug_info);
}

static bool is_settled(const struct search *search)
{
	const struct binary *binary = search->binary;
	const struct elf_facts *facts = &binary->facts;

	if (!binary->path || !wanted_id(binary)->size)
		return binary->path;
	if (search->is_kernel)
		return !facts->lacks_code && (facts->has_debug_info || binary->debug_file);
	return !binary->id.size || (!facts->lacks_code && facts->has_symbols);
}

/* Fails if the file cannot stand for the binary: with -ESTALE if it is another build. */
static int check(const struct search *search, const char *path, const struct elf_facts *facts,
		 struct dws_error *why)
{
	struct binary *binary = search->binary;
	const char *doubt = NULL;

	if (wanted_id(binary)->size && !build_id_equal(wanted_id(binary), &facts->id))
		return facts->truncated && !facts->id.size ?
			       fail(why, -ENOEXEC, "%s: truncated or damaged", path) :
			       fail(why, -ESTALE, "%s is another build (id %s)", path,
				    facts->id.size ? facts->id.hex : "none");
	if (facts->relocatable != search->relocatable ||
	    !fits_machine(search->binaries->arch, facts->arch))
		return fail(why, -ENOEXEC, "%s is not of the recorded machine and kind", path);
	if (search->at_recorded_path && !wanted_id(binary)->size) {
		doubt = doubt_of_origin(search->binaries, binary, facts);
	} else if (search->at_recorded_path && !*search->root &&
		   came_while_recording(search->binaries, binary, facts)) {
		binary->wrong_id = true;
		doubt = "was replaced while perf was recording";
	}
	return doubt ? fail(why, -ESTALE, "%s %s", path, doubt) : 0;
}

/*
 * Keeps the reason for the first refusal, since that file is the likeliest. A shortage of memory or
 * descriptors replaces that reason, because it may have hidden the right file.
 */
static void refuse(const struct search *search, const struct dws_error *why)
{
	struct arena *arena = &search->binaries->arena;
	struct binary *binary = search->binary;

	arena->failed |= why->code == -ENOMEM;
	if (binary->path)
		return;
	binary->mismatched |= why->code == -ESTALE;
	if (binary->refused && !is_shortage(why->code))
		return;
	binary->refused = arena_format(arena, "%s", why->message);
	binary->refusal = why->code;
}

printf_like(2, 3) static void try_path(const struct search *search, const char *format, ...)
{
	struct binary *binary = search->binary;
	struct elf_facts facts;
	struct dws_error why;
	char path[PATH_MAX];
	va_list args;
	int result;

	if (binary->wrong_id || is_settled(search))
		return;
	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	result = elf_facts_of_file(path, search->may_be_packed, &facts, &why) ?:
			 check(search, path, &facts, &why);
	if (result) {
		if (!is_absent(result))
			refuse(search, &why);
		return;
	}
	if (search->is_kernel && facts.has_debug_info && !binary->debug_file)
		binary->debug_file = binaries_intern(search->binaries, path);
	if (!binary->path || merit(search, &facts) > merit(search, &binary->facts))
		binaries_choose(search->binaries, binary, path, &facts);
}

const char *cache_path(struct binaries *binaries, const struct binary *binary, const char *name)
{
	char path[PATH_MAX];

	if (!build_id_path(path, binaries->options.buildid_dir, binary->id.bytes, binary->id.size,
			   name))
		return NULL;
	return arena_format(&binaries->arena, "%s", path);
}

static void try_build_id(const struct search *search, const char *folder, const struct build_id *id,
			 const char *suffix)
{
	char path[PATH_MAX];

	if (build_id_path(path, folder, id->bytes, id->size, suffix))
		try_path(search, "%s", path);
}

/* Before 4.8, perf's cache linked to the file itself. */
static void try_cache(const struct search *search, const char *name)
{
	const char *path = cache_path(search->binaries, search->binary, name);
	const struct build_id *id = &search->binary->id;
	char in_symfs[PATH_MAX];

	if (!path)
		return;
	try_path(search, "%s", path);
	snprintf(in_symfs, sizeof(in_symfs), "%s/.debug", search->root);
	if (*search->root)
		try_build_id(search, in_symfs, id, name);
	if (!search->binary->path && access(path, F_OK) && errno == ENOTDIR)
		try_build_id(search, search->binaries->options.buildid_dir, id, "");
}

static void try_debug_folders(const struct search *search, const char *suffix)
{
	char folder[PATH_MAX];

	for (const char *rest = search->binaries->options.debug_path; next_folder(&rest, folder);)
		try_build_id(search, folder, wanted_id(search->binary), suffix);
}

/* With a symfs, only a build id can vouch for a file that is not at its place there. */
static void try_recorded_path(struct search *search)
{
	const char *name = search->binary->name;

	if (*name != '/')
		return;
	search->at_recorded_path = true;
	try_path(search, "%s%s", search->root, name);
	search->at_recorded_path = false;
	if (*search->root && search->binary->id.size) {
		try_path(search, "%s%s", search->root, strrchr(name, '/'));
		try_path(search, "%s", name);
	}
}

bool runs_recorded_release(const struct binaries *binaries)
{
	struct utsname host;

	return binaries->header->release && !binaries->options.symfs && uname(&host) == 0 &&
	       strcmp(host.release, binaries->header->release) == 0 &&
	       arch_by_name(host.machine) == binaries->arch;
}

/* perf saves the vDSO only along with build ids. A kernel of the same build has the same one. */
static void try_own_vdso(const struct search *search)
{
	const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);
	struct binary *binary = search->binary;
	struct elf_facts facts;
	size_t size;
	char *image;
	int result;

	if (!header || binary->path)
		return;
	size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
	image = arena_copy(&search->binaries->arena, header, size);
	result = image ? elf_facts_of_image(image, size, &facts) : -ENOMEM;
	search->binaries->arena.failed |= result == -ENOMEM;
	if (result)
		return;
	if (binary->id.size ? build_id_equal(&binary->id, &facts.id) :
			      runs_recorded_release(search->binaries) &&
				      strcmp(binary->name, "[vdso]") == 0 &&
				      facts.arch == search->binaries->arch) {
		binary->image = image;
		binary->image_size = size;
		binary->facts = facts;
	}
}

/* Starts a search. Returns false if @binary has already been searched for. */
static bool begin(struct search *search, struct binaries *binaries, struct binary *binary)
{
	*search = (struct search){ binaries, binary, .root = binaries->options.symfs ?: "" };
	if (binary->searched)
		return false;
	binary->searched = true;
	binary->path = binary->debug_file = binary->refused = NULL;
	binary->image = NULL;
	binary->mismatched = false;
	return true;
}

void search_program(struct binaries *binaries, struct binary *binary)
{
	struct search search;

	if (!begin(&search, binaries, binary) || (binary->anonymous && !binary->id.size))
		return;
	if (strncmp(binary->name, "[vdso", strlen("[vdso")) == 0) {
		try_cache(&search, "/vdso");
		try_own_vdso(&search);
	} else {
		try_recorded_path(&search);
		try_cache(&search, "/elf");
		try_debug_folders(&search, "");
	}
	if (binary->path)
		binaries_add_object(binaries, binary->path, binary);
}

void search_vmlinux(struct binaries *binaries, struct binary *binary)
{
	const char *release = binaries->header->release;
	struct search search;

	if (!begin(&search, binaries, binary))
		return;
	/*
	 * Only the user's own file may be decompressed, since a recorded release can
	 * spell any path.
	 */
	search.may_be_packed = search.is_kernel = true;
	if (binaries->options.vmlinux)
		try_path(&search, "%s", binaries->options.vmlinux);
	search.may_be_packed = false;
	if (!wanted_id(binary)->size && !*search.root)
		return;
	/* The user's choice may be one half of the kernel, with the other half beside it. */
	if (binaries->options.vmlinux) {
		const char *chosen = binaries->options.vmlinux, *suffix = strrchr(chosen, '.');

		try_path(&search, "%s.debug", chosen);
		if (suffix && strcmp(suffix, ".debug") == 0)
			try_path(&search, "%.*s", (int)(suffix - chosen), chosen);
	}
	try_debug_folders(&search, ".debug");
	try_cache(&search, "/elf");
	if (!release)
		return;
	try_path(&search, "%s/usr/lib/debug/boot/vmlinux-%s", search.root, release);
	try_path(&search, "%s/usr/lib/debug/boot/vmlinux-%s.debug", search.root, release);
	try_path(&search, "%s/usr/lib/debug/lib/modules/%s/vmlinux", search.root, release);
	try_path(&search, "%s/lib/modules/%s/build/vmlinux", search.root, release);
	try_path(&search, "%s/boot/vmlinux-%s", search.root, release);
}

/* Looks for the module in vmlinux's folder, and at its place in the tree that built both. */
static void try_beside_vmlinux(const struct search *search, int length, const char *suffix)
{
	const char *vmlinux = search->binaries->options.vmlinux, *name = search->binary->name;
	const char *slash = strrchr(vmlinux, '/'), *base = strrchr(name, '/');
	const char *in_tree = strstr(name, "/kernel/");
	int folder = slash ? (int)(slash - vmlinux) + 1 : 0;

	if (!base) {
		try_path(search, "%.*s%.*s.ko%s", folder, vmlinux, (int)strcspn(name + 1, "]"),
			 name + 1, suffix);
		return;
	}
	try_path(search, "%.*s%.*s%s", folder, vmlinux, max((int)(name + length - base) - 1, 0),
		 base + 1, suffix);
	if (in_tree) {
		in_tree += strlen("/kernel/");
		try_path(search, "%.*s%.*s%s", folder, vmlinux,
			 max((int)(name + length - in_tree), 0), in_tree, suffix);
	}
}

/* A module's name is a path, perhaps of a compressed file, or "[name]" if perf found no file. */
void search_module(struct binaries *binaries, struct binary *binary)
{
	const char *name = binary->name;
	const int length = unpacked_length(name);
	struct search search;

	if (!begin(&search, binaries, binary) || !*name)
		return;
	search.relocatable = search.is_kernel = true;
	search.may_be_packed = name[length];
	if (binaries->options.vmlinux)
		try_beside_vmlinux(&search, length, "");
	try_debug_folders(&search, ".debug");
	try_path(&search, "%s/usr/lib/debug%.*s", search.root, length, name);
	try_recorded_path(&search);
	try_cache(&search, "/elf");
	if (binaries->options.vmlinux)
		try_beside_vmlinux(&search, length, ".debug");
	try_path(&search, "%s/usr/lib/debug%.*s.debug", search.root, length, name);
	try_path(&search, "%s%.*s.debug", search.root, length, name);
}
