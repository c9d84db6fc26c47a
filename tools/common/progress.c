/* Draws the bar on one line, a few times a second. */
#include "tools/common/progress.h"

#include "tools/common/alloc.h"
#include "tools/common/terminal.h"
#include "tools/common/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define ERASE_LINE "\r\033[K"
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

static void draw_line(Progress *progress, const char *line, double now)
{
    /* A line that wrapped could not be erased again. */
    size_t length = strnlen(line, (size_t)terminal_columns(stderr) - 1);
    while (length > 0 && (line[length] & 0xc0) == 0x80)
        length--; /* to the start of a UTF-8 character */
    fprintf(stderr, ERASE_LINE "%.*s", (int)length, line);
    fflush(stderr);
    progress->drawn = now;
    progress->visible = true;
}

static void draw(Progress *progress, double now)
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
    draw_line(progress, alloc_checked(line), now);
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
        draw(&progress, progress.started);
    return progress;
}

Progress progress_begin_open(void)
{
    return (Progress){.started = progress_clock(), .enabled = terminal_is_live(stderr)};
}

void progress_say(Progress *progress, const char *line)
{
    double now = progress_clock();
    if (progress->enabled && (!progress->visible || now - progress->drawn >= REDRAW_SECONDS))
        draw_line(progress, line, now);
}

void progress_advance(Progress *progress, size_t amount)
{
    progress->done += amount;
    if (!progress->enabled)
        return;
    double now = progress_clock();
    if (!progress->visible || now - progress->drawn >= REDRAW_SECONDS)
        draw(progress, now);
}

void progress_hide(Progress *progress)
{
    if (progress->visible) {
        fputs(ERASE_LINE, stderr);
        fflush(stderr);
    }
    progress->visible = false;
}
