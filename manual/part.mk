# Man pages and shell completions, made from what the programs print for --help.

MANUAL_PROGRAMS := $(addprefix $(BUILD)/,spvcache spvcached spvcache-opt spvcache-reduce)

# This page is written last, and stands for all the files.
all: $(BUILD)/share/man/man1/spvcache.1
$(BUILD)/share/man/man1/spvcache.1: $(MANUAL_PROGRAMS) $(wildcard manual/*.py manual/*.man)
	$(PYTHON) -B manual/make_manual.py $(VERSION) $(BUILD)/share $(MANUAL_PROGRAMS)
