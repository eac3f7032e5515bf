# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# `make bench-oops`: decoding a splat, beside the kernel's decode_stacktrace.sh.
$(call use,cases/tools/bench/bench.mk)

ifndef COLLECTION

OOPS_SCRIPT := $(CACHE)/bench-1/decode-stacktrace/decode_stacktrace.sh
OOPS_DOWNLOADS := $(if $(VMLINUX),,$(call bench_path,vmlinux-x86_64)) $(if $(KSRC),,$(OOPS_SCRIPT))

PACKAGES.bench-oops = $(PACKAGES.bench)
DOWNLOADS.bench += $(OOPS_DOWNLOADS)
DOWNLOADS.bench-oops += $(OOPS_DOWNLOADS)

$(OOPS_SCRIPT):
	$(call say,FETCH,$(@F))
	$(Q)scripts/cached $(@D) cases/tools/bench/oops fetch

.PHONY: bench-oops
## bench-oops [VMLINUX=file] [LOG=file] [KSRC=tree]: only the speed of oops, beside decode_stacktrace.sh
bench-oops: $(DWARFSCOPE) $(OOPS_DOWNLOADS)
	$(Q)CROSS_COMPILE=$(or $(CROSS_COMPILE),$(if $(VMLINUX),,$(x86_64.cross))) \
		cases/tools/bench/oops $(DWARFSCOPE) \
		$(call quote,$(if $(KSRC),$(KSRC)/scripts/decode_stacktrace.sh,$(OOPS_SCRIPT))) \
		$(call quote,$(or $(VMLINUX),$(call bench_path,vmlinux-x86_64))) \
		$(if $(LOG),$(call quote,$(LOG)))

endif
