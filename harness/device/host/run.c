/* Runs a program: answers its requests until it ends, and says how it did. */
#include "harness/device/host/session.h"

#include "harness/support/process.h"

#include <signal.h>
#include <sys/wait.h>

enum { EVENT_LIMIT = 4096, KEPT_OUTPUT = 16 << 10 };

/* The calls that need no working context on the card. */
#define WORK_AFTER_FAULT                                                                           \
    "^cuda(SetDevice|GetDevice(Count|Properties(_v2)?)?|DeviceGetAttribute|\\w+GetVersion|"        \
    "DeviceReset)$"

G_STATIC_ASSERT((int)ENTRY_BUFFERS == HOST_BUFFER_LIMIT && (int)PARAMETER_LIMIT == ARGUMENT_LIMIT);

const char *session_keep(Session *session, const char *text) {
    return g_string_chunk_insert_const(session->trace->texts, text);
}

Code session_end(Session *session, int ending, const char *format, ...) {
    if (!session->trace->why) {
        session->trace->ending = ending;
        session->trace->why = FORMATTED(format);
    }
    return CODE_SUCCESS;
}

/* A fault is kept however late it comes. There is only one. */
static bool has_room(const Session *session) {
    return session->trace->events->len < EVENT_LIMIT || session->event.fault.kind != FAULT_NONE;
}

Code session_record(Session *session, int kind) {
    if (has_room(session)) {
        session->event.kind = kind;
        session->event.call = session_keep(session, session->request.call);
        g_array_append_val(session->trace->events, session->event);
        session->event.variables = NULL;
    }
    return CODE_SUCCESS;
}

Code session_refuse(Session *session, Code code, const char *format, ...) {
    if (session->trace->why || !has_room(session))
        return code;
    g_autofree char *why = FORMATTED(format);
#define NAME(name, number, text) code == (number) ? "cudaError" #name:
    session->event.code = CUDA_ERRORS(NAME) NULL;
    session->event.why = session_keep(session, why);
    session_record(session, HOST_ERROR);
    return code;
}

static Code garbled(Session *session) {
    return session_end(session, HOST_CUT_SHORT, "it wrote to the stand-in's own channel");
}

static Code answer_start(Session *session) {
    if (session->arena_address)
        return garbled(session);
    session->arena_address = session->request.arguments[0];
    session->reply.values[0] = (uint64_t)session->call->n;
    memcpy(&session->reply.values[1], session->buffers, sizeof session->buffers);
    return CODE_SUCCESS;
}

static Code answer_denied(Session *session) {
    if (!session->trace->denied)
        session->trace->denied =
            child_wish(session->request.arguments[0], session->request.arguments[1]);
    return CODE_SUCCESS;
}

/* The C and C++ libraries say why they abort. */
static Code aborted(Session *session) {
    g_autofree char *output = child_output(&session->child, 400);
    g_auto(GStrv) parts = g_regex_split_simple("(Assertion `[ -~]*' failed)\\.\\n$|after (throwing "
                                               "an instance of '[ -~]*')|(free\\(\\): [ -~]*)\\n$",
                                               output, 0, 0);
    for (guint i = 1; i + 1 < g_strv_length(parts); i++)
        if (*parts[i])
            return session_end(session, HOST_CRASHED, "it aborted: %s", parts[i]);
    return session_end(session, HOST_CRASHED, "it aborted");
}

static Code crashed(Session *session, uint64_t signal, uint64_t address) {
    if (signal == SIGABRT)
        return aborted(session);
    if (signal == SIGSEGV && is_device_address(address))
        return session_end(session, HOST_CRASHED,
                           "it dereferenced a pointer to device memory in host code, which is a "
                           "segmentation fault");
    return session_end(session, HOST_CRASHED, "it crashed with %s",
                       signal == SIGSEGV  ? "a segmentation fault"
                       : signal == SIGFPE ? "an integer division by zero"
                       : signal == SIGILL ? "an illegal instruction"
                                          : text_printf("signal %d", (int)signal).text);
}

static Code answer_crashed(Session *session) {
    return crashed(session, session->request.arguments[0], session->request.arguments[1]);
}

