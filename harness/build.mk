# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Builds dwarfscope-harness for this machine. It finds its data, which is this tree, by a link.

HARNESS := $(O)/bin/dwarfscope-harness
HARNESS_LIBRARIES := gio-2.0 json-c libdw libelf
HARNESS_PACKAGES := gcc libc6-dev pkgconf libglib2.0-dev libjson-c-dev libdw-dev git
HARNESS_CFLAGS ?= -O1 -g
HARNESS_OBJS := $(patsubst %.c,$(O)/harness/%.o,$(sort $(wildcard harness/*.c reports/*.c \
	reports/*/*.c harness/provision/*/*.c harness/subjects/*.c harness/subjects/*/*.c \
	$(patsubst %,harness/%/*.c,profile mutate provision run subject support vm))) \
	$(addprefix harness/guest/,splat.c tap.c testlist.c) harness/plugin/launch.c util/arena.c \
	util/escape.c)
harness_cflags = $(eval harness_cflags := $(shell pkg-config --cflags $(HARNESS_LIBRARIES)))$(harness_cflags)

.PHONY: harness-libraries harness
harness-libraries:
	$(call need_libraries,$(HARNESS_LIBRARIES),libglib2.0-dev libjson-c-dev libdw-dev)

$(O)/harness/objects: FORCE
	$(call remember,$(HARNESS_OBJS) $(CURDIR))

HARNESS_CC = gcc -I. -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DDWS_VERSION=\"$(VERSION)\" \
	$(DWS_WARNINGS) $(HARNESS_CFLAGS)
$(O)/harness/flags: FORCE
	$(call remember,$(HARNESS_CC))

# The whole build prints one line, at its first step.
say_harness = $(eval say_harness :=)$(call say,BUILD,$(HARNESS)) $(if $(Q),>&2)

$(O)/harness/%.o: %.c $(O)/harness/flags | harness-libraries
	$(say_harness)
	@mkdir -p $(@D)
	$(Q)$(HARNESS_CC) $(harness_cflags) $(EXTRA_FLAGS) -MMD -MP -c -o $@ $<
$(O)/harness/reports/dashboard/page.o: $(wildcard reports/dashboard/*.css)

link_harness = $(Q)mkdir -p $(@D) && gcc $(COUNTING_FLAGS) -o $@.new $(filter %.o,$^) \
	$(shell pkg-config --libs $(HARNESS_LIBRARIES)) -lm && mv $@.new $@

$(HARNESS): $(HARNESS_OBJS) $(O)/harness/objects
	$(say_harness)
	@mkdir -p $(O)/share && ln -sfn $(call quote,$(CURDIR)) $(O)/share/dwarfscope-harness
	$(link_harness)

## harness: bin/dwarfscope-harness
harness:
	$(Q)$(MAKE) $(PARALLEL) $(HARNESS)-made

# The harness decodes a kernel's splats and compares structs with the command that lies beside it.
.PHONY: decoder
decoder:
	$(Q)$(MAKE) $(PARALLEL) -s $(DWARFSCOPE)

# This target keeps make from saying that there is nothing to do.
.PHONY: $(HARNESS)-made
$(HARNESS)-made: $(HARNESS)
	@:

-include $(HARNESS_OBJS:.o=.d)
