#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A patch that grows a struct on only one architecture is seen, and so are the lines that tests touch.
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

# With a profile, even a lazy base runs its tests.
subject "build = $compile" 'tests = item' 'lazy_base = yes'
item 'int count; char name[64]; int flags;' 'item.flags | item.count'
commit
item 'int count; int flags; char name[64];' 'item.flags | item.count'
succeeds harness check ARCH=i386 BASE=HEAD PROFILE=1
succeeds cat build/dashboard/index.html
says '<b>struct item</b>.*lines touched</span> 2&nbsp;→ <b>1</b>.*accesses</span> 2<'