static Code answer_starved(Session *session) {
    if (!process_limits_are_own())
        return session_end(session, HOST_CUT_SHORT,
                           "it needs more memory than sinescope was given");
    return session_end(session, HOST_OVER_LIMIT, "it needs more than %d MB of host memory",
                       CHILD_MEMORY >> 20);
}

static Code answer_lacking(Session *session) {
    return session_end(session, HOST_CUT_SHORT, "it calls %s in a way that the stand-in lacks",
                       session->request.call);
}

static Code answer_destroyed(Session *session) {
    return session_end(session, HOST_CRASHED,
                       "it used a stream that it had destroyed, which crashes the CUDA runtime");
}

static Code answer_check(Session *session) {
    static const struct {
        Code code;
        const char *why;
    } MISUSED[MISUSES] = {
        [MISUSE_NULL] = {CODE_InvalidValue, "the pointer for the result is null"},
        [MISUSE_DEVICE] = {CODE_InvalidDevice, "there is one card, and its number is 0"},
        [MISUSE_HANDLE] = {CODE_InvalidResourceHandle, "the event was never created"},
        [MISUSE_UNRECORDED] = {CODE_InvalidResourceHandle, "an event was never recorded"},
        [MISUSE_UNTIMED] = {CODE_InvalidResourceHandle, "an event has cudaEventDisableTiming"},
    };
    const uint64_t misuse = session->request.arguments[0];
    if (misuse >= MISUSES)
        return garbled(session);
    return misuse ? session_refuse(session, MISUSED[misuse].code, "%s", MISUSED[misuse].why)
                  : CODE_SUCCESS;
}

static Code answer(Session *session) {
    static Code (*const ANSWERS[ASKS])(Session *) = {[ASK_START] = answer_start,
                                                     [ASK_REGISTER] = answer_register,
                                                     [ASK_DENIED] = answer_denied,
                                                     [ASK_CRASHED] = answer_crashed,
                                                     [ASK_STARVED] = answer_starved,
                                                     [ASK_LACKING] = answer_lacking,
                                                     [ASK_DESTROYED] = answer_destroyed,
                                                     [ASK_CHECK] = answer_check,
                                                     [ASK_ALLOCATE] = answer_allocate,
                                                     [ASK_FREE] = answer_free,
                                                     [ASK_KIND] = answer_kind,
                                                     [ASK_RESET] = answer_reset,
                                                     [ASK_SET] = answer_set,
                                                     [ASK_COPY] = answer_copy,
                                                     [ASK_COPY_TO_SYMBOL] = answer_copy,
                                                     [ASK_COPY_FROM_SYMBOL] = answer_copy,
                                                     [ASK_SYMBOL] = answer_symbol,
                                                     [ASK_PARAMETERS] = answer_parameters,
                                                     [ASK_ATTRIBUTES] = answer_attributes,
                                                     [ASK_LAUNCH] = answer_launch};
    Request *request = &session->request;
    g_strcanon(request->call, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " _", '_');
    if (request->ask >= ASKS)
        return garbled(session);
    if (request->ask < FIRST_CUDA_CALL || !session->sticky ||
        text_matches(request->call, WORK_AFTER_FAULT))
        return ANSWERS[request->ask](session);
    if (!session->sticky_told)
        session_refuse(session, session->sticky, "a kernel before it went wrong");
    session->sticky_told = true;
    return session->sticky;
}

static void serve(Session *session) {
    for (unsigned calls = 0; !session->trace->why && !session->failure; calls++) {
        const ChildState state = child_listen(&session->child, &session->request);
        if (state == CHILD_ENDED)
            return;
        session->reply = (Reply){0};
        session->event = (HostEvent){0};
        if (state == CHILD_BLOCKED)
            session_end(session, HOST_CUT_SHORT, "it waited for something that never comes");
        else if (state == CHILD_GARBLED)
            garbled(session);
        else if (calls == CALL_BUDGET)
            session_end(session, HOST_CUT_SHORT, "it makes more than %d calls", CALL_BUDGET);
        else if (session->kept > KEPT_BUDGET)
            session_end(session, HOST_CUT_SHORT,
                        "its device variables take more than %d MB to record", KEPT_BUDGET >> 20);
        else if (thread_seconds() > session->deadline)
            session_end(session, HOST_CUT_SHORT, TOO_MUCH_WORK, SECONDS_BUDGET);
        else
            session->reply.code = answer(session);
        g_clear_pointer(&session->event.variables, g_hash_table_unref);
        if (!session->trace->why)
            child_answer(&session->child, &session->reply);
    }
}

