#include "nn/encoder.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/files.h"

/* Bounds the working memory, and keeps it in the cache. */
enum { PASS_ROWS = 640 };

static size_t row_count(const encoder_pass *pass) {
    return pass->starts[pass->count];
}

uint32_t encoder_token_hash(const float *vector, size_t width) {
    return (uint32_t)XXH3_64bits(vector, width * sizeof *vector);
}

typedef struct {
    const encoder_pass *pass;
    int descriptor;
    atomic_bool damaged;
} embedding;

static void embed_row(void *context, size_t row, size_t thread) {
    (void)thread;
    embedding *job = context;
    const encoder_pass *pass = job->pass;
    const encoder *model = pass->model;
    size_t sequence = 0;
    while (pass->starts[sequence + 1] <= row)
        sequence++;
    const size_t width = model->shape.width, position = row - pass->starts[sequence];
    const size_t token = (size_t)pass->sequences[sequence].items[position];
    float *vector = pass->hidden + row * width;
    if (token >= model->shape.vocabulary ||
        !tensor_read_rows(vector, job->descriptor, &model->token_vectors, token, 1) ||
        encoder_token_hash(vector, width) != model->token_hashes[token])
        job->damaged = true;
    pass->runner->kernels->add_and_normalize(
        vector, model->position_vectors ? model->position_vectors + position * width : NULL,
        &model->after_embedding, width);
}

int encoder_embed(const encoder_pass *pass) {
    const char *path = pass->model->weights_path;
    embedding job = {pass, open(path, O_RDONLY | O_CLOEXEC), false};
    if (job.descriptor < 0)
        return files_error("read", path);
    engine_each_row(pass->runner, row_count(pass), embed_row, &job);
    close(job.descriptor);
    return job.damaged ? error_unavailable(REASON_TRANSPORT, "%s is damaged.", path) : SAYSO_OK;
}

typedef struct {
    const encoder_pass *pass;
    const encoder_layer *layer;
    bool first_only;
} attention;

static distance_table table_at(const attention *job, size_t index) {
    if (!job->layer->distance_tables)
        return (distance_table){0};
    size_t words = distance_table_words(&job->pass->model->shape);
    return (distance_table){job->layer->distance_tables + index * words,
                            job->layer->distance_scales[index]};
}

/* Tasks go head by head, so that a head's distance tables are fetched once. */
static void attend_head(void *context, size_t index, size_t thread) {
    const attention *job = context;
    const encoder_pass *pass = job->pass;
    const encoder_shape *shape = &pass->model->shape;
    const size_t head = index / pass->count, sequence = index % pass->count;
    const size_t width = shape->width, head_width = width / shape->heads;
    const size_t start = pass->starts[sequence], length = pass->sequences[sequence].count;
    const float *queries = pass->qkv + start * 3 * width + head * head_width;
    const attention_head task = {
        .kind = (number_kind)shape->attention_kind,
        .queries = queries,
        .keys = queries + width,
        .values = queries + 2 * width,
        .stride = 3 * width,
        .width = head_width,
        .length = length,
        .wanted = job->first_only ? 1 : length,
        .position_keys = table_at(job, 2 * head),
        .position_queries = table_at(job, 2 * head + 1),
        .out = pass->context + (job->first_only ? sequence : start) * width + head * head_width,
        .out_stride = width,
    };
    pass->runner->kernels->attend(&task, engine_scratch(pass->runner, thread));
}

typedef struct {
    const encoder_pass *pass;
    float *rows;
    const float *residual;
    const layer_norm *norm;
} normalization;

static void normalize_row(void *context, size_t row, size_t thread) {
    (void)thread;
    const normalization *job = context;
    const size_t width = job->pass->model->shape.width;
    job->pass->runner->kernels->add_and_normalize(job->rows + row * width,
                                                  job->residual + row * width, job->norm, width);
}

