# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# shellcheck shell=bash
# What the tests of installing share: a clone to build in, and the flags of a Debian build.
# shellcheck source=cases/harness/support/expect.sh
. cases/harness/support/expect.sh

export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@invalid
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE CC AR CROSS_COMPILE

# Commits the tree as it is now, and clones that into the folder $1 by its URL.
clone_tree() {
	local origin=$temporary/origin.git

	git init -q --bare "$origin"
	git --git-dir="$origin" --work-tree="$source_root" add -- Makefile LICENSE README.md \
		.gitignore arch cases cli docs harness lib reports scripts util vmconfigs
	git --git-dir="$origin" --work-tree="$source_root" commit -qm 'The tree'
	git clone -q "file://$origin" "$1"
	rm -rf "$origin"
}

# export_debian_flags FEATURES: without optimisation and debug info, which take most of the time.
export_debian_flags() {
	eval "$(DEB_BUILD_OPTIONS=noopt DEB_BUILD_MAINT_OPTIONS=$1 DEB_CFLAGS_MAINT_STRIP=-g \
		dpkg-buildflags --export=sh)"
}

# A user's program may define any name that the library has inside.
write_namesakes() {
	echo 'int vec_grow, arena_alloc, error_set, demangle;' >"$1"
}
