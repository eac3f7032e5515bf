# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# `make bench-speed`: each speed target, beside perf or an older commit.
$(call use,$(addprefix cases/tools/,bench/report.mk bench/stacks.mk perfdata/writer.mk))

ifndef COLLECTION

SPEED_BENCH := $(O)/bin/bench-speed
SPEED_INPUT := $(O)/bin/bench-input
SPEED_CALLS := $(O)/bin/bench-calls
speed_objects = $(call objects,$(1:%=cases/tools/bench/%.c))
speed_file = $(call bench_path,$(1)-x86_64)

# A branch moves, so the folder of a commit goes by its hash.
SPEED_COMMIT := $(if $(OLD),$(or $(shell git rev-parse -q --short --verify $(call quote,$(OLD)^{commit})), \
	$(error OLD=$(OLD) is not a commit)),$(BENCH_RELEASE))
SPEED_OLD := $(O)/bench/commit-$(SPEED_COMMIT)

PACKAGES.bench += git
PACKAGES.bench-speed = $(PACKAGES.bench)
DOWNLOADS.bench-speed += $(foreach name,python vmlinux ceph,$(call speed_file,$(name)))
INCLUDES.bench += bench-speed

$(call speed_objects,speed/main speed/race speed/input): private EXTRA_FLAGS = $(shell pkg-config --cflags glib-2.0)
$(call speed_objects,speed/main speed/race speed/input): | harness-libraries
$(SPEED_BENCH): $(call speed_objects,speed/main speed/race speed/rows) $(BENCH_TIMER)
	$(call link,$(shell pkg-config --libs glib-2.0))
$(SPEED_INPUT): $(call speed_objects,speed/input operands listing) $(WRITER_OBJS)
	$(call link,$(shell pkg-config --libs glib-2.0) -lelf -lzstd -lm)
$(SPEED_CALLS): $(call speed_objects,speed/calls) $(PUBLIC_ARCHIVE)
	$(call link,$(DWS_LIBS))

$(SPEED_OLD)/build/bin/dwarfscope:
	$(call say,BUILD,commit $(SPEED_COMMIT))
	$(Q)$(outside_make) scripts/cached $(SPEED_OLD) cases/tools/bench/speed/build-old $(SPEED_COMMIT)

$(SPEED_OLD)/bench-calls: cases/tools/bench/speed/calls.c $(SPEED_OLD)/build/bin/dwarfscope
	$(Q)$(CC) -I$(@D)/lib/include $(DWS_CFLAGS) $(LDFLAGS) -o $@ $< $(@D)/build/lib/libdwarfscope.a $(DWS_LIBS)

# $(call speed_input,FILE,KIND,PROGRAM) is the rule of a made-up input.
define speed_input
$(O)/bench/$(1): $(SPEED_INPUT) $(call speed_file,$(3))
	$$(call say,GEN,$$@)
	@mkdir -p $$(@D)
	$(Q)$$< $(x86_64.cross)objdump $(BENCH_OPERANDS) $(2) $(call speed_file,$(3)) $$@
SPEED_FILES += $(1)=$(O)/bench/$(1)
endef

SPEED_FILES = ours=$(DWARFSCOPE) old=$(SPEED_OLD)/build/bin/dwarfscope \
	our-calls=$(SPEED_CALLS) old-calls=$(SPEED_OLD)/bench-calls \
	$(addprefix perf=,$(BENCH_PERF)) askperf=$(ASKPERF) \
	$(foreach name,python vmlinux ceph,$(name)=$(call speed_file,$(name))) \
	host-python=$(call bench_path,python-$(STACKS_HOST)) \
	python.data=$(REPORT_RECORDING) stacks.data=$(STACKS_RECORDING)
$(eval $(call speed_input,python.operands,operands,python))
$(eval $(call speed_input,python.names,names-by-size,python))
$(eval $(call speed_input,vmlinux.names,names,vmlinux))
$(eval $(call speed_input,kernel.data,kernel,vmlinux))
$(eval $(call speed_input,loads.data,loads,python))
$(eval $(call speed_input,addresses.data,addresses,python))

SPEED_OPTIONS = $(SPEED_FILES:%=--file %) --commit $(SPEED_COMMIT) $(ROUNDS:%=--rounds %) \
	$(if $(Q),,--verbose) $(foreach row,$(ROWS),$(call quote,$(row)))

$(call add_tool_test,bench/speed@host,cases/bench/speed.sh $(SPEED_BENCH),$(SPEED_BENCH))
$(call add_tool_test,bench/inputs@host, \
	cases/bench/inputs.sh $(SPEED_INPUT) $(SPEED_CALLS) $(DWARFSCOPE) $(x86_64.cross), \
	$(SPEED_INPUT) $(SPEED_CALLS) $(DWARFSCOPE))

.PHONY: bench-speed
## bench-speed [ROWS=names] [ROUNDS=3] [OLD=commit] [PERF=none]: only the speed targets, met or missed
bench-speed: $(SPEED_BENCH)
	$(Q)needs=$$($< --needs $(SPEED_OPTIONS)) && $(MAKE) -s $(PARALLEL) $$needs
	$(Q)$< $(SPEED_OPTIONS)

endif
