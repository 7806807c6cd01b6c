/* What may keep a run from using BPF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "bpf/obstacle.h"

#include "util/system.h"

const char *
obstacle_text (enum bpf_obstacle obstacle)
{
  static const char *const texts[] = {
    [OBSTACLE_UNWANTED] = N_ ("BPF is off; leave out --bpf=off"),
    [OBSTACLE_NOT_BUILT] = N_ ("this build has no BPF; build it with "
			       "libbpf-dev and clang, for x86-64 or aarch64"),
    [OBSTACLE_PRIVILEGE]
    = N_ ("BPF takes the capabilities BPF and PERFMON; run with sudo"),
    [OBSTACLE_LIBRARY]
    = N_ ("libbpf.so.1 cannot be loaded; install libbpf1 (Fedora: libbpf)"),
    [OBSTACLE_KERNEL] = N_ ("the kernel refused our BPF program; use Linux "
			    "5.17 or later, with BTF and without lockdown"),
    [OBSTACLE_RESOURCES]
    = N_ ("BPF got too little memory or too few descriptors; raise 'ulimit "
	  "-n' or the cgroup's memory"),
  };
  return _ (texts[obstacle]);
}

enum bpf_obstacle
obstacle_of_error (int error)
{
  return error == EPERM ? OBSTACLE_PRIVILEGE
	 : error == ENOMEM || error == EMFILE || error == ENFILE
	     ? OBSTACLE_RESOURCES
	     : OBSTACLE_KERNEL;
}
