/* The real shaders under test. */
#ifndef SPVCACHE_TESTS_CORPUS_CORPUS_H
#define SPVCACHE_TESTS_CORPUS_CORPUS_H

#include "tests/support/spirv_tools.h"

typedef struct Shader {
    const char *path;
    TestBytes code;
    const char *interface;
} Shader;

/* The modules under one folder that spirv-val accepts. */
typedef struct Corpus {
    const char *folder;
    Shader *shaders;
    size_t count;
} Corpus;

/* corpus.c: the packaged shaders are corpus 0, and $CORPUS, if set, is corpus 1. */
int corpus_count(void);
const Corpus *corpus_get(int index);
/* A test case whose tests may call corpus_get. The shaders are read once for all of them. */
TCase *corpus_test_case(const char *name);

/* interface.c: what a valid module exposes, as sorted lines that do not depend on its ids. */
const char *interface_describe(TestBytes code);
/* The first line that only one of two descriptions has, or NULL if they are equal. */
const char *interface_difference(const char *before, const char *after);

TCase *interface_case(void);
TCase *optimizer_case(void);
TCase *commands_case(void);
TCase *verify_case(void);

#endif
