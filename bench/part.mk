# `make bench`. Each bench/NAME/part.mk builds $(BUILD)/bench/NAME, runs it as bench-NAME and
# adds that target to BENCHES; `make bench BENCHES=bench-optimizer` picks one.

BENCH_SUPPORT_OBJECTS := $(call objects,bench/support)
BENCHES :=
include $(wildcard bench/*/part.mk)

.PHONY: bench bench-programs
bench-programs: $(patsubst bench-%,$(BUILD)/bench/%,$(BENCHES))

# One at a time, so that none is timed against another or against a compiler.
bench: all bench-programs
	@status=0; for name in $(BENCHES); do $(MAKE) --no-print-directory $$name || status=1; done; \
		exit $$status
