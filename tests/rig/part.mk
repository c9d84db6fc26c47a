# The quick part of the rig: counts on Mesa 25's RADV, without the large root.

# As with the apps suite, Python's children cannot load a layer that was built with the sanitizers.
ifndef SANITIZE
TEST_SUITES += rig
endif

$(BUILD)/tests/rig: | $(BUILD)/tests
	printf '#!/bin/sh\nPYTHONPATH=bench/rig exec $(PYTHON) -B tests/rig/counts.py "$$@"\n' >$@
	chmod +x $@

test-rig: $(addprefix $(BUILD)/bench/rig/,above.so below.so replay) $(WITH_RADV) \
	$(PACKAGED_CORPUS) build/shaders/ubershader
