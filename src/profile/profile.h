/* The profile: what every source builds and every output reads.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H 1

#include "profile/metric.h"
#include "profile/rank.h"
#include "profile/times.h"
#include "util/intern.h"
#include "util/map.h"
#include "util/vector.h"

/* Parts of a profile refer to each other by index.  This is no index.  Every
   string belongs to the profile's STRINGS and may hold any bytes.  */
#define PROFILE_NONE MAP_ABSENT

/* The most nodes that the stack tree gets for whole stacks; see
   profile_add_stack.  They take about 256 MiB.  */
#define PROFILE_NODE_LIMIT ((size_t) 6000000)

/* The most metrics that a profile has.  */
#define PROFILE_METRIC_LIMIT 16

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
  OBJECT_MARKS,
  /* No code either: what a thread was doing, as profile/state.h has it.  */
  OBJECT_STATES,
  /* A file of Python source, with addresses as profile/python.h makes them up.  */
  OBJECT_PYTHON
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
struct segment
{
  uint64_t vaddr;
  uint64_t size;
  uint64_t offset;
};

struct binary;
struct window;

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
  VECTOR (struct segment) segments;
  /* The bytes in the widest bin that its samples were read from, rounded up, or
     zero.  A bin's location is its start, or that of a function within it.  */
  unsigned bin_size;
  /* A handle for the layers that read files, or NULL; borrowed.  */
  struct binary *binary;
  /* From vaddr to the index of its location.  */
  struct map locations;
};

/* An address in an object.  A caller's is its return address minus one,
   which lies in the call instruction.  */
struct location
{
  uint64_t vaddr;
  uint32_t object;
  /* Its run in FRAMES; empty until it has been named.  */
  uint32_t first_frame;
  uint32_t frame_count;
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
struct source_frame
{
  uint32_t function;
  /* NULL and 0 where not known.  */
  const char *file;
  uint32_t line;
  uint32_t discriminator;
};

/* Who was running.  Ids are zero unless an output needs them, so that a
   thousand runs of one program cost no more memory than one.  Gmon files tell
   of no threads, and of no names, which are then NULL.  */
struct task
{
  const char *process_name;
  const char *thread_name;
  uint32_t pid;
  uint32_t tid;
  int32_t rank;
  /* Whether it is one thread that was blocked all through a run of --wall.  */
  bool is_idle;
  /* Its empty stack, or PROFILE_NONE while it has had no other.  */
  uint32_t root;
};

/* A stack is the index of the node of its innermost frame.  Parents come before
   their children.  Each task has a tree of its own, so that a stack leads to
   its totals without hashing.  */
struct stack_node
{
  /* Both are PROFILE_NONE for a task's root.  */
  uint32_t parent;
  uint32_t location;
  /* For the lookups of stacks.c.  */
  uint32_t first_child;
  uint32_t first_total;
};

/* All that was measured of one metric with one stack.  */
struct total
{
  uint32_t task;
  uint32_t stack;
  uint32_t metric;
  union
  {
    /* For stacks.c: that of the stack's next metric.  */
    uint32_t next;
    /* In a selection: its index in the whole, and so in the times.  */
    uint32_t origin;
  };
  struct figure figure;
};

/* An edge of the call graph, from a location in the caller to any location
   in the callee.  Both are in one object, unless the caller's is an
   OBJECT_UNKNOWN.  */
struct arc
{
  uint32_t task;
  uint32_t metric;
  uint32_t from;
  uint32_t to;
  /* Calls if the profile HAS_CALLS.  Otherwise the weight of the samples that
     had this edge, counted as analysis/flat.h says.  */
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
  /* The part of the run in which sampling was switched off.  */
  uint64_t paused_ns;
  /* The MPI or Slurm rank of all its tasks, or RANK_NONE.  */
  int32_t rank;
};

/* A sentence of the account that the run ended with.  */
struct remark
{
  const char *text;
  bool is_warning;
};

/* Read the members freely, but add to them only through the functions
   below.  Adding moves the vectors.  */
struct profile
{
  struct profile_run run;
  VECTOR (struct remark) account;
  VECTOR (struct metric) metrics;
  /* The first of those, or NULL; in a selection, the one that is selected.  */
  struct metric *metric;
  /* The one to select unless the user names another.  */
  uint32_t default_metric;

