#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A subject with a driver, as the kernel is: code that was configured out, and the tests of each line.
. cases/reports/support/made.sh

project driven
export BASE=HEAD
gate() { DWS_PROGRAM='make' "$tool" drive "${changed[@]}"; }
ran arm64
cp build/results/arm64/sources.sha256 build

# A row with + has a count, and one with ! must be found to be not built. The rest needs no code.
cat >"$scratch/table" <<'END'
+int plain(int x)
 {
 	int unused;
+	x++;
!	x = folded(x);
 	inlined(x);
 	if (x)
 		pr_debug("x");
+	x++;
 	if (IS_ENABLED(A)) {
!		call(x);
 
!		other(x,
 		      1);
 	}
+	if (x) {
 		empty(x);
 	}
 	if (IS_ENABLED(B)) {
 		empty(x);
 
 		empty(x);
+		x++;
 	}
 	if (IS_ENABLED(C))
!		call(x);
+	x++;
 	x = sum(x,
+		2);
!	return x;
 }
+int jumps(int x)
 {
 	if (!IS_ENABLED(A))
+		return 0;
!	after(x);
!	after(x);
+	x++;
 	empty(x);
+	if (x)
+		return 1;
 	empty(x);
 	if (x &&
+			x < 9)
+		goto out;
 	empty(x);
 	while (x)
+		continue;
 	empty(x);
 out:
+	return x;
 }
+int configured(int x)
 {
 #ifdef A
!	if (x)
!		pr_debug("a");
 #if B
!	TRACE(x);
 #else
!	TRACE(x);
 #endif
!	TRACE(x);
 #elif C
 	TRACE(x);
 #ifdef D
!	TRACE(x);
 #else
 #endif
+	x++;
 #if E
 #else
 #endif
 	TRACE(x);
 #else
!	TRACE(x);
 #endif
 	TRACE(x);
+	return x;
 }
!static int idle(int x,
 		int y)
!{ x++;
 	/* Nothing. */
!	return x; }
!void bare(
 	int x) {
 }
 int last_counted(void)
 {
+}
END
rows() { grep -n "^[$1]" "$scratch/table" | cut -d: -f1; }
cut -c2- "$scratch/table" >table.c
git diff --no-index --no-prefix --unified=0 /dev/null table.c >build/change.diff || true
# shellcheck disable=SC2046
counted arm64 table.c $(rows + | sed 's/$/=1/')
stored arm64 reach.json '"files":[]'
changed=(table.c)
succeeds gate
only '^table\.c:\K\d+(?=: not covered \(not built\))'
prints "$(rows !)"

# A file that no run built counts whole, even where it only lost lines. A line may have no verdict.
printf '%s\n' 'int f(int x)' '{' '	if (x)' '		x++;' '	x--;' '	x *= 2;' '	return x;' '}' >built.c
printf '%s\n' 'int table[] = {' '	/* None. */' '	1 };' >unbuilt.c
echo 'int data;' >data.c
printf '%s\n' 'diff --git built.c built.c' '--- built.c' '+++ built.c' '@@ -1,2 +1,0 @@' '-a' '-b' \
	'@@ -4 +3,2 @@ int f(int x)' '--- old' '+	if (x)' '+++ x;' '@@ -9,0 +5,3 @@' '+	x--;' '+	x *= 2;' '+	return x;' \
	'diff --git data.c data.c' '+++ data.c' '@@ -0,0 +1 @@' '+int data;' \
	'diff --git gone.c gone.c' '+++ gone.c' '@@ -5 +3,0 @@' \
	'diff --git unbuilt.c unbuilt.c' '+++ unbuilt.c' '@@ -1 +0,0 @@' '-a' '@@ -2,0 +2,2 @@' '+	/* None. */' >build/change.diff
printf '+\t1 };' >>build/change.diff
rm build/results/arm64/coverage.info
counted arm64 built.c f@1=1 1=1 3=1/1/0 4=1 6=0 7=1
stored arm64 reach.json "\"files\":[{\"path\":\"data.c\"},{\"path\":\"built.c\",\"lines\":[{\"line\":5,\"no_verdict\":true},
	{\"line\":1,\"no_verdict\":true},{\"line\":3,\"tests\":[$(joined '"t'{1..8}'"')]},{\"line\":4,\"tests\":[$(joined '"t'{1..9}'"')]}]}]"
changed=(built.c data.c gone.c unbuilt.c)
succeeds gate
as_expected driven.txt
complete
section change tests
output+=$'\n'$(cd $site/coverage/arm64 && grep -hE '^(<tr id|<p>|<p class="bad)' {built,gone,unbuilt}.c.gcov.html)
as_expected driven.html

# With no changed source there is nothing to measure, but the base still has to be usable.
changed=()
: >build/change.diff
judged 'changed lines' 'ok no executable line changed in the gated folders since HEAD (BASE); 1 changed file not gated' \
	'note: not gated by this run: Kconfig'
BASE=none judged 'changed lines'
BASE=mian judged base 'FAIL mian (BASE) names no commit; the nearest names are main and HEAD'

changed=(built.c)
rm build/results/arm64/reach.json
succeeds gate
says '^arm64: missing coverage data: .*reach\.json'
