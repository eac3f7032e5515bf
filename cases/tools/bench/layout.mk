# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# `make bench-layout`: comparing the structs of two builds, beside pahole and codiff.
$(call use,cases/tools/bench/bench.mk)

ifndef COLLECTION

# One program for two machines has the same units, and many structs that differ.
LAYOUT_PAIRS := $(foreach name,python-x86_64 python-i386 vmlinux-x86_64 vmlinux-arm64,$(call bench_path,$(name)))

PACKAGES.bench += pahole
PACKAGES.bench-layout = $(PACKAGES.bench)
DOWNLOADS.bench-layout += $(if $(PAIRS),,$(LAYOUT_PAIRS))

.PHONY: bench-layout
## bench-layout [PAIRS='old new ...']: only the speed of layout, beside pahole and codiff
bench-layout: $(DWARFSCOPE) $(if $(PAIRS),,$(LAYOUT_PAIRS))
	$(call need,codiff,pahole)
	$(Q)cases/tools/bench/layout $(DWARFSCOPE) $(or $(PAIRS),$(LAYOUT_PAIRS))

endif
