/* One function, with its samples summed by instruction and by line.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "annotate/listing.h"

#include "store/lines.h"
#include "symbolize/symbolize.h"
#include "util/log.h"
#include "util/sort.h"

/* The longest instruction of any CPU.  */
#define INSTRUCTION_LIMIT 15

/* Where a location lies in a listing.  */
struct spot
{
  uint64_t vaddr;
  uint32_t location;
  uint32_t part;
};

struct spots
{
  VECTOR (struct spot) all;
  /* From a location to its index in ALL, and from the start of a part to
     its.  */
  struct map by_location;
  struct map parts;
  /* The part that has the addresses outside the file, or PROFILE_NONE.  */
  uint32_t loose_part;
};

/* Return the part for the code called NAME, decoding it if it is new.  */
static uint32_t
part_of (struct listing *listing, struct spots *spots,
	 const struct symbol_name *name)
{
  uint32_t index
      = map_intern (&spots->parts, name->vaddr, listing->parts.count);
  if (index != listing->parts.count)
    return index;

  struct subject *subject = listing->subject;
  struct part part = { .size = name->size };
  struct failure why;
  bool is_lone = name->symbol == NULL && name->size == 1;
  part.label = subject_label (subject, name->vaddr, &part.vaddr);
  part.vaddr = name->vaddr;
  if (!disasm_range (&part.disasm, subject->code, part.vaddr,
		     is_lone ? INSTRUCTION_LIMIT : part.size, &why)
      && subject_should_warn (subject, WARNED_NO_CODE))
    log_warning ("%s", why.message);
  if (is_lone && part.disasm.all.count > 1)
    part.disasm.all.count = 1;

  VECTOR_FOREACH (instruction, &part.disasm.all)
    VECTOR_ADD (&part.rows, instruction->vaddr, .location = PROFILE_NONE,
		.loop = PROFILE_NONE);
  log_trace (TRACE_ANNOTATION,
	     "part %s at %#" PRIx64 ": %" PRIu64 " bytes, %zu instructions",
	     part.label, part.vaddr, part.size, part.rows.count);
  VECTOR_PUSH (&listing->parts, part);
  return index;
}

/* Add the parts that the compiler split from the code called NAME, or that it
   split that from.  */
static void
add_kin (struct listing *listing, struct spots *spots,
	 const struct symbol_name *name)
{
  struct subject *subject = listing->subject;
  const struct symbol *own = name->symbol;
  for (const struct symbol *kin = NULL;
       (kin = subject_next_kin (subject, own, kin)) != NULL;)
    if (kin->kind == own->kind
	&& (strstr (kin->name, ".cold") == NULL)
	       != (strstr (own->name, ".cold") == NULL))
      {
	AUTO (symbols_name_free) struct symbol_name other;
	symbols_name (subject->code, kin->vaddr, &other);
	if (other.symbol == kin)
	  part_of (listing, spots, &other);
      }
}

static uint32_t
find_part (struct listing *listing, struct spots *spots, uint64_t *vaddr)
{
  struct subject *subject = listing->subject;
  if (!subject_translate (subject, listing->function, vaddr))
    {
      if (spots->loose_part == PROFILE_NONE)
	{
	  spots->loose_part = (uint32_t) listing->parts.count;
	  VECTOR_ADD (&listing->parts, 0);
	}
      return spots->loose_part;
    }

  const struct symbol *symbol = symbols_find (subject->code, *vaddr);
  uint32_t known = symbol != NULL
		       ? map_get_index (&spots->parts, symbol->vaddr)
		       : PROFILE_NONE;
  if (known != PROFILE_NONE)
    return known;

  AUTO (symbols_name_free) struct symbol_name name;
  symbols_name (subject->code, *vaddr, &name);
  uint32_t part = part_of (listing, spots, &name);
  if (symbol != NULL && symbols_of (subject->code)->is_complete)
    add_kin (listing, spots, &name);
  return part;
}

/* Make the parts and rows that the charges of CHOSEN fall in.  */
static void
find_spots (struct listing *listing, const struct chosen *chosen,
	    struct spots *spots)
{
  for (size_t i = 0; i < chosen->charge_count; i++)
    {
      uint32_t location = chosen->charges[i].location;
      if (map_intern (&spots->by_location, location, spots->all.count)
	  != spots->all.count)
	continue;
      struct spot spot = { listing->profile->locations.items[location].vaddr,
			   .location = location };
      spot.part = find_part (listing, spots, &spot.vaddr);
      VECTOR_PUSH (&spots->all, spot);

      struct part *part = &listing->parts.items[spot.part];
      if (part->disasm.all.count == 0)
	VECTOR_ADD (&part->rows, spot.vaddr, .location = location,
		    .loop = PROFILE_NONE);
    }
  VECTOR_FOREACH (part, &listing->parts)
    SORT_VECTOR (&part->rows);
}

/* Return the row that CHARGE belongs to.  A call is known by its last byte,
   a system call by the address after it.  A sample is always taken at the
   start of an instruction, so one that seems to be inside is that of a gmon
   bin in which the next instruction starts.  */
