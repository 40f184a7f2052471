#include "contract/document.h"

#include <string.h>

#include "contract/bounds.h"
#include "contract/compact.h"

enum {
    AS_JAVASCRIPT = JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL,
    ENCODING_SAMPLE_BYTES = 4,
};

static const char *const syntax_fixes[] = {
    [json_error_invalid_utf8] = "Save the request as UTF-8.",
    [json_error_premature_end_of_input] = "It ends too soon: close every string and bracket.",
    [json_error_end_of_input_expected] =
        "Send one request, or one a line (ending in LF or CRLF) to `sayso decide --lines`.",
    [json_error_null_byte_in_key] = "Take U+0000 out of the key; only values may hold it.",
    [json_error_duplicate_key] = "Rename or remove one of the two keys.",
    [json_error_numeric_overflow] = "Write a number that large as a string.",
};

int document_cause_length(const json_error_t *error) {
    const char *quotation = strstr(error->text, " near ");
    return (int)(quotation ? (size_t)(quotation - error->text) : strlen(error->text));
}

static int syntax_error(const json_error_t *error) {
    size_t code = json_error_code(error);
    const char *fix = code < COUNT_OF(syntax_fixes) ? syntax_fixes[code] : NULL;
    return error_invalid("The request is not valid JSON at line %d, column %d: %.*s. %s",
                         error->line, error->column, document_cause_length(error), error->text,
                         fix ? fix
                             : "JSON takes straight double quotes and whole escapes, and has no "
                               "comments, trailing commas, NaN, Infinity or Markdown fences.");
}

static int size_error(const char *excess) {
    return error_unavailable(REASON_UNSUPPORTED_INPUT,
                             "The request %s. Send less evidence, or split it into several "
                             "requests; nothing is cut to fit.",
                             excess);
}

typedef struct {
    text rest;
    bool ran_dry;
} feed;

static size_t feed_parser(void *buffer, size_t capacity, void *context) {
    feed *source = context;
    size_t count = source->rest.length < capacity ? source->rest.length : capacity;
    memcpy(buffer, source->rest.bytes, count);
    source->rest = (text){source->rest.bytes + count, source->rest.length - count};
    source->ran_dry = count == 0;
    return count;
}

int document_parse(json_t **out, text *compact, arena *memory, text request) {
    *out = NULL;
    if (request.length > SAYSO_MAX_REQUEST_BYTES)
        return size_error("is over 16 MiB of text, and the limit as compact JSON is 1 MiB");
    request = text_without_byte_order_mark(request);
    if (request.length == 0)
        return error_invalid("The request is empty. Send JSON such as " REQUEST_EXAMPLE ".");
    if (request.length >= ENCODING_SAMPLE_BYTES && memchr(request.bytes, 0, ENCODING_SAMPLE_BYTES))
        return error_invalid("The request looks like UTF-16, UTF-32 or binary data. Save it as "
                             "UTF-8 (in PowerShell: Out-File -Encoding utf8).");

    /* The parser sees only what is within the limits: that bounds its memory, and text that is
     * not JSON at all still gets a syntax error. */
    bounds scanned = bounds_scan(request);
    feed source = {.rest = {request.bytes, scanned.within}};
    json_error_t error;
    *out = json_load_callback(feed_parser, &source, AS_JAVASCRIPT | JSON_REJECT_DUPLICATES, &error);
    if (scanned.excess && source.ran_dry)
        return size_error(scanned.excess);
    if (!*out)
        return syntax_error(&error);

    *compact = compact_json(memory, *out);
    const char *excess = bounds_excess(*compact);
    return excess ? size_error(excess) : SAYSO_OK;
}
