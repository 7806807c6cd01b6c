/* Names from symbols, the kernel and JIT compilers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "check.h"

#include <string.h>

#include "elf/demangle.h"
#include "store/kallsyms.h"
#include "runtime/perfmap.h"
#include "store/symbols.h"
#include "util/alloc.h"
#include "util/text.h"

static void
expect_text (char *text, const char *wanted)
{
  assert_string_equal (text != NULL ? text : "(none)", wanted);
  free (text);
}

static void
suffixes_are_stripped (void **unused __attribute__ ((unused)))
{
  static const char *const cases[][2] = {
    { "f.cold", "f" },
    { "f.isra.0.cold", "f" },
    { "f.part.0.constprop.12", "f" },
    { "memcpy@@GLIBC_2.14", "memcpy" },
    { "f.llvm.123ABC", "f" },
    { "f._omp_fn.0", "f._omp_fn.0" },
    { "f._omp_fn.0.cold", "f._omp_fn.0" },
    { "f.partial", "f.partial" },
    { ".cold", ".cold" },
  };
  for (size_t i = 0; i < COUNT_OF (cases); i++)
    expect_text (xstrndup (cases[i][0], demangle_base_length (cases[i][0])),
		 cases[i][1]);
}

static void
demangling_is_bounded (void **unused __attribute__ ((unused)))
{
#if !HAVE_LIBIBERTY_DEMANGLE_H && !HAVE_DEMANGLE_H
  skip ();
#endif
  expect_text (demangle ("_ZN4node5StartEiPPc", false), "node::Start");
  expect_text (demangle ("_ZN4node5StartEiPPc", true),
	       "node::Start(int, char**)");
  expect_text (demangle ("_ZN3hot4work5heavy17h0123456789abcdefE", false),
	       "hot::work::heavy");
  expect_text (demangle ("_Znonsense", false), "_Znonsense");

  /* Each parameter is a pair of the one before, for terabytes in all.  */
  char name[512] = "_Z1f1PIiiE";
  for (const char *digit = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
       *digit != '\0'; digit++)
    snprintf (name + strlen (name), 16, "S_IS%c_S%c_E", *digit, *digit);
  char *text = demangle (name, true);
  assert_in_range (strlen (text), 10000, 20000);
  free (text);
}

