/* The frames that only start a program or a thread.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/startup.h"

#include <fnmatch.h>

bool
startup_has (const struct calltree *tree, const struct call_node *node)
{
  static const char *const patterns[] = {
    /* The C and C++ libraries.  */
    "_start",
    "_start_c",
    "__libc_start_*",
    "libc_start_main_stage2",
    "*(_)?(GI___)clone?(3)",
    "start_thread",
    "thread_start",
    "execute_native_thread_routine",
    /* Go and Rust.  */
    "runtime.goexit*",
    "runtime.main",
    "std::rt::lang_start*",
    "std::panicking::@(try|catch_unwind)*",
    "std::panic::catch_unwind*",
    "core::ops::function::*call_once*",
    "std::sys*::@(__rust_begin_short_backtrace|thread_start)*",
  };
  const struct function *own = &tree->profile->functions.items[node->label];
  const char *object
      = object_name (profile_object_of (tree->profile, node->label));

  /* A stripped _start, and the main that Rust makes, are known by what they call.  */
  const char *callee = node + 1 < tree->nodes + node->end
			   ? calltree_name (tree, node + 1)
			   : "";
  bool is_found
      = own->is_nameless
	    ? fnmatch ("lib@(c|pthread|stdc++)[.-]*", object, FNM_EXTMATCH)
		      == 0
		  || startswith (callee, "__libc_start_main")
	    : startswith (callee, "std::rt::lang_start");
  for (size_t i = 0; !is_found && i < COUNT_OF (patterns); i++)
    is_found = fnmatch (patterns[i], own->name, FNM_EXTMATCH) == 0;
  return is_found;
}
