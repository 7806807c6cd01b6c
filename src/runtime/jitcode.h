/* Which code was at an address of a process, and when.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RUNTIME_JITCODE_H
#define RUNTIME_JITCODE_H 1

/* A compiler may reuse an address, and may write its jitdump long after the code has run.  So each
   use of an address is a site with a location of its own, and samples are remembered until the file
   has passed their time.  Those that it shows to be of other code are then moved.  */

#include "profile/carry.h"
#include "runtime/jitdump.h"
#include "track/maps.h"

struct jitcode_site
{
  uint64_t pc;
  /* Of its first sample.  */
  uint64_t time;
  uint32_t location;
  /* Its number in the jitdump, or PROFILE_NONE.  */
  uint32_t load;
  /* Those that fell here.  */
  uint64_t samples;
};

struct jitcode_sample
{
  uint64_t time;
  struct total total;
  /* Whether it was the first of a site.  */
  bool is_first;
};

/* Set PROFILE, which is borrowed, and leave the rest zero.  Set OBJECT before the first site, and DUMP,
   which is taken over, once there is one.  Release it with jitcode_clear.  */
struct jitcode
{
  struct profile *profile;
  uint32_t object;
  struct jitdump *dump;

  /* The loads so far.  The high half of each OFFSET is the number.  */
  struct maps loaded;
  uint64_t loaded_time;
  /* Counts those that have replaced others.  */
  uint64_t replacements;

  VECTOR (struct jitcode_site) sites;
  /* From a pc to its latest site, and from a location to its site.  */
  struct map by_pc;
  struct map by_location;
  bool has_new_site;
  VECTOR (struct jitcode_sample) unsettled;
};

extern void jitcode_clear (struct jitcode *code);

/* Take in the loads up to TIME, as far as the file had them at its last refresh.  */
extern void jitcode_catch_up (struct jitcode *code, uint64_t time);

/* Return the number of the load that now holds PC, or PROFILE_NONE.  */
extern uint32_t jitcode_load_at (const struct jitcode *code, uint64_t pc);

/* Return the location of PC for a sample at TIME.  */
extern uint32_t jitcode_locate (struct jitcode *code, uint64_t pc,
				uint64_t time);

/* Tell of that sample, which has been added to the profile as TOTAL, or has no figure.  */
extern void jitcode_count (struct jitcode *code, const struct total *total,
			   uint64_t time);

/* Pass the stacks that it holds to CARRY.  Their samples can be moved no more.  */
extern void jitcode_carry (struct jitcode *code, struct carry *carry);

/* Name the sites that the jitdump knows, unless they have names, in the profile or in other NAMES with
   its objects and locations.  */
extern void jitcode_name (struct jitcode *code, struct profile *names);

#endif
