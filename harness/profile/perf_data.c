// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The file is in the host's byte order, whatever the program's. */
#include "harness/profile/perf_data.h"

#include <inttypes.h>
#include <sys/mman.h>

#include "lib/perfdata/format.h"

#define MAGIC UINT64_C(0x32454c4946524550) /* "PERFILE2" */
#define NAME_ALIGNMENT 64
/* Higher bits of an address depend on where the kernel put the memory. */
#define MAX_MODULUS 4096
/* No kernel's PMU has this number, so perf applies no rule of a real one. */
#define PMU_TYPE 0x647773
#define SAMPLE_FIELDS                                                                   \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_ADDR | PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW)

static const char *const event_names[] = {
	[EXACT_ACCESSES] = "accesses",
	[EXACT_MISSES] = "misses",
};

struct section {
	uint64_t offset, size;
};

struct file_header {
	uint64_t magic, size, attr_size;
	struct section attrs, data, event_types;
	uint64_t features[4];
};

struct file_attr {
	struct perf_event_attr attr;
	struct section ids;
};

static void put(GByteArray *out, const void *bytes, size_t size)
{
	g_byte_array_append(out, bytes, (guint)size);
}

static void put_u32(GByteArray *out, uint32_t number)
{
	put(out, &number, sizeof(number));
}

static void put_u64(GByteArray *out, uint64_t number)
{
	put(out, &number, sizeof(number));
}

static size_t padded_size(const char *text, size_t alignment)
{
	return (strlen(text) / alignment + 1) * alignment;
}

static void put_padded(GByteArray *out, const char *text, size_t alignment)
{
	static const char zeros[NAME_ALIGNMENT];

	put(out, text, strlen(text));
	put(out, zeros, padded_size(text, alignment) - strlen(text));
}

static void put_string(GByteArray *out, const char *text)
{
	put_u32(out, (uint32_t)padded_size(text, NAME_ALIGNMENT));
	put_padded(out, text, NAME_ALIGNMENT);
}

static guint begin_record(GByteArray *out, uint32_t type, unsigned int misc)
{
	put(out, &(struct perf_event_header){ type, (uint16_t)misc, 0 }, RECORD_HEADER_SIZE);
	return out->len - RECORD_HEADER_SIZE;
}

static void end_record(GByteArray *out, guint start)
{
	uint16_t size = (uint16_t)(out->len - start);

	memcpy(out->data + start + offsetof(struct perf_event_header, size), &size, sizeof(size));
}

static uint64_t event_id(enum exact_event event)
{
	return event + 1;
}

static void put_task(struct perf_data *data)
{
	put_u32(data->records, (uint32_t)data->pid);
	put_u32(data->records, (uint32_t)data->tid);
}

/* Each record has a later time than the one before, as readers sort them. */
static void put_task_and_time(struct perf_data *data)
{
	put_task(data);
	put_u64(data->records, ++data->time);
}

static void end_sideband(struct perf_data *data, guint start)
{
	put_task_and_time(data);
	put_u64(data->records, event_id(EXACT_ACCESSES));
	end_record(data->records, start);
}

void perf_data_begin(struct perf_data *data)
{
	data->records = g_byte_array_new();
	data->binaries = g_ptr_array_new();
}

void perf_data_name_thread(struct perf_data *data, const char *comm)
{
	guint start = begin_record(data->records, PERF_RECORD_COMM, 0);

	put_task(data);
	put_padded(data->records, comm, sizeof(uint64_t));
	end_sideband(data, start);
}

static unsigned int mode(bool in_kernel)
{
	return in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
}

void perf_data_map(struct perf_data *data, const struct mapping *mapping)
{
	const struct binary *binary = mapping->binary;
	bool is_vmlinux = g_str_equal(binary->name, KERNEL_BINARY);
	GByteArray *out = data->records;
	guint start = begin_record(out, PERF_RECORD_MMAP2,
				   mode(binary->is_kernel) |
					   (binary->id_size ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0));

	put_task(data);
	put_u64(out, mapping->start);
	put_u64(out, mapping->end - mapping->start);
	put_u64(out, mapping->offset);
	put(out, (const uint8_t[4]){ binary->id_size }, 4);
	put(out, binary->id, MAX_BUILD_ID);
	put_u32(out, PROT_READ | PROT_EXEC);
	put_u32(out, MAP_PRIVATE);
	put_padded(out, is_vmlinux ? KERNEL_BINARY KERNEL_START : binary->name, sizeof(uint64_t));
	end_sideband(data, start);
	if (binary->id_size && !g_ptr_array_find(data->binaries, binary, NULL))
		g_ptr_array_add(data->binaries, (void *)binary);
}

static void put_sample(struct perf_data *data, enum exact_event event, const struct count *count,
		       unsigned int flags)
{
	const struct counter *counter = &count->counter;
	uint64_t varying = counter->ones & counter->zeros;
	uint64_t modulus = BIT_ULL(__builtin_ctzll(varying | MAX_MODULUS));
	bool has_address = (flags & SAMPLE_ADDRESSED) && !varying;
	GByteArray *out = data->records;
	guint start = begin_record(out, PERF_RECORD_SAMPLE,
				   mode(flags & SAMPLE_IN_KERNEL) | PERF_RECORD_MISC_EXACT_IP);

	put_u64(out, event_id(event));
	put_u64(out, count->site.address);
	put_task_and_time(data);
	put_u64(out, has_address ? counter->ones : 0);
	put_u64(out, event == EXACT_MISSES ? counter->misses : counter->accesses);
	put_u32(out, sizeof(uint32_t));
	put_u32(out, (uint32_t)(modulus + counter->ones % modulus));
	end_record(out, start);
}

