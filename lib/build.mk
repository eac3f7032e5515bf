# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Builds the library and the command. Cross, sanitizer and coverage builds run these same rules in
# a sub-make with their own O, CC, CFLAGS and LDFLAGS.

# Unless it is given a setting, `make install` installs what `all` last built: sudo and packaging
# tools do not hand the settings on.
KEPT_NAMES := CROSS_COMPILE CC AR CPPFLAGS CFLAGS LDFLAGS WERROR X86_DECODER
KEPT_SETTINGS := $(KEPT_NAMES:%=$(O)/settings/%)
ifeq ($(MAKECMDGOALS)$(filter command,$(foreach name,$(KEPT_NAMES),$(origin $(name)))),install)
$(foreach kept,$(wildcard $(KEPT_SETTINGS)),$(eval $(notdir $(kept)) := $$(file <$(kept))))
endif

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
ifeq ($(origin AR),default)
AR := $(CROSS_COMPILE)ar
endif
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
CFLAGS ?= -O2 -g
# Zydis does not work on big-endian hosts: X86_DECODER=0, their default, leaves it out.
ifeq ($(origin X86_DECODER),undefined)
X86_DECODER := $(if $(filter 4321,$(shell echo __BYTE_ORDER__ | $(CC) -E -P - 2>/dev/null)),0,1)
endif

DWS_CPPFLAGS = -I. -Ilib/include -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	-DDWS_VERSION=\"$(VERSION)\" -DX86_DECODER=$(X86_DECODER) $(CPPFLAGS)
DWS_WARNINGS = -std=gnu11 -Wall -Wextra -Wshadow -Wmissing-prototypes -Wstrict-prototypes \
	$(if $(filter 1,$(WERROR)),-Werror)
DWS_CFLAGS = $(DWS_WARNINGS) -fPIC -fno-semantic-interposition -pthread $(CFLAGS)
DWS_LIBS = -ldw -lelf -liberty -ldeflate -lzstd -llzma -lz \
	$(if $(filter 1,$(X86_DECODER)),-lZydis) -pthread

LIB_SRCS := $(sort $(wildcard util/*.c arch/*.c arch/*/*.c lib/*.c lib/*/*.c lib/*/*/*.c))
CLI_SRCS := $(sort $(wildcard cli/*.c))
objects = $(patsubst %.c,$(O)/obj/%.o,$(1))
LIB_OBJS := $(call objects,$(LIB_SRCS))

SONAME := libdwarfscope.so.0
# Our own programs link STATIC_LIB, which shows the internals too. Users get PUBLIC_ARCHIVE.
STATIC_LIB := $(O)/obj/libinternal.a
PUBLIC_ARCHIVE := $(O)/lib/libdwarfscope.a
SHARED_LIB := $(O)/lib/$(SONAME)
DWARFSCOPE := $(O)/bin/dwarfscope

# $(call remember,TEXT) rewrites the target only when TEXT differs from the last time.
remember = @mkdir -p $(@D); text='$(subst ','\'',$(1))'; \
	[ -e $@ ] && [ "$$text" = "$$(cat $@)" ] || printf '%s\n' "$$text" >$@

# $(call link,LIBRARIES) links the target from its objects and archives. The cache of analyses
# tells our versions apart by their build id.
define link
	$(call say,LD,$@)
	@mkdir -p $(@D)
	$(Q)$(CC) $(DWS_CFLAGS) -Wl,--build-id $(LDFLAGS) $(COUNTING_FLAGS) -o $@ \
		$(filter %.o,$^) $(filter %.a,$^) $(1)
endef

.PHONY: all
## all: the library and bin/dwarfscope
all: $(KEPT_SETTINGS) $(PUBLIC_ARCHIVE) $(SHARED_LIB) $(DWARFSCOPE)

$(KEPT_SETTINGS): FORCE
	$(call remember,$($(@F)))

$(O)/obj/flags: FORCE
	$(call remember,$(CC) $(DWS_CPPFLAGS) $(DWS_CFLAGS) $(LDFLAGS))

$(O)/obj/sources: FORCE
	$(call remember,$(LIB_SRCS))

# EXTRA_FLAGS is for target-specific flags. Counters of an older object would not fit this one.
$(O)/obj/%.o: %.c $(O)/obj/flags
	$(call say,CC,$@)
	@mkdir -p $(@D) && rm -f $(@:.o=.gcda)
	$(Q)$(CC) $(DWS_CPPFLAGS) $(DWS_CFLAGS) $(EXTRA_FLAGS) -MMD -MP -c -o $@ $<

$(STATIC_LIB): $(LIB_OBJS) $(O)/obj/sources
	$(call say,AR,$@)
	@mkdir -p $(@D) && rm -f $@
	$(Q)$(AR) rcs $@ $(LIB_OBJS)

# Linking the objects into one lets their names for each other become local, so that none clashes
# with a user's. The compiler's thunks must stay global, as the linker merges them with the user's.
PUBLIC_NAMES := dws_* __* DW.ref.* !*.lto_priv.*
# objcopy does not see the symbols of LTO's bytecode. gcc must be told to compile it, and clang
# leaves that to the linker. clang would also link a sanitizer's runtime in, despite -nostdlib.
PARTIAL_LINK = $(if $(findstring clang,$(shell $(CC) --version)), \
	$(filter -fuse-ld=%,$(LDFLAGS)) -fno-sanitize-link-runtime,-flinker-output=nolto-rel)

$(PUBLIC_ARCHIVE): $(LIB_OBJS) $(O)/obj/sources
	$(call say,AR,$@)
	@mkdir -p $(@D) && rm -f $@
	$(Q)$(CC) -fPIC $(CFLAGS) $(PARTIAL_LINK) -r -nostdlib -o $(O)/obj/dwarfscope.o $(LIB_OBJS)
	$(Q)$(OBJCOPY) --wildcard $(PUBLIC_NAMES:%=--keep-global-symbol='%') $(O)/obj/dwarfscope.o
	$(Q)$(AR) rcs $@ $(O)/obj/dwarfscope.o

SHARED_FLAGS := -shared -Wl,-soname,$(SONAME) -Wl,--version-script,lib/libdwarfscope.map
$(SHARED_LIB): $(LIB_OBJS) $(O)/obj/sources lib/libdwarfscope.map
	$(call link,$(SHARED_FLAGS) $(DWS_LIBS))

$(DWARFSCOPE): $(call objects,$(CLI_SRCS)) $(STATIC_LIB)
	$(call link,$(DWS_LIBS))

-include $(shell find $(O)/obj -name '*.d' 2>/dev/null)