static void
other_languages_are_demangled (void **unused __attribute__ ((unused)))
{
#if !HAVE_LIBIBERTY_DEMANGLE_H && !HAVE_DEMANGLE_H
  skip ();
#endif
  static const struct
  {
    enum demangle_scheme scheme;
    const char *name;
    const char *shown;
    const char *full;
  } cases[] = {
    { DEMANGLE_EVIDENT, "__a_b_MOD_c._omp_fn.0", "a_b::c._omp_fn.0", NULL },
    { DEMANGLE_EVIDENT, "__work.impl_MOD_f", "work::impl::f", NULL },
    { DEMANGLE_EVIDENT, "__work_NMOD_f", "work::f", NULL },
    { DEMANGLE_EVIDENT, "_QMworkSimplFouterPf", "work::impl::outer::f", NULL },
    { DEMANGLE_EVIDENT, "_QFPinner", "inner", NULL },
    { DEMANGLE_EVIDENT, "_D3app1fFNkMKiZv", "app.f",
      "app.f(scope return ref int)" },
    { DEMANGLE_EVIDENT, "_D3app__T1STiZQf3getMxFiZi", "app.S!(int).S.get",
      "app.S!(int).S.get(int) const" },
    { DEMANGLE_EVIDENT, "_DTi16_D3app1C1fMFZv", "thunk to app.C.f",
      "thunk to app.C.f()" },
    { DEMANGLE_EVIDENT, "_ZN4java4lang6String6charAtEJwi",
      "java.lang.String.charAt", "java.lang.String.charAt(int)" },
    { DEMANGLE_EVIDENT, "P$PAS$_$TA_$__$$_GO$LONGINT$CHAR$$BYTE", "PAS.TA.GO",
      "PAS.TA.GO(LONGINT, CHAR)" },
    { DEMANGLE_ADA, "pk__Oadd__2", "pk.\"+\"", "pk.\"+\"#2" },
    { DEMANGLE_ADA, "main__workerTKB.1", "main.worker", "main.worker#1" },
    { DEMANGLE_ADA, "_ada_main", "main", NULL },
    { DEMANGLE_ADA, "pk__listIP", "pk.listIP", NULL },
    { DEMANGLE_ADA, "aSO__bSO__cSO__dSO", "aSO.bSO.cSO.dSO", NULL },
    { DEMANGLE_ADA, "aaaaaaaaaaSO__bDF", "aaaaaaaaaaSO.bDF", NULL },
    { DEMANGLE_FLANG, "_QPsolve", "solve", NULL },
    { DEMANGLE_OCAML, "camlStdlib__List__map_9", "Stdlib.List.map",
      "Stdlib.List.map_9" },
    { DEMANGLE_OCAML, "camlDune__exe__Main__a__b_2_7", "Dune__exe.Main.a__b_2",
      "Dune__exe.Main.a__b_2_7" },
    { DEMANGLE_OCAML, "camlA__$2b$2a_8", "A.+*", "A.+*_8" },
    { DEMANGLE_OCAML, "camlA__Make_8", "A.Make", "A.Make_8" },
    { DEMANGLE_OCAML, "camlA__B.go$27_8", "A.B.go'", "A.B.go'_8" },
    { DEMANGLE_OCAML, "camlA$add$$27_8", "A.add'", "A.add'_8" },
    { DEMANGLE_OCAML, "camlA.fun_379", "A.fun_379", NULL },
    { DEMANGLE_OCAML, "camlA.entry", "A.entry", NULL },
  };
  for (size_t i = 0; i < COUNT_OF (cases); i++)
    {
      expect_text (demangle_as (cases[i].scheme, cases[i].name),
		   cases[i].shown);
      expect_text (demangle_in_full (cases[i].name, cases[i].shown),
		   cases[i].full ?: cases[i].shown);
    }

  static const char *const plain[]
      = { "uv__run",	  "camlA__f_1",	  "_ada_main",	"BN_MOD_exp",
	  "__BN_MOD_exp", "__bn_MOD_EXP", "__a_MOD_",	"gmp_mp_add_",
	  "dgemm_",	  "_Quit",	  "_QP",	"_DYNAMIC",
	  "Proxy_$$_get", "_QPeek",	  "_QPush_item" };
  for (size_t i = 0; i < COUNT_OF (plain); i++)
    {
      expect_text (demangle (plain[i], false), plain[i]);
      expect_text (demangle_in_full (plain[i], plain[i]), plain[i]);
    }

  /* Each parameter maps the type before to itself, for terabytes in all.  */
  char name[512] = "_D1fFHiiHQeQg";
  for (int i = 0; i < 40; i++)
    snprintf (name + strlen (name), 16, "HQgQi");
  snprintf (name + strlen (name), 16, "Zv");
  expect_text (demangle (name, true), name);

  /* Each list of parameters is read twice, since it has no end.  */
  snprintf (name, sizeof name, "_D1aF");
  for (int i = 0; i < 100; i++)
    snprintf (name + strlen (name), 16, "S1aF");
  expect_text (demangle (name, true), name);
}

/* Return whether only its file tells symbol INDEX of the COUNT in ALL from a
   function of its name.  Names are one letter, and clones' are longer.  */
static bool
is_apart (const struct symbol *all, size_t count, size_t index)
{
  bool has_global = false;
  bool has_other_file = false;
  bool has_original = false;
  for (size_t i = 0; i < count; i++)
    if (all[i].name[0] == all[index].name[0])
      {
	has_global |= all[i].file == NULL;
	has_other_file |= all[i].file != all[index].file;
	has_original
	    |= all[i].file == all[index].file && all[i].name[1] == '\0';
      }
  return all[index].file != NULL && has_other_file
	 && (has_original || !has_global);
}

static void
check_scopes (struct symbol *all, size_t count, uint64_t *random)
{
  struct symtab *symbols = xcalloc (1, sizeof *symbols);
  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH (&symbols->all, all[i]);
  for (int i = 0; i < 50; i++)
    {
      size_t index = draw (random, (uint32_t) count);
      assert_int_equal (symtab_scope (symbols, &symbols->all.items[index])
			    != 0,
			is_apart (all, count, index));
    }
  symtab_end (symbols);
}

