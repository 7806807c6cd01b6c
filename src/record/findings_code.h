/* The part of the account that is about stacks and names.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_FINDINGS_CODE_H
#define RECORD_FINDINGS_CODE_H 1

#include "record/recorder.h"

/* Print it for SESSION, which has run and has samples.  */
extern void summary_code_print (const struct session *session);

#endif
