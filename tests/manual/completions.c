/*
 * Types lines into each shell on a terminal, with a tab at the end of each. Stand-ins for our
 * programs note the command line that results.
 */
#include "tests/manual/manual.h"

#include <pty.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Completion {
    const char *typed;
    const char *added;
} Completion;

static const Completion completions[] = {
    {"spvcache bis", "ect"},
    {"spvcache help ver", "ify"},
    {"spvcache --ver", "sion"},
    {"spvcache opt --strip-d", "ebug"},
    {"spvcache stop --strip-d", ""},
    {"spvcache opt --passes loop-u", "nroll"},
    {"spvcache get --skip ccp,if-c", "onversion"},
    {"spvcache warm --passes=ccp,vec", "tor-dce"},
    {"spvcache reduce --finders loop-t", "o-selection"},
    {"spvcache opt wat", "er.spv"},
    {"spvcache opt -o wat", "er.spv"},
    {"spvcache opt --out-dir w", "ork"},
    {"spvcache opt --entry wat", ""},
    {"spvcache stop wat", ""},
    {"spvcache deny rem", "ove"},
    {"spvcache deny add wat", "er.spv"},
    {"spvcache run --rep", "ort"},
    {"spvcache run --report -- zebra-g", "ame"},
    {"spvcache run --report zebra-g", "ame"},
    {"spvcache reduce water.spv -- zebra-g", "ame"},
    {"spvcache-opt -O --loop-u", "nroll"},
    {"spvcache-opt -Oc", "onfig"},
    {"spvcache-opt -Oconfig=wat", "er.spv"},
    {"spvcache-reduce water.spv -- zebra-g", "ame"},
    {"spvcached --max-s", "ize"},
    {"spvcached --cache-dir w", "ork"},
};

typedef struct Shell {
    const char *name;
    const char *start; /* with the share folder in $SHARE */
} Shell;

static const Shell shells[] = {
    {"bash", "echo '. /usr/share/bash-completion/bash_completion' >.bashrc; "
             "XDG_DATA_DIRS=$SHARE exec bash --rcfile .bashrc -i"},
    {"zsh", "echo 'fpath+=($SHARE/zsh/site-functions); autoload compinit; compinit -u -D' >.zshrc; "
            "ZDOTDIR=. exec zsh -d -i"},
    {"fish", "exec fish -i -C 'set fish_complete_path $SHARE/fish/vendor_completions.d; "
             "set fish_autosuggestion_enabled 0'"},
};

static void enter_folder(void)
{
    static const char *const stand_ins[] = {"spvcache", "spvcached", "spvcache-opt",
                                            "spvcache-reduce", "zebra-game"};
    const char *programs = test_temp_dir();
    for (int i = 0; i < TEST_COUNT(stand_ins); i++) {
        const char *path = test_format("%s/%s", programs, stand_ins[i]);
        test_write_text(path, "#!/bin/sh\necho \"${0##*/} $*\" >>lines\necho \"<noted>\"\n");
        ck_assert_int_eq(chmod(path, 0755), 0);
    }
    setenv("PATH", test_format("%s:%s", programs, getenv("PATH")), 1);
    setenv("SHARE", test_built("share"), 1);
    setenv("TERM", "vt100", 1);
    ck_assert_int_eq(chdir(test_temp_dir()), 0);
    test_write_text("water.spv", "");
    /* Without the last folder, fish would start to read all man pages in the background. */
    test_run_ok(TEST_ARGS("mkdir", "-p", "work", "data/fish/generated_completions"));
    setenv("XDG_DATA_HOME", realpath("data", test_alloc(4096)), 1);
}

static void type(int terminal, const char *text)
{
    ck_assert_int_eq(write(terminal, text, strlen(text)), strlen(text));
}

static void await_stand_in(int terminal)
{
    static const char sign[] = "<noted>";
    for (size_t seen = 0; sign[seen] != '\0';) {
        char shown = 0;
        ck_assert_msg(read(terminal, &shown, 1) == 1, "the shell has ended");
        seen = shown == sign[seen] ? seen + 1 : 0;
    }
}

START_TEST(a_tab_completes)
{
    test_require_tool(shells[_i].name);
    enter_folder();
    int terminal = -1;
    pid_t shell = forkpty(&terminal, NULL, NULL, &(struct winsize){.ws_row = 50, .ws_col = 200});
    if (shell == 0) {
        execlp("sh", "sh", "-c", shells[_i].start, NULL);
        _exit(EXIT_FAILURE);
    }
    for (int i = 0; i < TEST_COUNT(completions); i++) {
        type(terminal, test_format("%s\t\n", completions[i].typed));
        await_stand_in(terminal);
    }
    close(terminal);
    test_wait(shell);

    char *lines = test_read_file("lines").data;
    for (int i = 0; i < TEST_COUNT(completions); i++) {
        char *line = strsep(&lines, "\n");
        char *last = line + strlen(line) - 1;
        if (strchr("/=", *last)) /* as each shell sees fit */
            *last = '\0';
        ck_assert_str_eq(line, test_format("%s%s", completions[i].typed, completions[i].added));
    }
}
END_TEST

TCase *completions_case(void)
{
    TCase *tests = test_case("completions");
    tcase_add_loop_test(tests, a_tab_completes, 0, TEST_COUNT(shells));
    return tests;
}
