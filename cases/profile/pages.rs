// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
// As pages.c. A Shape whose bytes are all zero is a Circle.
#![allow(dead_code)]

enum Shape {
    Circle { r: f64 },
    Rect { w: f64, h: f64 },
    Empty,
}

struct Body {
    name: String,
    tags: Vec<u32>,
}

extern "C" {
    fn mmap(at: usize, size: usize, protection: i32, flags: i32, fd: i32, offset: isize) -> *const u8;
}

#[inline(never)]
fn untouched<T>() -> *const T {
    const PROT_READ: i32 = 1;
    const MAP_PRIVATE_ANONYMOUS: i32 = 0x22;

    unsafe { mmap(0, 4096, PROT_READ, MAP_PRIVATE_ANONYMOUS, -1, 0).cast() }
}

#[no_mangle]
#[inline(never)]
fn area(shape: &Shape) -> f64 {
    match shape {
        Shape::Circle { r } => r * r,
        Shape::Rect { w, h } => w * h,
        Shape::Empty => 0.0,
    }
}

#[no_mangle]
#[inline(never)]
fn tag_count(body: &Body) -> usize {
    body.tags.len()
}

fn main() {
    let mut sum = 0.0;

    for _ in 0..500 {
        sum += area(unsafe { &*untouched() });
    }
    for _ in 0..300 {
        sum += tag_count(unsafe { &*untouched() }) as f64;
    }
    println!("{}", sum);
}
