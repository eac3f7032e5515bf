# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Builds and installs the library and the command. Cross, sanitizer and coverage builds run these
# same rules in a sub-make with their own O, CC, CFLAGS and LDFLAGS.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
ifeq ($(origin AR),default)
AR := $(CROSS_COMPILE)ar
endif
CFLAGS ?= -O2 -g
# Zydis does not work on big-endian hosts: X86_DECODER=0, their default, leaves it out.
ifeq ($(origin X86_DECODER),undefined)
X86_DECODER := $(if $(filter 4321,$(shell echo __BYTE_ORDER__ | $(CC) -E -P - 2>/dev/null)),0,1)
endif

DWS_CPPFLAGS = -I. -Ilib/include -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	-DDWS_VERSION=\"$(VERSION)\" -DX86_DECODER=$(X86_DECODER) $(CPPFLAGS)
DWS_CFLAGS = -std=gnu11 -fPIC -fno-semantic-interposition -pthread -Wall -Wextra -Wshadow \
	-Wmissing-prototypes -Wstrict-prototypes $(if $(filter 1,$(WERROR)),-Werror) $(CFLAGS)
DWS_LIBS = -ldw -lelf -liberty -ldeflate -lzstd $(if $(filter 1,$(X86_DECODER)),-lZydis) -pthread

LIB_SRCS := $(sort $(wildcard util/*.c arch/*.c arch/*/*.c lib/*.c lib/*/*.c))
CLI_SRCS := $(sort $(wildcard cli/*.c))
objects = $(patsubst %.c,$(O)/obj/%.o,$(1))
LIB_OBJS := $(call objects,$(LIB_SRCS))

SONAME := libdwarfscope.so.0
STATIC_LIB := $(O)/lib/libdwarfscope.a
SHARED_LIB := $(O)/lib/$(SONAME)
DWARFSCOPE := $(O)/bin/dwarfscope

# $(call remember,TEXT) rewrites the target only when TEXT differs from the last time.
remember = @mkdir -p $(@D); text='$(subst ','\'',$(1))'; \
	[ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" >$@

# $(call link,LIBRARIES) links the target from its objects and archives.
define link
	$(call say,LD,$@)
	@mkdir -p $(@D)
	$(Q)$(CC) $(DWS_CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(1)
endef

.PHONY: all install uninstall dist deb
## all: the library and bin/dwarfscope
all: $(STATIC_LIB) $(SHARED_LIB) $(DWARFSCOPE)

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

SHARED_FLAGS := -shared -Wl,-soname,$(SONAME) -Wl,--version-script,lib/libdwarfscope.map
$(SHARED_LIB): $(LIB_OBJS) $(O)/obj/sources lib/libdwarfscope.map
	$(call link,$(SHARED_FLAGS) $(DWS_LIBS))

$(DWARFSCOPE): $(call objects,$(CLI_SRCS)) $(STATIC_LIB)
	$(call link,$(DWS_LIBS))

## install PREFIX= DESTDIR=: install them, with the headers and libdwarfscope.pc
install: all
	$(Q)install -D -t '$(DESTDIR)$(BINDIR)' $(DWARFSCOPE)
	$(Q)install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(STATIC_LIB) $(SHARED_LIB)
	$(Q)ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libdwarfscope.so'
	$(Q)install -D -m 644 -t '$(DESTDIR)$(INCLUDEDIR)' lib/include/dwarfscope.h
	$(Q)install -D -m 644 -t '$(DESTDIR)$(INCLUDEDIR)/dwarfscope' lib/include/dwarfscope/*.h
	$(Q)sed -e 's|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|; s|@VERSION@|$(VERSION)|' \
		-e 's|@LIBS@|$(DWS_LIBS)|' lib/libdwarfscope.pc.in >$(O)/lib/libdwarfscope.pc
	$(Q)install -D -m 644 -t '$(DESTDIR)$(LIBDIR)/pkgconfig' $(O)/lib/libdwarfscope.pc
	$(Q)install -D -m 644 -t '$(DESTDIR)$(MANDIR)/man1' docs/man/dwarfscope.1
	$(Q)install -D -m 644 -t '$(DESTDIR)$(MANDIR)/man3' docs/man/libdwarfscope.3

HEADERS := $(patsubst lib/include/%,%,$(wildcard lib/include/*.h lib/include/*/*.h))
INSTALLED_LIBS := libdwarfscope.a libdwarfscope.so $(SONAME) pkgconfig/libdwarfscope.pc

## uninstall PREFIX= DESTDIR=: remove what install put there
uninstall:
	$(Q)rm -f '$(DESTDIR)$(BINDIR)/dwarfscope' \
		$(foreach file,man1/dwarfscope.1 man3/libdwarfscope.3,'$(DESTDIR)$(MANDIR)/$(file)') \
		$(foreach file,$(INSTALLED_LIBS),'$(DESTDIR)$(LIBDIR)/$(file)') \
		$(foreach file,$(HEADERS),'$(DESTDIR)$(INCLUDEDIR)/$(file)')
	$(Q)test ! -d '$(DESTDIR)$(INCLUDEDIR)/dwarfscope' || \
		rmdir --ignore-fail-on-non-empty '$(DESTDIR)$(INCLUDEDIR)/dwarfscope'

## dist: the last commit as dwarfscope-VERSION.tar.gz in the output folder
dist: $(O)/dwarfscope-$(VERSION).tar.gz
$(O)/dwarfscope-$(VERSION).tar.gz: FORCE
	$(call say,TAR,$@)
	@mkdir -p $(@D)
	$(Q)git archive --prefix=dwarfscope-$(VERSION)/ -o $@ HEAD

## deb: a Debian package for this machine, in the output folder
deb: all
	$(Q)rm -rf $(O)/deb
	$(Q)umask 022 && $(MAKE) install PREFIX=/usr DESTDIR=$(O)/deb/debian/dwarfscope
	$(Q)scripts/deb.sh $(O)/deb $(VERSION)

-include $(shell find $(O)/obj -name '*.d' 2>/dev/null)