static struct row *
find_row (const struct listing *listing, const struct spots *spots,
	  const struct charge *charge)
{
  const struct spot *spot
      = &spots->all
	     .items[map_get_index (&spots->by_location, charge->location)];
  const struct part *part = &listing->parts.items[spot->part];
  size_t rank = SORT_RANK_IN (&part->rows, spot->vaddr);
  struct row *row = &part->rows.items[rank != 0 ? rank - 1 : 0];

  /* A wait is charged to the call that led to it.  */
  const struct instruction *code = part->disasm.all.items;
  bool is_call = charges_is_call (charge)
		 || (metric_is_elapsed (listing->profile->metric)
		     && part->disasm.all.count != 0 && rank != 0
		     && (code[rank - 1].flow == FLOW_CALL
			 || row->vaddr == spot->vaddr));
  if (!is_call && row->vaddr != spot->vaddr && rank < part->rows.count
      && rank != 0
      && (row[1].vaddr - spot->vaddr == 1 || listing->profile->is_flat))
    row++;
  else if (is_call && row->vaddr == spot->vaddr && rank > 1
	   && part->disasm.all.count != 0 && code[rank - 2].is_system_call)
    row--;
  return row;
}

/* Return the body of the function of FRAME, which IS_OWN if it is not
   inlined.  */
static uint32_t
body_of (struct listing *listing, const struct line_frame *frame, bool is_own)
{
  struct body body = { intern_string (&listing->strings, frame->name),
		       intern_string (&listing->strings, frame->function_file),
		       .line = frame->function_line };
  if (is_own)
    {
      struct body *own = &listing->bodies.items[0];
      if (own->file == NULL)
	{
	  own->file = body.file;
	  own->line = body.line;
	}
      return 0;
    }

  if (body.name == NULL)
    body.name = "??";
  uintptr_t key[]
      = { (uintptr_t) body.name, (uintptr_t) body.file, body.line };
  uint32_t index = intern_add (&listing->body_keys, key, sizeof key) + 1;
  if (index == listing->bodies.count)
    VECTOR_PUSH (&listing->bodies, body);
  return index;
}

static void
link_lines (struct listing *listing, const struct part *part, struct row *row)
{
  struct line_frame frames[LINES_DEPTH_LIMIT];
  size_t count = part->label != NULL
		     ? lines_find (listing->subject->debug, row->vaddr, frames)
		     : 0;
  if (count == 0 && row->location != PROFILE_NONE)
    count = symbolize_recall (listing->profile, row->location, frames);

  row->first_link = (uint32_t) listing->chains.count;
  row->link_count = (uint32_t) count;
  for (size_t i = count; i-- > 0;)
    {
      const struct line_frame *frame = &frames[i];
      bool is_known = frame->file != NULL && frame->line != 0;
      struct body_line line
	  = { body_of (listing, frame, i == count - 1),
	      is_known ? frame->line : 0,
	      is_known ? intern_string (&listing->strings, frame->file) : NULL,
	      .folder = frame->folder };
      uintptr_t key[] = { line.body, line.number, (uintptr_t) line.file };
      uint32_t index = intern_add (&listing->line_keys, key, sizeof key);
      if (index == listing->lines.count)
	VECTOR_PUSH (&listing->lines, line);
      VECTOR_PUSH (&listing->chains, index);
    }
}

static void
charge_row (struct listing *listing, struct row *row,
	    const struct charge *charge)
{
  const uint32_t *chain = &listing->chains.items[row->first_link];
  charges_add (&row->tally, charge);
  for (size_t i = 0; i < row->link_count; i++)
    {
      /* A function that is inlined in itself is charged once.  */
      struct body_line *line = &listing->lines.items[chain[i]];
      size_t first = 0;
      while (listing->lines.items[chain[first]].body != line->body)
	first++;
      if (first != i)
	continue;
      charges_add (&line->tally, charge);
      charges_add (&listing->bodies.items[line->body].tally, charge);
    }
}

static int
compare_parts (const void *left, const void *right)
{
  const struct part *a = left;
  const struct part *b = right;
  bool a_last = a->label == NULL || strstr (a->label, ".cold") != NULL;
  bool b_last = b->label == NULL || strstr (b->label, ".cold") != NULL;
  return COMPARE (a_last, b_last) ?: COMPARE (a->vaddr, b->vaddr);
}

void
listing_make (struct listing *listing, const struct profile *profile,
	      struct subject *subject, const struct chosen *chosen,
	      bool with_all_lines)
{
  *listing
      = (struct listing){ profile, &profile->functions.items[chosen->function],
			  .subject = subject };
  VECTOR_ADD (&listing->bodies, .name = listing->function->name);
  struct spots spots = { .loose_part = PROFILE_NONE };
  find_spots (listing, chosen, &spots);

  for (size_t i = 0; i < chosen->charge_count; i++)
    {
      const struct charge *charge = &chosen->charges[i];
      struct row *row = find_row (listing, &spots, charge);
      row->location = charge->location;
      if (!charges_is_call (charge))
	log_trace (TRACE_ANNOTATION,
		   "%" PRIu64 " samples at %#" PRIx64 " go to %#" PRIx64,
		   charge->figure.samples,
		   profile->locations.items[charge->location].vaddr,
		   row->vaddr);
    }
  VECTOR_FOREACH (part, &listing->parts)
    VECTOR_FOREACH (row, &part->rows)
      if (with_all_lines || row->location != PROFILE_NONE)
	link_lines (listing, part, row);
  for (size_t i = 0; i < chosen->charge_count; i++)
    charge_row (listing, find_row (listing, &spots, &chosen->charges[i]),
		&chosen->charges[i]);

  VECTOR_SORT (&listing->parts, compare_parts);
  free (spots.all.items);
  map_clear (&spots.by_location);
  map_clear (&spots.parts);
}

void
listing_clear (struct listing *listing)
{
  VECTOR_FOREACH (part, &listing->parts)
    {
      disasm_clear (&part->disasm);
      free (part->rows.items);
    }
  free (listing->parts.items);
  free (listing->bodies.items);
  free (listing->lines.items);
  free (listing->chains.items);
  intern_clear (&listing->strings);
  intern_clear (&listing->body_keys);
  intern_clear (&listing->line_keys);
}
