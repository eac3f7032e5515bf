// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the units that name the wanted files, and reads their rows and their functions. */
#include "harness/subjects/kernel/line_table.h"

#include <dwarf.h>

#include "util/bytes.h"

/* Every kernel has this unit, so its name shows where the sources were. */
#define LANDMARK "/init/main.c"

struct wanted {
	struct source_lines *source;
	/* The lines that have rows so far, and those on which a function is known to be defined. */
	GHashTable *lines, *definitions;
};

struct reading {
	const struct vmlinux *vmlinux;
	/* struct wanted *, by the canonical name that the DWARF has for it. */
	GHashTable *wanted;
	/* Each wanted file's last component, and the offsets of the strings that end in one. */
	GHashTable *names, *name_offsets;
	struct reader tables;
};

struct unit {
	Dwarf_Die die;
	/* For each file of its line table, a struct wanted * or NULL. */
	GPtrArray *files;
};

static const char *unit_folder(Dwarf_Die *unit)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute)) ?: "";
}

/*
 * A relative folder, which -fdebug-prefix-map leaves, is put below a root that is deep enough for
 * any leading "..". libdw has already joined some names to the unit's folder.
 */
#define NOWHERE "/\n/\n/\n/\n/\n/\n/\n/\n"

static char *canonical_name(Dwarf_Die *unit, const char *name)
{
	const char *folder = unit_folder(unit);
	g_autofree char *base = g_canonicalize_filename(folder, NOWHERE);
	bool is_joined = *folder && g_str_has_prefix(name, folder) && name[strlen(folder)] == '/';

	return g_canonicalize_filename(name, is_joined ? NOWHERE : base);
}

static bool is_assembly(Dwarf_Die *unit)
{
	return dwarf_srclang(unit) == DW_LANG_Mips_Assembler;
}

/* What comes before @landmark in the name of the first unit in C, or in assembly, that has it. */
static char *find_root(Dwarf *dwarf, bool in_assembly, const char *landmark)
{
	Dwarf_Die die;

	for (Dwarf_CU *unit = NULL; !dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL);) {
		g_autofree char *name = canonical_name(&die, dwarf_diename(&die) ?: "");
		const char *found = g_strrstr(name, landmark);

		if (found && is_assembly(&die) == in_assembly)
			return g_strndup(name, (gsize)(found + 1 - name));
	}
	return NULL;
}

static void find_name_offsets(struct reading *reading)
{
	const Elf_Data *data = vmlinux_section(reading->vmlinux, ".debug_line_str");
	const char *strings = data ? data->d_buf : "", *end;

	for (size_t at = 0; data && (end = memchr(strings + at, 0, data->d_size - at));) {
		/* The linker may store a string as the tail of a longer one. */
		for (bool matches = false; end >= strings + at; end--) {
			matches = matches || g_hash_table_contains(reading->names, end);
			if (matches)
				g_hash_table_add(reading->name_offsets,
						 GSIZE_TO_POINTER((size_t)(end - strings) + 1));
		}
		at += strlen(strings + at) + 1;
	}
}

/*
 * libdw gives a table's files only after it has decoded all its rows. This looks at the bytes
 * of the table's header for a wanted name, or for the offset of one, which avoids nearly all
 * of that decoding.
 */
static bool may_name_wanted(const struct reading *reading, Dwarf_Die *unit)
{
	struct reader table = reading->tables;
	Dwarf_Attribute attribute;
	const uint8_t *header;
	GHashTableIter names;
	Dwarf_Word offset;
	uint64_t size;
	gpointer name;

	if (dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset))
		return false;
	read_bytes(&table, offset);
	if (read_uint(&table, 4) == UINT32_MAX)
		return true;
	/* Version 5 has two sizes between the version and the header's length. */
	read_bytes(&table, read_uint(&table, 2) >= 5 ? 2 : 0);
	size = read_uint(&table, 4);
	header = read_bytes(&table, size);
	if (!header)
		return true;
	for (size_t at = 0; at + 4 <= size; at++)
		if (g_hash_table_contains(
			    reading->name_offsets,
			    GSIZE_TO_POINTER(bytes_load(header + at, 4, table.big_endian) + 1)))
			return true;
	g_hash_table_iter_init(&names, reading->names);
	while (g_hash_table_iter_next(&names, &name, NULL))
		if (memmem(header, size, name, strlen(name) + 1))
			return true;
	return false;
}

