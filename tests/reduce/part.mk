# The reducer's finders and its engine. `make reduce-sweep` validates the candidates of every shader
# of the corpora, and of SOAK random ones from the seed SEED on. SWEEP multiplies the steps.

TEST_SUITES += reduce

# The wrapper lets the suite see which candidates the engine discards, and why.
$(BUILD)/tests/reduce: $(call objects,tests/reduce) $(TEST_SUPPORT_OBJECTS) $(TOOLS) \
		$(OPTIMIZER_OBJECTS) $(BUILD)/tests/spirv-tools.libs
	$(LINK) -Wl,--wrap=editor_apply $(CHECK_LIBS) $(SPIRV_TOOLS_LIBS)

test-reduce: corpus newer-tools

.PHONY: reduce-sweep
reduce-sweep: $(BUILD)/tests/reduce corpus
	SWEEP=$(or $(SWEEP),1) SOAK=$(or $(SOAK),70) CK_RUN_CASE=validity SPVCACHE_BUILD=$(BUILD) $<
