#!/bin/bash
# The German translation is whole, and a locale changes only what people read.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
need xgettext msgcmp msgfmt localedef jq
top=$tests_dir/..

# All sources are searched, so that a file missing from POTFILES.in shows.
read -r -a options < <(sed -n 's/^XGETTEXT_OPTIONS = //p' "$top/po/Makevars")
(cd "$top" && find src -name '*.[ch]') | sort >sources
status_is 0 xgettext "${options[@]}" -D "$top" -f sources -o all.pot
empty "what xgettext says" "$(cat err)"
sed -n 's/^#: //p' all.pot | tr ' ' '\n' | sort -u >with-messages
empty "what POTFILES.in lacks" "$(sort "$top/po/POTFILES.in" | comm -13 - with-messages)"
msgcmp "$top/po/de.po" all.pot || fail "run 'make -C po update-po', and complete po/de.po"
mkdir -p catalogs/de/LC_MESSAGES locales
status_is 0 msgfmt -c -o catalogs/de/LC_MESSAGES/eu-stackprof.mo "$top/po/de.po"

[ -e /usr/share/i18n/locales/de_DE ] || skip "no sources of locales"
# Turkish letters add another trap, as I is not the capital of i there.  Rules for
# sorting would take long to compile.
{
  printf 'LC_%s\ncopy "%s"\nEND LC_%s\n' CTYPE tr_TR CTYPE COLLATE POSIX COLLATE
  for part in IDENTIFICATION MONETARY NUMERIC TIME MESSAGES PAPER NAME ADDRESS TELEPHONE MEASUREMENT; do
    printf 'LC_%s\ncopy "de_DE"\nEND LC_%s\n' $part $part
  done
} >definition
localedef -i ./definition -f UTF-8 locales/de_DE.UTF-8
compile catalog.so catalog.c -shared -fPIC -ldl

# german STATUS ARGUMENT...
german() {
  status_is "$1" env LOCPATH="$work/locales" LC_ALL=de_DE.UTF-8 LANGUAGE= \
    CATALOGS="$work/catalogs" LD_PRELOAD="$work/catalog.so" \
    ASAN_OPTIONS="${ASAN_OPTIONS:-}:verify_asan_link_order=0" "$stackprof" "${@:2}"
}

german 1 -i missing
has err '^eu-stackprof: »missing« lässt sich nicht öffnen'
german 64 -n many
has err 'ungültiger Wert »many« für .*ganze Zahl von 0 bis [0-9]+$'
german 64 -t 0,5 -- true
has err 'ungültiger Wert »0,5«.*Dezimalpunkt'
german 64 --level=0,5 -i missing
has err 'ungültiger Wert »0,5«.*Dezimalpunkt'

option_names() { grep -oE -- '--[a-z][a-z-]+' out | sort -u; }
profile --help
english_names=$(option_names)
german 0 --help
has out '^ Abtastung:'
has out '--folded=DATEI +Für jeden'
equal "the options in --help" "$(option_names)" "$english_names"

need_perf
german 0 -e minor-faults:period=1 -- true
has err '^Abgetastet: [0-9]+ minor-faults '

compile known known.c
german 0 -v -t 30.5 -o live --pprof=saved.pb.gz -- ./known 0.2
has err '^Abgetastet: [0-9]+,[0-9]{2} s '
has err '^Stacks: [0-9]+,[0-9]% vollständig'
has err '^perf_event_attr configuration type=1 config=0 sample_freq=[0-9]+$'
has err '^Starting stack profile collection pid [0-9]+$'
has err '^=== pid / sample counts ===$'
has err '^[0-9]+ known -- max [0-9]+ frames, received [0-9]+ samples, lost [0-9]+ samples \([0-9]+\.[0-9]%\)$'
has err '^TOTAL -- received [0-9]+ samples, lost [0-9]+ samples, loaded 1 processes$'
has err '^=== buildid / sample counts ===$'
has err '^buildid [0-9a-f]+ \(.*/known\) -- received [0-9]+ distinct pcs, [0-9]+ callgraph arcs$'
has err '^TOTAL -- received [0-9]+ buildids$'
equal "the build-id in the JSON" "$(jq -r .buildid "$(stem live known).json")" "$(build_id known)"

german 0 --report -i saved.pb.gz
has out '^Flat profile:$'
has out 'Call graph:$'
has out 'Index by function name:$'
has out 'Insgesamt: [0-9]+,[0-9]+ Sekunden'
has out '^ +[0-9]+,[0-9]+ +[0-9]+,[0-9]+ +[0-9]+,[0-9]+ .* first$'
has out '^\[[0-9]+\] +[0-9]+,[0-9] .* first'
has out '^\[[0-9]+\] +[0-9]+,[0-9] .* __libc_start_main'
heading=$(grep -m 1 ' Zeit .* Name$' out)
row=$(grep -m 1 ' first$' out)
heading=${heading%Name} row=${row%first}
equal "the column of names" ${#heading} ${#row}

# The message repeats the level as it was understood.
german 0 --annotate --level=99.5 -i saved.pb.gz
has err 'Keine Funktion hat 99,5% der Stichproben'

outputs=(-i ../saved.pb.gz -o gmon --gprof-symbols --folded=folded --flamegraph=flame.html
  --pprof=again.pb.gz --gprofng=run.er --llvm-profile=llvm --symbol-order=order)
mkdir files
(cd files && profile "${outputs[@]}" && rm out err)
mv files english
mkdir files
(cd files && german 0 "${outputs[@]}" && rm out err)
diff -r english files || fail "the locale changed a file"
