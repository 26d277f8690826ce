# `make install`, `make uninstall` and `make dist`. The program carries its own data, so the source
# tree is not needed afterwards. An nvcc that `make deps` fetched is installed with it.

PREFIX ?= /usr/local
# Quoted for the shell, whatever characters the two hold.
ROOT = '$(subst ','\'',$(DESTDIR)$(PREFIX))'
DIST := sinescope-$(VERSION)

.PHONY: install uninstall dist

$(BUILD)/sinescope.1: $(PROGRAM)
	$(PROGRAM) --man > $@

install: $(PROGRAM) $(BUILD)/sinescope.1
	install -D -m 755 -t $(ROOT)/bin $(PROGRAM)
	install -D -m 644 -t $(ROOT)/share/man/man1 $(BUILD)/sinescope.1
	install -D -m 644 -t $(ROOT)/share/doc/sinescope README.md CHANGELOG.md
	install -D -m 644 -t $(ROOT)/share/doc/sinescope/docs docs/*.md
	install -D -m 644 -t $(ROOT)/share/doc/sinescope/docs/images docs/images/*
	if [ -x .cuda/bin/nvcc ]; then \
		install -d $(ROOT)/lib/sinescope/cuda && \
		cp -R .cuda/. $(ROOT)/lib/sinescope/cuda && \
		chmod -R a+rX $(ROOT)/lib/sinescope; \
	fi

uninstall:
	rm -f $(ROOT)/bin/sinescope $(ROOT)/share/man/man1/sinescope.1
	rm -rf $(ROOT)/share/doc/sinescope $(ROOT)/lib/sinescope

# The files are named, not asked of git, so that an unpacked tarball can make itself again.
dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/$(DIST).tar.gz --sort=name --owner=0 --group=0 \
		--numeric-owner --exclude=__pycache__ --exclude='*.egg-info' \
		--transform 's,^,$(DIST)/,S' Makefile README.md CHANGELOG.md .ci .clang-format \
		.clang-tidy .gitignore pyproject.toml setup.py bench docs harness kernels mk plots \
		python reference reports scripts tests tools
