/* Following the frames of a thread of CPython.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-2.0-or-later  */

#ifndef RUNTIME_CPYTHON_WALK_H
#define RUNTIME_CPYTHON_WALK_H 1

/* This is compiled twice: into the BPF program, for samples, and into
   cpython_probe.c, for threads that are asleep.  So it has no library, its loops are steps
   that the includer repeats, and its bounds are in a form that BPF's verifier sees.  */

#include "event/fetch.h"
#include "runtime/cpython_layout.h"

#define CPYTHON_INLINE static inline __attribute__ ((always_inline))

/* The time that the kernel takes to check a program goes with its size.  */
#define CPYTHON_SHARED static __attribute__ ((noinline, unused))

/* Keeps the compiler from checking one copy of VALUE and using another.  */
#define CPYTHON_BARRIER(value) __asm__ volatile("" : "+r"(value))

/* The most states that are looked through.  */
#define CPYTHON_THREAD_LIMIT 16384

/* A walk ends within so many steps.  */
#define CPYTHON_STEP_LIMIT (CPYTHON_THREAD_LIMIT + FETCH_FRAME_LIMIT + 1)

/* How many words of each string of a code object go into its key.  */
#define CPYTHON_KEY_WORDS 8

/* The words of a code object that hold its sizes, the addresses of its parts, and from 3.12 on a
   number that no other has.  */
#define CPYTHON_HEADER_START 3
#define CPYTHON_HEADER_END 20

/* Reading its strings too takes four times as long.  But before 3.12, only they tell it from a
   twin: one with an equal header that had its address before.  So they are read in its first few
   samples, then in every few, and whenever it is innermost; and after a twin has been met, in every
   sample for a long while.  */
#define CPYTHON_FEW 8
#define CPYTHON_LONG_WHILE 1000000
#define CPYTHON_RECENT_BITS 10

/* Where the id of a thread is in the struct pthread of glibc, and in that of musl.  */
#if defined __aarch64__ || defined __TARGET_ARCH_arm64
# define CPYTHON_GLIBC_TID 0xd0
# define CPYTHON_MUSL_TID 0x20
#else
# define CPYTHON_GLIBC_TID 0x2d0
# define CPYTHON_MUSL_TID 0x30
#endif

/* The owner of an entry frame from 3.12 on, or a higher one.  */
#define CPYTHON_ENTRY_OWNER 3
#define CPYTHON_GENERATOR_OWNER 1

struct cpython_text
{
  __u64 address;
  __u64 size;
  __u64 width;
};

/* Set PROCESS, and PID, which tells it from others; TID, which is the id in the thread's own namespace; and how many SEARCHES may be made.  */
struct cpython_walk
{
  struct cpython_process process;
  __u32 pid;
  __u32 tid;
  __u32 searches;
  /* Counts the walks.  */
  __u64 serial;
  /* PyCode_Type, once it has been met.  */
  __u64 code_type;

  /* The last state that was the thread's.  */
  __u64 state;

  /* What is to be looked at next.  */
  __u64 interpreter;
  __u64 thread;
  __u64 cframe;
  __u64 frame;

  /* Up to this serial, all strings are read.  */
  __u64 wary_until;
  struct cpython_recent
  {
    /* Nothing changes during one walk, so recursion reads a code object just once.  */
    __u64 serial;
    __u64 code;
    __u64 header_hash;
    __u64 key;
    __u64 copies;
    __u64 uses;
  } recent[1 << CPYTHON_RECENT_BITS];
  struct cpython_text texts[3];
  __u64 object[CPYTHON_OBJECT_LIMIT / 8 + 1];
  __u64 words[CPYTHON_KEY_WORDS];

  struct fetch_frames frames;
  struct fetch_code code;
};

/* The includer defines these, and the structure that they share.  The first
   returns zero if it could read, and else clears BYTES.  The last passes on the first SIZE bytes of CODE.  */
struct cpython_host;
CPYTHON_INLINE long cpython_read (struct cpython_host *host, void *bytes,
				  __u32 size, __u64 address);
