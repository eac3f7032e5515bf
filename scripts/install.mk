# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Installs and packs what lib/build.mk built.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/dwarfscope
PC_FILE = $(LIBDIR)/pkgconfig/libdwarfscope.pc

PACKAGES.abi-baseline += abigail-tools

.PHONY: install uninstall dist deb abi-baseline
## install PREFIX= DESTDIR=: install the command, libraries, headers, man pages and examples
install: all
	$(Q)install -D -t '$(DESTDIR)$(BINDIR)' $(DWARFSCOPE)
	$(Q)install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(PUBLIC_ARCHIVE) $(SHARED_LIB)
	$(Q)ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libdwarfscope.so'
	$(Q)install -D -m 644 -t '$(DESTDIR)$(INCLUDEDIR)' lib/include/dwarfscope.h
	$(Q)install -D -m 644 -t '$(DESTDIR)$(INCLUDEDIR)/dwarfscope' lib/include/dwarfscope/*.h
	$(Q)install -d '$(DESTDIR)$(LIBDIR)/pkgconfig'
	$(Q)sed -e 's|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|; s|@VERSION@|$(VERSION)|' \
		-e 's|@LIBS@|$(DWS_LIBS)|' lib/libdwarfscope.pc.in >'$(DESTDIR)$(PC_FILE)'
	$(Q)chmod 644 '$(DESTDIR)$(PC_FILE)'
	$(Q)install -D -m 644 -t '$(DESTDIR)$(MANDIR)/man1' docs/man/dwarfscope.1
	$(Q)install -D -m 644 -t '$(DESTDIR)$(MANDIR)/man3' docs/man/libdwarfscope.3
	$(Q)install -D -m 644 -t '$(DESTDIR)$(DOCDIR)/examples' $(EXAMPLES:%=docs/%)

HEADERS := $(patsubst lib/include/%,%,$(wildcard lib/include/*.h lib/include/*/*.h))
EXAMPLES := $(patsubst docs/%,%,$(wildcard docs/examples/*.c))
INSTALLED_LIBS := libdwarfscope.a libdwarfscope.so $(SONAME) pkgconfig/libdwarfscope.pc

## uninstall PREFIX= DESTDIR=: remove what install put there
uninstall:
	$(Q)rm -f '$(DESTDIR)$(BINDIR)/dwarfscope' \
		$(foreach file,man1/dwarfscope.1 man3/libdwarfscope.3,'$(DESTDIR)$(MANDIR)/$(file)') \
		$(foreach file,$(INSTALLED_LIBS),'$(DESTDIR)$(LIBDIR)/$(file)') \
		$(foreach file,$(HEADERS),'$(DESTDIR)$(INCLUDEDIR)/$(file)') \
		$(foreach file,$(EXAMPLES),'$(DESTDIR)$(DOCDIR)/$(file)')
	$(Q)for folder in '$(DESTDIR)$(INCLUDEDIR)/dwarfscope' '$(DESTDIR)$(DOCDIR)/examples' \
		'$(DESTDIR)$(DOCDIR)'; do \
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
	$(Q)umask 022 && $(MAKE) install PREFIX=/usr DESTDIR=$(O)/deb/debian/dwarfscope
	$(Q)scripts/deb.sh $(O)/deb $(VERSION)

## abi-baseline: make today's API the one that later commits must keep
abi-baseline:
	$(call need,abidw,abigail-tools)
	@mkdir -p $(O)
	$(Q)scripts/abi-describe lib $(SONAME) >$(O)/libdwarfscope.abi
	$(Q)mv $(O)/libdwarfscope.abi lib/libdwarfscope.abi
