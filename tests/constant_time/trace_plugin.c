/* A plugin for qemu-user that sees what a timing attacker would: the address of every block of code that
 * runs, and of every load and store. Between two marks of traces.c it hashes them, and then prints both
 * hashes on standard error. qemu's own logs hold no data addresses. */
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

#include "trace_marks.h"

/* From qemu's manual, "QEMU TCG Plugins": not every distribution ships the header. */
typedef uint64_t Id;
void qemu_plugin_register_vcpu_tb_trans_cb(Id, void (*)(Id, void*));
void qemu_plugin_register_vcpu_tb_exec_cb(void*, void (*)(unsigned, void*), int, void*);
void qemu_plugin_register_vcpu_mem_cb(void*, void (*)(unsigned, uint32_t, uint64_t, void*), int, int, void*);
void qemu_plugin_register_vcpu_syscall_cb(Id, void (*)(Id, unsigned, int64_t, uint64_t, uint64_t, uint64_t,
                                                       uint64_t, uint64_t, uint64_t, uint64_t, uint64_t));
size_t qemu_plugin_tb_n_insns(const void*);
uint64_t qemu_plugin_tb_vaddr(const void*);
void* qemu_plugin_tb_get_insn(const void*, size_t);
enum { NO_REGISTERS = 0, LOADS_AND_STORES = 3 };

int qemu_plugin_version = INTERFACE_VERSION;

static uint64_t path, addresses;

static uint64_t mixed(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ (hash >> 32);
}

static void on_block(unsigned processor, void* address) { path = mixed(path, (uintptr_t)address); }

static void on_access(unsigned processor, uint32_t kind, uint64_t address, void* unused) {
  addresses = mixed(addresses, address);
}

static void on_translation(Id id, void* block) {
  qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, NO_REGISTERS,
                                       (void*)(uintptr_t)qemu_plugin_tb_vaddr(block));
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); ++i)
    qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(block, i), on_access, NO_REGISTERS,
                                     LOADS_AND_STORES, NULL);
}

static void on_system_call(Id id, unsigned processor, int64_t number, uint64_t mark, uint64_t b, uint64_t c,
                           uint64_t d, uint64_t e, uint64_t f, uint64_t g, uint64_t h) {
  if (mark == TRACE_BEGINS) path = addresses = 0;
  if (mark == TRACE_ENDS) fprintf(stderr, "%" PRIx64 " %" PRIx64 "\n", path, addresses);
}

int qemu_plugin_install(Id id, const void* information, int count, char** arguments) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
  qemu_plugin_register_vcpu_syscall_cb(id, on_system_call);
  return 0;
}
