# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The programs whose heaps the oracle judges. cases/tools/oracle/oracle.mk includes this.

HEAP_PROGRAMS := sqlite jq lua leveldb containers rust
HEAP_SOURCES := $(CACHE)/oracle/heap-sources-1
heap_libcxx = $(CACHE)/oracle/libcxx-1-$(1)
# Debian's rustc is the one that has floors.
RUSTC ?= $(firstword $(wildcard /usr/bin/rustc) rustc)

# $(call heap_variants,ARCH,NAME). rustc has only the host's standard library, and Debian 12 has no
# libc++ for riscv64.
heap_variants = $(if $(filter rust,$(2)),$(if $(filter $(HOST_MACHINE),$(1)),rustc-O2),gcc-O2 clang-O2 \
	$(if $(and $(filter containers known,$(2)),$(filter bookworm,$($(1).suite))),clang-O2-libcxx))
heap_traces = $(patsubst %,$(O)/score/$(1)/heaps/$(2)@%.traces,$(call heap_variants,$(1),$(2)))
$(foreach name,$(HEAP_PROGRAMS),$(eval traces.$(name) = $$(call heap_traces,$$(1),$(name))))
traces.heaps = $(foreach name,$(HEAP_PROGRAMS),$(call heap_traces,$(1),$(name)))

HEAP_ARCHES = $(if $(filter heaps $(HEAP_PROGRAMS),$(subst $(comma), ,$(PROGRAMS))),$(SETUP_ARCHES), \
	$(filter x86_64,$(SETUP_ARCHES)))
PACKAGES.score += $(if $(strip $(HEAP_ARCHES)),dpkg-dev rustc tcl)
DOWNLOADS.score += $(foreach a,$(HEAP_ARCHES),$(HEAP_SOURCES)/packages \
	$(if $(filter %-libcxx,$(call heap_variants,$(a),containers)),$(call heap_libcxx,$(a))/packages))

$(HEAP_SOURCES)/packages:
	$(call need,mmdebstrap,mmdebstrap)
	$(call need,dpkg-source,dpkg-dev)
	$(call need,tclsh,tcl)
	$(call say,FETCH,the sources of the heap programs)
	$(Q)scripts/cached $(@D) cases/tools/heaps/fetch sources

# $(call heap_rule,ARCH,NAME,VARIANT,COMPILER)
define heap_rule
$(O)/score/$(1)/heaps/$(2)@$(3).traces: $(HEAP_SOURCES)/packages $($(1).ready) $(TRACER) \
		$(if $(filter %-libcxx,$(3)),$(call heap_libcxx,$(1))/packages) \
		$(addprefix cases/tools/heaps/,announce.c build run) \
		$(filter-out %/labels,$(wildcard cases/tools/heaps/$(2)/*))
	$(if $(filter rustc,$(4)),$$(call need,$(RUSTC),rustc))
	$$(call say,TRACE,$(1) $(2)@$(3))
	@mkdir -p $$(@D) && rm -f $$@
	$(Q)COMPILER='$(or $($(1).$(4)),$(RUSTC))' GCC='$($(1).gcc)' SOURCES=$(HEAP_SOURCES) \
		LIBCXX=$(call heap_libcxx,$(1)) \
		VERSIONS="$(if $(filter rustc,$(4)),$$$$($(RUSTC) --version),$$(call compilers_of,$(1)))" \
		cases/tools/heaps/run $(CACHE)/oracle/heaps-1-$(1) $(2) $(3) $(call trace_with,$(1)) \
		$($(1).sysroot) >$$(@:s=)
	@echo $$(@:s=) $$(into_target)
endef

define libcxx_rule
$(call heap_libcxx,$(1))/packages:
	$$(call need,mmdebstrap,mmdebstrap)
	$$(call say,FETCH,libc++ for $(1))
	$(Q)scripts/cached $$(@D) cases/tools/heaps/fetch libcxx $($(1).debian)
endef

$(foreach a,$(ALL_ARCHES),$(eval $(call libcxx_rule,$(a))) \
	$(foreach name,$(HEAP_PROGRAMS) known,$(foreach variant,$(call heap_variants,$(a),$(name)), \
		$(eval $(call heap_rule,$(a),$(name),$(variant),$(firstword $(subst -, ,$(variant))))))))
