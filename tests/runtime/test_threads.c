/* 64 threads on one runtime, with cancellations and reloads. It is meant for ThreadSanitizer, so
 * it loads no model. Half of the calls go to a server that it runs on loopback. */
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/json.h"
#include "support/support.h"

enum { THREADS = 64, LEAST_OF_EACH = 50, PLACES = 8, MOST_SOCKETS = 256, BUFFER_BYTES = 2048 };

static const char request[] =
    "{\"state\":\"\",\"questions\":{\"q\":{\"type\":\"boolean\",\"instructions\":\"Is it?\"}}}";

static sayso_runtime *runtime;
static sayso_cancel *_Atomic current_cancel;
static atomic_bool finished;
static atomic_int inside, faults, own_answers, server_answers, cancellations, retirements,
    overloads;

static void serve_request(struct pollfd *peer) {
    static const char body[] =
        "{\"model\":\"m\",\"answers\":{\"q\":{\"type\":\"noul\",\"noul\":1}}}";
    char bytes[BUFFER_BYTES];
    ssize_t length = read(peer->fd, bytes, sizeof bytes);
    if (length <= 0) {
        close(peer->fd);
        peer->fd = -1;
    } else if (bytes[length - 1] == '}') {
        length = snprintf(bytes, sizeof bytes, "HTTP/1.1 200 OK\r\nContent-Length: %zu\r\n\r\n%s",
                          strlen(body), body);
        send(peer->fd, bytes, (size_t)length, MSG_NOSIGNAL);
    }
}

static void *serve(void *listener) {
    struct pollfd sockets[MOST_SOCKETS];
    for (size_t i = 0; i < MOST_SOCKETS; i++)
        sockets[i] = (struct pollfd){.fd = i == 0 ? *(int *)listener : -1, .events = POLLIN};
    while (!finished) {
        poll(sockets, MOST_SOCKETS, 5);
        for (size_t i = 1; i < MOST_SOCKETS; i++) {
            if (sockets[i].fd >= 0 && sockets[i].revents) {
                serve_request(&sockets[i]);
            } else if (sockets[i].fd < 0 && sockets[0].revents) {
                sockets[i].fd = accept(sockets[0].fd, NULL, NULL);
                sockets[0].revents = 0;
            }
        }
    }
    for (size_t i = 0; i < MOST_SOCKETS; i++)
        if (sockets[i].fd >= 0)
            close(sockets[i].fd);
    return NULL;
}

static int evaluate(void *context, sayso_task *task) {
    static const char result[] =
        "{\"model\":\"m\",\"answers\":{\"q\":{\"type\":\"boolean\",\"probabilityTrue\":0}}}";
    (void)context;
    faults += ++inside > PLACES;
    usleep(500);
    inside--;
    int status = sayso_task_check(task);
    return status == SAYSO_OK ? sayso_task_answer(task, result, strlen(result)) : status;
}

static atomic_int *counter_for(int status, const sayso_outcome *outcome, bool on_server) {
    double yes;
    if (status == SAYSO_OK) {
        bool is_right =
            sayso_outcome_probability_true(&yes, outcome, "q") == SAYSO_OK && yes == on_server;
        return !is_right ? &faults : on_server ? &server_answers : &own_answers;
    }
    if (status != SAYSO_UNAVAILABLE)
        return status == SAYSO_CANCELLED ? &cancellations : &faults;
    const char *reason = sayso_outcome_reason(outcome);
    return strcmp(reason, "retiring") == 0     ? &retirements
           : strcmp(reason, "overloaded") == 0 ? &overloads
                                               : &faults;
}

static void *keep_asking(void *agent) {
    for (size_t round = 0; !finished; round++) {
        const sayso_call_options options = {
            .size = sizeof options, .agent = agent, .cancel = round % 2 ? current_cancel : NULL};
        sayso_outcome *outcome;
        int status = sayso_decide(&outcome, runtime, request, strlen(request), &options);
        if (!finished) /* the server goes away at the end */
            ++*counter_for(status, outcome, agent);
        sayso_outcome_free(outcome);
        char *json = NULL;
        if (round % 16 == 0)
            faults += (round % 32 ? sayso_model_list : sayso_runtime_statistics)(&json, runtime);
        sayso_string_free(json);
        usleep(2000);
    }
    return NULL;
}

static void ignore_record(void *context, const char *record) {
    (void)context, (void)record;
}

static void configure(arena *memory, const char *path, int port, int round) {
    text config = json_text(memory,
                            "{agents: {defaults: {decisionModel: 'own/m%d'},"
                            "          entries: {far: {decisionModel: 'far/m'}}},"
                            " models: {providers: {own: {maxInFlight: %d}, far: {api: 'systemone',"
                            "          baseUrl: 'http://127.0.0.1:%d', apiKey: 'key%d'}}}}",
                            round / 2, PLACES, port, round / 3);
    write_file(path, config.bytes, config.length);
}

static bool has_seen_everything(void) {
    const atomic_int *counts[] = {&own_answers, &server_answers, &cancellations, &retirements,
                                  &overloads};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (*counts[i] < LEAST_OF_EACH)
            return false;
    return true;
}

static int listen_on_loopback(int *port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    require(listener >= 0 && bind(listener, (struct sockaddr *)&address, size) == 0 &&
            listen(listener, MOST_SOCKETS) == 0 &&
            getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    *port = ntohs(address.sin_port);
    return listener;
}

TEST(threads_share_a_runtime_through_cancellations_and_reloads) {
    enum { MOST_ROUNDS = 5000 };
    static sayso_cancel *cancels[MOST_ROUNDS];
    arena memory = {0};
    int port, listener = listen_on_loopback(&port);
    const char *path = arena_format(&memory, "%s/config.json5", scratch_folder(&memory));
    configure(&memory, path, port, 0);
    const sayso_runtime_options options = {
        .size = sizeof options, .config = path, .log = ignore_record};
    assert_ok(sayso_runtime_new(&runtime, &options));
    sayso_provider own = {.size = sizeof own, .id = "own", .evaluate = evaluate};
    assert_ok(sayso_register_provider(runtime, &own));

    pthread_t threads[THREADS + 1];
    require(pthread_create(&threads[THREADS], NULL, serve, &listener) == 0);
    for (size_t i = 0; i < THREADS; i++)
        require(pthread_create(&threads[i], NULL, keep_asking, i % 2 ? "far" : NULL) == 0);
    own.id = "latecomer";
    assert_ok(sayso_register_provider(runtime, &own));
    for (int round = 0; round < MOST_ROUNDS && !faults && !has_seen_everything(); round++) {
        assert_ok(sayso_cancel_new(&cancels[round]));
        current_cancel = cancels[round];
        configure(&memory, path, port, round);
        assert_ok(sayso_runtime_reload(runtime));
        usleep(5000);
        sayso_cancel_trigger(cancels[round]);
    }
    finished = true;
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);

    assert_int_equal(faults, 0);
    assert_true(has_seen_everything());
    char *statistics;
    assert_ok(sayso_runtime_statistics(&statistics, runtime));
    for (const char *at = statistics; (at = strstr(at, "\"activeRequests\":")); at++)
        assert_int_equal(strchr(at, ':')[1], '0');
    sayso_string_free(statistics);
    sayso_runtime_free(runtime);
    for (size_t i = 0; i < MOST_ROUNDS; i++)
        sayso_cancel_free(cancels[i]);
    arena_free(&memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_a_runtime_through_cancellations_and_reloads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
