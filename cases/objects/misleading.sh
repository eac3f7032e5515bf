#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Files whose debug info misleads or cannot be read: each gets no type or a message, never a guess.
#
# usage: misleading.sh DWARFSCOPE CLANG
. cases/harness/support/expect.sh

dwarfscope=$(realpath "$1") clang=$2
cd "$temporary"

for name in apple pear; do
	echo "struct $name { int first, ${name}_weight; };
		int weigh_$name(struct $name *fruit) { return fruit->${name}_weight; }" >"$name.c"
done
cat apple.c pear.c >both.c

link() {
	"$clang" -O2 -g -fPIC -shared -ffunction-sections -fuse-ld=gold "$@"
}

link -o apart.so apple.c pear.c
succeeds "$dwarfscope" types apart.so weigh_pear
says 'struct pear \+4 pear_weight'

# gold leaves both functions' DIEs on the one copy of their code.
link -Wl,--icf=all -o two-units.so apple.c pear.c
link -Wl,--icf=all -o one-unit.so both.c
for file in two-units.so one-unit.so; do
	succeeds "$dwarfscope" types "$file" weigh_pear
	says 'unknown: no-debug-info'
	never_says struct
done

gcc -O2 -g -fdebug-types-section -c apple.c
fails "$dwarfscope" types apple.o
says 'apple.o: libdw cannot read type units before the link'

# The cold part only calls abort(), which is no reason to say that the function accesses nothing.
echo 'void abort(void); int checked(int *p) { if (!p) abort(); return *p; }' >cold.c
gcc -O2 -g -freorder-blocks-and-partition -fPIC -shared -o cold.so cold.c
succeeds "$dwarfscope" types cold.so checked
says 'load +4 +int'
never_says warning
