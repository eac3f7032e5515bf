#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A patch that grows a struct on only one architecture is seen, whether or not the base's tests run.
. cases/harness/support/project.sh

# item MEMBERS BODY
item() { printf 'struct item { %s };\nstruct item item;\n\nint main(void)\n{\n\treturn %s;\n}\n' "$@" >item.c; }

# shellcheck disable=SC2016
compile='$CC $CFLAGS item.c -o item'
subject "build = $compile" 'tests = item' 'arches = arm64 i386'
echo /build/ >.gitignore
item 'long key; int count;' 0
commit

# On arm64 the new member fills the padding.
item 'long key; int flags; int count;' 0
succeeds harness check BASE=HEAD
says '^  ok +struct layouts +1 struct changed, of which 1 grew$' '^struct item grew from 8 to 12 bytes on i386$'
succeeds cat build/dashboard/index.html
says 'kept its size on arm64' '<code>count</code> <span class="note">moved</span></th><td>4&nbsp;→ <b>8</b>'

# A lazy base is built only for a change that may bear on a struct, and only once.
subject "build = $compile" 'tests = item' 'lazy_base = yes' 'structs = item' "structs_build = $compile"
commit
item 'long key; int flags; int count;' 'item.count /* A comment. */'
succeeds harness run ARCH=i386 BASE=HEAD
never_says 'building BASE'
succeeds cat build/results/i386/layouts.json
says '"structs":\[\]'
item 'long key; int count;' 0
succeeds harness check ARCH=i386 BASE=HEAD
says 'building BASE for its structs' '^struct item shrank from 12 to 8 bytes on i386$'
succeeds harness check ARCH=i386 BASE=HEAD
says '^struct item shrank'
never_says 'building BASE'
