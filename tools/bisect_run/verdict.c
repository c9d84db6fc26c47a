#include "tools/bisect_run/verdict.h"

#include "tools/common/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

ChildText verdict_describe_status(int status)
{
    return status == STATUS_STOPPED ? (ChildText){"had to be stopped"} : child_describe(status);
}

/* Reads a line, and drops its blanks. False at the end of the input. */
static bool read_word(Label *word)
{
    *word = (Label){""};
    size_t length = 0;
    int letter = getchar();
    for (; letter != EOF && letter != '\n'; letter = getchar())
        if (!isspace(letter) && length + 1 < sizeof word->text)
            word->text[length++] = (char)letter;
    return letter != EOF || length > 0;
}

Verdict verdict_ask(void)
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
        bool answered = read_word(&word);
        if (!answered || !isatty(STDIN_FILENO))
            fputc('\n', stderr);
        if (!answered) {
            text_complain("standard input has no more answers");
            return VERDICT_NONE;
        }
        size_t length = strlen(word.text);
        for (size_t i = 0; length > 0 && i < sizeof answers / sizeof answers[0]; i++)
            if (strncasecmp(word.text, answers[i].word, length) == 0)
                return answers[i].verdict;
    }
}

static bool is_crash(int status)
{
    return status != STATUS_STOPPED && WIFSIGNALED(status);
}

Verdict verdict_of_status(int status, int faulty, int sound)
{
    if (status == sound)
        return VERDICT_ABSENT;
    if (status == faulty)
        return VERDICT_SHOWS;
    /* One failure is as good as another, and so is one crash. */
    if (faulty == 0)
        return VERDICT_ABSENT;
    if (sound == 0 || (is_crash(status) && is_crash(faulty) && !is_crash(sound)))
        return VERDICT_SHOWS;
    text_complain("the program %s, unlike in either of the first two rounds; with --ask you decide",
                  verdict_describe_status(status).text);
    return VERDICT_NONE;
}
