# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Tests of `dwarfscope types` on files that only the host's linkers make.

ifndef COLLECTION
$(call add_tool_test,objects/misleading@host,cases/objects/misleading.sh $(DWARFSCOPE) $(CLANG), \
	$(DWARFSCOPE))
endif
