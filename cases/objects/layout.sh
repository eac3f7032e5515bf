#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# `dwarfscope layout` on what gcc, g++ and rustc make: its text, its JSON and its errors.
#
# usage: layout.sh DWARFSCOPE
. cases/harness/support/expect.sh

dwarfscope=$(realpath "$1")
cd "$temporary"
layout() { "$dwarfscope" layout "$@"; }

for new in 0 1; do
	build=(-g "-DNEW=$new" -c "$source_root/cases/unit/fixtures/builds.c")
	gcc -DUNIT=1 "${build[@]}" -o "c $new.o"
	gcc -DUNIT=2 "${build[@]}" -gdwarf-2 -gz -o "other$new.o"
	gcc -DUNIT=3 -xc++ "${build[@]}" -gsplit-dwarf -o "c++$new.o"
done

succeeds layout 'c 0.o' 'c 1.o'
says '^struct grown$' '^swapped_t$' '^struct node in .*builds.c$' \
	'^  size 62 -> 80 \(\+18\), cache lines 1 -> 2 \(\+1\), holes 1, bytes in holes 1 -> 7 \(\+6\), padding 1 -> 4 \(\+3\)$' \
	'^  added +8 +8 +0  added$' '^  moved +2 -> 16 +2 -> 4 +0  count$' '^  moved +61 -> 76 +0 +0 -> 1  open$' \
	'^  removed +4 +1 +0  gone$' '^  resized +0:0 +:3 -> :4 +0  low$' \
	'^6 of 8 structs changed; 1 added and 3 removed, which --all lists\.$'
never_says 'steady|fresh'
succeeds layout --all --cacheline 16 'c 0.o' 'c 1.o'
says '^struct fresh: added$' '^struct dropped: removed$' 'cache lines 4 -> 5'
succeeds layout 'c 0.o' 'c 0.o'
says '^0 of 11 structs changed\.$'

succeeds layout --format json 'c 0.o' 'c 1.o' bits fresh grown
says '^\{"kind":"struct","type":"struct fresh","status":"added","unit":null,"old":null,"new":\{"size":4,"cache_lines":1,"holes":0,"hole_bytes":0,"padding":0\},"members":\[\]\}$' \
	'\{"member":"high","status":"moved","old":\{"type":"unsigned int","offset":0,"size":1,"bit_offset":3,"bit_size":2,"cache_line":0\},"new":\{[^}]*"bit_offset":4,' \
	'\{"member":"gone","status":"removed","old":\{[^}]*"bit_size":null,"cache_line":0\},"new":null\}'

succeeds layout c++0.o c++1.o
says '^struct geo::Box<char>$' '^  resized +0 +4 -> 8 +0  \(base geo::Base\)$' 'holes unknown$' '^  moved +0 -> 8 +\? +0  far$'
rm c++0.dwo
capture layout c++0.o c++1.o || true
says 'c\+\+0.o: .*split'

gcc -c -xc /dev/null -o bare.o
succeeds layout --save old.structs bare.o 'c 0.o' other0.o
says 'warning: bare.o: .*debug info'
succeeds layout --save new.structs 'c 1.o' other1.o
fails layout old.structs new.structs nothing steady_t mover
says "neither build defines a struct called 'nothing'" '^struct steady: unchanged$' '^  added +12 +4 +0  d$'
fails layout --save none.structs bare.o
fails layout --save none/new.structs other1.o
says 'none/new.structs: No such file'
fails layout old.structs bare.o
says 'bare.o: .*debug info'
fails layout old.structs
says 'two files are needed'
fails layout --save old.structs
says 'needs the ELF files'
fails layout --cacheline 48 old.structs new.structs
says "power of two.*'48'"
fails layout --sorted
says 'unknown option --sorted'
succeeds layout --debug-path . --help
says '^usage: dwarfscope layout OLD NEW'

cat >shapes.rs <<'END'
#[cfg(not(new))] type Side = u16;
#[cfg(new)] type Side = u64;
pub enum Shape { Circle { radius: u32 }, Square { side: Side }, Empty }
pub struct Scene { pub shape: Shape, pub depth: u8 }
pub fn depth(scene: &Scene) -> u8 { scene.depth }
END
# Debian's, since the layout is the compiler's choice.
/usr/bin/rustc -g --crate-type lib --emit obj -o rust0.o shapes.rs
/usr/bin/rustc -g --crate-type lib --emit obj -o rust1.o --cfg new shapes.rs
succeeds layout rust0.o rust1.o
says '^struct shapes::Shape$' '^  moved +2 -> 8 +2 -> 8 +0  Square\.side$' '^  resized +0 +2 -> 4 +0  \(tag\)$' \
	'^  moved +8 -> 16 +1 +0  depth$' '^2 of 2 structs changed\.$'
