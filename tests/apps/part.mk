# Programs that others wrote, with and without the layer. The suite is the quick part of `make apps`.

# A program that was built without the sanitizers cannot load a layer that was built with them.
ifndef SANITIZE
TEST_SUITES += apps
endif

$(BUILD)/tests/apps: | $(BUILD)/tests
	printf '#!/bin/sh\nexec $(PYTHON) -B tests/apps/run_apps.py "$$@"\n' >$@
	chmod +x $@

# Debian 12's VkFFT compiles neither as C nor with Debian 12's glslang. The copy has C initializers,
# and takes the compiler's limits from glslang.
$(BUILD)/vkfft/vkFFT.h: $(wildcard /usr/include/vkFFT.h)
	@test -n "$<" || { echo "VkFFT is not installed: there is no vkFFT.h" >&2; false; }
	@mkdir -p $(@D)
	sed -e 's/= {};/= {0};/' -e '/glslang_resource_t default_resource =/,/} };/d' \
		-e 's/&default_resource/glslang_default_resource()/' $< >$@

FFT_TARGETS := $(BUILD)/obj/tests/apps/fft.o $(BUILD)/lint/tests/apps/fft.tidy
$(FFT_TARGETS): $(BUILD)/vkfft/vkFFT.h
$(FFT_TARGETS): private PROJECT_CPPFLAGS += -isystem $(BUILD)/vkfft
# The header has 30,000 lines.
$(FFT_TARGETS): private MODE_FLAGS += -g0

$(BUILD)/tests/fft: $(call objects,tests/apps) $(TOOLS) | $(BUILD)/tests
	$(LINK) $(GLSLANG_LIBS) -lvulkan $(VERIFY_LIBS)

test-apps: $(BUILD)/tests/fft

# Debian 12's validation layer complains of every extension that is newer than itself.
VALIDATION := build/validation
$(VALIDATION):
	micromamba create --yes --quiet --prefix $(abspath $@) --channel conda-forge \
		vulkan-validation-layers

.PHONY: apps
apps: $(BUILD)/tests/apps $(BUILD)/tests/fft all $(if $(CORPUS),mesa25 $(VALIDATION))
	SPVCACHE_BUILD=$(BUILD) $< --all $(APPS)
