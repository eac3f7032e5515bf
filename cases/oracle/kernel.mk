# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# PROGRAMS=kernel: the oracle on a running kernel, which is the one that `make bench` measures.
# cases/tools/oracle/oracle.mk includes this.
$(call use,cases/tools/bench/bench.mk)

ORACLE_KERNEL_ARCHES := arm64 x86_64
KERNEL_FACTS := $(O)/bin/kernel-facts
traces.kernel = $(O)/score/$(1)/kernel.traces

ifneq ($(filter kernel,$(subst $(comma), ,$(PROGRAMS))),)
ifneq ($(filter-out $(ORACLE_KERNEL_ARCHES),$(ARCHES)),)
$(error PROGRAMS=kernel: choose ARCH from $(ORACLE_KERNEL_ARCHES))
endif
PACKAGES.score += cpio xz-utils
DOWNLOADS.score += $(foreach a,$(ARCHES),$(call bench_path,vmlinux-$(a)))
endif

$(O)/obj/cases/tools/slabs/facts.o: private EXTRA_FLAGS = $(shell pkg-config --cflags glib-2.0)
$(KERNEL_FACTS): $(call objects,cases/tools/slabs/facts.c \
		$(addprefix cases/tools/oracle/,binary.c catalog.c layout.c reader.c))
	$(call link,-ldw -lelf $(shell pkg-config --libs glib-2.0))

define kernel_trace
$(call traces.kernel,$(1)): $(call bench_path,vmlinux-$(1)) $($(1).ready) $(PLUGIN) \
		$(addprefix cases/tools/slabs/,run work.c) | $(KERNEL_FACTS)
	$$(call need,cpio,cpio)
	$$(call need,$($(1).qemu),$($(1).qemu_package))
	$$(call say,TRACE,$(1) kernel)
	@mkdir -p $$(@D) && rm -f $$@
	$(Q)GCC='$($(1).gcc)' OBJCOPY=$($(1).cross)objcopy QEMU=$($(1).qemu) MACHINE='$($(1).machine)' \
		CPU=$($(1).cpu) CONSOLE=$($(1).console) cases/tools/slabs/run $(CACHE)/oracle/kernel-1 \
		$(1) $$< $(PLUGIN) $(KERNEL_FACTS) >$$(@:s=)
	@echo $$(@:s=) $$(into_target)
endef
$(foreach a,$(filter $(ORACLE_KERNEL_ARCHES),$(ALL_ARCHES)),$(eval $(call kernel_trace,$(a))))
