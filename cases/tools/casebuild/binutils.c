// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs objdump, addr2line and readelf on a test's binaries, and reads their output. */
#include "cases/tools/casebuild/binutils.h"

#include <string.h>

static GStrvBuilder *start_tool(const struct build *build, const char *name, GError **error)
{
	g_autofree char *cross = build_setting(build, "cross", error);
	g_autofree char *tool = NULL;
	GStrvBuilder *command;

	if (!cross)
		return NULL;
	tool = g_strconcat(cross, name, NULL);
	command = g_strv_builder_new();
	g_strv_builder_add(command, tool);
	return command;
}

static void squeeze_spaces(char *line)
{
	char *out = line;

	for (const char *in = line; *in; in++) {
		if (!g_ascii_isspace(*in))
			*out++ = *in;
		else if (out > line && out[-1] != ' ')
			*out++ = ' ';
	}
	*out = '\0';
	g_strchomp(line);
}

static GStrv output_lines(const struct build *build, GStrvBuilder *command, GError **error)
{
	g_autofree char *output = build_run(build, command, error);
	g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
	char *rest = output;

	if (!output)
		return NULL;
	while (rest && *rest) {
		char *line = strsep(&rest, "\n");

		squeeze_spaces(line);
		g_strv_builder_add(lines, line);
	}
	return g_strv_builder_end(lines);
}

struct disassembly {
	GArray *insns;
	GStringChunk *strings;
	struct listed_insn next;
	guint64 function_start;
};

static const char *keep_without(GStringChunk *strings, const char *text, const char *suffix)
{
	return g_string_chunk_insert_len(strings, text, (gssize)(strlen(text) - strlen(suffix)));
}

/* objdump also lists data such as .word, and puts a second relocation on a line of its own. */
static bool is_instruction(const char *text)
{
	return *text != '.' && !g_str_has_prefix(text, "R_");
}

static void read_objdump_line(struct disassembly *state, const char *line)
{
	static const char heading[] = "Disassembly of section ";
	struct listed_insn *insn = &state->next;
	char *rest;
	guint64 address = g_ascii_strtoull(line, &rest, 16);

	if (g_str_has_prefix(line, heading)) {
		insn->section = keep_without(state->strings, line + strlen(heading), ":");
	} else if (g_str_has_prefix(rest, " <") && g_str_has_suffix(rest, ">:")) {
		if (g_str_has_prefix(rest, " <.L")) /* a label that a relaxing linker needs */
			return;
		insn->function = keep_without(state->strings, rest + strlen(" <"), ">:");
		state->function_start = address;
	} else if (insn->function && rest > line && g_str_has_prefix(rest, ": ") &&
		   is_instruction(rest + strlen(": "))) {
		insn->address = address;
		insn->function_offset = address - state->function_start;
		insn->text = g_string_chunk_insert(state->strings, rest + strlen(": "));
		g_array_append_val(state->insns, *insn);
	}
}

GArray *list_code(const struct build *build, GStringChunk *strings, GError **error)
{
	g_autoptr(GArray) insns = g_array_new(FALSE, FALSE, sizeof(struct listed_insn));

	for (guint i = 0; i < build->objects->len; i++) {
		struct disassembly state = { insns, strings, { .object = i }, 0 };
		g_autoptr(GStrvBuilder) command = start_tool(build, "objdump", error);
		g_auto(GStrv) lines = NULL;

		if (!command)
			return NULL;
		g_strv_builder_add_many(command, "-drw", "--no-show-raw-insn", "--",
					build->objects->pdata[i], NULL);
		lines = output_lines(build, command, error);
		if (!lines)
			return NULL;
		for (char **line = lines; *line; line++)
			read_objdump_line(&state, *line);
	}
	return g_steal_pointer(&insns);
}

