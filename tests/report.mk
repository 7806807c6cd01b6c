# Tests of saved profiles and reports.
