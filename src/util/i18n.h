/* Message translation.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_I18N_H
#define UTIL_I18N_H 1

#include <libintl.h>

#define _(text) gettext (text)
#define N_(text) text

#endif