static void keep_first_rows(const encoder_pass *pass) {
    const size_t width = pass->model->shape.width;
    for (size_t sequence = 0; sequence < pass->count; sequence++)
        memmove(pass->hidden + sequence * width, pass->hidden + pass->starts[sequence] * width,
                width * sizeof(float));
}

void encoder_apply_layer(const encoder_pass *pass, const encoder_layer *layer, bool first_only) {
    engine *runner = pass->runner;
    size_t rows = row_count(pass);

    linear_apply(runner, &layer->qkv, pass->qkv, pass->hidden, rows, ACTIVATION_NONE);
    engine_run(runner, pass->model->shape.heads * pass->count, attend_head,
               &(attention){pass, layer, first_only});
    if (first_only) {
        keep_first_rows(pass);
        rows = pass->count;
    }
    linear_apply(runner, &layer->merge, pass->middle, pass->context, rows, ACTIVATION_NONE);
    engine_each_row(runner, rows, normalize_row,
                    &(normalization){pass, pass->middle, pass->hidden, &layer->after_attention});

    linear_apply(runner, &layer->expand, pass->inner, pass->middle, rows, ACTIVATION_GELU);
    linear_apply(runner, &layer->contract, pass->hidden, pass->inner, rows, ACTIVATION_NONE);
    engine_each_row(runner, rows, normalize_row,
                    &(normalization){pass, pass->hidden, pass->middle, &layer->after_feed_forward});
}

encoder_pass encoder_begin(arena *memory, const encoder *model, engine *runner,
                           const token_list *sequences, size_t count) {
    size_t *starts = arena_new(memory, size_t, count + 1);
    for (size_t sequence = 0; sequence < count; sequence++)
        starts[sequence + 1] = starts[sequence] + sequences[sequence].count;
    const size_t rows = starts[count], values = rows * model->shape.width;
    return (encoder_pass){
        .runner = runner,
        .model = model,
        .sequences = sequences,
        .count = count,
        .starts = starts,
        .hidden = engine_buffer(runner, BUFFER_HIDDEN, values),
        .qkv = engine_buffer(runner, BUFFER_QKV, 3 * values),
        .context = engine_buffer(runner, BUFFER_CONTEXT, values),
        .middle = engine_buffer(runner, BUFFER_MIDDLE, values),
        .inner = engine_buffer(runner, BUFFER_INNER, rows * model->shape.inner_width),
    };
}

/* How many sequences go into the next pass. Passes are made about equal, since a last small one
 * would fetch all the weights for a few rows. */
static size_t next_pass_size(const token_list *sequences, size_t count) {
    size_t total = 0, taken = 0, rows = 0;
    for (size_t i = 0; i < count && total < (size_t)8 * PASS_ROWS; i++)
        total += sequences[i].count;
    while (taken < count && rows < total / divide_up(total, PASS_ROWS))
        rows += sequences[taken++].count;
    return taken;
}

int encoder_run(const encoder *model, engine *runner, const token_list *sequences, size_t count,
                encoder_reader *reader, void *context, const stop_signal *stop) {
    const encoder_shape *shape = &model->shape;
    for (size_t i = 0; i < count; i++)
        if (sequences[i].count == 0 || sequences[i].count > shape->max_length)
            return error_failed("A sequence of %zu tokens reached a model that takes 1 to %zu.",
                                sequences[i].count, (size_t)shape->max_length);
    for (size_t first = 0, taken; first < count; first += taken) {
        taken = next_pass_size(sequences + first, count - first);
        TRY(engine_hold(runner, stop));
        arena memory = {0};
        encoder_pass pass = encoder_begin(&memory, model, runner, sequences + first, taken);
        int status = encoder_embed(&pass);
        if (status == SAYSO_OK) {
            for (size_t i = 0; i < shape->layers; i++)
                encoder_apply_layer(&pass, &model->layers[i],
                                    shape->first_only && i + 1 == shape->layers);
            reader(context, &pass, first);
        }
        arena_free(&memory);
        TRY(engine_release(runner));
        TRY(status);
    }
    return SAYSO_OK;
}
