#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The functions, statements and blocks that are found in a C file from its text alone.
. cases/reports/support/made.sh

# Each row has a line's number, its function, the end of the statement that starts on it, the line
# that controls it, and its text. The last row stands for the end of the file.
cat >"$scratch/table" <<'END'
 1 -      0  0|int a = f(1); /* int no(void) { }
 2 -      0  0|*/ struct s { int (*g)(void); };
 3 tiny   0  0|int tiny(void) { return 1; }
 4 -      0  0|static int
 5 large  0  0|large(int x,
 6 large  0  0|      int y)
 7 large  0  0|  { x--;
 8 large  0  0|	int unset, *also;
 9 large  9  0|	int set = 1;
10 large  0  0|	static int once = 2;
11 large  0  0|
12 large 13  0|	if (f(x)
13 large  0 12|			&& (y))
14 large 16 12|		x = y +
15 large  0  0|
16 large  0 14|			set;
17 large  0  0|	else
18 large 18 17|		puts("(;"); // (
19 large 21  0|	for (x = 0;
20 large  0 19|			x < y;
21 large  0 19|			x++) {
22 large  0  0|#ifdef A
23 large  0 19|		switch_on:
24 large 24 19|		switch (x) {
25 large  0 19|		case 1:
26 large 26 25|			y++;
27 large  0  0| again:
28 large 28 25|			goto again;
29 large  0 19|		}
30 large  0  0|#endif
31 large  0  0|	}
32 large 32  0|  y--;
33 large 33 32|	x--;
34 large 35 32|	return x +
35 large  0 34|		y }
36 -      0  0|int b = 2;
37 -      0  0|
END
cut -d'|' -f2- "$scratch/table" | sed '$d' | tee entry.S >table.c
succeeds "$tool" outline table.c
prints "$(cut -d'|' -f1 "$scratch/table" | tr -s ' ' | sed 's/^ //')"

# Assembly has no functions, whatever its macros look like.
succeeds "$tool" outline entry.S
prints {1..37}' - 0 0'

printf 'int f(void)\0{\n\treturn 0;\0}' >nul.c
succeeds "$tool" outline nul.c
prints '1 f 0 0' '2 f 2 0'
fails "$tool" outline absent.c
has 'cannot read absent.c'
