# `make windows` and `make aarch64`: spvcache-opt and libspvcache-opt for another system. Each runs
# this Makefile again, with PORT and that system's tools, into a folder of its own.

MINGW ?= x86_64-w64-mingw32
# Debian's gcc for AArch64 cannot be installed beside gcc-multilib, which the tests need.
AARCH64_CC ?= clang --target=aarch64-linux-gnu

# $(call port_tools,PORT,PREFIX OF BINUTILS)
port_tools = PORT=$(1) BUILD=$(BUILD)/$(1) SANITIZE= AR=$(2)-ar OBJCOPY=$(2)-objcopy
PORT_windows = $(call port_tools,windows,$(MINGW)) CC=$(MINGW)-gcc
PORT_aarch64 = $(call port_tools,aarch64,aarch64-linux-gnu) CC='$(AARCH64_CC)'

.PHONY: windows aarch64 port port-syntax windows-syntax install-windows
windows aarch64:
	$(MAKE) $(PORT_$@) port

windows-syntax:
	$(MAKE) $(PORT_windows) port-syntax

# The usual prefix holds this system's library, under the same name.
install-windows: private PREFIX = /usr/local/$(MINGW)
install-windows: windows
	@$(INSTALLER) install_windows

WINDOWS_CPPFLAGS := -D_FILE_OFFSET_BITS=64 -Iports/windows/include -include libc.h
$(BUILD)/lint/ports/windows/%: LINT_CPPFLAGS += --target=$(MINGW) $(WINDOWS_CPPFLAGS) \
	-isystem $(dir $(shell $(MINGW)-gcc -print-file-name=libkernel32.a))../include

ifdef PORT
port: $(BUILD)/libspvcache-opt.a $(BUILD)/include/spvcache_opt.h
endif

ifeq ($(PORT),aarch64)
port: $(BUILD)/spvcache-opt $(BUILD)/libspvcache-opt.so
endif

ifeq ($(PORT),windows)
PROJECT_CPPFLAGS += $(WINDOWS_CPPFLAGS)
# _GNU_SOURCE picks MinGW's own printf() and strtod(), which follow C11. gcc would still check
# formats by Microsoft's older rules.
PROJECT_CFLAGS += -Wno-format
# The default model reaches data through sections that the linker merges by name, also with those of
# a program that links the static library.
PROJECT_CFLAGS += -mcmodel=small
EMBED_LOCALIZE = --wildcard --keep-global-symbol='spvcache_opt_*'
WINDOWS_LDFLAGS := -static-libgcc -Wl,--no-insert-timestamp

port: $(BUILD)/spvcache-opt.exe $(BUILD)/spvcache-opt.dll

WINDOWS_PROGRAM_OBJECTS := $(filter-out %/opt/host.o,$(OPT_PROGRAM_OBJECTS)) \
	$(call objects,ports/windows)
$(BUILD)/spvcache-opt.exe: $(WINDOWS_PROGRAM_OBJECTS)
	$(LINK) $(WINDOWS_LDFLAGS) -municode

$(BUILD)/gen/spvcache-opt.def: clients/embed/spvcache_opt.h
	@mkdir -p $(@D)
	{ echo EXPORTS; grep -oP '\bspvcache_opt_\w+(?=\()' $< | sort -u; } >$@

$(BUILD)/spvcache-opt.dll: $(EMBED_OBJECTS) $(BUILD)/gen/spvcache-opt.def
	$(LINK_OBJECTS) $(WINDOWS_LDFLAGS) -shared $(filter %.def,$^) \
		-Wl,--out-implib,$(BUILD)/libspvcache-opt.dll.a

# For the quick tests. The generated tables are left out, as they need no library.
port-syntax: generated
	$(COMPILE) -fsyntax-only -Werror $(wildcard $(patsubst $(BUILD)/obj/%.o,%.c, \
		$(sort $(WINDOWS_PROGRAM_OBJECTS) $(EMBED_OBJECTS))))
endif
