#include "approval/log/redact.h"

#include <string.h>

#include "base/pattern.h"
#include "contract/compact.h"

enum { MOST_SEARCHED = 64 * 1024, STRING_BYTES = 2000, WHOLE_BYTES = 4000, MOST_DEPTH = 8 };

#define MARK "[redacted]"
#define NAME                                                                                       \
    "(?:secret|token|passw(?:or)?d|passphrase|credential|(?:api|access|private|account)[-_]?key|[" \
    "-_](?:key|pass|pwd|auth)\\b)"
#define WORD "(?:\"[^\"]*+\"|'[^']*+'|[^\\s'\";&|]++)"

/* Each alternative matches only the secret: what comes before \K stays. */
static pattern secrets =
    PATTERN("-----BEGIN [A-Z ]*PRIVATE KEY(?s:.*?)(?:-----END [A-Z ]++-----|\\z)"
            "|://[^\\s/:@]*+:\\K[^\\s/]+(?=@)"
            "|hooks\\.slack\\.com/services/\\K[^\\s'\"]++"
            "|(?:authorization|cookie)[\"']?: *+[\"']?\\K[^'\"\\n]++"
            "|\\bbearer ++\\K[\\w.~+/=-]{8,}+"
            "|" NAME "[\\w-]{0,40}+\\\\?[\"']? *+[=:] *+\\\\?\\K" WORD "|(?:--[\\w-]{0,40}" NAME
            "s?|_" NAME "|\\b(?:password|identified by)(?= ++')) ++\\K(?!-)" WORD
            "|[?&](?:key|sig|signature|code)=\\K" WORD
            "|\\s(?:-u|--user)[ =]?[\"']?[^\\s:'\"]++:\\K[^\\s'\"]++"
            "|\\b(?:mysql\\w*+|mariadb|mongo\\w*+|sshpass|login)\\b[^\\n;|&]{0,200}? -p ?\\K" WORD
            "|\\bredis-cli\\b[^\\n;|&]{0,200}? -a \\K" WORD
            "|\\b(?-i:(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|pypi-|AIza|A["
            "KS]IA|ya29\\.|eyJ)"
            "[\\w.-]{16,}+)");

static pattern secret_key = PATTERN(NAME "|authorization|cookie");

static bool holds_file(const char *key) {
    static const char *const keys[] = {"content", "contents",   "old_string", "new_string",
                                       "edits",   "new_source", "oldText",    "newText"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

static json_t *only_size(text whole) {
    return json_sprintf("[%zu bytes left out]", whole.length);
}

static size_t character_start(text whole, size_t at) {
    while ((whole.bytes[at] & 0xC0) == 0x80)
        at--;
    return at;
}

/* Both ends stay, since a command's last words matter as much as its first. */
static json_t *clipped(arena *memory, text whole, size_t most) {
    if (whole.length <= most)
        return json_stringn(whole.bytes, whole.length);
    size_t head = character_start(whole, most / 2),
           tail = character_start(whole, whole.length - most / 2);
    text joined = text_join(memory, (text){whole.bytes, head},
                            arena_format(memory, "[%zu bytes left out]", tail - head),
                            (text){whole.bytes + tail, whole.length - tail});
    return json_stringn(joined.bytes, joined.length);
}

static json_t *redact_at(arena *memory, json_t *value, int depth) {
    if (json_is_string(value)) {
        text whole = compact_entry(memory, value);
        return whole.length > MOST_SEARCHED
                   ? only_size(whole)
                   : clipped(memory, pattern_replace(memory, &secrets, whole, MARK), STRING_BYTES);
    }
    if (!json_is_object(value) && !json_is_array(value))
        return json_incref(value);
    if (depth == MOST_DEPTH)
        return only_size(compact_json(memory, value));
    json_t *copy = json_is_array(value) ? json_array() : json_object(), *member;
    const char *key, *before = "";
    size_t index;
    json_array_foreach(value, index, member) {
        /* In a list of words, a secret follows its flag. */
        bool is_secret = before && before[0] == '-' && !strchr(before, '=') &&
                         pattern_matches(&secret_key, text_of(before));
        json_array_append_new(copy,
                              is_secret ? json_string(MARK) : redact_at(memory, member, depth + 1));
        before = json_string_value(member);
    }
    json_object_foreach(value, key, member) {
        json_object_set_new(copy, key,
                            holds_file(key) ? only_size(compact_entry(memory, member))
                            : pattern_matches(&secret_key, text_of(key))
                                ? json_string(MARK)
                                : redact_at(memory, member, depth + 1));
    }
    return copy;
}

json_t *redact(arena *memory, json_t *value) {
    json_t *kept = redact_at(memory, value, 0);
    text whole = compact_json(memory, kept);
    if (whole.length <= WHOLE_BYTES)
        return kept;
    json_decref(kept);
    return clipped(memory, whole, WHOLE_BYTES);
}
