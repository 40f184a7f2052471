/* `test` and `printf` are built into the shell, which evaluates some of their operands as
 * arithmetic. Arithmetic can assign, and a subscript in it can run a command. */
#include <string.h>

#include "approval/effects/special.h"
#include "approval/effects/wildcards.h"

static bool word_is(arguments words, size_t position, const char *alternatives) {
    return position < words.count && !words.items[position].computed &&
           is_one_of(words.items[position].text, alternatives);
}

static bool is_number(argument word) {
    return strcmp(word.text, "$?") == 0 ||
           (!word.computed && !word.text[strspn(word.text, "0123456789+-.")]);
}

void special_test(const scope *s, arguments words, file_lists *lists) {
    (void)lists;
    static const char compares_numbers[] = "-eq|-ne|-l[te]|-g[te]|-t", compares_text[] = "=|==|!=";
    for (size_t i = 0; i < words.count; i++) {
        argument word = words.items[i];
        bool operand = word_is(words, i - 1, "-[defhnrswxzL]") ||
                       word_is(words, i - 1, compares_text) || word_is(words, i + 1, compares_text);
        if (word_is(words, i - 1, compares_numbers) || word_is(words, i + 1, compares_numbers))
            doubt_if(s->review, !is_number(word));
        else
            doubt_if(s->review,
                     word.many || (word.computed && !operand) || word_is(words, i, "-[vR]|*\\[*"));
    }
}

void special_printf(const scope *s, arguments words, file_lists *lists) {
    (void)lists;
    size_t first = word_is(words, 0, "--");
    if (!word_is(words, first, "*") || word_is(words, 0, "-[!-]*") || words.items[first].many) {
        doubt(s->review);
        first = 0;
    }
    bool numbers = false;
    for (const char *at = first < words.count ? words.items[first].text : "";
         (at = strchr(at, '%'));) {
        at += 1 + strspn(at + 1, "-+ #0123456789.");
        doubt_if(s->review, *at == 'n' || *at == '\\');
        numbers |= !strchr("sbqc%", *at);
        at += *at != '\0';
    }
    for (size_t i = first; i < words.count; i++) {
        command_note_text(s->review, words.items[i]);
        doubt_if(s->review, numbers && i > first && !is_number(words.items[i]));
    }
}
