# Growth of time and memory with the input, and the peak memory of one job.

BENCHES += bench-scaling

$(BUILD)/bench/scaling: $(call objects,bench/scaling) $(COMPARISON_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(COMPARISON_LIBS)

.PHONY: bench-scaling
bench-scaling: $(BUILD)/bench/scaling $(SHADERS)/scaling $(SHADERS)/ubershader $(BENCH_SETS)
	$^
