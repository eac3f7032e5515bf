#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# How bench-report counts typed samples, with stand-ins for the two programs.
#
# usage: report.sh BENCH-REPORT
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cat >"$scratch/ours" <<'END'
#!/bin/sh
echo '{"kind":"row","samples":150}'
echo '{"kind":"event","total":{"samples":200},"typed":{"samples":150}}'
END
cat >"$scratch/perf" <<'END'
#!/bin/sh
echo '# 100% of 7 samples'
echo '  60.00%  120  (unknown)'
echo '  25.00%   50  struct a'
echo '  10.00%   20  (stack operation)'
echo '   5.00%   10  (stack canary)'
END
chmod +x "$scratch/ours" "$scratch/perf"

"$1" any.data "$scratch/ours" "$scratch/perf" | tee "$scratch/table"
grep -Eq '^dwarfscope +200 +75\.0%$' "$scratch/table"
grep -Eq '^perf +200 +30\.0%$' "$scratch/table"
if "$1" any.data false; then
	echo 'a program that failed was measured' >&2
	exit 1
fi
