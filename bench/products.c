/* One thread's matrix products beside oneDNN's inner product, on the shapes of a DeBERTa layer.
 * Weights come from memory as in a real pass: twelve layers take turns. Ours includes rotating and
 * quantizing the input; oneDNN is given it ready, and its set-up time is left out.
 * Set SAYSO_KERNELS and ONEDNN_MAX_CPU_ISA together to compare another instruction set. */
#include <dnnl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "nn/linear.h"

enum { LAYERS = 12, SHAPES = 4, WIDEST = 3072, REPEATS = 9 };
static const size_t shapes[SHAPES][2] = {{768, 2304}, {768, 768}, {768, 3072}, {3072, 768}};

static dnnl_engine_t cpu;
static dnnl_stream_t stream;

typedef struct {
    linear ours;
    dnnl_primitive_t primitive;
    dnnl_exec_arg_t arguments[3];
} step;

static void must(int status) {
    if (status != 0) {
        fprintf(stderr, "A call failed with status %d.\n", status);
        exit(1);
    }
}

#if DNNL_VERSION_MAJOR >= 3
#define dnnl_memory_desc_init_by_tag dnnl_memory_desc_create_with_tag
#endif
typedef dnnl_memory_desc_t layout;

static layout layout_of(size_t rows, size_t columns, dnnl_data_type_t type, dnnl_format_tag_t tag) {
    layout made;
    must(dnnl_memory_desc_init_by_tag(&made, 2, (dnnl_dims_t){(long)rows, (long)columns}, type,
                                      tag));
    return made;
}

static void prepare(step *out, arena *memory, number_kind kind, size_t rows, const size_t *shape,
                    float *in, float *result) {
    const bool bytes = kind == NUMBERS_I8;
    layout source = layout_of(rows, shape[0], bytes ? dnnl_u8 : dnnl_f32, dnnl_ab);
    layout weights = layout_of(shape[1], shape[0], bytes ? dnnl_s8 : dnnl_f32, dnnl_format_tag_any);
    layout target = layout_of(rows, shape[1], dnnl_f32, dnnl_ab);
    dnnl_primitive_desc_t plan;
#if DNNL_VERSION_MAJOR >= 3
    must(dnnl_inner_product_forward_primitive_desc_create(&plan, cpu, dnnl_forward_inference,
                                                          source, weights, NULL, target, NULL));
#else
    dnnl_inner_product_desc_t wanted;
    must(dnnl_inner_product_forward_desc_init(&wanted, dnnl_forward_inference, &source, &weights,
                                              NULL, &target));
    must(dnnl_primitive_desc_create(&plan, &wanted, NULL, cpu, NULL));
#endif
    must(dnnl_primitive_create(&out->primitive, plan));
    const size_t weight_bytes =
        dnnl_memory_desc_get_size(dnnl_primitive_desc_query_md(plan, dnnl_query_weights_md, 0));
    const int roles[] = {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST};
    const dnnl_query_t queries[] = {dnnl_query_src_md, dnnl_query_weights_md, dnnl_query_dst_md};
    void *buffers[] = {in, arena_alloc(memory, 1, weight_bytes), result};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        out->arguments[i].arg = roles[i];
        must(dnnl_memory_create(&out->arguments[i].memory,
                                dnnl_primitive_desc_query_md(plan, queries[i], 0), cpu,
                                buffers[i]));
    }
    dnnl_primitive_desc_destroy(plan);
    out->ours = linear_new(memory, kind, shape[0], shape[1]);
}

static void compare(engine *runner, number_kind kind, size_t rows) {
    arena memory = {0};
    float *in = arena_alloc(&memory, rows * WIDEST, sizeof(float));
    float *out = arena_alloc(&memory, rows * WIDEST, sizeof(float));
    step steps[LAYERS * SHAPES];
    double operations = 0, ours = 1e9, theirs = 1e9;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        prepare(&steps[i], &memory, kind, rows, shapes[i % SHAPES], in, out);
        operations += 2.0 * (double)(rows * steps[i].ours.inputs * steps[i].ours.outputs);
    }
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        double start = monotonic_ms();
        for (size_t i = 0; i < COUNT_OF(steps); i++)
            linear_apply(runner, &steps[i].ours, out, in, rows, ACTIVATION_NONE);
        double middle = monotonic_ms();
        for (size_t i = 0; i < COUNT_OF(steps); i++)
            must(dnnl_primitive_execute(steps[i].primitive, stream, 3, steps[i].arguments));
        must(dnnl_stream_wait(stream));
        double end = monotonic_ms();
        ours = middle - start < ours ? middle - start : ours;
        theirs = end - middle < theirs ? end - middle : theirs;
    }
    printf("| %s | %s | %zu | %.0f | %.0f | %.2fx |\n", runner->kernels->name,
           kind == NUMBERS_I8 ? "int8" : "f32", rows, operations / ours / 1e6,
           operations / theirs / 1e6, theirs / ours);
    arena_free(&memory);
}

int main(void) {
    const kernel_set *kernels;
    engine *runner;
    const char *threads = getenv("OMP_NUM_THREADS");
    if (!threads || strcmp(threads, "1") != 0) {
        fputs("Run this with OMP_NUM_THREADS=1, so that oneDNN has one thread too.\n", stderr);
        return 2;
    }
    must(kernels_choose(&kernels));
    must(engine_new(&runner, kernels, 1));
    must(dnnl_engine_create(&cpu, dnnl_cpu, 0));
    must(dnnl_stream_create(&stream, cpu, dnnl_stream_default_flags));
    puts("| Kernels | Numbers | Rows | sayso, Gop/s | oneDNN, Gop/s | Ratio |\n"
         "|---|---|---:|---:|---:|---:|");
    static const size_t row_counts[] = {30, 100, 270, 600};
    for (size_t i = 0; i < 2 * COUNT_OF(row_counts); i++)
        compare(runner, i < COUNT_OF(row_counts) ? NUMBERS_I8 : NUMBERS_F32,
                row_counts[i % COUNT_OF(row_counts)]);
    engine_free(runner);
    return 0;
}
