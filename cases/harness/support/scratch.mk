# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Every make in the scratch tree reads this first: no generated programs, none of the files that
# are built from cases which it lacks, and no fixtures, which its one unit test does not open.
override COLLECTION_FILES = $(COLLECTION)/bin/dwarfscope
override GUEST_SEEDS :=
override PORTABLE_ARCHES :=
