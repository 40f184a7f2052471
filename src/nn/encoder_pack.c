#include "nn/encoder_pack.h"

#include <math.h>
#include <string.h>

#include "nn/config.h"
#include "nn/quantize.h"

enum { DISTANCES = 2 * MAX_LENGTH, QKV = 0, MERGE, EXPAND, CONTRACT, LINEARS };

typedef struct {
    pack_writer *writer;
    engine *runner;
    const encoder_recipe *recipe;
    const backbone *architecture;
    encoder model;
    weight_source source;
    const float *distances; /* or NULL */
    encoder_pass samples;   /* as they stand before the next layer */
} packer;

static int append_norm(packer *job, const layer_norm *norm) {
    return pack_append(job->writer, norm->weight, 2 * job->model.shape.width * sizeof(float));
}

static layer_norm next_norm(pack *records, const encoder_shape *shape) {
    const float *values = (const float *)pack_next(records).bytes;
    return (layer_norm){values, values + shape->width, (float)shape->epsilon};
}

static const void *next_optional(pack *records) {
    text record = pack_next(records);
    return record.length ? record.bytes : NULL;
}

static int hash_token_vectors(packer *job) {
    encoder *model = &job->model;
    const size_t width = model->shape.width, vocabulary = model->shape.vocabulary, block = 64;
    arena *memory = job->source.memory;
    const char *name =
        arena_format(memory, "%sembeddings.word_embeddings.weight", job->source.prefix);
    TRY(safetensors_find(&model->token_vectors, job->source.file, name, vocabulary, width));
    uint32_t *hashes = arena_new(memory, uint32_t, vocabulary);
    float *vectors = arena_alloc(memory, block * width, sizeof(float));
    for (size_t first = 0; first < vocabulary; first += block) {
        size_t count = smaller(vocabulary - first, block);
        TRY(stop_check(job->runner->stop));
        if (!tensor_read_rows(vectors, job->source.file->descriptor, &model->token_vectors, first,
                              count))
            return error_unavailable(REASON_TRANSPORT, "Cannot read %s.", model->weights_path);
        for (size_t i = 0; i < count; i++)
            hashes[first + i] = encoder_token_hash(vectors + i * width, width);
    }
    model->token_hashes = hashes;
    return SAYSO_OK;
}

static int pack_embeddings(packer *job) {
    encoder *model = &job->model;
    const encoder_shape *shape = &model->shape;
    TRY(hash_token_vectors(job));
    TRY(weights_read_norm(&model->after_embedding, &job->source, "embeddings.LayerNorm",
                          shape->width));
    size_t position_bytes = 0;
    if (job->architecture->read_positions) {
        position_bytes = shape->max_length * shape->width * sizeof(float);
        float *vectors = arena_alloc(job->source.memory, 1, position_bytes);
        TRY(job->architecture->read_positions(vectors, &job->source, shape->max_length,
                                              shape->width));
        model->position_vectors = vectors;
    }
    if (job->architecture->read_distances) {
        float *vectors = arena_alloc(job->source.memory, DISTANCES * shape->width, sizeof(float));
        TRY(job->architecture->read_distances(vectors, &job->source, shape->width));
        job->distances = vectors;
    }
    TRY(pack_append(job->writer, shape, sizeof *shape));
    TRY(pack_append(job->writer, &model->token_vectors, sizeof model->token_vectors));
    TRY(pack_append(job->writer, model->token_hashes, shape->vocabulary * sizeof(uint32_t)));
    TRY(pack_append(job->writer, model->position_vectors, position_bytes));
    return append_norm(job, &model->after_embedding);
}

