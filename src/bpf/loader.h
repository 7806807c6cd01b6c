/* The BPF program in the kernel, through libbpf.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef BPF_LOADER_H
#define BPF_LOADER_H 1

#include "bpf/obstacle.h"
#include "util/system.h"

/* Whether this build has the program.  */
extern const bool loader_has_program;

struct loader;

/* The descriptors of what fetch.bpf.c defines.  */
struct loader_parts
{
  int settings;
  int pythons;
  int tops;
  int codes;
  int outputs;
  int receipts;
  /* By enum maps_output.  */
  int programs[2];
};

/* Load libbpf, and the first PROGRAM_COUNT programs for CPUs below CPU_COUNT, and fill
   *PARTS.  Return NULL, setting *OBSTACLE, after a failure.  Release the result, which owns the
   descriptors, with loader_end, which accepts NULL.  */
extern struct loader *loader_begin (uint32_t cpu_count, size_t program_count,
				    struct loader_parts *parts,
				    enum bpf_obstacle *obstacle);
extern void loader_end (struct loader *loader);

/* Give KEY the VALUE in MAP, or with NULL take it out.  */
extern bool loader_set (const struct loader *loader, int map, uint32_t key,
			const void *value);

#endif
