# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# `make bench-report`: `report -s type` on a recording of Debian's python, beside perf's.
$(call use,cases/tools/bench/bench.mk cases/tools/oracle/oracle.mk)

ifndef COLLECTION

REPORT_BENCH := $(O)/bin/bench-report
REPORT_BENCH_OBJ := $(call objects,cases/tools/bench/report/main.c)
REPORT_RECORDING := $(O)/bench/python-cpu-clock.data
# The oracle's copy of python, which has the standard library beside it.
REPORT_PYTHON = $(call oracle_python,$(call arches_named,$(HOST_MACHINE)))
REPORT_RECORDER = $(or $(BENCH_PERF),perf)

PACKAGES.bench-report = $(PACKAGES.bench)

$(REPORT_BENCH_OBJ): private EXTRA_FLAGS = $(shell pkg-config --cflags glib-2.0 json-c)
$(REPORT_BENCH_OBJ): | harness-libraries
$(REPORT_BENCH): $(REPORT_BENCH_OBJ) $(BENCH_TIMER)
	$(call link,$(shell pkg-config --libs glib-2.0 json-c))

$(call add_tool_test,bench/report@host,cases/bench/report.sh $(REPORT_BENCH),$(REPORT_BENCH))

# tabnanny tokenizes each file in Python code, so the interpreter itself does the work.
$(REPORT_RECORDING): | $(filter $(PEER_PERF),$(BENCH_PERF))
	$(Q)$(MAKE) -s $(REPORT_PYTHON)/packages
	$(call say,RECORD,$@)
	@mkdir -p $(@D)
	$(Q)PYTHONHOME=$(REPORT_PYTHON)/root/usr PYTHONHASHSEED=0 $(REPORT_RECORDER) record -q -N \
		-e cpu-clock:u -F 14000 -o $@ -- \
		$(REPORT_PYTHON)/python -S -B -m tabnanny $(REPORT_PYTHON)/root/usr/lib/python3.11

.PHONY: bench-report
## bench-report [PERF=none]: only the samples of python that `report -s type` types
bench-report: $(REPORT_BENCH) $(DWARFSCOPE) $(REPORT_RECORDING) bench-peer
	$(Q)$(REPORT_BENCH) $(REPORT_RECORDING) $(DWARFSCOPE) $(BENCH_PERF)

endif
