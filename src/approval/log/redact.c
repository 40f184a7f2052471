#include "approval/log/redact.h"

#include <string.h>

#include "approval/members.h"
#include "base/pattern.h"

enum { MOST_SEARCHED = 64 * 1024, STRING_BYTES = 2000, WHOLE_BYTES = 4000, MOST_DEPTH = 8 };

#define MARK "[redacted]"
#define NAME                                                                                       \
    "(?:secret|token|passw(?:or)?d|passphrase|credential|(?:api|access|private|account)[-_]?key"   \
    "|[-_](?:key|pass|pwd|auth)\\b|\\bpass\\b)"
#define WORD "(?:\"[^\"]*+\"|'[^']*+'|\\\\ |[^\\s'\";&|])(?:'[^'\\s]*+'|\\\\ |[^\\s'\";&|])*+"

/* Each alternative matches only the secret: what comes before \K stays. */
static pattern secrets =
    PATTERN("-----BEGIN [A-Z ]*PRIVATE KEY(?s:.*?)(?:-----END [A-Z ]++-----|\\z)"
            "|://[^\\s/:@]*+:\\K[^\\s/]+(?=@)"
            "|https?://\\K[^\\s/:@]{16,}+(?=@)"
            "|\\b(?:echo|printf)\\b(?: -n| '?%s'?)? \\K" WORD
            "(?= *+\\| *+(?:sudo -S|[^\\n;|&]{0,200}?(?:--password-stdin|--with-token|secret set)))"
            "|\\bsecret set\\b[^\\n;|&]{0,200}? (?:--body|-b)[ =]\\K" WORD "|\\b_authToken \\K" WORD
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

/* A patch's headers stay, since they name the files. */
static pattern patch_lines = PATTERN("(?m)^(?!\\*\\*\\* ).*+\\n?");

static bool holds_file(const char *key) {
    static pattern keys = PATTERN("\\A(?:contents?|edits|(?:old|new)_?(?:string|text|source)?)\\z");
    return pattern_matches(&keys, text_of(key));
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

static json_t *redact_text(arena *memory, text whole) {
    if (whole.length > MOST_SEARCHED)
        return only_size(whole);
    if (strncmp(text_trimmed(whole).bytes, "*** Begin Patch", strlen("*** Begin Patch")) == 0)
        whole = pattern_replace(memory, &patch_lines, whole, "");
    text kept = pattern_replace(memory, &secrets, whole, MARK);
    bool gave_up = kept.bytes == whole.bytes;
    return gave_up ? only_size(whole) : clipped(memory, kept, STRING_BYTES);
}

/* Such as {"name": "DB_PASSWORD", "value": ...}. */
static bool is_secret_member(const json_t *object, const char *key) {
    const char *name = strcmp(key, "value") == 0 ? member_string(object, "name") : NULL;
    return pattern_matches(&secret_key, text_of(name ? name : key));
}

/* What marks a secret may stand in the words before it, so they are searched as one line. */
static json_t *joined_words(arena *memory, json_t *list) {
    text_builder line = {.memory = memory};
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!json_is_string(json_array_get(list, i)))
            return NULL;
        text_append(&line, text_of(i > 0 ? " " : ""));
        text_append(&line, compact_entry(memory, json_array_get(list, i)));
    }
    text whole = text_built(&line);
    return whole.length > MOST_SEARCHED || pattern_matches(&secrets, whole)
               ? redact_text(memory, whole)
               : NULL;
}

static json_t *redact_at(arena *memory, json_t *value, int depth) {
    if (json_is_string(value))
        return redact_text(memory, compact_entry(memory, value));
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
        json_object_set_new(copy, pattern_replace(memory, &secrets, text_of(key), MARK).bytes,
                            holds_file(key) ? only_size(compact_entry(memory, member))
                            : is_secret_member(value, key) ? json_string(MARK)
                                                           : redact_at(memory, member, depth + 1));
    }
    json_t *line = joined_words(memory, copy);
    if (!line)
        return copy;
    json_decref(copy);
    return line;
}

json_t *redact(arena *memory, json_t *value) {
    json_t *kept = redact_at(memory, value, 0);
    text whole = compact_json(memory, kept);
    if (whole.length <= WHOLE_BYTES)
        return kept;
    json_decref(kept);
    return clipped(memory, whole, WHOLE_BYTES);
}