static void
namesakes_are_told_apart (void **unused __attribute__ ((unused)))
{
  static const char *const names[] = { "f", "g", "f.cold", "g.isra.0" };
  static const char *const files[] = { NULL, "a.c", "b.c", "c.c" };
  static struct symbol all[10000];
  uint64_t random = 1;
  for (int round = 0; round < 1000; round++)
    {
      size_t count = 1 + draw (&random, 12);
      for (size_t i = 0; i < count; i++)
	{
	  all[i].name = names[draw (&random, COUNT_OF (names))];
	  all[i].file = files[draw (&random, COUNT_OF (files))];
	}
      check_scopes (all, count, &random);
    }

  /* However many there are.  */
  for (size_t i = 0; i < COUNT_OF (all); i++)
    all[i] = (struct symbol){ .name = "f", .file = files[1 + (i == 0)] };
  check_scopes (all, COUNT_OF (all), &random);
}

static void
text_is_escaped (void **unused __attribute__ ((unused)))
{
  expect_text (text_escape ("gr\303\274n \342\202\254 \360\237\224\245"),
	       "gr\303\274n \342\202\254 \360\237\224\245");
  expect_text (text_escape ("\033[0m\n\177\302\233"),
	       "\\x1b[0m\\x0a\\x7f\\xc2\\x9b");
  expect_text (text_escape ("\300\257\355\240\200\342\202"),
	       "\\xc0\\xaf\\xed\\xa0\\x80\\xe2\\x82");
}

static void
perf_maps_are_read_as_meant (void **unused __attribute__ ((unused)))
{
  static char text[] = "\357\273\277100 10 old\r\n\n0x108\t0X4  new name "
		       "\nrubbish\n200 0 empty\n-1 ffff negative\n300 10 cut";
  struct perfmap_query queries[]
      = { { .pc = 0x100 }, { .pc = 0x10b }, { .pc = 0x10c },
	  { .pc = 0x110 }, { .pc = 0x200 }, { .pc = 0x300 } };
  static const char *const wanted[]
      = { "old", "new name", "old", "(none)", "(none)", "cut..." };
  FILE *stream = fmemopen (text, strlen (text), "r");
  perfmap_parse (stream, queries, COUNT_OF (queries));
  fclose (stream);
  for (size_t i = 0; i < COUNT_OF (queries); i++)
    expect_text (queries[i].name, wanted[i]);
}

static void
expect_kernel (struct kallsyms *kallsyms, uint64_t pc, const char *wanted,
	       uint64_t wanted_vaddr)
{
  uint64_t vaddr = 0;
  struct binary *binary = kallsyms_find (kallsyms, pc, &vaddr);
  expect_text (binary != NULL ? xasprintf ("%s %s", binary->path,
					   symbols_find (binary, vaddr)->name)
			      : NULL,
	       wanted);
  assert_int_equal (vaddr, wanted_vaddr);
}

static void
kernel_addresses_are_moved (void **unused __attribute__ ((unused)))
{
  struct binaries *binaries = binaries_begin (&access_live);
  assert_null (kallsyms_begin (
      binaries, xstrdup ("0000000000000000 T _text\n"), "/absent"));
  struct kallsyms *kallsyms
      = kallsyms_begin (binaries,
			xstrdup ("ffffffff9a200000 T _text\n"
				 "ffffffff9a200100 T schedule\n"
				 "ffffffff9a200200 D jiffies\n"
				 "ffffffffc0512040 t ext4_read\t[ext4]\n"
				 "ffffffffc0512000 t ext4_open\t[ext4]\n"
				 "ffffffffc0777124 t bpf_prog_1\t[bpf]\n"),
			"/absent");
  uint64_t text = arch_host () != NULL ? arch_host ()->kernel_text_vaddr : 0;
  expect_kernel (kallsyms, 0xffffffff9a200123, "[kernel.kallsyms] schedule",
		 text + 0x123);
  expect_kernel (kallsyms, 0xffffffffc0512044, "[ext4] ext4_read", 0x44);
  expect_kernel (kallsyms, 0xffffffffc0777130, "[bpf] bpf_prog_1", 0xc);
  expect_kernel (kallsyms, 0xffffffff9a200208, "(none)", 0);
  expect_kernel (kallsyms, 0xffffffffc0600000, "(none)", 0);
  kallsyms_end (kallsyms);
  binaries_end (binaries);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (suffixes_are_stripped),
    cmocka_unit_test (demangling_is_bounded),
    cmocka_unit_test (other_languages_are_demangled),
    cmocka_unit_test (namesakes_are_told_apart),
    cmocka_unit_test (text_is_escaped),
    cmocka_unit_test (perf_maps_are_read_as_meant),
    cmocka_unit_test (kernel_addresses_are_moved),
  };
  return cmocka_run_group_tests (tests, NULL, NULL);
}
