/* The BPF program in the kernel, through libbpf.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef BPF_LOADER_H
#define BPF_LOADER_H 1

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

/* Load libbpf, or return NULL.  Release the result with loader_end, which accepts NULL.  */
extern struct loader *loader_begin (void);
extern void loader_end (struct loader *loader);

/* Load the first PROGRAM_COUNT programs, for CPUs below CPU_COUNT and perhaps WITH_PYTHON, and fill *PARTS
   with descriptors that stay the loader's.  They replace any earlier ones, but the maps keep their
   contents.  After a failure, set errno.  */
extern bool loader_load (struct loader *loader, uint32_t cpu_count,
			 size_t program_count, bool with_python,
			 struct loader_parts *parts);

/* Give KEY the VALUE in MAP, or with NULL take it out.  */
extern bool loader_set (const struct loader *loader, int map, uint32_t key,
			const void *value);

#endif
