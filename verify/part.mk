# Needs Vulkan's headers to build; the loader is opened at run time, so link with VERIFY_LIBS only.
VERIFY_OBJECTS := $(call objects,verify)
VERIFY_LIBS := -ldl -lm
