/* Our validator against spirv-val, on real modules and on their mutants. See docs/validation.md. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/mutants/graphs.h"
#include "tests/mutants/judges.h"
#include "tests/mutants/rules.h"
#include "tests/mutants/tally.h"

enum { LARGEST_MUTATED = 24 << 10, SECONDS_PER_VERDICT = 60, LEAST_PERCENT = 95 };
enum { QUICK_MODULES = 40, QUICK_MUTANTS = 22, LONG_MUTANTS = 44 };
enum { QUICK_GRAPHS = 2000, LONG_GRAPHS = 100000 };

/* spirv-val crashes on some mutants, so each module gets a process, and these are shared. */
typedef struct Round {
    Tally tally;
    bool is_their_turn;
} Round;

static int number_from(const char *variable, int usual)
{
    const char *text = getenv(variable);
    return text && *text ? (int)strtol(text, NULL, 10) : usual;
}

static void keep_example(Round *round, Group *group, const char *path, int setting, TestBytes code)
{
    const char *folder = getenv("KEEP");
    if (folder && *folder) {
        path = test_format("%s/%d.spv", folder, round->tally.group_count);
        test_write_file(path, code.data, code.size);
    }
    snprintf(group->example, sizeof group->example, "%s %s", setting_flags(setting, code), path);
}

/* Gives whether spirv-val's library accepts it. */
static bool compare(Round *round, const char *path, int edit, int setting, TestBytes code)
{
    alarm(SECONDS_PER_VERDICT);
    Validation ours = our_verdict(setting, code);
    round->is_their_turn = true;
    const char *of_library = library_verdict(setting, code);
    round->is_their_turn = false;
    bool agree = (ours.validity == VALIDITY_INVALID) == (of_library != NULL);
    const char *error = agree ? of_library : final_verdict(setting, code, of_library);
    Group *group = tally_add(&round->tally, edit, error, &ours);
    if (group)
        keep_example(round, group, path, setting, code);
    return !of_library && !error;
}

static void try_module(Round *round, const char *path, int mutants, Rng rng)
{
    TestBytes code = test_read_file(path);
    int settings[] = {SETTING_UNIVERSAL, 1 + rng_below(&rng, PLAIN_SETTINGS - 1), 0};
    settings[2] = PLAIN_SETTINGS + rng_below(&rng, SETTINGS - PLAIN_SETTINGS);
    int valid_count = 0;
    for (int i = 0; i < (mutants ? TEST_COUNT(settings) : 2); i++)
        if (compare(round, path, UNEDITED, settings[i], code))
            settings[valid_count++] = settings[i];
    Original *original =
        mutants && valid_count && code.size <= LARGEST_MUTATED ? original_parse(code) : NULL;
    for (int i = 0, edit = rng_below(&rng, EDIT_KINDS); original && i < mutants; i++) {
        edit = (edit + 1) % EDIT_KINDS;
        TestBytes mutant = mutate(original, edit, &rng);
        if (mutant.size)
            compare(round, path, edit, settings[rng_below(&rng, valid_count)], mutant);
    }
}

static void try_in_child(Round *round, const char *path, int mutants, Rng rng)
{
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        signal(SIGALRM, SIG_DFL);
        try_module(round, path, mutants, rng);
        _exit(EXIT_SUCCESS);
    }
    int status = test_wait(child);
    ck_assert_msg(status == 0 || round->is_their_turn, "status %d on a mutant of %s", status, path);
    if (status != 0)
        fprintf(stderr, "spirv-val crashed or hung on %s or a mutant of it\n", path);
    round->is_their_turn = false;
}

static Round *start_round(void)
{
    test_use_newer_tools();
    Round *round =
        mmap(NULL, sizeof *round, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert(round != MAP_FAILED);
    return round;
}

static void end_round(Round *round, Counts judged)
{
    Counts unedited = round->tally.by_edit[UNEDITED];
    bool is_right = judged.refused_wrongly + unedited.refused_wrongly == 0;
    bool is_enough = 100 * (int64_t)judged.named >= LEAST_PERCENT * (int64_t)judged.invalid;
    if (test_is_torture() || !is_right || !is_enough)
        tally_print(&round->tally);
    ck_assert_msg(judged.valid && judged.invalid, "valid and invalid modules are both needed");
    ck_assert_msg(is_right, "a valid module was refused");
    ck_assert_msg(is_enough, "%d of %d were refused by instruction", judged.named, judged.invalid);
}

START_TEST(agrees_on_mutants)
{
    Round *round = start_round();
    const char *folder = test_is_torture() ? getenv("CORPUS") : NULL;
    TestPaths files = test_find_files(folder && *folder ? folder : PACKAGED_CORPUS, ".spv");
    int left = (int)files.count;
    int wanted = test_is_torture() ? number_from("MODULES", left) : QUICK_MODULES;
    int mutants = test_is_torture() ? number_from("MUTANTS", LONG_MUTANTS) : QUICK_MUTANTS;
    Rng rng = {test_seed(1)};
    for (size_t i = 0; i < files.count; i++, left--) {
        if (rng_below(&rng, left) >= wanted)
            continue;
        wanted--;
        try_in_child(round, files.paths[i], mutants, (Rng){rng_bits(&rng)});
    }
    end_round(round, mutants ? tally_of_mutants(&round->tally) : round->tally.by_edit[UNEDITED]);
}
END_TEST

START_TEST(agrees_on_control_flow)
{
    Round *round = start_round();
    Rng rng = {test_seed(1)};
    for (int left = test_is_torture() ? number_from("GRAPHS", LONG_GRAPHS) : QUICK_GRAPHS; left--;)
        compare(round, "a random graph", UNEDITED, SETTING_UNIVERSAL, random_graph(&rng));
    end_round(round, round->tally.by_edit[UNEDITED]);
}
END_TEST

int main(void)
{
    TCase *mutants = test_case("mutants");
    tcase_add_test(mutants, agrees_on_mutants);
    TCase *graphs = test_case("graphs");
    tcase_add_test(graphs, agrees_on_control_flow);
    return test_main("mutants", TEST_CASES(rules_case(), mutants, graphs));
}
