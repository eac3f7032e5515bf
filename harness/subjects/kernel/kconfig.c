// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads Kconfig files, and keeps from each entry only the ways in which it can turn a symbol on. */
#include "harness/subjects/kernel/kconfig.h"

#include <string.h>

#include "harness/provision/cache.h"
#include "harness/support/edited.h"

#define MAX_SOURCE_DEPTH 32

/* A way whose condition still lacks the dependencies of its entry, which may follow it. */
struct pending {
	const char *symbol;
	struct way way;
};

struct block {
	const char *condition;
	bool is_choice;
};

struct reader {
	struct kconfig *kconfig;
	const char *tree, *srcarch;
	/*
	 * A struct block for each open `if`, menu and choice. Its condition includes
	 * the outer ones.
	 */
	GArray *blocks;
	/*
	 * The current entry: its symbol or NULL, its dependencies, whether it heads a block, and
	 * the ways that it has given so far.
	 */
	const char *symbol, *depends;
	bool heads_block;
	GArray *pending;
};

static const char * and (const char *left, const char *right)
{
	return !left || !right ? left ?: right : format("%s && (%s)", left, right);
}

static struct block *innermost(const struct reader *reader)
{
	return &g_array_index(reader->blocks, struct block, reader->blocks->len - 1);
}

static void end_entry(struct reader *reader)
{
	struct block *block = innermost(reader);
	const char *depends = and(block->condition, reader->depends);

	for (guint i = 0; i < reader->pending->len; i++) {
		struct pending *pending = &g_array_index(reader->pending, struct pending, i);
		GPtrArray *ways = g_hash_table_lookup(reader->kconfig->ways, pending->symbol);

		if (!ways) {
			ways = g_ptr_array_new_with_free_func(g_free);
			g_hash_table_insert(reader->kconfig->ways, (char *)pending->symbol, ways);
		}
		pending->way.condition = and(depends, pending->way.condition);
		pending->way.is_choice = block->is_choice && pending->way.kind == WAY_PROMPT;
		g_ptr_array_add(ways, g_memdup2(&pending->way, sizeof(pending->way)));
	}
	if (reader->heads_block)
		block->condition = depends;
	g_array_set_size(reader->pending, 0);
	reader->symbol = reader->depends = NULL;
	reader->heads_block = false;
}

/* Cuts `VALUE if CONDITION` in two, and returns the condition or NULL. */
static const char *cut_condition(char *rest)
{
	char *start = *rest == '"' ? strrchr(rest, '"') : rest;

	for (char *at = start; (at = strstr(at, "if")); at++) {
		if (at > rest && strchr(" \t", at[-1]) && at[2] && strchr(" \t(!", at[2])) {
			at[-1] = '\0';
			return format("%s", at + strlen("if"));
		}
	}
	return NULL;
}

static void add_way(struct reader *reader, const char *symbol, enum way_kind kind,
		    const char *condition)
{
	struct pending pending = { symbol, { .kind = kind, .condition = condition } };

	if (reader->symbol)
		g_array_append_val(reader->pending, pending);
}

static void read_attribute(struct reader *reader, const char *word, char *rest)
{
	const char *condition = cut_condition(rest);

	g_strstrip(rest);
	if (g_str_equal(word, "depends") && g_str_has_prefix(rest, "on"))
		reader->depends = and(reader->depends, format("%s", rest + strlen("on")));
	else if (g_strv_contains(ARGV("bool", "tristate", "prompt"), word) && *rest)
		add_way(reader, reader->symbol, WAY_PROMPT, condition);
	else if (g_strv_contains(ARGV("default", "def_bool", "def_tristate"), word))
		add_way(reader, reader->symbol, WAY_DEFAULT, and(condition, format("%s", rest)));
	else if (g_str_equal(word, "select"))
		add_way(reader, format("%s", rest), WAY_SELECT, and(condition, reader->symbol));
}

static void read_kconfig(struct reader *reader, const char *name, unsigned int depth);

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
static void read_line(struct reader *reader, const char *word, char *rest, unsigned int depth)
{
	bool opens = g_strv_contains(ARGV("if", "menu", "choice"), word);
	bool closes = g_strv_contains(ARGV("endif", "endmenu", "endchoice"), word);

	if (!opens && !closes &&
	    !g_strv_contains(ARGV("config", "menuconfig", "comment", "source"), word)) {
		read_attribute(reader, word, rest);
		return;
	}
	end_entry(reader);
	if (opens) {
		struct block block = *innermost(reader);

		reader->heads_block = !g_str_equal(word, "if");
		block.is_choice |= g_str_equal(word, "choice");
		if (!reader->heads_block)
			block.condition = and(block.condition, format("%s", rest));
		g_array_append_val(reader->blocks, block);
	} else if (closes && reader->blocks->len > 1) {
		g_array_set_size(reader->blocks, reader->blocks->len - 1);
	} else if (g_str_has_suffix(word, "config")) {
		reader->symbol = format("%s", rest);
	} else if (g_str_equal(word, "source") && depth < MAX_SOURCE_DEPTH) {
		g_autoptr(GString) name = g_string_new(g_strstrip(g_strdelimit(rest, "\"", ' ')));

		g_string_replace(name, "$(SRCARCH)", reader->srcarch, 0);
		read_kconfig(reader, name->str, depth + 1);
	}
}

/* A help text lasts until a line is indented less than its first. */
static char **skip_help(char **line)
{
	size_t margin = 0;

	for (; line[1]; line++) {
		if (!*line[1])
			continue;
		margin = margin ?: indentation(line[1]);
		if (!margin || indentation(line[1]) < margin)
			break;
	}
	return line;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void read_kconfig(struct reader *reader, const char *name, unsigned int depth)
{
	const char *path = format("%s/%s", reader->tree, name);
	g_auto(GStrv) lines = read_lines(path, NULL);
	g_autoptr(GString) whole = g_string_new(NULL);

	g_string_append_printf(reader->kconfig->stamps, "%s\n", file_stamp(path));
	for (char **line = lines; line && *line; line++) {
		char *rest, *word;

		g_string_append(whole, *line);
		if (g_str_has_suffix(whole->str, "\\")) {
			whole->str[whole->len - 1] = ' ';
			continue;
		}
		rest = strchr(strrchr(whole->str, '"') ?: whole->str, '#');
		if (rest)
			*rest = '\0';
		rest = g_strstrip(whole->str);
		word = strsep(&rest, " \t");
		if (g_str_equal(word, "help"))
			line = skip_help(line);
		else if (*word)
			read_line(reader, word, rest ? g_strchug(rest) : strchr(word, '\0'), depth);
		g_string_truncate(whole, 0);
	}
	end_entry(reader);
}

struct kconfig *kconfig_read(const char *tree, const char *srcarch)
{
	g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(struct block));
	g_autoptr(GArray) pending = g_array_new(false, false, sizeof(struct pending));
	struct kconfig *kconfig = g_new(struct kconfig, 1);
	struct reader reader = { kconfig, tree, srcarch, blocks, .pending = pending };
	struct block top = { "y", false };

	kconfig->ways = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
					      (GDestroyNotify)g_ptr_array_unref);
	kconfig->stamps = g_string_new(NULL);
	g_array_append_val(blocks, top);
	read_kconfig(&reader, "Kconfig", 0);
	return kconfig;
}

void kconfig_free(struct kconfig *kconfig)
{
	g_hash_table_unref(kconfig->ways);
	g_string_free(kconfig->stamps, true);
	g_free(kconfig);
}
