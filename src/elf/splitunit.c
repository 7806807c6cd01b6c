/* Joining a unit of split DWARF to its skeleton.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* libdw joins only the files that it has opened itself.  So it is shown each
   split unit as a file of its own, whose tables of addresses and ranges start
   where the skeleton says.  */

#include <config.h>

#include "elf/splitunit.h"

#include <dwarf.h>

#include "elf/dwarfcheck.h"

/* Fill and return *ATTRIBUTE with that of DWARF 5 or its GNU forerunner.  */
static Dwarf_Attribute *
either (Dwarf_Die *die, unsigned name, unsigned gnu_name,
	Dwarf_Attribute *attribute)
{
  return dwarf_attr (die, name, attribute)
	     ?: dwarf_attr (die, gnu_name, attribute);
}

const char *
splitunit_name (Dwarf_Die *die)
{
  Dwarf_Attribute attribute;
  return dwarf_formstring (
      either (die, DW_AT_dwo_name, DW_AT_GNU_dwo_name, &attribute));
}

static uint64_t
id_of (Dwarf_CU *unit)
{
  uint64_t id = 0;
  dwarf_cu_info (unit, NULL, NULL, NULL, NULL, &id, NULL, NULL);
  return id;
}

/* Return PART from the offset that BASE, which may be NULL, gives.  */
static struct cursor
part_from (struct cursor part, Dwarf_Attribute *base)
{
  Dwarf_Word offset;
  if (dwarf_formudata (base, &offset) == 0)
    cursor_seek (&part, offset);
  return cursor_over (part.data + part.at, cursor_left (&part),
		      part.big_endian);
}

static bool
join (struct splitunit *unit, const struct dwarffile *owner,
      Dwarf_Die *skeleton)
{
  Dwarf_Attribute attribute;
  unit->view.parts[DWARFFILE_ADDR] = part_from (
      owner->parts[DWARFFILE_ADDR],
      either (skeleton, DW_AT_addr_base, DW_AT_GNU_addr_base, &attribute));
  unit->view.parts[DWARFFILE_RANGES]
      = part_from (owner->parts[DWARFFILE_RANGES],
		   dwarf_attr (skeleton, DW_AT_GNU_ranges_base, &attribute));
  if (dwarf_lowpc (skeleton, &unit->base) != 0)
    unit->base = 0;
  if (!dwarffile_begin (&unit->view))
    return false;

  for (Dwarf_CU *at = NULL; dwarf_get_units (unit->view.dwarf, at, &at, NULL,
					     NULL, &unit->die, NULL)
			    == 0;)
    if (id_of (at) == id_of (skeleton->cu))
      return dwarf_tag (&unit->die) == DW_TAG_compile_unit;
  return false;
}

enum splitfile_status
splitunit_open (struct splitunit *unit, struct splitfiles *files, int fd,
		const struct dwarffile *owner, Dwarf_Die *skeleton)
{
  enum splitfile_status status
      = splitfile_find (files, fd, id_of (skeleton->cu), &unit->view);
  if (status == SPLITFILE_FOUND && !join (unit, owner, skeleton))
    status = SPLITFILE_DAMAGED;
  if (status != SPLITFILE_FOUND)
    splitunit_close (unit);
  return status;
}

void
splitunit_close (struct splitunit *unit)
{
  dwarffile_close (&unit->view);
  *unit = (struct splitunit){ 0 };
}

/* Return the offset of the DWARF 5 list that RANGES refers to, or zero.  */
static ptrdiff_t
list_offset (const struct splitunit *unit, Dwarf_Attribute *ranges,
	     unsigned offset_size)
{
  struct cursor lists = unit->view.parts[DWARFFILE_RNGLISTS];
  Dwarf_Word value;
  if (dwarf_formudata (ranges, &value) != 0 || value >= lists.size
      || !dwarfcheck_rnglists (lists))
    return 0;
  if (dwarf_whatform (ranges) == DW_FORM_rnglistx)
    {
      uint64_t header_size = offset_size == 8 ? 20 : 12;
      cursor_seek (&lists, header_size + value * offset_size);
      value = header_size + cursor_uint (&lists, offset_size);
    }
  return !lists.failed && value < lists.size ? (ptrdiff_t) value : 0;
}

ptrdiff_t
splitunit_ranges (const struct splitunit *unit, Dwarf_Die *die,
		  ptrdiff_t offset, Dwarf_Addr *base, Dwarf_Addr *start,
		  Dwarf_Addr *end)
{
  Dwarf_Attribute ranges;
  Dwarf_Half version;
  uint8_t offset_size;
  if (offset != 0 || dwarf_attr (die, DW_AT_ranges, &ranges) == NULL
      || dwarf_cu_info (die->cu, &version, NULL, NULL, NULL, NULL, NULL,
			&offset_size)
	     != 0)
    return dwarf_ranges (die, offset, base, start, end);

  /* libdw would start a list with a base of zero.  In DWARF 5 only some kinds of
     entry depend on that, so it is made to go on from the list's start.  */
  *base = unit->base;
  if (version >= 5)
    {
      offset = list_offset (unit, &ranges, offset_size);
      return offset != 0 ? dwarf_ranges (die, offset, base, start, end) : -1;
    }
  offset = dwarf_ranges (die, 0, base, start, end);
  if (offset > 0 && *base == 0)
    {
      *base = unit->base;
      *start += unit->base;
      *end += unit->base;
    }
  return offset;
}
