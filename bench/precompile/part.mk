# A large recording: its size beside Fossilize's, and what replaying it on RADV takes.

BENCHES += bench-precompile
PIPELINES ?= 100000

$(BUILD)/bench/precompile: $(call objects,bench/precompile) $(TOOLS) $(COMPARISON_OBJECTS) \
		$(SETTINGS_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(FOZ_LIBS) $(PACKING_LIBS) $(COMPARISON_LIBS)

.PHONY: bench-precompile
bench-precompile: $(BUILD)/bench/precompile all $(WITH_RADV) $(PACKAGED_CORPUS)
	SPVCACHE_BUILD=$(BUILD) $(WITH_RADV) $< $(PIPELINES) $(PACKAGED_CORPUS) \
		$(if $(CORPUS),"$$CORPUS")
