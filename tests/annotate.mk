# Tests of annotation.
