#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The rows of a source's page: counts, characters and links. Also the lines that one guest alone ran.
. cases/reports/support/made.sh

project listing
# The characters on both sides of the two ranges that override the direction of text.
printf '%b\n' '\xe2\x80\xa9 \xe2\x80\xaa \xe2\x80\xae \xe2\x80\xaf' '\xe2\x81\xa5 \xe2\x81\xa6 \xe2\x81\xa9 \xe2\x81\xaa' \
	'a\rb\r' '\xc2\x85\xff\xc3x\x01' '<&\t>' >odd.c
ran arm64
counted arm64 odd.c 1=99999 2=100000 3=9999999 4=10000000 5=18446744073709551615
counted arm64 gaps.c 1=0 3=0 4=1/1/1 5=0 6=10/10/0 8=0
succeeds harness dashboard

reading $site/coverage/arm64/odd.c.gcov.html
only '^<tr id.*?<td>\K.*(?=</tr>)'
prints $'99999<td><td>\xe2\x80\xa9 � � \xe2\x80\xaf' $'100k<td><td>\xe2\x81\xa5 � � \xe2\x81\xaa' '9999k<td><td>a�b' \
	'10M<td><td>���x�' $'18E<td><td>&lt;&amp;\t>'

reading $site/coverage/arm64/gaps.c.gcov.html
only '^<tr id="\K.*(?=</tr>)|#L\d+">first'
prints '#L1">first' 'L1" class="miss"><th>1<td>✗ 0<td><td><a href="#L5">next missed</a>' 'L2"><th>2<td><td><td>' \
	'L3" class="miss"><th>3<td>✗ 0<td><td>' 'L4" class="hit"><th>4<td>1<td>2/2<td>' \
	'L5" class="miss"><th>5<td>✗ 0<td><td><a href="#L8">next missed</a>' 'L6" class="part"><th>6<td>10<td>1/2<td>' \
	'L7"><th>7<td><td><td>' 'L8" class="miss"><th>8<td>✗ 0<td><td>'

# A stretch goes on over lines without code, and ends at one that another guest ran, or that none did.
ran x86_64
counted x86_64 odd.c 3=1
counted x86_64 gaps.c 5=0
succeeds harness dashboard
section unique trends
only '<b>.*</span>|(?<=>)[\d–]+(?=</a>)|None on.*\.'
prints '<b>arm64</b> <span class="note">6 lines</span>' 4 6 1–2 4–5 'None on x86_64.'

# The host's branches count beside a guest's where they are as many, or where it alone ran the line.
project merged '[run host]' 'objects = none'
ran arm64
ran host
counted arm64 a.c 1=1/1/0 2=1/1/0 3=0/-/- 4=0/-/-
counted host a.c 1=1/0/1 2=1/1/1/1 3=1/0/0/1 4=0/-/-/- 5=0/-
succeeds harness dashboard
reading $site/coverage/merged/a.c.gcov.html
only '<td>\K\d+/\d+'
prints 2/2 1/2 1/3 0/2 0/1

# Markdown's code spans outlast any backticks in them.
# shellcheck disable=SC2016
measured arm64 "$(result a fail '"reason":"x `` y ` z","repro":""')" '"errors":["two\nlines"]'
succeeds harness dashboard
reading $site/summary.md
# shellcheck disable=SC2016
has $'- `a` on arm64: ``` x `` y ` z ```\n  - `  `\n'
has $'    arm64: two\n    lines'

# A page that cannot be written fails the goal, but the others are written.
counted arm64 "$(printf 'long%.0s' {1..63}).c" 1=1
fails harness dashboard
says 'longlong\.c\.gcov\.html'
succeeds ls $site/{index.html,coverage/merged/a.c.gcov.html}
