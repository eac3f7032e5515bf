# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# `make bench`: share, time and memory on real programs, beside perf.
$(call use,cases/tools/peer/peer.mk)

ifndef COLLECTION

# The last release, which is the peer where no other tool does the same work.
BENCH_RELEASE := 3537320
BENCH_NAMES := python-x86_64 python-i386 python-arm64 python-arm python-riscv64 python-ppc64le \
	python-s390x vmlinux-x86_64 vmlinux-arm64 vmlinux-riscv64 vmlinux-ppc64le vmlinux-s390x \
	ceph-x86_64
BENCH ?= $(filter python-%,$(BENCH_NAMES)) vmlinux-x86_64 vmlinux-arm64
# A word of BENCH is one of those names, or the path of an ELF file.
bench_path = $(if $(filter $(1),$(BENCH_NAMES)),$(CACHE)/bench-1/$(1)/$(firstword $(subst -, ,$(1))),$(1))
BENCH_DOWNLOADS := $(foreach name,$(filter $(BENCH_NAMES),$(BENCH)),$(call bench_path,$(name)))
BENCH_PERF = $(filter-out none,$(or $(PERF),$(PEER_PERF)))
BENCH_OPERANDS := $(CACHE)/bench-1/operands
BENCH_TOOL := $(O)/bin/bench
BENCH_OBJS := $(call objects,$(sort $(wildcard cases/tools/bench/*.c)))
BENCH_TIMER := $(call objects,cases/tools/bench/timed.c)

PACKAGES.bench += elfutils $(EXTRACT_PACKAGES) pkgconf libglib2.0-dev libjson-c-dev xz-utils \
	$(foreach a,$(ALL_ARCHES),$(call cross_package,$(a),binutils))
DOWNLOADS.bench += $(BENCH_DOWNLOADS)

$(foreach name,$(BENCH_NAMES),$(call bench_path,$(name))):
	$(call need,eu-unstrip,elfutils)
	$(call say,FETCH,$(notdir $(@D)))
	$(Q)scripts/cached $(@D) scripts/bench-fetch $(@F) $($(lastword $(subst -, ,$(@D))).debian)

$(BENCH_OBJS): private EXTRA_FLAGS = $(shell pkg-config --cflags glib-2.0 json-c)
$(BENCH_OBJS): | harness-libraries
$(BENCH_TOOL): $(BENCH_OBJS) $(STATIC_LIB)
	$(call link,$(shell pkg-config --libs glib-2.0 json-c) $(DWS_LIBS))

$(call add_tool_test,bench/counts@host, \
	cases/bench/counts.sh $(BENCH_TOOL) $(x86_64.cross) $(arm64.cross) $(ppc64le.cross) \
	$(arm.cross),$(BENCH_TOOL))

BENCH_OPTIONS = --dwarfscope $(DWARFSCOPE) \
	$(foreach a,$(ALL_ARCHES),--objdump $(a)=$($(a).cross)objdump)

.PHONY: bench bench-peer
bench-peer:
	$(if $(BENCH_PERF),$(Q)$(MAKE) -s $(ASKPERF) $(if $(PERF),,$(PEER_PERF)))

## bench [BENCH=files] [PERF=none]: typed share, time and memory on real programs, beside perf
bench: $(BENCH_TOOL) $(DWARFSCOPE) $(BENCH_DOWNLOADS) bench-peer
	$(Q)$(BENCH_TOOL) $(BENCH_OPTIONS) --cache $(BENCH_OPERANDS) \
		$(if $(BENCH_PERF),--askperf $(ASKPERF) --perf $(BENCH_PERF) $(PERF_SECONDS:%=--perf-seconds %)) \
		$(foreach name,$(BENCH),$(call bench_path,$(name)))
	$(if $(filter file,$(origin BENCH)),$(Q)echo && $(MAKE) -s bench-speed)
	$(if $(filter file,$(origin BENCH)),$(Q)echo && $(MAKE) -s bench-stacks)
	$(if $(and $(BENCH_PERF),$(filter file,$(origin BENCH))),$(Q)echo && $(MAKE) -s bench-report)
	$(if $(filter file,$(origin BENCH)),$(Q)echo && $(MAKE) -s bench-oops)
	$(if $(filter file,$(origin BENCH)),$(Q)echo && $(MAKE) -s bench-profile)
	$(if $(filter file,$(origin BENCH)),$(Q)$(MAKE) -s bench-layout)
	$(if $(filter file,$(origin BENCH)),$(Q)echo && $(MAKE) -s bench-harness)

VNG := $(CACHE)/vng-1
PACKAGES.bench-harness += python3 file lcov libjson-xs-perl diff-cover cpio $(x86_64.packages) $(arm64.packages)
INCLUDES.bench-harness += check
INCLUDES.bench += bench-harness

$(VNG)/packages:
	$(call say,FETCH,virtme-ng)
	$(Q)scripts/cached $(@D) cases/tools/bench/vng fetch

.PHONY: bench-harness
## bench-harness: only the time of check and bisect at HEAD, beside the last release and virtme-ng
bench-harness: $(HARNESS) $(VNG)/packages
	$(Q)$(outside_make) cases/tools/bench/harness $(O)/bench/harness $(HARNESS) cases/tools/bench/vng \
		$(CACHE) $(BENCH_RELEASE)

endif
