#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Each public header compiles alone as C99 and as C++, and is all that the command needs.
#
# usage: headers.sh SHARED_LIBRARY COMMAND_OBJECT...
. cases/harness/support/expect.sh

library=$1 strict=(-pedantic -Wall -Wextra -Wshadow -Werror -Ilib/include)

for header in lib/include/*.h lib/include/dwarfscope/*.h; do
	succeeds gcc -std=c99 "${strict[@]}" -fsyntax-only -xc "$header"
	succeeds g++ -std=c++11 "${strict[@]}" -fsyntax-only -xc++ "$header"
done

# C++ finds every function under its C name.
{
	echo '#include <dwarfscope.h>'
	echo 'int main() { const void *volatile function;'
	sed -n 's/^\t\(dws_.*\);$/function = (const void *)\1;/p' lib/libdwarfscope.map
	echo 'return !function; }'
} >"$temporary/all.cc"
succeeds g++ -Ilib/include -o "$temporary/all" "$temporary/all.cc" "$library"

succeeds gcc -o "$temporary/dwarfscope" "${@:2}" "$library" -ldeflate
