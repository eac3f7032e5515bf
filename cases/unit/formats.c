// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A compressed recording is read, and a file of another format is refused by that format's name. */
#include <fcntl.h>
#include <unistd.h>

#include "cases/unit/support/packed.h"
#include "cases/unit/support/recorded.h"
#include "lib/files/unpack.h"

static const char *save_packed(const char *path, enum packer packer, size_t cut)
{
	struct copy plain cleanup_copy = copy_of(path);
	struct copy packed cleanup_copy = {};

	append_packed(&packed, &plain, packer);
	return write_file(text_of("packed-%d-%zu", packer, cut), packed.bytes, packed.size - cut);
}

static void assert_no_recording(const char *path, int code, const char *cause)
{
	struct dws_recording *recording;
	struct dws_error error;

	ck_assert_int_eq(dws_recording_open(path, &reading, &recording, &error), code);
	assert_has(error.message, cause);
}

static const char *stacks_through_pipe(const char *path)
{
	struct copy file cleanup_copy = copy_of(path);
	int ends[2], old = dup(STDIN_FILENO);
	const char *stacks;

	ck_assert_int_eq(pipe(ends), 0);
	ck_assert_int_eq(write(ends[1], file.bytes, file.size), file.size);
	close(ends[1]);
	dup2(ends[0], STDIN_FILENO);
	close(ends[0]);
	stacks = stacks_in("-", false);
	dup2(old, STDIN_FILENO);
	close(old);
	return stacks;
}

START_TEST(a_compressed_recording_is_read)
{
	enum packer packer = _i / 2;
	const char *packed;

	writer.pipe = _i & 1;
	run_program();
	add_sample(.ip = in_program("busy"));
	packed = save_packed(save_recording(), packer, 0);
	ck_assert_str_eq(stacks_in(packed, false), "name: busy\n");
	ck_assert_str_eq(stacks_through_pipe(packed), "name: busy\n");
	assert_refused(packed, -ENOEXEC, "but a perf recording: read it with dwarfscope report");
	assert_no_recording(save_packed(save_recording(), packer, 5), -EINVAL,
			    "truncated or damaged compressed file");
	assert_no_recording(save_packed(packed, packer, 0), -EINVAL, "compressed twice");
}
END_TEST

START_TEST(a_compressed_recording_needs_a_temporary_file)
{
	const char *packed = save_packed(save_recording(), GZIP, 0);
	struct copy bytes cleanup_copy = copy_of(packed);
	int full = open("/dev/full", O_WRONLY);
	uint64_t room = UINT64_MAX;

	ck_assert_int_eq(unpack_stream(bytes.bytes, bytes.size, &room, full), -ENOSPC);
	close(full);
	setenv("TMPDIR", scratch("absent"), true);
	assert_no_recording(packed, -ENOENT, "cannot save it in a temporary file");
	unsetenv("TMPDIR");
}
END_TEST

#define START(offset, bytes) (offset), (bytes), sizeof(bytes) - 1

static const struct {
	size_t offset;
	const char *bytes;
	size_t size;
	const char *name, *remedy;
} foreign[] = {
	{ START(0x1fe, "\x55\xaa\xeb\x6aHdrS"), "vmlinuz, x86 bzImage", "use the vmlinux" },
	{ START(0, "MZ\0\0zimg"), "vmlinuz, EFI zboot", "use the vmlinux" },
	{ START(56, "ARMd"), "vmlinuz, arm64 Image", "use the vmlinux" },
	{ START(48, "RISCV\0\0\0RSC\5"), "vmlinuz, RISC-V Image", "use the vmlinux" },
	{ START(36, "\x18\x28\x6f\x01"), "vmlinuz, arm zImage", "use the vmlinux" },
	{ START(65544, "S390EP"), "vmlinuz, s390 bzImage", "use the vmlinux" },
	{ START(0, "!<arch>\n/               0"), "an ar archive", "ar x" },
	{ START(0, "!<thin>\n"), "a thin ar archive", "ar t" },
	{ START(0, "!<arch>\ndebian-binary   "), "a Debian package", "dpkg-deb -x" },
	{ START(257, "ustar  "), "a tarball", "tar xf" },
	{ START(0, "BZh91AY&SY"), "bzip2", "tar xf FILE -C ~/.debug" },
	{ START(0, "\x04\x22\x4d\x18"), "lz4", "lz4 -d" },
};

START_TEST(a_foreign_file_is_named_with_its_remedy)
{
	size_t size = foreign[_i].offset + 64;
	uint8_t *bytes cleanup_free = calloc(1, size);
	const char *paths[2];

	memcpy(bytes + foreign[_i].offset, foreign[_i].bytes, foreign[_i].size);
	paths[0] = write_file("foreign", bytes, size);
	paths[1] = save_packed(paths[0], _i % PACKER_COUNT, 0);
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		reading.vmlinux = NULL;
		assert_refused(paths[i], -ENOEXEC, foreign[_i].name);
		assert_refused(paths[i], -ENOEXEC, foreign[_i].remedy);
		assert_no_recording(paths[i], -EINVAL, foreign[_i].name);
		reading.vmlinux = paths[i];
		assert_no_recording(save_recording(), -ENOEXEC, foreign[_i].name);
	}
}
END_TEST

START_TEST(an_archive_is_no_folder)
{
	const char *package = write_text("debug.deb", "!<arch>\ndebian-binary   ");
	const char **folders[] = { &reading.symfs, &reading.buildid_dir, &reading.debug_path };
	struct dws_object_options options = {
		.size = sizeof(options),
		.debug_path = text_of("/absent:%s:%s", write_text("text", "text"), package),
	};
	struct dws_object *object;
	struct dws_error error;

	*folders[_i] = package;
	assert_no_recording(save_recording(), -ENOTDIR, "debug.deb: not a folder, but a Debian");
	ck_assert_int_eq(dws_object_open(SHOP("stripped"), &options, &object, &error), -ENOTDIR);
	assert_has(error.message, "debug.deb: not a folder, but a Debian");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, a_compressed_recording_is_read, 0, 2 * PACKER_COUNT);
	tcase_add_test(tcase, a_compressed_recording_needs_a_temporary_file);
	tcase_add_loop_test(tcase, a_foreign_file_is_named_with_its_remedy, 0, ARRAY_SIZE(foreign));
	tcase_add_loop_test(tcase, an_archive_is_no_folder, 0, 3);
}
