// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Reads SPE packets. Each is a header of one or two bytes, whose bits 5:4 give the size of the
 * little-endian payload; so a packet that we do not know can be skipped.
 */
#include "lib/perfdata/spe.h"

#define PADDING 0x00
#define END 0x01
#define TIMESTAMP 0x71
#define EXTENDED 0x20 /* its low two bits extend the index of the next header */
#define ADDRESS 0xb0
#define COUNTER 0x98
#define EVENTS 0x42
#define SOURCE 0x43
#define OPERATION 0x48
#define CONTEXT 0x64

#define CLASS_LOAD_STORE 1
#define COUNTER_TOTAL_LATENCY 0
#define ADDRESS_BITS 56

/* Far more than a core writes for one operation. */
#define MAX_PACKETS 256

enum address_index {
	ADDRESS_PC = 0,
	ADDRESS_VIRTUAL = 2,
	ADDRESS_PHYSICAL = 3,
};

/* The top byte holds a tag or the exception level. Bit 55 tells the kernel's half. */
static void take_address(struct spe_operation *operation, unsigned int index, uint64_t payload)
{
	if (index == ADDRESS_PC) {
		operation->pc = (uint64_t)sign_extend(payload, ADDRESS_BITS);
		operation->has_pc = true;
	} else if (index == ADDRESS_VIRTUAL) {
		operation->address = (uint64_t)sign_extend(payload, ADDRESS_BITS);
	} else if (index == ADDRESS_PHYSICAL) {
		operation->physical_address = payload & low_bits(ADDRESS_BITS);
	}
}

static void take_packet(struct spe_operation *operation, unsigned int header, unsigned int index,
			uint64_t payload)
{
	if ((header & 0xf8) == ADDRESS) {
		take_address(operation, index, payload);
	} else if ((header & 0xf8) == COUNTER && index == COUNTER_TOTAL_LATENCY) {
		operation->latency = payload;
	} else if ((header & 0xcf) == EVENTS) {
		operation->events = payload;
	} else if ((header & 0xcf) == SOURCE) {
		operation->source = payload;
		operation->has_source = true;
	} else if (header == (OPERATION | CLASS_LOAD_STORE)) {
		operation->kind = payload & 1 ? SPE_STORE : SPE_LOAD;
	} else if ((header & 0xfc) == CONTEXT) {
		operation->context = (uint32_t)payload;
		operation->has_context = true;
	} else if (header == TIMESTAMP) {
		operation->timestamp = payload;
	}
}

void spe_skip_padding(struct reader *packets)
{
	while (packets->left && *packets->at == PADDING)
		read_bytes(packets, 1);
}

bool spe_read_operation(struct reader *packets, struct spe_operation *operation)
{
	*operation = (struct spe_operation){};
	packets->big_endian = false;
	for (size_t i = 0; i < MAX_PACKETS; i++) {
		unsigned int header, index = 0;

		spe_skip_padding(packets);
		header = (unsigned int)read_uint(packets, 1);
		if (header == END)
			return operation->has_pc;
		if ((header & 0xfc) == EXTENDED) {
			index = (header & 3) << 3;
			header = (unsigned int)read_uint(packets, 1);
		}
		if (header >= 0x40)
			take_packet(operation, header, index | (header & 7),
				    read_uint(packets, 1U << (header >> 4 & 3)));
		if (packets->overrun)
			break;
		if (header == TIMESTAMP)
			return operation->has_pc;
	}
	return false;
}
