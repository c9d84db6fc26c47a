/* Reads folders of modules into sets. */
#include "bench/support/bench.h"
#include "bench/support/optimizers.h"

#include <string.h>
#include <unistd.h>

Input input_read(const char *path)
{
    if (access(path, R_OK) != 0)
        bench_fail("cannot read %s", path);
    return (Input){path, test_read_file(path)};
}

InputSet input_set_read(const char *folder)
{
    TestPaths files = test_find_files(folder, ".spv");
    if (files.count == 0)
        bench_fail("no .spv file under %s", folder);
    InputSet set = {folder, test_alloc(files.count * sizeof(Input)), files.count};
    for (size_t i = 0; i < files.count; i++)
        set.inputs[i] = input_read(files.paths[i]);
    return set;
}

/* The top-level folder of `root` that holds `path`, or `root` itself for a file directly in it. */
static const char *set_of(const char *root, const char *path)
{
    const char *below = path + strlen(root);
    const char *slash = strchr(below + strspn(below, "/"), '/');
    return slash ? test_format("%.*s", (int)(slash - path), path) : root;
}

/* Moves the inputs that share the first one's top-level folder into a set of their own. */
static InputSet take_first_folder(InputSet *rest)
{
    InputSet set = {set_of(rest->name, rest->inputs[0].path),
                    test_alloc(rest->count * sizeof(Input)), 0};
    size_t others = 0;
    for (size_t i = 0; i < rest->count; i++) {
        if (strcmp(set_of(rest->name, rest->inputs[i].path), set.name) == 0)
            set.inputs[set.count++] = rest->inputs[i];
        else
            rest->inputs[others++] = rest->inputs[i];
    }
    rest->count = others;
    return set;
}

InputSets input_sets_read(char **folders)
{
    InputSet corpus = folders[2] ? input_set_read(folders[2]) : (InputSet){0};
    InputSets all = {test_alloc((2 + corpus.count) * sizeof(InputSet)), 0};
    all.sets[all.count++] = input_set_read(folders[0]);
    all.sets[all.count++] = input_set_read(folders[1]);
    while (corpus.count > 0)
        all.sets[all.count++] = take_first_folder(&corpus);
    return all;
}
