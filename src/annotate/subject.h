/* Where the code and the lines of one object come from.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_SUBJECT_H
#define ANNOTATE_SUBJECT_H 1

#include "arch/mnemonic.h"
#include "store/disasm.h"
#include "store/symbols.h"
#include "store/vmlinux.h"

/* What has been said of a subject, so that it is said once.  */
enum subject_warning
{
  WARNED_NO_CODE = 1,
  WARNED_NO_DWARF = 2
};

/* From a key to the first symbol that has it, and from each to the next.  */
struct symbol_chains
{
  struct map first;
  uint32_t *next;
};

/* All zeros is one that has not been opened.  */
struct subject
{
  const struct object *object;
  /* The object's own binary or, for the kernel, the file that it came from;
     and the one to ask for lines.  Both are NULL if there is no file.  */
  struct binary *code;
  struct binary *debug;
  /* NULL until needed, and where Capstone is missing.  */
  struct mnemonics *mnemonics;
  unsigned warnings;
  /* Why there are no files, until that has been said; or NULL.  */
  char *lack;

  /* The symbols of CODE by name, and by function.  */
  struct symbol_chains namesakes;
  struct symbol_chains kin;
  /* From a symbol of the kernel to its index in MOVED, which has its like in
     CODE, or NULL.  */
  struct map moves;
  VECTOR (const struct symbol *) moved;
  /* From the start of a function, and from a GOT slot, to a name in NAMES.  */
  struct map labels;
  struct map slots;
  bool has_slots;
  struct intern names;
};

/* Those of one profile, which are opened as they are asked for.  Set the first two members and leave
   the rest zero.  Release them with subjects_end.  */
struct subjects
{
  const struct profile *profile;
  struct vmlinux_search search;
  struct subject *all;
};

extern struct subject *subjects_get (struct subjects *subjects,
				     uint32_t object);
extern void subjects_end (struct subjects *subjects);

/* Warn, once, if SUBJECT has no files.  */
extern void subject_explain (struct subject *subject);

/* Return true, once, for each WARNING.  */
extern bool subject_should_warn (struct subject *subject,
				 enum subject_warning warning);

/* Move *VADDR, an address of the object in FUNCTION, to the same place in
   CODE.  Return false, leaving it alone, if it has none.  */
extern bool subject_translate (struct subject *subject,
			       const struct function *function,
			       uint64_t *vaddr);

/* Return the next symbol of CODE after PREVIOUS, or the first for NULL, that has
   the scope of OWN, and its name once a suffix .cold is taken from both.  */
extern const struct symbol *subject_next_kin (struct subject *subject,
					      const struct symbol *own,
					      const struct symbol *previous);

/* Return what to call the code at VADDR, with a clone's suffix, and set
   *START_VADDR to where that starts.  The name lasts as long as SUBJECT.  */
extern const char *subject_label (struct subject *subject, uint64_t vaddr,
				  uint64_t *start_vaddr);

/* Return the name of the function that INSTRUCTION calls or jumps to, directly
   or through the GOT, or NULL.  Set *OFFSET to how far into it that is.  */
extern const char *subject_target (struct subject *subject,
				   const struct instruction *instruction,
				   uint64_t *offset);

#endif
