# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The library under ThreadSanitizer. It is not optimised, as the build takes longer than the test.

$(O)/bin/threads: $(call objects,cases/profile/threads.c $(sort $(wildcard cases/tools/perfdata/*.c))) \
		$(STATIC_LIB)
	$(call link,$(DWS_LIBS))

$(O)/tsan/bin/threads: FORCE
	$(Q)$(MAKE) $(PARALLEL) O=$(O)/tsan CC=gcc CPPFLAGS= LDFLAGS=-no-pie \
		CFLAGS='-g1 -fsanitize=thread' $@

# Its subject is any program of a few hundred functions.
THREADS_TEST := $(O)/tsan/bin/threads $(O)/bin/score
$(call add_tool_test,profile/threads@host,cases/profile/threads.sh $(THREADS_TEST),$(THREADS_TEST))