static struct wanted *unit_file(const struct unit *unit, uint64_t index)
{
	return index < unit->files->len ? unit->files->pdata[index] : NULL;
}

static struct wanted *find_wanted(const struct reading *reading, Dwarf_Die *unit, const char *name)
{
	g_autofree char *canonical = NULL;
	struct wanted *wanted;

	if (!g_hash_table_contains(reading->names, basename(name)))
		return NULL;
	canonical = canonical_name(unit, name);
	wanted = g_hash_table_lookup(reading->wanted, canonical);
	if (wanted && !strchr(canonical, '\n'))
		wanted->source->built_path = g_intern_string(canonical);
	return wanted;
}

static bool find_files_of(const struct reading *reading, struct unit *unit)
{
	Dwarf_Files *files;
	size_t count;

	if (dwarf_getsrcfiles(&unit->die, &files, &count))
		return false;
	for (size_t i = 0; i < count; i++) {
		const char *name = dwarf_filesrc(files, i, NULL, NULL) ?: "";

		g_ptr_array_add(unit->files, find_wanted(reading, &unit->die, name));
	}
	return true;
}

/* Where a walk through a unit's rows is. */
struct position {
	/* The end address of the last sequence that has ended. */
	Dwarf_Addr last_end;
	bool is_assembly;
	/* Much assembly has symbols without a size. Such a symbol lasts until its sequence ends. */
	bool follows_label;
};

/* Fills in @row from @line. Returns false if @line has no code. */
static bool read_row(const struct vmlinux *vmlinux, struct unit *unit, struct position *at,
		     Dwarf_Line *line, struct line_row *row)
{
	Dwarf_Addr address;
	int number, column;
	bool ends;

	if (dwarf_lineaddr(line, &address) || dwarf_lineendsequence(line, &ends) ||
	    dwarf_lineno(line, &number) || dwarf_linecol(line, &column))
		return false;
	if (ends) {
		at->last_end = address;
		at->follows_label = false;
		return false;
	}
	*row = (struct line_row){ .address = address,
				  .line = (unsigned int)number,
				  .column = (unsigned int)column,
				  .is_assembly = at->is_assembly };
	dwarf_linebeginstatement(line, &row->is_statement);
	if (at->is_assembly) {
		bool is_sized = extents_find(vmlinux->functions, address);

		at->follows_label =
			!is_sized && (at->follows_label || extents_find(vmlinux->labels, address));
		row->is_nameless = !is_sized && !at->follows_label;
	}
	/* libdw sorts a row at the very end of a sequence after that end. */
	return number > 0 && (address != at->last_end || dwarf_haspc(&unit->die, address) == 1);
}

/* Tells whether any row is the first of its line. */
static bool read_rows(const struct reading *reading, struct unit *unit)
{
	struct position at = { .is_assembly = is_assembly(&unit->die) };
	bool is_news = false;
	Dwarf_Lines *lines;
	size_t count;

	if (dwarf_getsrclines(&unit->die, &lines, &count))
		return false;
	for (size_t i = 0; i + 1 < count; i++) {
		Dwarf_Line *line = dwarf_onesrcline(lines, i);
		struct wanted *wanted;
		struct line_row row;
		Dwarf_Files *files;
		Dwarf_Addr next;
		size_t file;

		if (!read_row(reading->vmlinux, unit, &at, line, &row) ||
		    dwarf_line_file(line, &files, &file) ||
		    dwarf_lineaddr(dwarf_onesrcline(lines, i + 1), &next))
			continue;
		wanted = unit_file(unit, file);
		row.size = (uint32_t)(next - row.address);
		/* A row with neither bytes nor a statement only starts a variable's location. */
		if (!wanted || (!row.size && !row.is_statement) ||
		    !vmlinux_has_code_at(reading->vmlinux, row.address))
			continue;
		g_array_append_val(wanted->source->rows, row);
		is_news |= g_hash_table_add(wanted->lines, GUINT_TO_POINTER(row.line));
	}
	return is_news;
}

static unsigned int die_number(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value) ?
		       0 :
		       (unsigned int)value;
}

