// What the native benchmark programs share: the clock, and giving up.
#pragma once

#include <cstdio>
#include <ctime>
#include <stdexcept>
#include <string>

#include "core/hexturn.h"

// The CPU time that this thread spends in `work`, in microseconds.
template <class Work> double cpu_time(Work work)
{
    timespec start, end;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    work();
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return (double)(end.tv_sec - start.tv_sec) * 1e6 + (double)(end.tv_nsec - start.tv_nsec) / 1e3;
}

inline void require(hx_status status, const hx_fault *fault = nullptr)
{
    if (status != HX_OK)
        throw std::runtime_error("the core gave status " + std::to_string(status) + ": " +
                                 (fault ? fault->detail : ""));
}

// The exit status of `program`, which reports a failure by throwing.
template <class Program> int run_program(Program program)
{
    try {
        program();
        return 0;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
