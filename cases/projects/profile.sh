#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# PROFILE=1 counts a guest's tests, their libraries and the kernel.
dwarfscope=$(realpath "${O-}/bin/dwarfscope")
. cases/harness/support/project.sh

export PERF_BUILDID_DIR=$PWD/../binaries
cp "$source_root/cases/profile/counted.c" .
# shellcheck disable=SC2016 # The build's shell expands it.
subject 'build = $CC -O2 -g -o first.t counted.c && $CC -O2 -g -DROUNDS=100 -o second.t counted.c' \
	'tests = *.t' 'arches = arm64'
commit

succeeds harness run PROFILE=1 D1=16K,4,64 BASE=none
says 'results/arm64/perf.data: [0-9]+ accesses, [0-9]+ simulated misses \(D1=16384,4,64\)'
recording=build/results/arm64/perf.data
succeeds "$dwarfscope" report --no-cache --event accesses --sort dso,typeoff $recording
says ' 3000 .*first.t +struct account +read ' ' 300 .*second.t +struct account +read '
succeeds "$dwarfscope" report --event accesses --sort dso,sym --top 0 $recording
says 'libc.so.6 ' 'kernel.kallsyms\] +(do_exit|load_elf_binary)$'
never_says ' (start_kernel|s_show)$'
