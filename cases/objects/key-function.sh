#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# gcc describes a class only beside its virtual table, and that may be in a library.
#
# usage: key-function.sh DWARFSCOPE
. cases/harness/support/expect.sh

dwarfscope=$(realpath "$1")
cd "$temporary"

echo 'struct shape { virtual long area(); long edges; };' >shape.h
echo 'long shape::area() { return edges; }' >shape.cc
cat >square.cc <<'END'
struct square : shape { long area() override; long side; };
long square::area() { return edges * side; }
END

gcc -O2 -g -fPIC -shared -include shape.h -o libshape.so shape.cc
gcc -O2 -g -fPIC -shared -include shape.h -o square.so square.cc -L. -lshape -Wl,-rpath,"\$ORIGIN"
succeeds "$dwarfscope" types square.so square::area
says 'struct square \+8 edges'
rm libshape.so
succeeds "$dwarfscope" types square.so square::area
says 'struct square \+16 side'
never_says edges
