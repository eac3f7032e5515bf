// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
// An exchange that keeps its own structs in each of the standard containers.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#define STEP __attribute__((noinline))

struct Order {
	long id;
	int client, qty;
	double price;
	bool buys;
};

struct Level {
	long volume = 0;
	int changes = 0;
	std::list<Order> queue;
};

struct Account {
	double cash = 0;
	long position = 0;
	unsigned int trades = 0;
	short rating = 0;
};

struct Timer {
	long due, order;
	mutable int delays;

	bool operator<(const Timer &other) const
	{
		return due != other.due ? due < other.due : order < other.order;
	}
};

struct Trade {
	int buyer, seller, qty;
	double price;
};

struct Pair {
	int buyer, seller;

	bool operator==(const Pair &other) const
	{
		return buyer == other.buyer && seller == other.seller;
	}
};

struct HashPair {
	size_t operator()(const Pair &pair) const
	{
		return pair.buyer * 31u + pair.seller;
	}
};

struct Candle {
	double low, high;
	long volume;
};

struct Report {
	long count;
	double worth;
	std::shared_ptr<Report> before;
};

struct Exchange {
	std::map<int, Level> bids, asks;
	std::map<long, Order> archive;
	std::multimap<int, Trade> by_buyer;
	std::unordered_map<int, Account> accounts;
	std::unordered_map<long, std::list<Order>::iterator> resting;
	std::unordered_set<Pair, HashPair> partners;
	std::set<Timer> timers;
	std::deque<Trade> tape;
	std::vector<Candle> candles;
	std::shared_ptr<Report> report;
};

STEP void settle(Exchange &exchange, const Trade &trade)
{
	Account &buyer = exchange.accounts[trade.buyer];

	buyer.cash -= trade.price * trade.qty;
	buyer.position += trade.qty;
	buyer.trades++;
	exchange.accounts[trade.seller].cash += trade.price * trade.qty;
	exchange.accounts[trade.seller].position -= trade.qty;
	exchange.partners.insert({ trade.buyer, trade.seller });
	exchange.by_buyer.emplace(trade.buyer, trade);
	exchange.tape.push_back(trade);
}

STEP void match(Exchange &exchange)
{
	while (!exchange.bids.empty() && !exchange.asks.empty()) {
		auto bid = std::prev(exchange.bids.end()), ask = exchange.asks.begin();

		if (bid->first < ask->first)
			return;
		Order &buy = bid->second.queue.front(), &sell = ask->second.queue.front();
		int qty = std::min(buy.qty, sell.qty);

		settle(exchange, { buy.client, sell.client, qty, sell.price });
		for (auto level : { bid, ask }) {
			Order &order = level->second.queue.front();
			auto &side = order.buys ? exchange.bids : exchange.asks;

			level->second.volume -= qty;
			if ((order.qty -= qty))
				continue;
			exchange.resting.erase(order.id);
			level->second.queue.pop_front();
			if (level->second.queue.empty())
				side.erase(level);
		}
	}
}

STEP void place(Exchange &exchange, const Order &order)
{
	Level &level = (order.buys ? exchange.bids : exchange.asks)[int(order.price)];

	level.volume += order.qty;
	level.changes++;
	exchange.resting[order.id] = level.queue.insert(level.queue.end(), order);
	exchange.archive.emplace(order.id, order);
	exchange.timers.insert({ order.id + order.qty * 3, order.id, 0 });
}

STEP void expire(Exchange &exchange, long now)
{
	for (auto at = exchange.timers.begin(); at != exchange.timers.end() && at->due <= now;) {
		auto found = exchange.resting.find(at->order);

		if (found != exchange.resting.end() && at->delays++ < 2) {
			found->second->qty++;
			++at;
		} else {
			at = exchange.timers.erase(at);
		}
	}
}

STEP void chart(Exchange &exchange)
{
	Candle candle = { 1e9, 0, 0 };

	for (const Trade &trade : exchange.tape) {
		candle.low = std::min(candle.low, trade.price);
		candle.high = std::max(candle.high, trade.price);
		candle.volume += trade.qty;
	}
	for (size_t i = 1; i < exchange.tape.size(); i += 4)
		candle.volume += exchange.tape[i].buyer == exchange.tape[i - 1].seller;
	while (exchange.tape.size() > 40)
		exchange.tape.pop_front();
	exchange.candles.push_back(candle);
	std::sort(exchange.candles.begin(), exchange.candles.end(),
		  [](const Candle &a, const Candle &b) { return a.volume < b.volume; });
}

STEP void review(Exchange &exchange)
{
	auto report = std::make_shared<Report>();

	for (auto &[client, account] : exchange.accounts) {
		auto [first, last] = exchange.by_buyer.equal_range(client);

		for (; first != last; ++first)
			report->worth += first->second.price * first->second.qty;
		account.rating = account.cash > 0 ? account.trades : -account.position;
	}
	for (auto &[price, level] : exchange.bids) {
		level.queue.sort([](const Order &a, const Order &b) { return a.qty > b.qty; });
		for (const Order &order : level.queue)
			report->count += order.qty * price + level.changes;
	}
	for (auto at = exchange.archive.rbegin(); at != exchange.archive.rend(); ++at)
		report->count += at->second.buys ? at->second.client : at->first;
	for (const Pair &pair : exchange.partners)
		report->count += exchange.accounts.at(pair.seller).rating + pair.buyer;
	report->before = exchange.report;
	exchange.report = report;
}

STEP double audit(Exchange copy, long from)
{
	double sum = copy.candles.back().high - copy.tape.front().price;

	copy.archive.erase(copy.archive.begin(), copy.archive.lower_bound(from));
	for (const auto &entry : copy.archive)
		sum += entry.second.price * entry.second.qty;
	for (const Timer &timer : copy.timers)
		sum += timer.delays + timer.due;
	for (auto &entry : copy.asks)
		entry.second.queue.remove_if([](const Order &order) { return order.client % 2; });
	for (const Report *report = copy.report.get(); report; report = report->before.get())
		sum += report->worth + report->count;
	return sum;
}

int main()
{
	auto exchange = std::make_unique<Exchange>();
	unsigned int dice = 1;

	for (long id = 1; id <= 600; id++) {
		dice = dice * 1664525 + 1013904223;
		place(*exchange, { id, int(dice >> 8 & 31), int(dice >> 13 & 15) + 1,
				   90.5 + (dice >> 17 & 15), bool(dice >> 31) });
		match(*exchange);
		expire(*exchange, id);
		if (id % 25 == 0)
			chart(*exchange);
		if (id % 100 == 0)
			review(*exchange);
	}
	std::printf("%f\n", audit(*exchange, 300));
}
