#include "kernels/kernels.h"

#include <strings.h>

#include "base/files.h"

extern const kernel_set kernels_avx512, kernels_avx2, kernels_portable;

const kernel_set *kernels_supported(size_t rank) {
    const kernel_set *sets[3];
    size_t count = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw"))
        sets[count++] = &kernels_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        sets[count++] = &kernels_avx2;
#endif
    sets[count++] = &kernels_portable;
    return rank < count ? sets[rank] : NULL;
}

int kernels_choose(const kernel_set **out) {
    const char *wanted = environment_value("SAYSO_KERNELS");
    for (size_t rank = 0; (*out = kernels_supported(rank)); rank++)
        if (!wanted || strcasecmp(wanted, (*out)->name) == 0)
            return SAYSO_OK;
    return error_invalid("SAYSO_KERNELS is \"%s\", which this CPU cannot run. Unset it, or set it "
                         "to one of avx512, avx2 and portable, no higher than %s.",
                         wanted, kernels_supported(0)->name);
}
