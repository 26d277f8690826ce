/* Another process, and the exchange of bytes with it. */
#pragma once

#include "harness/support/process.h"

typedef struct {
    Running *running; /* NULL if it was not started here */
    int channel, messages;
    GString *said; /* the end of its stderr */
} Peer;

/* Starts a program; or for NULL, takes the socket that is standard input. */
Peer *peer_open(const char *const *argv, GError **error);

/* Lets it see the end of its input, and ends it. Gives what process_end does. Unless `said` is
 * NULL, it gets the last lines of its stderr. */
int peer_close(Peer *peer, char **said);

typedef struct {
    const char *request;
    char *answer;
    size_t request_size, answer_size;
    unsigned timeout; /* the seconds that the peer may be silent; 0 for ever */
    size_t received;  /* set by peer_exchange */
} Exchange;

typedef enum { PEER_ANSWERED, PEER_ENDED, PEER_STALLED } PeerState;

/* Sends and receives at once, since a program may answer before it has read all. */
PeerState peer_exchange(Peer *peer, Exchange *exchange);
