#include "settings/units.h"

#include <stddef.h>
#include <string.h>
#include <strings.h>

typedef struct Unit {
    double factor;
    const char *names[5];
} Unit;

static const Unit size_units[] = {
    {1, {"b", "byte", "bytes"}},        {0x1p10, {"k", "kb", "ki", "kib"}},
    {0x1p20, {"m", "mb", "mi", "mib"}}, {0x1p30, {"g", "gb", "gi", "gib"}},
    {0x1p40, {"t", "tb", "ti", "tib"}}, {.factor = 0},
};

static const Unit time_units[] = {
    {1, {"ms", "msec", "millisecond", "milliseconds"}},
    {1e3, {"s", "sec", "secs", "second", "seconds"}},
    {6e4, {"m", "min", "mins", "minute", "minutes"}},
    {36e5, {"h", "hr", "hrs", "hour", "hours"}},
    {864e5, {"d", "day", "days"}},
    {6048e5, {"w", "week", "weeks"}},
    {.factor = 0},
};

/* 0 if there is no such unit. */
static double factor_of(const Unit *units, const char *name)
{
    for (const Unit *unit = units; unit->factor > 0; unit++)
        for (size_t i = 0; i < sizeof unit->names / sizeof *unit->names && unit->names[i]; i++)
            if (strcasecmp(unit->names[i], name) == 0)
                return unit->factor;
    return 0;
}

static bool parse(const char *text, const Unit *units, double usual, uint64_t *value)
{
    double number = 0;
    double divisor = 1;
    bool has_digits = false;
    bool has_point = false;
    for (text += strspn(text, " "); (*text >= '0' && *text <= '9') || (*text == '.' && !has_point);
         text++) {
        if (*text == '.') {
            has_point = true;
            continue;
        }
        has_digits = true;
        number = number * 10 + (*text - '0');
        divisor *= has_point ? 10 : 1;
    }
    text += strspn(text, " ");
    double factor = *text ? factor_of(units, text) : usual;
    number = number * factor / divisor;
    if (!has_digits || factor == 0 || !(number < 0x1p63))
        return false;
    *value = (uint64_t)number;
    return true;
}

bool units_parse_size(const char *text, uint64_t *bytes)
{
    return parse(text, size_units, 1, bytes);
}

bool units_parse_time(const char *text, uint64_t usual, uint64_t *milliseconds)
{
    return parse(text, time_units, (double)usual, milliseconds);
}
