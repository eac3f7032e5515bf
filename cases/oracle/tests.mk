# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The tests of the judge, the generator and the scorecard. cases/tools/oracle/oracle.mk includes this.

$(O)/obj/cases/oracle/judge.o: private EXTRA_FLAGS = $(shell pkg-config --cflags glib-2.0)
$(O)/bin/judge-test: $(JUDGE_OBJS) $(call objects,cases/oracle/judge.c)
	$(call link,$(JUDGE_LIBS))

define judge_test
$(O)/score/$(1)/oracle/known.tests: cases/oracle/known.c cases/case.h $(GENERATED_HEADERS) \
		$(CASEBUILD_FILES) $($(1).ready) | tools-$(1)
	$$(call say,CASE,$(1) oracle/known)
	$(Q)$(CASEBUILD) --arch $(1) --out $(O)/score/$(1) $$<

$$(call add_tool_test,oracle/judge@$(1), \
	cases/oracle/judge.sh $(1) $(call trace_with,$(1)) $($(1).sysroot), \
	$(O)/bin/judge-test $(O)/score/$(1)/oracle/known.tests \
	$(call traces,$(1),python generated,1 4,$(O)/score))
endef
$(foreach a,$(ALL_ARCHES),$(eval $(call judge_test,$(a))))

$(call add_tool_test,oracle/heaps@x86_64,cases/oracle/heaps.sh,$(O)/bin/judge-test $(SCORE) \
	$(patsubst %,$(O)/score/x86_64/heaps/known@%.traces,clang-O2 clang-O2-libcxx))
$(call add_tool_test,oracle/generator@host,cases/oracle/generator.sh $(CLANG),$(GENERATE))
$(call add_tool_test,oracle/floors@host,cases/oracle/floors.sh,$(SCORE))
$(call add_tool_test,oracle/scorecard@host,cases/oracle/scorecard.sh, \
	$(SCORE) $(O)/score/x86_64/types/members.traces \
	$(call traces,x86_64,python generated,1,$(O)/score))
