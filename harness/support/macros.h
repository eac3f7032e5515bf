/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* util/macros.h, for a file that also uses GLib. */
#ifndef HARNESS_SUPPORT_MACROS_H
#define HARNESS_SUPPORT_MACROS_H

#include "util/macros.h"

/* g_autoptr() uses the attribute `cleanup`, which our macro would replace. */
#undef cleanup

#endif
