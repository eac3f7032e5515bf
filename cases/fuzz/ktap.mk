# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
FUZZ_SOURCES.ktap := harness/guest/testlist.c \
	$(addprefix harness/host/run/,follow.c ktap.c plan.c record.c run.c summary.c system.c)
FUZZ_LIBRARIES.ktap := glib-2.0 json-c
FUZZ_OPTIONS.ktap := -max_len=2048
