/* Whole commands, from the start of the process to its end. */
#include "base/child.h"
#include "bench/commands/commands.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

/*
 * The shell's variables and quotes work in `ours` and `peer`, but no shell runs them. $IN is the
 * sample, $OUT a name that is new in each round, and $KEPT one that lasts for the row.
 */
typedef struct Line {
    const char *name;
    unsigned sizes;
    const char *ours;
    const char *peer;
    const char *setup;   /* a script that runs once */
    const char *before;  /* and one that runs before each of our rounds */
    bool peer_each_test; /* the peer's time counts once for each test that we ran */
    double target;
} Line;

#define DROP_IN "spvcache-opt -O $IN -o $OUT"
#define COPY "cp -r $IN $OUT"
#define WARM "spvcache clear; spvcache warm --keep-debug \"$IN\""
#define EXPORT WARM "; spvcache export \"$KEPT\""
#define OPTIMIZE "spvcache opt \"$IN\" -o \"$KEPT\""
#define OPEN_DRIVER "$BENCHMARK --open-driver"
#define NEW_CACHES "$WITH_RADV env XDG_STATE_HOME=$OUT XDG_CACHE_HOME=$OUT "

static const Line lines[] = {
    {"drop-in / spirv-opt", SMALL | LARGE, DROP_IN, "$TOOLS/spirv-opt -O $IN -o $OUT",
     .target = 0.25},
    {"drop-in / the system's", SMALL, DROP_IN, "spirv-opt -O $IN -o $OUT", .target = 0.25},
    {"drop-in / cp", SMALL | LARGE, DROP_IN, .peer = COPY},
    {"opt / cp", SMALL | LARGE, "spvcache opt $IN -o $OUT", .peer = COPY},
    {"opt / cp", FOLDER, "spvcache opt $IN --out-dir $OUT", .peer = COPY},
    {"opt again / cp", FOLDER, "spvcache opt $IN --out-dir $KEPT", "cp -rT $IN $KEPT",
     .setup = "spvcache opt \"$IN\" --out-dir \"$KEPT\""},
    {"explain / opt", SMALL | LARGE, "spvcache explain $IN", .peer = "spvcache opt $IN -o $OUT"},

    {"get, new daemon / cp", SMALL, "spvcache get $IN -o $OUT", COPY, .before = "spvcache stop"},
    {"get, miss / cp", SMALL | LARGE, "spvcache get $IN -o $OUT", COPY, .before = "spvcache clear"},
    {"get, hit / cp", SMALL | LARGE, "spvcache get --keep-debug $IN -o $OUT", COPY, .setup = WARM},
    {"get, hits / cp", FOLDER, "spvcache get --keep-debug $IN --out-dir $OUT", COPY, .setup = WARM},
    {"warm / cat", SMALL | LARGE | FOLDER, "spvcache warm --keep-debug $IN",
     "find $IN -type f -exec cat '{}' +", .before = "spvcache clear"},
    {"list / cat", SMALL | FOLDER, "spvcache list", "cat $KEPT",
     .setup = WARM "; spvcache list >\"$KEPT\""},
    {"export / cp", SMALL | LARGE | FOLDER, "spvcache export $OUT", "cp $KEPT $OUT",
     .setup = EXPORT},
    {"import / cp", SMALL | LARGE | FOLDER, "spvcache import $KEPT", "cp $KEPT $OUT",
     .setup = EXPORT, .before = "spvcache clear"},
    {"stats / true", SMALL, "spvcache stats", "true", .setup = WARM},

    {"verify / opening the driver", SMALL | LARGE | FEW, "spvcache verify $IN",
     .peer = OPEN_DRIVER},
    /* Only the last step gives these very bytes, so the search is the longest. */
    {"bisect / its tests", SMALL | LARGE, "spvcache bisect --json $IN --out-dir $OUT -- cmp $KEPT",
     "cmp $KEPT $KEPT", .setup = OPTIMIZE, .peer_each_test = true},
    {"reduce / its tests", SMALL | LARGE, "spvcache reduce --json $IN -o $OUT -- grep -q main",
     "grep -q main $IN", .peer_each_test = true},
    {"drop-in / spirv-reduce", SMALL, "spvcache-reduce $IN -o $OUT -- grep -q main",
     .peer = "$TOOLS/spirv-reduce --temp-file-prefix=$OUT $IN -o $OUT -- grep -q main"},

    {"precompile / opening the driver", SMALL | FOLDER, NEW_CACHES "spvcache precompile $ARCHIVE",
     .peer = NEW_CACHES OPEN_DRIVER},
    {"run / true", SMALL, "spvcache run true", "true", .setup = WARM},
    {"run --report / true", SMALL, "spvcache run --report true", "true", .setup = WARM},
    {"last / true", SMALL, "spvcache last", "true", .setup = "spvcache run --report true"},
};

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* What the command prints is left in `log`. */
static double time_command(const char *command, const char *log)
{
    wordexp_t words;
    if (wordexp(command, &words, WRDE_NOCMD | WRDE_UNDEF) != 0)
        bench_fail("cannot expand %s", command);
    const char *name = words.we_wordv[0];
    int fd = open(log, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    ChildOptions options = {
        .program = strchr(name, '/') ? name : test_require_tool(name), .output = fd, .errors = fd};
    int status = 0;
    struct rusage usage;
    double start = bench_now();
    pid_t pid = child_spawn(words.we_wordv, &options);
    if (pid < 0 || wait4(pid, &status, 0, &usage) != pid || status != 0)
        bench_fail("%s failed: %s", command, test_read_file(log).data);
    double seconds = bench_now() - start;
    close(fd);
    wordfree(&words);
    return getenv("PROCESSOR_TIME") ? seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime)
                                    : seconds;
}

