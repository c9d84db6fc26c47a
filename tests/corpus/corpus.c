/* Reads the corpora. */
#include "tests/corpus/corpus.h"

#include <stdio.h>
#include <stdlib.h>

static Corpus corpora[2];

static Corpus read_corpus(const char *folder)
{
    TestPaths files = test_find_files(folder, ".spv");
    Corpus corpus = {folder, test_alloc(files.count * sizeof(Shader)), 0};
    for (size_t i = 0; i < files.count; i++) {
        TestBytes code = test_read_file(files.paths[i]);
        if (!spirv_tools_error(code))
            corpus.shaders[corpus.count++] =
                (Shader){files.paths[i], code, interface_describe(code)};
    }
    printf("%s: spirv-val accepts %zu of %zu modules\n", folder, corpus.count, files.count);
    fflush(stdout);
    return corpus;
}

static void read_corpora(void)
{
    for (int i = 0; i < corpus_count(); i++) {
        if (!corpora[i].folder)
            corpora[i] = read_corpus(i == 0 ? PACKAGED_CORPUS : getenv("CORPUS"));
    }
}

int corpus_count(void)
{
    const char *extra = getenv("CORPUS");
    return extra && *extra ? 2 : 1;
}

const Corpus *corpus_get(int index)
{
    const Corpus *corpus = &corpora[index];
    ck_assert_msg(corpus->count > 0, "no valid .spv file under %s", corpus->folder);
    return corpus;
}

TCase *corpus_test_case(const char *name)
{
    TCase *tcase = test_case(name);
    tcase_add_unchecked_fixture(tcase, read_corpora, NULL);
    return tcase;
}
