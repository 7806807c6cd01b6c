/* The small programs that hold a place for the real one.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "bpf/gate.h"

#include <linux/bpf.h>
#include <sys/syscall.h>

int
gate_make_table (uint32_t count)
{
  union bpf_attr attr;
  memset (&attr, 0, sizeof attr);
  attr.map_type = BPF_MAP_TYPE_PROG_ARRAY;
  attr.key_size = attr.value_size = sizeof (uint32_t);
  attr.max_entries = count;
  return (int) syscall (SYS_bpf, BPF_MAP_CREATE, &attr, sizeof attr);
}

int
gate_make (int table, uint32_t index)
{
  /* bpf_tail_call (context, table, index); return 1;  */
  const struct bpf_insn code[] = {
    { BPF_LD | BPF_DW, BPF_REG_2, BPF_PSEUDO_MAP_FD, .imm = table },
    { 0 },
    { BPF_ALU64 | BPF_MOV, BPF_REG_3, .imm = (int32_t) index },
    { BPF_JMP | BPF_CALL, .imm = BPF_FUNC_tail_call },
    { BPF_ALU64 | BPF_MOV, BPF_REG_0, .imm = 1 },
    { .code = BPF_JMP | BPF_EXIT },
  };
  union bpf_attr attr;
  memset (&attr, 0, sizeof attr);
  attr.prog_type = BPF_PROG_TYPE_PERF_EVENT;
  attr.insns = (uintptr_t) code;
  attr.insn_cnt = COUNT_OF (code);
  attr.license = (uintptr_t) "GPL";
  strcpy (attr.prog_name, "stackprof_gate");
  return (int) syscall (SYS_bpf, BPF_PROG_LOAD, &attr, sizeof attr);
}
