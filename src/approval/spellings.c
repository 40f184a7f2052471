#include "approval/spellings.h"

#include <string.h>

#include "base/pattern.h"
#include "contract/compact.h"

/* They keep the work in proportion to the line. */
enum { MOST_STARTS = 32, MOST_DEPTH = 4 };

#define PROGRAM(names) PATTERN("(?:\\A|/)(?:" names ")\\z")

text command_joined(arena *memory, const shell_word *words, bool as_written) {
    text_builder joined = {.memory = memory};
    for (const shell_word *word = words; word; word = word->next) {
        text_append(&joined, as_written ? word->source : text_of(word->text));
        text_append(&joined, text_of(word->next ? " " : ""));
    }
    return text_built(&joined);
}

bool word_is_shell(const shell_word *word) {
    static pattern shell = PROGRAM("\\w{0,4}sh|eval|su|watch|parallel");
    return pattern_matches(&shell, text_of(word->text));
}

static void add_line(spellings *self, text line, int depth);

/* `rest` starts with the program, which counts with and without its folder. */
static void add_start(spellings *self, text rest, const char *program) {
    const char *slash = strrchr(program, '/');
    size_t folder = slash ? (size_t)(slash + 1 - program) : 0;
    arena_push(self->memory, self, rest);
    if (folder > 0)
        arena_push(self->memory, self, (text){rest.bytes + folder, rest.length - folder});
}

/* A launcher's own options are not known here, so any word after it may start the command. */
static void add_words(spellings *self, const shell_word *words, int depth) {
    static pattern launcher = PROGRAM("sudo|doas|su|env|command|builtin|exec|eval|time|timeout|"
                                      "nice|ionice|nohup|setsid|stdbuf|flock|xargs|watch|parallel|"
                                      "busybox|(?:ba|da|z|k|s)?sh"),
                   action = PATTERN("\\A-(?:exec|ok)(?:dir)?\\z");
    text rest = command_joined(self->memory, words, false);
    bool is_launched = false, is_script = false, is_next = true;
    size_t starts = 0;
    for (const shell_word *word = words; word; word = word->next) {
        text plain = text_of(word->text);
        if (is_script && depth < MOST_DEPTH && strpbrk(word->text, " \t\n;&|"))
            add_line(self, plain, depth + 1);
        if ((is_next || is_launched) && starts++ < MOST_STARTS) {
            add_start(self, rest, word->text);
            is_launched |= pattern_matches(&launcher, plain);
            is_script |= word_is_shell(word);
        }
        is_next = pattern_matches(&action, plain);
        if (word->next)
            rest = (text){rest.bytes + plain.length + 1, rest.length - plain.length - 1};
    }
}

static void add_line(spellings *self, text line, int depth) {
    static pattern piece = PATTERN("[^\\s;&|(){}`][^\\n;&|(){}`]*+");
    shell_script script;
    arena_push(self->memory, self, line);
    if (shell_parse(&script, self->memory, line) != SAYSO_OK) {
        for (text found; pattern_next(&found, &piece, &line);)
            arena_push(self->memory, self, text_trimmed(found));
        return;
    }
    for (size_t i = 0; i < script.commands.count; i++) {
        const shell_word *words = script.commands.items[i]->words;
        arena_push(self->memory, self, command_joined(self->memory, words, true));
        add_words(self, words, depth);
    }
}

void spellings_add(spellings *self, json_t *command) {
    if (json_is_string(command))
        add_line(self, compact_entry(self->memory, command), 0);
    const shell_word *words = NULL;
    for (size_t i = json_array_size(command); i-- > 0;) {
        shell_word *word = arena_new(self->memory, shell_word, 1);
        *word = (shell_word){compact_entry(self->memory, json_array_get(command, i)).bytes,
                             .next = words};
        words = word;
    }
    add_words(self, words, 0);
}
