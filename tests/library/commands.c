/* list, clear, export and import, as a player meets them. */
#include "tests/library/library.h"
#include "tools/transfer/privacy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Game mine = {"game.exe", 0, "/home/alice/tiny/game.exe"};
static const Game other = {"game.exe", 0, "/home/alice/huge/game.exe"};
static const Game friends = {"Game.exe", 0, "/home/bob/game.exe"};

static void move_to_another_machine(void)
{
    setenv("XDG_STATE_HOME", test_temp_dir(), 1);
}

static long number_from(int status, const char *script, const char *key)
{
    return number_in_json(shell(status, script).out.data, key);
}

START_TEST(only_an_option_shows_or_removes_recordings)
{
    launch(&portal, ROOMY, (Play){.count = 3});
    launch(&mine, ROOMY, (Play){.count = 1});
    launch(&other, ROOMY, (Play){.count = 2});
    test_write_text(file_of(&portal, "somebody-else"), "state");
    ck_assert_str_eq(shell(0, "spvcache clear; spvcache list").out.data, "");
    const char *listing = shell(0, "spvcache list --recordings").out.data;
    ck_assert_int_eq(count_matches(listing, "\n"), 4);
    ck_assert_contains(listing, "Portal (400)\n");
    ck_assert_contains(listing, "game.exe  /home/alice/huge/game.exe\n");
    ck_assert_int_eq(number_from(0, "spvcache list --game portal --json", "pipelines"), 3);
    ck_assert_contains(shell(1, "spvcache clear --game Port").err.data, "no recording of 'Port'");
    ck_assert_contains(shell(1, "spvcache clear --game game.exe").err.data, "several programs");
    shell(0, "spvcache clear --game /home/alice/tiny/game.exe");
    shell(2, "spvcache clear --recordings --older-than 1d");
    shell(0, "spvcache get a.spv -o b.spv");
    ck_assert_int_eq(number_from(0, "spvcache clear --game 400 --json", "removed"), 1);
    ck_assert(!test_file_exists(file_of(&portal, "")));
    ck_assert_int_eq(number_from(0, "spvcache clear --recordings --json", "removed"), 1);
    /* What a full disk leaves of a first launch is no game. */
    shell(0, test_format("install -D /dev/null %s", file_of(&portal, RECORDING_CURRENT_FILE)));
    ck_assert_str_eq(shell(0, "spvcache list --recordings --json").out.data, "");
    ck_assert_contains(shell(0, "spvcache list").out.data, "optimized");
}
END_TEST

START_TEST(an_export_carries_all_games_or_one)
{
    launch(&portal, ROOMY, (Play){.count = 60, .noise_words = 9000});
    launch(&mine, ROOMY, (Play){.count = 2});
    shell(0,
          "spvcache get a.spv -o b.spv; spvcache export --all all; spvcache export --game 400 one");
    ck_assert_contains(shell(0, "spvcache export cache").err.data, "--all adds");
    TestBytes cache = test_read_file("cache");
    ck_assert(!memmem(cache.data, cache.size, "Portal", 6));
    shell(2, "spvcache export --all --game 400 none");
    ck_assert_contains(shell(1, "spvcache export --game x none").err.data, "no recording of 'x'");
    ck_assert_contains(shell(1, "spvcache export --recordings all").err.data, "remove it first");
    ck_assert(!test_file_exists("none"));

    move_to_another_machine();
    ck_assert_contains(shell(1, "spvcache export one").err.data, "has recordings");
    ck_assert_contains(shell(1, "spvcache import --game game.exe one").err.data, "no recording");
    ck_assert_str_eq(shell(0, "spvcache import --game game.exe all").out.data,
                     "game.exe: 2 pipelines, 2 newly imported\n");
    const char *summary = shell(0, "spvcache import --json all | tail -n 1").out.data;
    ck_assert_int_eq(number_in_json(summary, "entries"), 1);
    ck_assert_int_eq(number_in_json(summary, "pipelines"), 62);
    ck_assert_int_eq(number_in_json(summary, "pipelines_imported"), 60);
    ck_assert_int_eq(number_from(0, "cat one one | spvcache import --json -", "pipelines"), 60);
    ck_assert_uint_eq(count_whole(&(Game){"In another language", 400, ""}), 60);
    ck_assert_uint_eq(count_whole(&(Game){"Portal", 0, "/from/another/store"}), 60);
}
END_TEST

