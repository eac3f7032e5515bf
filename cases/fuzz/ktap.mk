# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
FUZZ_SOURCES.ktap := $(addprefix harness/guest/,splat.c tap.c testlist.c) harness/settings.c reports/comparison.c \
	$(patsubst %,harness/run/%.c,assertion compare expected findings follow judge ktap plan progress \
		record summary) \
	$(patsubst %,harness/support/%.c,command edited files json system text)
FUZZ_LIBRARIES.ktap := gio-2.0 json-c
FUZZ_OPTIONS.ktap := -max_len=2048