void perf_data_add(struct perf_data *data, const struct count *count, unsigned int flags)
{
	put_sample(data, EXACT_ACCESSES, count, flags);
	if (count->counter.misses)
		put_sample(data, EXACT_MISSES, count, flags);
	data->accesses += count->counter.accesses;
	data->misses += count->counter.misses;
}

static struct perf_event_attr event_attr(const struct perf_data *data, enum exact_event event)
{
	return (struct perf_event_attr){
		.type = PMU_TYPE,
		.size = sizeof(struct perf_event_attr),
		.config = event,
		.sample_period = 1,
		.sample_type = SAMPLE_FIELDS,
		.read_format = PERF_FORMAT_ID,
		.exclude_kernel = !data->release,
		.precise_ip = 3,
		.sample_id_all = 1,
	};
}

static void put_build_ids(const struct perf_data *data, GByteArray *out)
{
	array_for_each(const struct binary, binary, data->binaries) {
		guint start = begin_record(out, 0, mode(binary->is_kernel) | MISC_BUILD_ID_SIZE);

		put_u32(out, UINT32_MAX); /* the host, as opposed to one of its guests */
		put(out, binary->id, MAX_BUILD_ID);
		put(out, (const uint8_t[4]){ binary->id_size }, 4);
		put_padded(out, binary->name, NAME_ALIGNMENT);
		end_record(out, start);
	}
}

static void put_hostname(const struct perf_data *data G_GNUC_UNUSED, GByteArray *out)
{
	put_string(out, "qemu");
}

static void put_release(const struct perf_data *data, GByteArray *out)
{
	put_string(out, data->release ?: "qemu-user");
}

static void put_arch(const struct perf_data *data, GByteArray *out)
{
	put_string(out, data->arch->uname);
}

/* Writes the numbers of available and of online CPUs. No sample names a CPU. */
static void put_cpus(const struct perf_data *data G_GNUC_UNUSED, GByteArray *out)
{
	put_u32(out, 1);
	put_u32(out, 1);
}

static void put_events(const struct perf_data *data, GByteArray *out)
{
	put_u32(out, ARRAY_SIZE(event_names));
	put_u32(out, sizeof(struct perf_event_attr));
	for (enum exact_event event = 0; event < ARRAY_SIZE(event_names); event++) {
		struct perf_event_attr attr = event_attr(data, event);

		put(out, &attr, sizeof(attr));
		put_u32(out, 1);
		put_string(out, event_names[event]);
		put_u64(out, event_id(event));
	}
}

static void put_pmus(const struct perf_data *data G_GNUC_UNUSED, GByteArray *out)
{
	put_u32(out, 1);
	put_u32(out, PMU_TYPE);
	put_string(out, EXACT_PMU);
}

static void put_cache(const struct perf_data *data, GByteArray *out)
{
	const struct geometry *cache = &data->cache;
	const struct {
		uint32_t version, count, level, line, sets, ways;
	} numbers = { 1, 1, 1, cache->line, cache->size / cache->line / cache->ways, cache->ways };

	put(out, &numbers, sizeof(numbers));
	put_string(out, "Data");
	put_string(out, format("%gK", cache->size / 1024.0));
	put_string(out, "0");
}

/* The features must be listed in the order of their numbers. */
static const struct {
	enum feature number;
	void (*put)(const struct perf_data *data, GByteArray *out);
} features[] = {
	{ FEATURE_BUILD_ID, put_build_ids }, { FEATURE_HOSTNAME, put_hostname },
	{ FEATURE_RELEASE, put_release },    { FEATURE_ARCH, put_arch },
	{ FEATURE_CPUS, put_cpus },	     { FEATURE_EVENT_DESC, put_events },
	{ FEATURE_PMU_MAPPINGS, put_pmus },  { FEATURE_CACHE, put_cache },
};

static void put_features(const struct perf_data *data, GByteArray *out, struct file_header *header)
{
	struct section table[ARRAY_SIZE(features)] = {};
	guint start = out->len;

	put(out, table, sizeof(table));
	for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
		table[i].offset = out->len;
		features[i].put(data, out);
		table[i].size = out->len - table[i].offset;
		header->features[0] |= BIT_ULL(features[i].number);
	}
	memcpy(out->data + start, table, sizeof(table));
}

void perf_data_end(struct perf_data *data, const char *path)
{
	struct file_header header = { MAGIC, sizeof(header),
				      .attr_size = sizeof(struct file_attr) };
	g_autoptr(GByteArray) out = g_byte_array_new();

	put(out, &header, sizeof(header));
	for (enum exact_event event = 0; event < ARRAY_SIZE(event_names); event++)
		put_u64(out, event_id(event));
	header.attrs = (struct section){ out->len, ARRAY_SIZE(event_names) * header.attr_size };
	for (enum exact_event event = 0; event < ARRAY_SIZE(event_names); event++) {
		struct section id = { sizeof(header) + event * sizeof(uint64_t), sizeof(uint64_t) };

		put(out, &(struct file_attr){ event_attr(data, event), id },
		    sizeof(struct file_attr));
	}
	header.data = (struct section){ out->len, data->records->len };
	put(out, data->records->data, data->records->len);
	put_features(data, out, &header);
	memcpy(out->data, &header, sizeof(header));
	save_file(path, (const char *)out->data, out->len);
	g_clear_pointer(&data->records, g_byte_array_unref);
	g_clear_pointer(&data->binaries, g_ptr_array_unref);
}

const char *perf_data_summary(const struct perf_data *data)
{
	return format("%" PRIu64 " accesses, %" PRIu64 " simulated misses (D1=%" PRIu32 ",%" PRIu32
		      ",%" PRIu32 ")",
		      data->accesses, data->misses, data->cache.size, data->cache.ways,
		      data->cache.line);
}
