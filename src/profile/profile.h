/* The profile: what every source builds and every output reads.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H 1

#include <stdbool.h>
#include <stdint.h>

#include "util/intern.h"
#include "util/map.h"
#include "util/vector.h"

/* Parts of a profile refer to each other by index.  This is no index.  Every
   string belongs to the profile's STRINGS and may hold any bytes.  */
#define PROFILE_NONE UINT32_MAX

/* The most nodes that the stack tree gets for whole stacks; see
   profile_add_stack.  They take about 256 MiB.  */
#define PROFILE_NODE_LIMIT ((size_t) 6000000)

/* What was counted.  */
struct profile_event
{
  /* A short name such as "cpu-clock" or "page-faults".  */
  const char *name;
  /* The argument of -e, and libpfm4's reading of it, or NULL.  */
  const char *given;
  const char *decoded;
  /* Whether weights are nanoseconds, rather than numbers of events.  */
  bool is_time;
  /* What they are if neither, such as "bytes", or NULL.  Safe to print.  */
  const char *unit;
  /* The weight of every sample, or zero if it varies.  */
  uint64_t period;
  /* The samples a second that were asked for, or zero for a period.  */
  uint64_t frequency;
  /* Unless IS_TIME, how many events one count in a gmon file should stand
     for: a power of 1000.  */
  uint64_t gmon_unit;
};

enum object_kind
{
  /* An ELF file, or the vDSO.  Its addresses are those of link time.  */
  OBJECT_FILE,
  /* The kernel or a module, moved from its real address to a fixed one.  */
  OBJECT_KERNEL,
  /* Code of one process that has no file, at its run-time addresses.  */
  OBJECT_JIT,
  /* Code that we know nothing of but the PATH.  Its one address is 0.  */
  OBJECT_UNKNOWN,
  /* No code: its addresses are values of enum profile_mark.  */
  OBJECT_MARKS
};

/* Frames that stand for missing ones.  */
enum profile_mark
{
  MARK_NONE,
  /* The copied stack or the limit on frames ran out.  */
  MARK_TRUNCATED,
  MARK_UNWIND_FAILED,
  MARK_TREE_FULL
};

/* An executable segment.  */
struct object_segment
{
  uint64_t vaddr;
  uint64_t size;
  uint64_t offset;
};

struct binary;

struct object
{
  enum object_kind kind;
  /* As the process saw it, or a name in brackets.  */
  const char *path;
  /* In hex, or NULL.  With one, and with SEGMENTS, it gets gmon files.  */
  const char *build_id;
  /* Whether the file had no build-id, so that we hashed it.  */
  bool id_is_made;
  /* Whether some process ran it as its main program.  */
  bool is_program;
  /* The ELF header's EM_ value, class and byte order.  */
  unsigned machine;
  unsigned word_size;
  bool big_endian;
  /* In rising order, without overlaps.  */
  VECTOR (struct object_segment) segments;
  /* The bytes in the widest bin that its samples were read from, rounded up, or
     zero.  A bin's location is its start, or that of a function within it.  */
  unsigned bin_size;
  /* A handle for the layers that read files, or NULL; borrowed.  */
  struct binary *binary;
  /* From vaddr to the index of its location, plus one.  */
  struct map locations;
};

/* An address in an object.  A caller's is its return address minus one,
   which lies in the call instruction.  */
struct location
{
  uint64_t vaddr;
  /* The samples that fell here, and their total weight.  Where a wide bin of
     a gmon file spans functions they share its weight, so there may be weight
     without a sample: take figures from the weight.  */
  uint64_t samples;
  uint64_t weight;
  uint32_t object;
  /* Its run in PLACES; empty until it has been named.  */
  uint32_t first_place;
  uint32_t place_count;
};

/* A function, with all its clones and inlined copies.  */
struct function
{
  uint32_t object;
  /* To show: demangled, without parameters.  Need not be unique.  */
  const char *name;
  /* As the linker knows it, without a clone's suffix.  */
  const char *linkage_name;
  /* Where it is declared, or NULL and 0.  */
  const char *file;
  uint32_t line;
  /* Tells static functions of one name apart; zero for the others.  */
  uint64_t scope;
  /* Whether no name was found, so that NAME is one that we made up.  */
  bool is_nameless;
};

