// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * QEMU reports a wide access in pieces, and an update as a load and a store. All pieces go through
 * the cache, but only the first of each execution counts as an access. An instruction runs at most
 * once in a block, so a piece is the first if its instruction did not make the block's last piece.
 *
 * Each thread has its own counters and its own cache, so threads never wait for each other, and
 * their counts do not depend on how they were scheduled.
 */
#include "harness/plugin/counting.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/plugin/cache.h"

#define NO_SITE UINT64_MAX
/*
 * QEMU's inline code can add to a variable but not store to it. So a block resets last_site by
 * adding this step, which gives a value that no site has.
 */
#define BLOCK_STEP (MAX_SITES * sizeof(struct counter))

static __thread struct thread {
	/*
	 * The sheet's counters. A site is identified by the byte offset of its counter here, which
	 * saves a shift.
	 */
	char *counters;
	uint64_t last_site;
	struct cache cache;
	unsigned int changes, phase;
	struct sheet *sheet;
	/* The last miss that was counted. */
	const struct counter *missed_counter;
	uint64_t missed_access, missed_line;
} self __attribute__((tls_model("initial-exec")));

static struct thread *only_thread;

/* The size of a piece less one, indexed by the low byte of QEMU's description of the piece. */
static uint8_t piece_tails[UINT8_MAX + 1];

static const char *path;
static struct stat opened;
static struct counts_index *shared;
/* This sheet takes the counts that are not wanted, such as those made during a pause. */
static struct sheet *scrap;
/* @changes rises whenever @phase or @is_paused changes, so a thread tests only it in each block. */
static atomic_uint changes = 1, phase;
static atomic_bool is_paused;
static char comm[sizeof(((struct sheet_header *)NULL)->comm)];
static struct table regions, sites;

bool counting_is_open(void)
{
	struct stat status;

	return stat(path, &status) == 0 && status.st_dev == opened.st_dev &&
	       status.st_ino == opened.st_ino;
}

/* A program shares our descriptors and may close them, so we keep none. */
static void *map_file(off_t offset, size_t size)
{
	int file = counting_is_open() ? open(path, O_RDWR | O_CLOEXEC) : -1;
	void *mapping;

	if (file < 0)
		return MAP_FAILED;
	/* Unlike ftruncate(), this never shrinks a file that another process has just extended. */
	mapping = offset && fallocate(file, 0, offset + (off_t)size - 1, 1) ?
			  MAP_FAILED :
			  mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset);
	close(file);
	return mapping;
}

