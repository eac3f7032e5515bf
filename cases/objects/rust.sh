#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Rust: functions in modules, structs whose fields rustc has reordered, slices and enums.
#
# usage: rust.sh DWARFSCOPE
. cases/harness/support/expect.sh

dwarfscope=$(realpath "$1")
cd "$temporary"

cat >shapes.rs <<'END'
pub mod plane {
    pub struct Point { pub tag: u8, pub x: u64, pub y: u32 }
    pub enum Shape { Circle { radius: u64 }, Square { side: u32, angle: u32 }, Empty }
    pub enum Length { Metres(u64), Feet(u64) }

    #[inline(never)]
    pub fn height(point: &Point) -> u32 { point.y }
    #[inline(never)]
    pub fn first(points: &[Point]) -> u8 { points.first().map_or(0, |point| point.tag) }
    #[inline(never)]
    pub fn angle(shape: &Shape) -> u32 {
        if let Shape::Square { angle, .. } = shape { 360 / (*angle | 1) } else { 0 }
    }
    #[inline(never)]
    pub fn feet(length: &Length) -> u64 {
        if let Length::Feet(feet) = length { 1000 / (*feet | 1) } else { 0 }
    }

    #[inline(never)]
    pub fn either(length: &Length) -> u64 {
        match length { Length::Metres(count) | Length::Feet(count) => 1000 / (*count | 1) }
    }

    pub struct Store {
        pub points: Vec<Point>,
        pub named: std::collections::HashMap<u64, Point>,
        pub shared: std::rc::Rc<Point>,
        pub spare: Option<Box<Point>>,
    }

    #[inline(never)]
    pub fn in_vector(store: &Store, nth: usize) -> u32 { store.points[nth].y }
    #[inline(never)]
    pub fn in_table(store: &Store) -> u64 { store.named.values().fold(0, |sum, point| sum ^ point.x) }
    #[inline(never)]
    pub fn in_rc(store: &Store) -> u32 { store.shared.y }
    #[inline(never)]
    pub fn has_spare(store: &Store) -> bool { store.spare.is_some() }

    pub enum Body { Long(u64), Flag(bool), Never }
    pub struct Item { pub body: Body, pub start: usize }

    #[inline(never)]
    pub fn raise(item: &mut Item) { item.body = Body::Flag(true) }
}
END
# Debian's, since the layout is the compiler's choice.
/usr/bin/rustc -g -O --crate-type lib --emit obj shapes.rs

succeeds "$dwarfscope" types shapes.o shapes::plane::height
says 'load +4 +struct shapes::plane::Point \+8 y '

succeeds "$dwarfscope" types shapes.o shapes::plane::first
says 'load +1 +struct shapes::plane::Point \+12 tag '

succeeds "$dwarfscope" types shapes.o shapes::plane::angle
says 'load +4 +struct shapes::plane::Shape \+8 Square\.angle '

# Only the discriminant tells these variants apart.
succeeds "$dwarfscope" types shapes.o shapes::plane::feet
says 'struct shapes::plane::Length \+8 Feet\.__0 '
succeeds "$dwarfscope" types shapes.o shapes::plane::either
says 'ambiguous: .*Metres\.__0.*Feet\.__0'

succeeds "$dwarfscope" types shapes.o shapes::plane::in_vector
says 'load +4 +struct shapes::plane::Point \+8 y '
succeeds "$dwarfscope" types shapes.o shapes::plane::in_table
says 'load +8 +struct .*shapes::plane::Point.* (__1\.)?x '
succeeds "$dwarfscope" types shapes.o shapes::plane::in_rc
says 'load +4 +struct .*shapes::plane::Point.* (value\.)?y '

# The pointer is the tag as well.
succeeds "$dwarfscope" types shapes.o shapes::plane::has_spare
says 'load +8 +struct shapes::plane::Store \+[0-9]+ spare '

# One store sets the tag and the field after it.
succeeds "$dwarfscope" types shapes.o shapes::plane::raise
says 'store +2 +struct shapes::plane::Item \+[0-9]+ body '
