/* The layer's manifests and libraries, as told by the files alone. */
#ifndef SPVCACHE_TOOLS_DOCTOR_LAYER_FILES_H
#define SPVCACHE_TOOLS_DOCTOR_LAYER_FILES_H

#include "tools/doctor/findings.h"

enum { LAYER_NATIVE_BITS = sizeof(void *) * 8 };

typedef struct LayerFiles {
    const char *manifest; /* NULL if there is none */
    const char *library;
    const char *fault; /* why the loader could not use them, or NULL */
} LayerFiles;

typedef struct LayerCopies {
    LayerFiles *files; /* lasts as long as the findings */
    size_t count;
} LayerCopies;

/*
 * The manifests for a program of 32 or 64 bits in these folders, a list with colons. The last comes
 * first, since that is the one which Debian 12's loader takes.
 */
LayerCopies layer_files_find(Findings *findings, const char *folders, int bits);

/* A library of that word size in the folders that the dynamic linker usually searches, or NULL. */
const char *layer_files_system_library(Findings *findings, const char *name, int bits);

#endif
