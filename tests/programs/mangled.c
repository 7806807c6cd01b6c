/* Spends equal times in functions that have the names of other languages.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* With MARKS, it also has the symbols that their compilers leave for each unit.  */

#include "burn.h"

#define FUNCTION(name, linkage_name)     \
 void name (void) __asm__(linkage_name); \
 OWN_FRAME void name (void) { burn (0.02); }

FUNCTION (fortran, "__work_MOD_churn")
FUNCTION (d, "_D3app4work5churnFiZv")
FUNCTION (java, "_ZN3app4Work5churnEJvi")
FUNCTION (ocaml, "camlWork__churn_81")
FUNCTION (ada, "work__churn")
FUNCTION (overloaded, "work__churn__2")
FUNCTION (c, "uv__run")
FUNCTION (more_c, "camlCase__run_2")
FUNCTION (flang, "_QPush")

#ifdef MARKS
int _QQmain;
short work_E;
int __gnat_marks;
long camlWork__frametable;
#endif

int
main (void)
{
  fortran ();
  d ();
  java ();
  ocaml ();
  ada ();
  overloaded ();
  c ();
  more_c ();
  flang ();
  return 0;
}
