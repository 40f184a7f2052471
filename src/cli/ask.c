/* sayso ask */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "input.h"
#include "questions.h"
#include "report.h"
#include "view.h"

static bool is_one_word(const argument *typed) {
    return !strchr(typed->value, ' ');
}

/* Whether a bare word after this argument could be the rest of its value, left unquoted. */
static bool may_run_on(const argument *typed) {
    static const bool takes_prose[FLAG_COUNT] = {
        [FLAG_BOOLEAN] = true, [FLAG_INSTRUCTIONS] = true, [FLAG_DESCRIBE] = true,
        [FLAG_TRUE] = true,    [FLAG_FALSE] = true,
    };
    return (takes_prose[typed->flag] || typed->continues) && is_one_word(typed);
}

/* The operands, which may be several unquoted words so long as they cannot be anything else. */
static int find_words(arguments *out, const arguments *given) {
    *out = (arguments){0};
    for (size_t i = 0; i < given->count; i++) {
        argument *typed = &given->items[i];
        if (typed->flag != FLAG_NONE)
            continue;
        if (i > 0 && typed[-1].flag != FLAG_NONE &&
            (out->count > 0 || (may_run_on(&typed[-1]) && is_one_word(typed))))
            return fail(SAYSO_INVALID,
                        "Is \"%s\" part of TEXT, or of --%s? Put TEXT first, and put quotes around "
                        "any value that has spaces.",
                        typed->value, flag_specs[typed[-1].flag].name);
        if (out->count++ == 0)
            out->items = typed;
    }
    return SAYSO_OK;
}

static int join_words(input *evidence, const arguments *words) {
    FILE *stream = open_memstream(&evidence->bytes, &evidence->length);
    if (!stream)
        return fail(SAYSO_FAILED, "Out of memory.");
    for (size_t i = 0; i < words->count; i++)
        fprintf(stream, "%s%s", i ? " " : "", words->items[i].value);
    return fclose(stream) == 0 ? SAYSO_OK : fail(SAYSO_FAILED, "Out of memory.");
}

static int read_evidence(input *evidence, const arguments *words) {
    if (words->count > 1 || (words->count == 1 && strcmp(words->items->value, "-") != 0))
        return join_words(evidence, words);
    TRY(input_open(evidence, NULL));
    return input_read_all(evidence);
}

/* A byte order mark and the closing line end come from the editor or `echo`, not the writer. */
static int set_state(json_t *request, const char *bytes, size_t length) {
    static const char mark[] = "\uFEFF";
    if (length >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0) {
        bytes += strlen(mark);
        length -= strlen(mark);
    }
    while (length > 0 && (bytes[length - 1] == '\n' || bytes[length - 1] == '\r'))
        length--;
    if (length == 0)
        return fail(SAYSO_INVALID, "There is no text to judge. Give TEXT, or pipe it in.");
    if (json_object_set_new(request, "state", json_stringn(bytes, length)) != 0)
        return fail(SAYSO_INVALID, "The text is not UTF-8. If it is UTF-16, as PowerShell writes, "
                                   "or in a legacy encoding, convert it with iconv.");
    return SAYSO_OK;
}

/* Writes the request over the evidence that it was made from. */
static int write_request(input *evidence, json_t *request) {
    if (evidence->length == INPUT_CAPACITY)
        return SAYSO_OK; /* the library refuses it by its size, unread */
    TRY(set_state(request, evidence->bytes, evidence->length));
    char *room = realloc(evidence->bytes, INPUT_CAPACITY);
    if (!room)
        return fail(SAYSO_FAILED, "Out of memory.");
    size_t needed = json_dumpb(request, room, INPUT_CAPACITY, JSON_COMPACT);
    evidence->bytes = room;
    evidence->length = needed < INPUT_CAPACITY ? needed : INPUT_CAPACITY;
    return SAYSO_OK;
}

static int answer(session *current, const input *request) {
    sayso_outcome *outcome;
    int status = session_decide(&outcome, current, request->bytes, request->length);
    view_outcome(status, outcome, current->wants_json);
    sayso_outcome_free(outcome);
    /* The model's guidance names the request's keys, which this command writes from flags. */
    if (status == SAYSO_UNAVAILABLE && strstr(sayso_last_error(), "needs both sides of a boolean"))
        report_message("To describe a boolean's two sides, add --true TEXT --false TEXT.");
    return status;
}

int run_ask(session *current, const arguments *given) {
    json_t *questions = json_object();
    json_t *request = json_pack("{sn so}", "state", "questions", questions);
    input text = {0};
    arguments words;
    int status = find_words(&words, given);
    if (status == SAYSO_OK)
        status = questions_from_flags(questions, given);
    if (status == SAYSO_OK)
        status = read_evidence(&text, &words);
    if (status == SAYSO_OK)
        status = write_request(&text, request);
    if (status == SAYSO_OK)
        status = answer(current, &text);
    input_close(&text);
    json_decref(request);
    return status;
}
