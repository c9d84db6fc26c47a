# The optimizer as a library. Of libspvcache it takes only what reads and judges a request.
EMBED_OBJECTS := $(call objects,clients/embed) $(STEPS_OBJECTS) $(OPTIMIZER_OBJECTS) \
	$(patsubst %,$(BUILD)/obj/%.o,clients/lib/specialization clients/lib/attempt \
	clients/lib/unmet protocol/options)
EMBED_SONAME := libspvcache-opt.so.0
OBJCOPY ?= objcopy

all: $(BUILD)/libspvcache-opt.so $(BUILD)/libspvcache-opt.a $(BUILD)/include/spvcache_opt.h

$(BUILD)/$(EMBED_SONAME): $(EMBED_OBJECTS)
	$(LINK_LIBRARY) -Wl,-soname,$(EMBED_SONAME) -Wl,--push-state,--as-needed -lm -Wl,--pop-state

$(BUILD)/libspvcache-opt.so: $(BUILD)/$(EMBED_SONAME)
	ln -sf $(EMBED_SONAME) $@

# Hidden symbols still clash in a static link, so the archive is one object in which they are local.
# That takes machine code, where gcc's -flto would give its own form, and no section groups, which
# the linker would merge with the program's.
EMBED_NO_LTO = $(if $(findstring -flto,$(CFLAGS)), \
	$(if $(findstring clang,$(shell $(CC) --version)),,-flinker-output=nolto-rel))
EMBED_LOCALIZE = --localize-hidden --remove-section=.group
$(BUILD)/obj/spvcache_opt.o: $(EMBED_OBJECTS)
	$(CC) $(CFLAGS) $(EMBED_NO_LTO) -r -nostdlib -o $@ $^
	$(OBJCOPY) $(EMBED_LOCALIZE) $@

$(BUILD)/libspvcache-opt.a: $(BUILD)/obj/spvcache_opt.o
	$(AR) rcsD $@ $<

$(BUILD)/include/spvcache_opt.h: clients/embed/spvcache_opt.h
	@mkdir -p $(@D)
	cp $< $@
