/* Printing a function as instructions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "annotate/print_assembly.h"

#include "annotate/loops.h"
#include "util/log.h"
#include "util/text.h"

/* The most loops that get a column each.  */
#define GUTTER_LIMIT 6

/* A longer name is not repeated at each jump within its own code.  */
#define SHORT_NAME_LIMIT 32

#define ADDRESS_WIDTH 8
#define MNEMONIC_WIDTH 7

static void
load_mnemonics (struct page *page)
{
  struct subject *subject = page->listing->subject;
  struct failure why;
  if (subject->mnemonics != NULL || page->lacks_mnemonics)
    return;
  subject->mnemonics = mnemonic_begin (subject->code->machine, &why);
  page->lacks_mnemonics = subject->mnemonics == NULL;
  if (page->lacks_mnemonics)
    log_warning ("%s", why.message);
}

static void
print_target (struct page *page, const struct part *part,
	      const struct instruction *instruction)
{
  FILE *stream = page->stream;
  uint64_t offset = instruction->target_vaddr - part->vaddr;
  bool is_inside = instruction->is_direct && offset < part->size;
  const char *name = is_inside ? part->label
			       : subject_target (page->listing->subject,
						 instruction, &offset);
  if (name == NULL)
    return;
  fputs (" <", stream);
  if (!is_inside || offset == 0
      || (strlen (name) <= SHORT_NAME_LIMIT
	  && !page->listing->function->is_nameless))
    text_print (stream, name);
  if (offset != 0)
    fprintf (stream, "+%#" PRIx64, offset);
  putc ('>', stream);
}

static void
print_instruction (struct page *page, const struct part *part,
		   const struct instruction *instruction)
{
  FILE *stream = page->stream;
  struct mnemonics *mnemonics = page->listing->subject->mnemonics;
  const unsigned char *code
      = part->disasm.code.items + (instruction->vaddr - part->disasm.vaddr);
  const char *name;
  const char *operands;
  if (mnemonics == NULL
      || !mnemonic_text (mnemonics, instruction, code, &name, &operands))
    {
      fprintf (stream, "%-*s", MNEMONIC_WIDTH, ".byte");
      for (unsigned i = 0; i < instruction->size; i++)
	fprintf (stream, "%s 0x%02x", i != 0 ? "," : "", code[i]);
    }
  else if (operands[0] == '\0')
    fputs (name, stream);
  else
    fprintf (stream, "%-*s %s", MNEMONIC_WIDTH, name, operands);

  if (instruction->has_operand)
    fprintf (stream, "  # %" PRIx64, instruction->target_vaddr);
  print_target (page, part, instruction);
}

/* Print the lines of ROW, but for the outer ones that it shares with PREVIOUS,
   which may be NULL.  */
static void
print_lines (struct page *page, const struct row *row,
	     const struct row *previous)
{
  const struct listing *listing = page->listing;
  const uint32_t *chains = listing->chains.items;
  uint32_t shared = 0;
  while (previous != NULL && shared < row->link_count
	 && shared < previous->link_count
	 && chains[row->first_link + shared]
		== chains[previous->first_link + shared])
    shared++;
  if (shared != 0 && shared == row->link_count
      && shared < previous->link_count)
    shared--;

  for (uint32_t i = shared; i < row->link_count; i++)
    {
      const struct body_line *line
	  = &listing->lines.items[chains[row->first_link + i]];
      page_start_row (page, NULL);
      fprintf (page->stream, "%*s", (int) (2 * i), "");
      if (i != 0)
	{
	  text_print (page->stream, listing->bodies.items[line->body].name);
	  fputs ("() ", page->stream);
	}
      if (line->file == NULL)
	fputs (_ ("(code that the compiler gave no line)"), page->stream);
      else
	{
	  text_print (page->stream, basename (line->file));
	  struct source *source = page_source (page, line);
	  fprintf (page->stream, ":%" PRIu32 "%s", line->number,
		   source->path != NULL ? "  " : "");
	  source_print (page->stream, source, line->number);
	}
      if (line->tally.self.weight != 0)
	page_remark (page, _ ("line"), line->tally.self);
      page_end_row (page, NULL);
    }
}

/* Draw a bar for each loop that holds ROW, in WIDTH columns.  */
static void
print_gutter (FILE *stream, const struct row *row, uint32_t width)
{
  uint32_t bars = MIN (row->depth, width);
  for (uint32_t i = 1; i <= width; i++)
    putc (i > bars ? ' ' : i == bars && row->is_head ? '>' : '|', stream);
  putc (' ', stream);
}

static void
print_part (struct page *page, struct part *part, bool with_lines)
{
  bool has_code = part->disasm.all.count != 0;
  uint32_t width = 0;
  if (has_code)
    {
      load_mnemonics (page);
      loops_mark (page->listing->subject, part);
    }
  VECTOR_FOREACH (row, &part->rows)
    width = MAX (width, MIN (row->depth, GUTTER_LIMIT));

  for (size_t i = 0; i < part->rows.count; i++)
    {
      const struct row *row = &part->rows.items[i];
      if (with_lines)
	print_lines (page, row, i != 0 ? row - 1 : NULL);
      page_start_row (page, &row->tally);
      fprintf (page->stream, "%*" PRIx64 ": ", ADDRESS_WIDTH, row->vaddr);
      print_gutter (page->stream, row, width);
      if (has_code)
	print_instruction (page, part, &part->disasm.all.items[i]);
      else
	fputs (_ ("(no code)"), page->stream);
      if (row->is_head)
	page_remark (page, _ ("loop"), row->loop_figure);
      page_end_row (page, &row->tally);
    }
}

void
print_assembly (struct page *page, bool with_lines)
{
  struct listing *listing = page->listing;
  for (size_t i = 0; i < listing->parts.count; i++)
    {
      struct part *part = &listing->parts.items[i];
      if (part->label != NULL
	  && (listing->parts.count > 1
	      || strcmp (part->label, listing->function->name) != 0))
	{
	  page_start_row (page, NULL);
	  putc ('<', page->stream);
	  text_print (page->stream, part->label);
	  fputs (">:", page->stream);
	  page_end_row (page, NULL);
	}
      print_part (page, part, with_lines);
    }
}
