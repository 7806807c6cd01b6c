# What is installed besides the program and its manual.
