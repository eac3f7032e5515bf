# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Builds, parses, groups, edits and prints a list of orders.
def order: { id: ., client: "client\(. % 7)", price: (. * 1.25), open: (. % 3 == 0),
	tags: [range(. % 4) | "t\(.)"], note: null };
def total(f): reduce (.[] | f) as $x (0; . + $x);
def fib: if . < 2 then . else (. - 1 | fib) + (. - 2 | fib) end;

[range(40) | order] | tojson | fromjson | . as $orders
| (group_by(.client) | map({ key: .[0].client, value: total(.price) }) | from_entries),
	(sort_by(-.price) | .[2:6] | map(.id)),
	(map(select(.open) | .tags += ["open"] | del(.note)) | unique_by(.tags) | reverse),
	([paths] | length), (map(.tags) | flatten | unique | join("+") | split("+")),
	(.[3] | to_entries, keys, has("id"), with_entries(.value |= tostring), [tostream]),
	(.[0] * { extra: { a: 1 } } + .[1] | setpath(["extra", "b"]; 2) | delpaths([["id"]])),
	(min_by(.price).id, max_by(.price).id, (map(.id) - [1, 2] | add), contains([{ id: 3 }])),
	[foreach .[] as { id: $id, tags: [$first] } (0; . + $id; [., $first // "none"])][-2:],
	[limit(3; .. | numbers)], (first(.[] | select(.id > 5)) == $orders[6]),
	(try error({ code: 1 }) catch .code), (try (.[0].client | tonumber) catch .), [.[].id.x?],
	(.[5].client | ascii_upcase, explode, ltrimstr("cl"), .[1:3], @base64, @uri, indices("e"), . * 2),
	(map([.id, .client] | @csv) | .[0]), (8 | fib | sqrt | floor), (.[1:3] = [1] | length)
