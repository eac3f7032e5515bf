# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Tests a kernel's line coverage by the QEMU plugin, on a kernel of a few lines.

TRACE_LINES := $(O)/bin/trace-lines
$(TRACE_LINES): $(O)/harness/cases/trace/trace_lines.o $(filter-out %/main.o,$(HARNESS_OBJS)) | $(HARNESS)
	$(link_harness)
-include $(O)/harness/cases/trace/trace_lines.d

$(call add_tool_test,harness/trace@host,cases/trace/lines.sh,$(TRACE_LINES))

PACKAGES.kernel-selftest += jq
OTHER_SETTINGS += ACCURACY_ARCH
kernel-selftest: $(TRACE_LINES)
