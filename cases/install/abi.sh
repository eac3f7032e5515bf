#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The library keeps the ABI of the committed baseline, and the comparison tells growth from a break.
#
# usage: abi.sh SHARED_LIBRARY
. cases/harness/support/expect.sh

library=$1 soname=$(objdump -p "$1" | awk '$1 == "SONAME" { print $2 }')
[ "$(getconf LONG_BIT)" = 64 ] || { echo 'the baseline is of 64-bit hosts' && exit 4; }

scripts/abi-describe lib "$soname" >"$temporary/now.abi"
succeeds scripts/abi-compare lib/libdwarfscope.abi "$temporary/now.abi"
fails grep "='/" lib/libdwarfscope.abi

# What was compared is what the library exports, and that is all that the headers declare.
exported=$(nm -D --defined-only "$library" | awk '$2 != "A" { print $3 }' | sort)
succeeds diff - <(sed -n "s/.*<function-decl.* elf-symbol-id='\([^']*\)'.*/\1/p" \
	"$temporary/now.abi" | sort) <<<"$exported"
succeeds diff <(cut -d@ -f1 <<<"$exported" | sort) \
	<(gcc -E -Ilib/include lib/include/dwarfscope.h | grep -v '^typedef' |
		grep -Po '\bdws_\w+(?=\()' | sort)

# after_edit SCRIPT: compares today's ABI with what it is once sed has edited the headers and the map.
after_edit() {
	local copy=$temporary/edited

	rm -rf "$copy" && mkdir "$copy" && cp -r lib/include lib/libdwarfscope.map "$copy"
	sed -Ei "$1" "$copy"/include/dwarfscope/*.h "$copy/libdwarfscope.map"
	scripts/abi-describe "$copy" "$soname" >"$copy.abi" || return
	! cmp -s "$copy.abi" "$temporary/now.abi" || { echo 'the edit changed nothing' && return 1; }
	scripts/abi-compare "$temporary/now.abi" "$copy.abi"
}

at_end_of() {
	printf '/^%s \\{/,/^\\};/ s/^\\};/%s\\n&/' "$1" "$2"
}

grow_options=$(at_end_of 'struct dws_unwind_options' 'uint64_t later;')
succeeds after_edit "$grow_options"
succeeds after_edit "$(at_end_of 'struct dws_counts' 'uint64_t later;')"
succeeds after_edit "$(at_end_of 'struct dws_frame' 'bool in_padding;')"
succeeds after_edit "$(at_end_of 'enum dws_stop' ', DWS_STOP_LATER = 100')"
succeeds after_edit 's/^void dws_maps_free.*/&\nint dws_later(void);/; s/^\tdws_maps_free;/& dws_later;/'

fails after_edit '/^\tdws_maps_copy;/d'
says 'Removed function' dws_maps_copy
fails after_edit 's/DWARFSCOPE_0.1/DWARFSCOPE_9/'
says 'Removed functions'
fails after_edit 's/^(void dws_maps_free.*)\);/\1, int more);/'
says 'dws_maps_free' 'parameter 2'
fails after_edit 's/^uint64_t (dws_type_size)/uint32_t \1/'
says 'dws_type_size' 'return type changed'
fails after_edit 's/^(typedef int dws_frame_fn\()/\1int first, /'
says 'dws_frame_fn'
fails after_edit 's/^struct dws_frame \{/&\nuint64_t first;/'
says 'dws_frame' 'offset changed'
fails after_edit '/^\tbool guessed; /d'
says 'dws_frame' 'deletion'
fails after_edit "$(at_end_of 'struct dws_error' 'int later;')"
says 'dws_error' 'size changed'
fails after_edit 's/(DWS_STATUS_FRAME =) 2/\1 20/'
says 'DWS_STATUS_FRAME'
fails after_edit 's/(DWS_KEY_DSO = 1 <<) 5/\1 25/'
says 'DWS_KEY_DSO'
# Growth hides no break in the same struct.
fails after_edit "$grow_options; s/size_t max_frames/uint32_t max_frames/"
says 'max_frames'
