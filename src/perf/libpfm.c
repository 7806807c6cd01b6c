/* libpfm4, loaded when an event is named.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/libpfm.h"

#include <dlfcn.h>

#include "util/i18n.h"

#define LIBRARY_NAME "libpfm.so.4"

bool
libpfm_load (struct libpfm *pfm, struct failure *why)
{
  __typeof__ (pfm_initialize) *initialize = NULL;
  void *library = dlopen (LIBRARY_NAME, RTLD_LAZY);
  if (library != NULL)
    {
      initialize = dlsym (library, "pfm_initialize");
      pfm->strerror = dlsym (library, "pfm_strerror");
      pfm->get_pmu_info = dlsym (library, "pfm_get_pmu_info");
      pfm->get_event_next = dlsym (library, "pfm_get_event_next");
      pfm->get_event_info = dlsym (library, "pfm_get_event_info");
      pfm->get_os_event_encoding
	  = dlsym (library, "pfm_get_os_event_encoding");
    }

  /* Every version with this one has the others.  */
  if (initialize == NULL || pfm->get_os_event_encoding == NULL)
    return fail (why, 0,
		 _ ("cannot load %s, which knows the names of events; install "
		    "libpfm4 (Fedora: libpfm), or leave out -e to sample CPU "
		    "time"),
		 LIBRARY_NAME);

  int status = initialize ();
  return status == PFM_SUCCESS
	 || fail (
	     why, 0,
	     _ ("cannot start libpfm4: %s; leave out -e to sample CPU time"),
	     pfm->strerror (status));
}
