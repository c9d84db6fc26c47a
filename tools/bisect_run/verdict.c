/* Asking the question, and reading an exit status. */
#include "tools/bisect_run/verdict.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Drops blanks. Unbuffered, since a buffered answer would not end the wait. */
static bool read_word(Watch *watch, Label *word)
{
    *word = (Label){""};
    size_t length = 0;
    while (watch->interruption == 0) {
        if (!watch_wait(watch, STDIN_FILENO, -1))
            continue;
        char letter;
        if (read(STDIN_FILENO, &letter, 1) != 1)
            return length > 0;
        if (letter == '\n')
            return true;
        if (!isspace((unsigned char)letter) && length + 1 < sizeof word->text)
            word->text[length++] = letter;
    }
    return false;
}

Verdict verdict_ask(Watch *watch)
{
    static const struct {
        const char *word;
        Verdict verdict;
    } answers[] = {{"yes", VERDICT_SHOWS},
                   {"no", VERDICT_ABSENT},
                   {"runagain", VERDICT_AGAIN},
                   {"again", VERDICT_AGAIN},
                   {"quit", VERDICT_NONE}};
    for (;;) {
        fputs("Did the fault show? [y]es, [n]o, [r]un again, [q]uit: ", stderr);
        fflush(stderr);
        Label word;
        bool answered = read_word(watch, &word);
        if (!answered || !isatty(STDIN_FILENO))
            fputc('\n', stderr);
        if (!answered && watch->interruption == 0)
            text_complain("standard input has no more answers");
        if (!answered)
            return VERDICT_NONE;
        size_t length = strlen(word.text);
        for (size_t i = 0; length > 0 && i < sizeof answers / sizeof answers[0]; i++)
            if (strncasecmp(word.text, answers[i].word, length) == 0)
                return answers[i].verdict;
    }
}

static bool is_same(Ending a, Ending b)
{
    return a.kind == b.kind && a.number == b.number;
}

bool verdict_endings_differ(const Endings *endings)
{
    return !is_same(endings->faulty, endings->sound);
}

Verdict verdict_of_ending(const Endings *endings, Ending ending)
{
    const Ending success = {ENDING_EXIT, 0};
    if (is_same(ending, endings->sound))
        return VERDICT_ABSENT;
    if (is_same(ending, endings->faulty))
        return VERDICT_SHOWS;
    /* One failure is as good as another, and so is one crash. */
    if (is_same(endings->faulty, success))
        return VERDICT_ABSENT;
    bool crashed_alike = ending.kind == ENDING_SIGNAL && endings->faulty.kind == ENDING_SIGNAL &&
                         endings->sound.kind != ENDING_SIGNAL;
    if (crashed_alike || is_same(endings->sound, success))
        return VERDICT_SHOWS;
    text_complain("the program %s, unlike in either of the first two rounds; with --ask you decide",
                  subject_describe(ending).text);
    return VERDICT_NONE;
}
