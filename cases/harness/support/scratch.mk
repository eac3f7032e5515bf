# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Every make in the scratch tree reads this first: no scorecard and no generated programs.
override CHECK_STEPS :=
override GUEST_SEEDS :=