static void read_functions(struct unit *unit)
{
	Dwarf_Die die;

	for (int end = dwarf_child(&unit->die, &die); !end; end = dwarf_siblingof(&die, &die)) {
		struct defined_function function;
		struct wanted *wanted;

		/* A copy of a function has no name of its own. */
		if (dwarf_tag(&die) != DW_TAG_subprogram || !dwarf_hasattr(&die, DW_AT_name) ||
		    dwarf_hasattr(&die, DW_AT_declaration))
			continue;
		wanted = unit_file(unit, die_number(&die, DW_AT_decl_file));
		function.line = die_number(&die, DW_AT_decl_line);
		if (!wanted || !function.line ||
		    !g_hash_table_add(wanted->definitions, GUINT_TO_POINTER(function.line)))
			continue;
		function.name = g_intern_string(dwarf_diename(&die) ?: "");
		function.column = die_number(&die, DW_AT_decl_column);
		g_array_append_val(wanted->source->functions, function);
	}
}

static bool read_units(const struct reading *reading, GError **error)
{
	Dwarf *dwarf = reading->vmlinux->dwarf;
	struct unit unit;

	for (Dwarf_CU *at = NULL; !dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit.die, NULL);) {
		g_autoptr(GPtrArray) files = g_ptr_array_new();

		unit.files = files;
		if (!may_name_wanted(reading, &unit.die))
			continue;
		if (!find_files_of(reading, &unit))
			return fail(error, "%s: the line table of %s: %s", reading->vmlinux->path,
				    dwarf_diename(&unit.die) ?: "a unit", dwarf_errmsg(-1));
		/* Thousands of units may repeat a header's functions. */
		if (read_rows(reading, &unit))
			read_functions(&unit);
	}
	return true;
}

static gint rows_by_line(gconstpointer a, gconstpointer b)
{
	return (gint)(((const struct line_row *)a)->line - ((const struct line_row *)b)->line);
}

static gint functions_by_line(gconstpointer a, gconstpointer b)
{
	return (gint)(((const struct defined_function *)a)->line -
		      ((const struct defined_function *)b)->line);
}

static void free_wanted(gpointer data)
{
	struct wanted *wanted = data;

	g_hash_table_unref(wanted->lines);
	g_hash_table_unref(wanted->definitions);
	g_free(wanted);
}

static struct wanted *wanted_new(const char *path)
{
	struct wanted *wanted = g_new(struct wanted, 1);

	*wanted = (struct wanted){ g_new(struct source_lines, 1), g_hash_table_new(NULL, NULL),
				   g_hash_table_new(NULL, NULL) };
	*wanted->source = (struct source_lines){
		.path = g_intern_string(path),
		.rows = g_array_new(false, false, sizeof(struct line_row)),
		.functions = g_array_new(false, false, sizeof(struct defined_function)),
	};
	return wanted;
}

static void want_below(struct reading *reading, const char *root, struct wanted *wanted)
{
	char *name = g_canonicalize_filename(wanted->source->path, root);

	if (g_hash_table_contains(reading->wanted, name)) {
		g_free(name);
		return;
	}
	g_hash_table_insert(reading->wanted, name, wanted);
	g_hash_table_add(reading->names, basename(name));
}

GPtrArray *line_table_read(const struct vmlinux *vmlinux, const GPtrArray *paths, GError **error)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(free_wanted);
	g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) name_offsets = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) sources = g_ptr_array_new();
	g_autofree char *root = find_root(vmlinux->dwarf, false, LANDMARK);
	/* Debian maps the root for the compiler, and not for the assembler. */
	g_autofree char *assembly_root = find_root(vmlinux->dwarf, true, "/arch/");
	const Elf_Data *tables = vmlinux_section(vmlinux, ".debug_line");
	bool big_endian = elf_getident(vmlinux->elf, NULL)[EI_DATA] == ELFDATA2MSB;
	struct reading reading = {
		vmlinux,
		wanted,
		names,
		name_offsets,
		{ tables->d_buf, tables->d_size, big_endian, false },
	};

	if (!root) {
		fail(error, "%s has no debug info for %s", vmlinux->path, &LANDMARK[1]);
		return NULL;
	}
	array_for_each(const char, path, paths) {
		struct wanted *file = wanted_new(path);

		g_ptr_array_add(all, file);
		g_ptr_array_add(sources, file->source);
		want_below(&reading, root, file);
		want_below(&reading, assembly_root ?: root, file);
	}
	find_name_offsets(&reading);
	if (!read_units(&reading, error))
		return NULL;
	array_for_each(struct source_lines, source, sources) {
		g_array_sort(source->rows, rows_by_line);
		g_array_sort(source->functions, functions_by_line);
	}
	return g_steal_pointer(&sources);
}
