# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
FUZZ_OPTIONS.unwind := -max_len=1024
FUZZ_MUTATIONS.unwind := 1000
