# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
FUZZ_SOURCES.case := $(addprefix harness/guest/,expectation.c manifest.c testlist.c) \
	$(addprefix harness/host/,casebuild/case.c casebuild/variant.c run/plan.c run/system.c) \
	reports/edited.c
FUZZ_LIBRARIES.case := glib-2.0
FUZZ_OPTIONS.case := -max_len=1024
