#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# What goes into the history, and the axes and the flaky tests that the dashboard draws from it.
. cases/reports/support/made.sh

project trends
mkdir build
history=build/history.jsonl

# drawn FIGURES...: reads the trends of a history with these figures of one run, a commit each.
drawn() {
	local figures count=0

	for figures; do
		echo "{\"version\":1,\"commit\":\"c$((++count))\",\"runs\":{\"arm64\":{$figures}}}"
	done >$history
	succeeds harness dashboard
	section trends runs
}

# axis LABELS FIGURES...: the labels of all charts' vertical axes, each from the bottom. The
# charts come in the order of lines, passed, failed and expected.
axis() {
	drawn "${@:2}"
	only '^<path.*"end">\K[^<]*'
	output=${output//$'\n'/ }
	is "$1"
}
axis '50% 50.1% 50.2% 7 8 9 0 1 2' '"lines":2,"lines_hit":1,"passed":7,"failed":0,"expected":0'
axis '99.8% 99.9% 100% 1 2 3' '"lines":2,"lines_hit":2,"expected":1'
axis '94% 97% 100% 3 6 9 10 20 30' '"lines":100,"lines_hit":'{'95,"passed":3,"failed":15','100,"passed":8,"failed":25'}
axis '0% 50% 100% 90 110 130 1000 1500 2000' \
	'"lines":100,"lines_hit":'{'0,"passed":130,"failed":1005','100,"passed":95,"failed":1998'}
axis '' '"lines":0,"lines_hit":0,"passed":"many"'

# A record names a flaky test only if some attempts failed and some did not.
drawn '"flaky":[{"name":"t","attempts":2,"failures":'{-1,0,1,2,3}'}]'
only '\d+ of \d+ attempts|\d+ times?'
prints '1 time' '1 of 2 attempts'

# A verdict on nothing is not recorded.
: >$history
succeeds harness dashboard
section trends runs
prints '<h2 id="trends">Trends</h2>' '<p class="note">The history file is empty.</p>'
succeeds test ! -s $history

# A record starts its own line. It is left out only if it repeats the last one.
measured arm64
record="\"runs\":{\"arm64\":{\"lines\":1,\"lines_hit\":1,\"branches\":0,\"branches_hit\":0,\"passed\":1,"
printf '{' >$history
succeeds harness dashboard
has "$history:1: skipped: not a history record of version 1"
printf '\n{"version":1}\n{"version":2,"runs":{}}\n' >>$history
sed -i 's/"time":"[^"]*"/"time":"2001-01-01T00:00:00Z"/' $history
succeeds harness dashboard
only '\d+(?=: skipped)'
prints 1 4 5
succeeds grep -nF "$record" $history
only '^\d+|"time":".{4}'
prints 2 '"time":"2001'

mkdir build/folder
fails harness dashboard HISTORY=build/folder
has 'build/folder: Is a directory'
fails harness dashboard HISTORY=build/folder HISTORY_APPEND=0
has 'Is a directory'
