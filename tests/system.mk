# Tests of whole machines, in a guest.
