/* The contents of a gprofng experiment.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GPROFNG_EXPERIMENT_H
#define FORMAT_GPROFNG_EXPERIMENT_H 1

#include "output/output.h"

#define EXPERIMENT_LOG "log.xml"

/* What marks the log of the run with the id that is given to printf.  */
#define EXPERIMENT_RUN_FORMAT "run=\"%016" PRIx64 "\""

/* Write the files of JOB's profile into the empty FOLDER.  */
extern bool experiment_write (const struct output_job *job,
			      const struct folder *folder,
			      struct failure *why);

#endif
