# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# `make bench-stacks`: unwinding a recording of Debian's python, beside perf, samply and libdwfl.
$(call use,cases/tools/bench/bench.mk cases/tools/oracle/oracle.mk)

ifndef COLLECTION

STACKS_BENCH := $(O)/bin/bench-stacks
STACKS_BENCH_OBJS := $(call objects,$(sort $(wildcard cases/tools/bench/stacks/*.c)))
STACKS_HOST := $(call arches_named,$(HOST_MACHINE))
STACKS_PYTHON = $(call oracle_python,$(STACKS_HOST))
STACKS_RECORDING := $(O)/bench/python-dwarf.data
PEER_SAMPLY := $(CACHE)/bench-1/samply-$(STACKS_HOST)/samply
STACKS_SAMPLY := $(filter-out none,$(or $(SAMPLY),$(PEER_SAMPLY)))

PACKAGES.bench-stacks = $(PACKAGES.bench)
DOWNLOADS.bench += $(filter $(PEER_SAMPLY),$(STACKS_SAMPLY))
DOWNLOADS.bench-stacks += $(filter $(PEER_SAMPLY),$(STACKS_SAMPLY))

$(STACKS_BENCH_OBJS): private EXTRA_FLAGS = $(shell pkg-config --cflags glib-2.0 json-c)
$(STACKS_BENCH_OBJS): | harness-libraries
$(STACKS_BENCH): $(STACKS_BENCH_OBJS) $(STATIC_LIB) $(BENCH_TIMER)
	$(call link,$(shell pkg-config --libs glib-2.0 json-c) $(DWS_LIBS))

$(PEER_SAMPLY):
	$(call say,FETCH,samply)
	$(Q)scripts/cached $(@D) scripts/bench-fetch samply $($(STACKS_HOST).debian)

# Python's parser and compiler recurse, so the stacks are deep and few are alike.
$(STACKS_RECORDING): | $(filter $(PEER_PERF),$(BENCH_PERF))
	$(Q)$(MAKE) -s $(STACKS_PYTHON)/packages
	$(call say,RECORD,$@)
	@mkdir -p $(@D)
	$(Q)PYTHONHOME=$(STACKS_PYTHON)/root/usr PYTHONHASHSEED=0 PYTHONPYCACHEPREFIX=$@.pyc \
		$(or $(BENCH_PERF),perf) record -q -N -e cpu-clock:u -F 10000 --call-graph dwarf -o $@ -- \
		$(STACKS_PYTHON)/python -S -m compileall -q -f -o 0 -o 1 -o 2 \
		$(STACKS_PYTHON)/root/usr/lib/python3.11
	$(Q)rm -rf $@.pyc

.PHONY: bench-stacks
## bench-stacks [RECORDING=perf.data] [PERF=none] [SAMPLY=none]: only the speed of unwinding
bench-stacks: $(STACKS_BENCH) $(DWARFSCOPE) $(if $(RECORDING),,$(STACKS_RECORDING)) bench-peer \
		$(filter $(PEER_SAMPLY),$(STACKS_SAMPLY))
	$(Q)$(STACKS_BENCH) --dwarfscope $(DWARFSCOPE) $(addprefix --perf=,$(BENCH_PERF)) \
		$(addprefix --samply=,$(STACKS_SAMPLY)) \
		$(if $(RECORDING),$(call quote,$(RECORDING)),--min-samples 20000 $(STACKS_RECORDING))

endif
