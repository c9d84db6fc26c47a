#include "settings/units.h"

#include "settings/spelling.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define HOUR UINT64_C(3600000)
#define DAY (24 * HOUR)
#define YEAR (365 * DAY)

enum { MAX_NAMES = 10, NAME_SIZE = 16 };

/* In rising order, ending with a factor of 0. The first name is the one that we print. */
typedef struct Unit {
    uint64_t factor;
    const char *names[MAX_NAMES];
} Unit;

static const Unit size_units[] = {
    {1, {"B", "byte", "bytes"}},
    {1 << 10,
     {"K", "kb", "ki", "kib", "kbyte", "kbytes", "kilobyte", "kilobytes", "kibibyte", "kibibytes"}},
    {1 << 20,
     {"M", "mb", "mi", "mib", "mbyte", "mbytes", "megabyte", "megabytes", "mebibyte", "mebibytes"}},
    {1 << 30,
     {"G", "gb", "gi", "gib", "gbyte", "gbytes", "gigabyte", "gigabytes", "gibibyte", "gibibytes"}},
    {UINT64_C(1) << 40,
     {"T", "tb", "ti", "tib", "tbyte", "tbytes", "terabyte", "terabytes", "tebibyte", "tebibytes"}},
    {.factor = 0},
};

static const Unit time_units[] = {
    {1, {"ms", "msec", "msecs", "millis", "millisecond", "milliseconds"}},
    {1000, {"s", "sec", "secs", "second", "seconds"}},
    {60000, {"min", "m", "mins", "minute", "minutes"}},
    {HOUR, {"h", "hr", "hrs", "hour", "hours"}},
    {DAY, {"d", "day", "days"}},
    {7 * DAY, {"w", "wk", "wks", "week", "weeks"}},
    {30 * DAY, {"mo", "month", "months"}},
    {YEAR, {"y", "yr", "yrs", "year", "years"}},
    {.factor = 0},
};

/* 0 if there is no such unit. */
static uint64_t factor_of(const Unit *units, const char *text, size_t length)
{
    char name[NAME_SIZE] = "";
    memcpy(name, text, length < sizeof name ? length : 0);
    for (const Unit *unit = units; unit->factor > 0; unit++)
        for (size_t i = 0; i < MAX_NAMES && unit->names[i]; i++)
            if (spelling_is_same(unit->names[i], name))
                return unit->factor;
    return 0;
}

/* Returns what follows the number, or NULL. A game may have set a locale with a decimal comma. */
static const char *read_number(const char *text, double *number)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NULL;
    char *end = NULL;
    *number = strtod_l(text, &end, plain);
    freelocale(plain);
    return end > text && *number >= 0 ? end : NULL;
}

/* "M" is a month in many programs, and so is "m" after years. After hours neither is. */
static bool may_mean_months(const char *unit, size_t length, uint64_t factor_before)
{
    return length == 1 &&
           (*unit == 'M' ? factor_before != HOUR : *unit == 'm' && factor_before == YEAR);
}

/* Adds up terms such as "1h" and "30 min". Only a number that stands alone may lack its unit. */
static bool parse(const char *text, const Unit *units, uint64_t usual, uint64_t *value,
                  bool *has_months_or_minutes)
{
    double sum = 0;
    uint64_t before = UINT64_MAX;
    do {
        double number = 0;
        if (!(text = read_number(text, &number)))
            return false;
        text += strspn(text, BLANKS);
        size_t length = strspn(text, LETTERS);
        bool is_alone = before == UINT64_MAX && *text == '\0';
        uint64_t factor = is_alone ? usual : factor_of(units, text, length);
        if (factor == 0 || factor >= before)
            return false;
        sum += number * (double)factor;
        *has_months_or_minutes |= may_mean_months(text, length, before);
        before = factor;
        text += length + strspn(text + length, BLANKS);
    } while (*text != '\0');
    if (!(sum < 0x1p63))
        return false;
    *value = (uint64_t)(sum + 1e-4); /* 1.001 times 1000 is just under 1001 */
    return true;
}

bool units_parse_size(const char *text, uint64_t *bytes)
{
    return parse(text, size_units, 1, bytes, &(bool){false});
}

bool units_parse_time(const char *text, uint64_t usual, uint64_t *milliseconds)
{
    return parse(text, time_units, usual, milliseconds, &(bool){false});
}

bool units_time_is_ambiguous(const char *text)
{
    bool is_ambiguous = false;
    return parse(text, time_units, UNITS_NEEDED, &(uint64_t){0}, &is_ambiguous) && is_ambiguous;
}

static UnitsText format(uint64_t value, const Unit *units)
{
    const Unit *best = units; /* whose factor is 1 */
    for (const Unit *unit = units + 1; unit->factor > 0; unit++)
        if (value >= unit->factor && value % unit->factor == 0)
            best = unit;
    UnitsText result;
    snprintf(result.text, sizeof result.text, "%" PRIu64 "%s", value / best->factor,
             best->names[0]);
    return result;
}

UnitsText units_format_size(uint64_t bytes)
{
    return format(bytes, size_units);
}

UnitsText units_format_time(uint64_t milliseconds)
{
    return format(milliseconds, time_units);
}

UnitsText units_format_count(uint64_t count)
{
    static const Unit none[] = {{1, {""}}, {.factor = 0}};
    return format(count, none);
}
