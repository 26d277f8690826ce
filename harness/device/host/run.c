/* Runs a program: answers its requests until it ends, and says how it did. */
#include "harness/device/host/session.h"

#include <math.h>
#include <signal.h>
#include <sys/wait.h>

enum { EVENT_LIMIT = 4096 };

/* More than the stand-in's own part of any call takes, but for copying. */
#define SECONDS_PER_CALL 50e-6

/* The calls that need no working context on the card. */
#define WORK_AFTER_FAULT                                                                           \
    "^cuda(SetDevice|GetDevice(Count|Properties(_v2)?)?|DeviceGetAttribute|\\w+GetVersion|"        \
    "DeviceReset)$"

G_STATIC_ASSERT((int)ENTRY_BUFFERS == HOST_BUFFER_LIMIT && (int)PARAMETER_LIMIT == ARGUMENT_LIMIT &&
                sizeof(HostStack) == STACK_FRAMES * sizeof(uint64_t));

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

/* The first fault or missing synchronisation is kept however late it comes. */
void session_record(Session *session, HostEvent *event, int kind) {
    GArray *events = session->trace->events;
    event->kind = kind;
    if ((!event->fault.kind && events->len >= EVENT_LIMIT + (guint)(kind == HOST_UNSYNCHRONISED)) ||
        !g_hash_table_add(session->recorded, g_compute_checksum_for_data(
                                                 G_CHECKSUM_MD5, (guchar *)event, sizeof *event)))
        return;
    g_array_append_vals(events, event, 1);
    if (event->variables)
        g_hash_table_ref(event->variables);
}

bool session_spend(Session *session, size_t bytes) {
    session->bytes -= (int64_t)MIN(bytes, COPY_BUDGET + 1);
    if (session->bytes < 0)
        session_end(session, HOST_CUT_SHORT, "it copies or allocates more than %d GB",
                    (int)(COPY_BUDGET >> 30));
    return session->bytes >= 0;
}

Code session_refuse(Session *session, Code code, const char *format, ...) {
    if (session->trace->why || session->trace->events->len >= EVENT_LIMIT)
        return code;
    g_autofree char *why = FORMATTED(format);
#define NAME(name, number, text) code == (number) ? "cudaError" #name:
    session->event.code = CUDA_ERRORS(NAME) NULL;
    session->event.why = session_keep(session, why);
    session_record(session, &session->event, HOST_ERROR);
    return code;
}

static Code garbled(Session *session) {
    return session_end(session, HOST_CUT_SHORT, "it wrote to the stand-in's own channel");
}

static Code answer_start(Session *session) {
    if (session->view)
        return garbled(session);
    session->view = session->request.arguments[0];
    session->window = session->request.arguments[1];
    session->reply.values[0] = (uint64_t)session->call->n;
    FOR_EACH_VALUE(Allocation, buffer, session->allocations) {
        buffer->address += buffer->kind == MEMORY_MANAGED ? session->view : 0;
        if (!buffer->variable)
            session->reply.values[1 + buffer_index] = buffer->address;
    }
    return CODE_SUCCESS;
}

/* The work that was called for by now owes nothing to the denial, so its events must come first. */
static Code deny(Session *session, const char *what) {
    if (!session->trace->denied) {
        queue_advance(session, true, WORK_DONE);
        session->trace->denied = what;
        session->trace->denied_at = session->trace->events->len;
    }
    return CODE_SUCCESS;
}

static Code answer_denied(Session *session) {
    return deny(session, child_wish(session->request.arguments[0], session->request.arguments[1]));
}

