# `make bench`. Each bench/NAME/part.mk gives a target that runs its benchmark and adds that
# target to BENCHES; `make bench BENCHES=bench-optimizer` picks one.

BENCH_SUPPORT_OBJECTS := $(call objects,bench/support)
BENCHES :=
include $(wildcard bench/*/part.mk)

.PHONY: bench
# One at a time, so that none is timed against another or against a compiler.
bench: all
	@status=0; for name in $(BENCHES); do $(MAKE) --no-print-directory $$name || status=1; done; \
		exit $$status
