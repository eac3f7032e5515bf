# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# make score, and its part of make check. Programs and traces owe nothing to lib/, so after an edit
# there they are only judged again.
$(call use,cases/tools/gen/gen.mk cases/types.mk)

ifndef COLLECTION

SCORE := $(O)/bin/score
PLUGIN := $(O)/lib/oracle-plugin.so
ORACLE_QEMU := $(CACHE)/oracle/qemu-1
oracle_python = $(CACHE)/oracle/python-1-$(1)

PACKAGES.score += elfutils binutils
PACKAGES.shrink += cvise
INCLUDES.check += score
INCLUDES.shrink += score format
DOWNLOADS.score += $(ORACLE_QEMU)/packages \
	$(foreach a,$(SETUP_ARCHES),$(call oracle_python,$(a))/packages)

SCORE_SRCS := cases/tools/oracle/score.c reports/accuracy_floors.c reports/accuracy_floors_file.c
JUDGE_OBJS := $(call objects,$(filter-out %/askperf.c $(SCORE_SRCS), \
	$(sort $(wildcard cases/tools/oracle/*.c cases/tools/peer/*.c cases/tools/perfdata/*.c))) \
	lib/infer/rules/table.c)
JUDGE_LIBS = -ldw -lelf -lzstd $(shell pkg-config --libs glib-2.0 json-c)

$(O)/obj/cases/tools/oracle/%.o: private EXTRA_FLAGS = $(shell pkg-config --cflags gio-2.0 json-c)
$(SCORE): $(JUDGE_OBJS) $(call objects,$(SCORE_SRCS)) $(SUPPORT_OBJS)
	$(call link,$(JUDGE_LIBS) $(shell pkg-config --libs gio-2.0) -lm)

$(PLUGIN): $(call objects,$(sort $(wildcard harness/plugin/*.c)) util/arena.c util/table.c util/vec.c)
	$(call link,-shared)

$(ORACLE_QEMU)/packages:
	$(call need,mmdebstrap,mmdebstrap)
	$(call say,FETCH,qemu-user for the oracle)
	$(Q)scripts/cached $(@D) scripts/setup-qemu-user

TRACER := $(PLUGIN) $(ORACLE_QEMU)/packages cases/tools/oracle/trace cases/tools/oracle/trace-tests
trace_with = $(ORACLE_QEMU) $($(1).qemu_user) $(PLUGIN)
version_of = $$($(1) --version | sed -n '1s/^[^ ]* //p')
compilers_of = gcc $(call version_of,$($(1).cross)gcc), $(call version_of,$(CLANG))

include cases/oracle/heaps.mk cases/oracle/kernel.mk

# The gate judges these on every architecture, and the heaps, which take long to build, on one.
EVERYWHERE := python generated cases
gated_programs = $(if $(filter x86_64,$(1)),heaps) $(EVERYWHERE)

# SEEDS is numbers and ranges. With it, only those programs are judged unless PROGRAMS says more.
SEED_WORDS := $(subst $(comma), ,$(SEEDS))
ifneq ($(filter score score-%,$(MAKECMDGOALS)),)
ifneq ($(shell printf '%s\n' $(foreach word,$(SEED_WORDS),$(call quote,$(word))) | \
	grep -vE '^([0-9]+(-[0-9]+)?)?$$'),)
$(error SEEDS=$(SEEDS): expected numbers and ranges, such as SEEDS=1-500,777)
endif
PROGRAM_WORDS := $(EVERYWHERE) $(HEAP_PROGRAMS) heaps kernel
ifneq ($(filter-out all $(PROGRAM_WORDS),$(subst $(comma), ,$(PROGRAMS))),)
$(error PROGRAMS=$(PROGRAMS): choose from $(PROGRAM_WORDS:%=%$(comma)) or all)
endif
SCORE_SEEDS := $(sort $(foreach word,$(SEED_WORDS), \
	$(shell seq $(firstword $(subst -, ,$(word))) $(lastword $(subst -, ,$(word))))))
endif
score_programs = $(patsubst all,$(call gated_programs,$(1)), \
	$(or $(subst $(comma), ,$(PROGRAMS)),$(if $(SEEDS)$(VARIANT),generated,all)))

# Programs in a variant that is not their seed's own have a folder of their own.
SEED_HOME := $(O)/score$(if $(VARIANT),/$(VARIANT))
ifneq ($(VARIANT),)
$(eval $(call seed_sources,$(SEED_HOME),--variants $(VARIANT)))
endif

# $(call traces.KIND,ARCH,SEEDS,FOLDER): files that list traces.
traces.python = $(O)/score/$(1)/python.traces
traces.generated = $(patsubst %,$(3)/$(1)/generated/seed-%.traces,$(2))
traces.cases = $(patsubst $(call case_dir,$(1))/%.tests,$(O)/score/$(1)/%.traces, \
	$(call case_lists,$(1),types))
traces = $(foreach kind,$(2),$(call traces.$(kind),$(1),$(3),$(4)))

trace_tests = mkdir -p $(@D) && rm -f $@ && \
	cases/tools/oracle/trace-tests $< $(@D) $(call trace_with,$(1)) $($(1).sysroot) $(2) $(into_target)

# With no bytecode files, running even a small module takes python through its compiler.
PYTHON_WORK := -S -B -m this

score_command = $(SCORE) --arch $(1) --dwarfscope $(DWARFSCOPE) \
	--compilers "$(call compilers_of,$(1))" \
	--python "$$(grep -s '^python3\.[0-9]*-minimal ' $(call oracle_python,$(1))/packages)"

define seed_traces
$(call seed_builds,$(1),$(2),$(2)/$(1))
$(2)/$(1)/generated/%.traces: $(2)/$(1)/generated/%.tests $(TRACER)
	$(Q)$$(call trace_tests,$(1),generated)
endef

define score_rules
$(call oracle_python,$(1))/packages:
	$$(call need,mmdebstrap,mmdebstrap)
	$$(call need,eu-unstrip,elfutils)
	$$(call say,FETCH,python for $(1))
	$(Q)scripts/cached $$(@D) cases/tools/oracle/fetch $($(1).debian)

$(O)/score/$(1)/python.traces: $(call oracle_python,$(1))/packages $(TRACER)
	$$(call say,TRACE,$(1) python)
	@mkdir -p $$(@D) && rm -f $$@
	$(Q)cases/tools/oracle/trace $(call trace_with,$(1)) $$(<D)/root python $$(<D)/python \
		$(PYTHON_WORK) >$$(@:s=)
	@echo $$(@:s=) $$(into_target)

$(O)/score/$(1)/types/%.traces: $(call case_dir,$(1))/types/%.tests $(TRACER)
	$(Q)$$(call trace_tests,$(1),cases)

$(call traces.generated,$(1),$(GUEST_SEEDS),$(O)/score): $(O)/score/$(1)/%.traces: \
		$(call case_dir,$(1))/%.tests $(TRACER)
	$(Q)$$(call trace_tests,$(1),generated)

$(foreach home,$(sort $(O)/score $(SEED_HOME)),$(call seed_traces,$(1),$(home))$(newline))

# The subject file asks for this beside the tests, with RESULTS=.
score-check-$(1): $(call traces,$(1),$(call gated_programs,$(1)),$(FIXED_SEEDS),$(O)/score) \
		$(SCORE) $(DWARFSCOPE)
	$(Q)$$(call score_command,$(1)) --brief --out $$(call quote,$$(RESULTS)) $$(filter %.traces,$$^)

score-$(1): $(call traces,$(1),$(call score_programs,$(1)),$(or $(SCORE_SEEDS),$(FIXED_SEEDS)),$(SEED_HOME)) \
		$(SCORE) $(DWARFSCOPE)
	$(Q)rm -rf $(O)/score/$(1)/failing $(O)/score/$(1)/perf
	$(Q)$$(call score_command,$(1)) $(if $(PERF),--perf $$(call quote,$$(PERF))) \
		$(if $(SEEDS)$(VARIANT),,--floors reports/accuracy.floors $(if $(PROGRAMS),--partial)) \
		--out $(O)/score/$(1) $$(filter %.traces,$$^)
endef
$(foreach a,$(ALL_ARCHES),$(eval $(call score_rules,$(a))))

.PHONY: score shrink $(ALL_ARCHES:%=score-%) $(ALL_ARCHES:%=score-check-%)

## score ARCH= [PROGRAMS=] [SEEDS=1-500] [PERF=]: accuracy against the execution oracle, ours and perf's
score: $(ARCHES:%=tools-%) harness-libraries
	$(if $(PERF),@command -v $(call quote,$(PERF)) >/dev/null || \
		{ echo $(call quote,PERF=$(PERF): no such program; 'make peer' builds one) >&2; exit 1; })
	$(Q)$(MAKE) $(PARALLEL) -k $(ARCHES:%=score-%)

shrink_tools = $(GENERATE) $(CASEBUILD_FILES) $(TRACER) $(SCORE) $(DWARFSCOPE) $($(1).ready)

## shrink ARCH= SEED= [WRONG=text]: a small case from a seed that is answered wrongly
shrink: export TRACE = $(subst $() ,$(newline),$(abspath $(ORACLE_QEMU)) $($(ARCHES).qemu_user) \
	$(abspath $(PLUGIN)) $($(ARCHES).sysroot))
shrink: $(ARCHES:%=tools-%) harness-libraries
	$(if $(and $(SEED),$(filter 1,$(words $(ARCHES)))),,$(error shrink takes one ARCH and one SEED))
	$(call need,cvise,cvise)
	$(Q)$(MAKE) $(PARALLEL) $(call shrink_tools,$(ARCHES))
	$(Q)ARCH=$(ARCHES) SEED=$(call quote,$(SEED)) VARIANT=$(call quote,$(VARIANT)) \
		WRONG=$(call quote,$(WRONG)) BIN=$(abspath $(O)/bin) \
		TOOLCHAINS=$(abspath $(CASE_TOOLCHAINS)) CLANG_FORMAT=$(CLANG_FORMAT) \
		RESULT=$(abspath $(O))/score/$(ARCHES)/shrunk/seed-$(SEED).c cases/tools/oracle/shrink

include cases/oracle/tests.mk

endif
