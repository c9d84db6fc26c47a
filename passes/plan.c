/* Reads the lists of passes to run and to skip. */
#include "passes/plan.h"

#include <stdio.h>

#include "passes/pass_info.h"

#define REFUSE(...) (snprintf(error, OPTIMIZE_REASON_SIZE, __VA_ARGS__), false)

enum { LARGEST_SHARE = 100000000 };

typedef struct Text {
    const char *start;
    int length;
} Text;

/* Takes the next item off a list. Spaces around it do not count. */
static bool next_item(const char **list, Text *item)
{
    if (!*list)
        return false;
    item->start = *list + strspn(*list, ", ");
    size_t length = strcspn(item->start, ", ");
    *list = item->start + length;
    item->length = length < 80 ? (int)length : 80;
    return length != 0;
}

/* PASS_COUNT if there is none. */
static PassId find_pass(Text name)
{
    PassId id = 0;
    while (id < PASS_COUNT && (strncmp(pass_info(id)->name, name.start, name.length) != 0 ||
                               pass_info(id)->name[name.length] != '\0'))
        id++;
    return id;
}

/* A number up to 100, in millionths. Not strtod(), whose decimal point depends on the locale. */
static bool parse_share(Text text, uint32_t *share)
{
    uint32_t unit = 1000000;
    bool after_point = false;
    bool any_digit = false;
    *share = 0;
    for (int i = 0; i < text.length && *share <= LARGEST_SHARE; i++) {
        char c = text.start[i];
        if (c == '.' && !after_point) {
            after_point = true;
            continue;
        }
        if (c < '0' || c > '9')
            return false;
        unit /= after_point ? 10 : 1;
        *share = (after_point ? *share : *share * 10) + unit * (c - '0');
        any_digit = true;
    }
    return any_digit && *share <= LARGEST_SHARE;
}

static bool parse_count(Text text, uint32_t *count)
{
    uint64_t value = 0;
    for (int i = 0; i < text.length && value <= UINT32_MAX; i++) {
        if (text.start[i] < '0' || text.start[i] > '9')
            return false;
        value = value * 10 + (text.start[i] - '0');
    }
    *count = (uint32_t)value;
    return text.length > 0 && value <= UINT32_MAX;
}

static bool parse_binding(Text text, Binding *binding)
{
    const char *colon = memchr(text.start, ':', text.length);
    int length = colon ? (int)(colon - text.start) : 0;
    binding->is_given = true;
    return parse_count((Text){text.start, length}, &binding->set) &&
           parse_count((Text){colon + 1, text.length - length - 1}, &binding->number);
}

static bool parse_choice(Text item, ChosenPass *chosen, char *error)
{
    const char *equals = memchr(item.start, '=', item.length);
    Text name = {item.start, equals ? (int)(equals - item.start) : item.length};
    *chosen = (ChosenPass){.id = find_pass(name), .load_threshold = DEFAULT_LOAD_THRESHOLD};
    if (chosen->id == PASS_COUNT)
        return REFUSE("unknown pass '%.*s'", name.length, name.start);
    if (!equals)
        return true;
    Text value = {equals + 1, item.length - name.length - 1};
    if (chosen->id == PASS_SAMPLED_IMAGE)
        return parse_binding(value, &chosen->binding) ||
               REFUSE("convert-to-sampled-image takes =SET:BINDING, not '%.*s'", value.length,
                      value.start);
    if (chosen->id == PASS_SCALAR_REPLACEMENT)
        return parse_count(value, &chosen->member_limit) ||
               REFUSE("scalar-replacement takes a number of members, not '%.*s'", value.length,
                      value.start);
    if (chosen->id != PASS_REDUCE_LOAD_SIZE)
        return REFUSE("pass '%.*s' takes no value", name.length, name.start);
    return parse_share(value, &chosen->load_threshold) ||
           REFUSE("reduce-load-size takes a share such as 0.5, not '%.*s'", value.length,
                  value.start);
}

bool plan_parse(Plan *plan, const OptimizeOptions *options, char error[OPTIMIZE_REASON_SIZE])
{
    plan->chosen_count = 0;
    plan->skipped = 0;
    plan->may_link = plan->caller_removes_dead_code = false;
    plan->stage = ONLY_STAGE;
    plan->carried = NULL;
    plan->trace = NULL;
    plan->link = options->link;
    plan->preserved = options->flags & (OPTIMIZE_PRESERVE_BINDINGS | OPTIMIZE_PRESERVE_INTERFACE);
    plan->for_driver = options->flags & OPTIMIZE_FOR_DRIVER;
    plan->strips_debug = options->flags & OPTIMIZE_STRIP_DEBUG;
#ifdef SPVCACHE_CHECKED
    plan->check_each_pass = true;
#else
    plan->check_each_pass = options->flags & OPTIMIZE_CHECK_EACH_PASS;
#endif
    Text item;
    for (const char *list = options->passes; next_item(&list, &item);) {
        if (plan->chosen_count == MOST_CHOSEN_PASSES)
            return REFUSE("more than %d passes are listed", MOST_CHOSEN_PASSES);
        if (!parse_choice(item, &plan->chosen[plan->chosen_count++], error))
            return false;
    }
    for (const char *list = options->skip; next_item(&list, &item);) {
        PassId id = find_pass(item);
        if (id == PASS_COUNT)
            return REFUSE("unknown pass '%.*s'", item.length, item.start);
        plan->skipped |= PASS_SET(id);
    }
    bool keeps_debug =
        (options->flags & OPTIMIZE_KEEP_DEBUG) || pass_set_has(plan->skipped, PASS_STRIP_DEBUG);
    if (plan->strips_debug && keeps_debug)
        return REFUSE("debug information cannot be both stripped and kept");
    plan->for_size = (options->flags & OPTIMIZE_FOR_SIZE) && !plan->chosen_count;
    plan->keeps_calls = plan->for_size && !(options->flags & OPTIMIZE_INLINE_ALL);
    if (plan->for_size && plan->for_driver)
        return REFUSE("a module cannot be optimized both for size and for a driver");
    return true;
}

bool plan_chooses(const Plan *plan, PassId id)
{
    for (uint32_t i = 0; i < plan->chosen_count; i++)
        if (plan->chosen[i].id == id)
            return !pass_set_has(plan->skipped, id);
    return false;
}

PassId plan_numbering(const Plan *plan)
{
    if (plan->trace && plan->trace->step_limit < TRACE_ALL_STEPS)
        return PASS_COUNT;
    PassSet allowed = (PASS_SET(PASS_COMPACT_IDS) | PASS_SET(PASS_CANONICAL_IDS)) & ~plan->skipped;
    for (uint32_t i = plan->chosen_count; i-- > 0;)
        if (pass_set_has(allowed, plan->chosen[i].id))
            return plan->chosen[i].id;
    return pass_set_first(plan->chosen_count ? 0 : allowed & PASS_SET(PASS_COMPACT_IDS));
}

bool optimize_options_valid(const OptimizeOptions *options, char error[OPTIMIZE_REASON_SIZE])
{
    Plan plan;
    return plan_parse(&plan, options, error);
}

bool optimizer_pass_info(size_t index, const char **name, const char **summary)
{
    if (index >= PASS_COUNT)
        return false;
    *name = pass_info(index)->name;
    *summary = pass_info(index)->summary;
    return true;
}
