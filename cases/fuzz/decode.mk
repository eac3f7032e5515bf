# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
FUZZ_FORMS.decode := $(ALL_ARCHES)
FUZZ_OPTIONS.decode := -max_len=256
FUZZ_MUTATIONS.decode := 5000
