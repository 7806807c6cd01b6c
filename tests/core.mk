# Tests of sampling, unwinding, names and gmon files.
