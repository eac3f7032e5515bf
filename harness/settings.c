// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads and checks the settings. */
#include "harness/settings.h"

#include <string.h>

#include "util/distance.h"

#define MAX_JOBS 4096
/* A guest that is being profiled takes up to this many times as long. */
#define PROFILE_SLOWDOWN 3

struct settings settings;
static GHashTable *given;

enum {
	/*
	 * The setting may also come from the environment. The other settings have names that an
	 * environment often uses for its own purposes.
	 */
	INHERITED = 1,
	REPEATED = 2,
	/* Builds and tests may have a variable of this name, so it stays in their environment. */
	KEPT = 4,
};

static const struct known {
	const char *name;
	unsigned int flags;
} known[] = {
	{ "ARCH", INHERITED },
	{ "ACCEL", INHERITED },
	{ "APPEND", REPEATED },
	{ "BAD", INHERITED },
	{ "BASE", INHERITED },
	{ "BOOT_LIMIT", 0 },
	{ "CASE", INHERITED },
	{ "CMD", INHERITED },
	{ "CPUS", REPEATED },
	{ "D1", REPEATED },
	{ "FAIL_FAST", 0 },
	{ "GDB", INHERITED },
	{ "GOOD", INHERITED },
	{ "GUESTS", 0 },
	{ "HISTORY", INHERITED },
	{ "HISTORY_APPEND", INHERITED },
	{ "HISTORY_BRANCH", INHERITED },
	{ "HISTORY_REMOTE", INHERITED },
	{ "JOBS", 0 },
	{ "KERNEL", INHERITED },
	{ "KERNEL_CONFIG", INHERITED },
	{ "O", INHERITED | REPEATED },
	{ "KSRC", INHERITED | REPEATED },
	{ "MEMORY", REPEATED },
	{ "MIRROR", INHERITED },
	{ "MODULES", INHERITED },
	{ "MUTANTS", 0 },
	{ "MUTATE", 0 },
	{ "PATIENCE", 0 },
	{ "PROFILE", REPEATED },
	{ "RECORD", INHERITED },
	{ "REPEAT", REPEATED },
	{ "SEED", KEPT },
	{ "SHARD", INHERITED },
	{ "SHARE", REPEATED },
	{ "SUBJECT", INHERITED | REPEATED },
	{ "TIMEOUT_SCALE", INHERITED },
	{ "V", INHERITED },
};

/* Names that users of other tools may try, each with our name for the setting. */
static const char *const synonyms[][2] = {
	{ "SMP", "CPUS" },	 { "MEM", "MEMORY" }, { "RAM", "MEMORY" },
	{ "VERBOSE", "V" },	 { "TEST", "CASE" },  { "TESTS", "CASE" },
	{ "CMDLINE", "APPEND" }, { "CACHE", "D1" },   { "L1", "D1" },
};

static const struct known *find_known(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
		if (g_str_equal(known[i].name, name))
			return &known[i];
	return NULL;
}

static GHashTable *given_table(void)
{
	given = given ?: g_hash_table_new(g_str_hash, g_str_equal);
	return given;
}

void settings_add(const char *word)
{
	size_t length = strcspn(word, "=");

	g_hash_table_insert(given_table(), (char *)format("%.*s", (int)length, word),
			    (char *)format("%s", word + length + 1));
}

const char *setting(const char *name)
{
	const char *value = g_hash_table_lookup(given_table(), name);

	return value && value[strspn(value, " \t")] ? value : NULL;
}

static void inherit(const char *name)
{
	if (g_getenv(name) && !g_hash_table_contains(given_table(), name))
		settings_add(format("%s=%s", name, g_getenv(name)));
}

const char *from_start(const char *path)
{
	return absolute_path(strchr("/~", *path) ? path : format("%s/%s", settings.start, path));
}

const char *shell_word(const char *word)
{
	g_autofree char *quoted = g_shell_quote(word);

	return regex_matches("^[-\\w@%+=:,./]+$", word) ? word : format("%s", quoted);
}

static unsigned int count(const char *name, unsigned int usual, unsigned int most)
{
	guint64 value = usual;

	if (setting(name) && !g_ascii_string_to_unsigned(setting(name), 10, 1, most, &value, NULL))
		die("%s=%s: expected a number from 1 to %u", name, setting(name), most);
	return (unsigned int)value;
}

static double positive(const char *name, double usual)
{
	char *end = "";
	double value = setting(name) ? g_ascii_strtod(setting(name), &end) : usual;

	if (*end || !(value > 0 && value < 1e7))
		die("%s=%s: expected a positive number", name, setting(name));
	return value;
}

static bool flag(const char *name, bool usual)
{
	const char *value = setting(name);

	if (value && !g_strv_contains(ARGV("0", "1"), value))
		die("%s=%s: expected 0 or 1", name, value);
	return value ? *value == '1' : usual;
}

static const char *path(const char *name)
{
	const char *value = setting(name) ? absolute_path(setting(name)) : NULL;

	if (value)
		settings_add(format("%s=%s", name, value));
	return value;
}

static unsigned int parse_memory(void)
{
	const char *value = setting("MEMORY") ?: "512";
	guint64 number = g_ascii_strtoull(value, NULL, 10);

	if (!g_regex_match_simple("^[0-9]{1,7} ?([MG](i?B)?)?$", value,
				  G_REGEX_CASELESS | G_REGEX_RAW, 0))
		number = 0;
	number *= strpbrk(value, "Gg") ? 1024 : 1;
	if (number < 64 || number > 1 << 20)
		die("MEMORY=%s: expected from 64M to 1024G, as in MEMORY=2G", value);
	return (unsigned int)number;
}