START_TEST(an_import_meets_the_local_game_and_its_device)
{
    Object theirs = made_device("C:\\Users\\bob\\game.exe", "VK_NV_shader_sm_builtins");
    Object launcher = made_device("launcher", NULL);
    launch(&friends, ROOMY, (Play){.count = 6, .device = theirs});
    launch(&friends, ROOMY, (Play){50, 1, .device = launcher});
    shell(0, "spvcache export --recordings shared");

    move_to_another_machine();
    shell(0, "spvcache import shared");
    Object old = made_device("/home/alice/game.exe", NULL);
    Object latest = made_device("/home/alice/game.exe", "VK_AMD_gcn_shader");
    launch(&mine, ROOMY, (Play){100, 1, .device = old});
    launch(&mine, ROOMY, (Play){.count = 2, .device = latest});
    RecordingCounts counts;
    PipelineSource *source = open_game(&mine, &counts);
    ck_assert(counts.pipelines == 8 && counts.imported == 5);
    for (int i = 0; i < 6; i++) {
        ck_assert_uint_eq(source->use(source, i).device, latest.id);
        ck_assert(source->use(source, i).is_local == (i < 2));
    }
    ck_assert_uint_eq(source->use(source, 6).device, launcher.id);
    source->close(source);
    ck_assert_int_eq(count_matches(shell(0, "spvcache list --recordings --json").out.data, "\n"),
                     1);
}
END_TEST

START_TEST(imports_from_two_stores_are_one_game)
{
    launch(&(Game){.name = "portal"}, ROOMY, (Play){.count = 2});
    launch(&portal, ROOMY, (Play){1, .count = 2});
    launch(&(Game){"Portal", 999, ""}, ROOMY, (Play){9, .count = 1});
    shell(0, "spvcache export --recordings shared");
    move_to_another_machine();
    shell(0, "spvcache import shared");
    ck_assert_int_eq(number_from(0, "spvcache list --game 400 --json", "pipelines"), 3);
    ck_assert_int_eq(number_from(0, "spvcache list --game 999 --json", "pipelines"), 1);
}
END_TEST

START_TEST(an_export_has_none_of_the_users_folders)
{
    Game game = {"/home/alice/bin/run", 0, "/home/alice/bin/run"};
    launch(&game, ROOMY, (Play){.count = 2, .device = made_device("/home/alice/bin/app", NULL)});
    launch(&game, ROOMY, (Play){.count = 2, .device = made_device("/home/alice/old/app", NULL)});
    test_write_text(file_of(&game, "environment"), "HOME=/home/alice");
    shell(
        0,
        "SPVCACHE_APP=/home/alice/tool spvcache get a.spv -o b.spv;"
        "spvcache deny add b.spv --note 'see /home/alice/crash.log'; spvcache export --all shared");
    TestBytes file = test_read_file("shared");
    ck_assert(!memmem(file.data, file.size, "alice", 5));
    ck_assert(memmem(file.data, file.size, "see crash.log", 13));

    move_to_another_machine();
    shell(0, "spvcache import --recordings shared");
    PipelineSource *source = open_game(&(Game){.name = "run"}, NULL);
    ck_assert_uint_eq(source->use_count, 2);
    ck_assert_uint_eq(source->use(source, 0).device, made_device("app", NULL).id);
    source->close(source);
}
END_TEST

static Object code_with_text(const char *text)
{
    enum { ROOM = 32 };
    Object code = made_code(7, ROOM / 4);
    snprintf((char *)code.bytes + code.size - ROOM, ROOM, "%s", text);
    code.id = object_id(code.kind, code.bytes, code.size);
    return code;
}

START_TEST(shaders_that_name_the_home_folder_are_not_exported)
{
    static const char *const sources[] = {"/var/home/alice/a.hlsl", "C:\\users\\alice\\a.hlsl",
                                          "/home/alicent/a.hlsl", "/src/alice/a.hlsl"};
    RecordingWriter *writer = recording_writer_open(&portal, ROOMY);
    play_into(writer, (Play){.count = 1});
    for (int i = 0; i < TEST_COUNT(sources); i++) {
        Object code = code_with_text(sources[i]);
        Object pipeline = made_compute(code.id, made_layout().id);
        recording_writer_add_object(writer, &code);
        recording_writer_add_object(writer, &pipeline);
        recording_writer_add_use(
            writer, &(Use){made_device("game", NULL).id, pipeline.id, .milliseconds = 0});
    }
    recording_writer_close(writer);
    const char *out = shell(0, "HOME=/home/alice/ spvcache export --json --game 400 f").out.data;
    ck_assert_int_eq(number_in_json(out, "pipelines_withheld"), 2);

    move_to_another_machine();
    shell(0, "spvcache import f");
    ck_assert_uint_eq(count_whole(&portal), 3);
    PipelineSource *source = open_game(&portal, NULL);
    ck_assert(!source->get(source, code_with_text(sources[0]).id, &(Object){0}));
    source->close(source);
}
END_TEST

static const struct {
    const char *old;
    const char *new;
    bool follows;
} moves[] = {
    {".mount_tinyAbC/game", ".mount_tinyxYz/game", true},
    {"tiny-1.9/game", "tiny-1.10/game", true},
    {"disk/tiny/game", "tiny/game", true},
    {"Downloads/Tiny-1.AppImage", "bin/Tiny-2.AppImage", true},
    {"tiny/game", "huge/game", false},
};

