#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A path that make cannot take is refused at once, and only by the goals that it would harm.
. cases/harness/support/expect.sh

# tree_at NAME: this tree, seen from a folder of that name.
tree_at() {
	mkdir "$temporary/$1"
	cd "$temporary/$1"
	ln -s "$source_root"/{Makefile,arch,cases,cli,docs,harness,lib,reports,scripts,util,vmconfigs} .
}

for name in 'a b' 'end ' $'a\tb' a{'#','$','%','&','(','*',',',':',';','=','[',\\,'`',\','"'}b; do
	tree_at "$name"
	fails make check
	says "the folder '.*' has a (space|'.'), which make cannot take"
done
fails make setup
says 'which make cannot take'

# shellcheck disable=SC2016 # Nothing may expand these.
hostile='a b:#$(touch ran)`touch ran`;'\'
tree_at "$hostile"
succeeds make help downloads SETUP_FOR=all XDG_CACHE_HOME="$temporary/a b:c"
never_says 'warning:|sh: '
[ ! -e ran ] || fail 'a shell ran a part of the path'

tree_at $'caf\xc3\xa9@2+x~'
XDG_CACHE_HOME=/a:b fails make check
says "the cache '/a:b/dwarfscope' has a ':'"
fails make O='a;b'
says "the output folder 'a;b' has a ';'"
fails make O=
says 'O= must name a folder'
fails make kselftest-install INSTALL_PATH='/a b'
says "INSTALL_PATH '/a b' has a space"
