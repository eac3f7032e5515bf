// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the symbols of vmlinux and of modules, and lays a module out as the kernel does. */
#include <errno.h>
#include <unistd.h>

#include "lib/elf/debug_search.h"
#include "lib/object/object.h"
#include "lib/elf/unplace.h"
#include "lib/recording/kernel.h"

/*
 * The kernel's layout_sections() puts a module's code first, in the order of the file. The .init
 * sections, which it frees after loading, go elsewhere.
 */
static bool lay_out(struct kernel_file *file, Elf *elf)
{
	uint64_t offset = 0;
	bool adrift = false;

	elf_for_each_section(section, elf) {
		const GElf_Shdr header = section.header;
		const char *name = section.name;
		uint64_t slack = max(header.sh_addralign, 1) - 1;

		if ((~header.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) ||
		    strncmp(name, ".init", strlen(".init")) == 0)
			continue;
		/* The kernel sizes these as it loads, so what follows one has no known place. */
		adrift |= strcmp(name, ".plt") == 0 || strcmp(name, ".stubs") == 0;
		offset = (offset + slack) & ~slack;
		if (!vec_push(&file->sections,
			      (struct module_section){ offset, header.sh_size, header.sh_addr, name,
						       adrift }))
			return false;
		offset += header.sh_size;
	}
	return true;
}

/*
 * Returns a descriptor of the file or, if that is stripped, of its debug file, or a negative error.
 * The file must still be of the build that was chosen for @binary.
 */
static int open_symbols(struct binaries *binaries, const struct binary *binary)
{
	const bool is_stripped = !binary->facts.has_symbols;
	const char *path = is_stripped && binary->debug_file ? binary->debug_file : binary->path;
	struct elf_file file, debug;
	struct dws_error why;
	int result = elf_file_open(&file, path, true, &binary->facts.identity, NULL);

	binaries->arena.failed |= result == -ENOMEM;
	if (result)
		return result;
	watch_file(&binaries->kernel_files, &binaries->arena, path, file.identity.stamp);
	if (!is_stripped || binary->debug_file)
		return elf_file_into_fd(&file);
	result = debug_search(&file, binaries->debug_folders, SYMBOLS_OR_CFI, &debug, &why) ?
			 elf_file_into_fd(&debug) :
			 -ENOENT;
	binaries->arena.failed |= why.code == -ENOMEM;
	elf_file_close(&file);
	return result;
}

bool vmlinux_has_symbols(struct binaries *binaries, const struct elf_facts *facts)
{
	struct binary binary = { .name = KERNEL_NAME, .id = facts->id };
	int fd;

	if (facts->has_symbols)
		return true;
	search_vmlinux(binaries, &binary);
	fd = binary.path ? open_symbols(binaries, &binary) : -1;
	if (fd >= 0)
		close(fd);
	return fd >= 0;
}

static int read_file(struct kernel_file *file, const struct binary *binary,
		     struct binaries *binaries)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = dwfl_build_id_find_debuginfo,
		.section_address = dwfl_offline_section_address,
	};
	struct arena *arena = &binaries->arena;
	Dwfl_Module *module;
	GElf_Addr bias = 0;
	Elf *elf;
	bool done;
	int fd;

	file->dwfl = dwfl_begin(&callbacks);
	if (!file->dwfl)
		return -ENOMEM;
	file->debug_path = binary->debug_file ? arena_format(arena, "%s:%s", binary->debug_file,
							     binaries->debug_folders) :
						binaries->debug_folders;
	if (!file->debug_path)
		return -ENOMEM;
	fd = open_symbols(binaries, binary);
	fd = fd < 0 ? fd : unplace_sections(fd);
	if (fd < 0)
		return fd == -ENOMEM ? fd : 0;
	module = dwfl_report_offline(file->dwfl, "", binary->path, fd);
	if (!module)
		close(fd);
	dwfl_report_end(file->dwfl, NULL, NULL);
	elf = module ? dwfl_module_getelf(module, &bias) : NULL;
	if (!elf)
		return 0;
	file->path = binary->path;
	file->bias = bias;
	done = symbols_read(module, SYMBOLS_PLACED, 0, arena, &file->symbols, NULL) &&
	       (!binary->facts.relocatable || lay_out(file, elf));
	return done ? 0 : -ENOMEM;
}

int kernel_file_of(struct kernel *kernel, const struct binary *binary, struct kernel_file **file)
{
	struct arena *arena = &kernel->binaries->arena;
	struct kernel_file *found = table_find(&kernel->files, binary->key);

	*file = NULL;
	if (!binary->path)
		return 0;
	if (!found) {
		found = arena_new(arena, struct kernel_file, 1);
		if (!found)
			return -ENOMEM;
		*found = (struct kernel_file){ .key = binary->key, .next = kernel->last_file };
		kernel->last_file = found;
		if (!table_add(&kernel->files, &found->key) ||
		    read_file(found, binary, kernel->binaries))
			return -ENOMEM;
	}
	*file = found->path ? found : NULL;
	return 0;
}

const char *kernel_debug_path(const struct kernel *kernel, const char *path)
{
	for (const struct kernel_file *file = kernel->last_file; file; file = file->next)
		if (file->path == path)
			return file->debug_path;
	return kernel->binaries->debug_folders;
}

void kernel_files_free(struct kernel *kernel)
{
	for (struct kernel_file *file = kernel->last_file; file; file = file->next) {
		dws_object_close(file->object);
		vec_free(&file->symbols);
		vec_free(&file->sections);
		dwfl_end(file->dwfl);
	}
	table_free(&kernel->files);
}

/*
 * Much of the entry code has labels without a size. Such a label names the code after it, unless
 * the label lies inside a sized function that has ended.
 */
void kernel_file_name(struct kernel *kernel, const struct kernel_file *file, uint64_t placed,
		      struct dws_site *site)
{
	const struct symbol *symbol = symbol_at(&file->symbols, placed - site->is_return);
	cleanup_free char *demangled = NULL;

	if (!symbol) {
		symbol = symbol_before(&file->symbols, placed - site->is_return);
		if (!symbol || !symbol_may_name_code(symbol) ||
		    symbol_at(&file->symbols, symbol->address))
			return;
	}
	if (!demangle(symbol->name, &demangled))
		return;
	site->symbol = demangled ? binaries_intern(kernel->binaries, demangled) : symbol->name;
	site->symbol_offset = placed - symbol->address;
}

int kernel_chain(struct kernel *kernel, const struct binary *binary, const struct dws_site *site,
		 bool with_lines, struct inline_chain **chain)
{
	struct dws_object_options options = {
		.size = sizeof(options),
		.debug_path = kernel_debug_path(kernel, site->path),
	};
	struct kernel_file *file = table_find(&kernel->files, binary->key);
	uint64_t address;

	*chain = NULL;
	if (!file || !site->path)
		return 0;
	if (!file->object_tried && object_open(file->path, &binary->facts.identity, &options,
					       &file->object, NULL) == -ENOMEM)
		return -ENOMEM;
	file->object_tried = true;
	if (!file->object || dws_object_code_address(file->object, site->section,
						     site->elf_address - site->is_return, &address))
		return 0;
	*chain = object_chain(file->object, address, NULL);
	return *chain && (!with_lines || chain_find_lines(file->object, *chain)) ? 0 : -ENOMEM;
}
