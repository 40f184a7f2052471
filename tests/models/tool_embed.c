/* tool_embed english|multilingual fast|exact: a JSON array of texts in, their f32 vectors out. */
#include <stdio.h>
#include <string.h>

#include "base/cpus.h"
#include "models/auto/auto.h"
#include "models/embedding.h"

static int embed(shelf *networks, arena *memory, const checkpoint *source, json_t *strings) {
    const size_t count = json_array_size(strings);
    text *texts = arena_new(memory, text, count);
    for (size_t i = 0; i < count; i++)
        texts[i] = text_of(json_string_value(json_array_get(strings, i)));
    const network *model;
    float *vectors;
    size_t tokens = 0;
    TRY(shelf_get(&model, networks, source, NULL));
    TRY(embedding_of(&vectors, &tokens, memory, model, texts, count, NULL));
    fwrite(vectors, model->encoder.shape.width * sizeof(float), count, stdout);
    return SAYSO_OK;
}

int main(int count, char **arguments) {
    if (count != 3)
        return SAYSO_INVALID;
    const bool english = strcmp(arguments[1], "english") == 0;
    const bool fast = strcmp(arguments[2], "fast") == 0;
    shelf *networks = NULL;
    arena memory = {0};
    json_t *strings = json_loadf(stdin, 0, NULL);
    int status =
        shelf_new(&networks, fast ? SAYSO_PRECISION_FAST : SAYSO_PRECISION_EXACT, cpus_usable());
    if (status == SAYSO_OK)
        status = embed(networks, &memory,
                       catalog_model(0)->checkpoints[english ? AUTO_ENGLISH : AUTO_MULTILINGUAL],
                       strings);
    fputs(sayso_last_error(), stderr);
    json_decref(strings);
    arena_free(&memory);
    shelf_free(networks);
    return status;
}
