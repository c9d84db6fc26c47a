STORE_OBJECTS := $(call objects,store)
STORE_LIBS := -llmdb -lxxhash -pthread
