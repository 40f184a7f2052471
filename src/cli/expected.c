#include "expected.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <utf8proc.h>

#include "memory.h"
#include "report.h"

enum { SHOWN_LABELS = 20 };

/* Without letter case, or spaces at the ends. The caller frees it. */
static char *folded(const char *text) {
    while (isspace((unsigned char)*text))
        text++;
    char *plain = allocated(utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)text));
    for (size_t end = strlen(plain); end > 0 && isspace((unsigned char)plain[end - 1]);)
        plain[--end] = '\0';
    return plain;
}

static bool folds_to(const char *text, const char *wanted) {
    if (!text)
        return false;
    char *plain = folded(text);
    bool same = strcmp(plain, wanted) == 0;
    free(plain);
    return same;
}

static bool could_mean(const rubric *asked, size_t option, const char *plain, bool is_string) {
    bool yes = option == OPTION_TRUE;
    if (folds_to(rubric_label(asked, option), plain))
        return true;
    if (asked->type == RUBRIC_BOOLEAN)
        return folds_to(yes ? "yes" : "no", plain) || folds_to(yes ? "1" : "0", plain);
    /* A level may go by its description, but a bare number is always a position. */
    return is_string && folds_to(json_string_value(json_array_get(asked->criteria, option)), plain);
}

static size_t count_meanings(size_t *option, const rubric *asked, const char *text,
                             bool is_string) {
    *option = rubric_option(asked, text);
    if (asked->type != RUBRIC_SCORE && *option < rubric_size(asked))
        return 1;
    char *plain = folded(text);
    size_t meanings = 0;
    for (size_t i = 0; i < rubric_size(asked); i++) {
        if (could_mean(asked, i, plain, is_string)) {
            *option = i;
            meanings++;
        }
    }
    free(plain);
    return meanings;
}

static json_t *fix_for(const rubric *asked) {
    size_t count = rubric_size(asked);
    if (asked->type == RUBRIC_BOOLEAN)
        return json_string("true or false");
    if (asked->type == RUBRIC_SCORE)
        return json_sprintf("the level's position without quotes, from 0 to %zu", count - 1);
    if (count > SHOWN_LABELS)
        return json_sprintf("one of the %zu labels in its criteria", count);
    char *labels = allocated(json_dumps(asked->labels, 0));
    json_t *fix = json_sprintf("one of %s", labels);
    free(labels);
    return fix;
}

int expected_read(size_t *option, const rubric *asked, const json_t *written, const char *place) {
    char *json = allocated(json_dumps(written, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)));
    const char *string = json_string_value(written);
    size_t length = strlen(json);
    if (json_is_real(written) && length > 2 && strcmp(json + length - 2, ".0") == 0)
        json[length - 2] = '\0'; /* as data frames write whole numbers */
    size_t meanings = count_meanings(option, asked, string ? string : json, string != NULL);
    if (meanings != 1) {
        json_t *fix = fix_for(asked);
        report_message("%s: expected.%.100s is %.100s, which %s. Write %s.", place, asked->id, json,
                       meanings ? "could mean several options" : "is not offered",
                       json_string_value(fix));
        json_decref(fix);
    }
    free(json);
    return meanings == 1 ? SAYSO_OK : SAYSO_INVALID;
}
