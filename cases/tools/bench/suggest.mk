# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# `make bench-suggest`: suggested layouts in real programs, beside those of pahole.
$(call use,cases/tools/oracle/oracle.mk)

ifndef COLLECTION

PACKAGES.bench-suggest += dwarves g++ mmdebstrap dpkg-dev tcl
DOWNLOADS.bench-suggest += $(HEAP_SOURCES)/packages

.PHONY: bench-suggest
## bench-suggest [ONLY='lua jq sqlite leveldb'] [ROUNDS=21]: misses and time with a suggested layout, beside pahole's
bench-suggest: $(DWARFSCOPE) $(HARNESS) $(HEAP_SOURCES)/packages
	$(call need,pahole,dwarves)
	$(Q)cases/tools/bench/suggest/run $(DWARFSCOPE) $(HARNESS) $(HEAP_SOURCES) $(O)/bench/suggest \
		$(or $(ROUNDS),21) $(or $(ONLY),lua jq sqlite leveldb)

endif