static Code answer_input(Session *session) {
    const char *rest = session->call->input ? session->call->input + session->input_read : "";
    if (!*rest && (!session->input_read || session->input_ended))
        return deny(session, "standard input");
    uint64_t *values = session->reply.values;
    values[0] =
        strnlen(rest, MIN(session->request.arguments[0], (REPLY_WORDS - 1) * sizeof *values));
    memcpy(values + 1, rest, values[0]);
    session->input_read += values[0];
    session->input_ended = !*rest;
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
    return session_end(session, HOST_CUT_SHORT,
                       "it needs more host memory than sinescope gives it");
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
    static Code (*const ANSWERS[ASKS])(Session *) = {
        answer_start,      answer_register,   answer_denied,  answer_input,     answer_touch,
        answer_crashed,    answer_starved,    answer_lacking, answer_destroyed, answer_check,
        answer_order,      answer_allocate,   answer_free,    answer_kind,      answer_reset,
        answer_copy,       answer_copy,       answer_copy,    answer_copy,      answer_symbol,
        answer_parameters, answer_attributes, answer_launch}; /* in the order of Ask */
    Request *request = &session->request;
    if (request->ask >= ASKS || request->stream >= STREAMS)
        return garbled(session);
    g_strcanon(request->call, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " _", '_');
    session->event.call = session_keep(session, request->call);
    memcpy(&session->event.stack, request->stack, sizeof request->stack);
    if (request->ask < FIRST_CUDA_CALL ||
        (session->sticky && text_matches(request->call, WORK_AFTER_FAULT)))
        return ANSWERS[request->ask](session);
    const Code code = session->sticky ? session->sticky : ANSWERS[request->ask](session);
    if (!session->sticky)
        return code;
    session->event = (HostEvent){.stack = session->event.stack, session->event.call};
    if (!session->sticky_told)
        session_refuse(session, session->sticky, "a kernel before it went wrong");
    session->sticky_told = true;
    return session->sticky;
}

/* The child's time counts against the program, but for what the stand-in takes. */
static void serve(Session *session) {
    Child *child = &session->child;
    const unsigned seconds = (unsigned)child->allowed;
    for (unsigned calls = 0; !session->trace->why && !session->failure; calls++) {
        const double before = child->used;
        const double allowed = child->allowed;
        child->allowed = session->child_copies ? INFINITY : allowed;
        const ChildState state = child_listen(child, &session->request);
        child->allowed =
            allowed + (session->child_copies ? child->used - before : SECONDS_PER_CALL);
        session->child_copies = false;
        if (state == CHILD_ENDED)
            return;
        session->reply = (Reply){0};
        memset(&session->event, 0, sizeof session->event); /* its padding too, for the digest */
        if (state == CHILD_BLOCKED)
            session_end(session, HOST_CUT_SHORT, "it waited for something that never comes");
        else if (state == CHILD_OUT_OF_TIME)
            session_end(session, HOST_OVER_LIMIT, "it ran for more than %u s of CPU time", seconds);
        else if (state == CHILD_GARBLED)
            garbled(session);
        else if (calls == CALL_BUDGET)
            session_end(session, HOST_CUT_SHORT, "it makes more than %d calls", CALL_BUDGET);
        else
            session->reply.code = answer(session);
        if (!session->trace->why)
            child_answer(child, &session->reply);
        else if (session->trace->ending == HOST_CRASHED)
            session->trace->stack = session->event.stack;
    }
}

static void conclude(Session *session) {
    const Child *child = &session->child;
    const int signal = WIFSIGNALED(child->status) ? WTERMSIG(child->status) : 0;
    session->trace->status = signal ? 0 : WEXITSTATUS(child->status);
    session->trace->output = child_output(child, CHILD_OUTPUT);
    if (signal == SIGKILL || signal == SIGSYS)
        session_end(session, HOST_CUT_SHORT, "the operating system stopped it");
    else if (signal && !session->view) /* its static arrays did not fit */
        answer_starved(session);
    else if (signal)
        crashed(session, signal, 0);
    queue_advance(session, true, WORK_DONE);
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
    g_autoptr(GHashTable) unknown = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) recorded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(queue_free_work);
    g_autoptr(GHashTable) clocks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) repeats =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    Session session = {program,
                       device,
                       call,
                       trace,
                       .allocations = allocations,
                       .kernels = kernels,
                       .unknown = unknown,
                       .bytes = COPY_BUDGET,
                       .work = WORK_BUDGET,
                       .recorded = recorded,
                       .queue = queue,
                       .event_clocks = clocks,
                       .repeats = repeats};
    const bool prepared = child_prepare(&session.child, &session.failure);
    session.child.arguments = call->arguments;
    session.child.allowed = call->seconds ? call->seconds : CHILD_SECONDS;
    if (prepared && child_start(&session.child, program->file, &session.failure)) {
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
