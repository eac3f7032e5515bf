// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * g++ 14 calls this when an exception leaves a noexcept function, but the C++ library of Debian
 * 12's sysroots does not export it.
 */
void *begin_catch(void *exception) __asm__("__cxa_begin_catch");
_Noreturn void terminate(void) __asm__("_ZSt9terminatev");
__attribute__((visibility("hidden"))) _Noreturn void
call_terminate(void *exception) __asm__("__cxa_call_terminate");

/* The exception counts as caught, so that the handler of std::terminate() can name it. */
void call_terminate(void *exception)
{
	if (exception)
		begin_catch(exception);
	terminate();
}
