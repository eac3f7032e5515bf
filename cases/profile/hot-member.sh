#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# From a real `perf record` to the known hot member, in text and on the page in headless Chromium.
#
# usage: hot-member.sh DWARFSCOPE
. cases/profile/browser.sh

gcc -O2 -g -o orders "$sources/orders.c"
record -e cpu-clock:u -F 10000 -o 'vector<int>.data' ./orders
succeeds "$dwarfscope" report --top 1 'vector<int>.data'
says 'struct order +quantity' 'Shifted to the preceding access'

# The first write to each of the pool's pages faults, at exactly its own instruction.
record -e page-faults:u -c 1 -d -o faults.data ./orders
succeeds "$dwarfscope" report --top 1 faults.data
says 'struct order +id'
never_says Shifted

"$dwarfscope" report --format html 'vector<int>.data' >page.html

# The page forbids scripts. A copy allows the probe.
grep -v Content-Security-Policy page.html >probe.html
echo "<script src='file://$sources/probe.js'></script>" >>probe.html
for width in 1280 500; do
	probe probe.html --window-size="$width,900"
	says 'title=\[Data types in vector&lt;int&gt;.data\] first=\[struct order\]'
	says 'hottest=\[quantity\] lines=true open=\[long quantity = '
	says 'clicked=true markup=0 fits=true'
done
