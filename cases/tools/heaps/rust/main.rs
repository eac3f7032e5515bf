// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
//! A shop that keeps its own structs and enums in Vec, VecDeque, Box, Rc, HashMap and BTreeMap.
use std::cell::RefCell;
use std::collections::hash_map::DefaultHasher;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::BuildHasherDefault;
use std::rc::Rc;

/// With fixed keys for its hashes, every run takes the same paths.
type Map<K, V> = HashMap<K, V, BuildHasherDefault<DefaultHasher>>;

struct Client {
    id: u32,
    visits: u16,
    spent: f64,
    sponsor: Option<Rc<RefCell<Client>>>,
}

#[derive(Clone, Copy)]
struct Line {
    item: u32,
    qty: u16,
    price: f64,
}

#[derive(Clone, Copy)]
enum State {
    Open,
    Paid { amount: f64, day: u32 },
    Shipped(u64),
}

struct Order {
    client: Rc<RefCell<Client>>,
    lines: Vec<Line>,
    state: State,
    coupon: Option<u32>,
}

#[derive(Default)]
struct Stock {
    count: i64,
    sold: u32,
    worth: f64,
}

enum Event {
    Pay(u64),
    Ship { order: u64, parcel: u64 },
    Restock(u32, i64),
    Refund(Box<Line>),
}

enum Price {
    Fixed(f64),
    PerItem { base: f64, least: u16 },
    Sum(Box<Price>, Box<Price>),
    Best(Vec<Price>),
}

struct Tree {
    key: u32,
    hits: u32,
    left: Option<Box<Tree>>,
    right: Option<Box<Tree>>,
}

trait Tax {
    fn on(&mut self, amount: f64) -> f64;
}

struct Rate {
    share: f64,
    taken: f64,
    uses: u32,
}

impl Tax for Rate {
    fn on(&mut self, amount: f64) -> f64 {
        self.uses += 1;
        self.taken += amount * self.share;
        self.taken / f64::from(self.uses)
    }
}

#[derive(Default)]
struct Shop {
    clients: Vec<Rc<RefCell<Client>>>,
    orders: BTreeMap<u64, Order>,
    stock: Map<u32, Stock>,
    events: VecDeque<Event>,
    taxes: Vec<Box<dyn Tax>>,
    popular: Option<Box<Tree>>,
    sold: Vec<Line>,
}

#[inline(never)]
fn tariff(depth: u16) -> Price {
    match depth {
        0 => Price::Fixed(1.5),
        1 => Price::PerItem { base: 0.75, least: 3 },
        _ if depth % 2 == 0 => Price::Sum(Box::new(tariff(depth - 1)), Box::new(tariff(depth - 2))),
        _ => Price::Best((0..depth).map(tariff).collect()),
    }
}

#[inline(never)]
fn quote(price: &Price, qty: u16) -> f64 {
    match price {
        Price::Fixed(amount) => *amount,
        Price::PerItem { base, least } => base * f64::from(qty.max(*least)),
        Price::Sum(a, b) => quote(a, qty) + quote(b, qty),
        Price::Best(all) => all.iter().map(|each| quote(each, qty)).fold(1e9, f64::min),
    }
}

#[inline(never)]
fn count(mut link: &mut Option<Box<Tree>>, key: u32) {
    while let Some(node) = link {
        if node.key == key {
            node.hits += 1;
            return;
        }
        link = if key < node.key { &mut node.left } else { &mut node.right };
    }
    *link = Some(Box::new(Tree { key, hits: 1, left: None, right: None }));
}

fn hits(tree: &Option<Box<Tree>>) -> u32 {
    tree.as_ref().map_or(0, |node| node.hits * node.key + hits(&node.left) + hits(&node.right))
}