START_TEST(a_recording_follows_a_program_that_has_moved)
{
    const char *folder = test_temp_dir();
    Game old = {0};
    snprintf(old.name, sizeof old.name, "%s", strrchr(moves[_i].old, '/') + 1);
    snprintf(old.program, sizeof old.program, "%s/%s", folder, moves[_i].old);
    launch(&old, ROOMY, (Play){.count = 3});
    const char *program = test_format("%s/%s", folder, moves[_i].new);
    const char *listing = shell(0, test_format("install -D /bin/true %s; spvcache run -- %s;"
                                               "spvcache list --recordings",
                                               program, program))
                              .out.data;
    ck_assert_int_eq(count_matches(listing, "\n"), 2);
    ck_assert_contains(listing, moves[_i].follows ? program : old.program);
}
END_TEST

START_TEST(a_recording_stays_with_a_program_that_is_still_there)
{
    Game first = {.name = "game"};
    Game second = first;
    snprintf(first.program, sizeof first.program, "%s/v1/game", test_temp_dir());
    snprintf(second.program, sizeof second.program, "%s/v2/game", test_temp_dir());
    launch(&first, ROOMY, (Play){.count = 3});
    shell(0, test_format("install -D /bin/true %s; install -D /bin/true %s; spvcache run -- %s",
                         first.program, second.program, second.program));
    ck_assert_uint_eq(count_whole(&first), 3);

    launch(&second, ROOMY, (Play){.count = 1});
    const char *script = test_format("rm %s; spvcache list --recordings", first.program);
    ck_assert_contains(shell(0, script).out.data, "v1/game  # its program is gone");
    ck_assert_int_eq(count_matches(shell(0, "spvcache doctor || true").out.data, " game: "), 1);
}
END_TEST

static const char *const texts[][2] = {
    {"/home/Alice Smith/My Games/x.exe", "x.exe"},
    {"Z:\\home\\alice\\x.exe", "x.exe"},
    {"found by '~/bin/check' today", "found by 'check' today"},
    {"../alice/x", "x"},
    {"file:///home/alice/x", "x"},
    {"Fate/stay night", "Fate/stay night"},
    {"RADV / NVK", "RADV / NVK"},
    {"see https://example.org/7", "see https://example.org/7"},
};

START_TEST(only_paths_lose_their_folders)
{
    for (int i = 0; i < TEST_COUNT(texts); i++) {
        char room[PROTOCOL_MAX_TEXT + 1];
        ProtocolBytes text = privacy_strip_folders(protocol_text(texts[i][0]), room);
        ck_assert_str_eq(test_format("%.*s", (int)text.size, (const char *)text.data), texts[i][1]);
    }
}
END_TEST

START_TEST(an_import_cannot_push_out_what_was_recorded)
{
    launch(&portal, ROOMY, (Play){100, 50, .noise_words = 12000});
    shell(0, "spvcache export --recordings large");
    move_to_another_machine();
    launch(&portal, 2 << 20, (Play){.count = 10, .noise_words = 12000});
    TestBytes own = test_read_file(file_of(&portal, RECORDING_CURRENT_FILE));
    TestRun run = shell(1, "SPVCACHE_RECORDING_SIZE=2M spvcache import --json large");
    ck_assert_contains(run.err.data, "recording-size");
    long imported = number_in_json(run.out.data, "pipelines_imported");
    ck_assert_int_eq(imported + number_in_json(run.out.data, "pipelines_left_out"), 50);
    ck_assert_int_eq(count_whole(&portal), 10 + imported);
    assert_holds(file_of(&portal, RECORDING_CURRENT_FILE), own);
}
END_TEST

START_TEST(a_damaged_export_gives_the_rest)
{
    launch(&portal, ROOMY, (Play){.count = 60, .noise_words = 12000});
    shell(0, "spvcache export --recordings shared");
    TestBytes file = test_read_file("shared");
    file.data[file.size / 2] ^= 1;
    test_write_file("shared", file.data, file.size);
    move_to_another_machine();
    long imported = number_from(1, "spvcache import --json shared | tail -n 1", "pipelines");
    ck_assert_int_ge(imported, 40);
    ck_assert_int_lt(imported, 60);
    ck_assert_int_eq(count_whole(&portal), imported);
}
END_TEST

TCase *commands_case(void)
{
    TCase *tests = cli_daemon_case("commands");
    tcase_add_test(tests, only_an_option_shows_or_removes_recordings);
    tcase_add_test(tests, an_export_carries_all_games_or_one);
    tcase_add_test(tests, an_import_meets_the_local_game_and_its_device);
    tcase_add_test(tests, imports_from_two_stores_are_one_game);
    tcase_add_test(tests, an_export_has_none_of_the_users_folders);
    tcase_add_test(tests, shaders_that_name_the_home_folder_are_not_exported);
    tcase_add_loop_test(tests, a_recording_follows_a_program_that_has_moved, 0, TEST_COUNT(moves));
    tcase_add_test(tests, a_recording_stays_with_a_program_that_is_still_there);
    tcase_add_test(tests, only_paths_lose_their_folders);
    tcase_add_test(tests, an_import_cannot_push_out_what_was_recorded);
    tcase_add_test(tests, a_damaged_export_gives_the_rest);
    return tests;
}
