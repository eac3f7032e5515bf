// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The speed targets. speed.mk names the files, and docs/benchmarks.md explains each row. */
#include "cases/tools/bench/speed/rows.h"

#include <stddef.h>

#define ROW(work, peers_name, peers_job, our_job, ...)                           \
	{                                                                        \
		work, peers_name, peers_job, our_job, .targets = { __VA_ARGS__ } \
	}
#define JOB(line, pattern, ...) { .command = line, .expected = pattern, __VA_ARGS__ }
#define TIMES_LESS(which, times) { which, .factor = 1.0 / (times) }
#define TIMES_MORE(which, times) { which, .factor = (times) }
#define AT_MOST(which, most) { which, .limit = (most) }

/* The arguments that name a recording. */
#define PYTHON " {python.data}"
#define KERNEL " --vmlinux {vmlinux} {kernel.data}"

#define BY_TYPE " report -s type"
#define A_STRUCT "% .*struct \\w"
#define AN_ACCESS "\\b(load|store) "
#define A_TYPED_ROW "\"status\":\"typed\""
#define A_FRAME "_PyEval_EvalFrameDefault"

#define PERF_BY_TYPE JOB("{perf} report --stdio -s type -i" PYTHON, A_STRUCT)
#define ALL_TYPES(command, file) JOB(command " types --format json " file, A_TYPED_ROW)

/* The pipe's reader leaves after one line, and a shell gives 141 for the SIGPIPE that follows. */
#define FIRST_LINE(command) \
	JOB("(" command " types {vmlinux} || test $? = 141 || kill $$) | head -1", AN_ACCESS)

#define BY_NAME(command) JOB("xargs -a {vmlinux.names} " command " types {vmlinux}", AN_ACCESS)

#define WHOLE_FILE(file)                                                  \
	ROW("types/" file, NULL, ALL_TYPES("{old}", "{" file "}"),        \
	    ALL_TYPES("{ours}", "{" file "}"), TIMES_LESS(FIGURE_CPU, 2), \
	    TIMES_LESS(FIGURE_MEMORY, 2))

#define WITHOUT_TYPES(key, pattern)                                                            \
	ROW("report/" key, "perf", JOB("{perf} report --stdio -s " key " -i" PYTHON, pattern), \
	    JOB("{ours} report -s " key PYTHON, pattern), TIMES_LESS(FIGURE_CPU, 2))

#define WARM(arguments, recording, pattern) \
	JOB("{ours} " arguments, pattern, .after = "{ours}" BY_TYPE recording)

#define WARM_PYTHON(name, arguments, pattern)                                            \
	ROW("warm/python-" name, "perf", PERF_BY_TYPE, WARM(arguments, PYTHON, pattern), \
	    TIMES_LESS(FIGURE_CPU, 15))

#define WARM_KERNEL(name, arguments, pattern)                            \
	ROW("warm/kernel-" name, NULL, JOB("{old} " arguments, pattern), \
	    WARM(arguments, KERNEL, pattern), AT_MOST(FIGURE_WALL, 0.3))

#define CACHE_WRITE(name, recording)                                            \
	ROW("cache-write/" name, "--no-cache",                                  \
	    JOB("{ours}" BY_TYPE " --no-cache" recording, A_STRUCT),            \
	    JOB("{ours}" BY_TYPE recording, A_STRUCT, .must_fill_cache = true), \
	    TIMES_MORE(FIGURE_CPU, 1.1))

/* Without call chains, folded stacks only read the samples and name their functions. */
#define PARTS(recording, file, function)                                               \
	JOB("{ours} stacks --format folded" recording " && {ours} types --lines " file \
	    " " function,                                                              \
	    "(?s);" function " \\d.*" AN_ACCESS)

#define ANNOTATE(name, recording, file, function)                            \
	ROW("annotate/" name, "its parts", PARTS(recording, file, function), \
	    JOB("{ours} annotate" recording " " function, A_STRUCT), TIMES_MORE(FIGURE_CPU, 1))

#define STACKS(format)                                                                            \
	ROW("stacks/" format, "perf", JOB("{perf} script --no-inline -i {stacks.data}", A_FRAME), \
	    JOB("{ours} stacks --format " format " {stacks.data}", A_FRAME),                      \
	    TIMES_LESS(FIGURE_CPU, 8))

#define CALLS(program, call, file, names) \
	JOB("xargs -a " names " " program " " call " " file, "^[0-9.]+ microseconds")

#define API(call, file, names)                                          \
	ROW("api/" call, NULL, CALLS("{old-calls}", call, file, names), \
	    CALLS("{our-calls}", call, file, names), AT_MOST(FIGURE_CALL, 5))

const struct row rows[] = {
	WHOLE_FILE("python"),
	WHOLE_FILE("vmlinux"),
	WHOLE_FILE("ceph"),
	ROW("types/python-perf", "perf",
	    JOB("{askperf} --perf {perf} {python} <{python.operands}", "\tstruct \\w"),
	    ALL_TYPES("{ours}", "{python}"), TIMES_LESS(FIGURE_CPU, 100)),
	ROW("types/by-name", NULL, BY_NAME("{old}"), BY_NAME("{ours}"), TIMES_LESS(FIGURE_CPU, 8)),
	ROW("types/first-line", NULL, FIRST_LINE("{old}"), FIRST_LINE("{ours}"),
	    AT_MOST(FIGURE_WALL, 0.5)),

	ROW("report/type", "perf", PERF_BY_TYPE, JOB("{ours}" BY_TYPE PYTHON, A_STRUCT),
	    TIMES_LESS(FIGURE_CPU, 6), TIMES_LESS(FIGURE_WALL, 6)),
	WITHOUT_TYPES("sym", A_FRAME),
	WITHOUT_TYPES("dso", "% .*libc\\.so"),
	WITHOUT_TYPES("comm", "% .*python"),
	ROW("report/addresses", "no addresses", JOB("{ours}" BY_TYPE " {loads.data}", A_STRUCT),
	    JOB("{ours}" BY_TYPE " {addresses.data}", "by their data address"),
	    TIMES_MORE(FIGURE_CPU, 1.3)),

	WARM_PYTHON("again", "report -s type" PYTHON, A_STRUCT),
	WARM_PYTHON("layout", "report --type _object" PYTHON, "% .*ob_refcnt"),
	WARM_PYTHON("page", "report --format html" PYTHON, "ob_refcnt"),
	WARM_PYTHON("annotate", "annotate" PYTHON " PyUnicode_Substring", A_STRUCT),
	WARM_KERNEL("again", "report -s type" KERNEL, A_STRUCT),
	WARM_KERNEL("layout", "report --type sk_buff" KERNEL, "% .*data_len"),
	WARM_KERNEL("page", "report --format html" KERNEL, "data_len"),
	WARM_KERNEL("annotate", "annotate" KERNEL " tcp_ack", A_STRUCT),
	CACHE_WRITE("python", PYTHON),
	CACHE_WRITE("kernel", KERNEL),

	ANNOTATE("python", PYTHON, "{host-python}", "PyUnicode_Substring"),
	ANNOTATE("kernel", KERNEL, "{vmlinux}", "tcp_ack"),
	STACKS("text"),
	STACKS("json"),
	API("range", "{python}", "{python.names}"),
	API("register", "{python}", "{python.names}"),
	API("name", "{vmlinux}", "{vmlinux.names}"),
	{ NULL },
};