  VECTOR (struct object) objects;
  VECTOR (struct location) locations;
  VECTOR (struct function) functions;
  VECTOR (struct source_frame) frames;
  VECTOR (struct task) tasks;
  VECTOR (struct stack_node) stacks;
  VECTOR (struct total) totals;
  /* A selection has just the TOTALS of its metric, and those of the rest here.  It
     also sums the idle threads that it leaves out.  */
  VECTOR (struct total) others;
  uint64_t idle_threads;
  uint64_t idle_weight;
  /* Whether a selection has STACKS of its own.  */
  bool owns_stacks;

  /* NULL if no times are kept.  To have them kept, set it before there are totals; it is
     the profile's then.  */
  struct times *times;
  /* The ticks of those that a selection has, and the options that narrow it further, or NULL.  */
  struct stretch stretch;
  const char *filter_text;
  /* Its metric's weight without either, and how much of that is in stacks too incomplete to
     tell whether they belong.  */
  uint64_t whole_weight;
  uint64_t doubtful_weight;

  /* Unless NULL, it is told of all that is added.  It is borrowed.  */
  struct window *window;

  /* Whether it is a histogram, as gmon files hold, so that each stack has one
     frame and says nothing of callers.  Only such a profile has arcs and
     blocks.  */
  bool is_flat;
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
  struct intern arc_keys;
  struct map block_keys;
  /* The location of each enum profile_mark, or PROFILE_NONE.  */
  uint32_t marks[MARK_TREE_FULL + 1];
};

/* Return an empty profile.  Release it with profile_end, which accepts
   NULL.  */
extern struct profile *profile_begin (void);
extern void profile_end (struct profile *profile);

/* Free the memory that only adding stacks, bins, arcs and blocks needs.  */
extern void profile_seal (struct profile *profile);

/* Let stacks be added again, after that or after they have been moved there.  */
extern void profile_unseal (struct profile *profile);

/* Return PROFILE's own copy of TEXT, or NULL for NULL.  */
extern const char *profile_string (struct profile *profile, const char *text);

extern void profile_add_remark (struct profile *profile, struct remark remark);

/* Each of the following returns the index of a part, adding it if it is
   new, and copies the strings that it is given.  */

/* A metric is always new, and starts with no samples.  */
extern uint32_t profile_add_metric (struct profile *profile,
				    const struct metric *metric);

/* Objects are one if they have the same BUILD_ID or, with none, the same
   KIND, PATH and SERIAL.  The caller fills in the rest of a new one.  */
extern uint32_t profile_object (struct profile *profile, enum object_kind kind,
				const char *path, const char *build_id,
				uint64_t serial);

extern uint32_t profile_location (struct profile *profile, uint32_t object,
				  uint64_t vaddr);
extern uint32_t profile_mark (struct profile *profile, enum profile_mark mark);

/* The one location of the OBJECT_UNKNOWN at PATH.  */
extern uint32_t profile_unknown (struct profile *profile, const char *path);

/* Functions are one if object, linkage name and scope are equal.  */
extern uint32_t profile_function (struct profile *profile,
				  const struct function *function);

extern uint32_t profile_task (struct profile *profile,
			      const struct task *task);

/* Give LOCATION these COUNT FRAMES, at least one.  */
extern void profile_name (struct profile *profile, uint32_t location,
			  const struct source_frame *frames, size_t count);

/* Name LOCATION as part of a function of which only NAME is known, which we
   made up if it IS_NAMELESS.  */
extern void profile_name_plainly (struct profile *profile, uint32_t location,
				  const char *name, bool is_nameless);

/* Add FIGURE to the total of METRIC in TASK, whose stack is the COUNT
   LOCATIONS, at least one, innermost first; and return as profile_add_total does.  A stack that did not reach its
   root ends in a mark, and one that may have skipped frames has one there.

   As the tree nears its limit, a new stack keeps the outer frames that the
   tree has already, then MARK_TREE_FULL, then its innermost frame; at the
   limit, just the last two.  So self time is always exact.  */
extern struct series *profile_add_stack (struct profile *profile,
					 uint32_t task, uint32_t metric,
					 const uint32_t *locations,
					 size_t count, struct figure figure);

/* The two halves of that.  The first returns the stack, and sets *IS_FOLDED if it
   had to be shortened.  The second returns the series to which the caller must add the same
   figure, or NULL if there are no times.  */
extern uint32_t profile_stack (struct profile *profile, uint32_t task,
			       const uint32_t *locations, size_t count,
			       bool *is_folded);
extern struct series *profile_add_total (struct profile *profile,
					 struct total total);

/* Return the empty stack of TASK.  */
extern uint32_t profile_root (struct profile *profile, uint32_t task);

/* COUNT LOCATIONS, innermost first, that lie inside STACK.  */
struct stack_path
{
  uint32_t stack;
  uint32_t count;
  const uint32_t *locations;
};

#define PROFILE_PATH_LIMIT 64

/* Move each of the COUNT PATHS, at most that many, inwards as far as the tree goes.  They are followed side by
   side, so that their waits for memory overlap.  */
extern void profile_follow_paths (const struct profile *profile,
				  struct stack_path *paths, size_t count);

/* As profile_stack, for a PATH in the tree of TASK.  */
extern uint32_t profile_path_stack (struct profile *profile, uint32_t task,
				    struct stack_path path, bool *is_folded);

/* Add TOTAL, which came about between two readings of the clock.  */
extern void profile_add_timed (struct profile *profile, struct total total,
			       uint64_t from, uint64_t to);

/* Move the figure of *TOTAL, which has been added for the clock's TIME, to STACK, and make that
   its stack.  */
extern void profile_move_total (struct profile *profile, struct total *total,
				uint64_t time, uint32_t stack);

/* Note a GAP of WEIGHT between two readings of the clock, if there are times.  */
extern void profile_add_gap (struct profile *profile, enum times_gap gap,
			     uint64_t weight, uint64_t from, uint64_t to);

extern void profile_drop_times (struct profile *profile);

/* Return the stack that has LOCATION inside the frames of STACK.  */
extern uint32_t profile_push (struct profile *profile, uint32_t stack,
			      uint32_t location);

/* These three make PROFILE flat; it must have no stacks of the former kind.  */
extern void profile_add_bin (struct profile *profile, uint32_t task,
			     uint32_t metric, uint32_t location,
			     struct figure figure);
extern void profile_add_arc (struct profile *profile, struct arc arc);
extern void profile_add_block (struct profile *profile, struct block block);

/* Multiply the weights of METRIC in PROFILE, which has no arcs, by FACTOR if
   that is above one, as for an event that was counted only some of the time.
   The numbers of samples stay, so it no longer has a fixed period.  */
extern void profile_scale (struct profile *profile, uint32_t metric,
			   double factor);

/* Forget each metric of PROFILE that is not marked in IS_KEPT.  It has no arcs of
   those, and keeps at least one.  */
extern void profile_keep_metrics (struct profile *profile,
				  const bool *is_kept);

/* Forget all stacks and totals, and keep no more times.  */
extern void profile_clear_stacks (struct profile *profile);

/* Return the total of METRIC with STACK, or NULL.  PROFILE is not a
   selection.  */
extern struct total *profile_find_total (const struct profile *profile,
					 uint32_t stack, uint32_t metric);

struct locations
{
  VECTOR (uint32_t);
};

/* Make *OUT the locations of STACK, innermost first.  */
extern void profile_unfold (const struct profile *profile, uint32_t stack,
			    struct locations *out);

/* Return an estimate of the weight that the selection PROFILE lacks because the
   kernel dropped samples or took none.  */
extern double profile_lost_weight (const struct profile *profile);

/* Return the weight of METRIC in the stacks that have a mark.  */
extern uint64_t profile_marked_weight (const struct profile *profile,
				       uint32_t metric);

/* Return the mark that LOCATION is, or MARK_NONE.  */
extern enum profile_mark profile_mark_at (const struct profile *profile,
					  uint32_t location);

/* Return how outputs spell MARK, such as "[truncated]".  */
extern const char *profile_mark_name (enum profile_mark mark);

/* Return what to call OBJECT in short.  */
static inline const char *
object_name (const struct object *object)
{
  return object->path[0] == '[' ? object->path : basename (object->path);
}

/* Return whether OBJECT holds code, rather than frames that we put in.  */
static inline bool
object_is_code (const struct object *object)
{
  return object->kind != OBJECT_MARKS && object->kind != OBJECT_STATES;
}

/* Return whether OBJECT holds machine code whose addresses we know.  */
static inline bool
object_has_addresses (const struct object *object)
{
  return object->kind <= OBJECT_JIT;
}

/* Return whether OBJECT is code of the kernel, known or not.  */
static inline bool
object_is_kernel (const struct object *object)
{
  return object->kind == OBJECT_KERNEL
	 || strcmp (object->path, "[kernel]") == 0;
}

/* Return whether OBJECT is the kernel or one of the system's libraries.  */
static inline bool
object_is_library (const struct object *object)
{
  return !object->is_program && object->kind != OBJECT_PYTHON
	 && (object->kind == OBJECT_KERNEL || object->path[0] == '['
	     || startswith (object->path, "/lib")
	     || startswith (object->path, "/usr/lib"));
}

/* The same, but not for what a JIT compiler has made of the user's program.  */
static inline bool
object_is_of_system (const struct object *object)
{
  return object_is_library (object) && object->kind != OBJECT_JIT;
}

/* Return the location where the samples of TOTAL fell.  */
static inline uint32_t
profile_leaf (const struct profile *profile, const struct total *total)
{
  return profile->stacks.items[total->stack].location;
}

/* Return whether TASK stands for every process that a flat profile does not
   tell apart.  */
static inline bool
profile_is_anyone (const struct profile *profile, uint32_t task)
{
  return profile->is_flat && profile->tasks.items[task].pid == 0
	 && profile->tasks.items[task].rank == RANK_NONE;
}

static inline const struct object *
profile_object_at (const struct profile *profile, uint32_t location)
{
  return &profile->objects.items[profile->locations.items[location].object];
}

static inline const struct object *
profile_object_of (const struct profile *profile, uint32_t function)
{
  return &profile->objects.items[profile->functions.items[function].object];
}

/* Return the location at VADDR in OBJECT, or PROFILE_NONE.  */
static inline uint32_t
profile_find_location (const struct object *object, uint64_t vaddr)
{
  return map_get_index (&object->locations, vaddr);
}

/* Return the source frames of AT, which has been named.  */
static inline const struct source_frame *
profile_frames (const struct profile *profile, const struct location *at)
{
  return &profile->frames.items[at->first_frame];
}

/* Return the function whose machine code holds LOCATION, which has been
   named.  */
static inline uint32_t
profile_real_function (const struct profile *profile, uint32_t location)
{
  const struct location *at = &profile->locations.items[location];
  return profile_frames (profile, at)[at->frame_count - 1].function;
}

static inline const struct function *
profile_function_at (const struct profile *profile, uint32_t location)
{
  return &profile->functions.items[profile_real_function (profile, location)];
}

#endif
