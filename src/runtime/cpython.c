/* Recognising a binary that holds CPython.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/cpython.h"

#include "cfi/cfi.h"
#include "elf/exports.h"
#include "elf/loaded.h"
#include "runtime/cpython_versions.h"
#include "store/binary.h"

/* Several times what any build has.  */
#define EVAL_SIZE_LIMIT ((uint64_t) 1 << 20)

enum
{
  SYMBOL_EVAL,
  SYMBOL_OLD_EVAL,
  SYMBOL_RUNTIME,
  /* The version from 3.11 on, and functions that came with 3.10 and 3.9.  */
  SYMBOL_VERSION,
  SYMBOL_SINCE_10,
  SYMBOL_SINCE_9,
  SYMBOLS
};

static const char *const names[SYMBOLS] = { "_PyEval_EvalFrameDefault",
					    "PyEval_EvalFrameEx",
					    "_PyRuntime",
					    "Py_Version",
					    "Py_NewRef",
					    "PyCMethod_New" };

static bool
is_in_eval (const struct cpython *cpython, uint64_t vaddr)
{
  for (size_t i = 0; i < cpython->eval_count; i++)
    if (vaddr - cpython->eval[i].vaddr < cpython->eval[i].size)
      return true;
  return false;
}

/* A stripped file has no name for the cold part.  It is what the function jumps to with its
   frame still there.  */
static void
add_cold_parts (struct binary *binary, struct cpython *cpython)
{
  const struct arch *arch = binary->arch;
  struct fde_range hot = cpython->eval[0];
  if (arch == NULL || hot.size > EVAL_SIZE_LIMIT)
    return;
  AUTO_FREE unsigned char *code = xmalloc ((size_t) hot.size);
  if (!binary_code (binary, hot.vaddr, code, (size_t) hot.size))
    return;
  for (size_t at = 0;
       at < hot.size && cpython->eval_count < COUNT_OF (cpython->eval);)
    {
      struct row row;
      struct instruction next
	  = arch->decode (code + at, (size_t) hot.size - at, hot.vaddr + at);
      at += next.size;
      if ((next.flow == FLOW_JUMP || next.flow == FLOW_BRANCH)
	  && next.is_direct && !is_in_eval (cpython, next.target_vaddr)
	  && cfi_row (binary_cfi (binary), next.target_vaddr, &row)
	  && (row.saved & arch->callee_saved) != 0)
	cpython->eval_count
	    += cfi_range (binary_cfi (binary), next.target_vaddr,
			  &cpython->eval[cpython->eval_count]);
    }
}

static unsigned
minor_version (const struct elffile *file, const GElf_Sym *symbols)
{
  if (symbols[SYMBOL_VERSION].st_value == 0)
    return symbols[SYMBOL_SINCE_10].st_value != 0  ? 10
	   : symbols[SYMBOL_SINCE_9].st_value != 0 ? 9
						   : 0;
  AUTO_FREE unsigned char *bytes
      = loaded_read (file, symbols[SYMBOL_VERSION].st_value, file->word_size);
  struct cursor cursor = cursor_over (
      bytes, bytes != NULL ? file->word_size : 0, file->big_endian);
  return cursor_uint (&cursor, file->word_size) >> 16 & 0xff;
}

static bool
find_layout (const struct elffile *file, struct cpython *cpython)
{
  uint64_t words[CPYTHON_DEBUG_WORDS] = { 0 };
  AUTO_FREE unsigned char *bytes
      = loaded_read (file, cpython->runtime_vaddr, sizeof words);
  if (bytes != NULL)
    memcpy (words, bytes, sizeof words);
  return cpython->runtime_vaddr != 0 && file->word_size == 8
	 && file->arch != NULL
	 && cpython_versions_layout (cpython->minor, words, &cpython->layout);
}

bool
cpython_recognise (struct binary *binary, struct cpython *cpython)
{
  /* A program that embeds 3.10 or later need not export it.  */
  AUTO (elffile_close) struct elffile file;
  GElf_Shdr header;
  if (!elffile_open (&file, binary_fd (binary))
      || !(exports_may_have (&file, names[SYMBOL_OLD_EVAL])
	   || elffile_section (&file, ".PyRuntime", &header) != NULL))
    return false;

  GElf_Sym symbols[SYMBOLS] = { 0 };
  exports_find (&file, SHT_DYNSYM, names, symbols, SYMBOLS);
  if (symbols[SYMBOL_EVAL].st_value == 0
      || symbols[SYMBOL_RUNTIME].st_value == 0)
    exports_find (&file, SHT_SYMTAB, names, symbols, SYMBOLS);
  const GElf_Sym *eval
      = &symbols[symbols[SYMBOL_EVAL].st_value != 0 ? SYMBOL_EVAL
						    : SYMBOL_OLD_EVAL];
  if (eval->st_size == 0)
    return false;

  *cpython
      = (struct cpython){ .binary_key = binary->key,
			  .minor = minor_version (&file, symbols),
			  .runtime_vaddr = symbols[SYMBOL_RUNTIME].st_value,
			  .eval = { { eval->st_value, eval->st_size } },
			  .eval_count = 1 };
  cpython->is_known = find_layout (&file, cpython);
  add_cold_parts (binary, cpython);
  return true;
}

bool
cpython_has_frame (const struct cpython *cpython, const struct frame *frame)
{
  return frame->kind == FRAME_FILE
	 && frame->binary->key == cpython->binary_key;
}

bool
cpython_is_eval (const struct cpython *cpython, const struct frame *frame)
{
  return cpython_has_frame (cpython, frame)
	 && is_in_eval (cpython, frame->vaddr);
}
