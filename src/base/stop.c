#include "base/stop.h"

#include <time.h>

#include "base/error.h"

double monotonic_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool is_set(const atomic_bool *flag) {
    return flag && atomic_load(flag);
}

static bool is_late(const stop_signal *stop) {
    return stop->deadline_ms > 0 &&
           (stop->clock ? stop->clock : monotonic_ms)() >= stop->deadline_ms;
}

bool stop_due(const stop_signal *stop) {
    return stop && (is_set(stop->cancelled) || is_late(stop) || is_set(stop->retired));
}

int stop_check(const stop_signal *stop) {
    if (!stop_due(stop))
        return SAYSO_OK;
    if (is_set(stop->cancelled))
        return error_cancelled();
    if (is_late(stop))
        return error_unavailable(REASON_DEADLINE,
                                 "The time limit ran out before the model answered. Shorten the "
                                 "request, or raise the time limit.");
    return error_unavailable(REASON_RETIRING, "The configuration of this model changed during the "
                                              "call. Ask again, if you still need the answer.");
}

int stop_wait(const stop_signal *stop, pthread_cond_t *changed, pthread_mutex_t *mutex) {
    const long second = 1000000000, moment = 5000000;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + moment) / second;
    until.tv_nsec = (until.tv_nsec + moment) % second;
    pthread_cond_timedwait(changed, mutex, &until);
    return stop_check(stop);
}
