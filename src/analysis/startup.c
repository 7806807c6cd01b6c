/* The frames that only start a program or a thread.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/startup.h"

#include <fnmatch.h>

enum startup_role
startup_role (const struct profile *profile, uint32_t function)
{
  static const char *const prefixes[] = {
    /* The C and C++ libraries.  */
    "__libc_start_",
    "libc_start_main_stage2",
    "execute_native_thread_routine",
    /* Go and Rust.  */
    "runtime.goexit",
    "std::panicking::try",
    "std::panicking::catch_unwind",
    "std::panic::catch_unwind",
    "core::ops::function::FnOnce::call_once",
  };
  static const char *const names[]
      = { "_start",	  "_start_c",	  "clone",	  "clone3",
	  "__clone",	  "__clone3",	  "__GI___clone", "__GI___clone3",
	  "start_thread", "thread_start", "runtime.main" };
  const struct function *own = &profile->functions.items[function];
  const char *name = own->name;
  if (startswith (name, "__libc_start_main")
      || startswith (name, "std::rt::lang_start"))
    return STARTUP_ENTRY;

  bool is_found
      = own->is_nameless
	    ? fnmatch ("lib@(c|pthread|stdc++)[.-]*",
		       object_name (profile_object_of (profile, function)),
		       FNM_EXTMATCH)
		  == 0
	    : startswith (name, "std::sys")
		  && (strstr (name, "::__rust_begin_short_backtrace") != NULL
		      || strstr (name, "::thread_start") != NULL);
  for (size_t i = 0; i < COUNT_OF (prefixes); i++)
    is_found |= startswith (name, prefixes[i]);
  for (size_t i = 0; i < COUNT_OF (names); i++)
    is_found |= strcmp (name, names[i]) == 0;
  return is_found ? STARTUP_FRAME : STARTUP_NONE;
}