/* A position in source code.  A location has one for each function that is
   inlined there, innermost first, and last one for the real function.  */
struct place
{
  uint32_t function;
  /* NULL and 0 where not known.  */
  const char *file;
  uint32_t line;
  uint32_t discriminator;
};

/* Who was running.  Ids are zero unless an output needs them, so that a
   thousand runs of one program cost no more memory than one.  */
struct task
{
  const char *process_name;
  const char *thread_name;
  uint32_t pid;
  uint32_t tid;
  /* Its rank plus one, or zero for that of the run; see profile_task_rank.  */
  uint32_t rank;
  /* The root of its stacks.  */
  uint32_t node;
};

/* A node of the stack tree.  Parents come before their children.  */
struct node
{
  /* PROFILE_NONE for a task's root.  */
  uint32_t parent;
  /* A location, or for a root its task.  */
  uint32_t location;
  /* Its first child, or zero; the others are in LATER_CHILDREN.  */
  uint32_t first_child;
  /* The samples whose stack ends here, and their total weight.  */
  uint64_t samples;
  uint64_t weight;
};

/* The next four types hold what gmon files have in place of stacks.  */

/* A process, a rank or, if both members are zero, anyone.  */
struct origin
{
  uint32_t pid;
  /* Plus one.  */
  uint32_t rank;
};

/* The part of a location's samples that is of one origin.  */
struct share
{
  struct origin origin;
  uint32_t location;
  uint64_t samples;
  uint64_t weight;
};

/* An edge of the call graph, from a location in the caller to any location
   in the callee.  Both are in one object, unless the caller's is an
   OBJECT_UNKNOWN.  Two locations have one arc for each origin.  */
struct arc
{
  struct origin origin;
  uint32_t from;
  uint32_t to;
  /* Calls if the profile HAS_CALLS.  Otherwise the weight of the samples that
     had this edge, counted as profile/flat.h says.  */
  uint64_t count;
};

/* How often the basic block at a location ran.  */
struct block
{
  uint32_t location;
  uint64_t count;
};

/* How the samples were taken.  */
struct profile_run
{
  /* Since 1970, and the length of the run.  */
  uint64_t start_ns;
  uint64_t duration_ns;
  /* The most callers that were unwound.  */
  uint32_t max_frames;
  /* Samples that we read, and records that the kernel dropped.  */
  uint64_t received;
  uint64_t lost;
  /* Samples that it did not take, though there was room for them.  */
  uint64_t skipped;
  /* Time in which the kernel took no samples, to limit its own load.  */
  uint64_t throttled_ns;
  /* The MPI or Slurm rank plus one, or zero for none or several.  */
  uint32_t rank;
};

/* Read the members freely, but add to them only through the functions
   below.  Adding moves the vectors.  */
struct profile
{
  struct profile_event event;
  struct profile_run run;

  /* The sums over all locations.  SAMPLES is zero if the source told only of
     weights, as a heap profile does.  */
  uint64_t samples;
  uint64_t weight;

  VECTOR (struct object) objects;
  VECTOR (struct location) locations;
  VECTOR (struct function) functions;
  VECTOR (struct place) places;
  VECTOR (struct task) tasks;
  /* Empty if the source had no stacks.  */
  VECTOR (struct node) nodes;

  /* These are empty if it had stacks.  Samples of anyone have no share.  */
  VECTOR (struct share) shares;
  VECTOR (struct arc) arcs;
  VECTOR (struct block) blocks;
  /* Whether ARCS count real calls, as those of -pg programs do.  */
  bool has_calls;

  size_t node_limit;
  /* Samples whose stacks were shortened because of NODE_LIMIT.  */
  uint64_t folded_samples;

  struct intern strings;
  struct intern object_keys;
  struct intern function_keys;
  struct intern task_keys;
  struct map later_children;
  struct intern share_keys;
  struct intern arc_keys;
  struct map block_keys;
  /* The location of each enum profile_mark plus one, once it has one.  */
  uint32_t marks[MARK_TREE_FULL + 1];
};

/* Return an empty profile.  Release it with profile_end, which accepts
   NULL.  */
