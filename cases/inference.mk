# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Holds the rules that the unwinder infers from code against the CFI of each sysroot's C library.

ifndef COLLECTION

SURVEY_INFERENCE := $(O)/bin/survey-inference

$(SURVEY_INFERENCE): $(call objects,cases/inference/survey.c) $(STATIC_LIB)
	$(call link,$(DWS_LIBS))

# The least that is found and the most that is wrong, in percent.
inference.i386 := 73 0.4
inference.arm := 93 0.9

$(foreach a,$(ALL_ARCHES),$(call add_tool_test,inference/libc-$(a)@host, \
	$(SURVEY_INFERENCE) $($(a).sysroot)/lib/$($(a).multiarch)/libc.so.6 \
	$(or $(inference.$(a)),82 0.1), \
	$(SURVEY_INFERENCE) $($(a).ready)))

endif
