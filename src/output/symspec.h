/* Choosing functions by name or by place in the source.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef OUTPUT_SYMSPEC_H
#define OUTPUT_SYMSPEC_H 1

#include "output/output.h"

/* A SYMSPEC is NAME, FILE, FILE:NAME or FILE:LINE; FILE: and :NAME say which
   of the first two is meant.  NAME is a function's name as shown, with its
   parameters, or as the linker knows it.  FILE is a source file or an object,
   with as many of its last folders as one likes.  Both may be globs.  Inlined
   functions match like any others, and so do frames such as [blocked: read].  The profiles here have been named.  */

/* Return whether SPEC may name a source file, which takes NEED_LINES.  */
extern bool symspec_needs_lines (const char *spec);

/* The same for any SPEC of --only or --exclude.  */
extern bool symspec_options_need_lines (const struct output_options *options);

/* Set MATCHED[I] for each function I of PROFILE that SPEC matches, and leave
   the other entries alone.  Return how many it matches.  */
extern size_t symspec_match (const struct profile *profile, const char *spec,
			     bool *matched);

/* Return, for the caller to free, whether each function of PROFILE matches any of the SPECS of
   OPTION.  With WARNS, explain each that matches none.  */
extern bool *symspec_match_all (const struct profile *profile,
				const char *option,
				const struct string_list *specs, bool warns);

/* Say in WHY that SPEC, of OPTION, matches nothing in PROFILE, and what may have been meant.  */
extern void symspec_explain (const struct profile *profile, const char *option,
			     const char *spec, struct failure *why);

/* Return for each function of PROFILE whether --only and --exclude let it
   show.  The caller frees the array.  Unless WHY is NULL, warn of each SYMSPEC
   that matches nothing, and fail if all those of --only do.  */
extern bool *symspec_select (const struct profile *profile,
			     const struct output_options *options,
			     struct failure *why);

#endif