CPYTHON_INLINE int cpython_is_known (struct cpython_host *host, __u64 key);
CPYTHON_INLINE void cpython_send (struct cpython_host *host,
				  struct fetch_code *code, __u32 size);

#define CPYTHON_AT(walk, offset) \
 ((walk)->process.layout.offsets[CPYTHON_##offset])

/* Return the word at ADDRESS, or zero.  */
CPYTHON_SHARED __u64
cpython_word (struct cpython_host *host, __u64 address)
{
  __u64 word;
  cpython_read (host, &word, sizeof word, address);
  return word;
}

/* Read the object at ADDRESS, up to the word that holds the offset LAST.  */
CPYTHON_INLINE int
cpython_load (struct cpython_host *host, struct cpython_walk *walk,
	      __u64 address, __u32 last)
{
  return cpython_read (host, walk->object, (last & CPYTHON_OBJECT_LIMIT) + 8,
		       address)
	 == 0;
}

/* Return the field at OFFSET in that object, with what follows in its word.  */
CPYTHON_INLINE __u64
cpython_field (const struct cpython_walk *walk, __u32 offset)
{
  return walk->object[(offset & CPYTHON_OBJECT_LIMIT) / 8] >> offset % 8 * 8;
}

CPYTHON_INLINE __u32
cpython_higher (__u32 a, __u32 b)
{
  return a > b ? a : b;
}

/* Start a walk.  Return whether the runtime is there.  */
CPYTHON_INLINE int
cpython_start (struct cpython_host *host, struct cpython_walk *walk)
{
  walk->serial++;
  walk->thread = walk->frame = walk->code_type = 0;
  walk->frames.kind = FETCH_FRAMES;
  walk->frames.end = FETCH_TOO_DEEP;
  walk->frames.count = 0;
  walk->frames.runtime = walk->process.runtime;
  return cpython_read (host, &walk->interpreter, sizeof walk->interpreter,
		       walk->process.runtime
			   + CPYTHON_AT (walk, RUNTIME_INTERPRETERS))
	 == 0;
}

/* Return the id of the thread whose state has been loaded.  */
CPYTHON_INLINE __u32
cpython_tid (struct cpython_host *host, const struct cpython_walk *walk)
{
  __u64 id = cpython_field (walk, CPYTHON_AT (walk, THREAD_ID));
  if (walk->process.layout.minor >= 11)
    return (__u32) id;
  /* In glibc, musl's place has a random word, which in one process of a thousand looks like an id.  */
  __u32 of_glibc = (__u32) cpython_word (host, id + CPYTHON_GLIBC_TID);
  if (of_glibc == walk->tid)
    return of_glibc;
  __u32 of_musl = (__u32) cpython_word (host, id + CPYTHON_MUSL_TID);
  return of_musl - 1 < 1U << 22 ? of_musl : of_glibc;
}

/* Load the state at THREAD.  Set FRAME if it is ours and has one: a state that another
   thread is yet to take over has its maker's id.  */
CPYTHON_SHARED void
cpython_try_thread (struct cpython_host *host, struct cpython_walk *walk,
		    __u64 thread)
{
  if (!cpython_load (host, walk, thread, CPYTHON_AT (walk, THREAD_ID))
      || cpython_tid (host, walk) != walk->tid)
    return;
  walk->frame = walk->cframe
      = cpython_field (walk, CPYTHON_AT (walk, THREAD_FRAME));
  if (CPYTHON_AT (walk, CFRAME_PREVIOUS) != 0)
    walk->frame
	= cpython_word (host, walk->cframe + CPYTHON_AT (walk, CFRAME_FRAME));
  if (walk->frame != 0)
    walk->state = thread;
}

/* Try the STATE that the thread had before, which may be zero.  With subinterpreters it may have several, so that
   only a search will do.  */
CPYTHON_INLINE void
cpython_recall (struct cpython_host *host, struct cpython_walk *walk,
		__u64 state)
{
  if (state == 0
      || cpython_word (host,
		       walk->interpreter + CPYTHON_AT (walk, INTERPRETER_NEXT))
	     != 0)
    return;
  cpython_try_thread (host, walk, state);
  if (walk->frame != 0)
    walk->interpreter = 0;
}

/* Take a step of the search for a state, and return whether there are none left.  The newest interpreters and states
   come first.  */
CPYTHON_INLINE int
cpython_search (struct cpython_host *host, struct cpython_walk *walk)
{
  if (walk->searches == 0 || (walk->thread == 0 && walk->interpreter == 0))
    return 1;
  walk->searches--;
  if (walk->thread == 0)
    {
      walk->thread = cpython_word (
	  host, walk->interpreter + CPYTHON_AT (walk, INTERPRETER_THREADS));
      walk->interpreter = cpython_word (
	  host, walk->interpreter + CPYTHON_AT (walk, INTERPRETER_NEXT));
      return 0;
    }
  cpython_try_thread (host, walk, walk->thread);
  walk->thread = walk->frame == 0
		     ? cpython_field (walk, CPYTHON_AT (walk, THREAD_NEXT))
		     : 0;
  return 0;
}

CPYTHON_INLINE __u64
cpython_mix (__u64 key, __u64 word)
{
  key = (key ^ word) * 0x9e3779b97f4a7c15U;
  return key ^ key >> 29;
}

/* Move TEXT from the address of a string, or if IS_BYTES of bytes, to its contents, and
   return KEY with the last of those mixed in.  A code object that takes the place of a freed
   one often has its strings at the same addresses too.  */
CPYTHON_SHARED __u64
cpython_locate (struct cpython_host *host, struct cpython_walk *walk,
		struct cpython_text *text, int is_bytes, __u64 key)
{
  if (!cpython_load (host, walk, text->address,
		     is_bytes ? CPYTHON_AT (walk, OBJECT_LENGTH)
			      : CPYTHON_AT (walk, STRING_STATE)))
    return 0;
  key = cpython_mix (key, text->address);
  text->size = cpython_field (walk, CPYTHON_AT (walk, OBJECT_LENGTH));
  if (is_bytes)
    text->address += CPYTHON_AT (walk, BYTES_DATA);
  else
    {
      /* Other strings than ASCII have two more words in their header, or before 3.12
	 three.  One that is not compact counts as empty.  */
      __u64 state = cpython_field (walk, CPYTHON_AT (walk, STRING_STATE))
		    >> walk->process.layout.width_shift % 32;
      __u64 extra = (~state >> 4 & 1)
		    * (CPYTHON_AT (walk, STRING_ASCII) == 48 ? 24 : 16);
      text->width = state & 7;
      text->size *= text->width * (state >> 3 & 1);
      text->address += CPYTHON_AT (walk, STRING_ASCII) + extra;
    }

  __u64 size = text->size;
  if (size > sizeof walk->words)
    size = sizeof walk->words;
  __builtin_memset (walk->words, 0, sizeof walk->words);
  if (cpython_read (host, walk->words, (__u32) size,
		    text->address + text->size - size)
      != 0)
    return 0;
  for (int i = 0; i < CPYTHON_KEY_WORDS; i++)
    key = cpython_mix (key, walk->words[i]);
  return cpython_mix (key, text->size) | 1;
}

/* Add up to LIMIT bytes of the text INDEX to the USED ones of CODE, and return the sum.  */
CPYTHON_INLINE __u64
cpython_copy (struct cpython_host *host, struct cpython_walk *walk, int index,
	      __u64 used, __u64 limit)
{
  __u64 size = walk->texts[index].size;
  if (size > limit)
    size = limit;
  if (cpython_read (host, walk->code.data + used, (__u32) size,
		    walk->texts[index].address)
      != 0)
    walk->code.key = 0;
  walk->code.sizes[index] = (__u16) size;
  return used + size;
}

/* Return whether the object that has been loaded is code.  The name of its type tells
   that, even where a program has its own copy of PyCode_Type.  */
CPYTHON_INLINE int
cpython_is_code (struct cpython_host *host, struct cpython_walk *walk)
{
  __u64 type = cpython_field (walk, CPYTHON_AT (walk, OBJECT_TYPE));
  if (type == walk->code_type)
    return type != 0;
  __u64 name = cpython_word (
      host, cpython_word (host, type + CPYTHON_AT (walk, OBJECT_LENGTH) + 8));
  if ((name & 0xffffffffff) != ('c' | 'o' << 8 | 'd' << 16 | 'e' << 24))
    return 0;
  walk->code_type = type;
  return 1;
}

/* Return the key of the object at CODE, which has been loaded, or zero if it is no code.  Send it
   if it is new.  */
CPYTHON_INLINE __u64
cpython_identify (struct cpython_host *host, struct cpython_walk *walk,
		  __u64 code)
{
  if (!cpython_is_code (host, walk))
    return 0;
  walk->code.first_line
      = (__u32) cpython_field (walk, CPYTHON_AT (walk, CODE_FIRST_LINE));
  walk->texts[0].address = cpython_field (walk, CPYTHON_AT (walk, CODE_NAME));
  walk->texts[1].address = cpython_field (walk, CPYTHON_AT (walk, CODE_FILE));
  walk->texts[2].address = cpython_field (walk, CPYTHON_AT (walk, CODE_LINES));
  __u64 key = cpython_mix (code, walk->code.first_line);
  if ((key = cpython_locate (host, walk, &walk->texts[0], 0, key)) == 0
      || (key = cpython_locate (host, walk, &walk->texts[1], 0, key)) == 0
      || (key = cpython_locate (host, walk, &walk->texts[2], 1, key)) == 0)
    return 0;
  if (cpython_is_known (host, key))
    return key;

  walk->code.kind = FETCH_CODE;
  walk->code.key = key;
  walk->code.minor = walk->process.layout.minor;
  walk->code.widths[0] = (__u8) walk->texts[0].width;
  walk->code.widths[1] = (__u8) walk->texts[1].width;
  __u64 used = cpython_copy (host, walk, 0, 0, FETCH_TEXT_LIMIT);
  used = cpython_copy (host, walk, 1, used, FETCH_TEXT_LIMIT);
  used = cpython_copy (host, walk, 2, used, FETCH_LINES_LIMIT);
  if (walk->code.key != 0)
    cpython_send (
	host, &walk->code,
	(__u32) (__builtin_offsetof(struct fetch_code, data) + used));
  return walk->code.key;
}

/* Make RECENT that of the object at CODE.  */
CPYTHON_INLINE void
cpython_look_up (struct cpython_host *host, struct cpython_walk *walk,
		 __u64 code, struct cpython_recent *recent)
{
  /* A failure leaves no type.  */
  cpython_load (host, walk, code,
		cpython_higher (8 * CPYTHON_HEADER_END - 8,
				CPYTHON_AT (walk, CODE_COPIES)));
  __u64 hash = cpython_mix (code, walk->pid);
#pragma GCC unroll 32
  for (int i = CPYTHON_HEADER_START; i < CPYTHON_HEADER_END; i++)
    hash = cpython_mix (hash, walk->object[i]);
  recent->serial = walk->serial;
  recent->code = code;
  recent->copies = cpython_field (walk, CPYTHON_AT (walk, CODE_COPIES));
  if (recent->header_hash != hash)
    recent->key = recent->uses = 0;
  recent->header_hash = hash;
  if (++recent->uses > CPYTHON_FEW && recent->uses % CPYTHON_FEW != 0
      && walk->frames.count != 0 && walk->serial > walk->wary_until
      && recent->key != 0 && cpython_is_known (host, recent->key))
    return;

  __u64 key = cpython_identify (host, walk, code);
  if (key != recent->key && key != 0 && recent->key != 0)
    walk->wary_until = walk->serial + CPYTHON_LONG_WHILE;
  recent->key = key;
}

CPYTHON_INLINE void
cpython_add (struct cpython_walk *walk, __u64 key, __u64 address, __s64 offset)
{
  __u64 index = walk->frames.count++;
  walk->frames.frames[index % FETCH_FRAME_LIMIT]
      = (struct fetch_frame){ key, address, offset };
}

/* Return the offset in the code of RECENT that a frame is at, if it has INSTRUCTION and
   runs the thread's COPY.  */
CPYTHON_INLINE __s64
cpython_offset (struct cpython_host *host, const struct cpython_walk *walk,
		const struct cpython_recent *recent, __u64 instruction,
		__u32 copy)
{
  if (walk->process.layout.minor < 11)
    return (__s64) (__s32) instruction * (walk->process.layout.minor - 8);
  /* The copies are an array after its length.  */
  return (
      __s64) (instruction
	      - (CPYTHON_AT (walk, CODE_COPIES) != 0
		     ? cpython_word (host,
				     recent->copies + 8 + (__u64) 8 * copy)
		     : recent->code + CPYTHON_AT (walk, CODE_INSTRUCTIONS)));
}

CPYTHON_INLINE int
cpython_end (struct cpython_walk *walk, enum fetch_end end)
{
  walk->frames.end = (__u16) end;
  return 1;
}

/* Add FRAME and move on to its caller, or look for more.  Return whether the walk is over.  */
CPYTHON_INLINE int
cpython_step (struct cpython_host *host, struct cpython_walk *walk)
{
  __u64 frame = walk->frame;
  if (frame == 0)
    return cpython_search (host, walk) && cpython_end (walk, FETCH_WHOLE);
  if (walk->frames.count > FETCH_FRAME_LIMIT - 2)
    return cpython_end (walk, FETCH_TOO_DEEP);
  if (!cpython_load (host, walk, frame,
		     cpython_higher (CPYTHON_AT (walk, FRAME_INSTRUCTION),
				     CPYTHON_AT (walk, FRAME_OWNER))))
    return cpython_end (walk, FETCH_BROKEN);
  walk->frame = cpython_field (walk, CPYTHON_AT (walk, FRAME_PREVIOUS));
  __u8 owner = (__u8) cpython_field (walk, CPYTHON_AT (walk, FRAME_OWNER));
  if (walk->process.layout.minor >= 12 && owner >= CPYTHON_ENTRY_OWNER)
    {
      cpython_add (walk, 0, frame, 0);
      return 0;
    }

  __u8 owner_of_11
      = (__u8) (cpython_field (walk, CPYTHON_AT (walk, FRAME_OWNER)) >> 8);

  /* From 3.14 on, the low bits of a reference are tags.  */
  __u64 code
      = cpython_field (walk, CPYTHON_AT (walk, FRAME_CODE)) & ~(__u64) 7;
  __u64 instruction
      = cpython_field (walk, CPYTHON_AT (walk, FRAME_INSTRUCTION));
  __u32 copy = (__u32) cpython_field (walk, CPYTHON_AT (walk, FRAME_COPY));
  struct cpython_recent *recent = &walk->recent[cpython_mix (walk->pid, code)
						>> (64 - CPYTHON_RECENT_BITS)];
  if (recent->serial != walk->serial || recent->code != code)
    cpython_look_up (host, walk, code, recent);
  if (recent->key == 0)
    return cpython_end (walk, FETCH_BROKEN);
  cpython_add (walk, recent->key, frame,
	       cpython_offset (host, walk, recent, instruction, copy));
  if (walk->process.layout.minor != 11 || owner == 0)
    return 0;

  /* 3.11 has only a flag for an entry, and in the native frame a _PyCFrame.  */
  __u64 outer
      = cpython_word (host, walk->cframe + CPYTHON_AT (walk, CFRAME_PREVIOUS));
  if (cpython_word (host, outer + CPYTHON_AT (walk, CFRAME_FRAME))
      != walk->frame)
    /* A generator that passes on an exception is linked without being run, and keeps its old flag.  */
    return owner_of_11 != CPYTHON_GENERATOR_OWNER
	   && cpython_end (walk, FETCH_BROKEN);
  cpython_add (walk, 0, walk->cframe, 0);
  walk->cframe = outer;
  return 0;
}

/* Return how many bytes of FRAMES are in use.  */
CPYTHON_INLINE __u64
cpython_frames_size (const struct cpython_walk *walk)
{
  __u64 count = walk->frames.count;
  CPYTHON_BARRIER (count);
  if (count > FETCH_FRAME_LIMIT)
    count = FETCH_FRAME_LIMIT;
  return __builtin_offsetof(struct fetch_frames, frames)
	 + count * sizeof (struct fetch_frame);
}

#endif
