/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Shots at the instructions and the variables of the fixtures that cases/probed.mk builds. */
#ifndef CASES_UNIT_SUPPORT_PROBED_H
#define CASES_UNIT_SUPPORT_PROBED_H

#include <inttypes.h>

#include "cases/unit/support/recorded.h"
#include "cases/unit/support/scene.h"

#define cleanup_scene cleanup(close_scene)

/* One sample at the @nth instruction of @function. */
#define AT(function, nth, weight, ...) \
	{ 1, (function), UINT64_C(4) * (nth), .period = (weight), __VA_ARGS__ }
/* One sample in no file, whose data address is @at bytes into a variable. */
#define IN(name, at, ...) { 1, NULL, 0x1234, .variable = (name), .address = (at), __VA_ARGS__ }
/* The fields of a shot on the CPU @n, in a thread of its own. */
#define ON(n) .tid = SCENE_PID + (n), .cpu = (n)

#endif
