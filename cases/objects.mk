# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Tests of `dwarfscope types` on files that only the host's tools make.

ifndef COLLECTION
PACKAGES.selftest += libdebuginfod1 rustc

$(call add_tool_test,objects/misleading@host,cases/objects/misleading.sh $(DWARFSCOPE) $(CLANG), \
	$(DWARFSCOPE))
$(foreach name,debuginfod rust, \
	$(call add_tool_test,objects/$(name)@host,cases/objects/$(name).sh $(DWARFSCOPE),$(DWARFSCOPE)))
endif
