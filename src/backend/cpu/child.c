/* Spawning a child process, and waiting for it within a time limit. */
#include "backend/cpu/child.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/integer.h"
#include "runtime/file.h"

/* The host's variables with `setting` for TMPDIR. A preloaded allocator or sanitizer is left out,
 * since it is meant for the host. */
static char **make_environment(char *setting)
{
    size_t count = 0, kept = 0;
    while (environ && environ[count])
        count++;
    char **variables = calloc(count + 2, sizeof *variables);
    if (!variables)
        return NULL;
    for (size_t k = 0; k < count; k++)
        if (strncmp(environ[k], "TMPDIR=", 7) != 0 && strncmp(environ[k], "LD_PRELOAD=", 11) != 0)
            variables[kept++] = environ[k];
    variables[kept] = setting;
    return variables;
}

/* The child leads a process group, so that its own children can be stopped with it. Returns 0 or
 * an errno. */
static int spawn(const char *const *words, char *const *variables, const char *log, pid_t *child)
{
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    int cause = ENOMEM;
    if (!posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0) &&
        !posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log, O_WRONLY | O_CREAT,
                                          S_IRUSR | S_IWUSR) &&
        !posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO))
        cause = posix_spawn(child, words[0], &files, &attributes, (char *const *)words, variables);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

/* Polls, because a signal or a pipe could be disturbed by the host. Time counts only while this
 * process runs, so that a job that was suspended loses no compilation. */
static weft_status await(pid_t child, int64_t seconds, weft_failure *failure)
{
    int result = 0;
    for (int64_t waited = 0; waitpid(child, &result, WNOHANG) == 0;) {
        if (seconds && waited > seconds * 1000000000) {
            kill(-child, SIGKILL);
            TEMP_FAILURE_RETRY(waitpid(child, &result, 0));
            return weft_fail(failure, WEFT_ERROR_COMPILER,
                             "was stopped after %" PRId64 " s, the limit in WEFT_CC_TIMEOUT",
                             seconds);
        }
        struct timespec pause = {.tv_nsec = weft_clamp(waited / 100, 500000, 50000000)};
        struct timespec left = {0};
        nanosleep(&pause, &left);
        waited += pause.tv_nsec - left.tv_nsec;
    }
    if (WIFSIGNALED(result))
        return weft_fail(failure, WEFT_ERROR_COMPILER, "was killed by signal %d", WTERMSIG(result));
    if (WEXITSTATUS(result))
        return weft_fail(failure, WEFT_ERROR_COMPILER, "exited with status %d",
                         WEXITSTATUS(result));
    return WEFT_OK;
}

weft_status weft_child_run(const char *const *words, const char *folder, const char *log,
                           int64_t seconds, weft_failure *failure)
{
    char setting[PATH_MAX];
    char **variables =
        weft_path_format(setting, "TMPDIR=%s", folder) ? make_environment(setting) : NULL;
    pid_t child = 0;
    int cause = variables ? spawn(words, variables, log, &child) : ENOMEM;
    free(variables);
    if (cause)
        return weft_fail(failure, WEFT_ERROR_COMPILER, "could not start: %s", strerror(cause));
    return await(child, seconds, failure);
}
