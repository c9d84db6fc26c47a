#include "tools/entries/recordings.h"

#include "tools/common/terminal.h"
#include "tools/entries/fields.h"
#include "tools/launches/report.h"
#include "tools/recordings/moves.h"
#include "tools/spools/collect.h"

#include <inttypes.h>
#include <string.h>

typedef struct Row {
    const GameRecording *recording;
    RecordingStatus status;
    RecordingCounts counts;
    bool is_superseded;
} Row;

static bool is_selected(const GameRecording *recording, const char *game)
{
    return !game || game_is_called(&recording->game, game);
}

static bool complain_of_absence(const char *game)
{
    return text_complain("there is no recording of '%s'; 'spvcache list --recordings' shows all",
                         game);
}

static uint64_t damaged_bytes(const Row *row)
{
    return row->recording->losses.damaged_bytes + row->counts.damaged_bytes;
}

static void print_json(const Row *row)
{
    const GameRecording *recording = row->recording;
    JsonLine line = json_begin(stdout);
    launch_report_add_game(&line, &recording->game);
    json_path(&line, "program", recording->game.program);
    json_path(&line, "folder", recording->folder);
    json_bool(&line, "played", recording->is_local);
    json_bool(&line, "superseded", row->is_superseded);
    json_count(&line, "pipelines", row->counts.pipelines);
    json_count(&line, "imported", row->counts.imported);
    json_count(&line, "bytes", row->status.bytes);
    json_string(&line, "changed", fields_time(row->status.changed * 1000000000).text);
    json_count(&line, "dropped", recording->losses.dropped);
    json_count(&line, "left_out", recording->losses.left_out);
    json_count(&line, "damaged_bytes", damaged_bytes(row));
    json_bool(&line, "newer", row->counts.is_newer);
    json_end(&line);
}

static void print_heading(void)
{
    printf("%s%9s %9s %10s  %-16s  GAME%s\n", terminal_colour(stdout, COLOUR_BOLD), "PIPELINES",
           "IMPORTED", "SIZE", "CHANGED", terminal_colour(stdout, COLOUR_PLAIN));
}

static void print_text(const Row *row)
{
    const GameRecording *recording = row->recording;
    printf("%9" PRIu64 " %9" PRIu64 " %10s  %-16s  ", row->counts.pipelines, row->counts.imported,
           text_size(row->status.bytes).text,
           row->status.bytes > 0 ? text_date(row->status.changed).text : "-");
    launch_report_print_game(stdout, &recording->game);
    if (*recording->game.program) {
        fputs("  ", stdout);
        text_write(stdout, recording->game.program);
    }
    if (row->is_superseded)
        fputs("  # its program is gone", stdout);
    if (recording->losses.dropped > 0)
        printf("  # %" PRIu64 " unused ones dropped for room", recording->losses.dropped);
    if (recording->losses.left_out > 0)
        printf("  # %" PRIu64 " left out last time", recording->losses.left_out);
    if (damaged_bytes(row) > 0)
        printf("  # %s lost to damage", text_size(damaged_bytes(row)).text);
    puts(row->counts.is_newer ? "  # needs a newer spvcache" : "");
}

static bool show(const Library *library, const GameRecording *recording, bool json)
{
    Row row = {recording, .status = library_status(recording),
               .is_superseded = recording_is_superseded(library, recording)};
    PipelineSource *source = library_open(recording, &row.counts);
    source->close(source);
    (json ? print_json : print_text)(&row);
    return row.counts.error == 0 || text_complain("cannot read the recording of %s: %s",
                                                  recording->game.name, strerror(row.counts.error));
}

bool recordings_list(const char *game, bool json)
{
    spools_collect();
    Library library = library_read();
    size_t shown = 0;
    bool is_done = true;
    for (size_t i = 0; i < library.count; i++) {
        if (!is_selected(&library.games[i], game))
            continue;
        if (shown++ == 0 && !json)
            print_heading();
        is_done &= show(&library, &library.games[i], json);
    }
    library_free(&library);
    if (shown == 0 && game)
        return complain_of_absence(game);
    if (shown == 0 && !json)
        text_complain("you have no recordings; 'spvcache run' makes them");
    return is_done;
}

static void report_removal(uint64_t removed, uint64_t bytes, bool json)
{
    if (json) {
        JsonLine line = json_begin(stdout);
        json_count(&line, "removed", removed);
        json_count(&line, "bytes", bytes);
        json_end(&line);
    } else {
        printf("removed %" PRIu64 " recording%s: %s\n", removed, text_plural(removed),
               text_size(bytes).text);
    }
}

/* Only playing brings a recording back, so a name that several programs share is not enough. */
static bool is_ambiguous(const Library *library, const char *game)
{
    size_t programs = 0;
    for (size_t i = 0; game && i < library->count; i++)
        programs += is_selected(&library->games[i], game) && *library->games[i].game.program;
    return programs > 1;
}

bool recordings_clear(const char *game, bool json)
{
    spools_collect();
    Library library = library_read();
    if (is_ambiguous(&library, game)) {
        library_free(&library);
        return text_complain("several programs are called '%s'; give one's path, as 'spvcache "
                             "list --recordings' shows it",
                             game);
    }
    uint64_t removed = 0;
    uint64_t bytes = 0;
    bool is_done = true;
    for (size_t i = 0; i < library.count; i++) {
        const GameRecording *recording = &library.games[i];
        if (!is_selected(recording, game))
            continue;
        uint64_t size = library_status(recording).bytes;
        int error = library_remove(recording);
        if (error != 0)
            is_done = text_complain("cannot remove %s: %s", recording->folder, strerror(error));
        removed += error == 0;
        bytes += error == 0 ? size : 0;
    }
    library_free(&library);
    if (removed == 0 && is_done && game)
        return complain_of_absence(game);
    report_removal(removed, bytes, json);
    return is_done;
}
