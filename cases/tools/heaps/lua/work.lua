-- SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
-- Tables, closures, strings, metatables, coroutines, errors and both collectors.
local Account = {}
Account.__index = Account
Account.__lt = function(a, b) return a.balance < b.balance end
Account.__le = function(a, b) return a.balance <= b.balance end
Account.__eq = function(a, b) return a.id == b.id end
Account.__add = function(a, b) return a.balance + b.balance end
Account.__len = function(a) return #a.history end
Account.__call = function(a, amount) return a:pay(amount) end
Account.__concat = function(a, b) return tostring(a) .. tostring(b) end
Account.__tostring = function(a) return ("%s: %.2f"):format(a.name, a.balance) end

function Account.new(id)
	return setmetatable({ id = id, name = "client" .. id, balance = id * 1.5, history = {} }, Account)
end

function Account:pay(amount)
	self.balance = self.balance + amount
	self.history[#self.history + 1] = amount
	return self
end

local function bank()
	local accounts, by_name = {}, {}
	for id = 1, 120 do
		local account = Account.new(id * 37 % 101)
		accounts[id], by_name[account.name] = account, account
		for round = 1, id % 5 do account(round % 2 == 0 and round or -round / 3) end
	end
	table.sort(accounts)
	local total = 0
	for name, account in pairs(by_name) do
		total = total + #account + #name + (account + accounts[1])
		if account == accounts[2] or account <= accounts[3] then by_name[name] = nil end
	end
	table.insert(accounts, 3, table.remove(accounts))
	table.move(accounts, 1, 10, 5)
	return total, accounts[1] .. accounts[2], table.unpack(accounts, 1, 4)
end

local function numbers(n)
	local sieve, sum, mixed = {}, 0.0, {}
	for i = 2, n do
		if not sieve[i] then for j = i * i, n, i do sieve[j] = true end end
		local x, k = i / 7, n - i + 1
		sum = sum + x ^ 2 % 3 - x // 2 + math.sqrt(x) * -x + x * k - k // i + k % i + x % k + x ^ 0.5
		sum = sum + (i & k | i ~ k) + (i << 2) + (k >> 1) + (~i & 255) + (1 << i % 8) + (i >> k % 3)
		if x < k and x <= sum or i > 20 and x >= 3 or k == 4 or x == 2.0 then sum = sum / 2 end
		mixed[x], mixed[i % 2 == 0], mixed[-i] = math.floor(x), math.max(i, x), tostring(x)
	end
	for x = 1.0, 0.0, -0.125 do sum = sum + (tonumber("0x10") + "2") * x end
	repeat n = n // 2 until n < 1
	return sum, next(mixed), math.tointeger(8.0)
end

local function words()
	local text, counts, list = ("the quick brown fox jumps over the lazy dog "):rep(8), {}, {}
	for word in text:gmatch("%a+") do counts[word] = (counts[word] or 0) + 1 end
	for word, count in pairs(counts) do list[#list + 1] = word:upper():reverse() .. "=" .. count end
	table.sort(list, function(a, b) return a > b end)
	counts[text] = text:gsub("(%w+) (%w+)", function(a, b) return b .. " " .. a end)
	return table.concat(list, ","), text:find("lazy", 1, true), text:byte(1, 5), counts[text]:sub(2, 9),
		string.unpack("i4z", string.pack("i4z", 7, "seven")), utf8.len(utf8.char(228, 8364))
end

local function closures(...)
	local made = {}
	for i, value in ipairs({ ... }) do
		local count = 0
		made[i] = function(step) count = count + step; return count, value end
	end
	local function depth(n) if n == 0 then return 0 end return 1 + depth(n - 1) end
	local function down(n) if n == 0 then return select("#", table.unpack(made)) end return down(n - 1) end
	for _, counter in ipairs(made) do counter(2) end
	return depth(150), down(20), select(2, ...)
end

local function threads()
	local producer = coroutine.wrap(function()
		for i = 1, 30 do pcall(coroutine.yield, i, { i }) end
	end)
	for _ = 1, 30 do producer() end
	local thread = coroutine.create(function(a)
		local guard <close> = setmetatable({}, { __close = function() end })
		error({ code = coroutine.yield(a) })
	end)
	coroutine.resume(thread, 1)
	coroutine.resume(thread, 2)
	coroutine.close(thread)
	for _, fault in ipairs({ function() return nil + 1 end, function() local t = {}; return t.a.b end,
		function() return #5 end, function() return {} < {} end, function() missing() end }) do
		assert(not xpcall(fault, debug.traceback))
	end
	return coroutine.status(thread), debug.getinfo(1, "nSlu").currentline, debug.getlocal(1, 1)
end

local function garbage()
	local weak, keys = setmetatable({}, { __mode = "v" }), setmetatable({}, { __mode = "k" })
	local proxy = setmetatable({}, { __index = weak, __newindex = function(_, k, v) rawset(weak, k, v) end })
	for i = 1, 150 do
		proxy[i] = setmetatable({ i }, i % 10 == 0 and { __gc = function() end } or nil)
		keys[proxy[i] or i] = { i }
		if i % 50 == 0 then collectgarbage("step") end
	end
	collectgarbage()
end

for _, mode in ipairs({ "incremental", "generational" }) do
	collectgarbage(mode)
	print(bank())
	print(load(string.dump(numbers))(100))
	print(words())
	print(closures(1, "two", 3.0, false, print))
	print(threads())
	garbage()
	io.write(load("local n = 0 ::again:: n = n + 1 while n < 3 do goto again end return n")(), "\n")
end
