/* Words, sizes, durations and dates as text. */
#include "tools/common/text.h"

#include "base/shell_word.h"
#include "tools/common/alloc.h"

#include <time.h>

static char *text_from(void (*write_text)(FILE *stream, const char *text), const char *text)
{
    char *written = NULL;
    size_t size = 0;
    FILE *stream = alloc_checked(open_memstream(&written, &size));
    write_text(stream, text);
    fclose(stream);
    return alloc_checked(written);
}

char *text_as_shown(const char *text)
{
    return text_from(text_write, text);
}

char *text_quote(const char *word)
{
    return text_from(shell_word_write, word);
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

Label text_size(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; bytes >= 1024; bytes /= 1024, unit++)
        amount /= 1024;
    Label label;
    snprintf(label.text, sizeof label.text, "%.*f %s", unit > 0, amount, units[unit]);
    return label;
}

Label text_duration(double seconds)
{
    Label label;
    if (seconds < 1)
        snprintf(label.text, sizeof label.text, "%.1f ms", seconds * 1000);
    else if (seconds < 120)
        snprintf(label.text, sizeof label.text, "%.1f s", seconds);
    else
        snprintf(label.text, sizeof label.text, "%.0f min", seconds / 60);
    return label;
}

Label text_date(uint64_t seconds_since_1970)
{
    time_t time = (time_t)seconds_since_1970;
    struct tm local;
    Label label;
    if (localtime_r(&time, &local) &&
        strftime(label.text, sizeof label.text, "%Y-%m-%d %H:%M", &local) > 0)
        return label;
    return (Label){"?"};
}
