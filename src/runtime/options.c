#include "runtime/options.h"

#include <string.h>

#include "contract/name.h"

enum { MAX_REFERENCE_LENGTH = 512, MAX_OPTIONS_BYTES = 4096 };

int options_read(void *out, size_t size, const void *given) {
    memset(out, 0, size);
    if (!given)
        return SAYSO_OK;
    size_t given_size = *(const size_t *)given;
    if (given_size < sizeof given_size || given_size > MAX_OPTIONS_BYTES)
        return error_invalid("options.size is %zu. Set it to the struct's sizeof.", given_size);
    for (size_t at = size; at < given_size; at++)
        if (((const char *)given)[at])
            return error_invalid("The options set a field that sayso %s does not know. Upgrade "
                                 "the library.",
                                 sayso_version());
    memcpy(out, given, given_size < size ? given_size : size);
    return SAYSO_OK;
}

static bool is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static text trimmed(text piece) {
    while (piece.length > 0 && is_space(piece.bytes[0]))
        piece = (text){piece.bytes + 1, piece.length - 1};
    while (piece.length > 0 && is_space(piece.bytes[piece.length - 1]))
        piece.length--;
    return piece;
}

int reference_parse(model_reference *out, arena *memory, const char *reference) {
    if (name_fits(trimmed(text_of(reference)), MAX_REFERENCE_LENGTH)) {
        size_t slash = strcspn(reference, "/");
        text provider = trimmed((text){reference, slash});
        text model = trimmed(text_of(reference + slash + (reference[slash] == '/')));
        out->provider = arena_format(memory, "%.*s", (int)provider.length, provider.bytes);
        out->model = arena_format(memory, "%.*s", (int)model.length, model.bytes);
        if (provider.length > 0 && model.length > 0)
            return SAYSO_OK;
    }
    return error_invalid("\"%.100s\" is not a model reference. Write PROVIDER/MODEL, in at most %d "
                         "characters; `sayso models` lists them.",
                         reference, MAX_REFERENCE_LENGTH);
}