struct counts_index *counting_open(const char *name)
{
	path = allocated(strdup(name));
	shared = stat(path, &opened) ? MAP_FAILED : map_file(0, sizeof(*shared));
	scrap = mmap(NULL, sizeof(*scrap), PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (shared == MAP_FAILED || scrap == MAP_FAILED) {
		warn("profile: %s", path);
		return NULL;
	}
	if (opened.st_size < (off_t)sizeof(*shared) ||
	    memcmp(shared->magic, COUNTS_MAGIC, sizeof(COUNTS_MAGIC)) != 0) {
		warnx("profile: %s is not a file of counts of this version", path);
		return NULL;
	}
	for (uint32_t piece = 0; piece < ARRAY_SIZE(piece_tails); piece++)
		piece_tails[piece] = (uint8_t)low_bits(qemu_plugin_mem_size_shift(piece));
	return shared;
}

/* If a table is full, the program runs on with its first entry, and the harness reports that. */
static uint32_t take_entries(atomic_uint *used, uint32_t count, uint32_t limit)
{
	uint32_t first = atomic_fetch_add(used, count);

	if (first <= limit - count)
		return first;
	*used = limit;
	shared->failure = EOVERFLOW;
	return 0;
}

uint32_t counting_add_name(const char *name)
{
	uint32_t size = (uint32_t)strlen(name) + 1;
	uint32_t at = take_entries(&shared->name_bytes, size, MAX_NAME_BYTES);

	memcpy(shared->names + at, name, size);
	return at;
}

/* A region that is mapped again at the same place keeps its entry. */
uint32_t counting_find_region(const struct region *region, const char *name)
{
	uint64_t key = hash_number(hash_number(region->start, region->end), region->offset);
	struct region *known;

	key = hash_text(hash_number(key, region->identity), name);
	known = table_find(&regions, key);
	if (!known) {
		known = &shared->regions[take_entries(&shared->region_count, 1, MAX_REGIONS)];
		*known = *region;
		known->name = *name ? counting_add_name(name) : 0;
		allocated(table_put(&regions, key, known) ? known : NULL);
	}
	return (uint32_t)(known - shared->regions);
}

void counting_set_comm(const char *name)
{
	memcpy(comm, name, strnlen(name, sizeof(comm) - 1));
}

static void leave_sheet(void)
{
	if (self.sheet)
		munmap(self.sheet, sizeof(*self.sheet));
	self.sheet = NULL;
}

void counting_end_thread(void)
{
	leave_sheet();
	cache_free(&self.cache);
	self = (struct thread){};
}

static void take_sheet(void)
{
	struct sheet *sheet = map_file(sheet_offset(shared->sheet_count++), sizeof(*sheet));

	if (sheet == MAP_FAILED) {
		shared->failure = errno;
		return;
	}
	sheet->header = (struct sheet_header){ getpid(), gettid(), .phase = self.phase };
	memcpy(sheet->header.comm, comm, sizeof(comm));
	self.sheet = sheet;
}

__attribute__((noinline)) static void catch_up(void)
{
	unsigned int now;
	bool counts;

	self.changes = changes;
	now = phase;
	counts = !is_paused;
	if (self.phase != now)
		leave_sheet();
	self.phase = now;
	if (counts && !self.sheet)
		take_sheet();
	self.counters = (char *)(counts && self.sheet ? self.sheet : scrap)->counters;
	if (!self.cache.ways)
		cache_init(&self.cache, &shared->cache);
}

void counting_next_phase(void)
{
	phase++;
	changes++;
	/* A block that was translated for a lone thread does not test @changes. */
	if (self.sheet)
		catch_up();
}

void counting_pause(bool pauses)
{
	is_paused = pauses;
	changes++;
}

static void on_block(unsigned int cpu unused, void *data unused)
{
	self.last_site = NO_SITE;
	if (self.changes != atomic_load_explicit(&changes, memory_order_relaxed))
		catch_up();
}

/* An access that finds neither of two neighbouring lines has still missed only once. */
static inline void count_miss(struct thread *thread, struct counter *counter, uint64_t line)
{
	if (counter != thread->missed_counter || counter->accesses != thread->missed_access ||
	    line - thread->missed_line + 1 > 2)
		counter->misses++;
	thread->missed_counter = counter;
	thread->missed_access = counter->accesses;
	thread->missed_line = line;
}

__attribute__((noinline)) static void use_line(struct thread *thread, struct counter *counter,
					       uint64_t line, struct way **hint)
{
	if (!cache_use(&thread->cache, hint, line))
		count_miss(thread, counter, line);
}

__attribute__((noinline)) static void use_two_lines(struct thread *thread, struct counter *counter,
						    uint64_t first)
{
	for (uint64_t line = first; line - first < 2; line++)
		use_line(thread, counter, line, cache_hint(&thread->cache, line));
}

static inline void count_piece(struct thread *thread, uint32_t piece, uint64_t address,
			       uintptr_t site)
{
	struct counter *counter = (struct counter *)(thread->counters + site);
	uint64_t line = address >> thread->cache.line_bits;
	struct way **hint = cache_hint(&thread->cache, line);

	if (__builtin_expect(thread->last_site != site, true)) {
		thread->last_site = site;
		counter->accesses++;
		counter->ones |= address;
		counter->zeros |= ~address;
	}
	if (__builtin_expect((address + piece_tails[(uint8_t)piece]) >> thread->cache.line_bits !=
				     line,
			     false))
		use_two_lines(thread, counter, line);
	else if (!cache_try(&thread->cache, hint, line))
		use_line(thread, counter, line, hint);
}

static void on_piece(unsigned int cpu unused, uint32_t piece, uint64_t address, void *site)
{
	count_piece(&self, piece, address, (uintptr_t)site);
}

/* A lone thread is reached through a global, which is faster than thread-local storage. */
static void on_piece_alone(unsigned int cpu unused, uint32_t piece, uint64_t address, void *site)
{
	count_piece(only_thread, piece, address, (uintptr_t)site);
}

/* QEMU translates an instruction again for each block that it is in, and after each flush. */
static size_t find_site(uint64_t address, uint32_t region)
{
	uint64_t key = hash_number(region + 1, address);
	struct site *site = table_find(&sites, key);

	if (!site) {
		site = &shared->sites[take_entries(&shared->site_count, 1, MAX_SITES)];
		*site = (struct site){ address, region };
		allocated(table_put(&sites, key, site) ? site : NULL);
	}
	return (size_t)(site - shared->sites);
}

void counting_watch(struct qemu_block *block, bool is_alone,
		    uint32_t (*region_of)(const struct qemu_insn *insn))
{
	is_alone = is_alone && qemu_plugin_register_vcpu_tb_exec_inline;
	if (is_alone) {
		only_thread = &self;
		on_block(0, NULL);
		qemu_plugin_register_vcpu_tb_exec_inline(block, QEMU_INLINE_ADD, &self.last_site,
							 BLOCK_STEP);
	} else {
		qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, QEMU_NO_REGISTERS, NULL);
	}
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_insn *insn = qemu_plugin_tb_get_insn(block, i);
		uintptr_t site = find_site(qemu_plugin_insn_vaddr(insn), region_of(insn)) *
				 sizeof(struct counter);

		/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
		qemu_plugin_register_vcpu_mem_cb(insn, is_alone ? on_piece_alone : on_piece,
						 QEMU_NO_REGISTERS, QEMU_LOADS_AND_STORES,
						 (void *)site);
	}
}
