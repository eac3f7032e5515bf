#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Real C, C++ and Rust programs, as text and on the page at the widths of a phone, a tablet and a desk.
#
# usage: page.sh DWARFSCOPE
. cases/profile/browser.sh

cp "$sources/pages.c" gone.c
gcc -O2 -g -o c gone.c
rm gone.c
g++ -O2 -g -o cc "$sources/pages.cc"
rustc -C opt-level=2 -g -o rs "$sources/pages.rs"
for program in c cc rs; do
	record -e page-faults:u -c 1 -o $program.data ./$program
	"$dwarfscope" report --object $program --format html $program.data >$program.html
done
record -e page-faults:u,minor-faults:u -c 1 -o both.data ./c
"$dwarfscope" report --object c --format html --baseline both.data both.data >both.html

succeeds "$dwarfscope" report -t Table c.data
says '^typedef Table$' ' 300 +struct connection \* +in table\.buckets\[\]$'
succeeds "$dwarfscope" report -t Order cc.data
says 'fills +class std::vector<exchange::fill>$' 'notes +class std::map<std::string, std::vector<exchange::fill>> '
never_says _M_
succeeds "$dwarfscope" report cc.data
says ' struct exchange::order<map<string, vector<fill>>>  +notes\.'
succeeds "$dwarfscope" report -t 'exchange::order<map<string, vector<fill>>>' cc.data
says '^typedef Order$'
succeeds "$dwarfscope" report --full-names cc.data
says 'struct exchange::order<std::map<std::__cxx11::basic_string<char, std::char_traits'
succeeds "$dwarfscope" report -t Body rs.data
says '100.00% .* tags +struct alloc::vec::Vec<u32'
never_says RawVec

output=$(cat c.html)
says '<code>struct connection</code><small>Connection</small>' \
	'<code>struct link</code>' '<code>struct table</code><small>Table</small>' \
	'No source: <code>/.*/gone.c</code> was not found'

for page in c cc rs both; do
	printf "<iframe src=$page.html height=900 width=%d></iframe>\n" 390 820 1280
done >frames.html
echo "<script src='file://$sources/geometry.js'></script>" >>frames.html
probe frames.html --allow-file-access-from-files
for width in 390 820 1280; do
	says "c.html $width faults=\[\] keys=\[open 19.0%; dirty 25.0%; pinned 5.0%; value.parts 10.0%; name 6.0%; name 4.0%; bins 31.0% somewhere in lines 2-2050\]" \
		"c.html $width .* gaps=\[1 line without samples; 2047 lines of bins, which a variable index may reach\]" \
		"cc.html $width faults=\[\] keys=\[symbol 33.3%; fills 33.3%; notes 33.3%\] .* rows=3" \
		"rs.html $width faults=\[\] keys=\[\(tag\) 100.0%\] .* hottest=\[\(tag\)\]" \
		"both.html $width faults=\[\] keys=\[open 19.0% / 19.0%;"
done
