#include "contract/reference.h"

#include <string.h>

#include "contract/name.h"

enum { MAX_REFERENCE_LENGTH = 512, MAX_PROVIDER_LENGTH = 128 };

int reference_parse(model_reference *out, arena *memory, const char *reference) {
    size_t slash = strcspn(reference, "/");
    text provider = text_trimmed((text){reference, slash});
    text model = text_trimmed(text_of(reference + slash + (reference[slash] == '/')));
    if (!name_fits(text_trimmed(text_of(reference)), MAX_REFERENCE_LENGTH) ||
        provider.length == 0 || model.length == 0)
        return error_invalid("\"%.100s\" is not a model reference. Write PROVIDER/MODEL, in at "
                             "most %d characters; `sayso models` lists them.",
                             reference, MAX_REFERENCE_LENGTH);
    out->provider = text_copy(memory, provider);
    out->model = text_copy(memory, model);
    out->whole = arena_format(memory, "%s/%s", out->provider, out->model);
    return SAYSO_OK;
}

bool reference_is_provider(text id) {
    return name_fits(id, MAX_PROVIDER_LENGTH) && text_trimmed(id).length == id.length &&
           !memchr(id.bytes, '/', id.length) && !memchr(id.bytes, '\0', id.length);
}
