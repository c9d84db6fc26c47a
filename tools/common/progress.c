/* Draws the bar on one line, a few times a second. */
#include "tools/common/progress.h"

#include "tools/common/alloc.h"
#include "tools/common/terminal.h"
#include "tools/common/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define REDRAW_SECONDS 0.1

double progress_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double progress_rate(const Progress *progress)
{
    double seconds = progress_clock() - progress->started;
    return seconds > 0 ? (double)progress->done / seconds : 0;
}

static bool is_due(const Progress *progress)
{
    return progress->enabled &&
           (!terminal_shows_status() || progress_clock() - progress->drawn >= REDRAW_SECONDS);
}

void progress_say(Progress *progress, const char *line)
{
    if (is_due(progress)) {
        terminal_show_status(line);
        progress->drawn = progress_clock();
    }
}

static void draw(Progress *progress)
{
    static const char bar[] = "########################";
    int width = sizeof bar - 1;
    char pace[64] = "";
    double rate = progress_rate(progress);
    if (rate > 0) {
        snprintf(pace, sizeof pace, ", %.0f/s, %s left", rate,
                 text_duration((double)(progress->total - progress->done) / rate).text);
    }
    char *line = NULL;
    size_t size = 0;
    FILE *stream = alloc_checked(open_memstream(&line, &size));
    fprintf(stream, "[%-*.*s] %zu/%zu%s%s%s", width,
            (int)(progress->done * (size_t)width / progress->total), bar, progress->done,
            progress->total, progress->unit ? progress->unit : "", pace,
            progress->subject ? ": " : "");
    text_write(stream, progress->subject ? progress->subject : "");
    fclose(stream);
    progress_say(progress, alloc_checked(line));
    free(line);
}

Progress progress_begin(size_t total, bool wanted)
{
    Progress progress = {
        .total = total,
        .started = progress_clock(),
        .enabled = wanted && total > 0 && terminal_is_live(stderr),
    };
    if (progress.enabled)
        draw(&progress);
    return progress;
}

Progress progress_begin_open(void)
{
    return (Progress){.started = progress_clock(), .enabled = terminal_is_live(stderr)};
}

void progress_advance(Progress *progress, size_t amount)
{
    progress->done += amount;
    if (is_due(progress))
        draw(progress);
}

void progress_hide(const Progress *progress)
{
    if (progress->enabled)
        terminal_erase_status();
}
