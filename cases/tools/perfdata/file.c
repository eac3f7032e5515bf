// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Puts the header and the features around the records of a made-up perf.data. */
#include <stdio.h>
#include <string.h>
#include <zstd.h>

#include "cases/tools/perfdata/writer.h"
#include "util/macros.h"

#define MAGIC UINT64_C(0x32454c4946524550)
#define FILE_HEADER_SIZE 104
#define RECORD_ATTR 64
#define RECORD_FEATURE 80
#define RECORD_COMPRESSED2 83
/* The payload of each compressed record is small and odd, so that plain records span several. */
#define PACKED_SIZE 61

enum {
	BUILD_ID = 2,
	HOSTNAME = 3,
	RELEASE = 4,
	ARCH = 6,
	CPUS = 7,
	CPUID = 9,
	EVENT_DESC = 12,
	PMU_MAPPINGS = 16,
	GROUP_DESC = 17,
	CACHE = 20,
	DIR_FORMAT = 24,
	COMPRESSED = 27,
	FEATURES = 28,
};

static size_t event_count(const struct writer *writer)
{
	size_t count = 0;

	while (count < ARRAY_SIZE(writer->events) && writer->events[count].name)
		count++;
	return count;
}

static size_t attr_size(const struct writer *writer)
{
	return writer->attr_size ?: 128;
}

static void put_all(struct writer_bytes *bytes, unsigned int size, struct writer_words numbers)
{
	for (size_t i = 0; i < numbers.count; i++)
		put_number(bytes, size, numbers.at[i]);
}

static uint64_t flag(const struct writer *writer, unsigned int first, unsigned int width,
		     uint64_t value)
{
	return value << (writer->big_endian ? 64 - first - width : first);
}

static void put_attr(struct writer_bytes *bytes, const struct writer *writer, size_t nth)
{
	const struct writer_event *event = &writer->events[nth];
	uint64_t flags = flag(writer, 1, 1, event->inherit) | flag(writer, 10, 1, !event->period) |
			 flag(writer, 15, 2, event->precise) |
			 flag(writer, 18, 1, !event->no_trailer);
	size_t end = bytes->size + attr_size(writer);

	put_all(bytes, 4, WORDS(event->type, attr_size(writer)));
	put_all(bytes, 8,
		WORDS(event->config, event->period ?: 4000, event->sample_type, event->read_format,
		      flags));
	put_all(bytes, 4, WORDS(0, event->breakpoint_type));
	put_all(bytes, 8, WORDS(0, 0, event->branch_type, event->user_mask, 0, event->intr_mask));
	put_bytes(bytes, NULL, attr_size(writer));
	bytes->size = end;
}

static void put_string(struct writer_bytes *bytes, const char *text)
{
	if (text) {
		put_number(bytes, 4, (strlen(text) / 8 + 1) * 8);
		put_padded(bytes, text);
	}
}

static void put_event_names(struct writer_bytes *bytes, const struct writer *writer)
{
	put_all(bytes, 4, WORDS(event_count(writer), attr_size(writer)));
	for (size_t i = 0; i < event_count(writer); i++) {
		put_attr(bytes, writer, i);
		put_number(bytes, 4, 1);
		put_string(bytes, writer->events[i].name);
		put_number(bytes, 8, writer_id(writer, i));
	}
}

/* Only the first-level data cache has the line size that counts. */
static void put_caches(struct writer_bytes *bytes, uint32_t line)
{
	static const char *const types[] = { "Data", "Instruction", "Unified" };

	put_all(bytes, 4, WORDS(1, ARRAY_SIZE(types)));
	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		put_all(bytes, 4, WORDS(1 + i / 2, line << i, 64, 8));
		put_string(bytes, types[i]);
		put_string(bytes, "32K");
		put_string(bytes, "0");
	}
}

/* Returns the contents of the section of @feature, which are empty if the recording lacks it. */
static struct writer_bytes feature_of(const struct writer *writer, unsigned int feature)
{
	const char *const strings[FEATURES] = { [HOSTNAME] = "made-up",
						[RELEASE] = writer->release,
						[ARCH] = writer->machine,
						[CPUID] = writer->cpuid };
	struct writer_bytes bytes = { .big_endian = writer->big_endian };

	put_string(&bytes, strings[feature]);
	if (feature == BUILD_ID)
		put_bytes(&bytes, writer->build_ids.at, writer->build_ids.size);
	if (feature == CPUS)
		put_all(&bytes, 4, WORDS(8, 8));
	if (feature == EVENT_DESC)
		put_event_names(&bytes, writer);
	if (feature == PMU_MAPPINGS && writer->events[0].pmu) {
		put_all(&bytes, 4, WORDS(1, writer->events[0].type));
		put_string(&bytes, writer->events[0].pmu);
	}
	if (feature == GROUP_DESC && writer->grouped) {
		put_number(&bytes, 4, 1);
		put_string(&bytes, "{anon_group}");
		put_all(&bytes, 4, WORDS(0, event_count(writer)));
	}
	if (feature == CACHE && writer->cache_line)
		put_caches(&bytes, writer->cache_line);
	if (feature == DIR_FORMAT && writer->folder)
		put_number(&bytes, 8, 1);
	if (feature == COMPRESSED && writer->compressed)
		put_all(&bytes, 4, WORDS(1, 1, 1, 1, 1 << 20));
	return bytes;
}

