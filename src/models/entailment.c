/* logits = classifier(GELU(pooler(first row))) */
#include "models/entailment.h"

static int append_linear(pack_writer *writer, const weight_source *source, const char *name,
                         size_t outputs, size_t inputs) {
    dense layer;
    TRY(weights_read_dense(&layer, source, &name, 1, outputs, inputs));
    text record = linear_exact(source->memory, &layer).record;
    return pack_append(writer, record.bytes, record.length);
}

static int pack_head(pack_writer *writer, const weight_source *source, size_t width) {
    TRY(append_linear(writer, source, "pooler.dense", width, width));
    return append_linear(writer, source, "classifier", 2, width);
}

const head_kind entailment_head = {.reads_pairs = true, .first_only = true, .pack = pack_head};

typedef struct {
    linear pooler, classifier;
    entailment_logits *out;
} reading;

static void read_logits(void *context, const encoder_pass *pass, size_t first) {
    const reading *head = context;
    float *pooled = pass->middle, *logits = pass->context;
    linear_apply(pass->runner, &head->pooler, pooled, pass->hidden, pass->count, ACTIVATION_GELU);
    linear_apply(pass->runner, &head->classifier, logits, pooled, pass->count, ACTIVATION_NONE);
    for (size_t i = 0; i < pass->count; i++, logits += head->classifier.outputs)
        head->out[first + i] = (entailment_logits){logits[0], logits[1]};
}

int entailment_run(entailment_logits *out, const network *model, const token_list *pairs,
                   size_t count, const stop_signal *stop) {
    pack records = model->records;
    reading head = {.out = out};
    head.pooler = linear_view(pack_next(&records));
    head.classifier = linear_view(pack_next(&records));
    return network_run(model, pairs, count, read_logits, &head, stop);
}
