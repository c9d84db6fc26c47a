STORE_OBJECTS := $(call objects,store) $(BASE)
PACKING_OBJECTS := $(BUILD)/obj/store/packing.o $(BUILD)/obj/store/filter.o
PACKING_LIBS := -lzstd -llz4
STORE_LIBS := -llmdb -lnettle -lxxhash $(PACKING_LIBS) -pthread

# Only some builds of libxxhash pick the vector level at run time, which doubles its speed.
XXH_DISPATCH_PROBE := int main(void) { return (int)XXH3_64bits("", 0); }
$(BUILD)/obj/store/digest.o: PROJECT_CPPFLAGS += $(shell echo '$(XXH_DISPATCH_PROBE)' | \
	$(CC) $(CPPFLAGS) $(LDFLAGS) -include xxh_x86dispatch.h -x c - -o /dev/null -lxxhash \
	2>/dev/null && echo -DSTORE_XXH_DISPATCH)