#[inline(never)]
fn place(shop: &mut Shop, id: u64, dice: u32, price: &Price) {
    let client = shop.clients[dice as usize % shop.clients.len()].clone();
    let mut lines = Vec::new();

    for n in 0..=dice % 6 {
        let (item, qty) = ((dice >> n) % 90, (dice >> 7 & 7) as u16 + 1);
        lines.push(Line { item, qty, price: quote(price, qty) });
        count(&mut shop.popular, item);
    }
    client.borrow_mut().visits += 1;
    shop.events.push_back(Event::Pay(id));
    match dice % 5 {
        0 => shop.events.push_back(Event::Restock(lines[0].item, 20)),
        1 => shop.events.push_front(Event::Refund(Box::new(lines[0]))),
        _ => shop.events.push_back(Event::Ship { order: id, parcel: dice.into() }),
    }
    let coupon = if dice & 8 == 0 { Some(dice % 10) } else { None };
    shop.orders.insert(id, Order { client, lines, state: State::Open, coupon });
}

#[inline(never)]
fn pay(shop: &mut Shop, id: u64) -> Option<()> {
    let order = shop.orders.get_mut(&id)?;
    let mut amount = -f64::from(order.coupon.take().unwrap_or(0));

    for line in &order.lines {
        let stock = shop.stock.entry(line.item).or_default();
        stock.count -= i64::from(line.qty);
        stock.sold += 1;
        stock.worth += line.price;
        amount += line.price;
    }
    amount += shop.taxes.iter_mut().map(|tax| tax.on(amount)).sum::<f64>();
    let mut client = order.client.borrow_mut();
    client.spent += amount;
    order.state = State::Paid { amount, day: client.id };
    client.sponsor.as_ref()?.borrow_mut().spent -= 1.0;
    Some(())
}

#[inline(never)]
fn serve(shop: &mut Shop) {
    while let Some(event) = shop.events.pop_front() {
        match event {
            Event::Pay(id) => drop(pay(shop, id)),
            Event::Ship { order, parcel } => {
                if let Some(order) = shop.orders.get_mut(&order) {
                    order.state = State::Shipped(parcel);
                    shop.sold.extend(order.lines.iter().filter(|line| line.qty > 4));
                }
            }
            Event::Restock(item, count) => shop.stock.entry(item).or_default().count += count,
            Event::Refund(line) => drop(shop.stock.remove(&line.item)),
        }
    }
}

#[inline(never)]
fn review(shop: &mut Shop) -> f64 {
    let mut sum = f64::from(hits(&shop.popular));

    for (id, order) in shop.orders.range(100..) {
        sum += match order.state {
            State::Open => order.lines.len() as f64,
            State::Paid { amount, day } => amount + f64::from(day),
            State::Shipped(parcel) => (parcel ^ id) as f64,
        };
    }
    shop.orders.retain(|id, order| id % 3 != 0 || !matches!(order.state, State::Shipped(_)));
    shop.stock.retain(|item, stock| stock.count < 30 || item % 2 == 0);
    shop.sold.sort_unstable_by_key(|line| (line.item, line.qty));
    shop.sold.dedup_by_key(|line| line.item);
    shop.clients.sort_by_key(|client| client.borrow().visits);
    sum + shop.stock.values().map(|stock| stock.worth / f64::from(stock.sold + 1)).sum::<f64>()
}

fn main() {
    let mut shop = Box::new(Shop::default());
    let price = Box::new(tariff(5));
    let mut dice = 1u32;

    for id in 0..30 {
        let sponsor = shop.clients.get(id as usize / 2).cloned();
        shop.clients.push(Rc::new(RefCell::new(Client { id, visits: 0, spent: 0.0, sponsor })));
    }
    for share in [0.07, 0.19] {
        shop.taxes.push(Box::new(Rate { share, taken: 0.0, uses: 0 }));
    }
    for round in 1..=500 {
        dice = dice.wrapping_mul(1664525).wrapping_add(1013904223);
        place(&mut shop, round * 7919 % 1000, dice >> 8, &price);
        if round % 10 == 0 {
            serve(&mut shop);
        }
        if round % 125 == 0 {
            println!("{}", review(&mut shop));
        }
    }
}
