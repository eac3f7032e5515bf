#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A lazy base is built for its structs only if the change may bear on them, and only once.
# cases/projects/structs.sh has the slower tests, with two architectures and with a profile.
. cases/harness/support/project.sh

# item MEMBERS BODY
item() { printf 'struct item { %s } item;\n\nint main(void)\n{\n\treturn %s;\n}\n' "$@" >item.c; }

# shellcheck disable=SC2016
compile='$CC $CFLAGS item.c -o item'
subject "build = $compile" 'tests = item' 'lazy_base = yes' 'structs = item' "structs_build = $compile"
echo /build/ >.gitignore
item 'long key; int flags; int count;' 0
commit

item 'long key; int flags; int count;' 'item.count /* A comment. */'
succeeds harness run ARCH=arm64 BASE=HEAD
never_says 'building BASE'
succeeds cat build/results/arm64/layouts.json
says '"structs":\[\]'

item 'long key;' 0
succeeds harness check ARCH=arm64 BASE=HEAD
says 'building BASE for its structs' '^struct item shrank from 16 to 8 bytes on arm64$'
succeeds harness check ARCH=arm64 BASE=HEAD
says '^struct item shrank'
never_says 'building BASE'
