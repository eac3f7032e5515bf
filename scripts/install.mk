# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Installs and packs what lib/build.mk built.
$(call use,harness/build.mk)

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/dwarfscope

# sh and zsh leave a ~ after = to us.
at_home = $(if $(filter ~ ~/%,$(firstword $(1))),$(HOME)$(subst <~,,<$(1)),$(1))
# $(call staged,VARIABLE): its folder below DESTDIR, quoted.
staged = $(call quote,$(call at_home,$(DESTDIR))$(call at_home,$($(1))))
# $(call pc_variable,NAME,VARIABLE): pkg-config splits its flags as a shell does.
pc_variable = realpath -ms -- $(call quote,$(call at_home,$($(2)))) | \
	sed 's/[\\ "\#'\'']/\\&/g; s/^/$(1)=/'
PC_FILE = $(call staged,LIBDIR)/pkgconfig/libdwarfscope.pc

PACKAGES.abi-baseline += abigail-tools

.PHONY: install-harness install uninstall dist deb abi-baseline
## install PREFIX= DESTDIR=: install the command, libraries, headers, man pages and examples
install: all
	$(Q)install -D -t $(call staged,BINDIR) $(DWARFSCOPE)
	$(Q)install -D -m 644 -t $(call staged,LIBDIR) $(PUBLIC_ARCHIVE) $(SHARED_LIB)
	$(Q)ln -sf $(SONAME) $(call staged,LIBDIR)/libdwarfscope.so
	$(Q)install -D -m 644 -t $(call staged,INCLUDEDIR) lib/include/dwarfscope.h
	$(Q)install -D -m 644 -t $(call staged,INCLUDEDIR)/dwarfscope lib/include/dwarfscope/*.h
	$(Q)install -d $(call staged,LIBDIR)/pkgconfig
	$(Q){ $(call pc_variable,libdir,LIBDIR) && $(call pc_variable,includedir,INCLUDEDIR) && \
		sed 's|@VERSION@|$(VERSION)|; s|@LIBS@|$(DWS_LIBS)|' lib/libdwarfscope.pc.in; } >$(PC_FILE)
	$(Q)chmod 644 $(PC_FILE)
	$(Q)install -D -m 644 -t $(call staged,MANDIR)/man1 docs/man/dwarfscope.1
	$(Q)install -D -m 644 -t $(call staged,MANDIR)/man3 docs/man/libdwarfscope.3
	$(Q)install -D -m 644 -t $(call staged,DOCDIR)/examples $(EXAMPLES:%=docs/%)

# The harness finds its data beside its folder. The built-in subjects need most of this tree.
HARNESS_DATA = $(call staged,BINDIR)/../share/dwarfscope-harness

## install-harness PREFIX= DESTDIR=: install dwarfscope-harness, for kernel trees and other projects
install-harness: harness decoder
	$(Q)install -D -t $(call staged,BINDIR) $(HARNESS) $(DWARFSCOPE)
	$(Q)rm -rf $(HARNESS_DATA) && install -d $(HARNESS_DATA)
	$(Q)cp -r Makefile arch cases cli harness lib reports scripts util vmconfigs $(HARNESS_DATA)
	$(Q)chmod -R u=rwX,go=rX $(HARNESS_DATA)
	$(Q)install -D -m 644 -t $(call staged,MANDIR)/man1 docs/man/dwarfscope-harness.1
	$(Q)install -D -m 644 -t $(call staged,DOCDIR) $(HARNESS_DOCS)

HARNESS_DOCS := $(patsubst %,docs/%.md,your-project subjects harness guest gate ci reproduce kernels perf \
	kernel-patch kselftests kernel-coverage oops exact-profiles layout mutation glossary)
HEADERS := $(patsubst lib/include/%,%,$(wildcard lib/include/*.h lib/include/*/*.h))
EXAMPLES := $(patsubst docs/%,%,$(wildcard docs/examples/*.c))
INSTALLED_LIBS := libdwarfscope.a libdwarfscope.so $(SONAME) pkgconfig/libdwarfscope.pc

## uninstall PREFIX= DESTDIR=: remove what install and install-harness put there
uninstall:
	$(Q)rm -rf $(HARNESS_DATA)
	$(Q)rm -f $(foreach file,dwarfscope dwarfscope-harness,$(call staged,BINDIR)/$(file)) \
		$(foreach file,man1/dwarfscope.1 man1/dwarfscope-harness.1 man3/libdwarfscope.3, \
			$(call staged,MANDIR)/$(file)) \
		$(foreach file,$(INSTALLED_LIBS),$(call staged,LIBDIR)/$(file)) \
		$(foreach file,$(HEADERS),$(call staged,INCLUDEDIR)/$(file)) \
		$(foreach file,$(EXAMPLES) $(notdir $(HARNESS_DOCS)),$(call staged,DOCDIR)/$(file))
	$(Q)for folder in $(call staged,INCLUDEDIR)/dwarfscope $(call staged,DOCDIR)/examples \
		$(call staged,DOCDIR); do \
		test ! -d "$$folder" || rmdir --ignore-fail-on-non-empty "$$folder"; done

## dist: the last commit as dwarfscope-VERSION.tar.gz in the output folder
dist: $(O)/dwarfscope-$(VERSION).tar.gz
$(O)/dwarfscope-$(VERSION).tar.gz: FORCE
	$(call say,TAR,$@)
	@mkdir -p $(@D)
	$(Q)git archive --prefix=dwarfscope-$(VERSION)/ -o $@ HEAD

## deb: a Debian package for this machine, in the output folder
deb: all
	$(Q)rm -rf $(O)/deb
	$(Q)umask 022 && $(MAKE) install install-harness PREFIX=/usr DESTDIR=$(O)/deb/debian/dwarfscope
	$(Q)scripts/deb.sh $(O)/deb $(VERSION)

## abi-baseline: make today's API the one that later commits must keep
abi-baseline:
	$(call need,abidw,abigail-tools)
	@mkdir -p $(O)
	$(Q)scripts/abi-describe lib $(SONAME) >$(O)/libdwarfscope.abi
	$(Q)mv $(O)/libdwarfscope.abi lib/libdwarfscope.abi
