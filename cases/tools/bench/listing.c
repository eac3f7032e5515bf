// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs objdump and splits its lines into address, bytes, mnemonic and operands. */
#include "cases/tools/bench/listing.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

bool is_one_of(const char *word, const char *words)
{
	while (*words) {
		size_t same = 0;

		while (word[same] && word[same] == words[same])
			same++;
		if (words[same] == '*' || (!word[same] && (!words[same] || words[same] == ' ')))
			return true;
		words = strchrnul(words + same, ' ');
		words += *words == ' ';
	}
	return false;
}

bool is_address_operand(const char *operand)
{
	const char *bracket = strchr(operand, '[');

	/* A lane of an arm64 vector is in brackets too, but follows its register. */
	if (bracket)
		return bracket == operand || bracket[-1] == ' ' || bracket[-1] == ':';
	return strstr(operand, "s:0x");
}

static void read_bytes(char *text, struct listed *insn)
{
	char *end;

	/* Each group is one little-endian number: a byte on x86, a word on arm64. */
	for (; g_ascii_isxdigit(*text); text = end + (*end == ' ')) {
		uint64_t value = strtoull(text, &end, 16);

		insn->unit = (unsigned int)(end - text) / 2;
		for (; text < end && insn->length < LISTED_MAX_BYTES; text += 2, value >>= 8)
			insn->bytes[insn->length++] = (uint8_t)value;
	}
}

static char *next_word(char **text)
{
	char *word = *text + strspn(*text, " \t"), *end = word + strcspn(word, " \t");

	*text = end + (*end != '\0');
	*end = '\0';
	return word;
}

static void split_operands(char *text, struct listed *insn)
{
	for (unsigned int i = 0; i < LISTED_MAX_OPERANDS; i++) {
		int depth = 0;

		text += strspn(text, " \t");
		insn->operands[i] = text;
		insn->operand_count += *text != '\0';
		for (; *text && (*text != ',' || depth); text++)
			depth += !!strchr("[{(", *text) - !!strchr("]})", *text);
		if (*text)
			*text++ = '\0';
	}
}

static void cut_comment(char *text, bool is_x86)
{
	text[strcspn(text, is_x86 ? "#<\n" : ";<\n")] = '\0';
	text = g_strchomp(text);
	if (!is_x86 && (text = strstr(text, "\t//") ?: strstr(text, "\t@")))
		*text = '\0';
}

static void read_line(char *line, bool is_x86, listed_fn *visit, void *context)
{
	static const char prefixes[] = "lock rep repz repnz cs ds es fs gs ss rex* data16 addr16 "
				       "addr32 notrack bnd xacquire xrelease {*";
	struct listed insn = {};
	char *rest, copy[256];

	insn.address = strtoull(line, &rest, 16);
	if (rest == line || !g_str_has_prefix(rest, ":\t"))
		return;
	read_bytes(rest + 2, &insn);
	rest = strchr(rest + 2, '\t');
	if (!rest)
		return;
	insn.is_doubtful = strstr(rest, "<UN") || strstr(rest, "<undefined>") ||
			   strstr(rest, "<illegal") || strstr(rest, "<overflow");
	cut_comment(++rest, is_x86);
	insn.text = g_strchomp(rest);
	g_strlcpy(copy, rest, sizeof(copy));
	rest = copy;
	do
		insn.mnemonic = next_word(&rest);
	while (is_x86 && is_one_of(insn.mnemonic, prefixes));
	split_operands(rest, &insn);
	visit(&insn, context);
}

static GStrv objdump_command(const struct listing *listing)
{
	g_autoptr(GStrvBuilder) command = g_strv_builder_new();

	g_strv_builder_add_many(command, listing->objdump, "--disassemble", "--wide", NULL);
	if (listing->is_x86)
		g_strv_builder_add(command, "-Mintel");
	/* Without this, objdump also tries the opcodes of embedded processors. */
	if (listing->machine == EM_PPC64)
		g_strv_builder_add(command, "-Mpower10");
	if (listing->section)
		g_strv_builder_add_many(command, "--section", listing->section, NULL);
	g_strv_builder_add_many(command, "--", listing->path, NULL);
	return g_strv_builder_end(command);
}

bool listing_read(const struct listing *listing, listed_fn *visit, void *context, GError **error)
{
	g_auto(GStrv) command = objdump_command(listing);
	char *line = NULL;
	size_t capacity = 0;
	int output, status = -1;
	FILE *stream;
	GPid pid;

	if (!g_spawn_async_with_pipes(NULL, command, NULL,
				      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
				      &pid, NULL, &output, NULL, error))
		return false;
	stream = fdopen(output, "r");
	if (!stream)
		g_error("out of memory");
	while (getline(&line, &capacity, stream) > 0)
		read_line(line, listing->is_x86, visit, context);
	free(line);
	fclose(stream);
	waitpid(pid, &status, 0);
	if (g_spawn_check_wait_status(status, error))
		return true;
	g_prefix_error(error, "%s %s: ", listing->objdump, listing->path);
	return false;
}
