/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * libdwarfscope: registers, call stacks and data types of sampled programs, on any architecture.
 *
 * A program keeps working with later versions of the library if it holds to these rules:
 *
 * - A struct that starts with `size` is the caller's. Zero it, and set `size` to its sizeof.
 * - Any other but struct dws_error is the library's, which may add fields at its end. Use it
 *   through the pointer that you got, and never as an element of an array.
 * - An enum keeps its values and may gain more, so give a switch on it a default.
 */
#ifndef DWARFSCOPE_H
#define DWARFSCOPE_H

#include <dwarfscope/error.h>
#include <dwarfscope/maps.h>
#include <dwarfscope/object.h>
#include <dwarfscope/recording.h>
#include <dwarfscope/regs.h>
#include <dwarfscope/report.h>
#include <dwarfscope/structs.h>
#include <dwarfscope/tuning.h>
#include <dwarfscope/types.h>
#include <dwarfscope/unwind.h>

#endif
