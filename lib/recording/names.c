// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the lists of names that are text: kallsyms, and a JIT's /tmp/perf-PID.map. */
#include "lib/recording/names.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/maps/file.h"
#include "util/table.h"

/*
 * LAST_SIZE is the assumed size of the last name. LOOK_BACK limits how many overlapping
 * names are compared.
 */
#define LAST_SIZE 4096
#define LOOK_BACK 64
/* Anyone may write a perf map, so its size is limited. A busy JIT's map has a few hundred MB. */
#define MAX_FILE_SIZE (1 << 30)
#define READ_ROOM 4096
#define MAX_READ ((size_t)256 << 10)
#define RECENT_NAMES 2048

/* strtoull() would take most of the time that the kernel's 100,000 names need. */
static bool take_hex(char **text, uint64_t *value)
{
	char *at = *text + ((*text)[0] == '0' && ((*text)[1] | 32) == 'x' ? 2 : 0), *first = at;
	uint64_t number = 0;

	/* A letter's low bits are 9 short of its value. */
	for (; isxdigit((unsigned char)*at); at++)
		number = number << 4 | (uint64_t)((*at & 15) + 9 * (*at >> 6));
	*value = number;
	if (at == first || (*at != ' ' && *at != '\t'))
		return false;
	while (*at == ' ' || *at == '\t')
		at++;
	*text = at;
	return true;
}

/* A line is "START SIZE NAME". A JIT reuses addresses, so a later line takes priority. */
static bool parse_perf_map(char *line, size_t number, struct name *name)
{
	uint64_t size;

	if (!take_hex(&line, &name->start) || !take_hex(&line, &size))
		return false;
	name->end = name->start + size;
	name->text = line;
	name->rank = number;
	return name->end > name->start && *line;
}

/* Of several names for one function, people know the global one with the fewest underscores. */
static size_t name_rank(const char *text, bool global)
{
	size_t underscores = 0;

	while (underscores < 7 && text[underscores] == '_')
		underscores++;
	return is_boundary_name(text) ? 0 : (global ? 16 : 8) - underscores;
}

/* A line is "ADDRESS TYPE NAME [MODULE]". Without the privilege, every address reads as 0. */
static bool parse_kallsyms(char *line, size_t number, struct name *name)
{
	char *module;

	(void)number;
	if (!take_hex(&line, &name->start) || !name->start || !*line || line[1] != ' ')
		return false;
	if ((*line | 32) != 't' && (*line | 32) != 'w')
		return false;
	module = strchr(line, '\t');
	if (module)
		*module++ = '\0';
	name->end = name->start;
	name->text = line + 2;
	name->module = module;
	name->rank = name_rank(name->text, *line == 'T');
	return *name->text != '$'; /* Arm's mapping symbols */
}

static int by_start(const void *left, const void *right)
{
	const struct name *a = left, *b = right;

	return compare(a->start, b->start);
}

/* A name without a size reaches to the next. */
static void sort_names(struct names *names)
{
	struct name *list = names->list.at;
	size_t count = names->list.count, sorted = 1;
	uint64_t next = 0, reach = 0;

	while (sorted < count && list[sorted - 1].start <= list[sorted].start)
		sorted++;
	if (sorted < count)
		vec_sort(&names->list, by_start);
	for (size_t i = count; i--;) {
		if (i + 1 == count || list[i + 1].start != list[i].start)
			next = i + 1 < count ? list[i + 1].start : list[i].start + LAST_SIZE;
		if (list[i].end == list[i].start)
			list[i].end = next;
	}
	for (size_t i = 0; i < count; i++)
		list[i].reach = reach = max(reach, list[i].end);
}

/* Reads to the end, or to a NUL. @expected is only a hint, as /proc gives its files no size. */
static int read_text(int fd, size_t expected, char **text)
{
	VEC(char) bytes = {};
	ssize_t size = 0;

	do {
		bytes.count += (size_t)size;
		if (!vec_reserve(&bytes, max(bytes.count, expected) + READ_ROOM) || !bytes.at) {
			vec_free(&bytes);
			return -ENOMEM;
		}
		size = TEMP_FAILURE_RETRY(read(fd, bytes.at + bytes.count,
					       min(bytes.capacity - bytes.count - 1, MAX_READ)));
		bytes.at[bytes.count + (size_t)max(size, 0)] = '\0';
	} while (size > 0 && strlen(bytes.at + bytes.count) == (size_t)size);
	*text = bytes.at;
	return 0;
}

static int read_whole(const char *path, char **text)
{
	int fd = open_regular_file(path, NULL), result;
	struct stat status;

	if (fd < 0)
		return fd;
	if (fstat(fd, &status) || status.st_size > MAX_FILE_SIZE)
		result = -EFBIG;
	else
		result = read_text(fd, (size_t)status.st_size, text);
	close(fd);
	return result;
}

static size_t recent_count(const struct names *names)
{
	return min(names->list.count + 1, RECENT_NAMES);
}

static int read_lines(struct names *names, const char *path,
		      bool (*parse)(char *line, size_t number, struct name *name))
{
	int result = read_whole(path, &names->text);
	char *next = names->text;

	if (result)
		return result == -ENOMEM ? result : 0;
	for (size_t number = 0; *next; number++) {
		char *line = next, *end = strchrnul(line, '\n');
		struct name name = {};

		next = *end ? end + 1 : end;
		*(end > line && end[-1] == '\r' ? end - 1 : end) = '\0';
		if (parse(line, number, &name) && !vec_push(&names->list, name))
			return -ENOMEM;
	}
	sort_names(names);
	names->recent = calloc(recent_count(names), sizeof(*names->recent));
	return names->recent ? 0 : -ENOMEM;
}

int names_read_perf_map(struct names *names, const char *path)
{
	return read_lines(names, path, parse_perf_map);
}

int names_read_kallsyms(struct names *names, const char *path)
{
	return read_lines(names, path, parse_kallsyms);
}

void names_free(struct names *names)
{
	vec_free(&names->list);
	free(names->text);
	free(names->recent);
	*names = (struct names){};
}

static const struct name *find_name(const struct names *names, uint64_t address)
{
	size_t after = vec_count_up_to(&names->list, start, address);
	const struct name *best = NULL;

	for (size_t i = after;
	     i-- && after - i <= LOOK_BACK && names->list.at[i].reach > address;) {
		const struct name *name = &names->list.at[i];

		if (address < name->end && (!best || name->rank > best->rank))
			best = name;
	}
	return best;
}

/*
 * Caches recent answers, since frames repeat and a search of the kernel's names misses the
 * CPU's cache often.
 */
const struct name *names_at(const struct names *names, uint64_t address)
{
	struct recent_name *recent;

	if (!names->recent)
		return NULL;
	recent = &names->recent[hash_number(0, address) % recent_count(names)];
	if (!recent->name || recent->address != address)
		*recent = (struct recent_name){ address, find_name(names, address) };
	return recent->name;
}

const struct name *names_called(const struct names *names, const char *text)
{
	vec_for_each(name, &names->list)
		if (strcmp(name->text, text) == 0)
			return name;
	return NULL;
}
