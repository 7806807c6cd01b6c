#!/bin/bash
# --jit gives each runtime names and whole stacks, keeps what the user has set, and leaves no files.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_x86_64

JAVA_TOOL_OPTIONS='-XX:-PreserveFramePointer -Dmine' DOTNET_PerfMapEnabled=3 profile --jit -v env
has out '^JAVA_TOOL_OPTIONS=.*-XX:\+DumpPerfMapAtExit.* -XX:-PreserveFramePointer -Dmine$'
lacks out '\+PreserveFramePointer'
has out '^DOTNET_PerfMapEnabled=3$'
has out '^ENABLE_JITPROFILING=1$'
has err '^--jit adds to NODE_OPTIONS: --perf-prof$'
lacks err 'adds to DOTNET_PerfMapEnabled'
status_is 64 "$stackprof" --jit -p 1
has err 'jit prepares a command that we launch'

# A Ruby that would refuse its option does not get it.
# shellcheck disable=SC2016 # It is for the other shell.
printf '#!/bin/sh\n[ "$1" != --yjit-perf ] && echo "options: $RUBYOPT."\n' >ruby-old
chmod +x ruby-old
profile --jit ./ruby-old
has out '^options: \.$'

# is_split ROOT LEAST COMMAND...: heavy has three quarters and light one, and LEAST percent of those are under ROOT.
is_split() {
  local both
  rm -rf place
  mkdir place
  status_is 0 env -C place "$stackprof" --jit --folded=../folded "${@:3}"
  both=$(samples_in folded '(heavy|light)[^;]*$')
  near "$3: heavy" "$(calc "100 * $(samples_in folded 'heavy[^;]*$') / $both")" 75 4
  between "$3: whole" "$(calc "100 * $(samples_in folded "^[^;]*;$1.*(heavy|light)[^;]*\$") / $both")" "$2" 100
  lacks err 'without names'
  empty "what $3 has left" "$(find place /tmp/{perf,jit}-"$(started_pid)".* -type f 2>/dev/null || true)"
}

if part Java need java javac; then
  javac -d . "$programs/Hot.java"
  is_split '[^[]*;JavaMain;[^[]*' 98 java -cp .. Hot

  # It writes its map when asked, too.
  profile --jit -t 0.5 --folded=folded java Hot
  rm "/tmp/perf-$(started_pid).map"
  between "before Java has ended" "$(share folded 'Hot\.(heavy|light)[^;]*$')" 40 100
fi

if part JavaScript need node; then
  is_split '_start;[^[]*' 98 node --no-turbo-inlining "$programs/hot.js"
  cat >lines.js <<'END'
function hot(x) {
  for (let i = 0; i < 3000000; i++) {
    x ^= x >>> 7;
    x = x % (i | 3) + x % (i | 5) + x % (i | 9) + x | 0;
  }
  return x;
}
for (let x = 1; process.cpuUsage().user < 500000;) x = hot(x);
END
  profile --jit --annotate='JS:[*]hot*' node --no-turbo-inlining lines.js
  between "its hot line" "$(grep -m 1 ' 4  .*x % (i | 3)' out | tr -d % | awk '{ print $1 }')" 60 100

  # Its own files are the user's.
  profile --jit node --perf_prof -e ''
  rm jit-*.dump
  [ ! -e "/tmp/perf-$(started_pid).map" ] || fail "a perf map is left"
  echo 'exec node --perf-prof lines.js' >script
  profile --jit sh script
  rm jit-*.dump "/tmp/perf-$(started_pid).map"

  # Where it can make no file, it would print its log.
  status_is 0 env -C /sys "$stackprof" --jit sh -c 'node -p 1+1'
  equal "its output" "$(cat out)" 2
fi

# Its rounds are long, as short ones could fall in step with the samples.
if part Erlang need erl erlc; then
  cat >hot.erl <<'END'
-module(hot).
-export([main/0]).
heavy(0, X) -> X;
heavy(N, X) -> heavy(N - 1, (X * X + N) rem 65521).
light(0, X) -> X;
light(N, X) -> light(N - 1, (X * X + N) rem 65521).
loop(0, X) -> X;
loop(N, X) -> loop(N - 1, light(1000000, heavy(3000000, X))).
main() -> loop(30, 1), halt().
END
  erlc hot.erl
  is_split '[^[]*normal_exit[^[]*;hot:main/0;hot:loop/2;' 70 erl -noshell -pa .. -s hot main
fi

# Debian 12's is too old, so .ci/run brings another.
if part Ruby need ruby && ruby -e 'exit (RUBY_VERSION >= "3.3")'; then
  for row in heavy:30000 light:10000; do
    echo "def ${row%:*}(x, i = 0) = (x = (x * 3 + (i += 1)) & 0xffff while i < ${row#*:}; x)"
  done >hot.rb
  echo '8000.times { light(heavy(1)) }' >>hot.rb
  is_split '_start;' 98 ruby ../hot.rb

  # A worker has its parent's code, though that has gone.
  # shellcheck disable=SC2016 # It is for the other shell.
  profile --jit --folded=folded sh -c 'ruby -e "$(cat hot.rb)" -e "fork { 4000.times { light(heavy(1)) } }" | cat'
  lacks err 'without names'
fi