typedef struct Comparison {
    const Line *line;
    const char *folder;
    unsigned rounds;
    double peer_runs;
} Comparison;

static double run_round(void *context, bool is_ours)
{
    static const char key[] = "\"tests\": ";
    Comparison *comparison = context;
    const Line *line = comparison->line;
    const char *out = test_format("%s/%u", comparison->folder, comparison->rounds++);
    const char *log = test_format("%s.log", out);
    setenv("OUT", out, 1);
    if (!is_ours)
        return time_command(line->peer, log) * comparison->peer_runs;
    if (line->before)
        test_script_ok(line->before, NULL);
    double seconds = time_command(line->ours, log);
    const char *output = test_read_file(log).data;
    if (test_contains(output, "not optimized") || (line->peer_each_test && !strstr(output, key)))
        bench_fail("%s did not do its job: %s", line->ours, output);
    if (line->peer_each_test)
        comparison->peer_runs = strtod(strstr(output, key) + strlen(key), NULL);
    return seconds;
}

static void measure(const Line *line, const Sample *sample)
{
    setenv("IN", sample->path, 1);
    setenv("KEPT", test_temp_path("kept"), 1);
    if (test_contains(line->ours, "$ARCHIVE"))
        setenv("ARCHIVE", samples_archive(sample->modules), 1);
    if (line->setup)
        test_script_ok(line->setup, NULL);
    BenchRow row = {test_format("%s, %s", line->name, sample->name), "ms", .goal = BENCH_AT_MOST,
                    .target = line->target};
    rounds_compare(row, run_round, &(Comparison){line, test_temp_dir(), .peer_runs = 1});
}

void lines_measure(const Sample samples[SAMPLE_COUNT])
{
    bench_print_header("Commands: ours / the peer or floor, the input");
    for (const Line *line = lines; line < lines + TEST_COUNT(lines); line++)
        for (const Sample *sample = samples; sample < samples + SAMPLE_COUNT; sample++)
            if ((line->sizes & sample->size) && rounds_wanted(line->name))
                measure(line, sample);
}
