# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The unit tests that call the command's code in their own process.

UNIT_HOST_ONLY += command_faults output

ifdef COLLECTION
ifndef GUEST
$(COLLECTION)/bin/unit: $(call objects,$(filter-out cli/main.c,$(CLI_SRCS)))
endif
endif
