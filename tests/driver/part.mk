# The layer on real drivers: Mesa 25's RADV for caches and machine code, lavapipe for pixels.

TEST_SUITES += driver
DRIVER_SHADERS := $(BUILD)/tests/driver-shaders
DRIVER_APPS := $(BUILD)/tests/pipelines-app $(BUILD)/tests/depth-app
DRIVER_APP_OBJECTS := $(BUILD)/obj/tests/driver/programs

$(BUILD)/tests/driver: $(call objects,tests/driver) $(TEST_SUPPORT_OBJECTS) $(CLIENT_OBJECTS) \
		$(PROTOCOL_OBJECTS) $(OPTIMIZER_OBJECTS) $(TOOLS)
	$(LINK) $(CHECK_LIBS) $(OPTIMIZER_LIBS) -lcjson -pthread

$(DRIVER_APPS): $(BUILD)/tests/%-app: $(DRIVER_APP_OBJECTS)/%_app.o $(DRIVER_APP_OBJECTS)/app.o \
		| $(BUILD)/tests
	$(LINK) -lvulkan

# Vulkan 1.0 takes all but those for ray tracing.
define DRIVER_SHADER
@mkdir -p $(@D)
glslangValidator --quiet $< -o $@ --target-env vulkan1.$(if $(filter rgen rmiss,$*),2,0) $(1)
$(PYTHON) $(ADD_UNUSED) $@
endef

$(DRIVER_SHADERS)/%.spv: tests/support/shaders/stages.glsl $(ADD_UNUSED)
	$(call DRIVER_SHADER,-S $*)

$(DRIVER_SHADERS)/depth-%.spv: tests/driver/depth.vert $(ADD_UNUSED)
	$(call DRIVER_SHADER,$(addprefix -D,$(subst -, ,$*)))

DEPTH_SHADERS := $(foreach kind,PLAIN INVARIANT SPECIALIZED INVARIANT-SPECIALIZED,depth-$(kind))
test-driver: $(WITH_RADV) $(DRIVER_APPS) $(BUILD)/tests/sample.spv \
	$(patsubst %,$(DRIVER_SHADERS)/%.spv,vert frag comp rgen rmiss depth-REORDERED $(DEPTH_SHADERS))
