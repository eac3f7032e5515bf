-- SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
-- A scheduler that resumes 20,000 coroutines in a scattered order, as a server's would.
local tasks, sum = {}, 0
for i = 1, 20000 do
	tasks[i] = coroutine.wrap(function(n) while true do n = n + coroutine.yield(n) end end)
end
for round = 1, 40 do
	for i = 1, #tasks do sum = sum + tasks[i * 7919 % #tasks + 1](round) end
end
print(sum)
