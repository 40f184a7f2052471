#include "base/stop.h"

#include <time.h>

#include "base/error.h"

double monotonic_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool is_cancelled(const stop_signal *stop) {
    return stop->cancelled && atomic_load(stop->cancelled);
}

bool stop_due(const stop_signal *stop) {
    return stop &&
           (is_cancelled(stop) || (stop->deadline_ms > 0 && monotonic_ms() >= stop->deadline_ms));
}

int stop_check(const stop_signal *stop) {
    if (!stop_due(stop))
        return SAYSO_OK;
    if (is_cancelled(stop))
        return error_cancelled();
    return error_unavailable(REASON_DEADLINE, "The time limit ran out before the model answered. "
                                              "Shorten the request, or raise the time limit.");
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
