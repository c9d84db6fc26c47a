/* Starts the search, and hands over what it found: the files, and the report. */
#include "tools/bisect_run/bisect_run.h"

#include "tools/bisect_run/search.h"
#include "tools/common/alloc.h"
#include "tools/common/input.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/run/environment.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* One result that the driver got. */
typedef struct Result {
    char *path;
    char *options; /* that make it from the original, quoted for a shell */
    bool is_variant;
} Result;

/* A shader's files, once they are copied out of the dump. */
typedef struct ShaderFiles {
    const char *hash;
    char *original;
    Result *results;
    size_t count;
} ShaderFiles;

static const struct {
    const char *name;
    const char *explanation;
} results[] = {
    [SEARCH_FOUND] = {"found", NULL},
    [SEARCH_NO_SHADERS] = {"no-shaders", "the layer saw no shaders: the program does not use "
                                         "Vulkan, ended too soon, or did not load the layer"},
    [SEARCH_NONE_OPTIMIZED] = {"none-optimized",
                               "no shader of the program was optimized, so the fault is not the "
                               "optimizer's; 'SPVCACHE_LOG=1 spvcache run' gives the reasons"},
    [SEARCH_NO_FAULT] = {"absent", "the fault does not show with all shaders optimized"},
    [SEARCH_ORIGINALS] = {"original", "the fault also shows with the original shaders, so the "
                                      "optimizer is not its cause"},
    [SEARCH_ENDS_ALIKE] = {"ends-alike",
                           "the program ends alike with all shaders optimized and with none: the "
                           "original shaders show the fault too, or the exit status does not "
                           "tell of it; with --ask you decide each round"},
    [SEARCH_CONTRADICTION] = {"contradiction",
                              "the rounds contradict each other: shaders that showed the fault "
                              "no longer do; it may come and go, or an answer was wrong"},
    [SEARCH_TOO_MANY] = {"too-many", "no small set of shaders shows the fault: it needs many of "
                                     "them together, or it comes and goes"},
    [SEARCH_STOPPED] = {"stopped", "stopped before a shader was found"},
};

/* Copies STEM+ENDING and returns the copy's path, or NULL. `line` may be NULL. */
static char *copy_out(const char *stem, const char *ending, const char *folder, char **line)
{
    char *source = alloc_format("%s%s", stem, ending);
    char *path = path_join(folder, path_name(source));
    Input input = {0};
    char *error = input_read(source, &input);
    if (line && !error && input.size > 0)
        *line = alloc_text(input.bytes, input.size - 1); /* less the newline */
    bool copied = error ? text_complain("the layer did not record %s: %s", path_name(path), error)
                        : output_save_under(folder, path, input.bytes, input.size);
    free(error);
    free(input.bytes);
    free(source);
    if (!copied)
        free(path);
    return copied ? path : NULL;
}

static bool copy_result(Result *result, char *source, const char *folder)
{
    source[strlen(source) - strlen(DUMP_RESULT)] = '\0';
    result->is_variant = strlen(path_name(source)) > PROTOCOL_HASH_DIGITS;
    result->path = copy_out(source, DUMP_RESULT, folder, NULL);
    char *options = result->path ? copy_out(source, DUMP_OPTIONS, folder, &result->options) : NULL;
    bool copied = options && result->options;
    free(options);
    return copied;
}

static bool copy_files(ShaderFiles *files, const char *dump, const char *folder)
{
    char *stem = path_join(dump, files->hash);
    char *pattern = alloc_format("%s*" DUMP_RESULT, files->hash);
    glob_t found = path_glob(dump, pattern);
    files->original = copy_out(stem, DUMP_MODULE, folder, NULL);
    files->count = found.gl_pathc;
    files->results = alloc_array(files->count, sizeof *files->results);
    bool copied = files->original != NULL;
    for (size_t i = 0; copied && i < files->count; i++)
        copied = copy_result(&files->results[i], found.gl_pathv[i], folder);
    globfree(&found);
    free(pattern);
    free(stem);
    return copied;
}