static int read_linears(dense layers[LINEARS], const packer *job, const weight_source *source) {
    static const char *const names[LINEARS] = {
        [MERGE] = "attention.output.dense",
        [EXPAND] = "intermediate.dense",
        [CONTRACT] = "output.dense",
    };
    const size_t width = job->model.shape.width, inner = job->model.shape.inner_width;
    TRY(weights_read_dense(&layers[QKV], source, job->architecture->projections, 3, width, width));
    TRY(weights_read_dense(&layers[MERGE], source, &names[MERGE], 1, width, width));
    TRY(weights_read_dense(&layers[EXPAND], source, &names[EXPAND], 1, inner, width));
    TRY(weights_read_dense(&layers[CONTRACT], source, &names[CONTRACT], 1, width, inner));

    /* Queries carry the scores' divisor, and the change to base 2. */
    const size_t head_width = width / job->model.shape.heads;
    const float factor =
        (float)(M_LOG2E / sqrt(job->architecture->score_terms * (double)head_width));
    for (size_t i = 0; i < width * width; i++)
        layers[QKV].weights[i] *= factor;
    for (size_t i = 0; i < width; i++)
        layers[QKV].bias[i] *= factor;
    return SAYSO_OK;
}

/* Distances do not depend on the input, so their queries and keys are computed here, once. */
static void project_distances(encoder_layer *layer, arena *memory, const packer *job) {
    const encoder_shape *shape = &job->model.shape;
    const size_t width = shape->width, head_width = width / shape->heads, stride = 3 * width;
    float *queries = arena_alloc(memory, DISTANCES * stride, sizeof(float));
    linear_apply(job->runner, &layer->qkv, queries, job->distances, DISTANCES, ACTIVATION_NONE);
    /* Keys go by key minus query, which is the other way round. The first row is never read. */
    float *keys = queries + 2 * width;
    for (size_t row = 0; row < DISTANCES; row++)
        memcpy(keys + row * stride, queries + (DISTANCES - row) % DISTANCES * stride + width,
               width * sizeof(float));

    const size_t tables = 2 * shape->heads, words = distance_table_words(shape);
    word *strips = arena_alloc(memory, tables * words, sizeof(word));
    float *scales = arena_new(memory, float, tables);
    for (size_t table = 0; table < tables; table++)
        scales[table] = job->runner->kernels->to_strips(
            strips + table * words, (number_kind)shape->attention_kind,
            (table % 2 ? queries : keys) + table / 2 * head_width, stride, DISTANCES, head_width);
    layer->distance_tables = strips;
    layer->distance_scales = scales;
}

/* Runs the samples through the exact layer, and fits each i8 layer to the inputs that it saw. */
static void quantize_layer(encoder_layer *layer, arena *memory, packer *job,
                           const dense layers[LINEARS], bool first_only) {
    const encoder_pass *pass = &job->samples;
    engine *runner = job->runner;
    const size_t rows = pass->starts[pass->count];
    linear qkv = linear_quantized(memory, runner, &layers[QKV], pass->hidden, rows);
    /* The rest of such a layer runs on one row a sequence, where f32 costs little. */
    if (!first_only) {
        encoder_apply_layer(pass, layer, false);
        layer->merge = linear_quantized(memory, runner, &layers[MERGE], pass->context, rows);
        layer->expand = linear_quantized(memory, runner, &layers[EXPAND], pass->middle, rows);
        layer->contract = linear_quantized(memory, runner, &layers[CONTRACT], pass->inner, rows);
    }
    layer->qkv = qkv;
}

static int append_layer(packer *job, const encoder_layer *layer) {
    const encoder_shape *shape = &job->model.shape;
    const linear *linears[] = {&layer->qkv, &layer->merge, &layer->expand, &layer->contract};
    for (size_t i = 0; i < LINEARS; i++)
        TRY(pack_append(job->writer, linears[i]->record.bytes, linears[i]->record.length));
    TRY(append_norm(job, &layer->after_attention));
    TRY(append_norm(job, &layer->after_feed_forward));
    const size_t tables = layer->distance_tables ? 2 * shape->heads : 0;
    TRY(pack_append(job->writer, layer->distance_tables,
                    tables * distance_table_words(shape) * sizeof(word)));
    return pack_append(job->writer, layer->distance_scales, tables * sizeof(float));
}

