# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The tests and the benchmark of `dwarfscope-harness profile`.
$(call use,cases/tools/oracle/oracle.mk)

ifndef COLLECTION

$(foreach part,architectures cache command counts processes rebuilt, \
	$(call add_tool_test,profile/exact-$(part)@host, \
		cases/profile/exact.sh $(part) $(HARNESS) $(DWARFSCOPE) $(CLANG), \
		$(HARNESS) $(DWARFSCOPE) $(ORACLE_QEMU)/packages))

PACKAGES.bench-profile += valgrind lua5.4 sqlite3 $(EXTRACT_PACKAGES)
DOWNLOADS.bench-profile += $(ORACLE_QEMU)/packages
INCLUDES.bench += bench-profile

.PHONY: bench-profile
## bench-profile: only the time and the misses of an exact profile, beside cachegrind
bench-profile: $(HARNESS)
	$(call need,valgrind,valgrind)
	$(Q)$(outside_make) cases/tools/bench/exact/race $(HARNESS)

endif
