/* The names of system calls.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "arch/syscalls.h"

#include <sys/syscall.h>

const char *
syscalls_name (const struct arch *arch, long number)
{
  static const struct
  {
    bool is_compat;
    int number;
    char name[32];
  } calls[] = {
#include "syscalls.inc"
  };
  bool is_compat = arch != NULL && arch != arch_host ();
  for (size_t i = 0; i < COUNT_OF (calls); i++)
    if (calls[i].number == number && calls[i].is_compat == is_compat)
      return calls[i].name;
  return NULL;
}
