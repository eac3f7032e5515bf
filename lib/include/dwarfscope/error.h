/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Errors. A function that can fail returns 0 or a negative errno value. Where there is more to
 * say than that, it takes a struct dws_error last, which may be NULL, and fills it on failure.
 */
#ifndef DWARFSCOPE_ERROR_H
#define DWARFSCOPE_ERROR_H

/* The caller allocates it, and its size never changes. A longer message is cut. */
struct dws_error {
	int code;	    /* what the function returned */
	char message[1020]; /* one line that names the file and the cause; may hold any bytes */
};

#endif
