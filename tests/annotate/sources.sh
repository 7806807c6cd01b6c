#!/bin/bash
# Finding source files, and odd or wrong ones.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need gcc debuginfod-find
compilers=(gcc)
if part clang need clang; then compilers+=(clang); fi

write_source() {
  cat >"$1" <<'EOF'
int
main (int argc, char **argv)
{
  int x = argc; /* FIRST */
  x *= 3; /* COLD */
  return x + !argv; /* LAST */ }
EOF
}

# build [COMPILER [FLAG...]]: script 30 samples in line 4 and 70 in line 6.
build() {
  "${@:-gcc}" -g src/odd.c -o odd
  printf 'file odd\nuser 30 %s\nuser 70 %s\n' "$(code_of odd 4)" "$(code_of odd 6)" >script
}

is_right() {
  has out '^ 30\.00% \| +4  .*FIRST'
  has out '^        \| +5  .*COLD \*/$'
  has out '^ 70\.00% \| +6  .*LAST \*/ \}$'
  lacks out '[[:cntrl:]]'
  iconv -f UTF-8 -t UTF-8 out >/dev/null || fail "not UTF-8"
}

shows_assembly() {
  equal "figures of instructions" "$(figure '\| +[0-9a-f]+: +[a-z]' <out)" 100
}

mkdir src
write_source plain.c

# variant NAME: take the source from standard input.
variant() {
  echo "$1"
  cat >src/odd.c
  for compiler in "${compilers[@]}"; do
    build "$compiler" -w
    play --mixed
    has out 'odd\.c:4  .*FIRST.*\[line: 30\.00%\]'
    lacks out '[[:cntrl:]]'
    play --annotate
    is_right
    lacks err .
  done
}
variant plain <plain.c
variant CRLF < <(sed 's/$/\r/' plain.c)
variant CR < <(tr '\n' '\r' <plain.c)
variant "no final newline" < <(head -c -1 plain.c)
variant BOM < <(printf '\357\273\277' && sed '1s/$/ main (int argc, char **argv)/; 2s/.*//' plain.c)
has out '^        \|     1  int main'
variant Latin-1 < <(sed 's/FIRST/caf\xe9 FIRST/' plain.c)
has out 'caf\\xe9 FIRST'
variant UTF-8 < <(sed 's/FIRST/caf\xc3\xa9 FIRST/' plain.c)
has out $'caf\xc3\xa9 FIRST'
variant tabs < <(sed 's/^  /\t/; s/; /;\t/' plain.c)
has out '    5          x \*= 3; /\* COLD'
variant controls < <(sed 's/FIRST/\x1b[2J\x07\x00\x0c\xc2\x9b\xe2\x80\xae FIRST/' plain.c)
has out '\\x1b\[2J\\x07\\x00\\x0c\\xc2\\x9b\\xe2\\x80\\xae FIRST'
variant "long line" < <(head -n 3 plain.c && printf 'int x = argc; /* FIRST %02000000d */\n' 0 &&
  tail -n 2 plain.c)
has out '00\.\.\. \(1999626 more bytes\)$'

cp plain.c src/odd.c
build
touch -d '+1 hour' src/odd.c
play --annotate
is_right
has err "source file '.*/src/odd\.c' is newer than odd"

# An older copy is better than a newer original.
mkdir old
sed 's/FIRST/EARLIER FIRST/' plain.c >old/odd.c
touch -d '-1 hour' old/odd.c
play --source-dir=old
has out 'EARLIER FIRST'
has out '\| From old/odd\.c$'
lacks err .

# A file that merely has the same name does not hide the original.
touch -r old/odd.c src/odd.c
play --source-dir=old
lacks out EARLIER

head -n 4 plain.c >src/odd.c
touch -r old/odd.c src/odd.c
play --annotate
has out '^ 30\.00% \| +4  .*FIRST'
has out '^ 70\.00% \| +6  \(past the end of the file\)'
has err "odd\.c' has no line 6"
: >src/odd.c
play --annotate
equal "figures in an empty file" "$(figure 'past the end' <out)" 100

rm src/odd.c
play --annotate
has out '^  No source file\.$'
has out 'odd\.c:6  \[line: 70\.00%\]'
has err "no source file '.*/src/odd\.c'; .*--source-dir"
shows_assembly

mkdir -p moved/src
cp -p plain.c moved/src/odd.c
play --source-dir=src --source-dir=old --source-dir=moved
is_right
lacks out EARLIER
status_is 1 "$scripted" --source-dir=plain.c <script
has err "cannot use 'plain\.c' for --source-dir: Not a directory"

for make in mkfifo mkdir 'ln -s /dev/zero' 'ln -s odd.c'; do
  $make src/odd.c
  play --annotate
  has err "cannot read source file '.*/odd\.c': (not a regular|Is a directory|Too many levels)"
  shows_assembly
  rm -d src/odd.c
done
truncate -s 1G src/odd.c
play --annotate
has err "odd\.c' is larger than 256 MiB"
shows_assembly

cp plain.c src/odd.c
build gcc -fdebug-prefix-map="$PWD=."
sed -i "s|^file odd|file $PWD/odd|" script
(cd old && cp ../script . && play --annotate && is_right)

build
strip -g odd
play --annotate
has out '^  No debug information\.$'
has err 'no debug information for odd, so showing assembly; build it with -g'
shows_assembly

# A folder stands in for a server, which has the DWARF too.
build
served=server/buildid/$(build_id odd)
mkdir -p "$served/source$PWD/src"
mv src/odd.c "$served/source$PWD/src"
cp odd "$served/debuginfo"
strip odd
DEBUGINFOD_URLS=file://$PWD/server DEBUGINFOD_CACHE_PATH=$PWD/cache play --annotate
is_right
has out '\| From .*/cache/'
lacks err warning
