# `make install`, `uninstall`, `dist` and `deb`. docs/install.md describes the variables.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
LIB32DIR ?= $(PREFIX)/lib32
LIBEXECDIR ?= $(PREFIX)/libexec
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/spvcache
PKGCONFIGDIR ?= $(LIBDIR)/pkgconfig
BASH_COMPLETION_DIR ?= $(DATADIR)/bash-completion/completions
ZSH_COMPLETION_DIR ?= $(DATADIR)/zsh/site-functions
FISH_COMPLETION_DIR ?= $(DATADIR)/fish/vendor_completions.d
SYSTEMD_SYSTEM_DIR ?= $(PREFIX)/lib/systemd/system
# Under any other prefix, such as ~/.local, systemd looks only among the data.
SYSTEMD_USER_DIR ?= $(if $(filter /usr /usr/local,$(PREFIX)),$(PREFIX)/lib,$(DATADIR))/systemd/user
LDCONFIG ?= ldconfig

INSTALL_FOLDERS := PREFIX BINDIR LIBDIR LIB32DIR LIBEXECDIR INCLUDEDIR DATADIR MANDIR DOCDIR \
	PKGCONFIGDIR BASH_COMPLETION_DIR ZSH_COMPLETION_DIR FISH_COMPLETION_DIR SYSTEMD_SYSTEM_DIR \
	SYSTEMD_USER_DIR

# $(call quote,TEXT) is one word for the shell.
quote = '$(subst ','\'',$(1))'
INSTALLER = $(foreach name,$(INSTALL_FOLDERS) INSTALL_FOLDERS DESTDIR LDCONFIG BUILD VERSION, \
	$(name)=$(call quote,$($(name)))) packaging/install.sh

.PHONY: install uninstall dist deb
install: all $(if $(wildcard $(BUILD)/lib32/$(LAYER)),layer32)
	@$(INSTALLER) install

uninstall:
	@$(INSTALLER) uninstall

# The way from the programs to the layer's manifest and to spvcache-replay. It is relative, so that
# another PREFIX needs no new build and an installed tree can be moved.
generated: $(BUILD)/gen/install_layout.h
$(BUILD)/gen/install_layout.h: FORCE
	@mkdir -p $(@D)
	@line=$$($(INSTALLER) layout) && { echo "$$line" | cmp -s - $@ || echo "$$line" >$@; }

DIST_NAME := spvcache-$(VERSION)
DIST_ARCHIVE := $(BUILD)/$(DIST_NAME).tar.gz

dist:
	@mkdir -p $(BUILD)
	packaging/dist.sh $(DIST_NAME) $(DIST_ARCHIVE)

# From the archive, so that the checkout stays clean and the archive is known to be complete.
# This make's variables, which it also exports, must not reach the package's build.
deb: dist
	rm -rf $(BUILD)/deb
	mkdir $(BUILD)/deb
	tar -xzf $(DIST_ARCHIVE) -C $(BUILD)/deb
	cd $(BUILD)/deb/$(DIST_NAME) && \
		env $(addprefix -u ,MAKEFLAGS MAKELEVEL BUILD SANITIZE WERROR $(INSTALL_FOLDERS)) \
		dpkg-buildpackage --no-sign
