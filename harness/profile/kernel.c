// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
#include "harness/profile/kernel.h"

#include "util/bytes.h"

/* A line of /proc/modules is NAME SIZE USES USERS STATE ADDRESS. */
#define MODULE_FIELDS 6

static uint64_t find_symbol(const char *kallsyms, const char *name)
{
	const char *at = strstr(kallsyms, format(" %s\n", name));

	while (at && at > kallsyms && at[-1] != '\n')
		at--;
	return at ? g_ascii_strtoull(at, NULL, 16) : 0;
}

/*
 * The notes are in the guest's byte order. The first field of the build id's note is below 256, so
 * a first byte of 0 means big-endian.
 */
static void read_build_id(struct binary *core, const char *path)
{
	static const char owner[] = ELF_NOTE_GNU;
	g_autofree char *notes = NULL;
	gsize size;

	if (!g_file_get_contents(path, &notes, &size, NULL))
		return;
	for (size_t at = sizeof(Elf32_Nhdr); at + sizeof(owner) <= size; at += sizeof(Elf32_Word)) {
		const uint8_t *header = (const uint8_t *)notes + at - sizeof(Elf32_Nhdr);
		uint64_t length = bytes_load(header + offsetof(Elf32_Nhdr, n_descsz), 4, !*header);

		if (memcmp(notes + at, owner, sizeof(owner)) != 0 ||
		    bytes_load(header + offsetof(Elf32_Nhdr, n_type), 4, !*header) !=
			    NT_GNU_BUILD_ID)
			continue;
		core->id_size = (uint8_t)min(min(length, MAX_BUILD_ID), size - at - sizeof(owner));
		memcpy(core->id, notes + at + sizeof(owner), core->id_size);
		return;
	}
}

static void keep_vmlinux(const struct binary *core, const char *path)
{
	g_autoptr(Elf) elf = path ? binary_open(path) : NULL;
	struct binary found = {};

	if (elf && binary_read_id(&found, elf) && memcmp(found.id, core->id, sizeof(core->id)) == 0)
		binary_keep_as(core, "elf", path);
}

static void add_modules(GArray *mappings, const char *path)
{
	g_auto(GStrv) lines = read_lines(path, NULL);

	for (char **line = lines; line && *line; line++) {
		g_auto(GStrv) fields = g_strsplit(*line, " ", 0);
		struct mapping module = {};

		if (g_strv_length(fields) < MODULE_FIELDS)
			continue;
		module.binary = binary_named(format("[%s]", fields[0]), true);
		module.start = g_ascii_strtoull(fields[MODULE_FIELDS - 1], NULL, 16);
		module.end = module.start + g_ascii_strtoull(fields[1], NULL, 10);
		g_array_append_val(mappings, module);
	}
}

void running_kernel_read(struct running_kernel *running, const char *folder, const char *vmlinux)
{
	const char *list = format("%s/kallsyms", folder);
	g_auto(GStrv) release = read_lines(format("%s/osrelease", folder), NULL);
	struct mapping text = { .binary = &running->core };
	g_autofree char *kallsyms = NULL;

	*running = (struct running_kernel){
		.release = g_intern_string(release && *release ? *release : "unknown"),
		.core = { KERNEL_BINARY, .is_kernel = true },
		.mappings = g_array_new(false, false, sizeof(struct mapping)),
	};
	if (!g_file_get_contents(list, &kallsyms, NULL, NULL))
		return;
	text.start = text.offset = find_symbol(kallsyms, KERNEL_START);
	text.end = find_symbol(kallsyms, "_etext");
	if (text.end <= text.start)
		return;
	g_array_append_val(running->mappings, text);
	add_modules(running->mappings, format("%s/modules", folder));
	read_build_id(&running->core, format("%s/notes", folder));
	if (!running->core.id_size)
		return;
	binary_keep_as(&running->core, "kallsyms", list);
	keep_vmlinux(&running->core, vmlinux);
}

/* No 64-bit guest has a program in the upper half of its addresses. */
bool running_kernel_holds(const struct running_kernel *running, uint64_t address)
{
	const struct mapping *all = (const struct mapping *)running->mappings->data;

	for (guint i = 0; i < running->mappings->len; i++)
		if (address >= all[i].start && address < all[i].end)
			return true;
	return (int64_t)address < 0;
}
