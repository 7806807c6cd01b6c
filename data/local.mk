# What is installed besides the program and its manual.  Either folder can be
# chosen on make's command line.

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = data/completions/eu-stackprof

systemdunitdir = $(prefix)/lib/systemd/system
EXTRA_DIST += data/eu-stackprof.service.in debian

# The unit names the program, whose place is final only at this point.
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(systemdunitdir)'
	sed 's|@bindir[@]|$(bindir)|' $(srcdir)/data/eu-stackprof.service.in \
	  >'$(DESTDIR)$(systemdunitdir)/eu-stackprof.service'
	chmod 644 '$(DESTDIR)$(systemdunitdir)/eu-stackprof.service'

uninstall-local:
	rm -f '$(DESTDIR)$(systemdunitdir)/eu-stackprof.service'
