#include "models/checkpoint.h"

#include <stdio.h>

#include "base/files.h"
#include "models/samples.h"
#include "nn/encoder_pack.h"

/* Raised whenever packing would write other bytes, so that older packs are rebuilt. */
enum { PACK_VERSION = 1 };
enum { KEPT_RESULTS = 16384 };

typedef struct {
    const checkpoint *source;
    const engine *shared;
    sayso_precision precision;
    const stop_signal *stop;
    const char *paths[CHECKPOINT_FILES];
    /* Freed once the pack is written. */
    arena memory;
    tokenizer *tokenizer;
    safetensors weights;
    engine *runner;
} packing;

bool checkpoint_is_downloaded(const checkpoint *source) {
    for (size_t i = 0; i < CHECKPOINT_FILES; i++)
        if (!hub_has(&source->snapshot, &source->files[i]))
            return false;
    return true;
}

void checkpoint_suggest_pull(const checkpoint *source) {
    failure *latest = failure_latest();
    snprintf(latest->pull, sizeof latest->pull, "local/%s", source->id);
}

static int with_remedy(int status, const checkpoint *source) {
    if (status == SAYSO_UNAVAILABLE && failure_latest()->reason == REASON_TRANSPORT)
        checkpoint_suggest_pull(source);
    return status;
}

static int pack_records(pack_writer *writer, packing *job) {
    const checkpoint *source = job->source;
    for (size_t i = 0; i < CHECKPOINT_FILES; i++)
        TRY(with_remedy(
            hub_verify(&source->snapshot, &source->files[i], &(hub_watch){.stop = job->stop}),
            source));

    text image;
    TRY(tokenizer_compile(&image, &job->memory, job->paths[FILE_TOKENIZER]));
    TRY(tokenizer_open(&job->tokenizer, image));
    TRY(pack_append(writer, image.bytes, image.length));

    TRY(safetensors_open(&job->weights, job->paths[FILE_WEIGHTS]));
    TRY(engine_new(&job->runner, job->shared->kernels, job->shared->threads));
    TRY(engine_hold(job->runner, job->stop));
    encoder_recipe recipe = {
        .config_path = job->paths[FILE_CONFIG],
        .file = &job->weights,
        .prefix = source->prefix,
        .precision = job->precision,
        .first_only = source->head->first_only,
    };
    recipe.samples = samples_encode(&recipe.sample_count, &job->memory, job->tokenizer,
                                    source->head->reads_pairs);
    size_t width;
    TRY(encoder_pack(&width, writer, job->runner, &recipe));
    const weight_source head = {.memory = &job->memory, .file = &job->weights, .prefix = ""};
    return source->head->pack ? source->head->pack(writer, &head, width) : SAYSO_OK;
}

static int build_pack(pack_writer *writer, void *context) {
    packing *job = context;
    job->weights.descriptor = -1;
    int status = pack_records(writer, job);
    engine_free(job->runner);
    safetensors_close(&job->weights);
    tokenizer_free(job->tokenizer);
    arena_free(&job->memory);
    return status;
}

int network_open(network *out, const checkpoint *source, engine *runner, sayso_precision precision,
                 const stop_signal *stop) {
    *out = (network){.source = source, .runner = runner};
    if (!checkpoint_is_downloaded(source))
        return with_remedy(error_unavailable(REASON_TRANSPORT,
                                             "The files of %s are missing or incomplete.",
                                             source->snapshot.repository),
                           source);

    arena *memory = &out->memory;
    packing job = {.source = source, .shared = runner, .precision = precision, .stop = stop};
    const char *name =
        arena_format(memory, "%s.%s.%s", source->id,
                     precision == SAYSO_PRECISION_FAST ? "fast" : "exact", runner->kernels->name);
    const char *recipe =
        arena_format(memory, "%s %d %d", name, PACK_VERSION, TOKENIZER_IMAGE_VERSION);
    for (size_t i = 0; i < CHECKPOINT_FILES; i++) {
        job.paths[i] = hub_path(memory, &source->snapshot, &source->files[i]);
        recipe = arena_format(memory, "%s %s", recipe, source->files[i].sha256);
    }
    const char *path = arena_format(memory, "%s/packed/%s", files_own_cache(memory), name);
    TRY(pack_open(&out->records, &(pack_source){path, recipe, build_pack, &job}, stop));

    TRY(tokenizer_open(&out->tokenizer, pack_next(&out->records)));
    out->encoder = encoder_unpack(memory, &out->records, job.paths[FILE_WEIGHTS]);
    return memo_new(&out->rubric_results, KEPT_RESULTS,
                    source->head->reads_pairs ? 1 : out->encoder.shape.width);
}

void network_close(network *opened) {
    memo_free(opened->rubric_results);
    tokenizer_free(opened->tokenizer);
    pack_close(&opened->records);
    arena_free(&opened->memory);
    *opened = (network){0};
}

int network_run(const network *self, const token_list *sequences, size_t count,
                encoder_reader *reader, void *context, const stop_signal *stop) {
    return with_remedy(
        encoder_run(&self->encoder, self->runner, sequences, count, reader, context, stop),
        self->source);
}
