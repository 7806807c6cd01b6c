# Tests of annotated source and assembly.

shell_tests += \
  tests/annotate/answers.sh \
  tests/annotate/kernel.sh \
  tests/annotate/listings.sh \
  tests/annotate/oracles.sh \
  tests/annotate/sources.sh

test_tools += tests/annotate/scripted
EXTRA_DIST += tests/annotate/common.sh