static void release_files(ShaderFiles *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free(files->results[i].path);
        free(files->results[i].options);
    }
    free(files->results);
    free(files->original);
}

static void print_json(const ShaderFiles *files)
{
    for (size_t i = 0; i < files->count; i++) {
        JsonLine line = json_begin(stdout);
        json_string(&line, "hash", files->hash);
        json_path(&line, "original", files->original);
        json_path(&line, "optimized", files->results[i].path);
        json_string(&line, "options", files->results[i].options);
        json_end(&line);
    }
}

static void print_text(const ShaderFiles *files)
{
    text_line("shader %s", files->hash);
    text_line("  original: %s", files->original);
    for (size_t i = 0; i < files->count; i++)
        text_line("  %s: %s", files->results[i].is_variant ? "variant" : "optimized",
                  files->results[i].path);
    text_line("To keep it unchanged from now on:");
    text_line("  spvcache deny add %s", files->hash);
    text_line("To find the pass, with a TEST that exits 0 while the fault shows:");
    char *file = text_quote(files->original);
    for (size_t i = 0; i < files->count; i++)
        text_line("  spvcache bisect %s%s %s -- TEST", *file == '-' ? "./" : "", file,
                  files->results[i].options);
    free(file);
}

/* Copies the shaders' files to `folder` and says what to do next. False if any is missing. */
static bool report_guilty_shaders(const Rounds *rounds, const Shaders *guilty, const char *folder,
                                  bool json)
{
    if (!json && guilty->count == 1)
        text_line("The fault shows with only this shader optimized.");
    else if (!json)
        text_line("The fault needs these %zu shaders optimized together.", guilty->count);
    bool complete = true;
    for (const Shader *shader = guilty->items; shader < guilty->items + guilty->count; shader++) {
        ShaderFiles files = {.hash = shader->hash};
        bool saved = copy_files(&files, rounds->kept_dump, folder);
        if (!saved)
            text_complain("the files of the guilty shader %s are incomplete", shader->hash);
        else if (files.count == 0)
            text_complain("the fault showed although %s was not optimized in that round, so it "
                          "may come and go",
                          shader->hash);
        else
            (json ? print_json : print_text)(&files);
        complete = complete && saved && files.count > 0;
        release_files(&files);
    }
    return complete;
}

static void report_search_result(const Rounds *rounds, SearchResult result, bool json)
{
    if (results[result].explanation)
        text_complain("%s", results[result].explanation);
    if (json) {
        JsonLine line = json_begin(stdout);
        json_string(&line, "verdict", results[result].name);
        json_count(&line, "rounds", rounds->count);
        json_count(&line, "shaders", rounds->seen.count);
        json_end(&line);
    }
}

/* Checked before the first round, since a search may take a player an evening. */
static bool can_begin(const char *folder)
{
    if (environment_disables_layer())
        return text_complain("the layer is off, because SPVCACHE_DISABLE is set");
    int error = output_make_folder(folder);
    if (error == 0 && access(folder, W_OK | X_OK) != 0)
        error = errno;
    return error == 0 || text_complain("cannot write to %s: %s", folder, strerror(error));
}

bool bisect_run(const BisectRunSettings *settings)
{
    Rounds rounds = {.program = {.refusal = "cannot run", .arguments = settings->program},
                     .timeout_ms = settings->timeout_ms,
                     .asks = settings->asks};
    if (!can_begin(settings->out_dir) || !rounds_begin(&rounds)) {
        rounds_end(&rounds);
        return false;
    }
    Shaders guilty = {0};
    SearchResult result = search_run(&rounds, &guilty);
    bool done = result == SEARCH_FOUND &&
                report_guilty_shaders(&rounds, &guilty, settings->out_dir, settings->json);
    report_search_result(&rounds, result, settings->json);
    free(guilty.items);
    rounds_end(&rounds);
    return done;
}
