# The files under cases/, each through its pass and through the default pipeline.

TEST_SUITES += passes

$(BUILD)/tests/passes: $(call objects,tests/passes) $(TEST_SUPPORT_OBJECTS) $(OPTIMIZER_OBJECTS) \
		$(TOOLS)
	$(LINK) $(CHECK_LIBS) $(VERIFY_LIBS)

# Debian 12's tools predate what cases/features uses. Shared by the plain and the sanitized build.
NEWER_TOOLS := build/newer-tools
NEWER_PROGRAMS := $(addprefix $(NEWER_TOOLS)/bin/,glslangValidator spirv-as spirv-dis spirv-val)

.PHONY: newer-tools
newer-tools: $(NEWER_PROGRAMS) $(NEWER_TOOLS)/lavapipe.json

$(NEWER_TOOLS):
	rm -rf $@.new
	bench/rig/unpack.sh forky $@.new glslang-tools spirv-tools libc6 libgcc-s1 libstdc++6
	mv $@.new $@

$(NEWER_PROGRAMS): tests/passes/newer-tool.sh | $(NEWER_TOOLS)
	install -D $< $@

# The packaged manifest names its library without a path, and so would load the system's.
$(NEWER_TOOLS)/lavapipe.json: | $(NEWER_TOOLS) $(MESA25)
	sed "s|libvulkan_lvp.so|../../$$(echo $(MESA25)/usr/lib/*/libvulkan_lvp.so)|" \
		$(MESA25)/usr/share/vulkan/icd.d/lvp_icd*.json > $@

test-passes: newer-tools
