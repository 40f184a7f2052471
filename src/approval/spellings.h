/* The ways to write the commands of a call, for the rules that ask and deny to search. */
#ifndef SAYSO_APPROVAL_SPELLINGS_H
#define SAYSO_APPROVAL_SPELLINGS_H

#include <jansson.h>

#include "approval/shell/shell.h"

typedef struct {
    arena *memory;
    text *items;
    size_t count, capacity;
} spellings;

/* `command` is a line or a list of words. Any other value adds nothing. */
void spellings_add(spellings *self, json_t *command);

text command_joined(arena *memory, const shell_word *words, bool as_written);

/* Whether the word names a program that runs an argument as a script. */
bool word_is_shell(const shell_word *word);

#endif
