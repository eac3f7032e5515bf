#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# make setup installs only what is missing, and otherwise prints a line to paste.
. cases/harness/support/expect.sh

# Stand-ins for the programs that would install or fetch: they refuse, and say how they were called.
for program in apt-get sudo mmdebstrap; do
	printf '#!/bin/sh\necho "refused: %s $*" >&2\nexit 1\n' $program >"$temporary/$program"
	chmod +x "$temporary/$program"
done
PATH=$temporary:$PATH

if command -v dpkg-query >/dev/null; then
	succeeds scripts/setup-packages bash
	never_says refused
	fails scripts/setup-packages bash dwarfscope-absent
	says '^sudo apt-get update && sudo apt-get install --no-install-recommends dwarfscope-absent$'
fi

# The harness is compiled already, so this output folder only links it.
mkdir "$temporary/build"
cp -R "$work/../harness" "$temporary/build"
find "$temporary/build" -name '*.o' -exec touch {} +
succeeds make downloads ARCH=arm64 O="$temporary/build"
never_says refused

fails make downloads ARCH=arm64 O="$temporary/build" XDG_CACHE_HOME="$temporary/empty" \
	MIRROR=file:///mirror
says 'refused: mmdebstrap .* file:///mirror$' 'cannot fetch Debian bookworm .* from file:///mirror'

# This stand-in has the rule of Debian 13's mmdebstrap outside a chroot. Like every version, it
# needs the low descriptors for itself.
cat >"$temporary/mmdebstrap" <<'END'
#!/bin/sh
[ "$(id -u)" != 0 ] || [ -n "$FAKEROOTKEY" ] || exit 1
[ ! -e /dev/fd/5 ] || exit 1
echo "accepted: $*"
END
succeeds scripts/debian-extract bookworm "$temporary/root" 5</dev/null
says '^accepted: --mode=chrootless --variant=extract bookworm '
