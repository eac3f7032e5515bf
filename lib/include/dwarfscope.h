/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* libdwarfscope: registers, call stacks and data types of sampled programs, on any architecture. */
#ifndef DWARFSCOPE_H
#define DWARFSCOPE_H

#include <dwarfscope/error.h>
#include <dwarfscope/maps.h>
#include <dwarfscope/object.h>
#include <dwarfscope/recording.h>
#include <dwarfscope/regs.h>
#include <dwarfscope/report.h>
#include <dwarfscope/types.h>
#include <dwarfscope/unwind.h>

#endif
