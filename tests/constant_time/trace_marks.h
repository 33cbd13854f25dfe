/* traces.c passes these to a system call that ignores its arguments, where trace_plugin.c sees them. */
enum { TRACE_BEGINS = 0x7ace0001, TRACE_ENDS = 0x7ace0002 };