static encoder_layer next_layer(pack *records, const encoder_shape *shape) {
    encoder_layer layer;
    layer.qkv = linear_view(pack_next(records));
    layer.merge = linear_view(pack_next(records));
    layer.expand = linear_view(pack_next(records));
    layer.contract = linear_view(pack_next(records));
    layer.after_attention = next_norm(records, shape);
    layer.after_feed_forward = next_norm(records, shape);
    layer.distance_tables = next_optional(records);
    layer.distance_scales = next_optional(records);
    return layer;
}

static int pack_layer(arena *memory, packer *job, size_t index) {
    const encoder_shape *shape = &job->model.shape;
    weight_source source = job->source;
    source.memory = memory;
    source.prefix = arena_format(memory, "%sencoder.layer.%zu.", source.prefix, index);

    dense layers[LINEARS];
    TRY(read_linears(layers, job, &source));
    encoder_layer layer = {
        .qkv = linear_exact(memory, &layers[QKV]),
        .merge = linear_exact(memory, &layers[MERGE]),
        .expand = linear_exact(memory, &layers[EXPAND]),
        .contract = linear_exact(memory, &layers[CONTRACT]),
    };
    TRY(weights_read_norm(&layer.after_attention, &source, "attention.output.LayerNorm",
                          shape->width));
    TRY(weights_read_norm(&layer.after_feed_forward, &source, "output.LayerNorm", shape->width));
    if (job->distances)
        project_distances(&layer, memory, job);
    if (job->recipe->precision == SAYSO_PRECISION_FAST)
        quantize_layer(&layer, memory, job, layers,
                       shape->first_only && index + 1 == shape->layers);
    TRY(stop_check(job->runner->stop));
    return append_layer(job, &layer);
}

static int pack_all(packer *job) {
    const encoder_recipe *recipe = job->recipe;
    const bool fast = recipe->precision == SAYSO_PRECISION_FAST;
    encoder_shape *shape = &job->model.shape;
    TRY(config_read(shape, &job->architecture, recipe->config_path));
    shape->attention_kind = fast ? job->runner->kernels->fast_attention : NUMBERS_F32;
    shape->first_only = recipe->first_only;
    job->source.epsilon = (float)shape->epsilon;
    TRY(pack_embeddings(job));
    if (fast) {
        job->samples = encoder_begin(job->source.memory, &job->model, job->runner, recipe->samples,
                                     recipe->sample_count);
        TRY(encoder_embed(&job->samples));
    }
    for (size_t index = 0; index < shape->layers; index++) {
        arena memory = {0};
        int status = pack_layer(&memory, job, index);
        arena_free(&memory);
        TRY(status);
    }
    return SAYSO_OK;
}

int encoder_pack(size_t *width, pack_writer *writer, engine *runner, const encoder_recipe *recipe) {
    arena memory = {0};
    packer job = {
        .writer = writer,
        .runner = runner,
        .recipe = recipe,
        .model.weights_path = recipe->file->path,
        .source = {&memory, recipe->file, recipe->prefix, runner->kernels, 0},
    };
    int status = pack_all(&job);
    *width = job.model.shape.width;
    arena_free(&memory);
    return status;
}

encoder encoder_unpack(arena *memory, pack *records, const char *weights_path) {
    encoder model = {.weights_path = weights_path};
    model.shape = *(const encoder_shape *)pack_next(records).bytes;
    model.token_vectors = *(const tensor_place *)pack_next(records).bytes;
    model.token_hashes = next_optional(records);
    model.position_vectors = next_optional(records);
    model.after_embedding = next_norm(records, &model.shape);
    model.layers = arena_new(memory, encoder_layer, model.shape.layers);
    for (size_t index = 0; index < model.shape.layers; index++)
        model.layers[index] = next_layer(records, &model.shape);
    return model;
}