/* What goes wrong after a denied call may be its consequence, and is not held against the program.
 */
static void conclude(Session *session) {
    HostTrace *trace = session->trace;
    const Child *child = &session->child;
    const int signal = WIFSIGNALED(child->status) ? WTERMSIG(child->status) : 0;
    trace->status = signal ? 0 : WEXITSTATUS(child->status);
    trace->output = child_output(child, KEPT_OUTPUT);
    if (child->out_of_output)
        session_end(session, HOST_OVER_LIMIT, "it printed more than %d MB", CHILD_OUTPUT >> 20);
    else if (child->out_of_time)
        session_end(session, HOST_OVER_LIMIT, "it ran for more than %d s of CPU time",
                    CHILD_SECONDS);
    else if (signal == SIGKILL || signal == SIGSYS)
        session_end(session, HOST_CUT_SHORT, "the operating system stopped it");
    else if (signal && !session->arena_address) /* its static arrays did not fit */
        answer_starved(session);
    else if (signal)
        crashed(session, signal, 0);
    if (!trace->denied || trace->ending == HOST_CUT_SHORT || (!trace->why && !trace->status))
        return;
    g_autofree char *then = g_steal_pointer(&trace->why);
    session_end(session, HOST_CUT_SHORT, "it asked for %s, which it cannot have, and then %s",
                trace->denied,
                then ? then : text_printf("ended with status %d", trace->status).text);
}

static void clear_event(void *event) {
    g_clear_pointer(&((HostEvent *)event)->variables, g_hash_table_unref);
}

HostTrace *host_run(HostProgram *program, const Device *device, const HostCall *call,
                    GError **error) {
    g_autoptr(HostTrace) trace = g_new0(HostTrace, 1);
    trace->texts = g_string_chunk_new(256);
    trace->events = g_array_new(FALSE, FALSE, sizeof(HostEvent));
    g_array_set_clear_func(trace->events, clear_event);
    g_autoptr(GArray) allocations = g_array_new(FALSE, FALSE, sizeof(Allocation));
    g_autoptr(GHashTable) kernels = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) registered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) unknown = g_hash_table_new(NULL, NULL);
    Session session = {program,
                       device,
                       call,
                       trace,
                       .allocations = allocations,
                       .kernels = kernels,
                       .registered = registered,
                       .unknown = unknown,
                       .deadline = thread_seconds() + SECONDS_BUDGET};
    if (child_prepare(&session.child, &session.failure) &&
        child_start(&session.child, program->file, &session.failure)) {
        memory_start(&session);
        serve(&session);
        child_end(&session.child);
        conclude(&session);
        memory_finish(&session);
    }
    child_clear(&session.child);
    if (!session.failure)
        return g_steal_pointer(&trace);
    g_propagate_error(error, session.failure);
    return NULL;
}

void host_trace_free(HostTrace *trace) {
    if (!trace)
        return;
    g_array_unref(trace->events);
    g_clear_pointer(&trace->variables, g_hash_table_unref);
    g_string_chunk_free(trace->texts);
    g_free(trace->why);
    g_free(trace->output);
    g_free(trace);
}

/* Two floats or a double could have such bits only by being subnormal, but a table of integers
 * might, so only what is small enough to be a struct is searched. */
bool host_holds_pointer(GBytes *value) {
    size_t size;
    const char *bytes = g_bytes_get_data(value, &size);
    for (uint64_t at = 0, word; size <= 64 * sizeof word && at + sizeof word <= size;
         at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        if (is_device_address(word))
            return true;
    }
    return false;
}
