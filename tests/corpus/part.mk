# Real shaders, packaged and from CORPUS=dir, through the optimizer and the daemon.

TEST_SUITES += corpus

# SPIRV-Tools is linked, as thousands of modules are judged. Its C interface is stable, so the
# system's header also serves for PEER's library.
SPIRV_TOOLS_LIBS = $(if $(PEER),-L$(abspath $(PEER))/lib -Xlinker -rpath=$(abspath $(PEER))/lib) \
	-lSPIRV-Tools -lstdc++ -lm

$(BUILD)/tests/corpus: $(call objects,tests/corpus) $(TEST_SUPPORT_OBJECTS) $(OPTIMIZER_OBJECTS) \
		$(TOOLS) $(BUILD)/tests/corpus.libs
	$(LINK) $(CHECK_LIBS) $(VERIFY_LIBS) $(SPIRV_TOOLS_LIBS)

# Changes only when PEER does, to link again.
$(BUILD)/tests/corpus.libs: FORCE | $(BUILD)/tests
	@echo '$(SPIRV_TOOLS_LIBS)' | cmp -s - $@ || echo '$(SPIRV_TOOLS_LIBS)' >$@

test-corpus: corpus
