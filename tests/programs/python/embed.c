/* A program with Python in it.  Run: embed SCRIPT
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Declared here, so that no headers of Python are needed to check this file.  */
extern void Py_Initialize (void);
extern int Py_FinalizeEx (void);
extern int PyRun_SimpleStringFlags (const char *script, void *flags);

__attribute__ ((noinline)) static int
host_runs (const char *script)
{
  int status = PyRun_SimpleStringFlags (script, 0);
  __asm__ volatile("");
  return status;
}

int
main (int argc, char **argv)
{
  Py_Initialize ();
  return argc != 2 || host_runs (argv[1]) != 0 || Py_FinalizeEx () != 0;
}
