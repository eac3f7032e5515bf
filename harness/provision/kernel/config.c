// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Parses Kconfig's output, from a file or from inside a kernel. */
#include <stdbool.h>
#include <string.h>

#include "harness/provision/kernel/config.h"
#include "harness/provision/kernel/support.h"
#include "harness/support/system.h"
#include "harness/support/edited.h"

/* kernel/configs.c puts the gzipped configuration between these. */
#define EMBEDDED_START "IKCFG_ST"
#define EMBEDDED_END "IKCFG_ED"
#define GZIP_MAGIC "\x1f\x8b"

static void parse_line(struct config *config, char *line)
{
	char *value = strchr(g_strstrip(line), '=');

	if (!config->release && g_pattern_match_simple("# Linux/* * Kernel Configuration", line)) {
		g_auto(GStrv) words = g_strsplit(line, " ", 0);

		config->release = g_strdup(words[2]);
	}
	if (g_str_has_prefix(line, "CONFIG_") && value &&
	    (g_str_equal(value, "=y") || g_str_equal(value, "=m")))
		g_hash_table_insert(config->values, g_strndup(line, (size_t)(value - line)),
				    g_strdup(value + 1));
}

static struct config *parse(GBytes *bytes, const char *origin)
{
	g_autofree char *text = bytes_to_text(bytes);
	struct config *config = g_new(struct config, 1);

	*config = (struct config){
		.origin = g_strdup(origin),
		.values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
	};
	for (char *rest = text; rest;)
		parse_line(config, strsep(&rest, "\n"));
	return config;
}

struct config *config_read(const char *path)
{
	g_autoptr(GBytes) bytes = read_unpacked(path);

	return parse(bytes, path);
}

/* Kconfig reads these fragments too, and would silently drop an option in any other spelling. */
GStrv config_read_required(const char *path)
{
	g_autoptr(GStrvBuilder) options = g_strv_builder_new();
	g_autoptr(GError) error = NULL;
	g_auto(GStrv) lines = edited_lines(path, &error);
	bool optional = false;

	if (!lines)
		die("%s", error->message);
	for (unsigned int i = 0; lines[i]; i++) {
		char *line = g_strchug(lines[i]);

		optional |= g_regex_match_simple("^#\\s*Optional", line, G_REGEX_RAW, 0);
		if (!*line || *line == '#')
			continue;
		if (!g_regex_match_simple("^CONFIG_[A-Za-z0-9_]+=y$", line, G_REGEX_RAW, 0))
			die("%s:%u: expected CONFIG_NAME=y, without spaces", path, i + 1);
		if (!optional)
			g_strv_builder_add(options, strsep(&line, "="));
	}
	return g_strv_builder_end(options);
}

static const char *find(const char *from, const char *end, const char *marker)
{
	return from ? memmem(from, (size_t)(end - from), marker, strlen(marker)) : NULL;
}

struct config *config_embedded(GBytes *image, const char *path)
{
	const char *data = g_bytes_get_data(image, NULL), *limit = data + g_bytes_get_size(image);
	const char *start = find(data, limit, EMBEDDED_START GZIP_MAGIC);
	const char *end = find(start, limit, EMBEDDED_END);
	g_autoptr(GBytes) packed = NULL, text = NULL;

	if (!end)
		return NULL;
	start += strlen(EMBEDDED_START);
	packed = g_bytes_new_static(start, (size_t)(end - start));
	text = output_of((const char *[]){ "gzip", "-dc", NULL }, packed);
	return text ? parse(text, path) : NULL;
}

void config_free(struct config *config)
{
	if (!config)
		return;
	g_hash_table_unref(config->values);
	g_free(config->release);
	g_free(config->origin);
	g_free(config);
}

char config_value(const struct config *config, const char *option)
{
	const char *value = g_hash_table_lookup(config->values, option) ?: "n";

	return *value;
}
