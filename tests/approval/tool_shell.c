/* For each JSON string on a line of standard input, prints its simple commands or its refusal. */
#include <jansson.h>
#include <stdio.h>

#include "approval/shell/shell.h"

static json_t *word_json(const shell_word *word) {
    return word->computed ? json_pack("[s%]", word->source.bytes, word->source.length)
                          : json_string(word->text);
}

static json_t *command_json(const shell_node *node) {
    json_t *assignments = json_array(), *words = json_array(), *targets = json_array();
    for (const shell_assignment *each = node->assignments; each; each = each->next)
        json_array_append_new(assignments, json_pack("[so]", each->name, word_json(each->value)));
    for (const shell_word *each = node->words; each; each = each->next)
        json_array_append_new(words, word_json(each));
    for (const shell_redirection *each = node->redirections; each; each = each->next)
        json_array_append_new(targets,
                              each->kind == SHELL_HERE ? json_null() : word_json(each->target));
    return json_pack("[ooo]", assignments, words, targets);
}

int main(void) {
    for (json_t *line;
         (line = json_loadf(stdin, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL));) {
        arena memory = {0};
        shell_script script;
        bool parsed = shell_parse(&script, &memory, text_of(json_string_value(line))) == SAYSO_OK;
        json_t *reply = parsed ? json_array() : json_string(sayso_last_error());
        for (size_t i = 0; parsed && i < script.commands.count; i++)
            json_array_append_new(reply, command_json(script.commands.items[i]));
        json_dumpf(reply, stdout, JSON_ENCODE_ANY);
        putchar('\n');
        json_decref(reply);
        json_decref(line);
        arena_free(&memory);
    }
    return 0;
}
