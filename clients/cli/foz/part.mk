# The Fossilize reader needs nothing else of the command, so tests and benchmarks link it alone.
FOZ_OBJECTS := $(call objects,clients/cli/foz)
FOZ_LIBS := -lcjson -ldeflate