extern struct profile *profile_begin (void);
extern void profile_end (struct profile *profile);

/* Return PROFILE's own copy of TEXT, or NULL for NULL.  */
extern const char *profile_string (struct profile *profile, const char *text);

/* Each of the following returns the index of a part, adding it if it is
   new, and copies the strings that it is given.  */

/* Objects are one if they have the same BUILD_ID or, with none, the same
   KIND, PATH and SERIAL.  The caller fills in the rest of a new one.  */
extern uint32_t profile_object (struct profile *profile, enum object_kind kind,
				const char *path, const char *build_id,
				uint64_t serial);

extern uint32_t profile_location (struct profile *profile, uint32_t object,
				  uint64_t vaddr);
extern uint32_t profile_mark (struct profile *profile, enum profile_mark mark);

/* Functions are one if object, linkage name and scope are equal.  */
extern uint32_t profile_function (struct profile *profile,
				  const struct function *function);

extern uint32_t profile_task (struct profile *profile,
			      const struct task *task);

/* Give LOCATION these COUNT PLACES, at least one.  */
extern void profile_name (struct profile *profile, uint32_t location,
			  const struct place *places, size_t count);

/* Name LOCATION as part of a function of which only NAME is known.  */
extern void profile_name_plainly (struct profile *profile, uint32_t location,
				  const char *name);

/* Count SAMPLES of total WEIGHT at LOCATION, without a stack.  */
extern void profile_add_flat (struct profile *profile, uint32_t location,
			      uint64_t samples, uint64_t weight);

/* The same for samples of ORIGIN.  */
extern void profile_add_share (struct profile *profile, struct origin origin,
			       uint32_t location, uint64_t samples,
			       uint64_t weight);

/* Add COUNT to the arc of ORIGIN between the locations FROM and TO.  */
extern void profile_add_arc (struct profile *profile, struct origin origin,
			     uint32_t from, uint32_t to, uint64_t count);

extern void profile_add_block (struct profile *profile, uint32_t location,
			       uint64_t count);

/* Count SAMPLES of total WEIGHT in TASK, whose stack is the COUNT
   LOCATIONS, at least one, innermost first.  A stack that did not reach its
   root ends in a mark, and one that may have skipped frames has one there.

   As the tree nears its limit, a new stack keeps the outer frames that the
   tree has already, then MARK_TREE_FULL, then its innermost frame; at the
   limit, just the last two.  So self time is always exact.  */
extern void profile_add_stack (struct profile *profile, uint32_t task,
			       const uint32_t *locations, size_t count,
			       uint64_t samples, uint64_t weight);

/* Return whether every sample of PROFILE is in its stack tree.  */
static inline bool
profile_has_stacks (const struct profile *profile)
{
  return profile->nodes.count != 0
	 || (profile->weight == 0 && profile->arcs.count == 0
	     && profile->blocks.count == 0);
}

/* Return whether PROFILE tells how many samples its weight is made of.  */
static inline bool
profile_has_counts (const struct profile *profile)
{
  return profile->samples != 0 || profile->weight == 0;
}

/* Return an estimate of the weight that PROFILE lacks because the kernel
   dropped samples or took none.  */
extern double profile_lost_weight (const struct profile *profile);

/* Return the rank of TASK plus one, or zero.  */
static inline uint32_t
profile_task_rank (const struct profile *profile, const struct task *task)
{
  return task->rank != 0 ? task->rank : profile->run.rank;
}

/* Return an array with the task of each node.  The caller frees it.  */
extern uint32_t *profile_tasks_of_nodes (const struct profile *profile);

/* Return the mark that LOCATION is, or MARK_NONE.  */
extern enum profile_mark profile_mark_at (const struct profile *profile,
					  uint32_t location);

/* Return how outputs spell MARK, such as "[truncated]".  */
extern const char *profile_mark_name (enum profile_mark mark);

/* Return the function whose machine code holds LOCATION, which has been
   named.  */
static inline uint32_t
profile_real_function (const struct profile *profile, uint32_t location)
{
  const struct location *at = &profile->locations.items[location];
  return profile->places.items[at->first_place + at->place_count - 1].function;
}

#endif
