#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# `dwarfscope layout` on what gcc, g++ and rustc make.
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
	'^6 of 9 structs changed; 1 added and 3 removed, which --all lists\.$'
never_says 'steady|fresh'

succeeds layout c++0.o c++1.o
says '^struct geo::Box<char>$' '^  resized +0 +4 -> 8 +0  \(base geo::Base\)$' 'holes unknown$' '^  moved +0 -> 8 +\? +0  far$'
rm c++0.dwo
capture layout c++0.o c++1.o || true
says 'c\+\+0.o: .*split'

# DWARF 2 spells an offset in another way, which makes no second struct.
succeeds layout --save old.structs 'c 0.o' other0.o
succeeds layout --save new.structs 'c 1.o' other1.o
succeeds layout old.structs new.structs steady_t mover
says '^struct steady: unchanged$' '^  added +12 +4 +0  d$'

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
