/* tool_tokenize TOKENIZER_JSON singles|pairs
 *
 * Reads texts, each a 32-bit length and its bytes. Writes a 32-bit count and the ids for each text,
 * or for each framed pair of texts. Its own measurements go to standard error, as JSON. */
#include <stdio.h>
#include <string.h>

#include "base/stop.h"
#include "tokenizer/tokenizer.h"

static bool encode_next(token_list *tokens, arena *memory, const tokenizer *self, double *spent) {
    uint32_t length;
    if (fread(&length, sizeof length, 1, stdin) != 1)
        return false;
    char *bytes = arena_new(memory, char, length);
    if (fread(bytes, 1, length, stdin) != length)
        return false;
    double start = monotonic_ms();
    tokenizer_encode(tokens, memory, self, (text){bytes, length});
    *spent += monotonic_ms() - start;
    return true;
}

static bool answer_next(const tokenizer *self, bool pairs, double *spent) {
    arena memory = {0};
    token_list tokens = {0}, second = {0};
    bool more = encode_next(&tokens, &memory, self, spent) &&
                (!pairs || encode_next(&second, &memory, self, spent));
    if (more) {
        if (pairs)
            tokens = tokenizer_frame(&memory, self, &tokens, &second);
        uint32_t count = (uint32_t)tokens.count;
        fwrite(&count, sizeof count, 1, stdout);
        fwrite(tokens.items, sizeof *tokens.items, count, stdout);
    }
    arena_free(&memory);
    return more;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: tool_tokenize TOKENIZER_JSON singles|pairs\n", stderr);
        return SAYSO_INVALID;
    }
    arena memory = {0};
    text image;
    tokenizer *self = NULL;
    double start = monotonic_ms();
    int status = tokenizer_compile(&image, &memory, argv[1]);
    double compiled = monotonic_ms();
    if (status == SAYSO_OK)
        status = tokenizer_open(&self, image);
    double opened = monotonic_ms(), encoding = 0;
    if (status == SAYSO_OK) {
        while (answer_next(self, strcmp(argv[2], "pairs") == 0, &encoding))
            continue;
        fprintf(stderr,
                "{\"image_bytes\": %zu, \"compile_ms\": %f, \"open_ms\": %f, \"encode_ms\": %f}\n",
                image.length, compiled - start, opened - compiled, encoding);
    } else {
        fprintf(stderr, "%s\n", sayso_last_error());
    }
    tokenizer_free(self);
    arena_free(&memory);
    return status;
}
