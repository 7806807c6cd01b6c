/* What may keep a run from using BPF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef BPF_OBSTACLE_H
#define BPF_OBSTACLE_H 1

enum bpf_obstacle
{
  OBSTACLE_NONE,
  /* The user has turned it off, or no output could show what it gives.  */
  OBSTACLE_UNWANTED,
  OBSTACLE_NOT_BUILT,
  OBSTACLE_PRIVILEGE,
  OBSTACLE_LIBRARY,
  OBSTACLE_KERNEL,
  OBSTACLE_RESOURCES
};

/* Return the translated cause of OBSTACLE and then, after "; ", its cure.  */
extern const char *obstacle_text (enum bpf_obstacle obstacle);

/* Return what the kernel means by refusing with ERROR.  */
extern enum bpf_obstacle obstacle_of_error (int error);

#endif
