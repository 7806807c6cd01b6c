/* The records of a gmon file, in any of its layouts.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_RECORDS_H
#define FORMAT_GMON_RECORDS_H 1

#include "util/failure.h"

/* Twice the histogram of the largest code that gets a single record.  */
#define RECORDS_FILE_LIMIT ((uint64_t) 4 << 30)

/* The most records and basic blocks, and the most bins that are not empty.  */
#define RECORDS_COUNT_LIMIT 20000000

/* The widest bin, in bytes.  Those of -pg have four.  */
#define RECORDS_BIN_LIMIT 65536

/* The bytes of a histogram's dimension, without its abbreviation.  */
#define RECORDS_DIMENSION_SIZE 15

enum
{
  TAG_HISTOGRAM,
  TAG_ARC,
  TAG_BLOCKS
};

/* A file is read through a small window, whatever its size.  */
struct records_file
{
  int fd;
  uint64_t size;
  /* For messages.  */
  const char *path;
  /* Whether a header alone is a whole file.  */
  bool may_be_empty;
  /* Set by records_recognize.  The word size is zero where only the program
     can tell; the caller must then set it.  */
  bool is_bsd;
  bool big_endian;
  unsigned word_size;
};

struct records_histogram
{
  uint64_t low;
  uint64_t high;
  uint32_t bins;
  uint32_t rate;
  char dimension[16];
};

/* What a whole file holds.  */
struct records_summary
{
  uint64_t histograms;
  uint64_t arcs;
  uint64_t blocks;
  uint64_t bins;
  /* The first histogram, and the range of them all.  */
  struct records_histogram first;
  uint64_t low;
  uint64_t high;
};

/* Each returns false to stop the reading, having filled the failure.  Empty
   bins are not visited.  ARC and BLOCK may be NULL.  */
struct records_visitor
{
  void *context;
  bool (*bin) (void *context, const struct records_histogram *histogram,
	       uint32_t index, unsigned count);
  bool (*arc) (void *context, uint64_t from_vaddr, uint64_t to_vaddr,
	       uint64_t count);
  bool (*block) (void *context, uint64_t vaddr, uint64_t count);
};

/* Return whether FILE, of which FD, SIZE and PATH are set, starts as a gmon
   file does.  */
extern bool records_recognize (struct records_file *file);

/* Refuse FILE, whose records are sound and came to SUMMARY, if too many of its
   bins have counts.  */
extern bool records_check_bins (const struct records_file *file,
				const struct records_summary *summary,
				struct failure *why);

/* Check all records of FILE and fill *SUMMARY.  Show them to VISITOR, unless
   that is NULL.  */
extern bool records_read (const struct records_file *file,
			  const struct records_visitor *visitor,
			  struct records_summary *summary,
			  struct failure *why);

#endif
