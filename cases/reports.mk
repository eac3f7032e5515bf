# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The tests of the gate, the dashboard and the CI jobs.

PACKAGES.selftest += libxml2-utils chromium fonts-dejavu-core

$(foreach test,$(sort $(wildcard cases/reports/*.sh)), \
	$(call add_tool_test,$(test:cases/%.sh=%)@host,$(test),$(O)/bin/dwsreport))
