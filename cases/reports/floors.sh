#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The coverage floors: holding them, raising them, and mistakes in their file.
. cases/reports/support/toy.sh

floors=reports/coverage.floors
run_all
# arm64 runs 5 of its 8 lines and 1 of 4 branches; merged, 9 of 10 and 3 of 4.
printf '\357\273\277version  1 \r\n\r\n  merged 90%% 75\r\narm64\t62.5 25.0 # \351\r\nx86_64 0 0' >$floors
succeeds harness gate
has '62.5% of lines (floor 62.5%), 25.0% of branches (floor 25.0%)'

# edited SED-SCRIPT MESSAGE
edited() {
	sed -i.good "$1" $floors
	fails harness gate
	has "$2"
	mv $floors.good $floors
}
edited 's/62.5/62.6/' '62.5% of lines (UNDER the floor of 62.6%)'
edited 's/25.0/25.1/' '25.0% of branches (UNDER the floor of 25.1%)'
edited 's/90%/91%/' 'FAILED on merged coverage'
edited '/x86_64/d' 'has no floor for it'
edited 's/62.5/62,5/' "$floors:4: a floor is a percentage"
edited 's/ 75//' "$floors:3: expected a name"
edited 's/x86_64/arm64/' "$floors:5: a second floor for arm64"
edited '1s/1/2/' "$floors:1: its format is version 2, and this tree reads version 1"
edited 1d "$floors:2: expected 'version 1'"
edited 's/62.5/62\xb75/' "$floors:4: a floor is a percentage"
edited 's/ 75/ 7\x005/' "$floors:3: a NUL byte"
edited 's/# /#\r/' "$floors:4: a carriage return inside the line"

# Raising adds what is missing, keeps comments, and lowers nothing.
printf 'version 1\nmerged 95 0\narm64 10 10 # Kept.\n' >$floors
succeeds harness floors
succeeds tr -s ' ' <$floors
has $'merged 95.0% 74.5%\narm64 62.0% 24.5% # Kept.\nx86_64 74.5% 49.5%'

# A folder's own floor is over all runs, so it applies only where they are all judged.
cp $floors dwarfscope.conf "$scratch"
sed -i '/^merged_floor/a folder_floors = lib arch/x86/' dwarfscope.conf
run_all
fails harness gate
has 'lib/ coverage and arch/x86/ coverage.'
succeeds harness gate ARCH=arm64
succeeds harness floors
has 'lib/: lines 0.0% -> 82.8%, branches 0.0% -> 74.5%'
has 'arch/x86/: lines 0.0% -> 99.5%'
edited 's/82.8/83.4/' '83.3% of lines (UNDER the floor of 83.4%)'
sed -i '/^folder_floors/s/$/ lbi/' dwarfscope.conf
run_all
fails harness gate
says '^  FAIL +lbi/ coverage +folder_floors names it, but it has no gated line$'
mv "$scratch/coverage.floors" $floors && mv "$scratch/dwarfscope.conf" .

# An optional run on the host is no part of "all runs".
printf '[run quick]\nobjects = none\noptional = yes\n' >>dwarfscope.conf
run_all
fails harness gate ARCH='all host tools'
has 'Gating everything'
has 'FAILED on merged coverage'
succeeds harness ci-matrix
lacks quick

# A file that nothing builds lowers the figures.
sed -i 's/95.0/90/' $floors
succeeds harness gate
mkdir lib/new && unused lost >lib/new/lost.c
fails harness floors
has 'stale results'
has 'floors are raised only by complete, fresh results'
run arm64 a positive
fails harness gate ARCH=arm64
has '50.0% of lines (UNDER'
