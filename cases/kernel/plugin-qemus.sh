#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The plugin gives the same verdicts under the QEMU of Debian 12 and of Debian 13, whichever the host
# has. Each runs with its own loader and libraries.
output_folder=${O-}
. cases/harness/support/expect.sh

for suite in bookworm trixie; do
	root=$(realpath "$temporary")/$suite
	succeeds scripts/setup-extract $suite "$(dpkg --print-architecture)" qemu-system-arm "$root" >/dev/null
	loader=$(find "$root" -type f -name 'ld-linux*.so.*' -print -quit)
	printf '#!/bin/bash\nexec %q --library-path %q %q "$@"\n' "$loader" \
		"${loader%/*}:$(echo "$root"/usr/lib/*-linux-gnu)" "$root/usr/bin/qemu-system-aarch64" >"$root/qemu"
	chmod +x "$root/qemu"
	succeeds "$root/qemu" --version
	succeeds env O="$output_folder" TRACE_QEMU="$root/qemu" cases/trace/lines.sh
	rm -r "$root"
done
