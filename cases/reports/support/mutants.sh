# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# shellcheck shell=bash
# Writes mutants.json, for tests that have sourced toy.sh.

# mutant FILE FATE
mutant() {
	printf '{"file":"%s","line":3,"column":8,"from":"<","to":"<=","code":"\\tif (x <b> 0)","fate":"%s","tests":2}' "$@"
}

# mutants BASE IS-PARTIAL MUTANTS: they are of the sources that arm64 has tested.
mutants() {
	printf '{"version":1,"sources":"%s","base":"%s","runs":"arm64","seed":1,"partial":%s,"mutants":[%s]}' \
		"$(sha256sum <build/results/arm64/sources.sha256 | cut -c-64)" "$@" >build/results/mutants.json
}