static void put_record_header(struct writer_bytes *bytes, uint32_t type, size_t body_size)
{
	put_number(bytes, 4, type);
	put_all(bytes, 2, WORDS(0, 8 + body_size));
}

static void put_records(struct writer_bytes *bytes, const struct writer *writer)
{
	bool sized = writer->compressed == RECORD_COMPRESSED2;
	struct writer_bytes packed = { 0 };
	size_t total;

	if (!writer->compressed) {
		put_bytes(bytes, writer->data.at, writer->data.size);
		return;
	}
	put_bytes(&packed, NULL, ZSTD_compressBound(writer->data.size));
	total = ZSTD_compress(packed.at, packed.size, writer->data.at, writer->data.size, 1);
	if (ZSTD_isError(total))
		abort();
	for (size_t at = 0; at < total; at += PACKED_SIZE) {
		size_t size = min(total - at, PACKED_SIZE), padding = sized ? -size % 8 : 0;

		put_record_header(bytes, writer->compressed, (sized ? 8 : 0) + size + padding);
		if (sized)
			put_number(bytes, 8, size);
		put_bytes(bytes, packed.at + at, size);
		put_bytes(bytes, NULL, padding);
	}
	free(packed.at);
}

static void put_pipe_header(struct writer_bytes *bytes, const struct writer *writer)
{
	put_all(bytes, 8, WORDS(MAGIC, 16));
	for (size_t i = 0; i < event_count(writer); i++) {
		put_record_header(bytes, RECORD_ATTR, attr_size(writer) + 8);
		put_attr(bytes, writer, i);
		put_number(bytes, 8, writer_id(writer, i));
	}
	for (unsigned int i = HOSTNAME; i < FEATURES; i++) {
		struct writer_bytes feature = feature_of(writer, i);

		if (feature.size) {
			put_record_header(bytes, RECORD_FEATURE,
					  8 + feature.size + -feature.size % 8);
			put_number(bytes, 8, i);
			put_bytes(bytes, feature.at, feature.size);
			put_bytes(bytes, NULL, -feature.size % 8);
		}
		free(feature.at);
	}
}

static void put_file_header(struct writer_bytes *bytes, const struct writer *writer,
			    size_t data_size, uint64_t features)
{
	size_t count = event_count(writer), entry = attr_size(writer) + 16;
	size_t attrs = FILE_HEADER_SIZE + 8 * count;

	put_all(bytes, 8,
		WORDS(MAGIC, FILE_HEADER_SIZE, entry, attrs, count * entry, attrs + count * entry,
		      writer->killed ? 0 : data_size, 0, 0));
	put_number(bytes, writer->narrow_longs ? 4 : 8, features);
	put_bytes(bytes, NULL, FILE_HEADER_SIZE - bytes->size);
	for (size_t i = 0; i < count; i++)
		put_number(bytes, 8, writer_id(writer, i));
	for (size_t i = 0; i < count; i++) {
		put_attr(bytes, writer, i);
		put_all(bytes, 8, WORDS(FILE_HEADER_SIZE + 8 * i, 8));
	}
}

static void put_file(struct writer_bytes *bytes, const struct writer *writer)
{
	struct writer_bytes features[FEATURES], records = { .big_endian = writer->big_endian };
	uint64_t bits = 0, offset;

	for (unsigned int i = 0; i < FEATURES; i++) {
		features[i] = writer->killed ? (struct writer_bytes){ 0 } : feature_of(writer, i);
		bits |= features[i].size ? BIT_ULL(i) : 0;
	}
	put_records(&records, writer);
	put_file_header(bytes, writer, records.size, bits);
	put_bytes(bytes, records.at, records.size);
	free(records.at);
	offset = bytes->size + 16 * (uint64_t)__builtin_popcountll(bits);
	for (unsigned int i = 0; i < FEATURES; offset += features[i++].size)
		if (features[i].size)
			put_all(bytes, 8, WORDS(offset, features[i].size));
	for (unsigned int i = 0; i < FEATURES; i++) {
		put_bytes(bytes, features[i].at, features[i].size);
		free(features[i].at);
	}
}

struct writer_bytes writer_contents(const struct writer *writer)
{
	struct writer_bytes bytes = { .big_endian = writer->big_endian };

	if (writer->pipe)
		put_pipe_header(&bytes, writer);
	if (writer->pipe || writer->bare)
		put_records(&bytes, writer);
	else
		put_file(&bytes, writer);
	return bytes;
}

/*
 * The file is written in pieces: in the riscv64 guest on QEMU 7.2, one large write is
 * 15 times slower.
 */
bool writer_save(const struct writer *writer, const char *path)
{
	const size_t piece = 64 << 10;
	struct writer_bytes bytes = writer_contents(writer);
	FILE *file = fopen(path, "we");
	bool saved = file != NULL;

	for (size_t at = 0; saved && at < bytes.size; at += piece)
		saved = fwrite(bytes.at + at, min(piece, bytes.size - at), 1, file) == 1;
	if (file && fclose(file))
		saved = false;
	free(bytes.at);
	return saved;
}

void writer_free(struct writer *writer)
{
	free(writer->data.at);
	free(writer->build_ids.at);
	writer->data = writer->build_ids = (struct writer_bytes){ 0 };
}