static void parse_shard(const char *shard)
{
	g_auto(GStrv) parts = g_strsplit(shard, "/", 2);
	guint64 index, total;

	if (!parts[1] || !g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXUINT, &total, NULL) ||
	    !g_ascii_string_to_unsigned(parts[0], 10, 1, total, &index, NULL))
		die("SHARD=%s: expected k/n with k from 1 to n, such as SHARD=1/2", shard);
	settings.shard = (unsigned int)index;
	settings.shards = (unsigned int)total;
}

void settings_parse(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
		if (known[i].flags & INHERITED)
			inherit(known[i].name);
	settings = (struct settings){
		.arch = setting("ARCH"),
		.bad = setting("BAD"),
		.base = setting("BASE"),
		.cases = setting("CASE"),
		.command = setting("CMD"),
		.good = setting("GOOD"),
		.history = setting("HISTORY"),
		.kernel = setting("KERNEL"),
		.kernel_config = path("KERNEL_CONFIG"),
		.ksrc = path("KSRC"),
		.modules = path("MODULES"),
		.record = setting("RECORD"),
		.subject = setting("SUBJECT"),
		.append = setting("APPEND"),
		.share = setting("SHARE"),
		.history_branch = setting("HISTORY_BRANCH") ?: "dashboard-history",
		.history_remote = setting("HISTORY_REMOTE") ?: "origin",
		.accel = setting("ACCEL") ?: "auto",
		.out = setting("O") ?: "build",
		.cpus = count("CPUS", 1, 256),
		.megabytes = parse_memory(),
		.guests = count("GUESTS", MAX_JOBS, MAX_JOBS),
		.mutate = setting("MUTATE"),
		.mutants = count("MUTANTS", 0, G_MAXINT),
		.seed = count("SEED", 1, G_MAXUINT),
		.repeat = count("REPEAT", 1, 10000),
		.jobs = count("JOBS", g_get_num_processors(), MAX_JOBS),
		.scale = positive("TIMEOUT_SCALE", 1),
		.boot_limit = positive("BOOT_LIMIT", 60),
		.patience = positive("PATIENCE", 30),
		.verbose = g_strcmp0(setting("V"), "1") == 0,
		.gdb = g_strcmp0(setting("GDB"), "1") == 0,
		.fail_fast = flag("FAIL_FAST", false),
		.profile = flag("PROFILE", false),
		.history_append = flag("HISTORY_APPEND", true),
		.program = format("%s", g_getenv("DWS_PROGRAM") ?: "dwarfscope-harness"),
	};
	if (settings.profile)
		settings.scale *= PROFILE_SLOWDOWN;
	if (setting("SHARD"))
		parse_shard(setting("SHARD"));
	if (!g_strv_contains(ARGV("auto", "kvm", "tcg"), settings.accel))
		die("ACCEL=%s: expected tcg, kvm or auto", settings.accel);
	if (settings.ksrc && !file_exists(format("%s/tools/.", settings.ksrc)))
		die("KSRC=%s: expected a kernel tree, with its tools/", settings.ksrc);
}

/* The edit distance relative to the lengths, so that a short name is not near to everything. */
static double remoteness(const char *typed, const char *name)
{
	return (double)edit_distance(typed, name, false) / (double)(strlen(typed) + strlen(name));
}

static const char *nearest(const char *name, GStrv own)
{
	g_autofree char *typed = g_ascii_strup(name, -1);
	const char *best = known[0].name;

	for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++)
		if (g_str_equal(typed, synonyms[i][0]))
			return synonyms[i][1];
	for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
		if (remoteness(typed, known[i].name) < remoteness(typed, best))
			best = known[i].name;
	for (; *own; own++)
		if (remoteness(typed, *own) < remoteness(typed, best))
			best = *own;
	return best;
}

static void repeat(const char *name, const char *usual)
{
	if (setting(name) && g_strcmp0(setting(name), usual) != 0)
		settings.repeated =
			format("%s %s=%s", settings.repeated, name, shell_word(setting(name)));
}

void settings_settle(GStrv own)
{
	g_autofree const char **names =
		(const char **)g_hash_table_get_keys_as_array(given_table(), NULL);
	bool forwarded = g_str_equal(settings.program, "make");

	for (const char **name = names; *name; name++)
		if (!find_known(*name) && !g_strv_contains((const char *const *)own, *name))
			die("unknown setting %s=; the nearest is %s=, and `dwarfscope-harness --help` has them all",
			    *name, nearest(*name, own));
	settings.repeated = "";
	for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
		const char *name = known[i].name;

		if (known[i].flags & REPEATED)
			repeat(name, g_str_equal(name, "O") ? "build" :
				     forwarded		    ? "dwarfscope" :
							      NULL);
		if (!(known[i].flags & KEPT))
			g_unsetenv(name);
	}
	for (; *own; own++) {
		inherit(*own);
		repeat(*own, NULL);
		if (setting(*own))
			g_setenv(*own, setting(*own), true);
	}
	g_unsetenv("DWS_PROGRAM");
	if (setting("MIRROR"))
		g_setenv("MIRROR", setting("MIRROR"), true);
}
