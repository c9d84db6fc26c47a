# `make test-windows` and `make test-aarch64`, which are not among the quick tests.

$(BUILD)/tests/ports: $(call objects,tests/ports) $(TEST_SUPPORT_OBJECTS) | $(BUILD)/tests
	$(LINK) $(CHECK_LIBS)

$(BUILD)/tests/folding-modules: $(BUILD)/tests/folding
	rm -rf $@; mkdir $@
	FOLDING_MODULES=$@ $< || { rm -r $@; false; }

PORT_PROGRAM_SUFFIX := $(if $(filter windows,$(PORT)),.exe)
PORT_SHARED_LIBRARY := $(BUILD)/$(if $(filter windows,$(PORT)),spvcache-opt.dll,libspvcache-opt.so)
BATCH_STATIC := $(BUILD)/batch-static$(PORT_PROGRAM_SUFFIX)
BATCH_SHARED := $(BUILD)/batch-shared$(PORT_PROGRAM_SUFFIX)

$(BATCH_STATIC): $(BUILD)/obj/tests/ports/batch/main.o $(BUILD)/libspvcache-opt.a
	$(LINK) -lm

$(BATCH_SHARED): $(BUILD)/obj/tests/ports/batch/main.o $(PORT_SHARED_LIBRARY)
	$(LINK) -L$(BUILD) -lspvcache-opt -lm -Wl,-rpath,'$$ORIGIN'

.PHONY: test-windows test-aarch64 port-tests
port-tests: $(BATCH_STATIC) $(BATCH_SHARED)

test-windows test-aarch64: test-%: $(BUILD)/tests/ports % $(BUILD)/spvcache-opt $(BATCH_STATIC) \
		$(BUILD)/tests/folding-modules $(BUILD)/tests/variants.spv corpus newer-tools
	$(MAKE) $(PORT_$*) port-tests
	TESTED_PORT=$* SPVCACHE_BUILD=$(BUILD) $<
