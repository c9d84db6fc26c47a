/* The same findings for people and as JSON. */
#include "tools/bisect_run/findings.h"

#include "base/alloc.h"
#include "tools/bisect_run/evidence.h"
#include "tools/common/json.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    const char *explanation;
} results[] = {
    [SEARCH_FOUND] = {"found", NULL},
    [SEARCH_NO_SHADERS] = {"no-shaders", "the layer saw no shaders: the program does not use "
                                         "Vulkan, ended too soon, or did not load the layer"},
    [SEARCH_NONE_OPTIMIZED] = {"none-optimized",
                               "no shader of the program was optimized, so the fault is not the "
                               "optimizer's; 'spvcache run --report' counts the reasons"},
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

static void print_json(const Shader *shader, const Evidence *evidence)
{
    for (size_t i = 0; i < evidence->count; i++) {
        JsonLine line = json_begin(stdout);
        json_string(&line, "hash", shader->hash);
        json_path(&line, "original", evidence->original);
        json_path(&line, "optimized", evidence->results[i].path);
        json_string(&line, "options", evidence->results[i].options);
        json_end(&line);
    }
}

__attribute__((format(printf, 1, 2))) static void print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = alloc_vformat(format, arguments);
    va_end(arguments);
    text_write(stdout, text);
    putchar('\n');
    free(text);
}

static void print_text(const Shader *shader, const Evidence *evidence)
{
    print_line("shader %s", shader->hash);
    print_line("  original: %s", evidence->original);
    for (const Exhibit *each = evidence->results; each < evidence->results + evidence->count;
         each++)
        print_line("  %s: %s", strstr(each->options, "--entry") ? "variant" : "optimized",
                   each->path);
    print_line("To keep it unchanged from now on:");
    print_line("  spvcache deny add %s", shader->hash);
    print_line("To find the pass, with a TEST that exits 0 while the fault shows:");
    char *file = text_quote(evidence->original);
    for (const Exhibit *each = evidence->results; each < evidence->results + evidence->count;
         each++)
        print_line("  spvcache bisect %s%s %s -- TEST", *file == '-' ? "./" : "", file,
                   each->options);
    free(file);
}

bool findings_report_guilty(const Rounds *rounds, const Shaders *guilty, const char *folder,
                            bool json)
{
    if (!json && guilty->count == 1)
        print_line("The fault shows with only this shader optimized.");
    else if (!json)
        print_line("The fault needs these %zu shaders optimized together.", guilty->count);
    bool complete = true;
    for (const Shader *shader = guilty->items; shader < guilty->items + guilty->count; shader++) {
        Evidence evidence;
        bool saved = evidence_save(&evidence, rounds, shader, folder);
        if (!saved)
            text_complain("the files of the guilty shader %s are incomplete", shader->hash);
        else if (evidence.count == 0)
            text_complain("the fault showed although %s was not optimized in that round, so it "
                          "may come and go",
                          shader->hash);
        else
            (json ? print_json : print_text)(shader, &evidence);
        complete = complete && saved && evidence.count > 0;
        evidence_release(&evidence);
    }
    return complete;
}

void findings_report_result(const Rounds *rounds, SearchResult result, bool json)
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
    fflush(stdout); /* a signal may yet end the process */
}
