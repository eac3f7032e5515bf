<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="dwarfscope">
  <testsuite name="gate" tests="16" failures="9" errors="0" skipped="1" time="0.000">
    <testcase classname="gate" name="results" time="0.000"></testcase>
    <testcase classname="gate" name="tests" time="0.000"><failure type="failure" message="8 passed, 4 failed, 2 skipped, 1 failed as expected">tools: the build failed
note: their subtests: 4 passed, 1 failed, 2 skipped, 1 failed as expected
</failure></testcase>
    <testcase classname="gate" name="arm64 patch" time="0.000"><failure type="failure" message="fixed 1, broke 1 and left 4 unchanged, 1 of them still failing, since COMMIT"></failure></testcase>
    <testcase classname="gate" name="x86_64 patch" time="0.000"></testcase>
    <testcase classname="gate" name="struct layouts" time="0.000"></testcase>
    <testcase classname="gate" name="merged coverage" time="0.000"><failure type="failure" message="72.7% of lines (floor 60.0%), 75.0% of branches (UNDER the floor of 75.1%)"></failure></testcase>
    <testcase classname="gate" name="arm64 coverage" time="0.000"></testcase>
    <testcase classname="gate" name="x86_64 coverage" time="0.000"><failure type="failure" message="60.0% of lines (UNDER the floor of 70.5%), 50.0% of branches (floor 40.0%)"></failure></testcase>
    <testcase classname="gate" name="util/ coverage" time="0.000"></testcase>
    <testcase classname="gate" name="arm64 accuracy" time="0.000"><failure type="failure" message="85.00% exact, 1.25% wrong, of 400 instructions">python: 90 exact of 100 is under the floor of 100
</failure></testcase>
    <testcase classname="gate" name="x86_64 accuracy" time="0.000"><failure type="failure" message="the scorecard, score.json, is missing"></failure></testcase>
    <testcase classname="gate" name="skips" time="0.000"><failure type="failure" message="1 not accepted">unit/big skips with &apos;no memory&apos; on x86_64
note: to accept one, end a commit&apos;s message with `Gate-accept: unit/big: REASON`
note: a skip that is to stay needs a line `RUN TEST REASON` in reports/allowed.skips
</failure></testcase>
    <testcase classname="gate" name="lost tests" time="0.000"><failure type="failure" message="1 not accepted">regs/gone@gcc no longer runs on arm64 and arm64+next
note: to accept one, end a commit&apos;s message with `Gate-accept: regs/gone: REASON`
</failure></testcase>
    <testcase classname="gate" name="lowered floors" time="0.000"></testcase>
    <testcase classname="gate" name="changed lines" time="0.000"><failure type="failure" message="1 of 5 covered, 20.0% (UNDER the floor of 90.0%), since HEAD (BASE)">lib/new.c:1: not covered in unbuilt(): int unbuilt(int x)
lib/new.c:3: not covered in unbuilt(): return x + 1;
lib/walk.c:10: not covered in walk(): sum++;
lib/walk.c:13: not covered in walk(): return 0;
</failure></testcase>
    <testcase classname="gate" name="mutants" time="0.000"><skipped message="1 of 4 killed, 25.0%, in the changed lines on arm64; 1 more did not build"/></testcase>
  </testsuite>
  <testsuite name="arm64" tests="10" failures="4" errors="0" skipped="2" time="1.750">
    <properties><property name="expected" value="1"/></properties>
    <testcase classname="arm64" name="always" time="0.000"><failure type="failure" message="last">first
last

make repro CASE=always
</failure></testcase>
    <testcase classname="arm64" name="racy" time="0.000"><failure type="flaky" message="alone">alone
make repro CASE=racy
</failure></testcase>
    <testcase classname="arm64" name="regs/read@clang" time="0.500"><failure type="failure" message="a &lt; b failed">one
two

make repro CASE=regs/read@clang
</failure></testcase>
    <testcase classname="arm64" name="regs/read@gcc" time="1.250"></testcase>
    <testcase classname="arm64" name="types/known@gcc" time="0.000"><skipped type="xfail" message="failed as expected: XFAIL 1 point"/></testcase>
    <testcase classname="arm64" name="types/racy@gcc" time="0.000"><failure type="flaky" message="exit status 1">
make repro CASE=types/racy@gcc
</failure></testcase>
    <testcase classname="arm64" name="unit/big" time="0.000"><skipped message="too slow"/></testcase>
    <testcase classname="arm64" name="unit/noted" time="0.000"></testcase>
    <testcase classname="arm64" name="unit/partly" time="0.000"></testcase>
    <testcase classname="arm64" name="unit/whole" time="0.000"></testcase>
  </testsuite>
  <testsuite name="arm64 subtests" tests="8" failures="1" errors="0" skipped="3" time="0.000">
    <properties><property name="expected" value="1"/></properties>
    <testcase classname="arm64 regs/read@clang" name="sp" time="0.000"><skipped message="skipped"/></testcase>
    <testcase classname="arm64 regs/read@clang" name="pc" time="0.000"><failure type="failure" message="in regs/read@clang: a &lt; b failed">make repro CASE=regs/read@clang</failure></testcase>
    <testcase classname="arm64 regs/read@clang" name="fp" time="0.000"></testcase>
    <testcase classname="arm64 types/known@gcc" name="old" time="0.000"><skipped type="xfail" message="failed as expected: in types/known@gcc: XFAIL 1 point"/></testcase>
    <testcase classname="arm64 types/known@gcc" name="new" time="0.000"></testcase>
    <testcase classname="arm64 unit/partly" name="a" time="0.000"></testcase>
    <testcase classname="arm64 unit/partly" name="b" time="0.000"><skipped message="skipped"/></testcase>
    <testcase classname="arm64 unit/whole" name="a" time="0.000"></testcase>
  </testsuite>
  <testsuite name="arm64+next" tests="1" failures="0" errors="0" skipped="0" time="0.000">
    <testcase classname="arm64+next" name="regs/read@gcc" time="0.000"></testcase>
  </testsuite>
  <testsuite name="x86_64" tests="3" failures="0" errors="0" skipped="1" time="0.000">
    <testcase classname="x86_64" name="regs/read@clang" time="0.000"></testcase>
    <testcase classname="x86_64" name="regs/read@gcc" time="0.000"></testcase>
    <testcase classname="x86_64" name="unit/big" time="0.000"><skipped message="no memory"/></testcase>
  </testsuite>
  <testsuite name="host" tests="1" failures="0" errors="0" skipped="0" time="0.000">
    <testcase classname="host" name="unit/whole" time="0.000"></testcase>
  </testsuite>
  <testsuite name="tools" tests="0" failures="0" errors="0" skipped="0" time="0.000">
  </testsuite>
</testsuites>