/* The line in "FILE" @separator "LINE ...", if the file is the case's own. Otherwise 0. */
static unsigned int own_line(const struct build *build, const char *text, char separator)
{
	g_autofree char *source = g_path_get_basename(build->test_case->path);
	const char *name, *after;

	squeeze_spaces(source);
	name = g_strrstr(text, source);
	if (!name || (name > text && name[-1] != '/'))
		return 0;
	after = name + strlen(source);
	return *after == separator ? (unsigned int)g_ascii_strtoull(after + 1, NULL, 10) : 0;
}

/* In a relocatable file, only addr2line tells the lines of one section from another's. */
static bool ask_addr2line(const struct build *build, struct listed_insn *insns, guint count,
			  GError **error)
{
	g_autoptr(GStrvBuilder) command = start_tool(build, "addr2line", error);
	g_auto(GStrv) lines = NULL;

	if (!command)
		return false;
	g_strv_builder_add_many(command, "-e", build->objects->pdata[insns->object], "-j",
				insns->section, NULL);
	for (guint i = 0; i < count; i++) {
		g_autofree char *address =
			g_strdup_printf("0x%" G_GINT64_MODIFIER "x", insns[i].address);

		g_strv_builder_add(command, address);
	}
	lines = output_lines(build, command, error);
	if (!lines)
		return false;
	for (guint i = 0; i < count && lines[i]; i++)
		insns[i].line = own_line(build, lines[i], ':');
	return true;
}

static void set_line(struct listed_insn *insns, guint count, guint64 start, guint64 end,
		     unsigned int line)
{
	for (guint i = 0; i < count; i++) {
		if (insns[i].address >= start && insns[i].address < end)
			insns[i].line = line;
	}
}

/*
 * Each row of the line table is "FILE LINE ADDRESS ..." and holds up to the next; the line is '-'
 * where a sequence ends. addr2line and `objdump -l` find no lines in gcc's split DWARF 5.
 */
static bool read_line_table(const struct build *build, struct listed_insn *insns, guint count,
			    GError **error)
{
	g_autoptr(GStrvBuilder) command = start_tool(build, "readelf", error);
	g_auto(GStrv) rows = NULL;
	unsigned int line = 0;
	guint64 start = 0;

	if (!command)
		return false;
	g_strv_builder_add_many(command, "-W", "--debug-dump=decodedline,no-follow-links", "--",
				build->objects->pdata[insns->object], NULL);
	rows = output_lines(build, command, error);
	for (char **row = rows; row && *row; row++) {
		const char *field = g_strrstr(*row, " 0x");
		guint64 address = field ? g_ascii_strtoull(field, NULL, 16) : start;

		if (line)
			set_line(insns, count, start, address, line);
		if (field)
			line = own_line(build, *row, ' ');
		start = address;
	}
	return rows;
}

bool find_lines(const struct build *build, GArray *insns, GError **error)
{
	bool by_section = build_is_kind(build, "module");
	guint count;

	for (guint start = 0; start < insns->len; start += count) {
		struct listed_insn *first = &g_array_index(insns, struct listed_insn, start);

		count = 1;
		while (start + count < insns->len && first[count].object == first->object &&
		       (!by_section || first[count].section == first->section))
			count++;
		if (!(by_section ? ask_addr2line : read_line_table)(build, first, count, error))
			return false;
	}
	return true;
}

GStrv list_with_readelf(const struct build *build, enum listing listing, GError **error)
{
	g_autoptr(GStrvBuilder) command = start_tool(build, "readelf", error);

	if (!command)
		return NULL;
	/* readelf 2.40 fails on the location lists of gcc's split DWARF 5. */
	if (listing == LISTING_ELF)
		g_strv_builder_add(command, "-hSsrdl");
	else if (variant_is(&build->variant, "split"))
		g_strv_builder_add(command, "--debug-dump=info,follow-links");
	else
		g_strv_builder_add(command, "--debug-dump=info,loc");
	g_strv_builder_add_many(command, "-W", "--", NULL);
	for (guint i = 0; i < build->objects->len; i++)
		g_strv_builder_add(command, build->objects->pdata[i]);
	return output_lines(build, command, error);
}
