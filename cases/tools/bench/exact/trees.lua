-- SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
-- Builds and walks trees, and fills a table with strings.
local function tree(depth)
  return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) }
end

local function count(node)
  return node[1] and 1 + count(node[1]) + count(node[2]) or 1
end

local sum, names = 0, {}
for _ = 1, 6 do sum = sum + count(tree(14)) end
for i = 1, 50000 do names["name" .. i] = i end
for _, value in pairs(names) do sum = sum + value end
print(sum)
