#include "approval/effects/wildcards.h"

#include <fnmatch.h>
#include <string.h>

bool token_next(text *token, const char **list) {
    if (!*list)
        return false;
    *list += strspn(*list, " ");
    *token = (text){*list, strcspn(*list, " ")};
    *list += token->length;
    return token->length > 0;
}

text text_take_until(text *rest, char separator) {
    const char *found = memchr(rest->bytes, separator, rest->length);
    text taken = {rest->bytes, found ? (size_t)(found - rest->bytes) : rest->length};
    size_t used = taken.length + (found != NULL);
    *rest = (text){rest->bytes + used, rest->length - used};
    return taken;
}

/* Most wildcards differ from the word in their plain start, which spares the call to fnmatch. */
static bool may_match(text wildcard, const char *word) {
    for (size_t i = 0; i < wildcard.length; i++) {
        char byte = wildcard.bytes[i];
        if (byte == '*' || byte == '?' || byte == '[' || byte == '\\')
            return true;
        if (!word[i] || (byte | ' ') != (word[i] | ' '))
            return false;
    }
    return true;
}

bool wildcards_match(text alternatives, const char *word, int flags) {
    while (alternatives.length > 0) {
        text wildcard = text_take_until(&alternatives, '|');
        if (wildcard.length > MAX_WILDCARD_BYTES || !may_match(wildcard, word))
            continue;
        char terminated[MAX_WILDCARD_BYTES + 1];
        memcpy(terminated, wildcard.bytes, wildcard.length);
        terminated[wildcard.length] = '\0';
        if (fnmatch(terminated, word, flags) == 0)
            return true;
    }
    return false;
}

bool is_one_of(const char *word, const char *alternatives) {
    return wildcards_match(text_of(alternatives), word, 0);
}

bool is_one_of_any_case(const char *word, const char *alternatives) {
    return wildcards_match(text_of(alternatives), word, FNM_CASEFOLD);
}

bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}
