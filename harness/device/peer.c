#include "harness/device/peer.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEPT_MESSAGES = 4000, WAIT_MILLISECONDS = 250, PARTING_MILLISECONDS = 2000 };

/* Room for a whole batch, where the system allows that, spares both sides some waking. */
static void widen(int socket) {
    setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &(int){1 << 20}, sizeof(int));
}

Peer *peer_open(const char *const *argv, GError **error) {
    Peer peer = {.channel = STDIN_FILENO, .messages = -1};
    struct stat input;
    if (!argv && (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)))
        return fail_null(error, ERROR_INPUT, "--program - needs a socket as standard input");
    int ends[2];
    if (argv && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_null(error, ERROR_MACHINE, "cannot run %s: %s", argv[0], g_strerror(errno));
    if (argv) {
        peer.channel = ends[0];
        widen(ends[1]);
        peer.running = process_start(&(Process){.argv = argv}, ends[1], &peer.messages, error);
        close(ends[1]);
    }
    if (argv && !peer.running) {
        close(ends[0]);
        return NULL;
    }
    widen(peer.channel);
    peer.said = g_string_new(NULL);
    return g_memdup2(&peer, sizeof peer);
}

/* Its stderr is always read, so that it never blocks there. */
static void take_messages(Peer *peer) {
    char block[1 << 14];
    const ssize_t count = read(peer->messages, block, sizeof block);
    if (count <= 0) {
        peer->messages = -1;
        return;
    }
    g_string_append_len(peer->said, block, count);
    if (peer->said->len > KEPT_MESSAGES)
        g_string_erase(peer->said, 0, (gssize)peer->said->len - KEPT_MESSAGES);
}

int peer_close(Peer *peer, char **said) {
    shutdown(peer->channel, SHUT_RDWR);
    const gint64 deadline = g_get_monotonic_time() + 1000 * PARTING_MILLISECONDS;
    while (peer->messages >= 0 && g_get_monotonic_time() < deadline)
        if (poll(&(struct pollfd){peer->messages, POLLIN, 0}, 1, WAIT_MILLISECONDS) > 0)
            take_messages(peer);
    int status = -1;
    if (peer->running) {
        status = process_end(peer->running, peer->messages < 0 ? PARTING_MILLISECONDS : 0);
        close(peer->channel);
    }
    if (said)
        *said = g_strchomp(g_utf8_make_valid(peer->said->str, (gssize)peer->said->len));
    g_string_free(peer->said, TRUE);
    g_free(peer);
    return status;
}

/* Silence is judged by adding up waits, of which a pause of this whole run takes just one. */
PeerState peer_exchange(Peer *peer, Exchange *exchange) {
    size_t sent = 0;
    const double patience = exchange->timeout ? 1000.0 * exchange->timeout : G_MAXDOUBLE;
    exchange->received = 0;
    for (double waited = 0; exchange->received < exchange->answer_size;) {
        struct pollfd files[] = {
            {peer->channel, sent < exchange->request_size ? POLLIN | POLLOUT : POLLIN, 0},
            {peer->messages, POLLIN, 0}};
        const gint64 before = g_get_monotonic_time();
        poll(files, G_N_ELEMENTS(files), WAIT_MILLISECONDS);
        if (files[1].revents)
            take_messages(peer);
        const double spent = (double)(g_get_monotonic_time() - before) / 1000;
        waited = files[0].revents ? 0 : waited + MIN(spent, WAIT_MILLISECONDS);
        if (waited >= patience)
            return PEER_STALLED;
        if (files[0].revents & POLLOUT) {
            const ssize_t count = send(peer->channel, exchange->request + sent,
                                       exchange->request_size - sent, MSG_DONTWAIT | MSG_NOSIGNAL);
            sent = count < 0 && errno == EPIPE ? exchange->request_size : sent + MAX(count, 0);
        }
        if (files[0].revents & ~POLLOUT) {
            const ssize_t count = recv(peer->channel, exchange->answer + exchange->received,
                                       exchange->answer_size - exchange->received, MSG_DONTWAIT);
            if (count <= 0)
                return PEER_ENDED;
            exchange->received += (size_t)count;
        }
    }
    return PEER_ANSWERED;
}
