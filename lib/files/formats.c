// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The signatures of the files that people mistake for a program, a vmlinux or a recording. */
#include "lib/files/formats.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/files/places.h"
#include "lib/files/unpack.h"

/* The signature of s390's boot image has the highest offset. */
#define LAST_SIGNATURE_END 0x10010

struct signature {
	size_t offset;
	const char *bytes;
	size_t size;
	struct file_format format;
};

#define AT(offset, bytes) (offset), (bytes), sizeof(bytes) - 1

/* clang-format off */
#define KERNEL(form) { FILE_FOREIGN, "a kernel's boot image (vmlinuz, " form ")",            \
	"it has no debug info; use the vmlinux of the same build, from its build tree or a "  \
	"package such as linux-image-*-dbg or kernel-debuginfo" }
#define ARCHIVE(name, command) { FILE_CONTAINER, name,                                        \
	"unpack it with " command ", and name what it held" }
#define COMPRESSED(tool, more) { FILE_CONTAINER, "a file compressed with " tool,              \
	"decompress it with " tool " -d" more }
#define PERF_ARCHIVE "that of perf archive holds only binaries, and goes into perf's cache: " \
	"tar xf FILE -C ~/.debug"
#define RECORDING { FILE_RECORDING, "a perf recording", "read it with dwarfscope report or stacks" }
/* clang-format on */

/* The first match counts. A tarball starts with a file name, which may look like any signature. */
static const struct signature signatures[] = {
	{ AT(0, "\177ELF"), { FILE_ELF, "an ELF file", "read it with dwarfscope types" } },
	{ AT(0, "PERFILE2"), RECORDING },
	{ AT(0, "2ELIFREP"), RECORDING },
	{ AT(257, "ustar"),
	  { FILE_CONTAINER, "a tarball (tar archive)",
	    "unpack it with tar xf, and name what it held; " PERF_ARCHIVE } },
	{ AT(0, "!<arch>\ndebian-binary"), ARCHIVE("a Debian package (.deb)", "dpkg-deb -x") },
	{ AT(0, "!<arch>\n"), ARCHIVE("an ar archive (static library)", "ar x") },
	{ AT(0, "!<thin>\n"),
	  { FILE_CONTAINER, "a thin ar archive", "name one of the object files that ar t lists" } },
	{ AT(0, "\xed\xab\xee\xdb"), ARCHIVE("an RPM package", "rpm2cpio FILE | cpio -id") },
	{ AT(0, "07070"), ARCHIVE("a cpio archive", "cpio -id <FILE") },
	{ AT(0, "PK\3\4"), ARCHIVE("a zip archive", "unzip") },
	{ AT(0, "7z\xbc\xaf"), ARCHIVE("a 7-Zip archive", "7z x") },
	{ AT(0, "BZh"), COMPRESSED("bzip2", ", or unpack a tarball with tar xf; " PERF_ARCHIVE) },
	{ AT(0, "\x04\x22\x4d\x18"), COMPRESSED("lz4", "") },
	{ AT(0, "\x02\x21\x4c\x18"), COMPRESSED("lz4", "") }, /* the old form, the kernel's */
	{ AT(0, "\x89LZO"), COMPRESSED("lzop", "") },
	{ AT(0, "LZIP"), COMPRESSED("lzip", "") },
	{ AT(0x202, "HdrS"), KERNEL("x86 bzImage") },
	{ AT(0, "MZ\0\0zimg"), KERNEL("EFI zboot") },
	{ AT(0x38, "ARM\x64"), KERNEL("arm64 Image") },
	{ AT(0x38, "RSC\x05"), KERNEL("RISC-V Image") },
	{ AT(0x38, "\xcd\x23\x82\x81"), KERNEL("EFI stub") },
	{ AT(0x24, "\x18\x28\x6f\x01"), KERNEL("arm zImage") },
	{ AT(0x10008, "S390EP"), KERNEL("s390 bzImage") },
	{ AT(0, "\x27\x05\x19\x56"), KERNEL("U-Boot uImage") },
	{ AT(0, "MZ"),
	  { FILE_FOREIGN, "a PE file (an EFI or Windows program)",
	    "if it is a kernel's boot image, use the vmlinux of the same build" } },
	{ AT(0, "BC\xc0\xde"),
	  { FILE_FOREIGN, "LLVM bitcode", "link it, or compile it without -flto" } },
	{ AT(0, "#!"), { FILE_FOREIGN, "a script", "name the program that it runs" } },
};

const struct file_format *format_of(const uint8_t *bytes, size_t size)
{
	uint8_t plain[LAST_SIGNATURE_END];
	size_t plain_size = unpack_start(bytes, size, plain, sizeof(plain));

	if (plain_size) {
		bytes = plain;
		size = plain_size;
	}
	for (size_t i = 0; i < ARRAY_SIZE(signatures); i++) {
		const struct signature *signature = &signatures[i];

		if (size >= signature->offset + signature->size &&
		    memcmp(bytes + signature->offset, signature->bytes, signature->size) == 0)
			return &signature->format;
	}
	return NULL;
}

int refuse_format(const struct file_format *format, const char *path, const char *wanted, int code,
		  struct dws_error *error)
{
	if (!format)
		return fail(error, code, "%s: not %s", path, wanted);
	return fail(error, code, "%s: not %s, but %s: %s", path, wanted, format->name,
		    format->remedy);
}

static int refuse_archive(const char *path, struct dws_error *error)
{
	int fd = open_regular_file(path, NULL);
	cleanup_free uint8_t *start = NULL;
	const struct file_format *format;
	ssize_t size;

	if (fd < 0)
		return 0;
	start = malloc(FORMAT_WINDOW);
	size = start ? read(fd, start, FORMAT_WINDOW) : 0;
	close(fd);
	if (!start)
		return fail(error, -ENOMEM, "%s: out of memory", path);
	format = format_of(start, (size_t)max(size, 0));
	return format && format->kind == FILE_CONTAINER ?
		       refuse_format(format, path, "a folder", -ENOTDIR, error) :
		       0;
}

int refuse_archives(const char *folders, struct dws_error *error)
{
	char path[PATH_MAX];
	int result = 0;

	while (!result && next_folder(&folders, path))
		result = refuse_archive(path, error);
	return result;
}
