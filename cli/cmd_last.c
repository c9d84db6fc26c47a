/* spvcache last */
#include "cli/command.h"
#include "tools/common/terminal.h"
#include "tools/common/text.h"
#include "tools/launches/history.h"
#include "tools/launches/report.h"
#include "tools/precompile/readiness.h"
#include "tools/spools/collect.h"

#include <stdlib.h>
#include <string.h>

static bool json;

static const Option options[] = {OPTION_JSON(&json), {0}};

static void print_json(const GameRecord *record)
{
    JsonLine line = json_begin(stdout);
    launch_report_add_game(&line, &record->game);
    if (record->game.program[0] != '\0')
        json_path(&line, "program", record->game.program);
    json_count(&line, "started", record->last.started_ms / 1000);
    json_bool(&line, "running", record->last.running);
    if (record->last.warning[0] != '\0')
        json_string(&line, "warning", record->last.warning);
    launch_report_add_all(&line, &record->last.counts);
    readiness_add_json(&line, &record->game);
    json_end(&line);
}

/* With its program, if another game has the same name. */
static void print_game(const History *history, const Game *game)
{
    launch_report_print_game(stdout, game);
    size_t namesakes = 0;
    for (size_t i = 0; i < history->count; i++)
        namesakes += game_has_same_name(&history->games[i].game, game);
    if (namesakes > 1 && game->program[0] != '\0') {
        fputs(" at ", stdout);
        text_write(stdout, game->program);
    }
}

static void print_report(const History *history, const GameRecord *record)
{
    const Launch *launch = &record->last;
    print_game(history, &record->game);
    printf(", launched %s%s\n", text_date(launch->started_ms / 1000).text,
           launch->running ? " and still running" : "");
    launch_report_print(stdout, "  ", &launch->counts);
    readiness_print(stdout, "  ", &record->game);
    if (launch->warning[0] != '\0')
        text_line("  warning: %s", launch->warning);
}

/* The name comes last, where its width cannot disturb the columns. */
static void print_table(const History *history)
{
    printf("%s" LAUNCH_REPORT_HEADING "  launched          game%s\n",
           terminal_colour(stdout, COLOUR_BOLD), terminal_colour(stdout, COLOUR_PLAIN));
    for (size_t i = 0; i < history->count; i++) {
        const Launch *launch = &history->games[i].last;
        launch_report_print_columns(&launch->counts);
        printf("  %-16s  ",
               launch->running ? "running" : text_date(launch->started_ms / 1000).text);
        print_game(history, &history->games[i].game);
        bool had_trouble = launch->warning[0] != '\0' || launch->counts.of[TALLY_UNANSWERED] > 0;
        puts(had_trouble ? " [the daemon did not always answer]" : "");
    }
}

/* A part of a name counts only if no game has it as the whole. */
static void keep_matches(History *history, const char *wanted)
{
    bool has_exact = false;
    for (size_t i = 0; i < history->count; i++)
        has_exact = has_exact || game_is_called(&history->games[i].game, wanted);
    size_t kept = 0;
    for (size_t i = 0; i < history->count; i++) {
        const Game *game = &history->games[i].game;
        if (has_exact ? game_is_called(game, wanted) : strcasestr(game->name, wanted) != NULL)
            history->games[kept++] = history->games[i];
    }
    history->count = kept;
}

static bool check(const Arguments *arguments)
{
    return arguments->count <= 1 ||
           text_complain("give one game, in quotes if its name has spaces: '%s'",
                         arguments->words[1]);
}

static ExitStatus run(const Arguments *arguments)
{
    const char *wanted = arguments->count > 0 ? arguments->words[0] : NULL;
    if (wanted || json)
        spools_collect(); /* for the games' readiness */
    History history = history_read_by_program();
    if (wanted)
        keep_matches(&history, wanted);
    if (history.count == 0 && wanted)
        text_complain("no launch of '%s' is recorded; 'spvcache last' lists the games", wanted);
    else if (history.count == 0)
        text_complain("no launch is recorded yet; start a game with 'spvcache run'");
    else if (!wanted && !json)
        print_table(&history);
    for (size_t i = 0; json && i < history.count; i++)
        print_json(&history.games[i]);
    for (size_t i = 0; !json && wanted && i < history.count; i++)
        print_report(&history, &history.games[i]);
    free(history.games);
    return history.count == 0 && wanted ? EXIT_FAILED : EXIT_DONE;
}

const Command command_last = {
    .name = "last",
    .summary = "show how the last launch of each game went",
    .usage = {"[GAME] [--json]"},
    .description =
        "List the last launch of each game that 'spvcache run' has started, or report in full on\n"
        "that of GAME: a name, a part of one, or a Steam id. No daemon is needed. The exit status\n"
        "is 1 if no launch of GAME is recorded.\n\n"
        "Example: spvcache last --json\n",
    .options = options,
    .operands = OPERANDS_WORDS,
    .check = check,
    .main = run,
};
