// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads vmconfigs/ARCH.conf. */
#include <stddef.h>
#include <sys/utsname.h>

#include "harness/provision/internal.h"
#include "harness/support/edited.h"

#define SUFFIX ".conf"

enum key_kind {
	KEY_WORD,
	KEY_LIST,
	KEY_ARCH,
};

#define KEY(key, ...) { #key, offsetof(struct arch, key), __VA_ARGS__ }

static const struct key {
	const char *name;
	size_t offset;
	enum key_kind kind;
	bool required;
	const char *choices;
} keys[] = {
	KEY(bits, KEY_WORD, true, "32 64"),    KEY(triplet, KEY_WORD, true, NULL),
	KEY(debian, KEY_WORD, true, NULL),     KEY(suite, KEY_WORD, true, NULL),
	KEY(kernel, KEY_WORD, true, NULL),     KEY(console, KEY_WORD, true, NULL),
	KEY(qemu, KEY_WORD, true, NULL),       KEY(qemu_package, KEY_WORD, true, NULL),
	KEY(qemu_user, KEY_WORD, true, NULL),  KEY(machine, KEY_LIST, true, NULL),
	KEY(cpu, KEY_WORD, true, NULL),	       KEY(aliases, KEY_LIST, false, NULL),
	KEY(folder, KEY_WORD, false, NULL),    KEY(multiarch, KEY_WORD, false, NULL),
	KEY(libraries, KEY_LIST, false, NULL), KEY(compat, KEY_ARCH, false, NULL),
	KEY(image, KEY_WORD, false, NULL),     KEY(unpack, KEY_WORD, false, "xz"),
	KEY(uname, KEY_WORD, false, NULL),     KEY(elf_machine, KEY_WORD, false, NULL),
	KEY(user_cpu, KEY_WORD, false, NULL),  KEY(cache, KEY_WORD, false, NULL),
	KEY(modules, KEY_LIST, false, NULL),   KEY(kvm_hosts, KEY_LIST, false, NULL),
};

#define for_each_key(key) for (const struct key *key = keys; key < keys + G_N_ELEMENTS(keys); key++)
#define field(type, arch, key) G_STRUCT_MEMBER(type, arch, (key)->offset)

/* NULL if the file does not give the key. */
static const char *value_of(const struct arch *arch, const struct key *key)
{
	g_autofree char *joined = NULL;

	if (key->kind == KEY_WORD)
		return field(const char *, arch, key);
	if (key->kind == KEY_ARCH)
		return arch->compat ? arch->compat->name : NULL;
	joined = g_strjoinv(" ", field(GStrv, arch, key));
	return *joined ? g_intern_string(joined) : NULL;
}

static const struct key *find_key(const char *where, const char *name)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for_each_key(key)
	{
		if (g_str_equal(key->name, name))
			return key;
		g_string_append_printf(names, " %s", key->name);
	}
	die("%s: unknown key '%s'; the keys are%s", where, name, names->str);
}

static const struct arch *find_compat(const char *where, const GPtrArray *all, const char *name)
{
	g_autoptr(GString) names = g_string_new(NULL);

	array_for_each(const struct arch, arch, all) {
		if (g_str_equal(arch->name, name))
			return arch;
		g_string_append_printf(names, " %s", arch->name);
	}
	die("%s: 'compat' is one of:%s", where, names->str);
}

/* A value goes unquoted into make's rules and their commands. */
static void check_value(const char *where, const struct key *key, const char *value)
{
	if (!*value)
		die("%s: '%s' has no value", where, key->name);
	if (value[strspn(value, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_.,=+:/ ")])
		die("%s: a value has only letters, digits, spaces and -_.,=+:/", where);
	if (strchr(value, ' ') && key->kind != KEY_LIST)
		die("%s: '%s' takes one word", where, key->name);
	if (key->choices && !strstr(format(" %s ", key->choices), format(" %s ", value)))
		die("%s: '%s' is one of: %s", where, key->name, key->choices);
}

static void read_line(struct arch *arch, const GPtrArray *all, const char *where, char *line)
{
	char *value = line + strspn(line, G_CSET_a_2_z "_ ");
	const struct key *key;

	if (value == line || *value != '=')
		die("%s: expected 'key = value'", where);
	*value++ = '\0';
	key = find_key(where, g_strchomp(line));
	if (value_of(arch, key))
		die("%s: '%s' is given twice", where, key->name);
	check_value(where, key, g_strchug(value));
	if (key->kind == KEY_WORD)
		field(const char *, arch, key) = g_intern_string(value);
	else if (key->kind == KEY_LIST)
		field(GStrv, arch, key) = edited_words(value);
	else
		arch->compat = find_compat(where, all, value);
}

static void read_arch(struct arch *arch, const GPtrArray *all)
{
	static char *no_words[] = { NULL };
	const char *path = data_path(format("vmconfigs/%s" SUFFIX, arch->name));
	g_autoptr(GError) error = NULL;
	g_auto(GStrv) lines = edited_lines(path, &error);

	if (!lines)
		die("%s", error->message);
	for_each_key(key) if (key->kind == KEY_LIST) field(GStrv, arch, key) = no_words;
	for (unsigned int i = 0; lines[i]; i++) {
		lines[i][strcspn(lines[i], "#")] = '\0';
		if (*g_strstrip(g_strdelimit(lines[i], "\t", ' ')))
			read_line(arch, all, format("%s:%u", path, i + 1), lines[i]);
	}
	for_each_key(key) if (key->required && !value_of(arch, key))
		die("%s: '%s' is missing", path, key->name);
	arch->folder = arch->folder ?: arch->name;
	arch->uname = arch->uname ?: arch->name;
	arch->multiarch = arch->multiarch ?: arch->triplet;
}

static gpointer read_all(gpointer unused G_GNUC_UNUSED)
{
	g_autoptr(GPtrArray) files = list_folder(data_path("vmconfigs"));
	GPtrArray *all = g_ptr_array_new();

	array_for_each(const char, file, files) {
		struct arch *arch;

		if (!g_str_has_suffix(file, SUFFIX))
			continue;
		arch = g_new0(struct arch, 1);
		arch->name = g_strndup(file, strlen(file) - strlen(SUFFIX));
		g_ptr_array_add(all, arch);
	}
	array_for_each(struct arch, arch, all)
		read_arch(arch, all);
	return all;
}

const GPtrArray *arches_all(void)
{
	static GOnce once = G_ONCE_INIT;

	return g_once(&once, read_all, NULL);
}

const struct arch *arch_find(const char *name)
{
	const GPtrArray *all = arches_all();

	array_for_each(const struct arch, arch, all)
		if (g_str_equal(arch->name, name) ||
		    g_strv_contains((const char *const *)arch->aliases, name))
			return arch;
	return NULL;
}

const char *host_machine(void)
{
	struct utsname host;

	uname(&host);
	return g_intern_string(host.machine);
}

void arch_describe(const struct arch *arch, GString *out)
{
	for_each_key(key) g_string_append_printf(out, "%s.%s := %s\n", arch->name, key->name,
						 value_of(arch, key) ?: "");
}
