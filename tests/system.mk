# Tests of what is installed.  .ci/guest runs those in tests/guest.

shell_tests += \
  tests/system/completion.sh \
  tests/system/unit.sh

EXTRA_DIST += tests/guest tests/system/installed.sh
