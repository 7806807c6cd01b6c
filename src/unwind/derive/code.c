/* The instructions around an address, each decoded once.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/derive/code.h"

#include "cfi/cfi.h"
#include "store/symbols.h"

#define CODE_PAGE_SIZE 4096

/* More than any instruction has, so that each lies in the copy of one page.  */
#define OVERLAP 16

/* Capstone takes as long for an instruction as running so many does.  */
#define CAPSTONE_COST 8

/* Return the OVERLAP bytes at VADDR, or NULL if it is not in the code.  */
static const unsigned char *
bytes_at (struct code *code, uint64_t vaddr)
{
  const struct segment *segment = binary_segment (code->binary, vaddr);
  if (segment == NULL)
    return NULL;
  uint64_t into = (vaddr - segment->vaddr) % CODE_PAGE_SIZE;
  unsigned char *page = map_get_pointer (&code->pages, vaddr - into);
  if (page == NULL)
    {
      page = xmalloc (CODE_PAGE_SIZE + OVERLAP);
      if (!binary_code (code->binary, vaddr - into, page,
			CODE_PAGE_SIZE + OVERLAP))
	memset (page, 0, CODE_PAGE_SIZE + OVERLAP);
      map_put_pointer (&code->pages, vaddr - into, page);
    }
  return page + into;
}

struct instruction
code_decode (struct code *code, uint64_t vaddr)
{
  const struct arch *arch = code->binary->arch;
  const unsigned char *bytes = bytes_at (code, vaddr);
  if (bytes == NULL)
    return (struct instruction){ vaddr, .size = 1, .is_trap = true };

  /* On x86 two zeros are an addition, but only fill and data have them.  */
  if (arch->has_link_register || bytes[0] != 0 || bytes[1] != 0)
    return arch->decode (bytes, OVERLAP, vaddr);
  uint8_t size = 1;
  while ((vaddr + size) % OVERLAP != 0 && bytes[size] == 0)
    size++;
  return (struct instruction){ vaddr, .size = size, .is_trap = true };
}

static enum code_owner
owner_of (struct code *code, uint64_t vaddr)
{
  struct binary *binary = code->binary;
  struct fde_range range;
  if (vaddr - code->range.vaddr < code->range.size)
    return CODE_OPEN;
  if (binary_segment (binary, vaddr) == NULL)
    return CODE_CLOSED;
  if (cfi_in_plt (binary_cfi (binary), vaddr))
    return CODE_OTHER_ENTRY;
  if (cfi_range (binary_cfi (binary), vaddr, &range))
    return range.vaddr == vaddr ? CODE_OTHER_ENTRY : CODE_CLOSED;
  const struct symbol *symbol = symtab_find (symbols_of (binary), vaddr);
  return symbol != NULL && symbol->vaddr == vaddr && code_is_function (symbol)
	     ? CODE_OTHER_ENTRY
	     : CODE_OPEN;
}

bool
code_is_function (const struct symbol *symbol)
{
  return !symbol->size_is_guess && strstr (symbol->name, ".cold") == NULL;
}

uint32_t
code_index (struct code *code, uint64_t vaddr)
{
  uint32_t index = map_intern (&code->indices, vaddr, code->items.count);
  if (index == code->items.count)
    VECTOR_ADD (&code->items, code_decode (code, vaddr),
		.owner = (uint8_t) owner_of (code, vaddr));
  return index;
}

const struct effect *
code_effect (struct code *code, uint32_t index)
{
  struct code_item *item = &code->items.items[index];
  if (!item->has_effect && !item->instruction.is_trap)
    {
      item->effect
	  = effects_of (code->capstone, code->binary->arch, &item->instruction,
			bytes_at (code, item->instruction.vaddr));
      code->budget -= CAPSTONE_COST;
    }
  item->has_effect = true;
  return &item->effect;
}

uint64_t
code_skip_padding (struct code *code, uint64_t vaddr, uint64_t end_vaddr)
{
  while (vaddr < end_vaddr && code->budget-- > 0)
    {
      struct instruction next = code_decode (code, vaddr);
      if (!next.is_nop && !next.is_trap)
	return vaddr;
      vaddr += next.size;
    }
  return end_vaddr;
}

bool
code_lowers_sp (struct code *code, uint64_t vaddr)
{
  const struct effect *effect = code_effect (code, code_index (code, vaddr));
  for (unsigned i = 0; i < effect->count; i++)
    if (effect->operations[i].kind == OPERATION_ADD
	&& effect->operations[i].reg == code->binary->arch->sp
	&& effect->operations[i].amount < 0)
      return true;
  return false;
}

bool
code_may_start_function (struct code *code, uint64_t vaddr)
{
  return code_skip_padding (code, vaddr, vaddr + 1) != vaddr
	 || code_lowers_sp (code, vaddr);
}

void
code_clear (struct code *code)
{
  MAP_FOREACH (slot, &code->pages)
    free (map_pointer_in (slot));
  map_clear (&code->pages);
  map_clear (&code->indices);
  map_clear (&code->callees);
  free (code->items.items);
}
